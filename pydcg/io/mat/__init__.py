"""MAT files of every version, and MATLAB's values in SciPy's shapes."""

import importlib.util
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import scipy.io

from pydcg._core.errors import FileError, MissingExtraError
from pydcg.io.files import quietly, reading, replacing
from pydcg.io.mat.checks import HEADER, check_hdf5, checked_v5
from pydcg.trips.road import Road

FORMAT_VERSION = 3
IN_MPS = "speed in m/s"


def read_mat(path: Path) -> dict[str, Any]:
    """A file's variables. mat-io and h5py are imported only for v7.3 and for MATLAB's objects."""
    with reading(path, "a MAT file"), path.open("rb") as stream, quietly():
        header = stream.read(HEADER)
        if header.startswith((b"# Created by Octave", b"# name:", b"Octave-1-")):
            raise FileError(
                f"{path.name} is in Octave's own format; save it again with save('-v7', ...)."
            )
        version = scipy.io.matlab.matfile_version(stream)[0]
        readable: BinaryIO = stream
        if version == 1:
            readable = checked_v5(path, stream, "<" if header.endswith(b"IM") else ">")
        has_objects = version == 1 and header[116:124].strip(b" \0") != b""
        if version == 2 or has_objects:
            variables = _read_with_mat_io(path, is_hdf5=version == 2)
        else:
            variables = scipy.io.loadmat(readable, mat_dtype=True)
    return {name: value for name, value in variables.items() if not name.startswith("__")}


def _read_with_mat_io(path: Path, is_hdf5: bool) -> Any:
    # pydcg installs mat-io only where that needs no compiler.
    if importlib.util.find_spec("matio") is None:
        content = "has MAT version 7.3" if is_hdf5 else "holds tables, strings or other objects"
        raise MissingExtraError(
            f"{path.name} {content}, which needs the package mat-io: in the pydcg checkout, run "
            'pip install ".[mat]" (it may need a C compiler). Or save plain arrays and structs '
            "with save('-v7', ...)."
        )
    from matio import load_from_mat

    if is_hdf5:
        check_hdf5(path)
    return load_from_mat(path, add_table_attrs=True)


def speed_unit(path: Path) -> str | None:
    """The unit that pydcg noted in the header of a file whose layout has no place for it."""
    with path.open("rb") as stream:
        return "m/s" if IN_MPS.encode() in stream.read(HEADER) else None


def write_mat(
    path: Path, variables: Mapping[str, Any], packed: bool = True, note: str = ""
) -> None:
    """Write a v7 file, with a note in its header. Values go through `storable`."""
    with replacing(path) as stream:
        dump(stream, variables, packed, note)


def dump(
    stream: BinaryIO, variables: Mapping[str, Any], packed: bool = True, note: str = ""
) -> None:
    """`write_mat` into a stream."""
    # It builds on SciPy's private writer, whose next change must not break `import pydcg`.
    from pydcg.io.mat.writer import write_variables

    converted = {name: storable(value) for name, value in variables.items()}
    try:
        write_variables(stream, converted, packed, note)
    except (TypeError, scipy.io.matlab.MatWriteError) as error:
        raise FileError(
            "The file would hold an object or over 4 GB in one variable, which a v7 MAT file "
            "cannot; save less, or turn tables and strings into arrays."
        ) from error


def storable(value: Any) -> Any:
    """Numbers as doubles, a dict or a road as a struct, a list of dicts as a 1×N struct array.

    Lists of texts become cell rows, other lists rows, and vectors columns. None is `[]`.
    Arrays of two or more dimensions, which is what `read_mat` returns, stay as they are.
    """
    if value is None:
        return np.zeros((0, 0))
    if isinstance(value, bool | int | float | np.number | np.bool_):
        return float(value)
    if isinstance(value, Road):
        value = value.as_dict()
    if isinstance(value, Mapping):
        return {name: storable(field) for name, field in value.items()}
    if isinstance(value, np.ndarray):
        is_vector = value.ndim == 1 and value.dtype.kind in "fiub"
        return value.astype(np.float64, copy=False)[:, None] if is_vector else value
    if not isinstance(value, list | tuple):
        return value
    if all(isinstance(item, int | float | np.number) for item in value):
        return np.array(value, np.float64).reshape(1, -1)
    if all(isinstance(item, Mapping) for item in value):
        return _struct_array(value)
    cells = np.empty((1, len(value)), object)
    for k, item in enumerate(value):
        cells[0, k] = storable(item)
    return cells


def _struct_array(items: Sequence[Mapping[str, Any]]) -> Any:
    names = list(dict.fromkeys(name for item in items for name in item))
    array = np.empty((1, len(items)), [(name, object) for name in names])
    for k, item in enumerate(items):
        for name in names:
            array[name][0, k] = storable(item.get(name))
    return array


def is_struct(value: Any, *fields: str) -> bool:
    """Whether a value from `read_mat` is a struct (array) with these fields, in any letter case."""
    names = value.dtype.names if isinstance(value, np.ndarray) else None
    return names is not None and {f.lower() for f in fields} <= {name.lower() for name in names}


def records(value: Any, *spellings: str) -> list[dict[str, Any]]:
    """The elements of a struct array; none for any other value.

    Fields that differ from one of the `spellings` by letter case alone take that spelling.
    """
    if not is_struct(value):
        return []
    known = {name.lower(): name for name in spellings if name not in value.dtype.names}
    return [
        {known.get(name.lower(), name): element[name] for name in value.dtype.names}
        for element in value.ravel(order="F")
    ]


def record(value: Any, *spellings: str) -> dict[str, Any]:
    """The fields of a scalar struct, or a dict as it is; none for any other value."""
    if isinstance(value, Mapping):
        return dict(value)
    return records(value, *spellings)[0] if is_struct(value) and value.size == 1 else {}


def is_empty(value: Any) -> bool:
    """Whether a value is missing or is one of MATLAB's empty arrays."""
    if isinstance(value, Sequence) and not isinstance(value, str):
        return len(value) == 0
    is_nothing = value is None or type(value).__name__ == "MatlabCanonicalEmpty"  # mat-io's `[]`
    return is_nothing or getattr(value, "size", 1) == 0


def text(value: Any) -> str:
    """A char row or a string as text; anything else gives the empty text."""
    if isinstance(value, np.ndarray) and value.size == 1 and value.dtype.kind in "UT":
        return str(value.item())
    return value if isinstance(value, str) else ""


def plain(value: Any) -> Any:
    """A small value from `read_mat` as Python's own: text, number, list or dict; `[]` is None."""
    if not isinstance(value, np.ndarray):
        return None if is_empty(value) else value
    if value.dtype.kind in "UT" and value.size <= 1:
        return text(value)
    if is_struct(value):
        items = [{name: plain(field) for name, field in item.items()} for item in records(value)]
        return items[0] if len(items) == 1 else items
    if value.dtype == object:
        return [plain(cell) for cell in value.ravel(order="F")]
    return value.squeeze().tolist() if value.size else None


def describe(variables: Mapping[str, Any]) -> str:
    """What a file holds, for a message."""
    parts = [f"{name} ({_kind(value)})" for name, value in list(variables.items())[:6]]
    more = f" and {len(variables) - 6} more" if len(variables) > 6 else ""
    return ", ".join(parts) + more if parts else "no variables"


def _kind(value: Any) -> str:
    if hasattr(value, "columns"):
        return "a table with " + ", ".join(map(str, value.columns[:8]))
    if not isinstance(value, np.ndarray):
        return str(getattr(value, "classname", type(value).__name__))
    shape = "×".join(map(str, value.shape))
    if value.dtype.names:
        return f"{shape} struct with " + ", ".join(value.dtype.names[:8])
    kinds = {"O": f"{shape} cell", "U": "text", "T": "text", "M": "dates", "m": "durations"}
    return kinds.get(value.dtype.kind, f"{shape} numbers")


def check_version(path: Path, version: Any) -> None:
    """Refuse a file from a later release, whose content this one could misread."""
    if isinstance(found := plain(version), float) and found > FORMAT_VERSION:
        raise FileError(
            f"{path.name} has format version {found:g} and this pydcg reads up to "
            f"{FORMAT_VERSION}; upgrade pydcg."
        )
