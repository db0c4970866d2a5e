"""The public verbs."""

import os
from collections import deque
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from numpy.typing import ArrayLike

from pydcg import arguments
from pydcg.errors import InputError
from pydcg.formats import cycles_file, mat, model_file, sources
from pydcg.formats.exports import export_cycles
from pydcg.formats.files import as_path
from pydcg.formats.fleet import Fitting, fit_sources
from pydcg.formats.matlab_session import put_in_workspace
from pydcg.formats.reading_options import ReadingOptions
from pydcg.formats.tpm_file import write_tpm
from pydcg.formats.tpm_sources import as_tpm, is_tpm_like
from pydcg.measures import fuel, rde, safd
from pydcg.measures.categories import category_of
from pydcg.measures.characteristics import as_dict, measure
from pydcg.measures.rules import Checklist
from pydcg.measures.states import ACC_RES, VEL_RES, checked_grid, to_states
from pydcg.measures.sums import road_load
from pydcg.model.fuel_use import FuelUse, fuel_use
from pydcg.model.survey import merged
from pydcg.model.tpm import TPM
from pydcg.parallel import Progress, usable_cores
from pydcg.synthesis import realism, representative
from pydcg.synthesis.batch import MAX_CYCLES, generate_batch
from pydcg.synthesis.comparison import Comparison, compared, state_difference
from pydcg.synthesis.cycle import Cycle
from pydcg.synthesis.request import DURATION_RANGE, Request
from pydcg.trips.account import Trips
from pydcg.trips.trip import checked_speed
from pydcg.trips.vehicle import Vehicle, as_vehicle

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PathLike: TypeAlias = str | os.PathLike[str]
CyclesLike: TypeAlias = Cycle | Sequence[Cycle] | PathLike
VehicleLike: TypeAlias = Vehicle | Mapping[str, float] | str | None


def read_trips(
    source: Any,
    speed: str | int | None = None,
    time: str | int | None = None,
    unit: str | None = None,
    ts: float | None = None,
    *,
    progress: Progress | None = None,
) -> Trips:
    """Read, clean and split measured driving into trips that start and end at rest.

    Args:
        source: A file, folder or glob pattern; a DataFrame, `Trip` or vector of km/h; or a list.
        speed: The speed column's name or number (from 1), where the headers leave a choice.
        time: The time column's name or number, likewise.
        unit: The speed's unit where the file states none: km/h, m/s, mph, knots or ft/s.
        ts: Sample time of the trips [s]. Rows without a time are taken to be this far apart.
            By default logs are resampled to 1 s and `inputData` keeps its own.
        progress: Called with the number of sources read and their total.

    Returns:
        A list of `Trip`. Its `accounts` say what was done to each source.
    """
    options = ReadingOptions.checked(speed, time, unit, ts)
    trips, portions = Trips(), deque(sources.portions_in_turn(source, options))
    while portions:  # a portion that is done frees its file's bytes
        part = sources.read_portion(portions.popleft(), options)
        trips.extend(part)
        trips.accounts += part.accounts
        if progress is not None:
            progress(len(trips.accounts), len(trips.accounts) + len(portions))
    sources.check_accounts(trips.accounts)
    return trips


def characteristics(
    speed: ArrayLike,
    ts: float = 1.0,
    vel_res: float = VEL_RES,
    acc_res: float = ACC_RES,
    vehicle: VehicleLike = None,
) -> dict[str, float]:
    """The thesis's 27 variables, then `MTF`, of a speed trace.

    Args:
        speed: [km/h].
        ts: Sample time [s].
        vel_res: Velocity resolution [km/h]; the default is the thesis's.
        acc_res: Acceleration resolution [m/s²]; the default is the thesis's.
        vehicle: The car for MTF; by default the thesis's.
    """
    grid = checked_grid(ts, vel_res, acc_res)
    states = to_states(checked_speed(speed), grid)
    return as_dict(measure(states, grid, road_load(as_vehicle(vehicle))))


def fit(
    trips_or_source: Any,
    category: str = "all",
    vel_res: float = VEL_RES,
    acc_res: float = ACC_RES,
    executor: Executor | None = None,
    *,
    distance_limits: Sequence[float] | None = None,
    velocity_limits: Sequence[float] | None = None,
    name: str | None = None,
    speed: str | int | None = None,
    time: str | int | None = None,
    unit: str | None = None,
    ts: float | None = None,
    progress: Progress | None = None,
) -> TPM:
    """Fit a TPM, and select its representative variables by all four methods.

    Args:
        trips_or_source: Whatever `read_trips` takes. Files are streamed.
        category: all; short, medium or long by distance; urban, mixed or freeway by speed.
        vel_res: Velocity resolution [km/h]; the default is the thesis's.
        acc_res: Acceleration resolution [m/s²]; the default is the thesis's.
        executor: Any `concurrent.futures` executor, to read files in parallel.
        distance_limits: Keep trips over the first and up to the second distance [km].
        velocity_limits: The same for the mean velocity while moving [km/h].
        name: The name that cycles record; by default the category's.
        speed, time, unit, ts: As in `read_trips`.
        progress: Called with the number of sources read and their total.
    """
    limits = category_of(category, distance_limits, velocity_limits)
    grid = checked_grid(1.0, vel_res, acc_res)
    options = ReadingOptions.checked(speed, time, unit, ts)
    fitting = Fitting(options, limits, grid.vel_res, grid.acc_res)
    return fit_sources(trips_or_source, fitting, str(name or limits.name), executor, progress)


def merge(tpms: Sequence[TPM | PathLike], name: str = "merged") -> TPM:
    """The TPM that fitting on the trips of all these TPMs would give. They must share a grid."""
    several = tpms if isinstance(tpms, list | tuple) else [tpms]
    return merged([as_tpm(tpm) for tpm in several], str(name))


def save_tpm(tpm: TPM | PathLike, path: PathLike) -> None:
    """Write a TPM as the struct `TPM` in a MAT file."""
    write_tpm(as_tpm(tpm), as_path(path))


def load_tpm(source: PathLike) -> TPM:
    """Read a TPM from a MAT file, pydcg's or another program's, or by a built-in name."""
    return as_tpm(source)


def generate(
    tpm: TPM | PathLike = "all",
    n: int = 1,
    seed: int | None = None,
    method: str = Request.method,
    variables: Sequence[str | int] | str | None = None,
    limit: float = Request.limit,
    duration: float | None = None,
    distance: float | None = None,
    route: Any = None,
    sampler: str = Request.sampler,
    workers: int | None = None,
    *,
    statistic: str = Request.statistic,
    mtf_tolerance: float | None = None,
    vehicle: VehicleLike = None,
    grade: bool | None = None,
    max_climb: float | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> list[Cycle]:
    """Generate valid cycles, or raise `NoCycleError`.

    Args:
        tpm: A TPM, the path of one, or a built-in name.
        n: The number of cycles.
        seed: Cycle k of a seed is the same for any `n` and any number of workers. Without a
            seed a new one is drawn, which each cycle keeps in its `settings`.
        method: Whose variables to validate on: cluster, regression, lasso, combined or all.
        variables: Your own variables instead, by name or number.
        limit: Width of each band around the trips' median [percentiles]; 25 is the thesis's.
        duration: Met within 1 % [s]. By default a cycle ends at its first stop after the trips'
            median duration.
        distance: Met within 1 % [km].
        route: "rde", or legs as pairs of speed limit [km/h] and length [km]. With `distance`,
            the pairs hold shares of it instead.
        sampler: search repairs one cycle; rejection, the thesis's, discards invalid ones.
        workers: Threads; by default one for each core.
        statistic: component validates on each cluster's first principal component.
        mtf_tolerance: Keep MTF this close to the trips' median [%], for equal energy demand.
        vehicle: Keep within its `max_power` and `grip`.
        grade: Whether cycles get a grade profile; by default where the trips had one.
        max_climb: The largest net climb or descent [m].
        executor: Any `concurrent.futures` executor, instead of those threads.
        progress: Called with the number of cycles done and `n`.
    """
    request = Request.checked(
        method=method,
        variables=variables,
        limit=limit,
        duration=duration,
        distance=distance,
        route=route,
        sampler=sampler,
        statistic=statistic,
        mtf_tolerance=mtf_tolerance,
        vehicle=vehicle,
        grade=grade,
        max_climb=max_climb,
    )
    count = arguments.whole(n, "n", 1, MAX_CYCLES)
    threads = usable_cores() if workers is None else arguments.whole(workers, "workers", 1, 1024)
    seed = arguments.seed_or_new(seed)
    return generate_batch(as_tpm(tpm), request, count, seed, threads, executor, progress)


def load_cycles(path: PathLike) -> list[Cycle]:
    """Read the cycles of an `ExportedCycles` file."""
    return cycles_file.read_cycles(as_path(path))


def export(cycles: CyclesLike, path: PathLike, format: str | None = None) -> list[Path]:
    """Write cycles, replacing what is there, and return the files.

    Args:
        cycles: One or several cycles, or an `ExportedCycles` file.
        path: Except in `exported-cycles`, several cycles go to `name_1`, `name_2` and so on.
        format: exported-cycles, csv, xlsx, drive-cycle-source, from-workspace, from-file or
            fastsim. By default the suffix decides, and `.mat` means exported-cycles.
    """
    return export_cycles(cycles_file.as_cycles(cycles), as_path(path), format)


def to_workspace(cycles: CyclesLike, engine: Any = None, name: str = "ExportedCycles") -> None:
    """Put cycles into a running MATLAB: an `engine` of `matlab.engine`, or the shared session."""
    put_in_workspace(cycles_file.as_cycles(cycles), engine, str(name))


def compare(
    source: Any,
    tpm: TPM | PathLike = "all",
    method: str = Request.method,
    limit: float = Request.limit,
    *,
    speed: str | int | None = None,
    time: str | int | None = None,
    unit: str | None = None,
    ts: float | None = None,
) -> list[Comparison]:
    """How far cycles, such as WLTC, lie from the driving behind a TPM, variable by variable.

    Args:
        source: Cycles, or whatever `read_trips` takes. Nothing is split or trimmed.
        tpm, method, limit: As in `generate`.
        speed, time, unit, ts: As in `read_trips`.
    """
    recordings = sources.whole_recordings(source, ReadingOptions.checked(speed, time, unit, ts))
    return compared(recordings, as_tpm(tpm), Request.checked(method=method, limit=limit))


def plot(cycles: CyclesLike, path: PathLike | None = None) -> "Figure":
    """A figure of the cycles, saved if a path (.png, .svg or .pdf) is given.

    `pydcg.figures` has each plot on its own.
    """
    from pydcg.figures import views

    figure = views.overview(cycles_file.as_cycles(cycles))
    if path is not None:
        views.save(figure, as_path(path))
    return figure


def report(tpm: TPM | PathLike, path: PathLike, cycles: CyclesLike | None = None) -> None:
    """Write one self-contained HTML page on a TPM and its cycles; by default five new ones."""
    from pydcg.figures.report import write_report

    tpm = as_tpm(tpm)
    shown = generate(tpm, 5) if cycles is None else cycles_file.as_cycles(cycles)
    write_report(tpm, shown, as_path(path))


def check_rde(cycle: Any) -> Checklist:
    """Check a cycle, or a log of one drive, against the EU's RDE trip rules, rule by rule."""
    return rde.check_rde(sources.one_recording(cycle))


def check_realism(
    cycle: Any, tpm: TPM | PathLike = "all", vehicle: VehicleLike = None
) -> Checklist:
    """Flag stops, jerk and launches that the trips never show, and what a vehicle cannot drive."""
    return realism.check_realism(sources.one_recording(cycle), as_tpm(tpm), as_vehicle(vehicle))


def energy(
    cycles: Any, vehicle: VehicleLike = None, fuel_model: fuel.FuelModel | None = None
) -> fuel.Energy:
    """Wheel energy by its parts, battery use, fuel and CO₂, with their mean and spread.

    Args:
        cycles: Cycles, trips, or files of them.
        vehicle: By default the thesis's car.
        fuel_model: From `calibrate_fuel`; by default a mid-size petrol car's.
    """
    recordings = sources.whole_recordings(cycles, ReadingOptions())
    return fuel.energy_of(recordings, as_vehicle(vehicle), fuel.as_fuel_model(fuel_model))


def calibrate_fuel(trips: Any, vehicle: VehicleLike = None) -> fuel.FuelModel:
    """Fit the fuel model on trips or logs that carry a fuel rate or an air flow."""
    return fuel.calibrated(sources.whole_recordings(trips, ReadingOptions()), as_vehicle(vehicle))


def representative_cycle(
    trips: Any,
    duration: float = representative.DURATION,
    method: str = "markov",
    seed: int | None = None,
    classes: int | str = representative.CLASSES,
) -> Cycle:
    """The one cycle whose SAFD best matches that of the trips.

    Args:
        trips: Whatever `read_trips` takes; for markov also a `TPM` or a built-in name.
        duration: Met within 1 % [s]; the default is the paper's.
        method: markov searches the trips' chain; microtrip joins measured micro-trips.
        seed: The same seed gives the same cycle.
        classes: For microtrip, the number of classes; "auto" chooses it by silhouette.
    """
    method = arguments.choice(method, "method", representative.REPRESENTATIVE_METHODS)
    duration = arguments.number(duration, "duration [s]", *DURATION_RANGE)
    seed = arguments.seed_or_new(seed)
    if is_tpm_like(trips):
        if method != "markov":
            raise InputError(
                "A TPM holds no micro-trips; give the trips, or use the method markov."
            )
        return representative.markov_cycle(as_tpm(trips), [], duration, seed)
    trips = read_trips(trips)
    tpm = representative.plain_tpm(trips)
    if method == "markov":
        return representative.markov_cycle(tpm, trips, duration, seed)
    return representative.microtrip_cycle(tpm, trips, duration, seed, _class_count(classes))


def safd_difference(cycle: Any, trips: Any) -> float:
    """100 · Σ(p − q)² / Σq² [%], over bins of 10 km/h and 0.5 m/s².

    p and q are the shares of time of the cycle's speed and of the trips. Against a TPM or a
    built-in name, both are measured on states.
    """
    traces = sources.whole_recordings(cycle, ReadingOptions())
    if is_tpm_like(trips):
        return state_difference(traces, as_tpm(trips))
    return safd.difference(*map(representative.safd_of, (traces, read_trips(trips))))


def fuel_analysis(trips: Any, classes: int | str = representative.CLASSES) -> FuelUse:
    """Logged fuel by class of micro-trip, by speed and acceleration, and by engine state."""
    return fuel_use(read_trips(trips), _class_count(classes))


def _class_count(classes: Any) -> int | None:
    if isinstance(classes, str) and classes.lower() == "auto":
        return None
    is_digits = isinstance(classes, str) and classes.isdecimal()
    return arguments.whole(float(classes) if is_digits else classes, "classes", 2, 50)


def save_model(model: model_file.Model, path: PathLike) -> None:
    """Write a model of prediction, braking or estimation as plain arrays in a MAT file."""
    mat.write_mat(as_path(path), {"model": model_file.model_to_struct(model)})


def load_model(path: PathLike) -> Any:
    """Read a model that `save_model` wrote."""
    return model_file.read_model(as_path(path))
