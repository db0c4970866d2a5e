"""The app's tables, as HTML under their titles."""

from pydcg import api
from pydcg.app.session import Result
from pydcg.markup import html_table
from pydcg.measures.fuel import ENERGY_HEADERS, is_metered
from pydcg.measures.rules import RULE_HEADERS
from pydcg.synthesis.cycle import Cycle
from pydcg.synthesis.validation import TABLE_HEADERS


def characteristics(_: Result, cycle: Cycle) -> dict[str, str]:
    """The 27 variables and MTF."""
    if cycle.validation is None:
        return {"Characteristics": html_table(["Variable", "Value"], cycle.characteristics.items())}
    return {"Characteristics": html_table(TABLE_HEADERS, cycle.validation.table())}


def energy(result: Result, _: Cycle) -> dict[str, str]:
    """The vehicle's energy over all the cycles, with fuel as the trips metered it, if they did."""
    vehicle, title = result.options.get("vehicle"), "Energy over all cycles"
    metered = [trip for trip in result.origin.trips if is_metered(trip)]
    model = api.calibrate_fuel(metered, vehicle) if metered else None
    title += ", with fuel calibrated on your trips" if metered else ""
    return {title: html_table(ENERGY_HEADERS, api.energy(result.cycles, vehicle, model).table())}


def checks(result: Result, cycle: Cycle) -> dict[str, str]:
    """Realism, and the RDE rules for a cycle that is about as long as an RDE trip."""
    lists = {}
    if cycle.duration >= 3600:
        lists["RDE trip rules"] = api.check_rde(cycle)
    if not lists or result.origin.tpm.extremes is not None:
        vehicle = result.options.get("vehicle")
        lists["Realism"] = api.check_realism(cycle, result.origin.tpm, vehicle)
    return {
        title: html_table(RULE_HEADERS, checklist.table()) for title, checklist in lists.items()
    }
