"""Driving a speed trace within a vehicle's limits and a road's.

The driver wants the trace's speed at each place, and takes longer where that cannot be had.
So the distance, the places of the stops and the hills all stay as they are.
"""

import math
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.compiled import lean_kernel, subroutine
from pydcg._core.errors import InputError
from pydcg.cycles.length import MAX_STEPS
from pydcg.measures.energy import is_drivable, midpoints
from pydcg.measures.states import KMH
from pydcg.measures.sums import RoadLoad, road_load
from pydcg.trips.grade import positions
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import GRAVITY, Vehicle

# The driver reacts only when the vehicle lies further than this off the trace's place [m].
_LEEWAY = 1.0
_PLANNED_GRIP = 0.95  # Braking is planned with this share of the grip, so that some is left.
# The share of each limit that is used, so that an export's rounding stays within the limit.
_INSIDE = 1 - 1e-5
_CRAWL = 0.3  # A vehicle that cannot get past this speed is stuck [m/s].
# The speed at a limit is found by halving its range this often, so to within a billionth.
_HALVINGS = 30
_SHORTEST_BASE = 0.5  # The shortest road over which a grade is measured [m].


class Caps(NamedTuple):
    """What a road allows, at places along it.

    Attributes:
        place: [m]
        speed: The highest one [km/h]. Its square changes evenly from place to place.
        height: [m]; None where the road says nothing of hills.
        power: The most that its drivers use [kW], if the vehicle has no limit of its own.
        launch, braking: The sizes of their hardest acceleration and deceleration [m/s²].
    """

    place: Floats
    speed: Floats
    height: Floats | None
    power: float
    launch: float
    braking: float


class _Wish(NamedTuple):
    """The drive that the driver wants, in m and s. Its speed changes evenly between these times."""

    time: Floats
    place: Floats
    speed: Floats


class _Limits(NamedTuple):
    """A vehicle's weight [N], its largest wheel force [N] and its largest power [W]."""

    weight: float
    force: float
    power: float


def driven(trace: Trip, vehicle: Vehicle | None, caps: Caps | None) -> tuple[Trip, float]:
    """The trace within the limits, or itself if none acts; and the time lost to the vehicle [s]."""
    if caps is None and (vehicle is None or not vehicle.has_limits or is_drivable(trace, vehicle)):
        return trace, 0.0
    vehicle, place = vehicle or trace.vehicle, positions(trace.speed, trace.ts)
    hills = _hills(trace, place, caps)
    wish = _Wish(trace.time, place, trace.speed / KMH)
    if caps is not None:
        wish = _capped(wish, caps)
    unlimited = wish.time[-1]
    wish = _lowered(wish, _possible_speed(wish, hills, vehicle))

    weight = vehicle.mass * GRAVITY
    power = vehicle.max_power or (math.inf if caps is None else caps.power)
    limits = _Limits(weight, _INSIDE * (vehicle.grip or math.inf) * weight, _INSIDE * 1000 * power)
    speed, grade = _drive_whole(wish, hills, road_load(vehicle), limits, trace.ts)
    is_level = trace.grade is None and (caps is None or caps.height is None)
    limited = Trip.unchecked(
        KMH * speed, trace.ts, trace.vehicle, None if is_level else grade, trace.name, {}
    )
    return limited, max(limited.duration - unlimited, 0.0) * vehicle.has_limits


def _hills(trace: Trip, place: Floats, caps: Caps | None) -> Floats:
    """Two rows: places [m], and the heights there [m]."""
    if caps is not None and caps.height is not None:
        return np.array([caps.place, caps.height])
    grade = np.zeros(place.size) if trace.grade is None else trace.grade
    return np.array([place, np.append(0, np.cumsum(midpoints(grade) * np.diff(place)))])


def _capped(wish: _Wish, caps: Caps) -> _Wish:
    """The wish under a road's caps, which may also dip between two of its samples."""
    squared = np.interp(caps.place, wish.place, wish.speed**2)
    between = (squared > (caps.speed / KMH) ** 2) & (caps.place < wish.place[-1])
    place, speed = caps.place[between], np.sqrt(squared[between])
    after = np.searchsorted(wish.place, place, side="right")
    mean = (wish.speed[after - 1] + speed) / 2
    time = wish.time[after - 1] + (place - wish.place[after - 1]) / mean
    added = zip(wish, (time, place, speed), strict=True)
    wish = _Wish(*(np.insert(old, after, new) for old, new in added))
    allowed = np.sqrt(np.interp(wish.place, caps.place, caps.speed**2)) / KMH
    speed = _braked(np.minimum(wish.speed, _INSIDE * allowed), caps.braking * wish.place)
    return _lowered(wish, _braked(speed[::-1], -caps.launch * wish.place[::-1])[::-1])


def _possible_speed(wish: _Wish, hills: Floats, vehicle: Vehicle) -> Floats:
    """The wished speed [m/s] under the top speed, and braking early enough for the grip."""
    speed = np.minimum(wish.speed, _INSIDE * (vehicle.max_speed or math.inf) / KMH)
    if vehicle.grip is None:
        return np.asarray(speed)
    # The work that braking can take away between the start and each place, for each kilogram.
    braking = _PLANNED_GRIP * vehicle.grip * np.diff(wish.place)
    braking += np.diff(np.interp(wish.place, *hills))
    if (braking < -1e-9).any():
        raise InputError(
            f"At {wish.place[braking.argmin()] / 1000:.2f} km the road falls too steeply to brake "
            f"with a grip of {vehicle.grip:g}; raise the vehicle's grip, or pass grade=False.",
            options=["grip", "grade"],
        )
    work = np.append(0, np.cumsum(braking)) * GRAVITY * vehicle.mass / vehicle.inertial_mass
    return _braked(speed, work)


def _braked(speed: Floats, work: Floats) -> Floats:
    """Speeds [m/s] from which braking reaches each later one. `work` is its total [J/kg]."""
    squared = np.minimum.accumulate((speed**2 + 2 * work)[::-1])[::-1] - 2 * work
    return np.asarray(np.minimum(speed, np.sqrt(np.maximum(squared, 0)) + 1e-6))


def _lowered(wish: _Wish, speed: Floats) -> _Wish:
    """The wish with lower speeds at the same places, which takes longer between them."""
    old, new = midpoints(wish.speed), midpoints(speed)
    seconds = np.diff(wish.time) * np.divide(old, new, out=np.ones_like(old), where=new > 0)
    return _Wish(np.append(0, np.cumsum(seconds)), wish.place, speed)


def _drive_whole(
    wish: _Wish, hills: Floats, load: RoadLoad, limits: _Limits, ts: float
) -> tuple[Floats, Floats]:
    """The speed [m/s] and the grade at each sample."""
    room = round(2 * wish.time[-1] / ts) + 10
    while True:
        speed, grade = np.zeros((2, room))
        count, place = _drive(wish, hills, load, limits, ts, speed, grade)
        if count < 0:
            raise InputError(
                f"At {place / 1000:.2f} km the vehicle gets stuck on a grade of "
                f"{100 * grade[-count]:.1f} %; raise its max_power or grip, or pass grade=False.",
                options=["max_power", "grip", "grade"],
            )
        if count < room:
            return speed[:count].copy(), grade[:count].copy()
        if room > MAX_STEPS:
            raise InputError(
                f"The vehicle is so slow that a cycle would have over {MAX_STEPS:,} samples; "
                "raise its max_power or max_speed.",
                options=["max_power", "max_speed"],
            )
        room *= 4


@lean_kernel
def _drive(
    wish: _Wish,
    hills: Floats,
    load: RoadLoad,
    limits: _Limits,
    ts: float,
    speed: Floats,
    grade: Floats,
) -> tuple[int, float]:
    """Fill `speed` and `grade`. Returns their number, negative if stuck, and the last place."""
    now, place, node = 0.0, 0.0, 0  # `now` is the wish's time at the vehicle's place
    grade[0] = _grade_at(hills, place, 0.0, ts)
    for k in range(1, speed.size):
        before = speed[k - 1]
        due = _without_passing_a_stop(wish, node, now, now + ts)
        node = _node_at(wish.time, due)
        wanted, wanted_place = _wished_at(wish, node, due)
        speed[k] = _nearest_possible(hills, load, limits, ts, place, before, grade[k - 1], wanted)
        place += (before + speed[k]) / 2 * ts
        grade[k] = _grade_at(hills, place, speed[k], ts)
        if speed[k] <= before < _CRAWL and speed[k] < min(wanted, _CRAWL):
            return -k, place
        if speed[k] == 0 and due >= wish.time[-1] - 1e-6:
            return k + 1, place

        # The wish waits for a vehicle that lags behind, and hurries after one that is ahead.
        lag = wanted_place - place
        if speed[k] > 0 and abs(lag) > _LEEWAY:
            due -= (lag - math.copysign(_LEEWAY, lag)) / max(wanted, speed[k])
            due = _without_passing_a_stop(wish, _node_at(wish.time, now), now, max(due, now))
        now, node = due, _node_at(wish.time, due)
    return speed.size, place


@subroutine
def _node_at(nodes: Floats, value: float) -> int:
    """The last of the rising nodes, but for the very last, that lies at or before the value."""
    low, high = 0, nodes.size - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if nodes[middle] <= value + 1e-9 else (low, middle)
    return low


@subroutine
def _without_passing_a_stop(wish: _Wish, node: int, now: float, due: float) -> float:
    """The time `due`, or that of an arrival before it."""
    for k in range(node + 1, wish.time.size):
        if wish.time[k] > due:
            return due
        if wish.speed[k] == 0 and wish.time[k] > now + 1e-6:
            return float(wish.time[k])
    return float(wish.time[-1])


@subroutine
def _wished_at(wish: _Wish, node: int, time: float) -> tuple[float, float]:
    """The speed and the place."""
    seconds, whole = time - wish.time[node], wish.time[node + 1] - wish.time[node]
    share = min(seconds / whole, 1.0) if seconds > 1e-6 else 0.0
    speed = wish.speed[node] + share * (wish.speed[node + 1] - wish.speed[node])
    return speed, wish.place[node] + (wish.speed[node] + speed) / 2 * seconds


@subroutine
def _grade_at(hills: Floats, place: float, speed: float, ts: float) -> float:
    """The mean grade over the road that a sample stands for. So samples sum to the climb."""
    half, rise = max(speed * ts, _SHORTEST_BASE) / 2, 0.0
    middle = min(max(place, half), hills[0, -1] - half)
    for side in (-1.0, 1.0):
        node = _node_at(hills[0], middle + side * half)
        run = max(hills[0, node + 1] - hills[0, node], 1e-9)
        slope = (hills[1, node + 1] - hills[1, node]) / run
        rise += side * (hills[1, node] + slope * min(middle + side * half - hills[0, node], run))
    return rise / (2 * half)


@subroutine
def _nearest_possible(
    hills: Floats,
    load: RoadLoad,
    limits: _Limits,
    ts: float,
    place: float,
    before: float,
    grade: float,
    wanted: float,
) -> float:
    """The next speed: the wanted one, or the nearest at which the wheel force is within limits."""
    speed, possible, beyond = wanted, 0.0, wanted
    direction = 0.0  # 1 where the drive is too weak, and -1 where the brakes are
    for _ in range(_HALVINGS):
        mean = (before + speed) / 2
        slope = (grade + _grade_at(hills, place + mean * ts, speed, ts)) / 2
        force = (load.drag_factor * mean + load.linear_factor) * mean
        force += load.mass * (speed - before) / ts
        force += (load.rolling_force + limits.weight * slope) / math.sqrt(1 + slope * slope)
        is_too_weak = force > limits.force or force * mean > limits.power
        if direction == 0:
            if mean == 0 or not (is_too_weak or force < -limits.force):
                return wanted
            direction = 1.0 if is_too_weak else -1.0
            possible = 0.0 if is_too_weak else before + GRAVITY * ts
        elif is_too_weak if direction > 0 else force < -limits.force:
            beyond = speed
        else:
            possible = speed
        speed = (possible + beyond) / 2
    return possible
