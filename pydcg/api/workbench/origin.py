"""A TPM together with where it came from."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from pydcg._core.errors import InputError, collecting_warnings
from pydcg._core.markup import some_of
from pydcg._core.parallel import Progress
from pydcg.api import tpms
from pydcg.api.references import name_after
from pydcg.api.workbench.log_entry import LogEntry, Reading
from pydcg.api.workbench.logs import Logs
from pydcg.assessment.driving import for_vehicle
from pydcg.io.logs.review import check_accounts
from pydcg.measures import fuel
from pydcg.model.survey import belongs
from pydcg.model.tpm import TPM
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import Vehicle


class Batch(NamedTuple):
    """Files that are read with the same options."""

    names: list[str]
    options: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Origin:
    """A TPM, and how to get it again.

    Attributes:
        source: The name or file that it was loaded from; empty where it was fitted.
        batches, options: The files that it was fitted on, and the arguments of `fit`.
        all_trips: Those of the files, also outside the TPM's category.
        logs, state: The logs, and their state at the fit.
        notes: What reading and fitting warned of.
        logged_vehicle: The one that the user says drove the trips, for the fuel model.
    """

    tpm: TPM
    source: str = ""
    batches: Sequence[Batch] = ()
    options: dict[str, Any] = field(default_factory=dict)
    all_trips: Sequence[Trip] = ()
    logs: Logs | None = None
    state: object = None
    notes: Sequence[str] = ()
    logged_vehicle: Vehicle | None = None

    @classmethod
    def loaded(cls, source: str) -> "Origin":
        """A built-in TPM, or that of a file."""
        with collecting_warnings() as notes:
            return cls(tpms.load_tpm(source), source, notes=notes)

    @classmethod
    def held_by(cls, entry: LogEntry) -> "Origin":
        """The TPM that one of the user's files holds."""
        if entry.reading is None or entry.reading.tpm is None:
            raise InputError(f"{entry.name} holds no TPM.")
        return cls(entry.reading.tpm, entry.name, notes=entry.reading.account.notes)

    @classmethod
    def fitted(cls, logs: Logs, options: dict[str, Any], progress: Progress) -> "Origin":
        """The TPM of all the files that can be read. None may be missing or have a question."""
        state, readings = logs.state(), _readings(logs)
        if len(readings) == 1 and readings[0][1].tpm is not None:
            if options:
                raise InputError("This file holds a TPM that is fitted already; clear the fields.")
            return cls.held_by(readings[0][0])
        batches: dict[str, tuple[Batch, list[Trip]]] = {}
        for entry, reading in readings:
            if reading.trips:
                batch = Batch([], reading.options)
                batch, trips = batches.setdefault(repr(sorted(batch.options.items())), (batch, []))
                batch.names.append(entry.name)
                trips += reading.trips
        trips = [trip for _, trips in batches.values() for trip in trips]
        if not trips:
            raise InputError("None of the files gives a trip; their rows say why.")
        left_out = [e.name for e, reading in readings if reading.account.error or reading.tpm]
        with collecting_warnings() as notes:
            check_accounts([one.account for _, one in readings if one.account.error is None])
            tpm = tpms.fit(trips, **options, progress=progress)
        if left_out:
            notes.insert(0, f"Left out, as they cannot be read as logs: {some_of(left_out)}.")
        names = [name for batch, _ in batches.values() for name in batch.names]
        name = options.get("name") or _name(names, tpm)
        listed = [batch for batch, _ in batches.values()]
        return cls(tpm, "", listed, options, trips, logs, state, notes).named(name)

    def named(self, name: str) -> "Origin":
        """The same, with the TPM under another name."""
        return replace(
            self, tpm=replace(self.tpm, name=name), options=self.options | {"name": name}
        )

    def is_behind(self, logs: Logs) -> bool:
        """Whether it was fitted on these logs, and they have changed since."""
        return logs is self.logs and logs.state() != self.state

    @cached_property
    def trips(self) -> list[Trip]:
        """The trips behind the TPM, where they are at hand."""
        tpm = self.tpm
        return [trip for trip in self.all_trips if belongs(trip, tpm.grid, tpm.category)]

    @cached_property
    def has_fuel(self) -> bool:
        """Whether any trip logged its fuel or its air."""
        return any(fuel.logged_fuel_rate(trip) is not None for trip in self.all_trips)

    @cached_property
    def fuel_model(self) -> fuel.FuelModel | None:
        """Calibrated for the car that drove the trips, so that another car gets other figures."""
        metered = [trip for trip in self.all_trips if fuel.is_metered(trip)]
        return fuel.calibrated(for_vehicle(metered, self.logged_vehicle)) if metered else None


def _readings(logs: Logs) -> list[tuple[LogEntry, Reading]]:
    entries = logs.entries.values()
    if not entries:
        raise InputError("Add at least one file first.")
    found = [(entry, logs.reading_of(entry)) for entry in entries]
    if missing := [entry.name for entry, reading in found if reading is None]:
        raise InputError(
            f"Fit waits for {some_of(missing)}, whose upload is not complete; "
            "add what is missing again, or remove it."
        )
    if asking := [entry.name for entry in entries if entry.question]:
        raise InputError(
            f"Fit waits for an answer on {some_of(asking)}; give it, or remove what asks."
        )
    return [(entry, reading) for entry, reading in found if reading is not None]


def _name(files: Sequence[str], tpm: TPM) -> str:
    """After the one file or the common folder, as `fit` would call it."""
    return name_after([os.sep + name for name in files], tpm.category)
