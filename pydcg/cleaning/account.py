"""What was done to a source on its way to trips."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, SupportsInt

from pydcg._core.arrays import Floats
from pydcg._core.errors import Error
from pydcg.cleaning.splitting import name_apart, split
from pydcg.trips.rules import Rules
from pydcg.trips.trip import Trip

LOGGED_TIME = "logged_time"  # This signal ties a trip's samples to an account's `raw` ones.


class Column(NamedTuple):
    """The column of one quantity, its unit, and the `factor` from that to pydcg's unit.

    Without a `header` no column holds the quantity, and the `remark` says where it comes from.
    """

    header: str
    unit: str
    factor: float
    remark: str = ""

    def __str__(self) -> str:
        return f"{self.header!r} in {self.unit}{self.remark}" if self.header else self.remark


@dataclass
class Account:
    """The account of one source, or the total of several.

    Attributes:
        source: The file's name.
        mapping: The column, unit and factor of each quantity. `columns` has the same in words.
        mended: Samples changed or removed, by reason.
        dropped: Parts dropped, by reason.
        dropped_km: Their distance, by reason.
        trips, km, hours: What was kept.
        notes: What the caller is warned of.
        error: Why the source could not be read, if so.
        layout: The headers of its table.
        step: The time between its samples as they were logged [s].
        is_utc: Whether its trips start in UTC, because it does not show its time zone.
        copy_of: The source that has the same content, and is counted in its place.
        unselected: The trips that `where` left out.
        used: The options that applied to it.
        lacking: For each option that names a column it lacks, the error that says so.
        raw: Where this is a list, it gets the time [s] and speed [km/h] of each log as read.
    """

    source: str
    mapping: dict[str, Column] = field(default_factory=dict)
    mended: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)
    dropped_km: dict[str, float] = field(default_factory=dict)
    trips: int = 0
    km: float = 0.0
    hours: float = 0.0
    notes: list[str] = field(default_factory=list)
    error: Error | None = None
    layout: tuple[str, ...] = ()
    step: float = 0.0
    is_utc: bool = False
    copy_of: str = ""
    unselected: int = 0
    used: set[str] = field(default_factory=set)
    lacking: dict[str, Error] = field(default_factory=dict)
    raw: list[tuple[Floats, Floats]] | None = None

    @property
    def columns(self) -> dict[str, str]:
        """The mapping in words."""
        return {quantity: str(column) for quantity, column in self.mapping.items()}

    def mend(self, reason: str, samples: SupportsInt) -> None:
        """Note mended samples."""
        if int(samples):
            self.mended[reason] += int(samples)

    def drop(self, reason: str, km: float, parts: int = 1) -> None:
        """Note dropped parts."""
        self.dropped[reason] += parts
        self.dropped_km[reason] = self.dropped_km.get(reason, 0.0) + km

    def trips_of(self, recordings: Iterable[Trip], rules: Rules | None = None) -> list[Trip]:
        """Split recordings into trips, and note what was dropped."""
        kept: list[Trip] = []
        for recording in recordings:
            pieces = split(recording, rules)
            kept += pieces.trips
            for reason, km in pieces.dropped:
                self.drop(reason, km)
        return name_apart(kept)

    def keep(self, trips: list[Trip]) -> None:
        """Note the trips that are kept."""
        self.trips += len(trips)
        self.km += sum(trip.distance for trip in trips)
        self.hours += sum(trip.duration for trip in trips) / 3600

    @classmethod
    def total(cls, accounts: Iterable["Account"]) -> "Account":
        """The sum of accounts."""
        total = cls("total")
        for account in accounts:
            total.mended += account.mended
            for reason, parts in account.dropped.items():
                total.drop(reason, account.dropped_km[reason], parts)
            total.trips += account.trips
            total.unselected += account.unselected
            total.km += account.km
            total.hours += account.hours
        return total

    @property
    def lost_km(self) -> float:
        """The distance of all that was dropped."""
        return sum(self.dropped_km.values())

    @property
    def losses(self) -> str:
        """The dropped parts, in words."""
        return "; ".join(
            f"{reason}: {parts} ({self.dropped_km[reason]:.1f} km)"
            for reason, parts in self.dropped.items()
        )

    def __str__(self) -> str:
        if self.error is not None:
            return f"{self.source}: not read. {self.error}"
        if self.copy_of:
            return f"{self.source}: the same as {self.copy_of}, and counted once"
        details = {
            "columns": "; ".join(f"{role}: {name}" for role, name in self.columns.items()),
            "samples mended": "; ".join(f"{why}: {count:,}" for why, count in self.mended.items()),
            "parts dropped": self.losses,
            "trips not selected": f"{self.unselected or ''}",
        }
        plural = "" if self.trips == 1 else "s"
        head = f"{self.source}: {self.trips} trip{plural}, {self.km:,.1f} km, {self.hours:.1f} h"
        return "\n".join([head, *(f"  {key}  {text}" for key, text in details.items() if text)])


class Trips(list[Trip]):
    """A list of trips, with an `Account` of each source in `accounts`."""

    def __init__(self, trips: Iterable[Trip] = (), accounts: Iterable[Account] = ()) -> None:
        super().__init__(trips)
        self.accounts = list(accounts)

    @property
    def account(self) -> Account:
        """The total of the accounts."""
        return Account.total(self.accounts)
