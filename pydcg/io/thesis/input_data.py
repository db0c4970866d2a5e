"""The thesis's `inputData` struct array."""

from collections.abc import Mapping
from typing import Any

from pydcg._core.errors import InputError
from pydcg.io import mat
from pydcg.io.thesis.labels_struct import (
    labels_from_struct,
    labels_to_struct,
    start_from_text,
    start_to_text,
)
from pydcg.io.thesis.vehicle_struct import vehicle_from_struct, vehicle_to_struct
from pydcg.trips.rules import DEFAULT_RULES, as_rules
from pydcg.trips.trip import Trip

FIELDS = (
    *("velocity", "Ts", "carCharacteristics"),
    *("grade", "name", "signals", "rules", "start", "labels"),
)


def trips_from_struct(value: Any, origin: str, ts: float | None = None) -> list[Trip]:
    """The recordings of a struct array. `ts` [s] serves those that have no `Ts`."""
    elements = mat.records(value, *FIELDS)
    return [
        trip_from_fields(fields, f"{origin}({number})", ts)
        for number, fields in enumerate(elements, 1)
    ]


def trip_from_fields(fields: Mapping[str, Any], origin: str, ts: float | None = None) -> Trip:
    """One element of `inputData`. An error names `origin`."""
    given = {name: value for name, value in fields.items() if not mat.is_empty(value)}
    try:
        if "velocity" not in given:
            raise InputError("The field velocity is missing or empty; give the speeds in km/h.")
        if "Ts" not in given and ts is None:
            raise InputError("The field Ts is missing or empty; add it, or pass ts in seconds.")
        trip = Trip(
            given["velocity"],
            given.get("Ts", ts or 1.0),
            vehicle_from_struct(given.get("carCharacteristics")),
            given.get("grade"),
            mat.text(given.get("name")) or origin,
            mat.record(given.get("signals")),
            start_from_text(given.get("start")),
            labels_from_struct(given.get("labels")),
        )
        trip.rules = as_rules(mat.text(given.get("rules")))
        return trip
    except InputError as error:
        raise InputError(f"{origin}: {error}") from error


def trips_to_struct(trips: list[Trip]) -> list[dict[str, Any]]:
    """Trips as the elements of `inputData`."""
    return [
        {
            "velocity": trip.speed,
            "Ts": trip.ts,
            "carCharacteristics": vehicle_to_struct(trip.vehicle),
            "grade": trip.grade,
            "name": trip.name,
            "signals": trip.signals or None,
            "start": start_to_text(trip.start),
            "labels": labels_to_struct(trip.labels),
        }
        | ({} if trip.rules == DEFAULT_RULES else {"rules": str(trip.rules)})
        for trip in trips
    ]
