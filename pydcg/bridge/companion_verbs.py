"""The companion methods, under their names in the MATLAB toolbox."""

from collections.abc import Callable
from typing import Any

from pydcg.api.companions import braking, estimation, models, prediction

COMPANION_VERBS: dict[str, Callable[..., Any]] = {
    "trainPredictor": prediction.train,
    "evaluatePredictors": prediction.evaluate,
    "predict": prediction.predict,
    "trainBraking": braking.train,
    "classifyBraking": braking.classify,
    "trainEstimator": estimation.train,
    "estimate": estimation.estimate,
    "exportFunction": models.export_function,
}
