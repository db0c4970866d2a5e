"""Moving a speed trace's samples within their states' cells, until they lie as the trips' do.

States fix a distribution only down to their grid, and an SAFD's bins may cut through their cells.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg._core.compiled import lean_kernel, subroutine
from pydcg.cycles.representative import grids as safd_grids
from pydcg.cycles.trace import INSIDE
from pydcg.measures.cloud import Cloud
from pydcg.measures.energy import REFERENCE_VEHICLES, mean_tractive_force
from pydcg.measures.safd import Bins, bin_number
from pydcg.measures.states import KMH, Grid, to_states
from pydcg.measures.sums import RoadLoad, road_load, wheel_force
from pydcg.sampling.random import Stream, below, uniform

_GRIDS = 64  # The number of grids. More leave no edge to exploit, and cost time.
_MOVES = 400  # The moves that are tried for each sample. More come closer.
_MOST_MOVES = 1_000_000  # The most moves in all. A long cycle comes close without more.
_MOVES_PER_CALL = 25_000  # The moves between two chances to stop.
_LONGEST_RUN = 6  # The most samples that move together.
# This share of the moves sets a run to its states' velocities, as loggers of whole km/h do.
_STEADY_SHARE = 0.2
# A change in squared jerk by this share weighs as much as one percent of SAFD difference.
_JERK_SPREAD = 0.2
_ENERGY_SPREAD = 0.012  # So does a miss by this share of a vehicle's energy per km.


class _Misses(NamedTuple):
    """How a trace differs from its aims. The sum of their weighted squares is to be small.

    Attributes:
        grids: Rows of each grid's widths, offset, shape and weight.
        surplus: The samples too many in each grid's bins.
        loads: Rows of each vehicle's `RoadLoad`, the trips' mean tractive force, and a weight.
        work: Each vehicle's work beyond that force's.
    """

    grids: Floats
    surplus: Floats
    loads: Floats
    work: Floats


def settled(
    speed: Floats, grid: Grid, cloud: Cloud, rng: Stream, pause: Callable[[], object]
) -> Floats:
    """The speed [km/h] with the same states, and an SAFD closer to the cloud's on any grid."""
    misses, jerk = _misses(speed, grid, cloud), max(np.square(np.diff(speed, 2)).sum(), 1e-9)
    speed, states, spare = speed.copy(), to_states(speed, grid), np.empty(_LONGEST_RUN)
    added = 0.0
    for _ in range(min(_MOVES * speed.size, _MOST_MOVES) // _MOVES_PER_CALL + 1):
        added = _settle(speed, states, grid, misses, _JERK_SPREAD * jerk, added, rng, spare)
        pause()
    return speed


def _misses(speed: Floats, grid: Grid, cloud: Cloud) -> _Misses:
    own = Cloud.of([(speed, grid.ts)])
    reach = speed.max() + grid.vel_res, np.abs(own.acceleration).max() + grid.acc_res
    grids = [Bins(*one[:3], *reach) for one in safd_grids.trace_grids(_GRIDS)]
    count, room = speed.size - 1, max(math.prod(bins.shape) for bins in grids)
    surplus, table = np.zeros((len(grids), room)), np.empty((len(grids), 6))
    for k, bins in enumerate(grids):
        wanted = count * bins.shares(cloud)
        surplus[k, : wanted.size] = count * bins.shares(own) - wanted
        table[k] = *bins[:3], *bins.shape, safd_grids.weight(wanted, grids)
    loads, work = [], []
    for vehicle in REFERENCE_VEHICLES:
        force, found = (mean_tractive_force(vehicle, one) for one in (cloud, own))
        total = force * own.velocity.sum()
        loads.append((*road_load(vehicle), force, (_ENERGY_SPREAD * total) ** -2))
        work.append(total * (found / force - 1))
    return _Misses(table, surplus, np.array(loads), np.array(work))


@lean_kernel
def _settle(
    speed: Floats,
    states: Ints,
    grid: Grid,
    misses: _Misses,
    jerk_spread: float,
    added: float,
    rng: Stream,
    spare: Floats,
) -> float:
    """Try moves of short runs of samples, and keep those that help. Rest stays where it is.

    `added` is the squared jerk that moves have added so far. Returns it.
    """
    for _ in range(_MOVES_PER_CALL):
        first = 1 + below(rng, speed.size - 2)
        stop = min(first + 1 + below(rng, _LONGEST_RUN), speed.size - 1)
        steadies = uniform(rng) < _STEADY_SHARE
        shift = (uniform(rng) - 0.5) * KMH * grid.ts * grid.acc_res
        slowest = np.inf
        for k in range(first, stop):
            moved = states[k, 0] * grid.vel_res if steadies else speed[k] + shift
            spare[k - first], slowest = np.rint(moved * 1e7) / 1e7, min(slowest, speed[k], moved)
        jerk = added - _squared_jerk(speed, first, stop)
        _swap(speed, first, stop, spare)
        jerk += _squared_jerk(speed, first, stop)
        fits = slowest > 0 and _in_cells(speed, states, grid, first, stop)
        _swap(speed, first, stop, spare)
        if fits:
            change = _move(speed, grid, misses, first, stop, spare)
            if change + (jerk * jerk - added * added) / jerk_spread**2 < 0:
                added = jerk
            else:
                _move(speed, grid, misses, first, stop, spare)
    return added


@subroutine
def _move(
    speed: Floats, grid: Grid, misses: _Misses, first: int, stop: int, spare: Floats
) -> float:
    """Swap a run with the spare samples. Returns the change in the misses' weighted squares."""
    change = _count(speed, grid, misses, first, stop, -1.0)
    _swap(speed, first, stop, spare)
    return change + _count(speed, grid, misses, first, stop, 1.0)


@subroutine
def _swap(speed: Floats, first: int, stop: int, spare: Floats) -> None:
    for k in range(first, stop):
        speed[k], spare[k - first] = spare[k - first], speed[k]


@subroutine
def _squared_jerk(speed: Floats, first: int, stop: int) -> float:
    total = 0.0
    for k in range(max(first - 1, 1), min(stop + 1, speed.size - 1)):
        total += (speed[k - 1] - 2 * speed[k] + speed[k + 1]) ** 2
    return total


@subroutine
def _in_cells(speed: Floats, states: Ints, grid: Grid, first: int, stop: int) -> bool:
    furthest = 0.0
    for k in range(first - 1, stop):
        velocity = (speed[k + 1] + speed[k]) / 2 / grid.vel_res
        acceleration = (speed[k + 1] - speed[k]) / KMH / grid.ts / grid.acc_res
        furthest = max(furthest, abs(velocity - states[k, 0]), abs(acceleration - states[k, 1]))
    return furthest <= INSIDE + 1e-6


@subroutine
def _count(speed: Floats, grid: Grid, misses: _Misses, first: int, stop: int, sign: float) -> float:
    """Add the intervals that touch a run to the misses, or take them away."""
    change = 0.0
    for k in range(first - 1, stop):
        velocity = (speed[k + 1] + speed[k]) / 2
        acceleration = (speed[k + 1] - speed[k]) / KMH / grid.ts
        for g in range(len(misses.grids)):
            speeds, accelerations, offset, rows, columns, weight = misses.grids[g]
            place = bin_number(velocity, acceleration, speeds, accelerations, offset, rows, columns)
            change += weight * (2 * sign * misses.surplus[g, place] + 1)
            misses.surplus[g, place] += sign
        for v in range(len(misses.loads)):
            drag, rolling, mass, linear, usual, weight = misses.loads[v]
            load = RoadLoad(drag, rolling, mass, linear)
            force = max(wheel_force(velocity, acceleration, load), 0.0)
            more = sign * (force - usual) * velocity
            change += weight * more * (2 * misses.work[v] + more)
            misses.work[v] += more
    return change
