"""Fitting, merging, saving and describing TPMs."""

from dataclasses import replace
from typing import Annotated, Any

import numpy as np

from pydcg._core.errors import InputError
from pydcg._core.options import Choice, Kind, Option, verb
from pydcg._core.parallel import Reporting, Workplace
from pydcg.api.arguments import AnyTpm, Category, DistanceLimits, OutputFile, Source, VelocityLimits
from pydcg.api.sources.fitting import Fitting, fit_sources
from pydcg.api.sources.references import name_after
from pydcg.cycles.bands import band_edges
from pydcg.cycles.request import Limit
from pydcg.cycles.validation import LIMIT
from pydcg.io.builtin.tpms import BUILTIN, builtin_name
from pydcg.io.logs.options import AS_STATED, ReadingOptions
from pydcg.io.thesis.tpm_file import write_tpm
from pydcg.io.tpm_sources import as_tpm, is_tpm_like
from pydcg.measures.categories import CATEGORIES, category_of
from pydcg.measures.states import ACC_RES, VEL_RES, AccRes, VelRes
from pydcg.measures.variables import INDEX, VARIABLES
from pydcg.model.survey import KEEP, merged
from pydcg.model.tpm import ENOUGH_TRIPS, TPM

__all__ = [
    "BAND_HEADERS",
    "BUILTIN",
    "CATEGORIES",
    "ENOUGH_TRIPS",
    "TPM",
    "VARIABLES",
    "band_table",
    "builtin_name",
    "fit",
    "is_tpm_like",
    "load_tpm",
    "merge",
    "save_tpm",
]

BAND_HEADERS = ("No.", "Variable", "Unit", "Low", "Median", "High")


@verb
def fit(
    trips_or_source: Source,
    category: Category = "all",
    vel_res: VelRes = VEL_RES,
    acc_res: AccRes = ACC_RES,
    executor: Workplace = None,
    *,
    distance_limits: DistanceLimits = None,
    velocity_limits: VelocityLimits = None,
    name: Annotated[
        str | None, Option("The name that cycles record; by default the source's.", Kind(str))
    ] = None,
    keep: Annotated[
        str,
        Option(
            "What the TPM keeps of each trip. outlines are a few sums for each minute, which "
            "fleet cycles follow. totals reveal less, and give fleets no order of events. days "
            "add each trip's vehicle, weekday and time of day, for generating days.",
            Choice(KEEP),
        ),
    ] = "outlines",
    reading: ReadingOptions = AS_STATED,
    progress: Reporting = None,
) -> TPM:
    """Fit a transition probability matrix (TPM) on measured trips.

    The TPM holds how the vehicles went from one state of speed and acceleration to the next, and
    each trip's statistics and outline. Files are read one at a time, so there may be any number.

    Returns:
        A `TPM`. Its `accounts` say how each source was read.

    Source:
        Torp and Önnegren, Driving Cycle Generation Using Statistical Analysis and Markov
        Chains, LiTH-ISY-EX--13/4670--SE, 2013.

    Examples:
        >>> trips = pydcg.generate("medium", 30, seed=1, target="fleet")  # stand-ins for logs
        >>> pydcg.fit(trips, name="my fleet").trip_count
        30
    """
    limits = category_of(category, distance_limits, velocity_limits)
    if keep == "days" and limits != CATEGORIES["all"]:
        raise InputError(
            "Days need all of a vehicle's trips; leave out category and the limits.",
            options=["category", "keep"],
        )
    fitting = Fitting(reading, limits, vel_res, acc_res, keep=keep)
    name = name or name_after(trips_or_source, limits)
    return fit_sources(trips_or_source, fitting, name, executor, progress)


@verb
def merge(
    tpms: Annotated[Any, Option("TPMs, their files or built-in names. They must share a grid.")],
    name: Annotated[str, Option("The name that cycles record.", Kind(str))] = "merged",
) -> TPM:
    """Give the TPM that fitting on the trips of several TPMs would give.

    Returns:
        A `TPM`.

    Examples:
        >>> pydcg.merge(["short", "medium", "long"]).trip_count
        269
    """
    several = tpms if isinstance(tpms, list | tuple) else [tpms]
    return merged([as_tpm(tpm) for tpm in several], name)


@verb
def save_tpm(tpm: AnyTpm, path: OutputFile) -> None:
    """Write a TPM as the thesis's struct `TPM` in a MAT file.

    Examples:
        >>> pydcg.save_tpm("urban", "tpm.mat")
        >>> pydcg.load_tpm("tpm.mat").name
        'urban'
    """
    write_tpm(as_tpm(tpm), path)


@verb
def load_tpm(source: AnyTpm) -> TPM:
    """Read a TPM from a MAT file, pydcg's or another program's, or by a built-in name.

    Returns:
        A `TPM`.

    Examples:
        >>> pydcg.load_tpm("freeway").trip_count
        23
    """
    tpm = as_tpm(source)
    # The caller may edit the intervals, and a built-in TPM is shared.
    return tpm if tpm is source else replace(tpm, intervals=dict(tpm.intervals))


@verb
def band_table(tpm: AnyTpm, limit: Limit = LIMIT) -> list[tuple[object, ...]]:
    """Each variable's median and band, as rows under `BAND_HEADERS`."""
    tpm = as_tpm(tpm)
    statistics = tpm.statistics
    low, high = band_edges(statistics, limit)
    for name, limits in tpm.edited_bands(tpm.intervals if limit == LIMIT else ()).items():
        low[INDEX[name]], high[INDEX[name]] = limits
    medians = np.median(statistics, axis=0)
    return [
        (k + 1, name, unit, low[k], medians[k], high[k])
        for k, (name, unit, _) in enumerate(VARIABLES)
        if not np.isnan(medians[k])
    ]
