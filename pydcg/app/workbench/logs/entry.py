"""One file among the user's logs, and what reading it gave."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.errors import ChoiceError, Error, FileError, collecting_warnings
from pydcg.api.log_files import read_log
from pydcg.api.reading import Account, ReadingOptions, Trip, before_and_after
from pydcg.api.tpms import TPM, is_tpm_like, load_tpm
from pydcg.app.workbench.entries import explained
from pydcg.app.workbench.logs.fields import READING_FIELDS

CUT_OFF = "The upload was cut off; add the file again, or remove it."
_MOST_POINTS = 20_000  # Of a plotted line. More show no more on a screen, and slow the browser.


class Offer(NamedTuple):
    """A file that is about to be sent: its path with slashes, and its size in bytes."""

    name: str
    size: int
    in_folder: bool = False

    @property
    def is_database(self) -> bool:
        """Whether it is a DBC file, which decodes raw CAN logs."""
        return self.name.lower().endswith(".dbc")


class Reading(NamedTuple):
    """What a file gave with these arguments of `read_trips`. It may hold a TPM."""

    options: dict[str, Any]
    trips: list[Trip]
    account: Account
    tpm: TPM | None = None


@dataclass(eq=False)
class LogEntry:
    """A file from its offer on.

    Attributes:
        name: The offer's, with a number where another file has that name too.
        path, digest: The app's copy and the checksum of its content, once it has arrived.
        is_removed: Whether the user has taken it out. It can still be brought back.
        answers: The corrections for this file alone, as `columns` takes them.
    """

    offer: Offer
    name: str
    path: Path = field(default_factory=Path)
    digest: str = ""
    is_cut_off: bool = False
    is_removed: bool = False
    answers: dict[str, Any] = field(default_factory=dict)
    reading: Reading | None = None

    @property
    def problem(self) -> str:
        """Why the file gives no trips, if something is wrong with it."""
        if self.is_cut_off:
            return CUT_OFF
        if self.reading is None or (error := self.reading.account.error) is None:
            return ""
        text = explained(error, READING_FIELDS).replace(f" in {self.path.parent}", "")
        reason = text.removeprefix(f"Cannot read {self.name}: ")
        return text if reason == text else reason[0].upper() + reason[1:]

    @property
    def has_question(self) -> bool:
        """Whether the user must answer something before the file can be read."""
        return self.reading is not None and isinstance(self.reading.account.error, ChoiceError)

    def read(self, options: dict[str, Any]) -> Reading:
        """The file's trips or its TPM. Any failure goes into the account."""
        if self.offer.is_database:
            return Reading(options, [], Account(self.name))
        tpm = None
        with collecting_warnings() as warnings:
            try:
                checked = ReadingOptions.checked(**options)
                trips = read_log(self.path, self.name, self.offer.in_folder, checked)
                (account,) = trips.accounts
                if not trips and is_tpm_like(self.path):
                    tpm, account = load_tpm(self.path), Account(self.name)
            except Exception as error:  # Without a reading, the file would be waited for forever.
                known = error if isinstance(error, Error) else FileError(f"{error!r}")
                return Reading(options, [], Account(self.name, error=known))
        account.notes += warnings
        return Reading(options, list(trips), account, tpm)

    def lines(self, options: dict[str, Any]) -> tuple[Floats, Floats]:
        """The logged and the kept speed, as rows of time [s] and km/h. NaN breaks a line."""
        found = before_and_after(self.path, **options)
        kept = [(time, trip.speed) for time, trip in zip(found.times, found.trips, strict=True)]
        before, after = _line(found.raw), _line(kept)
        start = np.nanmin(before[:, 0], initial=np.inf)
        return before - [start, 0], after - [start, 0]


def _line(pieces: list[tuple[Floats, Floats]]) -> Floats:
    """A long line keeps the lowest and highest sample of each stretch, so that spikes show."""
    stretch = 2 * sum(time.size for time, _ in pieces) // _MOST_POINTS + 1
    parts = [np.zeros((0, 2))]
    for piece in pieces:
        rows = np.column_stack(piece)
        rows = rows[np.isfinite(rows).all(axis=1)]
        if stretch > 2 and len(rows):
            speeds = np.pad(rows[:, 1], (0, -len(rows) % stretch), "edge").reshape(-1, stretch)
            starts = np.arange(len(speeds)) * stretch
            rows = rows[np.union1d(starts + speeds.argmin(1), starts + speeds.argmax(1))]
        parts += [rows, np.full((1, 2), np.nan)]
    return np.vstack(parts)
