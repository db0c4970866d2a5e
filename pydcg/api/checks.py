"""The checks that a cycle's purpose calls for."""

from pydcg.api.assessing import check_rde, check_realism
from pydcg.api.roads import check_road
from pydcg.cycles.cycle import Cycle
from pydcg.cycles.roads.route import road_of
from pydcg.io.roads.sources import as_route
from pydcg.measures.rules import Checklist
from pydcg.model.tpm import TPM
from pydcg.trips.road import Road

__all__ = ["Checklist", "Road", "checks_of", "road_behind", "route_checks"]


def road_behind(cycle: Cycle) -> Road | None:
    """The road that a cycle was generated for. The RDE rules are no particular road."""
    route = cycle.settings.get("route")
    if route is None or isinstance(route, str):
        return None
    return road_of(as_route(route), cycle.settings.get("distance"))


def route_checks(cycle: Cycle, tpm: TPM) -> dict[str, Checklist]:
    """The rules of the cycle's road or RDE trip, under their title; none without a route."""
    if (road := road_behind(cycle)) is not None:
        return {"The road's length, stops and limits": check_road(cycle, road, tpm)}
    return {"RDE trip rules": check_rde(cycle)} if "route" in cycle.settings else {}


def checks_of(cycle: Cycle, tpm: TPM) -> dict[str, Checklist]:
    """Checklists by their titles: any route's rules, and realism where the TPM allows it."""
    checklists = route_checks(cycle, tpm)
    if tpm.extremes is not None:
        checklists["Realism: nothing beyond the trips' extremes"] = check_realism(cycle, tpm)
    return checklists
