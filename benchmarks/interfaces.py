"""Each feature through each interface, at its usual size and ten times that.

python benchmarks/interfaces.py [words that the features' names must hold]

The inputs are generated for the purpose, and no constant was tuned on them. A cell holds seconds
and peak megabytes. Python's time is that of a second call; the others include starting up.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from app_timing import app_times
from timing import fastest

import pydcg
from pydcg.api.exporting import write_table
from pydcg.api.matlab import toolbox_folder

# name: (Python, command, Octave). {n} is 1 or 10, and {n}0 ten times that.
FEATURES = {
    "generate {n}00 cycles": (
        "pydcg.export(pydcg.generate('medium', {n}00, 1), 'o.mat')",
        "generate medium -n {n}00 --seed 1 -o o.mat --force",
        "pydcg.generate('medium', {n}00, 1)",
    ),
    "{n}00 fleet cycles": (
        "pydcg.export(pydcg.generate('all', {n}00, 1, target='fleet'), 'o.mat')",
        "generate -n {n}00 --target fleet --seed 1 -o o.mat --force",
        "pydcg.generate('all', {n}00, 1, 'target', 'fleet')",
    ),
    "{n}0 percentile cycles": (
        "pydcg.generate('all', {n}0, 1, percentiles='energy=95')",
        "generate -n {n}0 --percentiles energy=95 --seed 1 -o o.mat --force",
        "pydcg.generate('all', {n}0, 1, 'percentiles', 'energy=95')",
    ),
    "loads of {n}0 cycles": (
        "pydcg.loads('cycles{n}.mat')",
        "loads cycles{n}.mat",
        "pydcg.loads('cycles{n}.mat')",
    ),
    "{n}0 drives of 40 km": (
        "pydcg.generate('all', {n}0, 1, route='50:5,100:30,50:5')",
        "generate -n {n}0 --seed 1 --route 50:5,100:30,50:5 -o o.mat --force",
        "pydcg.generate('all', {n}0, 1, 'route', '50:5,100:30,50:5')",
    ),
    "{n}0 days": (
        "pydcg.generate_days('days', {n}0, seed=1)",
        "days --days {n}0 --seed 1 -o o.mat --force",
        "pydcg.generateDays('days', {n}0, 1, 'seed', 1)",
    ),
    "battery for {n}0 days": (
        "pydcg.battery_use('days{n}.mat', capacity=40)",
        "battery days{n}.mat --capacity 40",
        "pydcg.batteryUse('days{n}.mat', [], 'capacity', 40)",
    ),
    "fidelity to {n}00 logs": (
        "pydcg.fidelity('cycles{n}.mat', 'logs{n}')",
        "fidelity cycles{n}.mat logs{n}",
        "pydcg.fidelity('cycles{n}.mat', 'logs{n}')",
    ),
    "fit {n}00 logs": (
        "pydcg.fit('logs{n}')",
        "fit logs{n} -o o.mat --force",
        "pydcg.fit('logs{n}')",
    ),
    "export {n}0 cycles": (
        "pydcg.export('cycles{n}.mat', 'o{n}.xlsx')",
        "export cycles{n}.mat -o o{n}.xlsx --force",
        "pydcg.export('cycles{n}.mat', 'o{n}.xlsx')",
    ),
    "report on {n}0 cycles": (
        "pydcg.report('medium', 'o.html', 'cycles{n}.mat')",
        "report medium --cycles cycles{n}.mat -o o.html --force",
        "pydcg.report('medium', 'o.html', 'cycles{n}.mat')",
    ),
    "{n} RDE": (
        "pydcg.generate('all', {n}, 1, route='rde')",
        "generate -n {n} --seed 1 --route rde -o o.mat --force",
        "pydcg.generate('all', {n}, 1, 'route', 'rde')",
    ),
    "compare {n}0 cycles": (
        "pydcg.compare('cycles{n}.mat')",
        "compare cycles{n}.mat",
        "pydcg.compare('cycles{n}.mat')",
    ),
    "energy of {n}0 cycles": (
        "pydcg.energy('cycles{n}.mat')",
        "energy cycles{n}.mat",
        "pydcg.energy('cycles{n}.mat')",
    ),
    "represent {n}00 logs": (
        "pydcg.representative_cycle('logs{n}', seed=1)",
        "represent logs{n} --seed 1 -o o.mat --force",
        "pydcg.representativeCycle('logs{n}', 'seed', 1)",
    ),
    "micro-trips of {n}00 logs": (
        "pydcg.representative_cycle('logs{n}', method='microtrip', seed=1)",
        "represent logs{n} --method microtrip --seed 1 -o o.mat --force",
        "pydcg.representativeCycle('logs{n}', 'method', 'microtrip', 'seed', 1)",
    ),
    "fuel of {n}00 logs": (
        "pydcg.fuel_analysis('logs{n}')",
        "fuel logs{n}",
        "pydcg.fuelAnalysis('logs{n}')",
    ),
    "5 epochs on {n}00 logs": (
        "pydcg.prediction.fit(pydcg.read_trips('logs{n}'), epochs=5)",
        "prediction train logs{n} --epochs 5 -o o.mat --force",
        "pydcg.trainPredictor('logs{n}', 'epochs', 5)",
    ),
    "braking, {n}00 events": (
        "b = pydcg.braking; b.Classifier().fit(b.find_events(table('pedal{n}')[:, 1], 0.01))",
        "braking train pedal{n}.csv --pedal 2 -o o.mat --force",
        "pydcg.trainBraking(dlmread('pedal{n}.csv', ',', 1, 1), 0.01)",
    ),
    "estimation, {n}0 000 rows": (
        "t = table('run{n}'); "
        "pydcg.estimation.SoftSensor(0.025, updates=300).fit(t[:, 1:3], t[:, 3])",
        "estimation train run{n}.csv --inputs 2,3 --targets 4 --updates 300 -o o.mat --force",
        "t = dlmread('run{n}.csv', ',', 1, 0); "
        "pydcg.trainEstimator(t(:, 2:3), t(:, 4), 0.025, 'updates', 300)",
    ),
}
IN_PYTHON = """
import time, numpy, pydcg
table = lambda name: numpy.loadtxt(name + '.csv', delimiter=',', skiprows=1)
for _ in range(2):
    start = time.perf_counter()
    {}
print(time.perf_counter() - start)
"""


def write_inputs(n):
    Path(f"logs{n}").mkdir()
    for k, trip in enumerate(pydcg.generate("all", 100 * n, seed=n, variables="none")):
        columns = {
            "time_s": trip.time,
            "speed_kmh": trip.speed,
            "fuel [l/h]": 0.7 + trip.speed / 20,
        }
        write_table(Path(f"logs{n}/{k}.csv"), columns)
    pydcg.export(pydcg.generate("medium", 10 * n, seed=n), f"cycles{n}.mat")
    pydcg.export(pydcg.generate_days("days", 10 * n, seed=n), f"days{n}.mat")
    pedal = pydcg.braking.simulate(100 * n, seed=n).pedal
    write_table(Path(f"pedal{n}.csv"), {"time_s": np.arange(pedal.size) / 100, "pedal": pedal})
    runs = [pydcg.estimation.lane_change(60 + k % 40, seed=k) for k in range(26 * n)]
    columns = {
        name: np.hstack([run[name] for run in runs])
        for name in ("steering_rad", "ay_mps2", "yaw_rate_radps")
    }
    write_table(Path(f"run{n}.csv"), {"time_s": np.arange(columns["ay_mps2"].size) / 40, **columns})


def measured(*command, prints_time=False):
    """Seconds, and the peak memory of the process or of its largest child."""
    start = time.perf_counter()
    timed = ["/usr/bin/time", "-f", "%M", "-o", "peak.txt", *command]
    done = subprocess.run(timed, capture_output=True, text=True, check=True)
    taken = float(done.stdout) if prints_time else time.perf_counter() - start
    return f"{taken:.2f} s, {int(Path('peak.txt').read_text()) >> 10}"


def start_up():
    def running(*command):
        return lambda: subprocess.run([sys.executable, *command], capture_output=True, check=True)

    generate = running("-m", "pydcg", "generate", "--force")
    imports, warm = fastest(running("-c", "import numba, scipy.io"), generate, rounds=10)
    print(f"warm generate: {warm:.2f} s, {warm / imports:.2f} times importing Numba and scipy.io")
    os.environ["NUMBA_CACHE_DIR"] = str(Path("empty_cache").absolute())
    print("first run:", measured(sys.executable, "-m", "pydcg", "generate", "--force"))
    print("first fit:", measured(sys.executable, "-m", "pydcg", "fit", "logs1", "--force"))
    del os.environ["NUMBA_CACHE_DIR"]


if __name__ == "__main__":
    os.environ |= {"OCTAVE_PATH": str(toolbox_folder()), "PYDCG_PYTHON": sys.executable}
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for n in (1, 10):
            write_inputs(n)
        start_up()
        in_app = app_times() if shutil.which("chromium") and len(sys.argv) == 1 else {}
        print("| Feature | Python | Command | Octave | App |\n|---|---|---|---|---|")
        for feature, calls in FEATURES.items():
            for n in (1, 10) if all(word in feature for word in sys.argv[1:]) else ():
                name, python, command, octave = (text.format(n=n) for text in (feature, *calls))
                cells = (
                    measured(sys.executable, "-c", IN_PYTHON.format(python), prints_time=True),
                    measured(sys.executable, "-m", "pydcg", *command.split()),
                    measured("octave-cli", "--norc", "--eval", octave + ";"),
                    in_app.get(name, ""),
                )
                print(f"| {' | '.join((name, *cells))} |", flush=True)
