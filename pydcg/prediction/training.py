"""The verb that fits a predictor, and its options."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from pydcg._core import arguments
from pydcg._core.errors import InputError
from pydcg._core.options import Choice, Flag, Group, Option, Seed, Whole, refuse_unused, verb
from pydcg.prediction.markov import MarkovPredictor
from pydcg.prediction.network_training import trained_best_predictor, trained_paper_predictor
from pydcg.prediction.predictor import MAX_HORIZON, Predictor
from pydcg.prediction.samples import checked_trips
from pydcg.trips.trip import Trip

MODELS = ("best", "fnn", "markov")
_EPOCHS = {"best": 40, "fnn": 300}
_HELD_OUT = 8  # One trip in so many is kept aside to calibrate the intervals.

Trips = Annotated[
    Sequence[Trip], Option("As `read_trips` returns them. They are resampled to 1 Hz.")
]
Epochs = Annotated[
    int | None,
    Option(
        f"A network's passes over the data; by default {_EPOCHS['best']} for best and "
        f"{_EPOCHS['fnn']} for fnn.",
        Whole(1, 100_000),
    ),
]


@dataclass(frozen=True)
class Training(Group):
    """Which predictor to fit."""

    horizon: Annotated[int, Option("How far to predict.", Whole(1, MAX_HORIZON), "s")] = 10
    model: Annotated[
        str, Option("fnn is the paper's network, and markov the paper's chain.", Choice(MODELS))
    ] = "best"
    seed: Seed = None
    _: KW_ONLY
    slope: Annotated[bool, Option("Predict the grade too.", Flag())] = False
    epochs: Epochs = None


@verb
def fit(
    trips: Trips,
    training: Training,
    *,
    validation: Annotated[
        Sequence[Trip] | None,
        Option(
            "Other trips, on which best calibrates its intervals. By default every eighth trip is "
            "kept aside for that."
        ),
    ] = None,
) -> Predictor:
    """Fit a predictor of the next `horizon` seconds of speed, and optionally of grade.

    Returns:
        A `Predictor`, which works at 1 Hz. `pydcg.save_model` keeps it, and
        `pydcg.export_function` writes a network for a controller.

    Source:
        "A Generic Prediction Approach for Optimal Control of Electrified Vehicles Using Artificial
        Intelligence", for the models `fnn` and `markov`.

    Examples:
        >>> import pydcg
        >>> trips = pydcg.generate("urban", 10, seed=1)  # standing in for measured trips
        >>> model = pydcg.prediction.fit(trips, horizon=5, seed=1, epochs=5)
        >>> model.predict([28, 29, 30]).shape
        (1, 5)
    """
    trips = checked_trips(trips)
    horizon, model, slope = training.horizon, training.model, training.slope
    if validation is not None and model != "best":
        refuse_unused(["validation"], "Only the model best has intervals to calibrate")
    if slope and any(trip.grade is None for trip in trips):
        raise InputError("Some trips have no grade; leave them out, or fit without slope.")
    if sum(trip.speed.size for trip in trips) < 300:
        raise InputError("These trips last under five minutes; give more driving to learn from.")
    if model == "markov":
        training.refuse(["epochs"], "The model markov counts the trips once")
        return MarkovPredictor.fitted(trips, horizon, slope)
    epochs, seed = training.epochs or _EPOCHS[model], arguments.seed_or_new(training.seed) % 2**32
    if model == "fnn":
        return trained_paper_predictor(trips, horizon, slope, epochs, seed)
    if validation is None:
        if len(trips) < 2:
            raise InputError("The model best needs two trips, one of them for its intervals.")
        aside = range(min(_HELD_OUT, len(trips)) // 2, len(trips), _HELD_OUT)
        validation = [trips[k] for k in aside]
        trips = [trip for k, trip in enumerate(trips) if k not in aside]
    return trained_best_predictor(trips, checked_trips(validation), horizon, slope, epochs, seed)
