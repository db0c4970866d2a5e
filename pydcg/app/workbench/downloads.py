"""A result as one file to take away, named after its TPM and its format."""

import io
import re
import tempfile
import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from pydcg._core.errors import collecting_warnings
from pydcg._core.options import options_of
from pydcg._core.parallel import Progress
from pydcg.api import showing, sizing, tpms
from pydcg.api.battery import battery_use, export_usage
from pydcg.api.exporting import FORMATS, export, identifier, planned
from pydcg.api.pictures import DRAWING
from pydcg.app.workbench.result import Result

EXPORT_FIELDS = {
    "ts": options_of(export)["ts"],
    "per": replace(options_of(export)["per"], label="One file for each"),
}
_LONGEST_NAME = 24  # Of the TPM in a file's name, which must leave room in a MATLAB identifier.


class Download(NamedTuple):
    """A row of the menu.

    Attributes:
        title, content: What it is called, and what it holds in which units.
        write: Writes a result to a path. It is None for a format that `export` writes.
        needs_days: Whether only days of use have it.
    """

    title: str
    content: str
    suffixes: tuple[str, ...]
    write: Callable[[Result, Path], object] | None = None
    needs_days: bool = False


class File(NamedTuple):
    """What the browser gets, and the warnings that writing it gave."""

    content: bytes
    name: str
    notes: list[str]


def _energy(result: Result, path: Path) -> None:
    sizing.energy(result.cycles, result.vehicle, result.origin.fuel_model, table=path)


def _loads(result: Result, path: Path) -> None:
    sizing.loads(result.cycles, result.vehicle, **result.call.loads, tables=path)


def _days(result: Result, path: Path) -> None:
    battery_use(result.cycles, **result.battery_options, table=path)


def _usage(result: Result, path: Path) -> None:
    export_usage(result.cycles, path, **result.battery_options)


def _tpm(result: Result, path: Path) -> None:
    tpms.save_tpm(result.origin.tpm, path)


def _report(result: Result, path: Path) -> None:
    tpm, trips = result.origin.tpm, result.origin.trips or None
    with DRAWING:
        showing.report(tpm, path, result.cycles, trips=trips, vehicle=result.vehicle)


_TABLES = (".csv", ".xlsx")
DOWNLOADS = {name: Download(one.title, one.content, one.suffixes) for name, one in FORMATS.items()}
DOWNLOADS |= {
    "energy": Download("Energy", "a row for each cycle", _TABLES, _energy),
    "loads": Download("Loads", "curves, map and counts", _TABLES, _loads),
    "days": Download("Days", "a row for each day", _TABLES, _days, needs_days=True),
    "usage": Download("Usage profile", "for ageing; s, W", (".csv",), _usage, needs_days=True),
    "tpm": Download("TPM", "the model, to use again", (".mat",), _tpm),
    "report": Download("Report", "data, settings and figures", (".html",), _report),
}


def packed(
    result: Result, kind: str, suffix: str, options: dict[str, Any], progress: Progress
) -> File:
    """One of `DOWNLOADS`. The `options` are those of `EXPORT_FIELDS`. Several files are zipped."""
    stem = re.sub(r"[\W_]+", "_", f"{result.origin.tpm.name[:_LONGEST_NAME]}_{kind}").strip("_")
    # Simulink takes a variable's name from the file's, so it must be a MATLAB identifier.
    stem = identifier(stem) if kind == "drive-cycle-source" else stem
    with tempfile.TemporaryDirectory() as folder, collecting_warnings() as notes:
        path = Path(folder, stem + suffix)
        if write := DOWNLOADS[kind].write:
            write(result, path)
        elif options.get("per", "trip") != "trip":
            export(result.cycles, path, kind, **options)
        else:
            planned(path, {"format": kind, **options}).write(result.cycles, progress)
        files = sorted(Path(folder).iterdir())
        if len(files) == 1:
            return File(files[0].read_bytes(), files[0].name, notes)
        return File(_zipped(files, progress), f"{stem}.zip", notes)


def _zipped(files: list[Path], progress: Progress) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number, file in enumerate(files):
            progress(number, len(files))
            archive.write(file, file.name)
    return content.getvalue()
