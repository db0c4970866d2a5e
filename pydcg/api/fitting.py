"""Fitting from any number of sources, one portion in memory at a time."""

from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from pydcg._core.errors import InputError
from pydcg._core.parallel import Progress, ordered_map
from pydcg.api.references import check_some
from pydcg.cleaning.account import Account
from pydcg.io.logs.options import ReadingOptions
from pydcg.io.logs.portion import Portion, Spared, read_portion
from pydcg.io.logs.sources import check_accounts, portions, read_all
from pydcg.measures.categories import Category
from pydcg.measures.states import Grid
from pydcg.model.survey import Survey, warn_of_stranded_driving
from pydcg.model.tpm import TPM

_SURVEYS_PER_SUM = 32


@dataclass(frozen=True)
class Fitting:
    """How to read and count. Without a `ts` [s], each portion is counted at its own."""

    options: ReadingOptions
    category: Category
    vel_res: float
    acc_res: float
    ts: float | None = None


def fit_sources(
    source: Any, fitting: Fitting, name: str, executor: Executor | None, progress: Progress | None
) -> TPM:
    """The TPM of a source. Trips with differing sample times are resampled to the longest."""
    read = partial(_survey_all, source, fitting, executor, progress)
    surveys, accounts, spared = read_all(source, fitting.options, read)
    if len(surveys) > 1:
        if isinstance(source, Iterator):
            raise InputError("These trips differ in sample time; pass ts to resample them.")
        coarsest = replace(fitting, ts=max(surveys))
        surveys, accounts = _survey_all(source, coarsest, executor, progress, spared)
    check_accounts(accounts)
    (survey,) = surveys.values()
    check_some(survey, Account.total(accounts).trips, fitting.category)
    tpm = replace(survey.tpm(name, fitting.category), accounts=tuple(accounts))
    warn_of_stranded_driving(tpm)
    return tpm


def _survey_all(
    source: Any,
    fitting: Fitting,
    executor: Executor | None,
    progress: Progress | None,
    spared: Spared,
) -> tuple[dict[float, Survey], list[Account]]:
    """One survey for each sample time met, and each portion's account."""
    parts = portions(source, fitting.options)
    count = 0
    if not isinstance(source, Iterator) and progress is not None:
        count = sum(1 for _ in portions(source, fitting.options))
    surveys: dict[float, list[Survey]] = {}
    accounts: list[Account] = []
    for survey, account in ordered_map(partial(_survey, fitting, spared), parts, executor):
        accounts.append(account)
        if survey is not None:
            same_ts = surveys.setdefault(survey.grid.ts, [])
            same_ts.append(survey)
            if len(same_ts) > _SURVEYS_PER_SUM:
                same_ts[:] = [Survey.total(same_ts)]
        if progress is not None:
            progress(len(accounts), max(count, len(accounts)))
    return {ts: Survey.total(same_ts) for ts, same_ts in surveys.items()}, accounts


def _survey(fitting: Fitting, spared: Spared, portion: Portion) -> tuple[Survey | None, Account]:
    trips = read_portion(portion, fitting.options, spared)
    if not trips:
        return None, trips.accounts[0]
    ts = fitting.ts or float(f"{max(trip.ts for trip in trips):.7g}")
    grid = Grid(ts, fitting.vel_res, fitting.acc_res)
    return Survey.of(trips, grid, fitting.category), trips.accounts[0]
