"""One file among the user's logs, and what reading it gave."""

import re
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.errors import ChoiceError, Error, FileError, collecting_warnings
from pydcg.api.reading import before_and_after
from pydcg.cleaning.account import Account
from pydcg.io.logs.chunks import chunk_trips
from pydcg.io.logs.log_file import LogFile
from pydcg.io.logs.options import ReadingOptions
from pydcg.io.tpm_sources import as_tpm, is_tpm_like
from pydcg.model.tpm import TPM
from pydcg.trips.trip import Trip

CUT_OFF = "The upload was cut off; add the file again, or remove it."
_MOST_POINTS = 20_000  # of a plotted line


class Offer(NamedTuple):
    """A file that is about to be sent: its path with slashes, and its size in bytes."""

    name: str
    size: int
    in_folder: bool = False


class Reading(NamedTuple):
    """What a file gave with these reading options. It may hold a TPM."""

    options: dict[str, Any]
    trips: list[Trip]
    account: Account
    tpm: TPM | None = None


class Question(NamedTuple):
    """What reading leaves open. Files of one layout ask the same."""

    text: str
    fields: tuple[str, ...]
    candidates: tuple[str, ...]


@dataclass(eq=False)
class LogEntry:
    """A file from its offer on.

    Attributes:
        name: The offer's, with a number where another file has that too.
        path: Where it is kept, under a name that any file system takes.
        digest: Of its content; empty until it has arrived.
        answers: The reading options for this file alone.
    """

    offer: Offer
    name: str
    path: Path
    digest: str = ""
    is_cut_off: bool = False
    answers: dict[str, Any] = field(default_factory=dict)
    reading: Reading | None = None

    @classmethod
    def of(cls, offer: Offer, folder: Path, ticket: int) -> "LogEntry":
        """The entry of a file that has not arrived yet."""
        suffix = re.search(r"(\.[a-zA-Z0-9]{1,10})?(\.gz)?$", offer.name[-20:], re.IGNORECASE)
        return cls(offer, offer.name, folder / f"file{ticket:06}{suffix[0] if suffix else ''}")

    @property
    def problem(self) -> str:
        """Why the file gives no trips, if something is wrong with it."""
        if self.is_cut_off:
            return CUT_OFF
        if self.reading is None or self.reading.account.error is None:
            return ""
        text = str(self.reading.account.error).removeprefix(f"Cannot read {self.path.name}: ")
        return self.in_own_name(text[0].upper() + text[1:] if text[:4] != "file" else text)

    @property
    def question(self) -> Question | None:
        """What the user must answer before the file can be read."""
        error = self.reading and self.reading.account.error
        if not isinstance(error, ChoiceError):
            return None
        fields = ("time", "ts") if error.option == "ts" else (error.option,)
        return Question(self.problem, fields, error.candidates)

    def in_own_name(self, message: str) -> str:
        """A message that speaks of the user's file, and not of the copy."""
        own = PurePosixPath(self.name).name
        return message.replace(f" in {self.path.parent}", "").replace(self.path.name, own)

    def read(self, options: dict[str, Any]) -> Reading:
        """The file's trips or its TPM. Any failure goes into the account."""
        tpm, source = None, LogFile(self.path, self.offer.in_folder)
        with collecting_warnings() as warnings:
            try:
                trips = chunk_trips(source, ReadingOptions.checked(**options))
                (account,) = trips.accounts
                if not trips and is_tpm_like(self.path):
                    tpm, account = as_tpm(self.path), Account(self.name)
            except Exception as error:  # or the file would wait to be read for ever
                known = error if isinstance(error, Error) else FileError(f"{error!r}")
                return Reading(options, [], Account(self.name, error=known))
        if lacking := next(iter(account.lacking.values()), None):  # an answer for this very file
            return Reading(options, [], Account(self.name, error=lacking))
        account.notes = [self.in_own_name(note) for note in (*account.notes, *warnings)]
        account.source = self.name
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
