"""A simulated double lane change after ISO 3888-1, with a gust of crosswind."""

from typing import Annotated

import numpy as np

from pydcg._core import arguments
from pydcg._core.arrays import Floats
from pydcg._core.options import Number, Option, Seed, verb
from pydcg.estimation.dynamics import Chassis, motion

TS = 0.025  # The sample time of the paper [s].
INPUTS = ("steering_rad", "ax_mps2", "ay_mps2", "wheel_speed_mps")
TARGETS = ("yaw_rate_radps", "sideslip_rad", "vx_mps")
_NOISE = (0.0005, 0.05, 0.1, 0.15)  # The standard deviation of each input's noise, in its unit.
_RUN_UP, _RUN_OUT = 2.0, 2.0  # The driving before the course and after it [s].
_COURSE = 125.0  # Its parts are the entry 15, change 30, side lane 25, return 25 and exit 30 [m].
_OFFSET = 3.5  # How far the side lane lies to the left [m].
_PREVIEW = 0.55  # How far ahead the driver looks [s]. Above 20 m/s it grows with the speed.
_GUST = 1500.0  # The gust's peak side force [N].
_SUBSTEPS = 5  # The motion is integrated in so many steps for each sample.


def lane_centre(x: float) -> float:
    """The course's lateral position [m], at a distance from its first cone [m]."""
    across = np.interp(x, (15, 45, 70, 95), (0, 1, 1, 0))
    return float(_OFFSET * (1 - np.cos(np.pi * across)) / 2)


@verb
def lane_change(
    speed: Annotated[
        float, Option("The speed at entry, from which the car coasts.", Number(30, 160), "km/h")
    ] = 80.0,
    chassis: Annotated[
        Chassis | None, Option("By default a mid-size SUV.", python_only=True)
    ] = None,
    seed: Seed = None,
) -> dict[str, Floats]:
    """Simulate a double lane change with a gust of crosswind.

    The seed draws the sensors' noise, and the gust's time and side.

    Returns:
        Columns with a row every 0.025 s, each named with its unit: `time_s`; the place `x_m` and
        `y_m`; the noisy sensors `steering_rad`, `ax_mps2`, `ay_mps2` and `wheel_speed_mps`; and
        the true `yaw_rate_radps`, `sideslip_rad` and `vx_mps`.

    Source:
        The course is that of ISO 3888-1, without its cones.

    Examples:
        >>> from pydcg import estimation
        >>> run = estimation.lane_change(speed=72, seed=1)
        >>> float(run["vx_mps"][0])
        20.0
    """
    car, rng = chassis or Chassis(), np.random.default_rng(arguments.seed_or_new(seed))
    entry = speed / 3.6
    time = np.arange(0, _RUN_UP + _COURSE / entry + _RUN_OUT, TS)
    gust_side = rng.choice([-1, 1])
    gust_time = rng.uniform(_RUN_UP, time[-1] - _RUN_OUT)
    gust = _GUST * gust_side * np.exp(-np.square((time - gust_time) / 0.4))
    # The state is the yaw rate, the sideslip and the speed.
    state, x, y, heading, steering = np.array([0, 0, entry]), -_RUN_UP * entry, 0.0, 0.0, 0.0
    rows = []
    for wind in gust.tolist():
        ahead = max(_PREVIEW * state[2], _PREVIEW * state[2] ** 2 / 20)
        curvature = 2 * (lane_centre(x + ahead) - y - ahead * np.sin(heading)) / ahead**2
        steering += 0.4 * ((car.front + car.rear + 0.002 * state[2] ** 2) * curvature - steering)
        ax = -0.15 * (x > 0) - 3e-4 * state[2] ** 2 * (x > 0)
        for substep in range(_SUBSTEPS):
            rates = motion(car, state[0], state[1], state[2], steering, ax, wind)
            if substep == 0:
                rows.append((x, y, steering, ax, rates[3], state[2], *state))
            step = TS / _SUBSTEPS
            driven = step * state[2] / np.cos(state[1])
            x, y = x + driven * np.cos(heading + state[1]), y + driven * np.sin(heading + state[1])
            heading, state = heading + step * state[0], state + step * rates[:3]
    table = np.array(rows)
    table[:, 2:6] += rng.normal(0, _NOISE, (time.size, len(INPUTS)))
    return {"time_s": time, **dict(zip(("x_m", "y_m", *INPUTS, *TARGETS), table.T, strict=True))}
