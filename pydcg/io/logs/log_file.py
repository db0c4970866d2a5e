"""A file that waits to be read."""

import os
from pathlib import Path
from typing import NamedTuple

from pydcg.io.logs.readers.other_formats import FOREIGN_LOGS

SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".dat", ".log", ".asc", ".vdri", ".nmea", ".nma", ".vbo"),
    *(".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".gpx", ".mf4", ".mdf", ".mat"),
    *(".blf", ".trc"),
)


class LogFile(NamedTuple):
    """A path, and whether it was only found in a folder that the caller named.

    Attributes:
        name: What its account and its trips are called; by default the last part of the path.
        copy_of: The name of an earlier file with the same content.
    """

    path: Path
    in_folder: bool = False
    name: str = ""
    copy_of: str = ""


def suffix_of(path: Path) -> str:
    """The suffix in lower case, before any `.gz`."""
    return os.path.splitext(path.name.lower().removesuffix(".gz"))[1]  # noqa: PTH122 (it is faster)


def may_be_log(path: Path) -> bool:
    """Whether a file in a folder is to be read, or else named as one that cannot be."""
    return suffix_of(path) in (*SUFFIXES, *FOREIGN_LOGS)
