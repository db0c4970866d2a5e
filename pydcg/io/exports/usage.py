"""Usage profiles for models of a battery's ageing."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from pydcg._core.arrays import Floats
from pydcg.io.exports import names
from pydcg.io.exports.tables import dump_rows
from pydcg.io.files import Drafts, check_writable

_HEADER = b"Time_s,Power_W,SOC\n"  # time and state of charge are named as BLAST-Lite wants them


def write_profiles(path: Path, files: Sequence[Path], profiles: Iterable[Iterable[Floats]]) -> None:
    """Write each vehicle's blocks of rows to its file, of the set that `path` names."""
    for file in files:
        check_writable(file)
    names.refuse_leftovers(path, files, names.DATED)
    with Drafts() as drafts:
        for file, blocks in zip(files, profiles, strict=True):
            with drafts.open(file) as stream:
                stream.write(_HEADER)
                for rows in blocks:
                    dump_rows(stream, rows, b",")
