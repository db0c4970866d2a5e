"""A nonlinear single-track model with three degrees of freedom."""

from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.compiled import kernel
from pydcg.trips.vehicle import GRAVITY


class Chassis(NamedTuple):
    """A car as the single-track model sees it. The defaults are those of a mid-size SUV.

    Attributes:
        mass: With its load [kg].
        inertia: About the vertical axis [kg·m²].
        front: From the centre of gravity to the front axle [m].
        rear: From the centre of gravity to the rear axle [m].
        front_stiffness: The front axle's cornering stiffness [N/rad].
        rear_stiffness: The rear axle's cornering stiffness [N/rad].
        grip: The side force at which an axle saturates, over its load [-].

    Examples:
        >>> from pydcg import estimation
        >>> on_snow = estimation.lane_change(60, estimation.Chassis(grip=0.3), seed=1)
        >>> bool(abs(on_snow["ay_mps2"]).max() < 4.5)
        True
    """

    mass: float = 1800.0
    inertia: float = 3300.0
    front: float = 1.25
    rear: float = 1.5
    front_stiffness: float = 110e3
    rear_stiffness: float = 130e3
    grip: float = 0.95


@kernel
def motion(
    car: Chassis,
    yaw_rate: float,
    sideslip: float,
    speed: float,
    steering: float,
    ax: float,
    wind: float,
) -> Floats:
    """The rates of yaw rate, sideslip and speed, and last the lateral acceleration, in SI units.

    `steering` is the road wheels' angle, and `wind` a side force that acts 0.3 m ahead of the
    centre of gravity. Left and counter-clockwise are positive.
    """
    speed = max(speed, 3.0)  # Slip angles mean nothing near standstill.
    sideways = speed * np.tan(sideslip)
    # Each axle's side force saturates at the grip times its share of the weight.
    limit_per_metre = car.grip * car.mass * GRAVITY / (car.front + car.rear)
    front_limit, rear_limit = limit_per_metre * car.rear, limit_per_metre * car.front
    front_slip = steering - np.arctan((sideways + car.front * yaw_rate) / speed)
    rear_slip = -np.arctan((sideways - car.rear * yaw_rate) / speed)
    front_force = front_limit * np.tanh(car.front_stiffness * front_slip / front_limit)
    rear_force = rear_limit * np.tanh(car.rear_stiffness * rear_slip / rear_limit)
    front_force *= np.cos(steering)

    ay = (front_force + rear_force + wind) / car.mass
    speed_rate = ax + sideways * yaw_rate
    sideways_rate = ay - speed * yaw_rate
    rates = np.empty(4)
    rates[0] = (car.front * front_force - car.rear * rear_force + 0.3 * wind) / car.inertia
    rates[1] = (sideways_rate * speed - sideways * speed_rate) / (speed**2 + sideways**2)
    rates[2] = speed_rate
    rates[3] = ay
    return rates
