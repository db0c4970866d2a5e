"""The one way from a purpose to a cycle: find a walk, finish it, and measure it in full."""

from collections import Counter
from typing import Any

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg._core.compiled import kernel
from pydcg.cycles.attempt import Attempt, Miss, Pause, Purpose, Requirements
from pydcg.cycles.cycle import Cycle, Origin
from pydcg.cycles.failures import no_cycle
from pydcg.cycles.finishing.hills import hills_for
from pydcg.cycles.finishing.limits import Caps, driven
from pydcg.cycles.request import Request
from pydcg.cycles.space import space_of
from pydcg.cycles.trace import speed_trace
from pydcg.measures.characteristics import as_dict, measure
from pydcg.measures.states import Grid, to_states
from pydcg.measures.sums import road_load
from pydcg.measures.trip_figures import TRIP_FIGURES
from pydcg.model.tpm import TPM
from pydcg.sampling.random import Stream, stream
from pydcg.sampling.task import NoPathError, paths_of
from pydcg.trips.trip import Trip

_Walk = tuple[Floats, Floats, Floats]
"""The velocities, the accelerations and the 28 values of the states that gave a speed trace."""


class Plan:
    """Makes cycle number k of a seed. Threads may share one plan."""

    def __init__(self, tpm: TPM, request: Request, purpose: Purpose) -> None:
        self.tpm, self.request, self.purpose = tpm, request, purpose
        self._states, self._settings = space_of(tpm).chain.states, request.settings()
        self._hills = hills_for(tpm, request)

    def cycle(
        self, seed: int, number: int, pause: Pause = lambda: None, course: Any = None
    ) -> Cycle:
        """A cycle that meets all that is asked, or `NoCycleError`. A `course` may be chosen."""
        course = self.purpose.course(seed, number, pause) if course is None else course
        cycle = self.cycle_on(course, stream(seed, number), pause)
        cycle.settings.update(self._settings, seed=seed, number=number + 1)
        return cycle

    def cycle_on(self, course: Any, rng: Stream, pause: Pause) -> Cycle:
        """A cycle on one of the purpose's courses."""
        attempts, miss = self.purpose.attempts(course, rng, pause), None
        missed: Counter[str] = Counter()
        try:
            while True:
                attempt = attempts.send(miss)
                for path in paths_of(attempt.sampler, rng, pause):
                    if isinstance(result := self._from_walk(path, attempt, rng), Cycle):
                        return result
                    miss = result._replace(path=path)
                    missed.update(miss.names)
        except StopIteration:
            raise no_cycle(missed, self.purpose.advice(course)) from None
        except NoPathError as error:
            raise no_cycle(missed, self.purpose.advice(course), error) from None

    def _from_walk(self, path: Ints, attempt: Attempt, rng: Stream) -> Cycle | Miss:
        grid, required = self.tpm.grid, attempt.requirements
        states, velocity, acceleration = _along(self._states, path, grid)
        values = measure(states, grid, road_load(attempt.vehicle))
        if required.on_walk is not None and (names := required.on_walk.missed(values)):
            return Miss(names, {})
        speed = speed_trace(velocity, acceleration, grid)
        walk: _Walk | None = velocity, acceleration, values
        if attempt.shaped is not None:
            speed, walk = attempt.shaped(speed), None
        trace = Trip.unchecked(speed, grid.ts, attempt.vehicle, None, self.tpm.name, {})
        if self._hills is not None:
            trace.grade = self._hills.grade(trace, attempt.relief(trace, rng), rng)
        return self.finished(trace, required, walk, attempt.caps, attempt.origin)

    def finished(
        self,
        free: Trip,
        required: Requirements,
        walk: _Walk | None = None,
        caps: Caps | None = None,
        origin: Origin | None = None,
    ) -> Cycle | Miss:
        """The cycle of a trace within its vehicle's and its road's limits, or what it misses.

        The states of the `walk` become the cycle's own, unless a limit changes the trace.
        """
        grid, vehicle = self.tpm.grid, self.request.vehicle or free.vehicle
        trace, time_lost = driven(free, self.request.vehicle, caps)
        states = to_states(trace.speed, grid)
        of_trace = measure(states, grid, road_load(free.vehicle))
        bands = required.bands if trace is free else required.when_slowed or required.bands
        figures = {name: TRIP_FIGURES[name](trace, vehicle) for name in bands.figures}
        if walk is None or trace is not free:
            walk = states[:, 0] * grid.vel_res, states[:, 1] * grid.acc_res, of_trace
        velocity, acceleration, values = walk

        names = bands.missed(of_trace, figures) or bands.missed(values)
        if required.length and not required.length.is_met_by(velocity, trace.speed, grid.ts):
            names.append(required.length.name)
        if required.broken_rules is not None:
            names += required.broken_rules(trace)
        if names:
            lengths = {"duration": trace.duration, "distance": trace.distance}
            return Miss(names, as_dict(of_trace) | figures | lengths)
        return Cycle(
            velocity,
            acceleration,
            trace.speed,
            grid.ts,
            as_dict(values),
            self.tpm.name,
            bands.check(values, figures),
            trace.grade,
            vehicle=vehicle,
            time_lost=time_lost,
            origin=origin,
        )


@kernel
def _along(table: Ints, path: Ints, grid: Grid) -> tuple[Ints, Floats, Floats]:
    """A path's states in grid steps, its velocities and its accelerations."""
    states = np.empty((path.size, 2), np.int32)
    velocity, acceleration = np.empty(path.size), np.empty(path.size)
    for k, state in enumerate(path):
        states[k, 0], states[k, 1] = table[state, 0], table[state, 1]
        velocity[k], acceleration[k] = states[k, 0] * grid.vel_res, states[k, 1] * grid.acc_res
    return states, velocity, acceleration
