"""New, statistically validated driving cycles from measured vehicle trips."""

from pydcg import braking, bridge, estimation, prediction
from pydcg._core.errors import (
    ChoiceError,
    DataWarning,
    Error,
    FewTripsWarning,
    FileError,
    InputError,
    MissingExtraError,
    NoCycleError,
)
from pydcg._core.version import __version__
from pydcg.api.assessing import (
    characteristics,
    check_rde,
    check_realism,
    compare,
    cycle_table,
    fidelity,
    fuel_analysis,
    safd_difference,
)
from pydcg.api.battery import battery_use, export_usage
from pydcg.api.companions.models import export_function, load_model, save_model
from pydcg.api.days import generate_days
from pydcg.api.exporting import export, load_cycles
from pydcg.api.generating import generate, representative_cycle, standard_cycle
from pydcg.api.matlab import to_workspace
from pydcg.api.reading import read_trips
from pydcg.api.roads import check_road, plot_road, read_road, save_road
from pydcg.api.showing import plot, report
from pydcg.api.sizing import calibrate_fuel, energy, loads
from pydcg.api.tpms import fit, load_tpm, merge, save_tpm
from pydcg.assessment.battery.charging import Charging
from pydcg.assessment.battery.use import BatteryUse
from pydcg.assessment.comparison import Comparison
from pydcg.assessment.cycle_table import CycleTable
from pydcg.assessment.demand import Energy
from pydcg.assessment.fidelity import Fidelity
from pydcg.assessment.fuel_use import FuelUse
from pydcg.assessment.loads import Loads
from pydcg.cycles.cycle import Cycle
from pydcg.cycles.validation import Validation
from pydcg.measures.fuel import FuelModel
from pydcg.measures.rules import Checklist
from pydcg.measures.variables import VARIABLES
from pydcg.model.tpm import TPM
from pydcg.trips.road import Road
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import Vehicle

__all__ = [
    "TPM",
    "VARIABLES",
    "BatteryUse",
    "Charging",
    "Checklist",
    "ChoiceError",
    "Comparison",
    "Cycle",
    "CycleTable",
    "DataWarning",
    "Energy",
    "Error",
    "FewTripsWarning",
    "Fidelity",
    "FileError",
    "FuelModel",
    "FuelUse",
    "InputError",
    "Loads",
    "MissingExtraError",
    "NoCycleError",
    "Road",
    "Trip",
    "Validation",
    "Vehicle",
    "__version__",
    "battery_use",
    "braking",
    "bridge",
    "calibrate_fuel",
    "characteristics",
    "check_rde",
    "check_realism",
    "check_road",
    "compare",
    "cycle_table",
    "energy",
    "estimation",
    "export",
    "export_function",
    "export_usage",
    "fidelity",
    "fit",
    "fuel_analysis",
    "generate",
    "generate_days",
    "load_cycles",
    "load_model",
    "load_tpm",
    "loads",
    "merge",
    "plot",
    "plot_road",
    "prediction",
    "read_road",
    "read_trips",
    "report",
    "representative_cycle",
    "safd_difference",
    "save_model",
    "save_road",
    "save_tpm",
    "standard_cycle",
    "to_workspace",
]
