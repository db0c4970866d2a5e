"""A result as one file to take away, named after its TPM and its format."""

import io
import re
import tempfile
import zipfile
from pathlib import Path
from typing import NamedTuple

from pydcg._core.errors import InputError
from pydcg._core.options import options_of
from pydcg._core.parallel import Progress
from pydcg.api import showing, tpms
from pydcg.api.exporting import FORMATS, export, planned
from pydcg.api.pictures import DRAWING
from pydcg.api.workbench.result import Result
from pydcg.api.workbench.wording import in_labels
from pydcg.io.exports.names import identifier

SAMPLE_TIME = options_of(export)["ts"]
_LONGEST_NAME = 24  # of the TPM in a file's name, which must leave room in a MATLAB identifier


class Download(NamedTuple):
    """What a menu calls a format, what it holds in which units, and its suffixes."""

    title: str
    content: str
    suffixes: tuple[str, ...]


_DESCRIBED = {
    "exported-cycles": ("ExportedCycles", "all in one MATLAB struct, km/h"),
    "csv": ("Table", "s, km/h"),
    "xlsx": ("Spreadsheet", "s, km/h"),
    "drive-cycle-source": ("Drive Cycle Source", "Simulink; s, m/s"),
    "from-workspace": ("From Workspace", "Simulink; s, m/s"),
    "from-file": ("From File", "Simulink; s, m/s"),
    "fastsim": ("FASTSim", "s, m/s"),
    "vecto": ("VECTO", "km/h"),
    "sumo": ("SUMO", "s, m/s, m/s²"),
    "modelica": ("Modelica", "s, m/s"),
    "power": ("Battery power", "of the vehicle; s, W"),
}
DOWNLOADS = {name: Download(*_DESCRIBED[name], one.suffixes) for name, one in FORMATS.items()} | {
    "tpm": Download("TPM", "the model, to use again", (".mat",)),
    "report": Download("Report", "data, settings and figures", (".html",)),
}


def packed(
    result: Result, format: str, suffix: str, ts: float | None, progress: Progress
) -> tuple[bytes, str]:
    """The content and the name of one of `DOWNLOADS`. Several files are zipped."""
    tpm = result.origin.tpm
    stem = re.sub(r"[\W_]+", "_", f"{tpm.name[:_LONGEST_NAME]}_{format}").strip("_")
    if format == "drive-cycle-source":
        stem = identifier(stem)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, stem + suffix)
        if format == "tpm":
            tpms.save_tpm(tpm, path)
        elif format == "report":
            with DRAWING:
                trips = result.origin.trips or None
                showing.report(tpm, path, result.cycles, trips=trips, vehicle=result.vehicle)
        else:
            vehicle = result.vehicle if FORMATS[format].takes_vehicle else None
            try:
                job = planned(path, {"format": format, "ts": ts, "vehicle": vehicle})
            except InputError as error:
                raise InputError(in_labels(error, SAMPLE_TIME)) from error
            job.write(result.cycles, progress)
        files = sorted(Path(folder).iterdir())
        if len(files) == 1:
            return files[0].read_bytes(), files[0].name
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for number, file in enumerate(files):
                progress(number, len(files))
                archive.write(file, file.name)
        return content.getvalue(), f"{stem}.zip"
