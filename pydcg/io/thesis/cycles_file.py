"""The thesis's `ExportedCycles` struct array."""

import os
import reprlib
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pydcg._core import arguments
from pydcg._core.arrays import Floats
from pydcg._core.errors import FileError, InputError
from pydcg.cycles.cycle import Cycle, Origin
from pydcg.cycles.trace import smooth_fit, speed_trace
from pydcg.cycles.validation import LIMIT, Check, Validation
from pydcg.io import mat
from pydcg.io.builtin.standards import standard, standard_name
from pydcg.io.files import as_path
from pydcg.io.thesis.labels_struct import (
    labels_from_struct,
    labels_to_struct,
    start_from_text,
    start_to_text,
)
from pydcg.io.thesis.vehicle_struct import vehicle_from_struct, vehicle_to_struct
from pydcg.measures.characteristics import as_dict, measure
from pydcg.measures.states import ACC_RES, VEL_RES, Grid, to_states
from pydcg.measures.sums import road_load
from pydcg.measures.variables import NAMES
from pydcg.trips.road import Road
from pydcg.trips.trip import Trip, checked_speed, checked_ts
from pydcg.trips.vehicle import THESIS_FIELDS, Vehicle, as_vehicle

FIELDS = ("velocity", "acceleration", "duration", "Ts", "characteristics", "TPMname")
NEEDED_FIELDS = ("velocity", "acceleration", "Ts", "TPMname")  # The others can be derived.
_MAX_ACCELERATION = 200.0  # [m/s²]


def write_cycles(cycles: Sequence[Cycle], path: Path) -> None:
    """Write the variable `ExportedCycles`."""
    mat.write_mat(path, {"ExportedCycles": cycles_to_struct(cycles)})


def cycles_to_struct(cycles: Sequence[Cycle]) -> list[dict[str, Any]]:
    """The thesis's six fields for each cycle, then pydcg's own."""
    return [
        {
            "velocity": cycle.velocity,
            "acceleration": cycle.acceleration,
            "duration": cycle.duration,
            "Ts": cycle.ts,
            "characteristics": cycle.characteristics,
            "TPMname": cycle.tpm_name,
            "time": cycle.time,
            "speed": cycle.speed,
            "grade": cycle.grade,
            "info": {
                "formatVersion": mat.FORMAT_VERSION,
                "checksum": _checksum(cycle.velocity, cycle.acceleration, cycle.ts),
                "settings": cycle.settings or None,
                "validation": _validation_table(cycle.validation),
                "components": _component_rows(cycle.validation),
                "speedChecksum": _checksum(cycle.speed),
                "factsChecksum": _facts_checksum(cycle),
                "car": vehicle_to_struct(cycle.vehicle),
                "start": start_to_text(cycle.start),
                "labels": labels_to_struct(cycle.labels),
                "timeLost": cycle.time_lost,
                "origin": cycle.origin and cycle.origin._asdict(),
                "limit": cycle.validation and cycle.validation.limit,
                "basis": cycle.validation and cycle.validation.basis,
                "standIns": (cycle.validation and cycle.validation.stand_ins) or None,
            },
        }
        for cycle in cycles
    ]


def is_cycles(value: Any) -> bool:
    """Whether a value from a MAT file is an array of cycles."""
    return mat.is_struct(value, *NEEDED_FIELDS) and value.size > 0


def read_cycles(path: Path) -> list[Cycle]:
    """The cycles in a file, whatever their variable is called."""
    variables = mat.read_mat(path)
    found = [value for value in variables.values() if is_cycles(value)]
    if not found:
        raise FileError(
            f"{path.name} holds {mat.describe(variables)} and no ExportedCycles; "
            "give a file that generate saved."
        )
    return [cycle for value in found for cycle in cycles_from_struct(value, path)]


def as_cycles(value: Any) -> list[Cycle]:
    """Cycles from a `Cycle`, a dict with the thesis's fields, a file, or a list of these."""
    cycles: list[Cycle] = []
    for item in value if isinstance(value, list | tuple) else [value]:
        if isinstance(item, Cycle):
            cycles.append(item)
        elif isinstance(item, Mapping) and item.keys() >= set(NEEDED_FIELDS):
            cycles.append(_cycle(item, Path("struct")))
        elif name := standard_name(item):
            cycles.append(standard(name))
        elif isinstance(item, str | os.PathLike):
            cycles += read_cycles(as_path(item))
        else:
            raise InputError(
                f"{reprlib.repr(item)} is no cycle; give what generate returned, or its file."
            )
    if not cycles:
        raise InputError("There are no cycles; give at least one.")
    return cycles


def cycles_from_struct(value: Any, path: Path) -> list[Cycle]:
    """The cycles of a struct array."""
    cycles = []
    for number, fields in enumerate(mat.records(value, *FIELDS), 1):
        try:
            cycles.append(_cycle(fields, path))
        except InputError as error:
            raise FileError(f"Cycle {number} of {path.name}: {error}") from error
    return cycles


def _cycle(fields: Mapping[str, Any], path: Path) -> Cycle:
    """The cycle as it was saved. After any edit it is measured again, without its validation."""
    velocity = checked_speed(fields["velocity"])
    acceleration = arguments.finite_vector(fields["acceleration"], "acceleration")
    if acceleration.size != velocity.size or np.abs(acceleration).max() > _MAX_ACCELERATION:
        raise InputError("Give one acceleration in m/s² for each velocity.")
    ts = checked_ts(fields["Ts"])
    info = mat.record(fields.get("info"))
    mat.check_version(path, info.get("formatVersion"))

    def trace(speed: Any) -> Trip:
        return Trip(
            speed,
            ts,
            _vehicle(info.get("car")),
            None if mat.is_empty(fields.get("grade")) else fields["grade"],
            mat.text(fields["TPMname"]),
            start=start_from_text(info.get("start")),
            labels=labels_from_struct(info.get("labels")),
        )

    has_saved_states = mat.plain(info.get("checksum")) == _checksum(velocity, acceleration, ts)
    if "speed" not in fields or not (has_saved_states or _is_edited(fields["speed"], info)):
        # Another program wrote these states, or someone edited them: all else is derived again.
        grid = Grid(ts, _resolution(velocity, VEL_RES), _resolution(acceleration, ACC_RES))
        samples = trace(speed_trace(velocity, acceleration, grid))
        states = (np.column_stack([velocity, acceleration]) / grid[1:]).round().astype(np.int32)
        values = measure(states, grid, road_load(samples.vehicle))
        return _assembled(velocity, acceleration, samples, values)
    samples = trace(fields["speed"])
    if not has_saved_states:
        return Cycle.of_trace(samples)
    _check_time(fields.get("time"), ts)
    grid = Grid(ts, _step(velocity, VEL_RES), _step(acceleration, ACC_RES))
    if _is_saved_speed(samples.speed, velocity, acceleration, grid, info):
        values = _stored_values(fields.get("characteristics"))
        cycle = _assembled(velocity, acceleration, samples, values)
        if mat.plain(info.get("factsChecksum")) in (None, _facts_checksum(cycle)):
            stored = mat.record(info.get("settings"))
            settings = {key: _setting(key, mat.plain(value)) for key, value in stored.items()}
            return replace(
                cycle,
                validation=_validation(info, values, settings),
                settings=settings,
                time_lost=arguments.number(info.get("timeLost", 0.0), "timeLost", 0),
                origin=_origin(mat.record(info.get("origin"))),
            )
    return Cycle.of_trace(samples, *grid[1:])


def _assembled(velocity: Floats, acceleration: Floats, samples: Trip, values: Floats) -> Cycle:
    return Cycle(
        velocity,
        acceleration,
        samples.speed,
        samples.ts,
        as_dict(values),
        samples.name,
        grade=samples.grade,
        vehicle=samples.vehicle,
        start=samples.start,
        labels=samples.labels,
    )


def _origin(fields: Mapping[str, Any]) -> Origin | None:
    if not fields:
        return None
    return Origin(*(arguments.whole(fields.get(name), name, 0, 2**53) for name in Origin._fields))


def _vehicle(car: Any) -> Vehicle:
    if isinstance(car, np.ndarray | list) and not mat.is_struct(car):
        # Version 2 saved the thesis's four numbers in a row.
        numbers = arguments.vector(car, "car").tolist()
        return as_vehicle(dict(zip(THESIS_FIELDS, numbers, strict=False)))
    return vehicle_from_struct(car)


def _check_time(time: Any, ts: float) -> None:
    """The times follow from Ts, so an edit of them alone would be lost."""
    if not mat.is_empty(time) and not np.allclose(np.diff(arguments.vector(time, "time")), ts):
        raise InputError(
            f"Its time does not rise in steps of its Ts, {ts:g} s; "
            "set Ts to the new step, or remove the field time."
        )


def _facts_checksum(cycle: Cycle) -> float:
    """The checksum of all else that a validation rests on: values, vehicle and grade."""
    grade = () if cycle.grade is None else (cycle.grade,)
    values = np.array([cycle.characteristics[name] for name in NAMES])
    return _checksum(values, *vehicle_to_struct(cycle.vehicle).values(), *grade)


def _checksum(*parts: Floats | float) -> float:
    """Changes when the values are edited, which makes all that was derived from them stale."""
    return float(zlib.crc32(np.hstack(parts).astype("<f8").tobytes()))


def _is_edited(speed: Any, info: Mapping[str, Any]) -> bool:
    stored = mat.plain(info.get("speedChecksum"))
    return stored is not None and stored != _checksum(arguments.vector(speed, "speed"))


def _is_saved_speed(
    speed: Floats, velocity: Floats, acceleration: Floats, grid: Grid, info: Mapping[str, Any]
) -> bool:
    """Whether the speed is still the one that was saved with these states."""
    if "speedChecksum" in info:
        return not _is_edited(speed, info)
    if speed.size != velocity.size + 1:
        return False
    # Version 1 saved the smooth fit, capped by a route's limits, or measured micro-trips.
    settings = mat.record(info.get("settings"))
    if "classes" in settings:
        states = np.column_stack([velocity, acceleration])
        return bool(np.allclose(to_states(speed, grid) * grid[1:], states))
    cut = smooth_fit(velocity, acceleration, grid) - speed
    is_capped = ("route" in settings) & (cut > 0) & (cut < 2 * grid.vel_res)
    return bool(((np.abs(cut) < 1e-4) | is_capped).all() and np.median(np.abs(cut)) < 1e-4)


def _step(values: Floats, default: float) -> float:
    """The resolution of states that pydcg saved."""
    steps = np.diff(np.unique(values.round(9)))
    return round(float(steps.min()), 9) if steps.size else default


def _resolution(values: Floats, default: float) -> float:
    """The coarsest step, up to the thesis's, that all the values are multiples of."""
    thousandths = np.append(values, default) * 1000
    return float(np.gcd.reduce(thousandths.round().astype(np.int64))) / 1000


def _stored_values(characteristics: Any) -> Floats:
    fields = mat.record(characteristics)
    return np.array([arguments.number(fields.get(name), name) for name in NAMES])


def _setting(name: str, value: Any) -> Any:
    if name == "route" and isinstance(value, dict):
        return Road.from_dict(value)
    if name == "variables":
        return tuple(value) if isinstance(value, list) else ()
    is_count = name in ("seed", "number") and isinstance(value, float) and value.is_integer()
    return int(value) if is_count else value


def _validation_table(validation: Validation | None) -> Floats | None:
    if validation is None:
        return None
    columns = validation.low, validation.high, validation.percentiles, validation.required
    return np.column_stack(columns)


def _component_rows(validation: Validation | None) -> list[dict[str, Any]] | None:
    checks = {} if validation is None else validation.components
    return [{"name": name, "check": list(check[:4])} for name, check in checks.items()] or None


def _validation(
    info: Mapping[str, Any], values: Floats, settings: Mapping[str, Any]
) -> Validation | None:
    if getattr(info.get("validation"), "shape", ()) != (len(NAMES), 4):
        return None
    low, high, percentiles, required = arguments.numbers(info["validation"], "validation").T
    components = {}
    for row in mat.records(info.get("components")):
        value, *edges, percentile = np.resize(
            arguments.vector(row.get("check"), "check"), 4
        ).tolist()
        components[mat.text(row.get("name"))] = Check(value, edges[0], edges[1], percentile, True)
    limit = mat.plain(info.get("limit", settings.get("limit", LIMIT)))
    if not isinstance(limit, float):
        raise InputError("Its limit must be a number.")
    basis = mat.text(info.get("basis", f"the middle {limit:g} % of the trips"))
    stand_ins = {old: mat.text(new) for old, new in mat.record(info.get("standIns")).items()}
    return Validation(
        values, low, high, percentiles, required > 0, limit, components, stand_ins, basis
    )
