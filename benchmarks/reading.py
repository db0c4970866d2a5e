"""Fitting beside pandas' parsing, and memory at fleet scale: python benchmarks/reading.py"""

import gzip
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from timing import SHARED, fastest

import pydcg

PARSERS = {
    "cmap": lambda file: pd.read_csv(file, parse_dates=["timestamp"]),
    "kit": lambda file: pd.to_datetime(pd.read_csv(file)["Time"], format="%H:%M:%S.%f"),
    "twizy": lambda file: pd.to_datetime(pd.read_csv(file)["Time"], format="%H:%M:%S"),
}


def compare(name, folder, parse):
    files = sorted(folder.iterdir())
    peer, own = fastest(
        lambda: [parse(file) for file in files],
        lambda: pydcg.fit(folder, unit="km/h" if name.startswith("twizy") else None),
        rounds=15,
    )
    print(f"{name}: pandas {peer:.2f} s, fit {own:.2f} s ({own / peer:.2f} times)")


def unpacked(source, target):
    target.mkdir()
    for file in source.iterdir():
        (target / file.stem).write_bytes(gzip.decompress(file.read_bytes()))
    return target


def other_shapes(scratch, stamps, speed):
    """The same driving in many short files, and with its time as a plain count."""
    dated = pd.DataFrame({"timestamp": stamps, "speed_kmh": speed})
    counted = pd.DataFrame({"time_s": np.arange(speed.size), "speed_kmh": speed})
    for name, rows, size, parse in (
        ("500 files, ISO dates", dated, 2000, PARSERS["cmap"]),
        ("500 files, counted time", counted, 2000, pd.read_csv),
        ("one file, counted time", counted, speed.size, pd.read_csv),
    ):
        (folder := scratch / name).mkdir()
        for first in range(0, speed.size, size):
            rows[first : first + size].to_csv(folder / f"{first}.csv", index=False)
        compare(name, folder, parse)


def fleet(folder):
    """A million rows of real driving, then that file a hundred times."""
    trips = pydcg.read_trips(SHARED / "reference/inputData_cmap.mat")
    speed = np.resize(np.hstack([np.append(trip.speed, np.zeros(200)) for trip in trips]), 10**6)
    stamps = pd.date_range("2025-01-01", periods=speed.size, freq="s")
    folder.mkdir()
    pd.DataFrame({"timestamp": stamps, "speed_kmh": speed}).to_csv(folder / "0.csv", index=False)
    compare("one file of a million rows", folder, PARSERS["cmap"])
    other_shapes(folder.parent, stamps, speed)
    for count in (10, 100):
        code = (
            "import pydcg, time; start = time.time(); "
            f"tpm = pydcg.fit([{str(folder / '0.csv')!r}] * {count}); "
            "peak = int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]); "
            f"print('{count} million rows:', tpm.trip_count, 'trips,', "
            "round(time.time() - start), 's, peak', peak // 1024, 'MB')"
        )
        subprocess.run([sys.executable, "-c", code], check=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch:
        for name, parse in PARSERS.items():
            compare(f"{name}, gzipped", SHARED / "data" / name, parse)
            compare(name, unpacked(SHARED / "data" / name, Path(scratch, name)), parse)
        fleet(Path(scratch, "fleet"))
