"""A file that waits to be read."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".log")


@dataclass(eq=False)
class LogFile:
    """A path, and the file that is read next, since small text files parse faster together.

    `text` is what the reader of an earlier file has already read of this one.
    """

    path: Path
    following: "LogFile | None" = None
    text: Any = None
