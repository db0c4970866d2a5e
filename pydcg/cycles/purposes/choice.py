"""The purpose that a request asks for, and its plan."""

from functools import lru_cache

from pydcg.cycles.attempt import Purpose
from pydcg.cycles.band_parsing import checked_bands
from pydcg.cycles.failures import explained
from pydcg.cycles.plan import Plan
from pydcg.cycles.purposes.fleet import Fleet
from pydcg.cycles.purposes.percentiles import Percentiles
from pydcg.cycles.purposes.typical import Typical
from pydcg.cycles.request import Request
from pydcg.cycles.roads.drives import Drives
from pydcg.model.tpm import TPM
from pydcg.sampling.task import NoPathError


def plan_for(tpm: TPM, request: Request) -> Plan:
    """The plan. It is kept for callers who ask for one cycle at a time."""
    return _kept_plan(tpm, request, checked_bands(tpm.intervals) if tpm.intervals else ())


@lru_cache(maxsize=4)
def _kept_plan(tpm: TPM, request: Request, intervals: object) -> Plan:
    """The TPM's `intervals` are part of the key, as a caller may edit them between two calls."""
    try:
        return Plan(tpm, request, _purpose(tpm, request))
    except NoPathError as error:
        raise explained(error) from None


def _purpose(tpm: TPM, request: Request) -> Purpose:
    if request.route is None and not request.follows_trips:
        return Typical(tpm, request)
    among = Fleet(tpm, request) if request.route is None else Drives(tpm, request)
    return among if request.percentiles is None else Percentiles(tpm, request, among)
