"""Fitting beside pandas' parsing, and memory: python benchmarks/reading.py [PART...]"""

import gzip
import importlib.util
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from timing import SHARED, fastest

import pydcg
from pydcg.cleaning.log import MAX_SAMPLES

PARSERS = {
    "cmap": lambda file: pd.read_csv(file, parse_dates=["timestamp"]),
    "kit": lambda file: pd.to_datetime(pd.read_csv(file)["Time"], format="%H:%M:%S.%f"),
    "twizy": lambda file: pd.to_datetime(pd.read_csv(file)["Time"], format="%H:%M:%S"),
}


def compare(name, folder, parse, rounds=7):
    files = sorted(folder.iterdir())
    peer, own = fastest(
        lambda: [parse(file) for file in files],
        lambda: pydcg.fit(folder, unit="km/h" if name.startswith("twizy") else None),
        rounds=rounds,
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


def driving(rows):
    trips = pydcg.read_trips(SHARED / "reference/inputData_cmap.mat")
    return np.resize(np.hstack([np.append(trip.speed, np.zeros(200)) for trip in trips]), rows)


def in_new_process(name, files, cap=-1):
    code = (
        f"import resource; resource.setrlimit(resource.RLIMIT_AS, ({cap}, {cap})); "
        f"import pydcg, time; start = time.time(); tpm = pydcg.fit({files!r}); "
        "peak = int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]); "
        f"print('{name}:', tpm.trip_count, 'trips,', "
        "round(time.time() - start), 's, peak', peak // 1024, 'MB')"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def fleet(scratch):
    """A million rows of real driving, in several shapes."""
    speed = driving(10**6)
    stamps = pd.date_range("2025-01-01", periods=speed.size, freq="s")
    (folder := scratch / "fleet").mkdir()
    pd.DataFrame({"timestamp": stamps, "speed_kmh": speed}).to_csv(folder / "0.csv", index=False)
    compare("one file of a million rows", folder, PARSERS["cmap"])
    other_parsers(folder)
    other_shapes(scratch, stamps, speed)


def many_rows(scratch):
    speed = driving(10**6)
    stamps = pd.date_range("2025-01-01", periods=speed.size, freq="s")
    rows = pd.DataFrame({"timestamp": stamps, "speed_kmh": speed}).to_csv(index=False)
    for number in range(100):  # Empty lines make the files differ, as a copy would count once.
        (scratch / f"{number}.csv").write_text(rows + "\n" * number)
    for count in (10, 100):
        in_new_process(f"{count} million rows", [str(scratch / f"{k}.csv") for k in range(count)])


def small_logs(scratch):
    """A file for each trip, and ten times as many for the memory."""
    trips = pydcg.read_trips(SHARED / "reference/inputData_cmap.mat")
    for number in range(10_000):
        speed = trips[number % len(trips)].speed.round(2)
        start = pd.Timestamp("2025-01-01") + pd.Timedelta(hours=number)
        stamps = pd.date_range(start, periods=speed.size, freq="s")
        (folder := scratch / str(number // 1000)).mkdir(exist_ok=True)
        log = pd.DataFrame({"timestamp": stamps, "speed_kmh": speed})
        log.to_csv(folder / f"{number}.csv", index=False)
    compare("1000 small logs", scratch / "0", PARSERS["cmap"])
    in_new_process("1000 small logs", str(scratch / "0"))
    in_new_process("10 000 small logs", str(scratch))


def other_parsers(folder):
    """What pyarrow's and Polars's parsers would save, where they are installed."""
    files = sorted(folder.iterdir())
    for module, read in (("pyarrow.csv", "read_csv"), ("polars", "read_csv")):
        if importlib.util.find_spec(module.partition(".")[0]):
            parse = getattr(importlib.import_module(module), read)
            options = {"ignore_errors": True} if module == "polars" else {}
            peer, other = fastest(
                lambda: [pd.read_csv(file) for file in files],
                lambda parse=parse, options=options: [parse(file, **options) for file in files],
            )
            print(f"  {module} takes {other / peer:.2f} times as long as pandas")


def largest_file(scratch):
    """A file at the limit of samples, with 2 GB of address space."""
    rows = MAX_SAMPLES - 1000
    stamps = pd.date_range("2025-01-01", periods=rows, freq="s").to_numpy("M8[s]")
    for name, times in (("counted", np.arange(rows)), ("ISO dates", stamps)):
        with (scratch / "largest.csv").open("w") as file:
            file.write("time,speed_kmh\n")
            speed = driving(10**6).round(2).astype(str)
            for part in np.array_split(times, 10):
                file.writelines(f"{t},{v}\n" for t, v in zip(part.astype(str), speed, strict=False))
        in_new_process(
            f"{rows:,} rows in one file, {name}", [str(scratch / "largest.csv")], 2 << 30
        )


def real_sets(scratch):
    for name, parse in PARSERS.items():
        compare(f"{name}, gzipped", SHARED / "data" / name, parse)
        compare(name, unpacked(SHARED / "data" / name, scratch / name), parse)
        other_parsers(scratch / name)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    parts = {"real": real_sets, "fleet": fleet, "many": many_rows, "limit": largest_file}
    parts["small"] = small_logs
    for part in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[part](Path(scratch))
