"""SciPy's MAT writer, with changes that `savemat` has no options for.

They keep text whole in MATLAB and Octave, and halve the time for a batch of cycles. The writer is
private, which is why `pyproject.toml` bounds SciPy's version.
"""

import io
import struct
import zlib
from collections.abc import Mapping
from typing import Any, BinaryIO

import numpy as np
from scipy.io.matlab import _mio5 as mio5

from pydcg._core.errors import FileError
from pydcg.io.mat import checks
from pydcg.io.mat.characters import UTF16


class _VariableWriter(mio5.VarWriter5):  # type: ignore[misc]
    _scalar_tag = b""

    def write_char(self, arr: Any, codec: str = "ascii") -> None:
        """Text beyond ASCII as UTF-16, as MATLAB writes it. Octave cuts SciPy's UTF-8 short."""
        if all(row.isascii() for row in arr.flat):
            super().write_char(arr, codec)
            return
        rows = [np.frombuffer(row.encode("utf-16", "replace"), np.uint16)[1:] for row in arr.flat]
        units = np.full((len(rows), max(map(len, rows))), ord(" "), np.uint16)
        for padded, row in zip(units, rows, strict=True):
            padded[: row.size] = row
        units = units.reshape(*(arr.shape or (1,)), -1)
        self.write_header(units.shape, checks.CHAR)
        self.write_element(units, mdtype=UTF16)

    def write(self, arr: Any) -> None:
        """Nameless scalars share their tag, which makes a batch of cycles far quicker to save."""
        if type(arr) is np.ndarray and arr.dtype == object and arr.size and arr.flat[0] is None:
            super().write({})  # SciPy reads a struct without fields as a cell that holds None
        elif type(arr) is not float or self._var_name:
            super().write(arr)
        elif self._scalar_tag:
            self.file_stream.write(self._scalar_tag + struct.pack("=d", arr))
        else:
            start = self.file_stream.tell()
            super().write(arr)
            self._scalar_tag = bytes(self.file_stream.getbuffer()[start:-8])


def write_variables(
    stream: BinaryIO, variables: Mapping[str, Any], packed: bool, note: str
) -> None:
    """Write a v7 file, or without `packed` a v6 one."""
    file = mio5.MatFile5Writer(stream, unicode_strings=True, long_field_names=True)
    title = f"MATLAB 5.0 MAT-file, written by pydcg {note}".ljust(116).encode()
    stream.write(title + struct.pack("=QHH", 0, 0x0100, 0x4D49))  # no objects, version, byte order
    size = 0
    for name, value in variables.items():
        writer = _VariableWriter(file)
        writer.file_stream = buffer = io.BytesIO()
        writer.write_top(value, name.encode("latin1"), False)
        if (size := size + buffer.tell()) > checks.MAX_UNPACKED:
            raise FileError(
                f"The file would unpack to {size / 2**30:.2f} GB, and neither MATLAB nor pydcg "
                f"opens one of over {checks.MAX_UNPACKED / 2**30:.3g} GB; save it in parts."
            )
        if packed:
            body = zlib.compress(buffer.getbuffer(), 1)
            stream.write(struct.pack("=II", checks.COMPRESSED, len(body)))
            stream.write(body)
        else:
            stream.write(buffer.getbuffer())
