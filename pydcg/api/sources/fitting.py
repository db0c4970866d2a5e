"""Fitting from any number of sources, one file in memory at a time."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from pydcg._core.errors import InputError, warn
from pydcg._core.parallel import Progress
from pydcg.api.sources.references import check_some
from pydcg.cleaning.account import Account
from pydcg.io.logs.chunks import Chunk, chunk_trips, read_each
from pydcg.io.logs.options import ReadingOptions
from pydcg.io.logs.review import check_accounts, listed
from pydcg.io.logs.sources import distinct_chunks
from pydcg.measures.categories import Category
from pydcg.measures.states import Grid
from pydcg.model.survey import Survey, warn_of_stranded_driving
from pydcg.model.tpm import TPM
from pydcg.trips.resampling import common_ts

_SURVEYS_PER_SUM = 32  # Surveys are added up once so many wait. More is faster, and takes memory.


@dataclass(frozen=True)
class Fitting:
    """How to read and count. Without a `ts` [s], each chunk is counted at its own."""

    options: ReadingOptions
    category: Category
    vel_res: float
    acc_res: float
    ts: float | None = None
    keep: str = "outlines"
    selecting: bool = True


def fit_sources(
    source: Any, fitting: Fitting, name: str, executor: Executor | None, progress: Progress | None
) -> TPM:
    """The TPM of a source. Trips with differing sample times are resampled to a common one."""
    chunks: Iterable[Chunk] = distinct_chunks(source, fitting.options)
    if not isinstance(source, Iterator):
        chunks = list(chunks)
    surveys, accounts = _survey_all(chunks, fitting, executor, progress)
    if len(surveys) > 1:
        if isinstance(source, Iterator):
            raise InputError("These trips differ in sample time; pass ts to resample them.")
        common = replace(fitting, ts=common_ts(surveys))
        surveys, accounts = _survey_all(chunks, common, executor, progress)
    check_accounts(accounts, fitting.options)
    (survey,) = surveys.values()
    coarse = [x for x in accounts if not x.mapping and x.step > 1.01 * survey.grid.ts]
    if coarse and fitting.options.ts is None:
        warn(
            f"Trips in {listed([x.source for x in coarse])} have a sample only every "
            f"{max(x.step for x in coarse):g} s. They were interpolated to {survey.grid.ts:g} s, "
            "and show less braking than they had."
        )
    check_some(survey, Account.total(accounts).trips, fitting.category)
    tpm = survey.tpm(name, fitting.category, fitting.selecting, fitting.keep)
    tpm = replace(tpm, accounts=tuple(accounts))
    warn_of_stranded_driving(tpm)
    return tpm


def _survey_all(
    chunks: Iterable[Chunk], fitting: Fitting, executor: Executor | None, progress: Progress | None
) -> tuple[dict[float, Survey], list[Account]]:
    """One survey for each sample time met, and each chunk's account."""
    count = len(chunks) if isinstance(chunks, list) else 0
    surveys: dict[float, list[Survey]] = {}
    accounts: list[Account] = []
    for survey, account in read_each(partial(_survey, fitting), chunks, executor):
        accounts.append(account)
        if survey is not None:
            same_ts = surveys.setdefault(survey.grid.ts, [])
            same_ts.append(survey)
            if len(same_ts) > _SURVEYS_PER_SUM:
                same_ts[:] = [Survey.total(same_ts)]
        if progress is not None:
            progress(len(accounts), max(count, len(accounts)))
    return {ts: Survey.total(same_ts) for ts, same_ts in surveys.items()}, accounts


def _survey(fitting: Fitting, chunk: Chunk) -> tuple[Survey | None, Account]:
    trips = chunk_trips(chunk, fitting.options)
    if not trips:
        return None, trips.accounts[0]
    ts = fitting.ts or common_ts({trip.ts for trip in trips})
    grid = Grid(ts, fitting.vel_res, fitting.acc_res)
    return Survey.of(trips, grid, fitting.category), trips.accounts[0]
