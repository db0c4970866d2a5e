"""The measured driving that cycles are made from or judged against, as trips or as a TPM."""

import glob
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from pydcg._core.errors import InputError, warn
from pydcg._core.options import Option
from pydcg.api.reading import trips_of
from pydcg.io.builtin.tpms import builtin_name
from pydcg.io.logs.options import ReadingOptions
from pydcg.io.tpm_sources import as_tpm, is_tpm_like
from pydcg.measures.categories import CATEGORIES, Category
from pydcg.measures.states import ACC_RES, VEL_RES, Grid
from pydcg.model.survey import Survey
from pydcg.model.tpm import TPM
from pydcg.trips.resampling import common_ts
from pydcg.trips.trip import Trip

Reference = Annotated[Any, Option("Measured driving, a TPM, its file or a built-in name.")]
_UNNAMED = "trips"


def tpm_in(source: Any) -> TPM | None:
    """The TPM that a source stands for, alone or as the only item of a list; else None."""
    only = source[0] if isinstance(source, list | tuple) and len(source) == 1 else source
    return as_tpm(only) if is_tpm_like(only) else None


def trips_or_tpm(source: Any, reading: ReadingOptions) -> TPM | list[Trip]:
    """Whichever of the two the source holds."""
    return tpm_in(source) or trips_of(source, reading)


def plain_tpm(trips: Sequence[Trip], name: str, category: Category = CATEGORIES["all"]) -> TPM:
    """The trips' TPM on the thesis's grid, without a selection of variables."""
    grid = Grid(common_ts({trip.ts for trip in trips}), VEL_RES, ACC_RES)
    survey = Survey.of(trips, grid, category)
    check_some(survey, len(trips), category)
    return survey.tpm(name, category, selecting=False)


def reference_tpm(source: Any, reading: ReadingOptions) -> TPM:
    """The TPM that a source is, or that of its trips."""
    found = trips_or_tpm(source, reading)
    return noting_states(found) if isinstance(found, TPM) else plain_tpm(found, _UNNAMED)


def noting_states(tpm: TPM) -> TPM:
    """The TPM, with a warning where its SAFD is that of states."""
    if tpm.pooled is None:
        warn(
            f"The TPM {tpm.name!r} keeps only its trips' states, so this is the state SAFD "
            "difference. For the SAFD difference, give the trips or fit them again."
        )
    return tpm


def check_some(survey: Survey, trips: int, category: Category) -> None:
    """Refuse a category that holds none of the trips."""
    if len(survey.trips) == 0:
        raise InputError(
            f"None of the {trips} trips lies in the category {category}; "
            "use the category all, or wider limits."
        )


def name_after(source: Any, category: Category) -> str:
    """The name of a source's TPM: its file or folder, then any category. It is never built in."""
    items = source if isinstance(source, list | tuple) else [source]
    paths = [_place(item) for item in items if isinstance(item, str | os.PathLike)]
    name = ""
    if len({path.anchor for path in paths}) == 1 and len(paths) == len(items):
        common = Path(os.path.commonpath(paths))
        name = common.name if common.is_dir() else common.name.partition(".")[0]
    elif len(accounts := getattr(source, "accounts", [])) == 1:
        name = accounts[0].source.partition(".")[0]
    name = name or _UNNAMED
    if category.name != "all":
        return f"{name} {category.name}"
    return f"{name} {_UNNAMED}" if builtin_name(name) else name


def _place(item: str | os.PathLike[str]) -> Path:
    """A file or a folder; for a pattern, the folder that it searches."""
    path = Path(os.path.abspath(os.path.expanduser(item)))  # noqa: PTH100, PTH111 (links keep names)
    while glob.has_magic(str(path)) and not os.path.lexists(path):
        path = path.parent
    return path
