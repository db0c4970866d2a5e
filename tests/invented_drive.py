"""One invented drive, for tests to write the ways that loggers and spreadsheets do."""

import numpy as np
import pandas as pd
import pytest
from support import hill

import pydcg

SPEED = np.concatenate([np.zeros(3), hill(52.5, 700, 21), np.zeros(9), hill(37.5, 400, 15), [0, 0]])
TRIP = SPEED[2:-1]
TIME = np.arange(SPEED.size)
START = pd.Timestamp("2025-03-01 23:55:00")
STAMPS = START + pd.to_timedelta(TIME, "s")


def spelled(format):
    return STAMPS.strftime(format)


def assert_is_the_trip(source, **options):
    (trip,) = pydcg.read_trips(source, **options)
    assert trip.speed == pytest.approx(TRIP, abs=1e-4)
    return trip
