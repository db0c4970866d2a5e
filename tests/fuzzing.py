"""Damages good files and reads them: python tests/fuzzing.py ROUNDS [SEED]

It runs as a process of its own, so that a crash in a parser is seen as one. Only a result or a
`pydcg.Error` may come out.
"""

import faulthandler
import random
import sys
import tempfile
import traceback
import warnings
from pathlib import Path

import asammdf
import matio
import numpy as np
import pandas as pd
from support import FIXTURES, hill

import pydcg
from pydcg.io import mat
from pydcg.sampling.searching import repair

TOKENS = [
    b"",
    b",",
    b";",
    b"\n",
    b'"',
    b"-",
    b"1e999",
    b"nan",
    b"\0",
    b"99:99",
    b"\xff\xfe",
    b"9" * 30,
]
ODD = [None, "x", 0, -1, 1e300, np.nan, [1, 2], np.ones((3, 3)), ["a"], {"a": 1}, [{"a": 1}] * 2]


def use_tpm(path):
    tpm = pydcg.load_tpm(path)
    pydcg.save_tpm(tpm, path.with_name("again.mat"))
    pydcg.generate(tpm, seed=1, variables="none", workers=1)


def use_cycles(path):
    pydcg.export(path, path.with_name("again.mat"))


def use_model(path):
    model = pydcg.load_model(path)
    if isinstance(model, pydcg.prediction.Predictor):
        model.predict([1, 2], [0, 0])


def samples(folder):
    """(suffix, content, reader); content is bytes, or a MAT file's variables."""
    speed = hill()
    stamps = pd.date_range("2025-01-01", periods=speed.size, freq="s")
    frame = pd.DataFrame({"Time": stamps, "Speed [km/h]": speed, "Altitude [m]": speed})
    frame.to_excel(folder / "a.xlsx", index=False)
    frame.to_parquet(folder / "a.parquet")
    frame.to_csv(folder / "a.csv.gz", index=False)
    formats = [None, "%H:%M:%S", "%d/%m/%y %I:%M:%S %p", "%s"]
    for format in formats:
        yield ".csv", frame.to_csv(index=False, date_format=format).encode(), pydcg.fit
    yield ".csv", frame.to_csv(sep=";", decimal=",").encode("utf-16"), pydcg.fit
    for suffix in (".xlsx", ".parquet", ".csv.gz"):
        yield suffix, (folder / f"a{suffix}").read_bytes(), pydcg.fit
    with asammdf.MDF() as mdf:
        mdf.append(asammdf.Signal(speed, np.arange(speed.size), name="VehicleSpeed", unit="km/h"))
        yield ".mf4", mdf.save(folder / "a.mf4").read_bytes(), pydcg.fit
    for version, variables in (
        ("v7.3", {"trip": {"velocity": speed, "Ts": 1.0}}),
        ("v7.3", {"T": frame}),
        ("v7", {"T": frame}),
    ):
        matio.save_to_mat(folder / "a.mat", variables, version=version)
        yield ".mat", (folder / "a.mat").read_bytes(), pydcg.fit
    points = "".join(
        f'<trkpt lat="{x / 4e5}" lon="1"><time>{t.isoformat()}</time></trkpt>'
        for x, t in zip(speed.cumsum(), stamps, strict=True)
    )
    yield ".gpx", f"<gpx><trk><trkseg>{points}</trkseg></trk></gpx>".encode(), pydcg.fit
    fleet = pd.concat([frame.assign(id=k, lat=speed.cumsum() / 4e5, lon=1) for k in (1, 2)])
    fleet = fleet.assign(**{"GPS speed [m/s]": fleet["Speed [km/h]"] / 3.6, "Slope [%]": 1})
    yield ".csv", fleet.rename(columns={"id": "vehicle"}).to_csv(index=False).encode(), pydcg.fit
    yield ".csv", frame.melt("Time", var_name="signal").to_csv(index=False).encode(), pydcg.fit
    yield ".csv", b"t,kph\n0,0\n6,0\n24,48\n60,54\n78,0\n90,0\n120,72\n204,0\n", pydcg.fit
    yield ".vdri", b"<s>,<v>,<grad>,<stop>\n0,0,1,2\n1,50,1,0\n900,30,2,0\n2000,0,1,2\n", pydcg.fit
    rows = list(zip(stamps.strftime("%H%M%S.00"), speed, strict=True))
    vbo = "[header]\nvelocity kmh\n[column names]\ntime velocity\n[data]\n"
    yield ".vbo", (vbo + "".join(f"{t} {v}\n" for t, v in rows)).encode(), pydcg.fit
    bodies = (f"GPRMC,{t},A,4800.0,N,01100.0,E,{v},0,010125,,".encode() for t, v in rows)
    nmea = b"".join(b"$%s*%02X\r\n" % (x, np.bitwise_xor.reduce(list(x))) for x in bodies)
    yield ".nmea", nmea, pydcg.fit
    yield ".mat", mat.read_mat(FIXTURES / "layouts_v6.mat"), pydcg.fit
    yield ".mat", {"speed_kmh": speed, "time_s": np.arange(speed.size)}, pydcg.fit
    for file in sorted((FIXTURES / "format_1").glob("*.mat")):
        yield (
            ".mat",
            mat.read_mat(file),
            {"tpm": use_tpm, "cycles": use_cycles}.get(file.stem, use_model),
        )


def damaged_bytes(content, rng):
    content = bytearray(content)
    for _ in range(rng.randint(1, 4)):
        place = int(len(content) * rng.random() ** 2)  # headers matter most
        new = rng.choice(TOKENS) if rng.random() < 0.4 else rng.randbytes(1)
        content[place : place + (len(new) if rng.random() < 0.7 else rng.randint(0, 9))] = new
    return content


def damaged_value(value, rng):
    """The value with one field, cell or number replaced by something odd."""
    fields = (
        mat.records(value) if mat.is_struct(value) else [value] if isinstance(value, dict) else []
    )
    if fields and rng.random() < 0.97:
        name = rng.choice(list(fields[0]))
        fields[0] = fields[0] | {name: damaged_value(fields[0][name], rng)}
        return fields[0] if len(fields) == 1 else fields
    if getattr(value, "size", 0) and value.dtype.kind in "fO" and rng.random() < 0.5:
        value = value.copy()
        place = rng.randrange(value.size)
        odd = (
            mat.storable(rng.choice(ODD))
            if value.dtype == object
            else rng.choice([0, -1, 1e9, np.nan])
        )
        value[np.unravel_index(place, value.shape)] = odd
        return value
    return rng.choice(ODD)


def fuzz(rounds, seed, folder):
    failures = 0
    cases = list(samples(folder))
    for number in range(rounds):
        rng = random.Random(f"{seed} {number}")
        suffix, content, reader = cases[number % len(cases)]
        path = folder / f"damaged{suffix}"
        if isinstance(content, dict) and rng.random() < 0.6:
            name = rng.choice(list(content))
            mat.write_mat(path, content | {name: damaged_value(content[name], rng)}, packed=False)
        else:
            if isinstance(content, dict):
                mat.write_mat(path, content, packed=False)
                content = path.read_bytes()
            path.write_bytes(damaged_bytes(content, rng))
        try:
            reader(path)
        except pydcg.Error:
            pass
        except Exception:
            failures += 1
            print(
                f"round {number}:", *traceback.format_exc().splitlines()[-7:], sep="\n", flush=True
            )
    return failures


if __name__ == "__main__":
    faulthandler.enable()
    warnings.simplefilter("ignore")
    repair.MAX_WORK = repair.DIAGNOSIS_WORK = 5_000_000
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(min(fuzz(int(sys.argv[1]), "".join(sys.argv[2:]), Path(scratch)), 1))
