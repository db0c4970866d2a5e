"""The checks that a cycle's purpose calls for."""

from pydcg.api.assessing import check_rde, check_realism
from pydcg.api.roads import check_road
from pydcg.cycles.cycle import Cycle
from pydcg.cycles.roads.route import road_of
from pydcg.io.roads.sources import as_route
from pydcg.measures.rules import Checklist
from pydcg.model.tpm import TPM
from pydcg.trips.vehicle import Vehicle


def checks_of(cycle: Cycle, tpm: TPM, vehicle: Vehicle) -> dict[str, Checklist]:
    """Checklists by their titles: any route's own rules, and realism where the TPM allows it."""
    route, lists = cycle.settings.get("route"), {}
    if isinstance(route, str):
        lists["RDE trip rules"] = check_rde(cycle)
    elif route is not None:
        road = road_of(as_route(route), cycle.settings.get("distance"))
        lists["The route's legs and limits"] = check_road(cycle, road, tpm)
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
