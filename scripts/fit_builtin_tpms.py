"""Fit the built-in TPMs: python scripts/fit_builtin_tpms.py inputData_cmap.mat CMAP_FOLDER

The folder holds CMAP's logs, each named after its car and its date.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

import pydcg
from pydcg.io.builtin.tpms import DAYS, FOLDER
from pydcg.measures.categories import CATEGORIES

MPH = 1.609344  # [km/h]
COMPARED = 10  # samples around a trip's top speed
ROUNDING = 1e-4  # of the speeds in inputData [km/h]


def label_cars(trips, folder):
    """inputData does not say whose trips it holds. Each is found, sample by sample, in one log."""
    windows = {
        file.name: sliding_window_view(MPH * pd.read_csv(file)["speed_mph"].to_numpy(), COMPARED)
        for file in sorted(folder.glob("*.csv*"))
    }
    for trip in trips:
        first = np.clip(trip.speed.argmax() - COMPARED // 2, 0, trip.speed.size - COMPARED)
        piece = trip.speed[first : first + COMPARED]
        (name,) = (n for n, log in windows.items() if abs(log - piece).max(axis=1).min() < ROUNDING)
        trip.labels["vehicle"] = name.partition("_2007-")[0]


def save(tpm):
    pydcg.save_tpm(tpm, FOLDER / f"{tpm.name}.mat")
    print(tpm)


if __name__ == "__main__":
    trips, logs = pydcg.read_trips(sys.argv[1]), Path(sys.argv[2])
    label_cars(trips, logs)
    for category in CATEGORIES:
        save(pydcg.fit(trips, category=category, name=category))
    save(pydcg.fit(logs, labels="{vehicle}_2007-*", keep="days", name=DAYS))
