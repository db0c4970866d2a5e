"""The thesis's `TPM` struct, as pydcg writes it and as other programs may."""

from pathlib import Path
from typing import Any

import numpy as np

from pydcg._core import arguments
from pydcg._core.arrays import Floats
from pydcg._core.errors import FileError, InputError, warn
from pydcg.cycles.bands import band_edges
from pydcg.cycles.validation import LIMIT
from pydcg.io import mat
from pydcg.io.thesis.tpm_extras import EXTRA_FIELDS, extras_from_fields, extras_to_fields
from pydcg.io.thesis.tpm_matrix import from_cells, to_cells
from pydcg.io.thesis.tpm_selections import diagnostics, numbers_of, read_selections
from pydcg.io.thesis.tpm_trips import TRIP_FIELDS, trips_from_fields, trips_to_fields
from pydcg.io.thesis.vehicle_struct import vehicle_to_struct
from pydcg.measures.categories import CATEGORIES, Category
from pydcg.measures.states import checked_grid
from pydcg.measures.variables import INDEX, NAMES, THESIS_NAMES
from pydcg.model.selection.methods import select
from pydcg.model.tpm import TPM
from pydcg.sampling.chain import Chain

_NEEDED = ("matrix", "velRes", "accRes", "Ts", "statMatrix")
_OWN_INFO = (
    "formatVersion",
    "name",
    "category",
    "car",
    "MTF",
    "counts",
    "selections",
    *EXTRA_FIELDS,
    *TRIP_FIELDS,
)


def write_tpm(tpm: TPM, path: Path) -> None:
    """Write the variable `TPM`, and whatever else the TPM's own file held."""
    mat.write_mat(path, {**tpm.unrecognised.get("variables", {}), "TPM": tpm_to_struct(tpm)})


def tpm_to_struct(tpm: TPM) -> dict[str, Any]:
    """The fields of the struct."""
    kept = tpm.unrecognised.get("fields", {})
    mtf = tpm.of_trips("MTF")
    info = {
        "formatVersion": mat.FORMAT_VERSION,
        "name": tpm.name,
        "category": vars(tpm.category),
        "car": vehicle_to_struct(tpm.vehicle),
        "MTF": None if np.isnan(mtf).any() else mtf,
        "counts": np.column_stack([tpm.chain.moves, tpm.chain.weight]) if tpm.counted else None,
        **extras_to_fields(tpm),
        **trips_to_fields(tpm.trips),
    }
    if "repVariables" not in kept:
        info["selections"] = {method: diagnostics(s) for method, s in tpm.selections.items()}
    intervals = band_edges(tpm.statistics[:, :27], LIMIT)
    for name, limits in tpm.intervals.items():
        intervals[:, INDEX[arguments.choice(name, "variable", THESIS_NAMES)]] = limits
    return {
        "matrix": None if "matrix" in kept else to_cells(tpm.chain, tpm.grid),
        "velRes": tpm.vel_res,
        "accRes": tpm.acc_res,
        "Ts": tpm.ts,
        "nrOfCycles": tpm.trip_count,
        "variableIntervals": intervals,
        "statMatrix": tpm.statistics[:, :27],
        "repVariables": {method: numbers_of(s.variables) for method, s in tpm.selections.items()},
        "analysisInfo": info | tpm.unrecognised.get("analysisInfo", {}),
    } | kept


def is_tpm(value: Any) -> bool:
    """Whether a value from a MAT file is meant as a TPM: it has two of the needed fields."""
    return sum(mat.is_struct(value, field) for field in _NEEDED) >= 2


def holds_tpm(path: Path) -> bool:
    """Whether a file is a MAT file with a TPM in it."""
    return path.suffix.lower() == ".mat" and any(map(is_tpm, mat.read_mat(path).values()))


def read_tpm(path: Path) -> TPM:
    """The TPM in a file, whatever its variable is called."""
    variables = mat.read_mat(path)
    names = [name for name, value in variables.items() if is_tpm(value)]
    if not names:
        is_trips = any(mat.is_struct(value, "velocity", "Ts") for value in variables.values())
        raise FileError(
            f"{path.name} holds {mat.describe(variables)} and no TPM struct; "
            + ("make one from it with fit." if is_trips else "give a file that fit saved.")
        )
    name = "TPM" if "TPM" in names else names[0]
    if (name != "TPM" and len(names) > 1) or variables[name].size != 1:
        raise FileError(
            f"{path.name} holds several TPMs in {', '.join(names)}; save each in a file of its own."
        )
    return tpm_from_struct(variables.pop(name), path, variables)


def tpm_from_struct(value: Any, path: Path, other_variables: dict[str, Any]) -> TPM:
    """A TPM from its struct. It takes the file's name where it has none of its own."""
    try:
        tpm = _parse(mat.record(value, *_NEEDED, "analysisInfo"), path, other_variables)
    except InputError as error:
        reason = str(error).rstrip(".")
        raise FileError(f"The TPM in {path.name} cannot be used: {reason}.") from error
    except (LookupError, TypeError, ValueError, OverflowError) as error:
        raise FileError(
            f"The analysisInfo of the TPM in {path.name} is damaged; "
            "remove that field to have it recomputed."
        ) from error
    # Only pydcg's own TPMs have counts. Dead ends are normal there, as trips may end in motion.
    if not tpm.counted and (pruned := len(tpm.chain.states) - len(tpm.walkable.states)):
        warn(
            f"{pruned} of the {len(tpm.chain.states)} states in {path.name} are dead ends or "
            "cannot be reached from rest; cycles leave them out."
        )
    return tpm


def _parse(fields: dict[str, Any], path: Path, other_variables: dict[str, Any]) -> TPM:
    if missing := [name for name in _NEEDED if name not in fields]:
        raise InputError(f"it lacks the field {missing[0]}; it needs {', '.join(_NEEDED)}")
    info = mat.record(fields.get("analysisInfo"))
    own = info if "formatVersion" in info else {}
    mat.check_version(path, own.get("formatVersion"))
    grid = checked_grid(fields["Ts"], fields["velRes"], fields["accRes"])
    chain, cells = from_cells(fields["matrix"], grid)
    statistics = _statistics(fields["statMatrix"], info.get("MTF"))
    trips, are_as_fitted = trips_from_fields(statistics, own)
    statistics = trips.values[: len(statistics)]
    counted = _counted(own.get("counts"), chain)

    recognised = {*_NEEDED}
    if info or mat.is_empty(fields.get("analysisInfo")):
        recognised.add("analysisInfo")
    if "selections" in own:
        recognised |= {"nrOfCycles", "variableIntervals", "repVariables"}
        selections = read_selections(fields["repVariables"], own["selections"])
    else:
        selections = select(statistics)
    kept = {name: value for name, value in fields.items() if name not in recognised}
    category, extras = mat.plain(own.get("category")), extras_from_fields(own)
    if not (counted and are_as_fitted):
        extras.pop("pooled", None)  # It describes the matrix and the trips before the edit.
    return TPM(
        mat.text(own.get("name")) or path.stem,
        grid,
        counted or chain,
        trips,
        selections,
        counted is not None,
        Category(str(category["name"]), *(_pair(category[k]) for k in ("distance", "velocity")))
        if category
        else CATEGORIES["all"],
        **extras,
        intervals=_edited_intervals(fields, statistics),
        unrecognised={
            "variables": other_variables,
            "fields": kept if counted else kept | {"matrix": cells},
            "analysisInfo": {k: v for k, v in info.items() if not (own and k in _OWN_INFO)},
        },
    )


def _edited_intervals(fields: dict[str, Any], statistics: Floats) -> dict[str, tuple[float, float]]:
    """The limits in `variableIntervals` that are not the trips' own.

    Where `nrOfCycles` no longer fits `statMatrix`, they are left over from other trips.
    """
    table: Any = fields.get("variableIntervals")
    count = mat.plain(fields.get("nrOfCycles"))
    is_table = getattr(table, "shape", ()) in ((2, 27), (27, 2)) and table.dtype.kind == "f"
    if not is_table or count not in (None, len(statistics)):
        return {}
    table = table if len(table) == 2 else table.T
    edited = ~np.isclose(table, band_edges(statistics[:, :27], LIMIT), rtol=1e-6).all(axis=0)
    intervals = {THESIS_NAMES[k]: _pair(table[:, k]) for k in np.flatnonzero(edited)}
    for name, (low, high) in intervals.items():
        if not low <= high:
            raise InputError(f"its variableIntervals must give {name} a lower and an upper limit")
    return intervals


def _pair(limits: list[float]) -> tuple[float, float]:
    low, high = limits
    return float(low), float(high)


def _counted(counts: Any, chain: Chain) -> Chain | None:
    """The chain with counts, unless the matrix was edited after they were stored."""
    if mat.is_empty(counts) or counts.shape != (len(chain.source), 5):
        return None
    if not (np.array_equal(counts[:, :4], chain.moves) and (counts[:, 4] > 0).all()):
        return None
    counted = Chain(chain.states, chain.source, chain.target, counts[:, 4].astype(np.float64))
    return counted if np.allclose(counted.probability, chain.probability, rtol=1e-9) else None


def _statistics(matrix: Any, mtf: Any) -> Floats:
    """Trips × 28, from either orientation of `statMatrix`."""
    values = arguments.numbers(matrix, "statMatrix")
    if not np.isfinite(values).all():
        raise InputError("its statMatrix holds NaN or Inf; remove those trips")
    for table in (values, values.T):
        if table.ndim == 2 and table.shape[1] in (27, 28) and _looks_like_trips(table):
            statistics = np.full((len(table), len(NAMES)), np.nan)
            statistics[:, : table.shape[1]] = table
            if isinstance(mtf, np.ndarray) and mtf.dtype.kind == "f" and mtf.size == len(table):
                statistics[:, -1] = mtf.ravel() if np.isfinite(mtf).all() else np.nan
            return statistics
    raise InputError(
        "its statMatrix must hold the 27 variables of each trip, in the thesis's order and "
        "with shares as fractions"
    )


def _looks_like_trips(table: Floats) -> bool:
    shares = table[:, [index for name, index in INDEX.items() if name.startswith("percent")]]
    return bool(
        len(table)
        and ((shares >= 0) & (shares <= 1)).all()
        and (table[:, INDEX["minAcceleration"]] <= table[:, INDEX["maxAcceleration"]]).all()
        and (table[:, [INDEX["meanVelocity"], INDEX["drivingTime"]]] > 0).all()
    )
