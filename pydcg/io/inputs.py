"""The guard that keeps a job's result from replacing what it was made from."""

import glob
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydcg._core.errors import FileError
from pydcg.io import mat
from pydcg.io.model_file import is_model
from pydcg.io.thesis.tpm_file import is_tpm

_NEVER_READ = (".html", ".m", ".pdf", ".png", ".svg")


def refuse_inputs(outputs: Iterable[Path], sources: Iterable[Any]) -> None:
    """Refuse an output that is one of the sources, under any name.

    Sources are files, folders or patterns; anything else is passed over. An earlier TPM or model
    that merely lies among the logs of a folder or a pattern may be replaced.
    """
    existing = {identity: path for path in outputs if (identity := _identity(path))}
    for source in sources if existing else ():
        if not isinstance(source, str | os.PathLike):
            continue
        name = os.path.expanduser(source)  # noqa: PTH111 (Path's own raises on an unknown user)
        among = (existing[i] for i in map(_identity, _files_under(name)) if i in existing)
        if path := existing.get(_identity(name) or ()) or next(filter(_may_be_log, among), None):
            raise FileError(
                f"{path} is read by this job, and would be lost; choose another name or folder "
                "for the result."
            )


def _identity(path: str | Path) -> tuple[int, ...] | None:
    """What all names and links of one file share."""
    with suppress(OSError, ValueError):
        status = os.stat(path)  # noqa: PTH116
        # Some network drives number no files.
        return status.st_dev, status.st_ino or hash(os.path.normcase(os.path.realpath(path)))
    return None


def _files_under(name: str) -> Iterable[str]:
    pattern = f"{glob.escape(name)}/**" if os.path.isdir(name) else name  # noqa: PTH112
    return glob.iglob(pattern, recursive=True)  # noqa: PTH207 (it may be absolute)


def _may_be_log(path: Path) -> bool:
    if path.suffix.lower() == ".mat":
        with suppress(FileError):
            return not all(is_tpm(v) or is_model(v) for v in mat.read_mat(path).values())
    return path.suffix.lower() not in _NEVER_READ
