"""Many cycles at once, on threads or on an executor, with the same result either way."""

import threading
import time
from collections.abc import Sequence
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from itertools import repeat
from typing import Any

from pydcg._core.errors import InputError
from pydcg._core.parallel import HEARTBEAT, Progress, ordered_map
from pydcg.cycles.attempt import Pause
from pydcg.cycles.cycle import Cycle
from pydcg.cycles.purposes.choice import plan_for
from pydcg.cycles.request import Request
from pydcg.model.tpm import TPM

MAX_CYCLES = 1_000_000
MAX_SAMPLES = 200_000_000  # in one batch, at 24 bytes each


def generate_batch(
    tpm: TPM,
    request: Request,
    numbers: range,
    seed: int,
    workers: int,
    executor: Executor | None,
    progress: Progress | None,
    courses: Sequence[Any] | None = None,
) -> list[Cycle]:
    """The seed's cycles with these numbers, counted from 0, and on these courses if any."""
    count, steps = len(numbers), plan_for(tpm, request).purpose.steps
    if count * steps > MAX_SAMPLES:
        raise InputError(
            f"{count:,} such cycles would hold over {MAX_SAMPLES:,} samples; "
            f"ask for at most {MAX_SAMPLES // steps:,} in one call, and use several seeds."
        )
    cycles: list[Cycle] = []
    cancelled, due = threading.Event(), time.monotonic() + HEARTBEAT

    def report(always: bool = False) -> None:
        """Also while a search runs long, so that the caller can stop it."""
        nonlocal due
        if progress is not None and (always or time.monotonic() >= due):
            due = time.monotonic() + HEARTBEAT
            progress(len(cycles), count)

    def stop_if_cancelled() -> None:
        if cancelled.is_set():
            raise CancelledError

    with ExitStack() as stack:
        if executor is not None:
            size = min(-(-count // 32), 2000)  # each task carries the TPM, so tasks are few
        else:
            size = min(-(-count // 16), max(30_000 // steps, 1))
            if workers > 1 and count > 1:
                executor = stack.enter_context(ThreadPoolExecutor(min(workers, count)))
        stack.callback(cancelled.set)
        pause: Pause | None = report if executor is None else None
        if isinstance(executor, ThreadPoolExecutor):
            pause = stop_if_cancelled
        places = (slice(first, first + size) for first in range(0, count, size))
        chunks = ((numbers[place], courses and courses[place]) for place in places)
        work = partial(_cycles, tpm, request, seed, pause)
        for chunk in stack.enter_context(closing(ordered_map(work, chunks, executor, report))):
            cycles += chunk
            report(always=True)
    return cycles


def _cycles(
    tpm: TPM,
    request: Request,
    seed: int,
    pause: Pause | None,
    chunk: tuple[range, Sequence[Any] | None],
) -> list[Cycle]:
    plan, (numbers, courses) = plan_for(tpm, request), chunk
    return [
        plan.cycle(seed, number, pause or (lambda: None), course)
        for number, course in zip(numbers, courses or repeat(None), strict=False)
    ]
