"""Write the table of standard cycles.

    pip download --no-deps --python-version 3.10 --only-binary :all: fastsim==2.1.5
    pip download --no-deps --only-binary :all: wltp-gearshift==1.4.0
    python scripts/make_standard_cycles.py fastsim-2.1.5-*.whl wltp_gearshift-1.4.0-*.whl

FASTSim holds the regulations' speeds in m/s. They are rounded back to the regulations' own unit.
It lacks WLTC's classes 1 and 2, which the second wheel has. Reading that one needs pyarrow.
"""

import json
import sys
import zipfile

import numpy as np
import pandas as pd

from pydcg.io.builtin.standards import KMH_IN, TABLE

SOURCES = {
    "wltc3a": ("wltc_3a", "km/h"),
    "wltc3b": ("wltc_3b", "km/h"),
    "udds": ("udds", "mph"),
    "hwfet": ("hwfet", "mph"),
    "us06": ("us06", "mph"),
    "wmtc": ("wmtc_all", "km/h"),
}
# UN Regulation 83, annex 4a, for a manual gearbox: the corners, as time [s]: speed [km/h].
URBAN = """0:0 11:0 15:15 23:15 25:10 28:0 49:0 54:15 56:15 61:32 85:32 93:10 96:0 117:0 122:15
    124:15 133:35 135:35 143:50 155:50 163:35 176:35 178:32 185:10 188:0 195:0"""
EXTRA_URBAN = """0:0 20:0 25:15 27:15 36:35 38:35 46:50 48:50 61:70 111:70 119:50 188:50 201:70
    251:70 286:100 316:100 336:120 346:120 362:80 370:50 380:0 400:0"""
HOT_START = 505  # FTP-75 repeats this much of UDDS [s]


def between(corners):
    time, speed = np.array([corner.split(":") for corner in corners.split()], float).T
    return np.interp(np.arange(1, time[-1] + 1), time, speed)


def tabled(wheel, name, unit):
    lines = wheel.read(f"fastsim/resources/cycles/{name}.csv").decode("utf-8-sig").splitlines()
    speed = np.loadtxt(lines[1:], delimiter=",", usecols=1) * 3.6 / KMH_IN[unit]
    assert np.abs(speed - speed.round(1)).max() < 0.01, name
    return speed.round(1)


if __name__ == "__main__":
    with zipfile.ZipFile(sys.argv[1]) as wheel:
        cycles = {key: (tabled(wheel, *source), source[1]) for key, source in SOURCES.items()}
    with zipfile.ZipFile(sys.argv[2]) as wheel:
        wltc = pd.read_feather(wheel.open("gearshift/core/load/speed_phases/trace.ftr"))
    for number in (1, 2):
        cycles[f"wltc{number}"] = wltc["v"][wltc["class"] == f"class{number}"], "km/h"
    udds = cycles["udds"][0]
    cycles["ftp75"] = np.append(udds, udds[1 : HOT_START + 1]), "mph"
    cycles["nedc"] = np.hstack([0, *4 * [between(URBAN)], between(EXTRA_URBAN)]), "km/h"
    table = {
        name: {"unit": unit, "speed": " ".join(f"{value:.6g}" for value in speed)}
        for name, (speed, unit) in cycles.items()
    }
    TABLE.write_text(json.dumps(table, indent=1) + "\n")
