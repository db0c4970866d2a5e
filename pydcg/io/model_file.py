"""Models of the companion methods, as the struct `model` of plain arrays."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from pydcg._core import arguments
from pydcg._core.errors import FileError, InputError
from pydcg._core.ranges import NO_LIMIT, Ranges
from pydcg.braking import Classifier
from pydcg.braking.features import ALWAYS_SMOOTH
from pydcg.estimation import SoftSensor
from pydcg.estimation.activity import Activity
from pydcg.estimation.signals import TIME_CONSTANTS
from pydcg.io import mat
from pydcg.io.files import as_path
from pydcg.prediction.markov import MarkovPredictor
from pydcg.prediction.neural import BestPredictor, PaperPredictor


class Model(Protocol):
    """What can be saved."""

    def arrays(self) -> dict[str, Any]:
        """Its `kind`, and its numbers."""


_KINDS: dict[str, Callable[[Mapping[str, Any]], Model]] = {
    "braking classifier": Classifier.from_arrays,
    "soft sensor": SoftSensor.from_arrays,
    "best predictor": BestPredictor.from_arrays,
    "fnn predictor": PaperPredictor.from_arrays,
    "markov predictor": MarkovPredictor.from_arrays,
}


def is_model(value: Any) -> bool:
    """Whether a value from a MAT file is a model."""
    return mat.is_struct(value, "kind", "formatVersion")


def model_to_struct(model: Model) -> dict[str, Any]:
    """The struct's fields."""
    if not hasattr(model, "arrays"):
        raise InputError("Give a fitted model of prediction, braking or estimation.")
    return {"formatVersion": mat.FORMAT_VERSION, **model.arrays()}


def as_model(value: Any, kind: type) -> Any:
    """A model of this kind, from itself or from its file."""
    model = read_model(as_path(value)) if isinstance(value, str | os.PathLike) else value
    if not isinstance(model, kind):
        raise InputError(f"This is no {kind.__name__}; give a model that this method's train made.")
    return model


def read_model(path: Path) -> Any:
    """The model in a file."""
    variables = mat.read_mat(path)
    for value in filter(is_model, variables.values()):
        return model_from_struct(value, path)
    raise FileError(f"{path.name} holds {mat.describe(variables)} and no model; train one first.")


def model_from_struct(value: Any, path: Path) -> Model:
    """A model from its struct."""
    fields = _unpacked(value)
    mat.check_version(path, fields.get("formatVersion"))
    try:
        return _KINDS[fields["kind"]](_upgraded(fields))
    except (LookupError, TypeError, ValueError) as error:
        detail = str(error).rstrip(".")
        raise FileError(
            f"The model in {path.name} is damaged ({detail}); train it again."
        ) from error


def _upgraded(fields: dict[str, Any]) -> dict[str, Any]:
    """The fields with those that older format versions lack, such that no answer changes."""
    if fields["kind"] == "braking classifier":
        return {"roughness": np.full_like(ALWAYS_SMOOTH, NO_LIMIT), **fields}
    if fields["kind"] != "soft sensor":
        return {"ranges": None, **fields}
    inputs = np.size(fields["inputScale"]) // 2
    signals = inputs * (1 + TIME_CONSTANTS.size * (fields["variant"] == "best"))
    zeros = np.zeros(inputs + signals)
    any_activity = Activity(np.eye(signals), 0.0, zeros, zeros, zeros + NO_LIMIT)
    upgraded = {"units": None, "activity": any_activity._asdict(), **fields}
    if "domain" not in fields:
        upgraded["domain"] = _domain_of_version_1(fields, inputs)
    return upgraded


def _domain_of_version_1(sensor: dict[str, Any], inputs: int) -> dict[str, Any]:
    """The ranges of the kernel's landmarks, which are training samples, or else ±4 deviations."""
    mean, deviation = arguments.shaped(sensor["inputScale"], "inputScale", 2, inputs)
    seen = np.array([[-4], [4]]) if sensor["kpca"] is None else sensor["kpca"]["landmarks"]
    rows = mean + deviation * seen[:, :inputs]
    ranges = Ranges.around(rows.min(axis=0), rows.max(axis=0))
    return {"ranges": np.array(ranges), "centres": None, "radius": 0.0}


def _unpacked(value: Any) -> Any:
    if mat.is_struct(value):
        return {name: _unpacked(field) for name, field in mat.record(value).items()}
    is_array = getattr(value, "size", 0) > 0 and value.dtype.kind in "fiub"
    return value if is_array else mat.plain(value)
