"""A request on a TPM, turned into a task for a sampler, and its paths into cycles."""

import math
import threading
from concurrent.futures import CancelledError
from functools import lru_cache

import numpy as np

from pydcg.errors import InputError
from pydcg.measures import sums
from pydcg.measures.characteristics import as_dict, measure
from pydcg.measures.variables import INDEX, RATE_OF, in_order
from pydcg.model.tpm import IDLE, TPM
from pydcg.synthesis.cycle import Cycle
from pydcg.synthesis.goals import Goals
from pydcg.synthesis.problem import Extent, Task
from pydcg.synthesis.random import stream
from pydcg.synthesis.rejection import Rejection
from pydcg.synthesis.request import Request
from pydcg.synthesis.search import Search
from pydcg.synthesis.trace import speed_trace
from pydcg.synthesis.validation import Bands

LENGTH_TOLERANCE = 0.008  # under the promised 1 %, so that the speed trace meets that too
MAX_STEPS = 2_000_000  # in one cycle


class Plan:
    """Makes cycle number k of a seed. Threads may share one plan."""

    def __init__(self, tpm: TPM, request: Request) -> None:
        self.tpm = tpm
        self.request = request
        self.bands = Bands(tpm.statistics, request.limit, _judged_variables(tpm, request))
        self._load = sums.road_load(tpm.vehicle)
        self._settings = request.settings()

        chain = tpm.walkable
        goals = Goals(chain.states, tpm.grid, tpm.vehicle)
        for name in self.bands.variables:
            goals.variable(name, self.bands.low[INDEX[name]], self.bands.high[INDEX[name]])
        self.extent = _extent(tpm, request, goals)
        # A cycle of a few minutes may have room for one stop only, and still needs its idle time.
        may_wait = not self.extent.first_chance and self.extent.steps * tpm.ts < tpm.duration
        idle = chain.number_of(IDLE) or 0
        task = Task(chain, goals, self.extent, idle, goals.velocity == 0, may_wait)
        self.sampler = Search(task) if request.sampler == "search" else Rejection(task)

    def cycle(self, seed: int, number: int, cancelled: threading.Event | None = None) -> Cycle:
        """A valid cycle, or `NoCycleError`."""
        grid = self.tpm.grid
        for path in self.sampler.candidates(stream(seed, number)):
            if cancelled is not None and cancelled.is_set():
                break
            if path is None:
                continue
            states = self.tpm.walkable.states.take(path, axis=0)
            values = measure(states, grid, self._load)
            if self.bands.hold(values):
                velocity, acceleration = states[:, 0] * grid.vel_res, states[:, 1] * grid.acc_res
                return Cycle(
                    velocity,
                    acceleration,
                    speed_trace(velocity, acceleration, grid),
                    grid.ts,
                    as_dict(values),
                    self.tpm.name,
                    self.bands.check(values),
                    settings={**self._settings, "seed": seed, "number": number + 1},
                )
        raise CancelledError


@lru_cache(maxsize=4)
def plan_for(tpm: TPM, request: Request) -> Plan:
    """The plan, kept for callers who ask for one cycle at a time."""
    return Plan(tpm, request)


def _judged_variables(tpm: TPM, request: Request) -> tuple[str, ...]:
    """The variables to validate on. With a length given, rates stand in for those that grow."""
    chosen = tpm.representative(request.method) if request.variables is None else request.variables
    if "MTF" in chosen and np.isnan(tpm.of_trips("MTF")).any():
        raise InputError(f"The TPM {tpm.name!r} lacks the trips' MTF; validate on other variables.")
    if request.duration is None and request.distance is None:
        return in_order(chosen)
    return in_order(RATE_OF.get(name, name) for name in chosen if name != "drivingTime")


def _extent(tpm: TPM, request: Request, goals: Goals) -> Extent:
    """How long a cycle is. A requested length is added to the goals."""
    if request.duration is not None:
        name, column, wanted = "duration", sums.STATES, request.duration / tpm.ts
        steps = wanted
    elif request.distance is not None:
        name, column, wanted = "distance", sums.VELOCITY, request.distance * 3600 / tpm.ts
        steps = wanted / float(np.median(tpm.of_trips("meanVelocity")))
    else:
        steps = max(math.ceil(tpm.duration / tpm.ts - 1e-9), 3)
        return Extent(sums.STATES, steps, _checked_steps(steps), first_chance=True)
    margin = max(wanted * LENGTH_TOLERANCE, 0.5)
    goals.total(name, column, wanted - margin, wanted + margin)
    return Extent(column, wanted - margin, _checked_steps(steps))


def _checked_steps(steps: float) -> int:
    if steps > MAX_STEPS:
        raise InputError(
            f"A cycle would have {steps:,.0f} samples, over the limit of {MAX_STEPS:,}; "
            "ask for a shorter one, or fit the TPM with a longer ts."
        )
    return math.ceil(steps)
