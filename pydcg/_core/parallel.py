"""Ordered work on an executor, with a bounded number of results in memory."""

import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, TypeAlias, TypeVar

from pydcg._core.errors import InputError, import_extra
from pydcg._core.options import Option

Item = TypeVar("Item")
Result = TypeVar("Result")

HEARTBEAT = 0.1  # between two calls of a `Progress` while nothing gets done [s]
_JOBS_PER_WORKER = 100  # Fewer jobs of a millisecond do not pay for a fork.
_MOST_FORKS = 8  # More would wait for the parent, which adds up their results.
_BATCH = 16  # Jobs go to a fork in batches. Larger ones cost less, and hold more in memory.

Progress: TypeAlias = Callable[[int, int], None]
"""Called with (done, total). An exception that it raises stops the work."""

Reporting = Annotated[
    Progress | None,
    Option(
        "Called with the amount done and the total. An exception that it raises stops the work.",
        python_only=True,
    ),
]
Workplace = Annotated[
    Executor | None,
    Option("Any `concurrent.futures` executor, to work in parallel on.", python_only=True),
]


def usable_cores() -> int:
    """The number of cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def ordered_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    executor: Executor | None,
    waiting: Callable[[], object] = lambda: None,
    ahead: int = 64,
) -> Generator[Result, None, None]:
    """Like `executor.map`, but at most `ahead` items are submitted and not yet consumed.

    Where a pool breaks because it lost a worker, the remaining items are done here. While a
    result is awaited, `waiting` is called at every heartbeat.
    """
    if executor is None:
        yield from map(function, items)
        return
    pending: deque[tuple[Item, Future[Result]]] = deque()

    def submit(item: Item) -> Future[Result]:
        try:
            return executor.submit(function, item)
        except BrokenExecutor as error:
            failed: Future[Result] = Future()
            failed.set_exception(error)
            return failed

    def oldest() -> Result:
        while not wait([pending[0][1]], HEARTBEAT).done:
            waiting()
        item, future = pending.popleft()
        try:
            return future.result()
        except BrokenExecutor:
            return function(item)

    try:
        for item in items:
            pending.append((item, submit(item)))
            if len(pending) >= ahead:
                yield oldest()
        while pending:
            yield oldest()
    finally:
        for _, future in pending:
            future.cancel()


def on_all_cores(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Like `map`, for many small jobs that hold the GIL. They go to forks of this process.

    A fork starts at once and needs no guard in the caller's script, unlike a new process. Where
    it is not safe, because of the system or of other threads, the jobs are done here.
    """
    workers = min(usable_cores(), _MOST_FORKS, len(items) // _JOBS_PER_WORKER)
    is_safe = (
        sys.platform == "linux"
        and threading.active_count() == 1
        and multiprocessing.parent_process() is None
        and Path("/proc/self/exe").resolve().name.startswith("python")  # not inside MATLAB
    )
    if workers < 2 or not is_safe:
        yield from map(function, items)
        return
    yield function(items[0])  # This loads the libraries and kernels once for all forks.
    batches = (items[k : k + _BATCH] for k in range(1, len(items), _BATCH))
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _leave_signals) as pool:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            pool.submit(int)  # This forks. Python warns of NumPy's threads, which survive that.
        for results in ordered_map(partial(_each, function), batches, pool, ahead=2 * workers):
            yield from results


def _each(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    return list(map(function, items))


def _leave_signals() -> None:
    """A fork leaves Ctrl+C to its parent, and ends when the parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow_parent() -> None:
        if (parent := multiprocessing.parent_process()) is not None:
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


@contextmanager
def cluster(address: str | None) -> Iterator[Executor | None]:
    """An executor on the Dask scheduler at an address; None without one."""
    if address is None:
        yield None
        return
    distributed = import_extra("distributed", "dask")
    try:
        client = distributed.Client(address, timeout=5, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}; give its address as tcp://host:port."
        ) from error
    with client:
        yield client.get_executor(pure=False)
