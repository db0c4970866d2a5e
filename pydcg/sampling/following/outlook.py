"""What a walk can expect over its next steps from each state: tables that guide the particles."""

from typing import NamedTuple

import numpy as np
import scipy.sparse

from pydcg._core.arrays import Floats, Ints
from pydcg.sampling.chain import Chain
from pydcg.sampling.walk import Walker, walker_of

# The particles are compared when so many grains of a stretch are left. Checks that lie closer
# together steer more firmly, and cost more time.
_CHECKS = (0, 2, 4, 7, 10, *range(14, 123, 4))
# [grains] in one state away from home. Following a steady stretch for longer would repeat, state
# for state, the walk that it was measured on.
_LONGEST_HOLD = 30
_TIMING = 1.5  # Coming home this much early or late makes a walk e times less welcome [grains].
# The sums go together, so each tells less than if it were alone. Variances grow by this factor.
_OVERLAP = 2.0
_IMPOSSIBLE = 1e-30  # This chance stands for zero, so that some particle is always the best.

ON_THE_WAY, AT_HOME = range(2)  # how a stretch ends


class Outlook(NamedTuple):
    """A chain that stays at home once it gets there, and what lies ahead of each of its states.

    Attributes:
        walker: Walks on that chain. They leave home from the state `departure`.
        level: Each state's, of which a stretch may ask a ceiling and a last value.
        gains: States × sums: what a step into each adds. After the caller's features come the
            steps at home, and a column of zeros that stands for the last level.
        checks: The steps that are left when particles are compared, in rising order.
        longest_hold: The steps that a walk should stay in one state at most, away from home.
        log_chance: Endings × checks × states: the log-chance of ending as asked.
        moments: For the same, the mean and then the variance of each sum, given such an end.
    """

    walker: Walker
    home: int
    departure: int
    level: Floats
    gains: Floats
    checks: Ints
    longest_hold: int
    log_chance: Floats
    moments: Floats


def outlook_of(chain: Chain, home: int, features: Floats, level: Floats, grain: float) -> Outlook:
    """The tables for states × features. `grain` is the steps in which the chain changes."""
    chain, size = _staying_at(chain.with_departure_from(home), home), len(chain.states) + 1
    at_home = np.arange(size) == home
    level = np.append(level, level[home])
    gains = np.zeros((size, features.shape[1] + 2))
    gains[:-1, :-2] = features
    gains[home], gains[home, -2] = 0, 1
    checks = np.unique(np.rint(np.array(_CHECKS) * grain).astype(np.int64))

    moves = scipy.sparse.csr_array((chain.probability, (chain.source, chain.target)), (size, size))
    patience = np.exp(-1 / (_TIMING * grain))
    coming_home = at_home.astype(np.float64)
    for _ in range(checks[-1]):
        coming_home = np.where(at_home, 1.0, patience * (moves @ coming_home))
    moves.data[moves.indptr[home]] = patience
    tables = [_ahead(moves, end, gains, level, checks) for end in (1.0 * ~at_home, coming_home)]
    log_chance, moments = (np.array(both) for both in zip(*tables, strict=True))
    level, gains = level.astype(np.float32), gains.astype(np.float32)
    walker, hold = walker_of(chain), round(_LONGEST_HOLD * grain)
    return Outlook(walker, home, size - 1, level, gains, checks, hold, log_chance, moments)


def _staying_at(chain: Chain, home: int) -> Chain:
    """The chain in which the only way from `home` leads to itself."""
    first, stop = np.searchsorted(chain.source, [home, home + 1])
    columns = ((chain.source, home), (chain.target, home), (chain.weight, 1.0))
    return Chain(chain.states, *(np.r_[old[:first], new, old[stop:]] for old, new in columns))


def _ahead(
    moves: scipy.sparse.csr_array, welcome: Floats, gains: Floats, level: Floats, checks: Ints
) -> tuple[Floats, Floats]:
    """One ending's `log_chance` and `moments`. `welcome` is the worth of ending in each state."""
    log_chance = np.empty((checks.size, len(gains)), np.float32)
    moments = np.empty((checks.size, len(gains), 2, gains.shape[1]), np.float32)
    # The expected value of the welcome, alone and times each sum and its square.
    chance, first = welcome[:, None], np.zeros_like(gains)
    first[:, -1] = welcome * level
    second = first * level[:, None]
    for row, steps in enumerate(np.diff(checks, prepend=0)):
        for _ in range(steps):
            gained = gains * chance + first
            second = moves @ (gains * (gained + first) + second)
            chance, first = moves @ chance, moves @ gained
        possible = np.maximum(chance, _IMPOSSIBLE)
        mean = first / possible
        log_chance[row] = np.log(possible[:, 0])
        moments[row, :, 0] = mean
        moments[row, :, 1] = _OVERLAP * np.maximum(second / possible - mean**2, 0)
    return log_chance, moments
