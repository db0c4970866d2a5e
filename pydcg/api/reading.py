"""Reading measured driving."""

from functools import partial
from typing import Any, NamedTuple

from pydcg._core.arrays import Floats
from pydcg._core.errors import InputError
from pydcg._core.options import verb
from pydcg._core.parallel import Progress, Reporting
from pydcg.api.arguments import Source, WholeDriving
from pydcg.cleaning.account import LOGGED_TIME, Account, Trips
from pydcg.cleaning.splitting import name_apart
from pydcg.io.logs import sources
from pydcg.io.logs.chunks import chunk_trips, read_each
from pydcg.io.logs.options import AS_STATED, ReadingOptions
from pydcg.io.logs.review import Question, check_accounts, questions
from pydcg.trips.trip import Trip

__all__ = [
    "Account",
    "BeforeAndAfter",
    "Question",
    "ReadingOptions",
    "Trip",
    "before_and_after",
    "questions",
    "read_traces",
    "read_trips",
    "trips_of",
]


class BeforeAndAfter(NamedTuple):
    """One file's speed as it was logged, and its trips.

    Attributes:
        raw: The time [s] and speed [km/h] of each vehicle's rows. Either may hold NaN.
        trips: What cleaning and splitting left.
        times: For each trip, where its samples lie on the time of `raw` [s].
    """

    raw: list[tuple[Floats, Floats]]
    trips: list[Trip]
    times: list[Floats]
    account: Account


@verb
def read_trips(
    source: Source, reading: ReadingOptions = AS_STATED, *, progress: Reporting = None
) -> Trips:
    """Read measured driving, clean it, and split it into trips at long standstills.

    Returns:
        A list of `Trip`. Its `accounts` say what was done to each source, and `account` in total.

    Examples:
        >>> files = pydcg.export(["nedc", "udds"], "log.csv")
        >>> trips = pydcg.read_trips("log_*.csv")
        >>> len(trips), round(trips.account.km)
        (2, 23)
    """
    return trips_of(source, reading, progress)


@verb
def read_traces(source: WholeDriving, reading: ReadingOptions = AS_STATED) -> list[Trip]:
    """Read cycles or logs whole, as a test cycle must stay."""
    return sources.whole_recordings(source, reading)


@verb
def before_and_after(source: Source, reading: ReadingOptions = AS_STATED) -> BeforeAndAfter:
    """One file's speed as it was logged, beside its cleaned trips, to plot on one time axis.

    The options may be those of a whole folder: a column that this file lacks is passed over.
    """
    chunks = list(sources.chunks(source, reading))
    if len(chunks) != 1:
        raise InputError(f"The source holds {len(chunks)} files or tables; give one.")
    trips = chunk_trips(chunks[0], reading, raw=True)
    (account,) = trips.accounts
    if account.error is not None:
        raise account.error
    times = [trip.signals.pop(LOGGED_TIME) for trip in trips]
    return BeforeAndAfter(account.raw or [], list(trips), times, account)


def trips_of(source: Any, reading: ReadingOptions, progress: Progress | None = None) -> Trips:
    """`read_trips`, for other verbs."""
    trips, chunks = Trips(), list(sources.distinct_chunks(source, reading))
    for part in read_each(partial(chunk_trips, options=reading), chunks):
        trips.extend(part)
        trips.accounts += part.accounts
        if progress is not None:
            progress(len(trips.accounts), len(chunks))
    check_accounts(trips.accounts, reading)
    return Trips(name_apart(trips), trips.accounts)
