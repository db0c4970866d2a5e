"""What the MATLAB toolbox can call, under its names there."""

import functools
import platform
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from pydcg import api, braking, prediction
from pydcg.braking.events import WINDOW
from pydcg.estimation import SoftSensor
from pydcg.formats.cycles_file import as_cycles
from pydcg.formats.exports import signal_struct
from pydcg.formats.matlab_session import toolbox_folder
from pydcg.formats.model_file import as_model
from pydcg.measures.states import KMH
from pydcg.prediction.networks import BestPredictor
from pydcg.version import __version__


def _about() -> dict[str, str]:
    return {
        "version": __version__,
        "pythonVersion": platform.python_version(),
        "python": sys.executable,
        "toolbox": str(toolbox_folder()),
    }


def _signals(cycles: Any) -> list[dict[str, Any]]:
    """Each cycle's speed [m/s] and grade as Simulink's structs."""
    return [
        {
            "speed": signal_struct(c.time, c.speed / KMH),
            "grade": signal_struct(c.time, np.zeros(c.speed.size) if c.grade is None else c.grade),
        }
        for c in as_cycles(cycles)
    ]


def _reading_trips(verb: Callable[..., Any]) -> Callable[..., Any]:
    """The verb, for which MATLAB's `inputData` or a path stands in for a list of trips."""

    @functools.wraps(verb)
    def on_source(trips: Any, **options: Any) -> Any:
        return verb(api.read_trips(trips), **options)

    return on_source


def _predict(model: Any, history: Any, grade: Any = None, vehicle: Any = None) -> dict[str, Any]:
    predictor = as_model(model, prediction.Predictor)
    result = {"speed": predictor.predict(history, grade)}
    if isinstance(predictor, BestPredictor):
        result["low"], result["high"] = predictor.predict_interval(history)
    if predictor.has_slope and grade is not None:
        result["grade"] = predictor.predict_grade(history, grade)
    return {**result, **predictor.predict_demand(history, vehicle, grade)._asdict()}


def _train_braking(
    pedal: Any,
    ts: float,
    labels: Any = None,
    window: float = WINDOW,
    classes: int = braking.Classifier.classes,
    features: str = braking.Classifier.features,
    adapt: bool = braking.Classifier.adapt,
) -> braking.Classifier:
    events = braking.find_events(pedal, ts, window)
    return braking.Classifier(classes, features, adapt).fit(events, labels)


def _classify_braking(model: Any, pedal: Any) -> dict[str, Any]:
    classifier = as_model(model, braking.Classifier)
    events = classifier.events(pedal)
    return {"start": events.starts + 1, "intention": classifier.predict(events).tolist()}


def _train_estimator(
    inputs: Any,
    targets: Any,
    ts: float,
    lengths: Any = None,
    variant: str = SoftSensor.variant,
    hidden: int = SoftSensor.hidden,
    updates: int = SoftSensor.updates,
    seed: int | None = None,
) -> SoftSensor:
    return SoftSensor(ts, variant, hidden, updates, seed).fit(inputs, targets, lengths)


def _estimate(model: Any, inputs: Any) -> Any:
    return as_model(model, SoftSensor).predict(inputs)


VERBS: dict[str, Callable[..., Any]] = {
    "about": _about,
    "signals": _signals,
    "readTrips": api.read_trips,
    "characteristics": api.characteristics,
    "fit": api.fit,
    "merge": api.merge,
    "loadTPM": api.load_tpm,
    "generate": api.generate,
    "export": api.export,
    "checkRde": api.check_rde,
    "checkRealism": api.check_realism,
    "energy": api.energy,
    "calibrateFuel": api.calibrate_fuel,
    "representativeCycle": api.representative_cycle,
    "safdDifference": api.safd_difference,
    "fuelAnalysis": api.fuel_analysis,
    "trainPredictor": _reading_trips(prediction.fit),
    "evaluatePredictors": _reading_trips(prediction.evaluate),
    "predict": _predict,
    "trainBraking": _train_braking,
    "classifyBraking": _classify_braking,
    "trainEstimator": _train_estimator,
    "estimate": _estimate,
    "compare": api.compare,
    "report": api.report,
}
