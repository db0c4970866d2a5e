"""How well one set of driving agrees with another, in the quantities that size components."""

import math
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from pydcg._core.markup import html_table
from pydcg.assessment.driving import name_of
from pydcg.assessment.fidelity import of_tpm, of_traces
from pydcg.assessment.fidelity.quantities import QUANTITIES, SHARED, SideValues
from pydcg.assessment.fidelity.verdict import Judgement, in_words, judged
from pydcg.assessment.repetition import longest_shared
from pydcg.measures.states import ACC_RES, VEL_RES, Grid
from pydcg.model.tpm import TPM
from pydcg.trips.resampling import resample
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import DEFAULT_VEHICLE, Vehicle

FIDELITY_HEADERS = ("Quantity", "Reference", "Cycles", "Error [%]", "Note")

Side = Sequence[Trip] | TPM
"""One of the two sets of driving."""


class FidelityRow(NamedTuple):
    """A quantity, with its unit in its name, for the reference and for the cycles.

    `relative_error` is cycles / reference − 1. It is NaN where it would say nothing, and so is a
    value that cannot be given.
    """

    quantity: str
    reference: float
    cycles: float
    relative_error: float


class Fidelity(list[FidelityRow]):
    """A `FidelityRow` for each quantity, and what follows from them.

    Attributes:
        verdict: What the cycles can be trusted for and what not, in words.
        judgements: The same for each use, such as `energy per km`.
        notes: By quantity, why a value is missing or how it was found.
        vehicle_name: The vehicle that the figures are for.
        with_grade: Whether the road's grade counts in them.
        are_cycles: Whether the first set is cycles, and not measured driving or a TPM.
    """

    verdict: str
    judgements: dict[str, Judgement]
    notes: dict[str, str]
    vehicle_name: str
    with_grade: bool
    are_cycles: bool

    def row(self, start: str) -> FidelityRow:
        """The first row whose quantity begins with this text, in any letter case."""
        for row in self:
            if row.quantity.lower().startswith(start.lower()):
                return row
        raise KeyError(start)

    @property
    def road(self) -> str:
        """The road that the figures are for, in words."""
        return "with the road's grade" if self.with_grade else "on a level road"

    @property
    def conditions(self) -> str:
        """The vehicle and the road, in a sentence."""
        return f"Vehicle: {self.vehicle_name}, {self.road}."

    @property
    def headers(self) -> tuple[str, ...]:
        """`FIDELITY_HEADERS`, with another word for the first set where it is not cycles."""
        own = "Cycles" if self.are_cycles else "This driving"
        return tuple(own if header == "Cycles" else header for header in FIDELITY_HEADERS)

    def table(self) -> list[tuple[object, ...]]:
        """Rows under `headers`."""
        return [
            (*row[:3], round(100 * row.relative_error, 1), self.notes.get(row.quantity, ""))
            for row in self
        ]

    def _repr_html_(self) -> str:
        lines = [self.conditions, *self.verdict.splitlines()]
        words = "".join(f"<p>{escape(line)}</p>" for line in lines)
        return html_table(self.headers, self.table()) + words


def relative_error(value: float, reference: float) -> float:
    """value / reference − 1; NaN where the reference is zero."""
    return value / reference - 1 if abs(reference) > 1e-9 else math.nan


def common_vehicle(own: Side, reference: Side) -> Vehicle | None:
    """The one vehicle for both sets, where none was passed.

    It is the first set's. Driving that carries only the thesis's car, as a standard cycle does,
    takes the reference's. None means that each trip counts with its own, as both sets are mixed.
    """
    ours, theirs = (_vehicles(side) for side in (own, reference))
    if len(set(ours)) > 1 and len(set(theirs)) > 1:
        return None
    if set(ours) == {DEFAULT_VEHICLE} or len(set(ours)) > 1:
        return theirs[0] if len(set(theirs)) == 1 else DEFAULT_VEHICLE
    return ours[0]


def fidelity_of(own: Side, reference: Side, vehicle: Vehicle | None, are_cycles: bool) -> Fidelity:
    """The comparison, with every row that at least one of the sets can give.

    Grade counts where all of the first set and some of the reference have one.
    """
    vehicle = vehicle or common_vehicle(own, reference)
    result = Fidelity()
    result.vehicle_name = name_of([vehicle] if vehicle else _vehicles(own))
    result.are_cycles = are_cycles
    result.with_grade = (
        not (isinstance(own, TPM) or isinstance(reference, TPM))
        and all(trace.grade is not None for trace in own)
        and any(trace.grade is not None for trace in reference)
    )
    ts = max(_ts(own), _ts(reference))
    own, reference = (
        _comparable(side, ts, result.with_grade, vehicle) for side in (own, reference)
    )
    ours, theirs = _values(own, reference, vehicle), _values(reference, own, vehicle)
    result.notes = ours.notes | theirs.notes

    is_single = 1 in (ours.trips, theirs.trips)
    for quantity in QUANTITIES:
        if quantity.needs_trips and is_single:
            result.notes.pop(quantity.name, None)
            continue
        value, wanted = (side.values.get(quantity.name, math.nan) for side in (ours, theirs))
        error = relative_error(value, wanted)
        if abs(wanted) < quantity.margin and quantity.agrees(value, wanted):
            error = math.nan
            result.notes[quantity.name] = "Both are too small to compare"
        result.append(FidelityRow(quantity.name, wanted, value, error))
    if isinstance(own, TPM) or isinstance(reference, TPM):
        result.append(FidelityRow(SHARED, math.nan, math.nan, math.nan))
        result.notes[SHARED] = of_tpm.NO_TRACES
    else:
        result.append(_shared(own, reference, Grid(ts, VEL_RES, ACC_RES)))

    values = {row.quantity: (row.cycles, row.reference) for row in result}
    result.judgements = judged(values, result.notes)
    result.verdict = in_words(result.judgements, are_cycles, ours.trips, theirs.trips)
    return result


def _vehicles(side: Side) -> list[Vehicle]:
    return of_tpm.vehicles(side) if isinstance(side, TPM) else [trace.vehicle for trace in side]


def _ts(side: Side) -> float:
    return side.ts if isinstance(side, TPM) else max(trace.ts for trace in side)


def _comparable(side: Side, ts: float, graded: bool, vehicle: Vehicle | None) -> Side:
    """The side at the common sample time and with the common vehicle, and level unless `graded`."""
    if isinstance(side, TPM):
        return side
    return [
        Trip.unchecked(t.speed, ts, vehicle or t.vehicle, t.grade if graded else None, t.name, {})
        for t in (resample(trace, ts) for trace in side)
    ]


def _values(side: Side, other: Side, vehicle: Vehicle | None) -> SideValues:
    if isinstance(side, TPM):
        return of_tpm.values_of(side, vehicle)
    found = of_traces.values_of(side)
    if isinstance(other, TPM) and vehicle is not None:
        found.values.update(of_tpm.measured_alike(side, other, vehicle))
    return found


def _shared(own: Sequence[Trip], trips: Sequence[Trip], grid: Grid) -> FidelityRow:
    # The reference is what one half of the trips shares with the other half by chance.
    usual = longest_shared(trips[::2], trips[1::2], grid) if len(trips) > 1 else math.nan
    return FidelityRow(SHARED, usual, longest_shared(own, trips, grid), math.nan)
