"""MATLAB itself: where the toolbox lies, and a running session's workspace."""

import importlib
import platform
import sys
import tempfile
from pathlib import Path
from typing import Annotated, Any

from pydcg._core.errors import InputError, MissingExtraError
from pydcg._core.options import Kind, Option, verb
from pydcg._core.version import __version__
from pydcg.api.arguments import Cycles
from pydcg.api.exporting import Exported, ExportTs, whole_driving_of
from pydcg.io import mat
from pydcg.io.exports.formats import signal_struct
from pydcg.io.exports.job import check_room
from pydcg.io.exports.names import identifier
from pydcg.io.exports.samples import grade_angle, grade_of, sampled
from pydcg.io.thesis.cycles_file import cycles_to_struct
from pydcg.measures.states import KMH


def toolbox_folder() -> Path:
    """The folder to put on MATLAB's path: inside an installed package, or beside a checkout's."""
    package = Path(__file__).parents[2]
    return package / "matlab" if (package / "matlab").is_dir() else package.parent / "matlab"


@verb
def to_workspace(
    cycles: Cycles,
    engine: Annotated[
        Any, Option("A session of `matlab.engine`; by default the shared one.")
    ] = None,
    name: Annotated[str, Option("The variable's name.", Kind(str))] = "ExportedCycles",
) -> None:
    """Put cycles into the workspace of a running MATLAB.

    It needs the package matlabengine, and `matlab.engine.shareEngine` to have run in MATLAB.

    Examples:
        >>> pydcg.to_workspace(pydcg.generate("urban", 5))  # doctest: +SKIP
    """
    if identifier(name) != name:
        raise InputError(f"{name!r} cannot name a MATLAB variable; use {identifier(name)}.")
    check_room(cycles, len(cycles))
    if engine is None:
        engine = _shared_engine()
    with tempfile.TemporaryDirectory() as folder:  # the engine has no struct arrays
        path = Path(folder, "cycles.mat")
        mat.write_mat(path, {name: cycles_to_struct(cycles)})
        engine.load(str(path), nargout=0)


def _shared_engine() -> Any:
    try:
        engines = importlib.import_module("matlab.engine")
    except ImportError as error:
        raise MissingExtraError(
            "This needs the package matlabengine in the version of your MATLAB release: run "
            'pip install "matlabengine==24.2.*" for R2024b, 25.1.* for R2025a, and so on.'
        ) from error
    if not (sessions := engines.find_matlab()):
        raise InputError("No MATLAB session is shared; run matlab.engine.shareEngine in one.")
    return engines.connect_matlab(sessions[0])


@verb
def about() -> dict[str, str]:
    """The versions and places that `pydcg.setup` shows."""
    return {
        "version": __version__,
        "pythonVersion": platform.python_version(),
        "python": sys.executable,
        "toolbox": str(toolbox_folder()),
    }


@verb
def signals(cycles: Exported, ts: ExportTs = None) -> list[dict[str, Any]]:
    """Each trace's speed [m/s], grade [rise over run] and road angle [°] as Simulink's structs."""
    trips = (sampled(trace, ts) for trace in whole_driving_of(cycles))
    return [
        {
            "speed": signal_struct(trip.time, trip.speed / KMH),
            "grade": signal_struct(trip.time, grade_of(trip)),
            "angle": signal_struct(trip.time, grade_angle(trip)),
        }
        for trip in trips
    ]
