"""Moves and samplers on a chain so small that all its paths can be listed."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import chi2, chisquare

from pydcg.sampling.chain import Chain
from pydcg.sampling.problem import compile_task
from pydcg.sampling.random import stream
from pydcg.sampling.rejection import Rejection
from pydcg.sampling.searching.moves import Moves, Schedule, run
from pydcg.sampling.searching.pool import Pooled
from pydcg.sampling.searching.repair import FAIR, Repair, workspace
from pydcg.sampling.task import Ending, Feature, Ratio, Sum, Target, Task, ban, paths_of

HOME, LEFT, RIGHT, RARE, BACK = range(5)
P = np.array(
    [
        [0.4, 0.6, 0.0, 0.0, 0.0],
        [0.0, 0.2, 0.3, 0.1, 0.4],
        [0.0, 0.3, 0.1, 0.4, 0.2],
        [0.0, 0.0, 0.5, 0.0, 0.5],
        [0.6, 0.4, 0.0, 0.0, 0.0],
    ]
)
SOURCE, TARGET = np.nonzero(P)
CHAIN = Chain(np.arange(5)[:, None], SOURCE, TARGET, P[SOURCE, TARGET])
GAIN = Feature("gain", np.array([0.0, 1.0, 2.0, 3.0, 0.0]))
FINAL, WAITING = np.arange(5) == BACK, np.arange(5) == HOME
LONGEST = 9
ENDINGS = {
    "steps": Ending(FINAL, 6, waiting=WAITING),
    "progress": Ending(FINAL, 4, GAIN, WAITING),
    "steps and patience": Ending(FINAL, 5, patience=0.5),
    "progress and patience": Ending(FINAL, 3, GAIN, patience=0.5),
}


def task_with(ending, may_wait=False, bans=False):
    targets = [
        Target("length", Sum(), high=LONGEST, spread=1),
        Target("mean", Ratio(GAIN), low=0.55, spread=1),
        *[ban("rare", np.arange(5) == RARE)] * bans,
    ]
    return Task(CHAIN, HOME, ENDINGS[ending], tuple(targets), 6, may_wait=may_wait)


def exact(task):
    """Each valid path's probability, by following the ending's rule through every walk."""
    ending, found = task.ending, Counter()

    def walk(path, chance):
        progress = len(path) if ending.progress is None else GAIN.values[list(path)].sum()
        if len(path) > 1 and progress >= ending.target:
            if path[-1] == BACK:
                found[path] += chance * (1 - ending.patience)
                chance *= ending.patience
            elif path[-1] == HOME and ending.waiting is not None:
                if BACK in path:
                    found[path[: len(path) - path[::-1].index(BACK)]] += chance
                return
        for state in np.flatnonzero(P[path[-1]]) if chance and len(path) < LONGEST else ():
            if task.may_wait or (path, state) != ((HOME,), HOME):
                walk((*path, int(state)), chance * P[path[-1], state])

    walk((HOME,), 1.0)
    banned = RARE if "rare" in task.names else None
    valid = {
        p: c for p, c in found.items() if GAIN.values[list(p)].mean() >= 0.55 and banned not in p
    }
    return list(valid), np.array(list(valid.values())) / sum(valid.values())


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("tail_share", [0.0, 1.0], ids=["detour", "tail"])
@pytest.mark.parametrize("bans", [False, True], ids=["free", "steered"])
def test_each_move_is_in_detailed_balance(ending, tail_share, bans):
    task = task_with(ending, may_wait=bans, bans=bans)
    problem, (paths, chances) = compile_task(task, avoid_bans=True), exact(task)
    work, rng, flows = workspace(problem), stream(1), Counter()
    tables = problem.walker, problem.finish, problem.score, Moves(1, 2, 4, tail_share)
    hard = Schedule(np.array([0.0, 1.0]), np.array([1e9, 1e9]))
    for number in np.random.default_rng(1).choice(len(paths), 25_000, p=chances):
        before = paths[number]
        work.path[: len(before)] = problem.start, *before[1:]
        length, *_ = run(*tables, hard, rng, work, len(before), 0, 1, 99)
        flows[before, tuple(problem.chain_path(work.path[:length]).tolist())] += 1
    assert {after for _, after in flows} <= set(paths)
    pairs = {tuple(sorted(pair)) for pair in flows if pair[0] != pair[1]}
    there, back = np.array([(flows[a, b], flows[b, a]) for a, b in pairs]).T
    often = there + back >= 10
    assert often.sum() >= 10
    bowker = (np.square(there - back) / (there + back))[often].sum()
    assert chi2.sf(bowker, often.sum()) > 1e-3
    longer = sum(n * np.sign(len(b) - len(a)) for (a, b), n in flows.items())
    assert abs(longer) < 4 * np.sqrt((there + back).sum())


@pytest.mark.parametrize(
    ("make", "ending"),
    [
        *((Rejection, ending) for ending in ENDINGS),
        *((Pooled, ending) for ending in ("steps", "progress")),
        *(
            (lambda task: Repair(task, FAIR._replace(stay=30, work=(0, 2e3, 1e5, 2e5))), e)
            for e in ENDINGS
        ),
    ],
)
@pytest.mark.parametrize("may_wait", [False, True])
def test_each_sampler_draws_the_chains_own_paths(make, ending, may_wait):
    task = task_with(ending, may_wait, bans=may_wait)
    sampler, (paths, chances), count = make(task), exact(task), 2500
    draws = (next(paths_of(sampler, stream(2, k), lambda: None)) for k in range(count))
    seen = Counter(tuple(path.tolist()) for path in draws)
    assert seen.keys() <= set(paths)
    groups = np.where(count * chances >= 8, np.arange(len(paths)), np.argmax(chances))
    observed, expected = (
        np.bincount(groups, x) for x in ([seen[p] for p in paths], count * chances)
    )
    assert chisquare(observed[expected > 0], expected[expected > 0]).pvalue > 1e-3
