"""Simulated pedal travel. Its numbers are assumptions, not measurements; see `docs/braking.md`."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pydcg._core import arguments
from pydcg._core.arrays import Floats
from pydcg._core.options import Option, Seed, Whole, verb
from pydcg.braking.classifier import Classes, Classifier
from pydcg.braking.events import WINDOW, Events, Trigger, find_events
from pydcg.braking.monitor import CLASSES

TS = 0.01  # [s]
_SLOT = 4.0  # The time from one application to the next [s].
_DEPTH = np.array([22.0, 42.0, 78.0])  # How far each class presses the pedal [% of travel].
_RISE = np.array([0.9, 0.55, 0.22])  # How long each class takes to get there [s].
_BETWEEN_DRIVERS, _WITHIN_DRIVER = 0.25, 0.15  # The log-normal spread of depth and of rise time.
_NOISE = 0.4  # The sensor's standard deviation [% of travel].
_TREMOR = 0.02  # The foot trembles by this share of the present travel.
_TRIGGER = Trigger(0.0, 3.0)


class SimulatedDriver(NamedTuple):
    """Pedal travel [%] every `TS`, and the intention behind each application."""

    pedal: Floats
    intentions: NDArray[np.str_]

    def labelled(self, window: float = WINDOW) -> tuple[Events, NDArray[np.str_]]:
        """The events that are found in the signal, and the intention behind each."""
        events = find_events(self.pedal, TS, window, _TRIGGER)
        return events, self.intentions[(events.starts * TS // _SLOT).astype(int)]

    def columns(self) -> dict[str, Floats]:
        """The signal as a log would hold it."""
        return {"time_s": np.arange(self.pedal.size) * TS, "simulated_pedal_pct": self.pedal}


@verb
def simulate(
    applications: Annotated[int, Option("How often the driver brakes.", Whole(1, 100_000))] = 60,
    classes: Classes = Classifier.classes,
    seed: Seed = None,
) -> SimulatedDriver:
    """Simulate one driver, whose habits the seed draws, braking every 4 s with random intentions.

    The depths and rise times are assumptions, not measurements.

    Returns:
        `pedal`, the travel every 0.01 s [%], and the `intentions` behind the applications.
        `labelled(window)` gives the events with the intention of each.

    Examples:
        >>> from pydcg import braking
        >>> driver = braking.simulate(applications=5, seed=1)
        >>> driver.pedal.size, driver.intentions.size
        (2000, 5)
    """
    rng = np.random.default_rng(arguments.seed_or_new(seed))
    kinds = rng.integers(classes, size=applications)
    habit = rng.lognormal(0, _BETWEEN_DRIVERS, (2, 1))
    factors = habit * rng.lognormal(0, _WITHIN_DRIVER, (2, applications))
    depth, rise = (np.array([_DEPTH[kinds], _RISE[kinds]]) * factors)[..., None]
    time = np.arange(0, _SLOT, TS) - 0.5

    def least_jerk(share: Floats) -> Floats:
        share = share.clip(0, 1)
        return share**3 * (10 - 15 * share + 6 * share**2)

    travel = np.minimum(depth, 100) * least_jerk(time / rise) * (1 - least_jerk((time - 2.6) / 0.4))
    tremor = np.sin(2 * np.pi * (rng.uniform(6, 10) * time + rng.random((applications, 1))))
    pedal = travel * (1 + _TREMOR * tremor) + rng.normal(0, _NOISE, travel.shape)
    return SimulatedDriver(pedal.ravel(), np.array(CLASSES)[kinds])
