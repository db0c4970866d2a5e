"""What cycles stand for, in a line."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from pydcg.assessment.comparison import cloud_beside
from pydcg.assessment.fidelity import common_vehicle
from pydcg.cycles.cycle import Cycle
from pydcg.measures.energy import wheel_wh_per_km
from pydcg.model.tpm import TPM
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import Vehicle


def summary_line(
    cycles: Sequence[Cycle], traces: Sequence[Trip], tpm: TPM, vehicle: Vehicle | None = None
) -> str:
    """What the cycles were made for, and the energy per km of their traces and of the trips."""
    vehicle = vehicle or common_vehicle(traces, tpm) or tpm.vehicle
    own, trips = (
        wheel_wh_per_km(vehicle, cloud) for cloud in (cloud_beside(traces, tpm), tpm.cloud)
    )
    purposes = Counter(_purpose(cycle.settings, len(cycles)) for cycle in cycles)
    purpose = "; and for ".join(
        text if count == len(cycles) else f"{text}, in {count:,} of them"
        for text, count in purposes.items()
    )
    subject = "This cycle stands" if len(traces) == 1 else "These cycles stand"
    return (
        f"{subject} for {purpose}: {_rounded(own)} Wh/km at the wheels "
        f"on a level road, where all the trips take {_rounded(trips)}. Vehicle: {vehicle}."
    )


def _purpose(settings: Mapping[str, Any], count: int) -> str:
    if not settings:
        return "driving that pydcg did not make, or that was edited"
    if "days" in settings:
        return "the fleet's days"
    if "number" not in settings:  # Only the representative cycle has no number.
        return "all the trips together"
    if "route" in settings:
        return "one route"
    if percentiles := settings.get("percentiles"):
        places = (f"percentile {at:g} of {name}" for name, at in percentiles.items())
        return f"the trips at {' and '.join(places)}"
    if settings.get("target") == "fleet":
        if settings.keys() & {"duration", "distance", "bands"}:
            return "the trips that come closest to your request"
        return "the whole fleet" if count > 1 else "one trip of the fleet"
    if settings.get("variables") == () or "bands" in settings:
        return "the trips' way of driving, within your request"
    return "the median trip, not for the fleet (target fleet does)"


def _rounded(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.1f}"
