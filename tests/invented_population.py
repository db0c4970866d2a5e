"""Vehicles with habits, whose every day is known. It shares no code with pydcg but `Trip`."""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np

import pydcg

MONDAY = datetime(2023, 5, 1)


class Planned(NamedTuple):
    """A trip: its vehicle, its start, and the number of the speed trace that it drives."""

    vehicle: str
    start: datetime
    trace: int


def population(traces, vehicles, days, seed):
    """Commuters, who drive to work and back, sometimes run an errand, and go out at weekends.

    Each has its own way to work, hour of leaving, and liking for weekend trips.
    """
    by_length = np.argsort([trace.distance for trace in traces])
    planned = []
    for vehicle in range(vehicles):
        random = np.random.default_rng([seed, vehicle])
        way, hour, outgoing = random.random(), random.normal(7.5, 0.8), random.beta(2, 2)
        for day in range(days):
            is_weekend = day % 7 >= 5
            if random.random() > (outgoing if is_weekend else 0.92):
                continue
            if is_weekend:
                leave, stay, length = (
                    random.normal(11.5, 1.5),
                    random.uniform(2, 5),
                    random.random(),
                )
            else:
                leave, stay, length = random.normal(hour, 0.3), random.normal(9, 0.4), way
            legs = [(leave, length), (leave + stay, length)]
            if random.random() < 0.3:
                errand = random.random() / 2
                legs += [(leave + stay + 1.5, errand), (leave + stay + 2.5, errand)]
            for at, rank in legs:
                rank = np.clip(rank + random.normal(0, 0.04), 0, 0.999)
                start = MONDAY + timedelta(days=day, seconds=round(3600 * at))
                planned.append(Planned(f"car {vehicle}", start, by_length[int(rank * len(traces))]))
    return planned


def driven(traces, planned):
    """The planned trips as dated trips."""
    return [
        pydcg.Trip(traces[one.trace].speed, start=one.start, labels={"vehicle": one.vehicle})
        for one in planned
    ]


def by_day(trips):
    """Trips or cycles under their vehicle and date."""
    days = defaultdict(list)
    for trip in sorted(trips, key=lambda trip: trip.start):
        days[trip.labels["vehicle"], trip.start.date()].append(trip)
    return days
