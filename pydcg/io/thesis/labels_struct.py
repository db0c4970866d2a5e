"""The start and the labels of a trip or a cycle, as a MAT file holds them."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from pydcg._core.errors import InputError
from pydcg.io import mat
from pydcg.trips.trip import checked_start

_FIELD_NAME = re.compile(r"[A-Za-z]\w{0,30}", re.ASCII)


def start_to_text(start: datetime | None) -> str | None:
    """Such as `2024-03-01 07:30:00`, which MATLAB's `datetime` and Octave's `datenum` read."""
    return None if start is None else start.isoformat(" ")


def start_from_text(value: Any) -> datetime | None:
    """The start in a field from `read_mat`; None where it is empty."""
    return checked_start(mat.plain(value) or None)


def labels_to_struct(labels: Mapping[str, str]) -> Any:
    """A struct; or, where a name cannot be a field's, a cell row of each name and its value."""
    if all(map(_FIELD_NAME.fullmatch, labels)):
        return dict(labels) or None
    return [text for pair in labels.items() for text in pair]


def labels_from_struct(value: Any) -> dict[str, str]:
    """The labels in either of the forms that `labels_to_struct` gives."""
    found = mat.plain(value) or {}
    if isinstance(found, list) and len(found) % 2 == 0:
        found = dict(zip(map(str, found[::2]), found[1::2], strict=True))
    if not isinstance(found, Mapping):
        raise InputError("labels must be a struct, such as struct('vehicle', 'bus 7').")
    # MATLAB's numbers are doubles, and vehicle 7 must not become "7.0".
    return {
        name: f"{label:.15g}" if isinstance(label, float) else str(label)
        for name, label in found.items()
        if label is not None
    }
