"""Predictors of speed and slope, trained on and run along measured driving."""

import re
from typing import Annotated, Any

import numpy as np

from pydcg import prediction
from pydcg._core.errors import InputError
from pydcg._core.options import Kind, Option, verb
from pydcg.api.arguments import Picture, Source, WholeDriving
from pydcg.api.companions.models import model_option
from pydcg.api.reading import trips_of
from pydcg.io.logs.options import AS_STATED, ReadingOptions
from pydcg.io.logs.sources import driven_traces
from pydcg.prediction import Predictor
from pydcg.prediction.evaluation import SCORE_HEADERS, Evaluation, Score
from pydcg.prediction.predictor import demand_of, warn_of_windows
from pydcg.prediction.training import Training
from pydcg.trips.vehicle import Vehicle, vehicle_option

__all__ = ["SCORE_HEADERS", "evaluate", "predict", "predict_log", "train"]

Model = Annotated[Predictor, model_option(Predictor)]
Car = Annotated[Vehicle | None, vehicle_option("Whose demand at the wheels to predict.")]


def _pattern(text: Any) -> re.Pattern[str]:
    try:
        return re.compile(str(text))
    except re.error as error:
        raise InputError(f"driver is no regular expression ({error}).") from error


@verb
def train(source: Source, training: Training, *, reading: ReadingOptions = AS_STATED) -> Predictor:
    """Fit a predictor on measured driving."""
    return prediction.fit(trips_of(source, reading), **vars(training))


@verb
def evaluate(
    source: Source,
    evaluation: Evaluation,
    *,
    driver: Annotated[
        re.Pattern[str] | None,
        Option(
            "A regular expression. What it matches in a trip's name is that trip's driver.",
            Kind(_pattern),
        ),
    ] = None,
    reading: ReadingOptions = AS_STATED,
) -> list[Score]:
    """Score models on trips that they were not trained on, split 60:20:20."""
    if driver is not None:
        evaluation.refuse(["drivers"], "driver takes the drivers from the trips' names")
    trips, options = trips_of(source, reading), dict(vars(evaluation))
    if driver is not None:
        matches = (driver.search(trip.name) for trip in trips)
        options["drivers"] = [found[0] if found else "other" for found in matches]
    return prediction.evaluate(trips, **options)


@verb
def predict(
    model: Model,
    history: Annotated[Any, Option("A row of past speeds for each window.", unit="km/h")],
    grade: Annotated[Any, Option("Past grades as rise over run, laid out like the speeds.")] = None,
    vehicle: Car = None,
) -> dict[str, Any]:
    """All that a model predicts, with a row for each window."""
    found = model.forecast(history, grade)
    demand = demand_of(found, history, vehicle, grade)
    if "outside" in found:
        warn_of_windows(found["outside"])
        found["outside"] = found["outside"][:, None]
    return found | demand._asdict()


@verb
def predict_log(
    model: Model,
    source: WholeDriving,
    vehicle: Car = None,
    plot: Picture = None,
    reading: ReadingOptions = AS_STATED,
) -> dict[str, Any]:
    """A table's columns: the predictions at every second, and with a vehicle its demand."""
    traces = driven_traces(source, reading)
    data = prediction.windows(traces, model.past, 0)
    found = predict(model, data.history, data.past_grade, vehicle)
    blocks = {"speed +{} s [km/h]": found["speed"]}
    if model.has_slope:
        blocks["grade +{} s [%]"] = 100 * found["grade"]
    if vehicle is not None:
        for name, unit in (("force", "N"), ("torque", "Nm"), ("power", "kW")):
            blocks[f"{name} +{{}} s [{unit}]"] = found[name]
    columns = {"time [s]": np.arange(len(data.history)), "speed [km/h]": data.history[:, -1]}
    for label, block in blocks.items():
        columns |= {label.format(step): column for step, column in enumerate(block.T, 1)}
    if "outside" in found:
        columns["outside"] = found["outside"]
    if plot is not None:
        from pydcg.figures import plot_predictions, views

        views.save(views.single(plot_predictions, model, traces[0]), plot)
    return columns
