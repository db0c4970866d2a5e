"""The 27 characteristics and MTF of a sequence of states."""

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg._core.compiled import kernel
from pydcg.measures import sums
from pydcg.measures.states import Grid
from pydcg.measures.sums import FORMULAS, NONE, QUANTILES, RoadLoad, add_state
from pydcg.measures.variables import INDEX, NAMES
from pydcg.sampling.score import deviation, quantile, ratio

VARIABLE_COUNT = len(NAMES)

# The two tables of `sums` as arrays, which kernels need. Each row begins with its variable's index.
_FORMULAS = np.array([(INDEX[name], *formula) for name, formula in FORMULAS.items()])
_QUANTILES = np.array([(INDEX[name], *of) for name, of in QUANTILES.items()])


@kernel
def measure(states: Ints, grid: Grid, load: RoadLoad) -> Floats:
    """The variables in the glossary's order, from rows of (velocity, acceleration) steps."""
    totals = np.zeros(sums.SUM_COUNT)
    top_velocity = 0
    lowest_acc = highest_acc = states[0, 1]
    most_power, least_power = -np.inf, np.inf
    for k in range(len(states)):
        velocity, acceleration = states[k, 0], states[k, 1]
        power = add_state(totals, velocity * grid.vel_res, acceleration * grid.acc_res, load)
        totals[sums.STOPS] += velocity == 0 and k > 0 and states[k - 1, 0] > 0
        top_velocity = max(top_velocity, velocity)
        lowest_acc, highest_acc = min(lowest_acc, acceleration), max(highest_acc, acceleration)
        least_power, most_power = min(least_power, power), max(most_power, power)

    velocities = np.zeros(top_velocity + 1)
    accelerations = np.zeros(highest_acc - lowest_acc + 1)
    for k in range(len(states)):
        velocities[states[k, 0]] += 1
        accelerations[states[k, 1] - lowest_acc] += 1

    values = np.zeros(VARIABLE_COUNT)
    for row in _FORMULAS:
        part, whole, squares = int(row[1]), int(row[2]), int(row[3])
        factor, exponent = row[4], row[5]
        value = totals[part] if whole == NONE else ratio(totals[part], totals[whole])
        if squares != NONE:
            value = deviation(value, totals[squares], totals[sums.STATES])
        values[int(row[0])] = value * factor * grid.ts**exponent
    for row in _QUANTILES:
        place, quantity, share = int(row[0]), row[1], row[2]
        if quantity == sums.VELOCITY:
            values[place] = quantile(velocities, len(states), share) * grid.vel_res
        elif quantity == sums.ACCELERATION:
            values[place] = (
                lowest_acc + quantile(accelerations, len(states), share)
            ) * grid.acc_res
        else:
            values[place] = most_power if share else least_power
    return values


def as_dict(values: Floats) -> dict[str, float]:
    """The values under their glossary names."""
    return dict(zip(NAMES, values.tolist(), strict=True))
