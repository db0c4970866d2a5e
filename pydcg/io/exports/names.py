"""The names of an export's files and variables."""

import os
import re
from collections.abc import Collection, Sequence
from datetime import date
from pathlib import Path

from pydcg._core.errors import FileError, InputError, warn
from pydcg._core.markup import some_of

MAX_NAME = 63  # The longest name that a MATLAB variable may have.
GRADE_PREFIX = "grade_deg_"  # It stands in front, so that run_*.mat matches only the speeds.
# What follows the stem in a set of files, as patterns: a number, or any label and a date.
NUMBERED, DATED = "_[0-9]+", "(?:_.+)?_[0-9]{8}"
_KEYWORDS = frozenset(
    "break case catch classdef continue else elseif end for function global if otherwise parfor "  # noqa: SIM905
    "persistent return spmd switch try while".split()
)


def identifier(stem: str, room: int = MAX_NAME) -> str:
    """The MATLAB identifier that is closest to a file's stem."""
    name = re.sub(r"[^A-Za-z0-9_]+", "_", stem)
    if not name[:1].isalpha() or name in _KEYWORDS:
        name = f"cycle_{name}".replace("__", "_").rstrip("_")
    return name[:room]


def numbered(path: Path, count: int) -> list[Path]:
    """One file for each trace: the path itself, or `run_1`, `run_2` and so on in one width."""
    if count == 1:
        return [path]
    stem, suffix, digits = path.stem, path.suffix, len(str(count))
    return [path.with_name(f"{stem}_{k:0{digits}}{suffix}") for k in range(1, count + 1)]


def dated(path: Path, firsts: Sequence[tuple[str, date]]) -> list[Path]:
    """One file for each vehicle's label and date: the path itself, or as `run_bus_7_20240301`."""
    if len(firsts) == 1:
        return [path]
    files: dict[str, Path] = {}
    for label, day in firsts:
        words = [path.stem, *re.findall(r"[^\W_]+", label), day.isoformat().replace("-", "")]
        file = path.with_name("_".join(words) + path.suffix)
        if files.setdefault(file.name.casefold(), file) is not file:
            raise InputError(
                f"Two vehicles would both be written to {file.name}; give them labels that differ "
                "in a letter or a digit."
            )
    return list(files.values())


def grade_file(path: Path) -> Path:
    """The file that holds the grade for a file of speeds."""
    return path.with_name(GRADE_PREFIX + path.name)


def refuse_leftovers(path: Path, files: Collection[Path], tag: str = NUMBERED) -> None:
    """Refuse to write `files`, the export to `path`, where older ones would pass for part of it.

    They could be anyone's, so they are never deleted.
    """
    is_set = path not in files
    old = _earlier(path, files, tag)
    if mixed := [name for name, has_number in old.items() if has_number == is_set]:
        raise FileError(
            f"{some_of(mixed)} would be left over beside the new files, and pass for part of "
            "them; delete or move the old export, or choose another name."
        )


def warn_of_namesakes(path: Path, files: Collection[Path]) -> None:
    """Say so where a single file was written beside an older set, or a set beside a single file."""
    if old := list(_earlier(path, files)):
        warn(f"Left from before, and no part of this export: {some_of(old)}.")


def _earlier(path: Path, files: Collection[Path], tag: str = NUMBERED) -> dict[str, bool]:
    """Other files that an export to `path` could have made, and whether each is numbered."""
    stem, suffix = (re.escape(os.path.normcase(part)) for part in (path.stem, path.suffix))
    pattern = re.compile(f"(?:{GRADE_PREFIX})?{stem}({tag})?{suffix}")
    new = {os.path.normcase(file.name) for file in files}
    try:
        names = sorted(os.listdir(path.parent))  # noqa: PTH208 (it may hold a million files)
    except OSError:  # a folder that cannot be listed shows no set to anyone
        return {}
    found = {name: pattern.fullmatch(os.path.normcase(name)) for name in names}
    return {name: bool(match[1]) for name, match in found.items() if match and match[0] not in new}
