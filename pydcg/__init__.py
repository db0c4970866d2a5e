"""New, statistically validated driving cycles from measured vehicle trips."""

from pydcg import braking, bridge, estimation, prediction
from pydcg.api import (
    calibrate_fuel,
    characteristics,
    check_rde,
    check_realism,
    compare,
    energy,
    export,
    fit,
    fuel_analysis,
    generate,
    load_cycles,
    load_model,
    load_tpm,
    merge,
    plot,
    read_trips,
    report,
    representative_cycle,
    safd_difference,
    save_model,
    save_tpm,
    to_workspace,
)
from pydcg.errors import (
    ChoiceError,
    DataWarning,
    Error,
    FewTripsWarning,
    FileError,
    InputError,
    MissingExtraError,
    NoCycleError,
)
from pydcg.measures.fuel import FuelModel
from pydcg.measures.variables import VARIABLES
from pydcg.model.tpm import TPM
from pydcg.synthesis.cycle import Cycle
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import Vehicle
from pydcg.version import __version__

__all__ = [
    "TPM",
    "VARIABLES",
    "ChoiceError",
    "Cycle",
    "DataWarning",
    "Error",
    "FewTripsWarning",
    "FileError",
    "FuelModel",
    "InputError",
    "MissingExtraError",
    "NoCycleError",
    "Trip",
    "Vehicle",
    "__version__",
    "braking",
    "bridge",
    "calibrate_fuel",
    "characteristics",
    "check_rde",
    "check_realism",
    "compare",
    "energy",
    "estimation",
    "export",
    "fit",
    "fuel_analysis",
    "generate",
    "load_cycles",
    "load_model",
    "load_tpm",
    "merge",
    "plot",
    "prediction",
    "read_trips",
    "report",
    "representative_cycle",
    "safd_difference",
    "save_model",
    "save_tpm",
    "to_workspace",
]
