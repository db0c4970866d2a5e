import multiprocessing
import os
import subprocess
import sys
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pandas as pd
import pytest
from distributed import LocalCluster
from support import same_cycles, same_tpm

import pydcg
from pydcg._core.parallel import cluster


@pytest.fixture(scope="module")
def folder(trips, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fleet")
    for number in range(150):
        trip = trips[number % len(trips)]
        frame = pd.DataFrame({"time_s": trip.time + number, "speed_kmh": trip.speed})
        frame.to_csv(folder / f"{number:03}.csv", index=False)
    return folder


@pytest.fixture(scope="module")
def serial(folder):
    return pydcg.fit(folder)


def test_threads_give_the_same_tpm(folder, serial):
    with ThreadPoolExecutor(3) as executor:
        assert same_tpm(pydcg.fit(folder, executor=executor), serial)


FORKING = """
import multiprocessing, sys, pydcg
from pydcg._core import parallel
parallel._JOBS_PER_WORKER, parallel.usable_cores, forks = 10, lambda: 2, set()
tpm = pydcg.fit(sys.argv[1], progress=lambda *_: forks.update(multiprocessing.active_children()))
pydcg.save_tpm(tpm, sys.argv[2])
assert len(forks) == (2 if sys.platform == "linux" else 0) and not multiprocessing.active_children()
assert [len(trips := pydcg.read_trips(sys.argv[1])), len(trips.accounts)] == [150, 150]
"""


def test_all_cores_give_the_same_tpm(folder, serial, tmp_path):
    """It runs apart, as a process with other threads does not fork."""
    subprocess.run([sys.executable, "-c", FORKING, folder, tmp_path / "tpm.mat"], check=True)
    assert same_tpm(pydcg.load_tpm(tmp_path / "tpm.mat"), serial)


def test_a_pool_that_loses_a_worker_gives_the_same_tpm(folder, serial):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:

        def lose_a_worker(done, total):
            if done == 5:
                pool.submit(os._exit, 1)

        assert same_tpm(pydcg.fit(folder, executor=pool, progress=lose_a_worker), serial)


@pytest.mark.filterwarnings("ignore")
def test_a_dask_cluster_that_loses_a_worker(folder, serial, command):
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as local:
        address = local.scheduler_address

        def lose_a_worker(done, total):
            if done == 5:
                os.kill(local.workers[0].pid, 9)

        with cluster(address) as executor:
            assert same_tpm(pydcg.fit(folder, executor=executor, progress=lose_a_worker), serial)
        command("fit", folder, "--scheduler", address)
        command("generate", "tpm.mat", "-n", 40, "--seed", 1, "--scheduler", address)
    assert same_tpm(pydcg.load_tpm("tpm.mat"), serial)
    assert same_cycles(pydcg.load_cycles("cycles.mat"), pydcg.generate(serial, 40, seed=1))


def test_merging_equals_fitting_on_all_trips(trips, tpm, command):
    pydcg.save_tpm(pydcg.fit(trips[:25]), "a.mat")
    pydcg.save_tpm(pydcg.fit(trips[25:]), "b.mat")
    command("merge", "a.mat", "b.mat")
    assert same_tpm(pydcg.load_tpm("tpm.mat"), tpm)
    with pytest.raises(pydcg.InputError, match="share ts, vel_res and acc_res"):
        pydcg.merge([tpm, pydcg.fit(trips, vel_res=2)])


def test_a_stream_of_trips_is_not_kept(trips):
    pydcg.fit(trips)
    tracemalloc.start()
    tpm = pydcg.fit(trip.speed.copy() for _ in range(200) for trip in trips)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8 * tpm.chain.weight.sum()
