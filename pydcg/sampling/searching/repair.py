"""The sampler that repairs one walk until it meets the targets. `docs/search.md` explains it."""

import math
from collections import Counter
from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg.sampling.problem import Problem, compile_task
from pydcg.sampling.random import Stream, stream
from pydcg.sampling.searching.moves import SPAN, Moves, Schedule, Workspace, best_walk, run
from pydcg.sampling.task import CANDIDATE_COST, NoPathError, Task
from pydcg.sampling.walk import LANES

# The most work for one path [steps], which takes about four seconds. More delays each failure.
MAX_WORK = 1_200_000_000
# The work for finding which targets conflict [steps]. With less, too few may be named.
DIAGNOSIS_WORK = 800_000_000
WORK_PER_CALL = 10_000_000  # The work between two chances to stop [steps]. Less costs more calls.

# A repair begins with the best of this many free walks. More help only for easy targets.
_STARTS = 10
# The steps that are walked to learn each statistic's spread. More delay the first path.
_SPREAD_STEPS = 100_000
# The shortest and the longest scale of a detour [grains]. Short ones adjust finely, and long ones
# change the path.
_SCALES = (3.0, 120.0)
# The longest end of a path that is walked again [grains]. A longer one is seldom accepted.
_TAIL = 600.0
# The share of rounds that walk a short path's end again. No other move changes its last state.
_TAIL_SHARE = 0.08
# Each attempt takes this many times as long as the last, and presses this many times as hard.
_SLOWING = 1.5
# The pressure rises at most by this factor. More would only freeze the path.
_MOST_STRICTNESS = 8.0
# The pressures hold for a path of this length [grains]. A longer one varies less, and needs more.
_USUAL_PATH = 1000.0
# The rounds for each grain before the next candidate. With fewer it repeats the last one's fault.
_RETRY_STAY = 0.02


class Effort(NamedTuple):
    """How a search spends its work.

    Attributes:
        work: Points of the first attempt, for each step of the path.
        pressure: At each point, on a distance of one spread from a band.
        stay: Rounds inside the bands for each grain of the path, counted from the second point.
            More come closer to the chain's own distribution within the bands.
    """

    work: tuple[float, ...]
    pressure: tuple[float, ...]
    stay: float


FAIR = Effort((0, 150, 2150, 3000), (3, 8, 30, 1000), 0.6)
"""Close to rejection's distribution. Chosen on the built-in TPMs `short`, `urban` and `mixed`."""


class Repair:
    """Metropolis-Hastings over paths, with a rising pressure on the distance to the targets."""

    def __init__(self, task: Task, effort: Effort = FAIR, budget: float | None = None) -> None:
        """With a `budget` [steps], the candidates end when it is spent, without a diagnosis."""
        self.problem = weighted(compile_task(task, avoid_bans=True))
        self._effort, self._budget, self._grains = effort, budget, task.steps / task.grain

    def candidates(self, rng: Stream) -> Iterator[Ints | None]:
        """See `Sampler`."""
        missed: Counter[str] = Counter()
        problem, terms = self.problem, self.problem.score.terms
        work = workspace(problem)
        for moves, schedule in self._stages(self._budget or MAX_WORK):
            if (yield from self._attempt(rng, work, moves, schedule)):
                outside = (work.totals.values < terms["low"]) | (work.totals.values > terms["high"])
                missed.update({problem.names[k] for k in np.flatnonzero(outside)})
        if self._budget is None:
            raise NoPathError((yield from self._conflict(missed)), tries=missed.total() + 1)

    def _stages(self, budget: float) -> Iterator[tuple[Moves, Schedule]]:
        """Ever slower and stricter attempts that together take `budget` [steps]."""
        steps, moves = self.problem.task.steps, moves_for(self.problem.task)
        work, pressure = np.array(self._effort[:2], float)
        pressure *= max(math.sqrt(self._grains / _USUAL_PATH), 1)
        pace = 1.0
        while pace == 1 or budget >= work[1] * steps:
            points = work * min(pace * steps, budget / work[-1])
            strictness = np.full(work.size, min(pace, _MOST_STRICTNESS))
            strictness[0] = 1
            yield moves, Schedule(points, pressure * strictness)
            moves = moves._replace(shortest=max(moves.shortest // 2, 1))
            budget, pace = budget - points[-1], pace * _SLOWING

    def _attempt(
        self, rng: Stream, work: Workspace, moves: Moves, schedule: Schedule
    ) -> Generator[Ints | None, None, bool]:
        """One run through a schedule. Returns whether it had a path to work on."""
        problem = self.problem
        tables = problem.walker, problem.finish, problem.score
        values = np.empty((_STARTS, problem.score.terms.size))
        length, done = best_walk(*tables, problem.start, rng, work, schedule.pressure[0], values)
        end, stay = int(schedule.work[-1]) + done, math.ceil(self._effort.stay * self._grains)
        while length and done < end:
            pause = min(done + WORK_PER_CALL, end)
            length, done, stay, penalty = run(
                *tables, moves, schedule, rng, work, length, done, pause, max(stay, 1)
            )
            if penalty == 0 and (stay <= 0 or done >= end):
                yield problem.chain_path(work.path[:length])
                stay = math.ceil(_RETRY_STAY * self._grains) + 1
                done += CANDIDATE_COST * (length + 500)
            else:
                yield None
        return length > 0

    def _conflict(self, missed: Counter[str]) -> Generator[None, None, list[str]]:
        """Targets that cannot be met together, but could be without any one of them."""
        task, hasty = self.problem.task, self._effort._replace(stay=0)
        if not missed:
            return task.names
        ignored: set[str] = set()
        for name in sorted(task.names, key=missed.__getitem__):
            budget = max(DIAGNOSIS_WORK / len(task.names), 100 * task.steps)
            for path in Repair(task.without(ignored | {name}), hasty, budget).candidates(stream()):
                if path is not None:
                    break
                yield None
            else:
                ignored.add(name)
        return [name for name in task.names if name not in ignored] or list(missed)


def moves_for(task: Task) -> Moves:
    """The sizes of moves on a task's paths."""
    longest = max(round(min(_SCALES[1] * task.grain, task.steps / 2)), 4)
    tail = round(_TAIL * task.grain)
    return Moves(
        shortest=min(max(round(_SCALES[0] * task.grain), 1), longest // 4),
        longest=longest,
        longest_tail=tail,
        tail_share=_TAIL_SHARE * min(1.5 * tail / task.steps, 1),
    )


def workspace(problem: Problem) -> Workspace:
    """Fresh arrays for one search."""
    return Workspace(
        problem.new_path(),
        problem.new_path(),
        np.empty((LANES, SPAN * moves_for(problem.task).longest + 1), np.int32),
        np.empty(LANES),
        np.empty(LANES, np.int64),
        problem.new_totals(),
        np.empty_like(problem.score.initial),
    )


def weighted(problem: Problem) -> Problem:
    """The problem, whose targets without a spread of their own now have that of free walks."""
    terms = problem.score.terms
    if (unknown := np.isnan(terms["weight"])).any():
        terms["weight"][unknown] = 1
        terms["weight"][unknown] = 1 / _spreads(problem)[unknown]
    return problem


def _spreads(problem: Problem) -> Floats:
    terms = problem.score.terms
    walks = min(max(_SPREAD_STEPS // problem.task.steps, 8), 200)
    values = np.full((walks, terms.size), np.nan)
    tables = problem.walker, problem.finish, problem.score
    best_walk(*tables, problem.start, stream(), workspace(problem), 0.0, values)
    values = values[~np.isnan(values).any(axis=1)]
    spreads = values.std(axis=0) if len(values) else np.zeros(terms.size)
    sizes = np.nan_to_num(np.abs(terms["low"]), posinf=0.0)
    # A statistic that free walks do not vary is measured in tenths of its own size.
    return np.where(spreads > 1e-6 * sizes + 1e-9, spreads, np.maximum(sizes / 10, 1e-3))
