"""Delimited text, also gzipped."""

import gzip
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import pandas as pd

from pydcg._core.errors import FileError
from pydcg.cleaning.log import check_size
from pydcg.io.files import quietly, reading
from pydcg.io.logs.mapping.groups import names_in
from pydcg.io.logs.options import NoColumnError
from pydcg.io.logs.readers.dialects import Layout, layout_of
from pydcg.io.logs.table import Table

KIND = "a table of text"
MAX_BYTES = 2**29  # This limit holds for the unpacked content.
_MISSING = ["", "-", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"]
_CELLS_AT_ONCE = 2**19  # As text, cells take ten times the memory of their values.


def opened(path: Path) -> IO[bytes] | gzip.GzipFile:
    """The file's bytes, unpacked."""
    if path.suffix.lower() != ".gz":
        check_bytes(path, path.stat().st_size)
        return path.open("rb")
    return _Unpacked(path)


class _Unpacked(gzip.GzipFile):
    """A small file can unpack to any size, so the limit is checked as it is read."""

    def read(self, size: int | None = -1) -> bytes:
        return self._counted(super().read(size))

    def read1(self, size: int = -1) -> bytes:
        return self._counted(super().read1(size))

    def _counted(self, content: bytes) -> bytes:
        check_bytes(Path(self.name), self.tell())
        return content


def check_bytes(path: Path, size: int) -> None:
    """Refuse a file that unpacks to more than fits into memory."""
    if size > MAX_BYTES:
        raise FileError(
            f"{path.name} holds over {MAX_BYTES >> 20} MB; split it into several files."
        )


def text_tables(path: Path, group: Sequence[str] = ()) -> list[Table]:
    """The file's table. Names stay text, also in the columns `group`: `007` is not `7`."""
    with opened(path) as stream:
        layout = layout_of(stream.read)
    table = table_of(path, layout)
    labels = {*table.holding("vehicle"), *table.holding("label")}
    for name in names_in(group, table.headers):
        with suppress(NoColumnError):
            labels.add(table.named(name)[0])
    labels -= {k for quantity in ("speed", "time") for k in table.holding(quantity)}
    return [table_of(path, layout, labels) if labels else table]


def table_of(path: Path, layout: Layout, labels: Collection[int] = ()) -> Table:
    """The rows of a file with this layout. Only the columns that are asked for are parsed."""
    names = range(len(layout.headers))

    def load(chosen: list[int]) -> dict[int, Any]:
        # Only without usecols does pandas fill up a short first row.
        parsed = list(names) if layout.ragged else sorted(set(chosen))
        with reading(path, KIND), opened(path) as stream, quietly():
            pieces = pd.read_csv(
                stream,
                sep=layout.separator,
                header=None,
                names=names,
                index_col=False,
                usecols=None if layout.ragged else parsed,
                skiprows=layout.first,
                chunksize=_CELLS_AT_ONCE // len(names),
                low_memory=False,
                # pandas is fastest at ISO dates while it reads. Where that fails they stay text.
                parse_dates=[place for place, k in enumerate(parsed) if k in layout.stamps],
                date_format="ISO8601",
                cache_dates=False,
                decimal=layout.decimal,
                dtype={k: str for k in chosen if k in labels} or None,
                keep_default_na=False,
                na_values={k: [""] if k in labels else _MISSING for k in chosen}
                if labels
                else _MISSING,
                skipinitialspace=layout.padded,
                encoding=layout.encoding.replace("_", "-"),
                encoding_errors="replace",
            )
            frames = []
            for piece in pieces:
                frames.append(piece)
                check_size(sum(map(len, frames)))
                if len(piece) < pieces.chunksize:  # Asking for one more piece is slow.
                    break
            frame = pd.concat(frames) if len(frames) > 1 else frames[0]
        return {k: frame[k] for k in chosen}

    return Table(layout.headers, load)
