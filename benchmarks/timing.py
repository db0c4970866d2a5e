"""Side-by-side timing, and where the public data lies."""

import os
import time
from pathlib import Path

SHARED = Path(os.environ.get("PYDCG_DATA", Path(__file__).parents[2] / "shared"))


def seconds(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def fastest(*jobs, rounds=5):
    """Each job's best time [s]. The jobs take turns, so that a busy spell hits them alike."""
    for job in jobs:
        job()
    times = [[seconds(job) for job in jobs] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]
