"""Fitting predictors. Only this step needs scikit-learn."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any

import numpy as np

from pydcg._core import arguments
from pydcg._core.arrays import Floats
from pydcg._core.errors import InputError
from pydcg._core.options import Choice, Flag, Group, Option, Seed, Whole, refuse_unused, verb
from pydcg._core.ranges import Ranges
from pydcg.prediction.augmentation import varied_windows
from pydcg.prediction.markov import MarkovPredictor
from pydcg.prediction.neural import BestPredictor, PaperPredictor, error_size
from pydcg.prediction.perceptron import Network
from pydcg.prediction.predictor import MAX_HORIZON, Predictor
from pydcg.prediction.samples import checked_trips, windows
from pydcg.trips.trip import Trip

MODELS = ("best", "fnn", "markov")
_EPOCHS = {"best": 40, "fnn": 300}
_PAST = 15  # How far best looks back [s]. A longer past fitted the validation trips worse.
_MOST_WINDOWS = 300_000  # More windows train a little better, and take longer in proportion.
_RATE_STAGES = (1, 0.5, 0.2, 0.06, 0.015)  # The learning rate in turn, as shares of the first.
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
        return _paper(trips, horizon, slope, epochs, seed)
    if validation is None:
        if len(trips) < 2:
            raise InputError("The model best needs two trips, one of them for its intervals.")
        aside = range(min(_HELD_OUT, len(trips)) // 2, len(trips), _HELD_OUT)
        validation = [trips[k] for k in aside]
        trips = [trip for k, trip in enumerate(trips) if k not in aside]
    return _best(trips, validation, horizon, slope, epochs, seed)


def _paper(trips: list[Trip], horizon: int, slope: bool, epochs: int, seed: int) -> PaperPredictor:
    data = windows(trips, horizon, horizon, _MOST_WINDOWS)
    inputs = np.hstack([data.history, data.past_grade][: 1 + slope])
    outputs = [data.future, data.future_grade][: 1 + slope]
    hidden = 40 if slope else 20
    options = {"hidden_layer_sizes": (hidden, hidden), "batch_size": 1400, "alpha": 0.0}
    mixing = np.eye(inputs.shape[1])
    network = _trained(inputs, mixing, outputs, [0.001], epochs, seed, options, _deviation)
    return PaperPredictor(network, slope, _ranges_of(trips, slope))


def _best(
    trips: list[Trip], validation: Sequence[Trip], horizon: int, slope: bool, epochs: int, seed: int
) -> BestPredictor:
    rng = np.random.default_rng(seed)
    data = varied_windows(trips, _PAST, horizon, _MOST_WINDOWS, rng)
    # The latest value, its changes, and the latest higher differences, which show what begins.
    identity = np.eye(_PAST)
    higher = [np.diff(identity, order)[:, -3:] for order in range(2, 7)]
    mixing = np.hstack([identity[:, -1:], np.diff(identity), *higher])
    rates = [0.003 * share for share in _RATE_STAGES]

    def learned(
        inputs: Floats, mixing: Floats, outputs: Floats, width: int, epochs: int
    ) -> Network:
        options = {"hidden_layer_sizes": (width, width), "batch_size": 256, "alpha": 0.03}
        return _trained(inputs, mixing, [outputs], rates, epochs, seed, options, _usual_size)

    def of_changes(
        inputs: Floats, mixing: Floats, future: Floats, width: int, epochs: int
    ) -> Network:
        return _plus_latest(learned(inputs, mixing, future - inputs[:, -1:], width, epochs))

    speed = of_changes(data.history, mixing, data.future, 94, epochs)
    errors = data.future - speed(data.history, 0.0)
    spread = learned(data.history, mixing, np.sqrt(np.abs(errors)), 48, epochs // 4)
    held = varied_windows(checked_trips(validation), _PAST, horizon, _MOST_WINDOWS, rng)
    ratios = (held.future - speed(held.history, 0.0)) / error_size(spread, held.history)
    grade = None
    if slope:
        both = np.hstack([data.history, data.past_grade])
        grade = of_changes(both, np.kron(np.eye(2), mixing), data.future_grade, 46, epochs // 2)
    quantiles = np.quantile(ratios, [0.05, 0.95], axis=0)
    return BestPredictor(speed, spread, quantiles, grade, _ranges_of(trips, slope))


def _ranges_of(trips: list[Trip], slope: bool) -> Ranges:
    return Ranges.of(np.array([trip.speed, trip.grade][: 1 + slope]).T for trip in trips)


def _deviation(columns: Floats) -> Floats:
    return np.asarray(columns.std(axis=0))


def _usual_size(columns: Floats) -> Floats:
    """Like the standard deviation, but the noisiest copies do not drown the trips' fine detail."""
    return np.asarray(np.quantile(np.abs(columns), 0.68, axis=0))


def _trained(
    inputs: Floats,
    mixing: Floats,
    quantities: list[Floats],
    rates: list[float],
    epochs: int,
    seed: int,
    options: dict[str, Any],
    size_of: Callable[[Floats], Floats],
) -> Network:
    """Train on `inputs @ mixing`, scaled by `size_of`, and fold all scaling into the weights."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPRegressor
    from threadpoolctl import threadpool_limits

    features = inputs @ mixing
    # A feature that hardly varies would need weights beyond single precision.
    smallest = 1e-4 * inputs.std(axis=0) @ np.abs(mixing) + 1e-9
    centre = features.mean(axis=0)
    scale = np.maximum(size_of(features - centre), smallest)
    # One scale for each quantity, so that the loss stays its mean squared error over the steps.
    size = np.hstack([np.full(part.shape[1], part.std().clip(1e-9)) for part in quantities])
    outputs = np.hstack(quantities)
    offset = outputs.mean(axis=0)
    x, y = (
        ((features - centre) / scale).astype(np.float32),
        ((outputs - offset) / size).astype(np.float32),
    )
    options = options | {"batch_size": min(options["batch_size"], len(x))}
    model = MLPRegressor(
        warm_start=True, n_iter_no_change=10**6, random_state=np.random.RandomState(seed), **options
    )
    # Batches are small: more threads only wait for each other, and would change the rounding.
    with (
        threadpool_limits(1),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        for rate in rates:
            model.set_params(learning_rate_init=rate, max_iter=max(epochs // len(rates), 1))
            model.fit(x, y if y.shape[1] > 1 else y.ravel())
    (w1, w2, w3), (b1, b2, b3) = model.coefs_, model.intercepts_
    first = mixing @ (w1 / scale[:, None]), b1 - (centre / scale) @ w1
    return Network([first, (w2, b2), (w3 * size, b3 * size + offset)])


def _plus_latest(network: Network) -> Network:
    """The network with its last input added to each output, by two more units in each layer."""
    (w1, b1), (w2, b2), (w3, b3) = network.layers
    signs = np.array([1.0, -1.0])
    w1 = np.hstack([w1, np.outer(np.eye(len(w1))[-1], signs)])
    w2 = np.pad(w2, (0, 2))
    w2[-2:, -2:] = np.eye(2)
    w3 = np.vstack([w3, np.outer(signs, np.ones(b3.size))])
    return Network([(w1, np.pad(b1, (0, 2))), (w2, np.pad(b2, (0, 2))), (w3, b3)])
