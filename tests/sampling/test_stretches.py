"""Following stretches, on a chain of levels from 0 to 30 that steps by one at most."""

import numpy as np
import pytest

from pydcg.sampling.chain import Chain
from pydcg.sampling.following.outlook import AT_HOME, ON_THE_WAY, outlook_of
from pydcg.sampling.following.stretches import BY_STEPS, Following, Stretches
from pydcg.sampling.random import stream

LEVELS = np.arange(31.0)
MOVES = np.array([(k, k + d) for k in range(31) for d in (-1, 0, 1) if 0 <= k + d <= 30])
CHAIN = Chain.from_moves(MOVES)


@pytest.fixture(scope="module")
def outlook():
    return outlook_of(CHAIN, 0, LEVELS[:, None], LEVELS, 1.0)


def follow(outlook, seed, steps, waits, sums, last_levels, ceiling=30.0, measure=BY_STEPS):
    sums = np.array(sums, float)[:, None]
    stretches = Stretches(
        np.array(steps),
        np.array(waits),
        sums,
        0.02 * sums + 1,
        0.25 * sums,
        np.array(last_levels, float),
        np.full(len(steps), ceiling),
        1.0,
        measure,
    )
    sampler = Following(outlook, stretches)
    (path,) = (path for path in sampler.candidates(stream(seed)) if path is not None)
    return path, sampler.ends


def test_the_tables_are_those_of_all_walks(outlook):
    """Each walk of four steps from level 2, listed one by one."""
    walks = [([2], 1.0)]
    for _ in range(4):
        walks = [
            ([*walk, to], chance / 3 if walk[-1] else chance)
            for walk, chance in walks
            for to in ((walk[-1] - 1, walk[-1], walk[-1] + 1) if walk[-1] else (0,))
        ]
    sums, chances = np.array([(sum(walk[1:]), chance) for walk, chance in walks if walk[-1]]).T
    check, mean = outlook.checks.tolist().index(4), np.average(sums, weights=chances)
    variance = np.average((sums - mean) ** 2, weights=chances)
    assert np.exp(outlook.log_chance[ON_THE_WAY, check, 2]) == pytest.approx(chances.sum())
    assert outlook.moments[ON_THE_WAY, check, 2, :, 0] == pytest.approx([mean, 2 * variance], 1e-5)
    assert (np.diff(outlook.log_chance[AT_HOME, 0, :20]) < 0).all()


@pytest.mark.parametrize("seed", range(5))
def test_each_stretch_meets_its_sum_its_last_level_and_its_wait(outlook, seed):
    steps, waits, sums = [0, 60, 60, 60, 30], [5, 0, 0, 20, 1], [0, 420, 900, 500, 90]
    path, ends = follow(outlook, seed, steps, waits, sums, [0, 12, 16, 0, 0])
    assert set(zip(path[:-1].tolist(), path[1:].tolist(), strict=True)) <= set(map(tuple, MOVES))
    assert ends == pytest.approx(np.cumsum(np.add(steps, waits)), abs=4)
    assert np.add.reduceat(path, ends[:-1]) == pytest.approx(sums[1:], rel=0.12)
    assert path.sum() == pytest.approx(sum(sums), rel=0.02)
    assert path[ends[1:3] - 1] == pytest.approx([12, 16], abs=2)
    assert not path[:5].any() and not path[ends[3] - 20 : ends[3]].any()
    assert np.count_nonzero(path == 0) == 26


def test_what_one_stretch_cannot_reach_is_made_up_by_the_next(outlook):
    sums = [0, 300, 600, 600, 600, 300]  # Twenty steps from home sum to 210 at most.
    path, _ = follow(
        outlook, 1, [0, 20, 60, 60, 60, 60], [1, 0, 0, 0, 0, 1], sums, [0, *[10] * 4, 0]
    )
    assert path[:21].sum() <= 210 and path.sum() == pytest.approx(2400, rel=0.015)


@pytest.mark.parametrize("seed", range(3))
def test_a_stretch_by_its_sum_ends_where_that_is_reached(outlook, seed):
    steps, sums = [0, 40, 40, 40], [0, 300, 400, 200]
    path, ends = follow(outlook, seed, steps, [1, 0, 0, 1], sums, [0, 10, 10, 0], measure=0)
    totals = np.cumsum(path)
    assert (totals[ends[1:3] - 2] < [300, 700]).all() and (
        totals[ends[1:3] - 1] >= [300, 700]
    ).all()


def test_a_ceiling_holds(outlook):
    tops = [
        max(follow(outlook, k, [0, 110], [1, 1], [0, 900], [0, 0], top)[0].max() for k in range(8))
        for top in (30, 11)
    ]
    assert tops[0] > 13 >= tops[1]
