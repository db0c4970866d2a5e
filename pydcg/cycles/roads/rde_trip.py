"""An RDE trip as a road, whose three parts get the TPM's traffic at their speeds."""

import numpy as np

from pydcg._core.errors import InputError
from pydcg.cycles.roads.traffic import ENOUGH_SECONDS, Flow, Traffic
from pydcg.measures.outline import METRES, Outline, distance_of, duration_of
from pydcg.measures.rules import rde
from pydcg.measures.states import KMH
from pydcg.trips.road import Road
from pydcg.trips.trip import Trip

# Each part's limit, and the mean speeds that it takes its traffic from [km/h]. They lie inside
# the rules' own, so that few drives fail the check.
_PARTS = {
    "urban": (rde.URBAN_TOP, (0, rde.URBAN_TOP - 10)),
    "rural": (rde.RURAL_TOP, (rde.URBAN_TOP + 6, rde.RURAL_TOP)),
    "motorway": (145.0, (100, 145)),
}
_SHARES = np.array([0.34, 0.32, 0.34])  # Each part's share of the distance.
_SECONDS = 103 * 60  # The trip's planned duration [s]. The rules allow 90 to 120 min.
# The least and the largest share of the time in town that is waited. The rules allow 0.06 to 0.3.
_WAITING = (0.12, 0.22)
_TOP_SPEED = 112.0  # The TPM must hold this speed [km/h]. The rules ask a trip to reach 110.
# The fewest accelerating samples in each part, as the rules asked until 2018.
_ACCELERATING_SAMPLES = 150


def rde_road(traffic: Traffic) -> tuple[Road, dict[float, Flow]]:
    """The road, as long as this traffic takes the right time for, and each limit's flow."""
    traffic.check_reaches(_TOP_SPEED, "An RDE trip")
    parts = [_part(traffic.stretches, name, *speeds) for name, (_, speeds) in _PARTS.items()]
    waiting = float(parts[0]["wait"].sum()) / duration_of(parts[0])
    wanted = min(max(waiting, _WAITING[0]), _WAITING[1])
    parts[0]["wait"] *= wanted / (1 - wanted) * (1 - waiting) / max(waiting, 1e-9)
    limits = [limit for limit, _ in _PARTS.values()]
    flows = {limit: traffic.flow(part) for limit, part in zip(limits, parts, strict=True)}
    paces = [duration_of(part) / distance_of(part) for part in parts]
    kilometres = _SHARES * _SECONDS / (_SHARES @ paces)
    return Road.of_legs(np.column_stack([list(flows), kilometres]), "rde"), flows


def broken_rules(trace: Trip) -> list[str]:
    """The names of the RDE rules that a trace breaks."""
    return [
        rule.name
        for rule in rde.check_rde(trace).rules
        if not rule.passed or ("samples" in rule.name and rule.value < _ACCELERATING_SAMPLES)
    ]


def _part(stretches: Outline, name: str, low: float, high: float) -> Outline:
    speed = KMH * stretches["efforts"][:, METRES] / stretches["seconds"]
    chosen = (low <= speed) & (speed <= high)
    if low > 0:  # Stopping is urban driving, wherever it happens.
        is_free = stretches["end_speed"] > rde.URBAN_TOP
        chosen &= is_free & np.roll(is_free, 1)
    if stretches["seconds"][chosen].sum() < ENOUGH_SECONDS:
        raise InputError(
            f"An RDE trip needs {name} driving at {low:g} to {high:g} km/h, of which the TPM "
            f"holds under {ENOUGH_SECONDS:g} s; use a TPM with such trips."
        )
    return np.asarray(stretches[chosen])
