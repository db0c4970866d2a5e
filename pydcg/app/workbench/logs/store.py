"""The user's logs. They arrive, are read one by one, and can be fitted on again and again."""

import hashlib
import itertools
import threading
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, BinaryIO

from pydcg._core.errors import InputError
from pydcg._core.parallel import HEARTBEAT, Progress
from pydcg.api.log_files import is_log_name
from pydcg.api.reading import Question, Trip, questions
from pydcg.app.workbench.files import MAX_BYTES, Copies, free_name
from pydcg.app.workbench.logs.entry import LogEntry, Offer, Reading

MAX_FILES = 1000
_TOO_MUCH = f"The app takes {MAX_FILES} files and {MAX_BYTES >> 20} MB; use pydcg fit for more."


class Logs:
    """Files by their tickets. They are read on a thread of their own, and kept until `close`.

    Attributes:
        revision: Grows with every change.
        notices: The names of the last files that got no entry, under the reason.
        options: The reading options that hold for all the files.
    """

    def __init__(self) -> None:
        self.revision = 0
        self.notices: dict[str, list[str]] = {}
        self.options: dict[str, Any] = {}
        self._entries: dict[int, LogEntry] = {}
        self._databases: list[LogEntry] = []
        self._tickets = itertools.count(1)
        self._copies = Copies()
        self._reader = ThreadPoolExecutor(1)
        self._lock = threading.RLock()

    @property
    def listed(self) -> dict[int, LogEntry]:
        """All files, also the removed ones, in the order of a folder."""
        with self._lock:
            return dict(sorted(self._entries.items(), key=lambda pair: pair[1].name.split("/")))

    @property
    def entries(self) -> dict[int, LogEntry]:
        """The files that count, in the order of a folder."""
        return {ticket: entry for ticket, entry in self.listed.items() if not entry.is_removed}

    @property
    def databases(self) -> list[LogEntry]:
        """The DBC files that have arrived and count."""
        return [entry for entry in self._databases if not entry.is_removed]

    def expect(self, offers: Sequence[Offer]) -> list[int | None]:
        """A ticket for each file that is wanted. A folder's other files are passed over."""
        new = Counter(
            offer
            for offer in offers
            if not offer.in_folder or offer.is_database or is_log_name(Path(offer.name))
        )
        with self._lock:
            together = new | Counter(entry.offer for entry in self.entries.values())
            size = sum(offer.size for offer in together.elements())
            if together.total() > MAX_FILES or size > MAX_BYTES:
                raise InputError(_TOO_MUCH)
            self.forget(
                ticket
                for ticket, entry in self.listed.items()
                if entry.is_removed or (entry.is_cut_off and entry.offer in new)
            )
            others = [offer.name for offer in offers if offer not in new]
            self.notices = {"Skipped, as they are not logs": others} if others else {}
            return [self._add(offer) if offer in new else None for offer in offers]

    def store(self, ticket: int, stream: BinaryIO) -> None:
        """Keep a file that has arrived. One that is not whole stays missing."""
        content = stream.read()
        digest = hashlib.sha256(content).hexdigest()
        with self._lock:
            entry = self._entries.get(ticket)
            if entry is None or entry.digest or len(content) != entry.offer.size:
                return
            arrived = [other for other in self._entries.values() if other.digest]
            if any(other.digest == digest for other in arrived):
                self.notices.setdefault("Here already, and kept once", []).append(entry.name)
                self.forget([ticket])
                return
            entry.path = self._copies.write(entry.offer.name, content)
            entry.name = free_name(entry.offer.name, {other.name for other in arrived})
            entry.digest, entry.is_cut_off = digest, False
            if entry.offer.is_database:
                self._databases.append(entry)
            self._read_later(self._entries.values() if entry.offer.is_database else [entry])

    def give_up(self, tickets: Iterable[int]) -> None:
        """Mark those of these files that have not arrived."""
        with self._lock:
            for entry in filter(None, map(self._entries.get, tickets)):
                entry.is_cut_off = not entry.digest
            self.revision += 1

    def set_removed(self, ticket: int, is_removed: bool) -> None:
        """Take a file out, or bring it back. That is possible until more files are added."""
        with self._lock:
            if entry := self._entries.get(ticket):
                entry.is_removed = is_removed
                self._read_later(self._entries.values())

    def forget(self, tickets: Iterable[int]) -> None:
        """Delete files for good."""
        with self._lock:
            for entry in filter(None, [self._entries.pop(ticket, None) for ticket in tickets]):
                entry.is_removed = True
                if entry.digest:  # The reader deletes it, since it may be reading it now.
                    self._reader.submit(entry.path.unlink, missing_ok=True)
            self.revision += 1

    def answer(self, tickets: Iterable[int], answers: Mapping[str, Any]) -> None:
        """Read files again with these corrections. None takes an earlier answer back."""
        with self._lock:
            entries = list(filter(None, map(self._entries.get, tickets)))
            for entry in entries:
                merged = {**entry.answers, **answers}
                entry.answers = {name: one for name, one in merged.items() if one is not None}
            self._read_later(entries)

    def use_options(self, options: dict[str, Any]) -> None:
        """Read all files with these options."""
        with self._lock:
            if options != self.options:
                self.options = options
                self._read_later(self._entries.values())

    def options_for(self, entry: LogEntry) -> dict[str, Any]:
        """The arguments with which `read_trips` reads the app's copy of a file."""
        options = dict(self.options)
        if entry.answers:
            options["columns"] = {entry.path.name: entry.answers}
        if databases := self.databases:
            options["dbc"] = [database.path for database in databases]
        return options

    def reading_of(self, entry: LogEntry) -> Reading | None:
        """What the file gives with its present options, once that is known."""
        reading = entry.reading
        return reading if reading and reading.options == self.options_for(entry) else None

    def readings(self) -> dict[int, Reading]:
        """Those of the files that count and have been read, by their tickets."""
        found = {ticket: self.reading_of(entry) for ticket, entry in self.entries.items()}
        return {ticket: reading for ticket, reading in found.items() if reading is not None}

    def trips(self) -> list[Trip]:
        """The trips that have been read so far."""
        return [trip for reading in self.readings().values() for trip in reading.trips]

    def questions(self) -> list[Question]:
        """The open questions, once for each layout of header."""
        return questions([reading.account for reading in self.readings().values()])

    def tickets_of(self, question: Question) -> list[int]:
        """Those of the files that ask a question."""
        names = set(question.files)
        return [ticket for ticket, entry in self.entries.items() if entry.name in names]

    def pending(self) -> int:
        """How many files are still to arrive or to be read."""
        entries = self.entries.values()
        return sum(not (entry.is_cut_off or self.reading_of(entry)) for entry in entries)

    def wait(self, progress: Progress) -> None:
        """Return when no file is pending."""
        while pending := self.pending():
            count = len(self.entries)
            progress(count - pending, count)
            time.sleep(HEARTBEAT / 2)

    def state(self) -> tuple[Any, ...]:
        """It stays equal for as long as the files give the same trips."""
        return self, [(ticket, self.options_for(entry)) for ticket, entry in self.entries.items()]

    def has_changed_since(self, state: tuple[Any, ...]) -> bool:
        """Whether that `state` was one of these logs, and is so no longer."""
        return state[:1] == (self,) and state != self.state()

    def close(self) -> None:
        """Stop reading, and delete the copies."""
        self._reader.shutdown(cancel_futures=True)
        self._copies.close()

    def _add(self, offer: Offer) -> int:
        ticket = next(self._tickets)
        self._entries[ticket] = LogEntry(offer, offer.name)
        return ticket

    def _read_later(self, entries: Iterable[LogEntry]) -> None:
        self.revision += 1
        for entry in entries:
            self._reader.submit(self._read, entry)

    def _read(self, entry: LogEntry) -> None:
        if entry.digest and not entry.is_removed and not self.reading_of(entry):
            entry.reading = entry.read(self.options_for(entry))
            with self._lock:
                self.revision += 1
