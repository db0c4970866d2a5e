"""Prediction by a Markov chain over velocity, acceleration and optionally slope."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pydcg._core import arguments
from pydcg._core.arrays import Floats, Ints
from pydcg._core.compiled import lean_kernel
from pydcg._core.errors import InputError
from pydcg._core.ranges import Ranges
from pydcg.measures.states import KMH, Grid, to_states
from pydcg.prediction.predictor import MAX_HORIZON, Predictor, recent
from pydcg.sampling.chain import Chain, moves_along
from pydcg.sampling.random import Stream, stream
from pydcg.sampling.walk import Walker, walk, walker_of
from pydcg.trips.trip import Trip

# The steps of the states are those of the paper.
GRID = Grid(1.0, 1.0, 0.1)
SLOPE_STEP = 0.005  # [rise over run]
# What a step of velocity, acceleration and slope counts in the search for the nearest seen state.
# A step of acceleration says more about the future than one of velocity.
_STEP_WEIGHTS = (0.3, 1.0, 1.0)


def _states(speed: Floats, grade: Floats | None) -> Ints:
    states = to_states(speed, GRID)
    if grade is None:
        return states
    return np.column_stack([states, np.rint(grade[1:] / SLOPE_STEP)]).astype(np.int32)


class MarkovPredictor(Predictor):
    """Speeds come from the chain's accelerations. An unseen state counts as the nearest seen."""

    past = 2

    def __init__(self, moves: Ints, counts: Floats, horizon: int) -> None:
        chain = Chain.from_moves(moves, counts)
        # As in the paper, a state that the trips never left stays as it is.
        dead_ends = chain.states[chain.outflow == 0]
        moves = np.vstack([moves, np.hstack([dead_ends, dead_ends])])
        counts = np.append(counts, np.ones(len(dead_ends)))
        self.chain = Chain.from_moves(moves, counts)
        self.horizon, self.has_slope = horizon, moves.shape[1] == 6
        self.ranges = _ranges_of(moves.reshape(len(moves), 2, -1))

    @classmethod
    def fitted(cls, trips: Sequence[Trip], horizon: int, slope: bool) -> "MarkovPredictor":
        """Count the trips' transitions."""
        moves = np.vstack(
            [moves_along(_states(t.speed, t.grade if slope else None)) for t in trips]
        )
        return cls(moves, np.ones(len(moves)), horizon)

    def _speeds(self, history: ArrayLike, grade: ArrayLike | None) -> Floats:
        """The expected path."""
        return _integrated(history, self._expected[1][self._nearest_states(history, grade)])

    def walk(
        self, history: ArrayLike, grade: ArrayLike | None = None, seed: int | None = None
    ) -> Floats:
        """Predict as the paper does, by one random walk for each window.

        Args:
            history: Windows × past speeds, newest last [km/h].
            grade: Past grades, laid out likewise [rise over run].
            seed: The same seed gives the same walks.

        Returns:
            Windows × horizon speeds [km/h].
        """
        speeds = self.random_paths(history, grade, seed)
        self._warn_outside(history, grade)
        return speeds

    def random_paths(self, history: ArrayLike, grade: ArrayLike | None, seed: int | None) -> Floats:
        """`walk` without the warning, for an evaluation, whose errors say more."""
        starts = self._nearest_states(history, grade)
        paths = np.repeat(starts.astype(np.int32)[:, None], self.horizon + 1, axis=1)
        _walk_each(walker_of(self.chain), stream(arguments.seed_or_new(seed)), paths)
        return _integrated(history, self.chain.states[paths[:, 1:], 1])

    def _grades(self, history: ArrayLike, grade: ArrayLike) -> Floats:
        latest = self._with_grades(history, grade)[1][:, -1:]
        numbers = self._nearest_states(history, grade)
        return np.asarray(
            latest + (self._expected[2][numbers] - self.chain.states[numbers, 2:]) * SLOPE_STEP
        )

    @cached_property
    def _expected(self) -> Floats:
        """The expected velocity, acceleration and any slope, each as states × steps ahead."""
        steps = [self.chain.states.T.astype(np.float64)]
        for _ in range(self.horizon):
            steps.append(np.array([self.chain.expected(column) for column in steps[-1]]))
        return np.stack(steps[1:], axis=-1)

    @cached_property
    def _tree(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(self.chain.states * _STEP_WEIGHTS[: 2 + self.has_slope])

    def _nearest_states(self, history: ArrayLike, grade: ArrayLike | None) -> Ints:
        speeds = recent(history, 2, "history")
        if len(speeds) == 0:
            return np.zeros(0, np.intp)
        grades = self._with_grades(history, grade)[1].ravel() if self.has_slope else None
        states = _states(speeds.ravel(), grades)[::2]
        return np.asarray(self._tree.query(states * _STEP_WEIGHTS[: states.shape[1]])[1])

    def arrays(self) -> dict[str, Any]:
        counts = np.column_stack([self.chain.moves, self.chain.weight])
        return {"kind": "markov predictor", "horizon": self.horizon, "counts": counts}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "MarkovPredictor":
        """The inverse of `arrays`."""
        rows = arguments.shaped(arrays["counts"], "counts", *np.shape(arrays["counts"]))
        if (
            rows.shape[1:] not in ((5,), (7,))
            or rows[:, -1].min() <= 0
            or np.abs(rows[:, :-1]).max() > 1e4
        ):
            raise InputError("counts must hold rows of two states and a positive count.")
        horizon = arguments.whole(arrays["horizon"], "horizon", 1, MAX_HORIZON)
        return cls(rows[:, :-1].astype(np.int32), rows[:, -1], horizon)


def _ranges_of(moves: Ints) -> Ranges:
    """From moves × (before, after) × state. A state stands for values up to half a step away."""
    speed = moves[..., 0] * GRID.vel_res
    signals = [(speed, GRID.vel_res)]
    if moves.shape[2] == 3:
        signals.append((moves[..., 2] * SLOPE_STEP, SLOPE_STEP))
    low, high, step = np.transpose(
        [
            (values.min() - size / 2, values.max() + size / 2, np.abs(np.diff(values)).max() + size)
            for values, size in signals
        ]
    )
    return Ranges.around(low, high, step)


def _integrated(history: ArrayLike, acceleration_steps: Floats | Ints) -> Floats:
    gains = np.cumsum(acceleration_steps * GRID.acc_res * KMH, axis=1)
    return np.asarray(np.maximum(recent(history, 1, "history") + gains, 0))


@lean_kernel
def _walk_each(walker: Walker, rng: Stream, paths: Ints) -> None:
    for path in paths:
        walk(walker, rng, path)
