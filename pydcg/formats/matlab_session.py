"""MATLAB itself: where the toolbox lies, and a running session's workspace."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydcg.errors import InputError, import_extra
from pydcg.formats import mat
from pydcg.formats.cycles_file import cycles_to_struct
from pydcg.formats.exports import identifier
from pydcg.synthesis.cycle import Cycle


def toolbox_folder() -> Path:
    """The folder to put on MATLAB's path: inside an installed package, or beside a checkout's."""
    package = Path(__file__).parents[1]
    return package / "matlab" if (package / "matlab").is_dir() else package.parent / "matlab"


def put_in_workspace(cycles: Sequence[Cycle], engine: Any, name: str) -> None:
    """Load the cycles into a session through a file, as the engine has no struct arrays."""
    if identifier(name) != name:
        raise InputError(f"{name!r} cannot name a MATLAB variable; use {identifier(name)}.")
    if engine is None:
        engines = import_extra("matlab.engine", "matlab")
        sessions = engines.find_matlab()
        if not sessions:
            raise InputError("No MATLAB session is shared; run matlab.engine.shareEngine in one.")
        engine = engines.connect_matlab(sessions[0])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cycles.mat")
        mat.write_mat(path, {name: cycles_to_struct(cycles)})
        engine.load(str(path), nargout=0)
