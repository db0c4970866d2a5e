"""Training the two predictors that are networks. Only this module needs scikit-learn."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.ranges import Ranges
from pydcg.prediction.augmentation import varied_windows
from pydcg.prediction.neural import BestPredictor, PaperPredictor, error_size
from pydcg.prediction.perceptron import Network
from pydcg.prediction.samples import windows
from pydcg.trips.trip import Trip

_PAST = 15  # How far best looks back [s]. A longer past fitted the validation trips worse.
_MOST_WINDOWS = 300_000  # More windows train a little better, and take longer in proportion.


@dataclass(frozen=True)
class _Settings:
    """How one network is trained.

    Attributes:
        units: The size of each of the two hidden layers.
        penalty: The weight of the L2 penalty.
        learning_rates: One for each stage. The stages share the epochs equally.
        size_of: Gives the size by which each centred feature is divided.
    """

    units: int
    epochs: int
    seed: int
    batch_size: int
    penalty: float
    learning_rates: Sequence[float]
    size_of: Callable[[Floats], Floats]


def trained_paper_predictor(
    trips: list[Trip], horizon: int, slope: bool, epochs: int, seed: int
) -> PaperPredictor:
    """The model `fnn`."""
    data = windows(trips, horizon, horizon, _MOST_WINDOWS)
    inputs = np.hstack([data.history, data.past_grade]) if slope else data.history
    outputs = [data.future, data.future_grade] if slope else [data.future]
    settings = _Settings(
        units=40 if slope else 20,
        epochs=epochs,
        seed=seed,
        batch_size=1400,
        penalty=0.0,
        learning_rates=[0.001],
        size_of=lambda features: features.std(axis=0),
    )
    network = _trained(inputs, np.eye(inputs.shape[1]), outputs, settings)
    return PaperPredictor(network, slope, _ranges_of(trips, slope))


def trained_best_predictor(
    trips: list[Trip], validation: list[Trip], horizon: int, slope: bool, epochs: int, seed: int
) -> BestPredictor:
    """The model `best`, with intervals that are calibrated on the `validation` trips."""
    rng = np.random.default_rng(seed)
    data = varied_windows(trips, _PAST, horizon, _MOST_WINDOWS, rng)
    to_features = _differences()
    settings = _Settings(
        units=94,
        epochs=epochs,
        seed=seed,
        batch_size=256,
        penalty=0.03,
        learning_rates=[0.003 * share for share in (1, 0.5, 0.2, 0.06, 0.015)],
        # Unlike the standard deviation, this keeps the noisiest copies from hiding fine detail.
        size_of=lambda features: np.quantile(np.abs(features), 0.68, axis=0),
    )
    speed = _trained_on_changes(data.history, to_features, data.future, settings)

    root_errors = np.sqrt(np.abs(data.future - speed(data.history, 0.0)))
    for_spread = replace(settings, units=48, epochs=epochs // 4)
    spread = _trained(data.history, to_features, [root_errors], for_spread)
    unseen = varied_windows(validation, _PAST, horizon, _MOST_WINDOWS, rng)
    errors = unseen.future - speed(unseen.history, 0.0)
    quantiles = np.quantile(errors / error_size(spread, unseen.history), [0.05, 0.95], axis=0)

    grade = None
    if slope:
        both = np.hstack([data.history, data.past_grade])
        for_grade = replace(settings, units=46, epochs=epochs // 2)
        features_of_both = np.kron(np.eye(2), to_features)
        grade = _trained_on_changes(both, features_of_both, data.future_grade, for_grade)
    return BestPredictor(speed, spread, quantiles, grade, _ranges_of(trips, slope))


def _differences() -> Floats:
    """The matrix that gives a history's last value, its changes, and its last higher differences.

    The higher differences show early that an acceleration or a braking begins.
    """
    identity = np.eye(_PAST)
    higher = [np.diff(identity, order)[:, -3:] for order in range(2, 7)]
    return np.hstack([identity[:, -1:], np.diff(identity), *higher])


def _ranges_of(trips: list[Trip], slope: bool) -> Ranges:
    return Ranges.of(np.array([t.speed, t.grade] if slope else [t.speed]).T for t in trips)


def _trained_on_changes(
    inputs: Floats, to_features: Floats, future: Floats, settings: _Settings
) -> Network:
    """A network that learns the change from its last input, and gives the future values."""
    network = _trained(inputs, to_features, [future - inputs[:, -1:]], settings)
    # Two more units in each layer carry the last input to the outputs: one for each of its signs.
    (w1, b1), (w2, b2), (w3, b3) = network.layers
    signs = np.array([1.0, -1.0])
    w1 = np.hstack([w1, np.outer(np.eye(len(w1))[-1], signs)])
    w2 = np.pad(w2, (0, 2))
    w2[-2:, -2:] = np.eye(2)
    w3 = np.vstack([w3, np.outer(signs, np.ones(b3.size))])
    return Network([(w1, np.pad(b1, (0, 2))), (w2, np.pad(b2, (0, 2))), (w3, b3)])


def _trained(
    inputs: Floats, to_features: Floats, quantities: list[Floats], settings: _Settings
) -> Network:
    """Train on the features `inputs @ to_features`, and fold all scaling into the weights."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPRegressor
    from threadpoolctl import threadpool_limits

    features = inputs @ to_features
    centre = features.mean(axis=0)
    # A feature that hardly varies would need weights beyond single precision.
    smallest = 1e-4 * inputs.std(axis=0) @ np.abs(to_features) + 1e-9
    scale = np.maximum(settings.size_of(features - centre), smallest)
    scaled_features = ((features - centre) / scale).astype(np.float32)

    # Each quantity has one scale, so that the loss stays its mean squared error over the steps.
    size = np.hstack([np.full(part.shape[1], part.std().clip(1e-9)) for part in quantities])
    outputs = np.hstack(quantities)
    offset = outputs.mean(axis=0)
    targets = ((outputs - offset) / size).astype(np.float32)

    model = MLPRegressor(
        hidden_layer_sizes=(settings.units, settings.units),
        alpha=settings.penalty,
        batch_size=min(settings.batch_size, len(features)),
        max_iter=max(settings.epochs // len(settings.learning_rates), 1),
        warm_start=True,
        n_iter_no_change=10**6,
        random_state=np.random.RandomState(settings.seed),
    )
    # The batches are small, so more threads would only wait for each other and change the rounding.
    with (
        threadpool_limits(1),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        for rate in settings.learning_rates:
            model.set_params(learning_rate_init=rate)
            model.fit(scaled_features, targets if targets.shape[1] > 1 else targets.ravel())
    (w1, w2, w3), (b1, b2, b3) = model.coefs_, model.intercepts_
    first = to_features @ (w1 / scale[:, None]), b1 - (centre / scale) @ w1
    return Network([first, (w2, b2), (w3 * size, b3 * size + offset)])
