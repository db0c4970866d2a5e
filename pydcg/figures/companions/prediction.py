"""Predictions along a trip."""

import numpy as np
from matplotlib.axes import Axes

from pydcg.figures.style import ORANGE, RED, legend
from pydcg.figures.traces import plot_speed
from pydcg.prediction import Predictor, windows
from pydcg.prediction.samples import checked_trips
from pydcg.trips.trip import Trip

_SHOWN = 400  # [s]


def plot_predictions(predictor: Predictor, trip: Trip, ax: Axes | None = None) -> Axes:
    """Draw the first 400 s of a trip, with one prediction after another and any intervals.

    Args:
        predictor: A trained predictor.
        trip: A trip, a cycle or a vector of speed [km/h] at 1 Hz.
        ax: The axes to draw in. By default new ones.

    Returns:
        The axes.

    Examples:
        >>> import pydcg
        >>> from pydcg.figures import plot_predictions
        >>> *trips, unseen = pydcg.generate("urban", 10, seed=1)
        >>> ax = plot_predictions(pydcg.prediction.fit(trips, model="markov"), unseen)
        >>> ax.figure.savefig("predictions.png")
    """
    (trip,) = checked_trips([trip])
    ax = plot_speed(trip, ax)
    ax.lines[-1].set_label("Driven")
    data = windows([trip], predictor.past, 0)
    starts = np.arange(0, min(trip.speed.size, _SHOWN), predictor.horizon + 2)
    found = predictor.forecast(data.history[starts], data.past_grade[starts])
    for row, start in enumerate(starts):
        now, time = trip.speed[start], start + np.arange(predictor.horizon + 1)
        ax.plot(
            time,
            np.append(now, found["speed"][row]),
            color=ORANGE,
            marker="o",
            markevery=[0],
            markersize=3,
            label="Predicted" * (row == 0),
        )
        if "low" in found:
            low, high = (np.append(now, found[edge][row]) for edge in ("low", "high"))
            ax.fill_between(
                time, low, high, color=ORANGE, alpha=0.2, lw=0, label="90 % interval" * (row == 0)
            )
    if (outside := starts[found.get("outside", [])]).size:
        ax.plot(outside, trip.speed[outside], "x", color=RED, label="Outside the training")
    ax.set(xlim=(0, min(trip.duration, _SHOWN)), ylim=(0, 1.2 * trip.speed[:_SHOWN].max() + 1))
    legend(ax)
    return ax
