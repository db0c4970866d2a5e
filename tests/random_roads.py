"""Random roads as tables, and whether an exported drive kept to one. No code is pydcg's."""

from typing import NamedTuple

import numpy as np

LIMITS = np.array([20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 120, 130])


class Rows(NamedTuple):
    """Each value holds from its distance [m] to the next. A wait of 0 is no stop."""

    distance: np.ndarray
    limit: np.ndarray
    bend: np.ndarray
    altitude: np.ndarray
    wait: np.ndarray
    longest: np.ndarray
    chance: np.ndarray


def random_road(seed, longest=40_000):
    """From a depot's yard to a country road: 300 m to `longest`, with few or many of each thing."""
    rng = np.random.default_rng(seed)
    length = round(np.exp(rng.uniform(np.log(300), np.log(longest))))

    def places(*spacings):
        count = rng.poisson(length / rng.choice(spacings))
        return np.unique(rng.integers(1, length, count))

    changes, hills = places(300, 1500, 8000), places(150, 600)
    stops, bends = places(250, 600, 5000, np.inf), places(400, 3000, np.inf)
    stops = np.union1d(stops, np.array([0, length])[rng.random(2) < 0.2])
    bend_ends = (bends + rng.integers(15, 150, bends.size)).clip(max=length)
    distance = np.unique(np.concatenate([[0, length], changes, hills, stops, bends, bend_ends]))

    def stepped(starts, values):
        return values[np.searchsorted(starts, distance, "right")]

    limit = stepped(changes, rng.choice(LIMITS[: rng.integers(4, 13)], changes.size + 1))
    grade = stepped(hills, rng.normal(0, rng.choice([0, 0.02, 0.04]), hills.size + 1))
    altitude = np.append(0, np.cumsum(np.diff(distance) * grade[:-1].clip(-0.12, 0.12)))
    bend = np.full(distance.size, np.inf)
    for start, end in zip(bends, bend_ends, strict=True):
        bend[(distance >= start) & (distance < end)] = rng.integers(12, 90)
    wait = np.isin(distance, stops) * rng.integers(1, 90, distance.size)
    longest_wait = wait * rng.choice([1, 1, 2], distance.size)
    chance = rng.choice([1, 1, 1, 0.5], distance.size)
    return Rows(distance, limit, bend, altitude, wait, longest_wait, chance)


def write_table(rows, path):
    headers = "s [m],limit [km/h],bend speed [km/h],altitude [m],stop [s],max wait [s],chance"
    np.savetxt(path, np.column_stack(rows), "%.10g", ",", header=headers, comments="")


def logged_speeding(trips):
    """The top speed that was logged under each limit [km/h]."""
    tops = {}
    for trip in trips:
        limits = trip.signals.get("speed_limit", np.zeros(0))
        for limit in np.unique(limits[limits > 0]):
            tops[limit] = max(tops.get(limit, 0), trip.speed[limits == limit].max())
    return tops


def misses(file, rows, speeding=None):
    """By how much the drive in a FASTSim file misses each rule. Up to 0 is a pass."""
    time, speed, grade = np.loadtxt(file, delimiter=",", skiprows=1).T
    steps = np.diff(time) * (speed[1:] + speed[:-1]) / 2
    place, speed = np.append(0, np.cumsum(steps)), 3.6 * speed
    climb, asked = steps @ (grade[1:] + grade[:-1]) / 2, rows.altitude[-1]
    found = {
        "length [m]": abs(place[-1] - rows.distance[-1]) - 10,
        "climb [m]": abs(climb - asked) - max(1, 0.01 * abs(asked)),
    }

    # Each metre is judged, as a short bend may lie between two samples.
    metres = np.arange(0.5, min(place[-1], rows.distance[-1]))
    at = np.append(place, metres)
    driven = np.append(speed, np.sqrt(np.interp(metres, place, speed**2)))
    row = (np.searchsorted(rows.distance, at, "right") - 1).clip(max=rows.distance.size - 2)
    allowed = np.array([max(limit, (speeding or {}).get(limit, 0)) for limit in rows.limit])
    found["limit [km/h]"] = (driven - allowed[row]).max() - 0.001
    found["bend [km/h]"] = (driven - rows.bend[row]).max() - 0.001

    is_stop = (rows.wait > 0) & (rows.chance == 1)
    standing = (speed[1:] == 0) & (speed[:-1] == 0)
    found["stop's place [m]"] = found["wait [s]"] = -np.inf
    for stop, wait in zip(rows.distance[is_stop], rows.wait[is_stop], strict=True):
        off = np.abs(place[speed == 0] - stop).min()
        waited = np.diff(time)[standing & (np.abs(place[1:] - stop) <= 10)].sum()
        found["stop's place [m]"] = max(found["stop's place [m]"], off - 10)
        found["wait [s]"] = max(found["wait [s]"], wait - waited)
    return found
