"""Reading one portion of a source, with those of the options that it needs.

A folder may mix loggers. An option that some of its files cannot do without is `spared`: the
others are read as if it were not given. Any other option holds for every file.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeAlias, TypeVar

from pydcg._core.errors import ChoiceError, Error
from pydcg.cleaning.account import LOGGED_TIME, Account, Trips
from pydcg.io.logs.log_file import LogFile
from pydcg.io.logs.options import NoColumnError, ReadingOptions
from pydcg.io.logs.recordings import recordings_in
from pydcg.trips.resampling import resample
from pydcg.trips.trip import Trip

Portion: TypeAlias = Any
"""A `LogFile`, a DataFrame, a Series, or a list of recordings."""

Spared: TypeAlias = frozenset[str]
Result = TypeVar("Result")

_COLUMNS = ("time", "speed", "group")


def settled(
    read: Callable[[Spared], tuple[Result, Sequence[Account]]],
    options: ReadingOptions,
    has_several: bool,
) -> tuple[Result, Sequence[Account], Spared]:
    """What `read` gives with the right options spared. Finding them may take a second reading."""
    spared = frozenset(n for n in ("speed", "time") if has_several and getattr(options, n))
    result, accounts = read(spared)
    good = [account for account in accounts if account.error is None]
    right = frozenset(name for account in good for name in account.needed)
    if all("ts" in account.needed for account in good):
        right -= {"ts"}
    if has_several and right != spared:
        spared, (result, accounts) = right, read(right)
        good = [account for account in accounts if account.error is None]
    for name in _COLUMNS:  # a column that no file has is misspelt
        lacking = [account.lacking.get(name) for account in good if account.columns]
        if lacking and lacking[0] is not None and all(lacking):
            raise lacking[0]
    return result, accounts, spared


def read_portion(
    portion: Portion, options: ReadingOptions, spared: Spared = frozenset(), raw: bool = False
) -> Trips:
    """A portion's trips. An error goes into the account, so that other portions go on."""
    try:
        recordings, account = recordings_of(portion, options, spared, raw)
    except Error as error:
        return Trips([], [Account(_name(portion), error=error.with_traceback(None))])
    return Trips(account.trips_of(recordings, options.rules), [account])


def recordings_of(
    portion: Portion, options: ReadingOptions, spared: Spared, raw: bool = False
) -> tuple[list[Trip], Account]:
    """A portion's recordings, cleaned but not yet split into trips."""
    ts = None if "ts" in spared else options.ts
    if isinstance(portion, list):
        found, account = portion, Account(_name(portion), raw=[] if raw else None)
    else:
        found, account = _with_needed_options(portion, options, spared, ts, raw)
    if account.raw == []:  # recordings that were not cleaned
        account.raw = [(trip.time, trip.speed) for trip in found]
        found = [trip.derived(trip.speed, trip.ts, lambda _, values: values) for trip in found]
        for trip in found:
            trip.signals[LOGGED_TIME] = trip.time
    return [resample(trip, ts or trip.ts) for trip in found], account


def _with_needed_options(
    portion: Portion, options: ReadingOptions, spared: Spared, ts: float | None, raw: bool
) -> tuple[list[Trip], Account]:
    """Spared options are added one by one until the file reads. A column it lacks is let go."""
    waiting = [name for name in _COLUMNS if name in spared]
    lacking: dict[str, Error] = {}
    while True:
        unused: dict[str, Any] = dict.fromkeys([*waiting, *lacking])
        needed = set(spared) - {"ts", *unused}
        account = Account(_name(portion), needed=needed, lacking=lacking, raw=[] if raw else None)
        try:
            return recordings_in(portion, replace(options, **unused), ts, account), account
        except NoColumnError as error:
            if error.option in unused:
                raise
            lacking[error.option] = error.with_traceback(None)
        except Error as error:
            asked = error.option if isinstance(error, ChoiceError) else ""
            if not waiting:
                raise lacking.get("time" if asked == "ts" else asked, error) from None
            waiting.remove(asked if asked in waiting else waiting[0])


def _name(portion: Portion) -> str:
    return portion.path.name if isinstance(portion, LogFile) else "data"
