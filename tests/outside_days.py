"""Measurements of days in plain NumPy and pandas, which share no code with pydcg."""

from datetime import datetime
from types import SimpleNamespace

import numpy as np
import outside
import pandas as pd
from scipy.stats import ks_2samp

MONDAY = datetime(2001, 1, 1)
VAN = (2600, 0.33, 0.009, 3.6)


class Days:
    """Calendar days, from rows of a trip's vehicle, start [s after a Monday], duration and sums.

    The first sum is the distance, and any second one the energy.
    """

    def __init__(self, rows):
        rows = rows[np.lexsort([rows[:, 1], rows[:, 0]])]
        vehicle, start, duration = rows.T[:3]
        begins = np.append(True, (np.diff(vehicle) != 0) | (np.diff(start // 86400) != 0))
        first = np.flatnonzero(begins)
        self.vehicle, self.day = vehicle[first], start[first] // 86400
        self.trips = np.diff(first, append=len(rows))
        self.sums = np.add.reduceat(rows[:, 3:], first)
        self.hours = start % 86400 / 3600
        self.first_hour = self.hours[first]
        self.parking = (np.diff(start) - duration[:-1])[~begins[1:]] / 3600

    def percentiles(self):
        """For each sum, the least that 50 and 95 % of the days stay within."""
        return np.percentile(self.sums, [50, 95], axis=0, method="inverted_cdf")

    def driven_share_by_weekday(self, days):
        return np.bincount((self.day % 7).astype(int)) / np.unique(self.vehicle).size / (days / 7)

    def spreads(self):
        """The deviations of log distance and first hour, between and within vehicles."""
        table = pd.DataFrame({"km": np.log(self.sums[:, 0]), "hour": self.first_hour})
        own = table[self.day % 7 < 5].groupby(self.vehicle[self.day % 7 < 5])
        return [*own.mean().std(), *np.sqrt(own.var().mean())]

    def distances_from(self, other):
        """The largest gap between the distributions of trips per day, departures and parking."""
        names = "trips", "hours", "parking"
        return [
            ks_2samp(getattr(self, n), getattr(other, n), method="asymp").statistic for n in names
        ]


def assert_alike(days, truth):
    found = days.percentiles()
    assert np.abs(found / truth.percentiles()[:, : found.shape[1]] - 1).max() < 0.1
    assert abs(days.trips.mean() / truth.trips.mean() - 1) < 0.05
    assert max(days.distances_from(truth)) < 0.07


def row(vehicle, start, speed):
    """A trip's row, with its distance and what the van takes from its battery."""
    trace = SimpleNamespace(speed=speed, ts=1)
    wheels = outside.power(trace, VAN)
    battery = np.where(wheels > 0, wheels / 0.85, wheels * 0.85) + 1
    seconds = (start - MONDAY).total_seconds()
    return vehicle, seconds, speed.size - 1, outside.kilometres(trace), battery.sum() / 3600


def cmap(folder):
    """CMAP's days. A trip ends at 180 s of rest, and moves for at least a minute."""
    rows, cars = [], {}
    for file in sorted(folder.glob("*.csv.gz")):
        log = pd.read_csv(file, parse_dates=["timestamp"], index_col="timestamp")
        moving = 1.609344 * log.speed_mph[log.speed_mph > 0].groupby(level=0).mean()
        numbers = (moving.index.to_series().diff() > pd.Timedelta(180, "s")).cumsum()
        for _, trip in moving.groupby(numbers):
            if trip.size >= 60:
                speed = np.pad(trip.asfreq("s", fill_value=0).to_numpy(), 1)
                rows.append(row(cars.setdefault(file.name[:9], len(cars)), trip.index[0], speed))
    return Days(np.array(rows))
