"""What cycles stand for, in a line."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydcg.assessment.comparison import cloud_beside
from pydcg.assessment.fidelity import common_vehicle
from pydcg.measures.energy import mean_tractive_force
from pydcg.model.tpm import TPM
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import Vehicle


def standing(
    traces: Sequence[Trip], settings: Mapping[str, Any], tpm: TPM, vehicle: Vehicle | None = None
) -> str:
    """The purpose that these settings serve, and the traces' energy per km beside the trips'."""
    vehicle = vehicle or common_vehicle(traces, tpm) or tpm.vehicle
    own, trips = (
        mean_tractive_force(vehicle, cloud) / 3.6
        for cloud in (cloud_beside(traces, tpm), tpm.cloud)
    )
    subject = "This cycle stands" if len(traces) == 1 else "These cycles stand"
    return (
        f"{subject} for {_purpose(settings, len(traces))}: {_rounded(own)} Wh/km at the wheels "
        f"on a level road, where all the trips take {_rounded(trips)}. Vehicle: {vehicle}."
    )


def _purpose(settings: Mapping[str, Any], count: int) -> str:
    if not settings:
        return "driving that pydcg did not make, or that was edited"
    if "days" in settings:
        return "the fleet's days"
    if "number" not in settings:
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
