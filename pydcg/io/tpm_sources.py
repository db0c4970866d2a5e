"""A TPM from whatever stands for one: itself, a built-in name or a file."""

import os
import reprlib
from pathlib import Path
from typing import Any

from pydcg._core.errors import InputError
from pydcg.io.builtin.tpms import BUILTIN, builtin_name, builtin_tpm
from pydcg.io.files import as_path
from pydcg.io.thesis.tpm_file import holds_tpm, read_tpm
from pydcg.model.tpm import TPM


def is_tpm_like(value: Any) -> bool:
    """Whether a value that could also be trips is a TPM, its file or a built-in name."""
    if isinstance(value, str | os.PathLike):
        path = os.path.expanduser(value)  # noqa: PTH111 (Path's own raises on an unknown user)
        if os.path.lexists(path):
            return Path(path).is_file() and holds_tpm(Path(path))
    return isinstance(value, TPM) or (isinstance(value, str) and builtin_name(value) is not None)


def as_tpm(value: Any) -> TPM:
    """The TPM. A built-in name wins over a file that has the same name and no suffix."""
    if isinstance(value, TPM):
        return value
    if isinstance(value, str) and (name := builtin_name(value)):
        return builtin_tpm(name)
    if isinstance(value, str | os.PathLike):
        path = as_path(value)
        if path.suffix or len(path.parts) > 1 or os.path.lexists(path):
            return read_tpm(path)
    raise InputError(
        f"Unknown TPM {reprlib.repr(value)}; "
        f"give the path of a .mat file, or one of {', '.join(BUILTIN)}."
    )
