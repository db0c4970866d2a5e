"""Checks before a MAT file is parsed: its unpacked size, and the tags that SciPy trusts blindly.

One damaged byte can make a tag wrong, and SciPy would then crash the process.
"""

import io
import math
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from pydcg._core.errors import FileError
from pydcg.io.mat.characters import WIDE_TYPES, WideText, is_misread, recoded

HEADER = 128  # The length of a MAT file's header [bytes].
# The most that a file may unpack to, when read or written [bytes]. MATLAB has this limit for a
# variable of version 7.
MAX_UNPACKED = 2**31 - 1
MAX_NESTING = 50
# The format's numbers for the types of elements, for the classes of arrays, and for one flag.
_MATRIX, COMPRESSED = 14, 15
_DATA_TYPES = frozenset((1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18))
_CELL, _STRUCT, _OBJECT, CHAR, _SPARSE, _FUNCTION, _OPAQUE = 1, 2, 3, 4, 5, 16, 17
_COMPLEX = 0x800


def checked_v5(path: Path, stream: BinaryIO, order: str) -> BinaryIO:
    """Check a file of version 5 to 7, whose byte order is `<` or `>`.

    Returns its stream, or where it holds text that SciPy would misread, a copy that it reads right.
    """
    texts = [_VariableChecker(body, order).wide_texts() for body in _variables(path, stream, order)]
    if not any(texts):
        return stream
    stream.seek(0)
    copy = io.BytesIO()
    copy.write(stream.read(HEADER))
    for body, found in zip(_variables(path, stream, order), texts, strict=True):
        parts = recoded(body, found, order)
        copy.writelines([struct.pack(order + "II", _MATRIX, sum(map(len, parts))), *parts])
    return copy


def _variables(path: Path, stream: BinaryIO, order: str) -> Iterator[bytes]:
    """Each variable's bytes, unpacked and without its tag."""
    tag = struct.Struct(order + "II")
    total, position, end = 0, HEADER, stream.seek(0, 2)
    while position < end:
        stream.seek(position)
        kind, size = tag.unpack(stream.read(8))
        position += 8 + size
        if position > end + 7:
            raise EOFError("it ends inside a variable")
        _check_size(path, total + size)
        body = stream.read(size)
        if kind == COMPRESSED:
            unpacker = zlib.decompressobj()
            kind, size = tag.unpack(unpacker.decompress(body, 8))
            _check_size(path, total + size)
            body = unpacker.decompress(unpacker.unconsumed_tail, max(size, 1))
        total += size
        if body:
            yield body


class _VariableChecker:
    """Steps through a variable's elements, and raises at one that is wrong.

    Like SciPy it goes by what each array must hold, as Octave misstates the arrays' sizes.
    """

    def __init__(self, data: bytes, order: str) -> None:
        self._data, self._order, self._position = data, order, 0
        self._tag = struct.Struct(order + "II").unpack_from
        self._texts: list[WideText] = []

    def wide_texts(self) -> list[WideText]:
        """Step over the whole variable. Returns its char arrays that SciPy would misread."""
        self.array(0)
        return self._texts

    def _element(self) -> tuple[int, int]:
        """Step over one element of plain data. Returns where that lies, and its size."""
        kind, size = self._tag(self._data, self._position)
        if kind >> 16:  # A small element holds its data inside the tag.
            kind, size, start = kind & 0xFFFF, kind >> 16, self._position + 4
            self._position += 8
        else:
            start = self._position + 8
            self._position = start + size + -size % 8
        if kind not in _DATA_TYPES or start + size > len(self._data):
            raise ValueError("an element has a wrong type or size")
        return start, size

    def _integers(self) -> tuple[int, ...]:
        start, size = self._element()
        return struct.unpack_from(f"{self._order}{min(size // 4, 32)}i", self._data, start)

    def array(self, depth: int) -> None:
        """Step over one array, whose own tag has been read."""
        if depth > MAX_NESTING:
            raise ValueError(f"it nests deeper than {MAX_NESTING} levels")
        flags, _ = self._integers()
        kind, children = flags & 0xFF, 1
        shape_at = self._position + 8
        shape = (1, 1) if kind == _OPAQUE else self._integers()
        if (
            len(shape) < 2
            or min(shape) < 0
            or (kind != _SPARSE and math.prod(shape) > len(self._data))
        ):
            raise ValueError("an array has a wrong size")
        self._element()  # its name
        for _ in range({_OBJECT: 1, _OPAQUE: 2}.get(kind, 0)):
            self._element()  # its class
        if kind == _CELL:
            children = math.prod(shape)
        elif kind in (_STRUCT, _OBJECT):
            (name_length,) = self._integers()
            children = math.prod(shape) * (self._element()[1] // name_length)
        elif kind == CHAR:
            children = 0
            self._characters(shape, shape_at)
        elif kind not in (_FUNCTION, _OPAQUE):
            children = 0
            for _ in range(1 + 2 * (kind == _SPARSE) + bool(flags & _COMPLEX)):
                self._element()
        for _ in range(children):
            tag, size = self._tag(self._data, self._position)
            self._position += 8
            if tag != _MATRIX:
                raise ValueError("an array lacks a part")
            if size:
                self.array(depth + 1)

    def _characters(self, shape: tuple[int, ...], shape_at: int) -> None:
        element_at = self._position
        start, size = self._element()
        data_type = self._tag(self._data, element_at)[0] & 0xFFFF
        if data_type in WIDE_TYPES and size == 2 * math.prod(shape):
            units = np.frombuffer(self._data, self._order + "u2", size // 2, start)
            if is_misread(units, data_type):
                units = units.reshape(shape, order="F")
                self._texts.append(WideText(units, shape_at, element_at, self._position))


def check_hdf5(path: Path) -> None:
    """Check a file of version 7.3."""
    import h5py

    sizes: list[int] = []
    with h5py.File(path, "r") as file:
        file.visititems(lambda _, item: sizes.append(getattr(item, "nbytes", 0)))
    _check_size(path, sum(sizes))


def _check_size(path: Path, size: int) -> None:
    if size > MAX_UNPACKED:
        raise FileError(
            f"{path.name} unpacks to {size / 2**30:.1f} GB, over the limit of "
            f"{MAX_UNPACKED / 2**30:.3g} GB; split it into several files."
        )
