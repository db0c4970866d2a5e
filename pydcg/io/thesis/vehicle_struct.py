"""A vehicle as a struct: the thesis's `carCharacteristics`, with pydcg's fields added."""

from typing import Any

from pydcg._core.options import options_of
from pydcg.io import mat
from pydcg.trips.vehicle import THESIS_FIELDS, Vehicle, as_vehicle


def vehicle_to_struct(vehicle: Vehicle) -> dict[str, Any]:
    """The thesis's four fields, and every other field that differs from its default."""
    thesis = {field: getattr(vehicle, name) for field, name in THESIS_FIELDS.items()}
    changed = vehicle.changed().items()
    return thesis | {name: value for name, value in changed if name not in THESIS_FIELDS.values()}


def vehicle_from_struct(value: Any) -> Vehicle:
    """The vehicle of a struct from `read_mat`, or of a dict. Empty fields keep their defaults.

    Other programs may keep fields of their own beside the thesis's, and those are passed over.
    """
    # SciPy reads a struct without fields as a cell that holds None.
    if mat.is_empty(value) or (not mat.is_struct(value) and mat.plain(value) == [None]):
        return as_vehicle(None)
    known = (*options_of(Vehicle), *THESIS_FIELDS)
    fields = mat.record(value, *known)
    if not fields:
        return as_vehicle(value)
    if fields.keys() & THESIS_FIELDS.keys():
        fields = {name: fields[name] for name in known if name in fields}
    return as_vehicle({name: field for name, field in fields.items() if not mat.is_empty(field)})
