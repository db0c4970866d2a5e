"""From the user's logs to a TPM, as `read_trips` and `fit` would give it."""

import os
from collections.abc import Sequence
from typing import Any

from pydcg._core.errors import InputError, collecting_warnings
from pydcg._core.markup import some_of
from pydcg._core.options import options_of
from pydcg._core.parallel import Progress
from pydcg.api import tpms
from pydcg.api.assessing import is_metered
from pydcg.api.log_files import check_accounts, is_selected, name_after, unknown_keys
from pydcg.api.quantities import name_of_vehicles
from pydcg.api.reading import ReadingOptions, Trip
from pydcg.api.sizing import calibrate_fuel
from pydcg.app.workbench.logs.entry import LogEntry, Reading
from pydcg.app.workbench.logs.fields import FitSettings
from pydcg.app.workbench.logs.store import Logs
from pydcg.app.workbench.origin import Calibration, Origin


def held_by(entry: LogEntry) -> Origin:
    """The TPM that one of the user's files holds."""
    if entry.reading is None or entry.reading.tpm is None:
        raise InputError(f"{entry.name} holds no TPM.")
    return Origin(entry.reading.tpm, entry.name, notes=entry.reading.account.notes)


def fitted(logs: Logs, settings: FitSettings, progress: Progress) -> Origin:
    """The TPM of all the files that can be read. None may be missing or have a question."""
    state, readings = logs.state(), _all_readings(logs)
    if len(readings) == 1 and readings[0][1].tpm is not None:
        if settings.options or settings.where:
            raise InputError("This file holds a TPM that is fitted already; clear the fields.")
        return held_by(readings[0][0])
    used = [entry for entry, reading in readings if reading.trips]
    if not used:
        raise InputError("None of the files gives a trip; their rows say why.")
    trips = selected(logs.trips(), settings.where)
    if not trips:
        raise InputError(f"{selection_in_words(logs, settings.where)} Widen “Which trips”.")
    with collecting_warnings() as notes:
        accounts = [reading.account for _, reading in readings if reading.account.error is None]
        check_accounts(accounts, ReadingOptions.checked(**logs.options))
        tpm = tpms.fit(trips, **settings.options, progress=progress)
        calibration = _calibration(trips, settings.logged_vehicle)
    if left_out := [entry.name for entry, one in readings if one.account.error or one.tpm]:
        notes.insert(0, f"Left out, as they cannot be read as logs: {some_of(left_out)}.")
    if settings.where:
        notes.insert(0, selection_in_words(logs, settings.where))
    files, reading = [entry.name for entry in used], _reading_options(logs, used, settings)
    origin = Origin(tpm, "", files, reading, settings.options, trips, state, notes, calibration)
    name = name_after([os.sep + file for file in files], tpm.category)
    return origin.named(settings.options.get("name") or name)


def selected(trips: list[Trip], where: dict[str, Any]) -> list[Trip]:
    """The trips that `where` takes."""
    checked = ReadingOptions.checked(where=where).where or {}
    return [trip for trip in trips if is_selected(trip, checked)]


def selection_in_words(logs: Logs, where: dict[str, Any]) -> str:
    """How many trips are selected, and why some cannot be judged."""
    trips = logs.trips()
    sentences = [f"{len(selected(trips, where)):,} of {len(trips):,} trips are selected."]
    if unknown := sum(bool(unknown_keys(trip, where)) for trip in trips):
        sentences.append(f"{unknown:,} are left out because they lack the date or the label.")
    is_by_time = where.keys() & {"hour", "weekday"}
    if is_by_time and any(reading.account.is_utc for reading in logs.readings().values()):
        sentences.append("Some logs have their time in UTC; for local hours, give “Time zone”.")
    return " ".join(sentences)


def _all_readings(logs: Logs) -> list[tuple[LogEntry, Reading]]:
    entries, readings = logs.entries, logs.readings()
    if not entries:
        raise InputError("Add at least one file first.")
    if missing := [entry.name for ticket, entry in entries.items() if ticket not in readings]:
        raise InputError(
            f"Fit waits for {some_of(missing)}, whose upload is not complete; "
            "add what is missing again, or remove it."
        )
    if asking := [entry.name for entry in entries.values() if entry.has_question]:
        raise InputError(
            f"Fit waits for an answer on {some_of(asking)}; give it, or remove what asks."
        )
    return [(entry, readings[ticket]) for ticket, entry in entries.items()]


def _reading_options(logs: Logs, used: Sequence[LogEntry], settings: FitSettings) -> dict[str, Any]:
    """The arguments with which `read_trips` gives the same trips from the user's own files."""
    own = {
        "columns": {entry.name: entry.answers for entry in used if entry.answers},
        "dbc": [database.name for database in logs.databases],
        "where": settings.where,
    }
    return logs.options | {name: value for name, value in own.items() if value}


def _calibration(trips: list[Trip], logged_vehicle: str | None) -> Calibration | None:
    """The fuel model is for the vehicle that was logged, so another vehicle gets other figures."""
    metered = [trip for trip in trips if is_metered(trip)]
    if not metered:
        return None
    vehicle = options_of(calibrate_fuel)["vehicle"].checked(logged_vehicle)
    vehicles = [vehicle or trip.vehicle for trip in metered]
    return Calibration(calibrate_fuel(metered, vehicle), name_of_vehicles(vehicles))
