"""What the MATLAB toolbox can call, under its names there."""

from collections.abc import Callable
from typing import Any

from pydcg.api import (
    assessing,
    battery,
    days,
    exporting,
    generating,
    matlab,
    reading,
    roads,
    showing,
    sizing,
    tpms,
)
from pydcg.bridge.companion_verbs import COMPANION_VERBS

VERBS: dict[str, Callable[..., Any]] = {
    "about": matlab.about,
    "signals": matlab.signals,
    "readTrips": reading.read_trips,
    "characteristics": assessing.characteristics,
    "fit": tpms.fit,
    "merge": tpms.merge,
    "loadTPM": tpms.load_tpm,
    "generate": generating.generate,
    "representativeCycle": generating.representative_cycle,
    "export": exporting.export,
    "compare": assessing.compare,
    "readRoad": roads.read_road,
    "saveRoad": roads.save_road,
    "checkRoad": roads.check_road,
    "roadLines": roads.road_lines,
    "checkRde": assessing.check_rde,
    "checkRealism": assessing.check_realism,
    "energy": sizing.energy,
    "loads": sizing.loads,
    "generateDays": days.generate_days,
    "batteryUse": battery.battery_use,
    "exportUsage": battery.export_usage,
    "calibrateFuel": sizing.calibrate_fuel,
    "safdDifference": assessing.safd_difference,
    "fuelAnalysis": assessing.fuel_analysis,
    "fidelity": assessing.fidelity,
    "cycleTable": assessing.cycle_table,
    "standardCycle": generating.standard_cycle,
    "report": showing.report,
    **COMPANION_VERBS,
}
