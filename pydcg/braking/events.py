"""Braking events: where the pedal leaves its rest, and what it does next."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pydcg._core import arguments
from pydcg._core.arrays import Floats, Ints
from pydcg._core.compiled import kernel
from pydcg._core.errors import InputError
from pydcg._core.options import Kind, Number, Option, verb

WINDOW = 0.5  # A longer window errs less, and decides later [s].
_ONSET = 0.04  # Braking begins at this share of the signal's range.
RELEASE = 0.25  # Below this share of the onset, the pedal counts as released.

Pedal = Annotated[
    ArrayLike,
    Option(
        "Evenly spaced samples of pedal travel, voltage or pressure, which rises with braking.",
        Kind(lambda pedal: arguments.finite_vector(pedal, "The pedal signal")),
    ),
]
SampleTime = Annotated[float, Option("The time between samples.", Number(1e-4, 1), "s")]
Window = Annotated[float, Option("How much of each event a decision sees.", Number(0), "s")]


class Trigger(NamedTuple):
    """The pedal's value at rest, and how far above it braking begins, in the signal's own unit."""

    rest: float
    onset: float


class Events(NamedTuple):
    """The braking events of a signal, as `find_events` returns them.

    Attributes:
        starts: The index of each event's first sample.
        windows: Events × samples: the pedal above its rest from there, in the signal's unit.
        ts: The time between samples [s].
        trigger: The pedal's value at `rest`, and the `onset` above it, in the signal's unit.

    Examples:
        >>> from pydcg import braking
        >>> events = braking.find_events(braking.simulate(3, seed=1).pedal, ts=0.01, window=0.5)
        >>> events.windows.shape
        (3, 51)
    """

    starts: Ints
    windows: Floats
    ts: float
    trigger: Trigger


@verb
def find_events(
    pedal: Pedal,
    ts: SampleTime,
    window: Window = WINDOW,
    trigger: Annotated[
        Trigger | None,
        Option(
            "By default the signal's resting level, and 4 % of its range or six times its noise "
            "above that.",
            python_only=True,
        ),
    ] = None,
) -> Events:
    """Find where braking begins in a pedal signal, and cut out the first moments of each event.

    Returns:
        The events whose whole window the signal holds.

    Examples:
        >>> from pydcg import braking
        >>> pedal = [0] * 50 + [10, 20, 30, 30, 30, 30] + [0] * 50
        >>> braking.find_events(pedal, ts=0.1, window=0.3).windows.tolist()
        [[10.0, 20.0, 30.0, 30.0]]
    """
    signal = np.asarray(pedal)
    size = round(arguments.number(window, "window [s]", 1.5 * ts, 5000 * ts) / ts) + 1
    trigger = trigger or _trigger_of(signal)
    starts, _ = onsets(signal, *trigger, False)
    starts = starts[starts + size <= signal.size]
    return Events(starts, signal[starts[:, None] + np.arange(size)] - trigger.rest, ts, trigger)


def _trigger_of(signal: Floats) -> Trigger:
    if signal.size < 2:
        return Trigger(0.0, 1.0)
    low, top = np.percentile(signal, [10, 99.5]).tolist()
    # The median step of white noise is 0.954 of its standard deviation.
    noise = float(np.median(np.abs(np.diff(signal)))) / 0.954
    rest = float(np.median(signal[signal <= low + 4 * noise]))
    return Trigger(rest, max(_ONSET * (top - rest), min(6 * noise, (top - rest) / 5), 1e-12))


def pooled(parts: Sequence[Events]) -> Events:
    """Join the events of several signals, to train one model on them all.

    Args:
        parts: Each signal's events, with one unit, one sample time and one window.

    Returns:
        All events in the given order, with the mean of the triggers.

    Examples:
        >>> from pydcg import braking
        >>> pedals = [braking.simulate(10, seed=seed).pedal for seed in (1, 2)]
        >>> len(braking.pooled([braking.find_events(pedal, 0.01) for pedal in pedals]).starts)
        20
    """
    if len({(part.ts, part.windows.shape[1]) for part in parts}) != 1:
        raise InputError("Give events that share one sample time and one window.")
    trigger = Trigger(*np.mean([part.trigger for part in parts], axis=0).tolist())
    starts, windows = np.hstack([p.starts for p in parts]), np.vstack([p.windows for p in parts])
    return Events(starts, windows, parts[0].ts, trigger)


@kernel
def onsets(signal: Floats, rest: float, onset: float, released: bool) -> tuple[Ints, bool]:
    """Where the signal passes the onset after having been near rest, and whether it is so now."""
    found = np.empty(signal.size, np.int64)
    count = 0
    for k in range(signal.size):
        if released and signal[k] > rest + onset:
            found[count] = k
            count += 1
            released = False
        released = released or signal[k] < rest + RELEASE * onset
    return found[:count], released
