"""A walk whose states match the trips' SAFD on any grid, their energy and their characteristics."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from pydcg.cycles.length import step_range
from pydcg.cycles.representative.cruising import unsteadiness
from pydcg.cycles.representative.grids import STATE_GRIDS, weight
from pydcg.cycles.space import StateSpace
from pydcg.measures.energy import REFERENCE_VEHICLES, tractive_force
from pydcg.measures.safd import Bins
from pydcg.measures.variables import LENGTH_FREE
from pydcg.sampling.searching.annealing import Annealing
from pydcg.sampling.task import Feature, Mismatch, Quantile, Ratio, Statistic, Sum, Target, value_of
from pydcg.trips.vehicle import Vehicle

_WORK = 3.7e8  # The work for a cycle of `_USUAL_STEPS` [steps]. More comes closer.
_USUAL_STEPS = 1400
# The rising pressure, for each second and each percent of difference. More freezes a walk early.
_PRESSURES = (0.01, 0.08, 1.2)
# The share by which energy per km may miss. It leaves room for vehicles between those aimed at.
_ENERGY_TOLERANCE = 0.004
_MEAN_TOLERANCE = 0.01  # The share by which a characteristic may miss.
# Misses by these shares weigh as much as one percent of SAFD difference.
_ENERGY_SPREAD, _MEAN_SPREAD = 0.07, 1.0
_QUANTILE_SPREAD = 0.05  # So does this share of the time on the wrong side of a quantile.
# So does a miss by this share of the duration, in each attempt in turn.
_LENGTH_SPREADS = (2e-2, 2e-3, 2e-4, 2e-5)


def matching(space: StateSpace, duration: float, vehicle: Vehicle | None) -> Iterator[Annealing]:
    """Samplers of such walks for a duration [s], which hold ever more strictly to that."""
    fewest, most = step_range(duration, space.grid.ts)
    steps = (fewest + most) / 2
    targets = [
        *_distribution(space, steps),
        *_energies(space),
        _balance(space),
        *_characteristics(space, steps),
        *space.limits_of(vehicle),
    ]
    pressures = [pressure * duration for pressure in _PRESSURES]
    flaw = partial(unsteadiness, space.velocity, space.grid.ts)
    for spread in _LENGTH_SPREADS:
        length = Target("duration", Sum(), fewest, most, spread * steps)
        task = space.task(space.first_stop(fewest), [length, *targets], steps, may_wait=True)
        yield Annealing(task, pressures, _WORK * (steps / _USUAL_STEPS) ** 0.5, flaw)


def _distribution(space: StateSpace, steps: float) -> Iterator[Target]:
    """Together, these weigh as the mean SAFD difference over the grids, in percent."""
    reach = space.velocity.max(), np.abs(space.acceleration).max()
    for grid in STATE_GRIDS:
        places = Bins(*grid[:3], *reach).of(space.velocity, space.acceleration)
        expected = np.bincount(places, steps * space.shares).astype(float)
        mismatch = Mismatch(Feature(f"bins {grid}", places), expected)
        yield Target("SAFD", mismatch, high=0, spread=1 / weight(expected, STATE_GRIDS))


def _energies(space: StateSpace) -> Iterator[Target]:
    for number, vehicle in enumerate(REFERENCE_VEHICLES):
        work = tractive_force(vehicle, space.velocity, space.acceleration) * space.kilometres.values
        per_km = Ratio(Feature(f"traction {number}", work), space.kilometres)
        usual = value_of(per_km, space.shares)
        yield _near("energy", per_km, usual, _ENERGY_TOLERANCE, _ENERGY_SPREAD)


def _balance(space: StateSpace) -> Target:
    """Speed that is gained in states of zero acceleration costs energy that no state shows."""
    power = space.velocity * space.acceleration
    usual, size = (float((values * space.shares).sum()) for values in (power, np.abs(power)))
    margin = _ENERGY_TOLERANCE * size
    mean = Ratio(Feature("inertial power", power))
    return Target("energy", mean, usual - margin, usual + margin, _ENERGY_SPREAD * size)


def _characteristics(space: StateSpace, steps: float) -> Iterator[Target]:
    stops = steps * float(space.shares[space.arriving].sum())
    for name in LENGTH_FREE:
        half_a_stop = 0.5 / stops if name == "nrOfStopsPerKm" else 0.0
        tolerance = max(_MEAN_TOLERANCE, half_a_stop)
        yield _near(name, space.variable(name), space.usual(name), tolerance, _MEAN_SPREAD)


def _near(name: str, statistic: Statistic, usual: float, tolerance: float, spread: float) -> Target:
    """The target of lying within a share of the trips' own value."""
    size = max(abs(usual), 1e-9)
    spread = _QUANTILE_SPREAD if isinstance(statistic, Quantile) else spread * size
    return Target(name, statistic, usual - tolerance * size, usual + tolerance * size, spread)
