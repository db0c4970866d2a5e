"""pydcg's objects as MATLAB's structs, and back."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from pydcg.assessment.battery.use import BatteryUse
from pydcg.assessment.cycle_table import CycleTable
from pydcg.assessment.fidelity import Fidelity
from pydcg.assessment.per_trip import PerTrip
from pydcg.cycles.cycle import Cycle
from pydcg.io import mat
from pydcg.io.model_file import is_model, model_from_struct, model_to_struct
from pydcg.io.thesis.cycles_file import cycles_from_struct, cycles_to_struct, is_cycles
from pydcg.io.thesis.input_data import trips_to_struct
from pydcg.io.thesis.tpm_file import is_tpm, tpm_from_struct, tpm_to_struct
from pydcg.model.tpm import TPM
from pydcg.trips.trip import Trip

_ORIGIN = Path("workspace")


def read_request(path: Path) -> dict[str, Any]:
    """The fields of a toolbox's request. `args` are still as the file holds them."""
    fields = mat.read_mat(path)
    return {name: value if name == "args" else mat.plain(value) for name, value in fields.items()}


def write_reply(path: Path, fields: Mapping[str, Any]) -> None:
    """Write a verb's result, or what went wrong, for the toolbox to load."""
    mat.write_mat(path, {name: to_matlab(value) for name, value in fields.items()}, packed=False)


def from_matlab(value: Any) -> Any:
    """An argument, as `read_mat` gives it, in the form that the verbs take."""
    if not isinstance(value, np.ndarray):
        return value
    if is_tpm(value):
        return tpm_from_struct(value, _ORIGIN, {})
    if is_model(value):
        return model_from_struct(value, _ORIGIN)
    if is_cycles(value):
        return cycles_from_struct(value, _ORIGIN)
    if mat.is_struct(value, "velocity"):
        return value
    if mat.is_struct(value):
        items = [{k: from_matlab(v) for k, v in fields.items()} for fields in mat.records(value)]
        return items[0] if len(items) == 1 else items
    if value.dtype == object:
        return [from_matlab(cell) for cell in value.ravel(order="F")]
    return mat.plain(value) if value.size <= 1 or value.dtype.kind in "UT" else value


def to_matlab(result: Any) -> Any:
    """A verb's result in the thesis's layouts, ready for `write_mat`."""
    if isinstance(result, TPM):
        return tpm_to_struct(result)
    if isinstance(result, Cycle):
        return cycles_to_struct([result])
    if hasattr(result, "arrays"):
        return model_to_struct(result)
    if isinstance(result, Path):
        return str(result)
    if isinstance(result, Mapping):
        return {name: to_matlab(value) for name, value in result.items()}
    if isinstance(result, Fidelity):
        rows = [row._asdict() | {"note": result.notes.get(row.quantity, "")} for row in result]
        return {"rows": rows, "verdict": f"{result.conditions}\n{result.verdict}"}
    if isinstance(result, BatteryUse | PerTrip):
        return to_matlab(result.fields())
    if isinstance(result, CycleTable):
        quantities, *columns = zip(*result.rows, strict=True)
        values = np.array(columns, float).T
        return {"quantities": quantities, "columns": result.headers[1:], "values": values}
    if isinstance(result, tuple) and hasattr(result, "_asdict"):
        return to_matlab(result._asdict())
    if isinstance(result, list) and result:
        if isinstance(result[0], Cycle):
            return cycles_to_struct(result)
        if isinstance(result[0], Trip):
            return trips_to_struct(result)
        return [to_matlab(item) for item in result]
    return result
