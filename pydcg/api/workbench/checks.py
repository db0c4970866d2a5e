"""The checks that a cycle's purpose calls for."""

import numpy as np

from pydcg.api.assessing import check_rde, check_realism
from pydcg.cycles.cycle import Cycle
from pydcg.cycles.roads import allowed_speeds
from pydcg.cycles.roads.route import checked_route, road_of
from pydcg.measures.rules import Checklist, rule
from pydcg.model.tpm import TPM
from pydcg.trips.grade import positions
from pydcg.trips.road import Road
from pydcg.trips.vehicle import Vehicle

_LENGTH_TOLERANCE = 0.01


def checks_of(cycle: Cycle, tpm: TPM, vehicle: Vehicle) -> dict[str, Checklist]:
    """Checklists by their titles: any route's own rules, and realism where the TPM allows it."""
    route, lists = cycle.settings.get("route"), {}
    if isinstance(route, str):
        lists["RDE trip rules"] = check_rde(cycle)
    elif route is not None:
        road = road_of(checked_route(route), cycle.settings.get("distance"))
        lists["The route's legs and limits"] = check_route(cycle, road, tpm)
    if tpm.extremes is not None:
        lists["Realism: nothing beyond the trips' extremes"] = check_realism(cycle, tpm, vehicle)
    return lists


def verdict(lists: dict[str, Checklist]) -> tuple[bool, str]:
    """Whether the cycle passes them all, and that in a sentence."""
    passed = [one.passed for checklist in lists.values() for one in checklist.rules]
    if not passed:
        return False, "This TPM lacks its trips' extremes, so there is nothing to check against."
    if all(passed):
        return True, f"This cycle passes all {len(passed)} checks."
    return False, f"This cycle fails {passed.count(False)} of {len(passed)} checks."


def check_route(cycle: Cycle, road: Road, tpm: TPM) -> Checklist:
    """The length, and each leg's top speed. Where the trips logged a limit, they set the cap."""
    place = positions(cycle.speed, cycle.ts)
    allowed = road.length / 1000 * (1 + np.array([-1, 1]) * _LENGTH_TOLERANCE)
    rules = [rule("Length [km]", place[-1] / 1000, *allowed)]
    legs = zip(np.diff(road.distance) / 1000, road.limit, allowed_speeds(road, tpm), strict=True)
    for k, (km, limit, cap) in enumerate(legs):
        logged = "" if cap == limit else ", driven as logged"
        name = f"Leg {k + 1}, {km:.4g} km at {limit:g} km/h{logged}: top speed [km/h]"
        rules.append(rule(name, cycle.speed[road.section_at(place) == k].max(initial=0), high=cap))
    return Checklist.of(cycle.tpm_name, rules)
