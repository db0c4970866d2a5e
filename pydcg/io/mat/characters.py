"""Char arrays that SciPy cannot read, in a form that it can.

MATLAB counts UTF-16 units, of which an emoji has two, and SciPy counts characters. Of the units in
a v6 file it keeps only the lower byte.
"""

import struct
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_UINT16, _UTF8, UTF16 = 4, 16, 17
WIDE_TYPES = (_UINT16, UTF16)


class WideText(NamedTuple):
    """A char array's units, and where its shape and its data element lie in the variable."""

    units: NDArray[np.uint16]
    shape_at: int
    start: int
    end: int


def is_misread(units: NDArray[np.uint16], data_type: int) -> bool:
    """Whether SciPy would fail on these units, or change them."""
    is_surrogate = (units >= 0xD800) & (units <= 0xDFFF)
    return bool((units > 127 if data_type == _UINT16 else is_surrogate).any())


def recoded(variable: bytes, texts: Sequence[WideText], order: str) -> list[bytes | memoryview]:
    """The parts of a variable in which these texts are UTF-8, and are counted in characters."""
    data, done = memoryview(variable), 0
    parts: list[bytes | memoryview] = []
    for units, shape_at, start, end in texts:
        lines = units.reshape(-1, units.shape[-1], order="F").astype("<u2")
        rows = [line.tobytes().decode("utf-16-le", "replace") for line in lines]
        width = max(map(len, rows))
        columns = zip(*(row.ljust(width) for row in rows), strict=True)
        text = "".join(map("".join, columns)).encode()
        width_at = shape_at + 4 * (units.ndim - 1)
        parts += [data[done:width_at], struct.pack(order + "i", width), data[width_at + 4 : start]]
        parts += [struct.pack(order + "II", _UTF8, len(text)), text, bytes(-len(text) % 8)]
        done = end
    return [*parts, data[done:]]
