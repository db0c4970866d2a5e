"""Choosing whole micro-trips that together match an SAFD."""

from collections.abc import Callable, Sequence

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg.cycles.length import TOLERANCE
from pydcg.cycles.representative.grids import trace_grids, weight
from pydcg.measures.cloud import Cloud
from pydcg.measures.outline import BRAKING, DRIVING, METRES, effort_rates
from pydcg.measures.safd import BINS

_ROUNDS = 4000  # The rounds of swaps. More come closer, and take longer.
# A miss in energy by this share weighs as much as one percent of SAFD difference.
_ENERGY_SPREADS = {DRIVING: 0.06, BRAKING: 0.1}
_GRIDS = (BINS, *trace_grids(4))


def by_class_shares(
    lengths: Floats, labels: Ints, distances: Floats, shares: Floats, total: float
) -> list[int]:
    """For each class, its most typical micro-trips that fit into its share of the time."""
    chosen: list[int] = []
    room = 0.0
    for label in reversed(range(shares.size)):  # slow classes have short ones to fill up with
        room += shares[label] * total
        members = np.flatnonzero(labels == label)
        for member in members[distances[members].argsort()].tolist():
            if lengths[member] <= room:
                chosen.append(member)
                room -= lengths[member]
    return chosen


def error_products(pieces: Sequence[Cloud], trips: Cloud, total: float) -> Floats:
    """Pieces × pieces. The sum over the pairs of a set that lasts `total` [s] is its difference.

    That is the mean SAFD difference over several grids [%], so that no grid can be exploited,
    and the squared misses in energy per km.
    """
    owner = np.repeat(np.arange(len(pieces)), [piece.seconds.size for piece in pieces])
    velocity, acceleration, seconds = map(np.concatenate, zip(*pieces, strict=True))
    products = np.zeros((len(pieces), len(pieces)))
    for bins in _GRIDS:
        seen, places = np.unique(
            bins.of(*np.hstack([(velocity, acceleration), trips[:2]])), return_inverse=True
        )
        target = bins.shares(trips)[seen]
        errors = np.zeros((len(pieces), seen.size))
        np.add.at(errors, (owner, places[: owner.size]), seconds)
        errors -= errors.sum(axis=1, keepdims=True) * target
        errors *= np.sqrt(weight(target, _GRIDS)) / total
        products += errors @ errors.T

    # An SAFD hardly sees hard braking, which is brief and holds much of the energy.
    own = [np.bincount(owner, rates * seconds) for rates in effort_rates(velocity, acceleration)]
    usual = effort_rates(trips.velocity, trips.acceleration) @ trips.seconds / trips.seconds.sum()
    for effort, spread in _ENERGY_SPREADS.items():
        surplus = own[effort] - own[METRES] * usual[effort] / usual[METRES]
        surplus /= spread * max(usual[effort], 1e-9) * total
        products += np.outer(surplus, surplus)
    return products


def improved(
    chosen: list[int],
    lengths: Floats,
    products: Floats,
    total: float,
    rng: np.random.Generator,
    pause: Callable[[], object],
) -> list[int]:
    """Swap micro-trips to lower the SAFD difference and bring the length [s] to `total`.

    A round takes a few out and refills greedily, and ever more seldom accepts a worse result.
    """
    squares = products.diagonal().copy()

    def length_cost(length: Floats | float) -> Floats:
        miss = np.abs(np.asarray(length) / total - 1) - 0.95 * TOLERANCE
        return np.asarray((miss > 0) * (1e3 + 1e3 * miss))

    def cost(members: list[int]) -> float:
        return float(products[np.ix_(members, members)].sum() + length_cost(lengths[members].sum()))

    def refilled(members: list[int]) -> list[int]:
        shared, length = products[members].sum(axis=0), float(lengths[members].sum())
        free_picks = rng.integers(3)
        while length_cost(length) > 0 and length < total:
            costs = squares + 2 * shared + length_cost(length + lengths) * (free_picks <= 0)
            costs += 1e6 * (length + lengths > total * (1 + TOLERANCE)) + (
                free_picks > 0
            ) * rng.gumbel(size=len(costs))
            costs[members] = np.inf
            if costs[pick := int(costs.argmin())] >= 1e6:
                break
            members.append(pick)
            shared, length = shared + products[pick], length + lengths[pick]
            free_picks -= 1
        return members

    best = chosen = refilled(list(chosen))
    least = current = cost(chosen)
    for heat in np.geomspace(0.15, 0.01, _ROUNDS):
        pause()
        trial = refilled(rng.permutation(chosen)[rng.integers(1, 4) :].astype(int).tolist())
        if (new := cost(trial)) < current * (1 - heat * np.log(rng.random())):
            chosen, current = trial, new
            best, least = (trial, new) if new < least else (best, least)
    return best
