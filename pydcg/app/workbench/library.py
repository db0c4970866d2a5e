"""The TPMs that the app lists: the built-in ones, and those saved in its folder."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, unquote

from pydcg._core.errors import FileError, InputError
from pydcg.api import tpms
from pydcg.api.exporting import replacing
from pydcg.api.quantities import FuelModel
from pydcg.api.tpms import BUILTIN, builtin_name
from pydcg.app.workbench.origin import Calibration, Origin

_SAVED = "saved:"  # Begins a saved TPM's key, so that no name can pass for another kind of key.
_LONGEST_FILE_NAME = 240  # [bytes]


def file_name(text: str) -> str:
    """Any text as one harmless file name, from which `unquote` gives the text back."""
    name = "".join(c if c.isalnum() or c in " -_.,()+" else quote(c, safe="") for c in text)
    name = "%2E" + name[1:] if name.startswith(".") else name
    if not 0 < len(name.encode()) <= _LONGEST_FILE_NAME:
        raise InputError("Give a name of 1 to 60 characters.")
    return name


def saving_in_words(origin: Origin) -> str:
    """What saving keeps, and what it does not."""
    kept = "its warnings and its calibrated fuel model" if origin.calibration else "its warnings"
    sentences = [f"The app then lists it whenever it starts, with {kept}."]
    if origin.all_trips:
        lost = ["cycles from micro-trips", "the rows of Fidelity that need speed traces"]
        if origin.has_fuel:
            lost.append("the tab Fuel")
        if not origin.tpm.trips.has_days:
            lost.append("days of use (unless you fit with Keep set to days)")
        sentences.append(
            "Your logs are not saved. After a restart, fit on them again for "
            f"{', '.join(lost[:-1])} and {lost[-1]}."
        )
    return "\n\n".join(sentences)


class Library:
    """TPMs by their keys. One that was saved in this run keeps its trips.

    Beside each saved TPM lies a JSON file with the fit's warnings and its fuel model.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self._origins: dict[str, tuple[int, Origin]] = {}  # Each has the time of its file.

    def labels(self) -> dict[str, str]:
        """What a list calls each TPM, by its key."""
        built_in = {name: f"{name} (built in)" for name in BUILTIN}
        return built_in | {key: key.removeprefix(_SAVED) for key in self._files()}

    def origin(self, key: str) -> Origin:
        """The same object each time, for as long as its file stays the same."""
        file = self._files().get(key)
        if file is None and key not in BUILTIN:
            missing = f"There is no TPM {key.removeprefix(_SAVED)!r} here; choose another."
            raise InputError(missing, options=["tpm"])
        stamp = file.stat().st_mtime_ns if file else 0
        if key not in self._origins or self._origins[key][0] != stamp:
            origin = Origin.loaded(str(file or key))
            self._origins[key] = stamp, _with_fit_record(origin, file) if file else origin
        return self._origins[key][1]

    def save(self, origin: Origin, name: str) -> str:
        """Save under a name that is still free, and return the key."""
        path = self.folder / f"{file_name(name)}.mat"
        if builtin_name(name) or path.exists():
            raise InputError(f"A TPM called {name!r} exists; choose another name.")
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(f"Cannot make {self.folder}; start the app with --folder.") from error
        origin = origin.named(name)
        tpms.save_tpm(origin.tpm, path)
        _write_fit_record(origin, path)
        self._origins[_SAVED + name] = path.stat().st_mtime_ns, origin
        return _SAVED + name

    def _files(self) -> dict[str, Path]:
        return {_SAVED + unquote(file.stem): file for file in sorted(self.folder.glob("*.mat"))}


def _write_fit_record(origin: Origin, tpm_file: Path) -> None:
    record: dict[str, object] = {"tpm_sha256": _checksum(tpm_file), "warnings": list(origin.notes)}
    if calibration := origin.calibration:
        record["fuel_model"] = calibration.model._asdict()
        record["logged_vehicle"] = calibration.vehicle_name
    with replacing(tpm_file.with_suffix(".json")) as stream:
        stream.write(json.dumps(record, indent=2).encode())


def _with_fit_record(origin: Origin, tpm_file: Path) -> Origin:
    """The origin with the warnings and the fuel model that were saved beside its file."""
    path = tpm_file.with_suffix(".json")
    if not path.exists():
        return origin
    try:
        record = json.loads(path.read_bytes())
        if record["tpm_sha256"] == _checksum(tpm_file):
            calibration = None
            if "fuel_model" in record:
                model = FuelModel(**{k: float(v) for k, v in record["fuel_model"].items()})
                calibration = Calibration(model, str(record["logged_vehicle"]))
            notes = [*map(str, record["warnings"]), *origin.notes]
            return replace(origin, notes=notes, calibration=calibration)
        reason = "the TPM's file has changed since"
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        reason = "it cannot be read"
    note = f"The warnings and any fuel model in {path.name} are not used, as {reason}."
    return replace(origin, notes=[note, *origin.notes])


def _checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
