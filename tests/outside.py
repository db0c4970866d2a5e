"""Measurements in plain NumPy that share no code with pydcg. Tests and benchmarks judge by them."""

import bisect
import itertools

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

# Mass [kg], Cd, Cr and frontal area [m²]. No TPM is fitted with these, and no search aims at them.
VEHICLES = {
    "small car": (900, 0.35, 0.011, 1.9),
    "SUV": (2500, 0.33, 0.010, 2.9),
    "bus": (14_000, 0.7, 0.008, 8.0),
}
THESIS_CAR = (1600, 0.4, 0.013, 2.15)
LENGTH_FREE = """meanPosVelocity meanVelocity maxVelocity95 velocitySTD meanPosAcceleration
    meanNegAcceleration maxAcceleration95 minAcceleration95 accelerationSTD percentPosAcceleration
    percentNegAcceleration percentIdleTime percentCruiseTime nrOfStopsPerKm""".split()  # noqa: SIM905


def middles(values):
    return (values[1:] + values[:-1]) / 2


def rounded(values, step):
    return np.sign(values) * np.floor(np.abs(values) / step + 0.5 + 1e-9) * step


def characteristics(speed, ts=1.0, vel_res=1.0, acc_res=0.2):
    """The thesis's 27 variables and MTF, from speed samples [km/h]."""
    v, a = rounded(middles(speed), vel_res), rounded(np.diff(speed) / 3.6 / ts, acc_res)
    w, idle, km = v / 3.6, v == 0, v.sum() * ts / 3600
    cruise, stops = (w > 5 + 1e-9) & (abs(a) < 0.1 - 1e-9), (idle[1:] & ~idle[:-1]).sum()
    force = 0.5 * 1.2 * 2.15 * 0.4 * w**2 + 1600 * 9.81 * 0.013 + 1600 * a
    return {
        "meanPosVelocity": v[~idle].mean(),
        "meanVelocity": v.mean(),
        "maxVelocity": v.max(),
        "maxVelocity95": np.percentile(v, 95, method="hazen"),
        "velocitySTD": v.std(ddof=1),
        "meanPosAcceleration": a[a > 0].mean(),
        "meanNegAcceleration": a[a < 0].mean(),
        "posAccelerationTime": (a > 0).sum() * ts,
        "negAccelerationTime": (a < 0).sum() * ts,
        "maxAcceleration95": np.percentile(a, 95, method="hazen"),
        "minAcceleration95": np.percentile(a, 5, method="hazen"),
        "maxAcceleration": a.max(),
        "minAcceleration": a.min(),
        "accelerationSTD": a.std(ddof=1),
        "percentPosAcceleration": (a > 0).mean(),
        "percentNegAcceleration": (a < 0).mean(),
        "drivingDistance": km,
        "drivingTime": v.size * ts,
        "idleTime": idle.sum() * ts,
        "percentIdleTime": idle.mean(),
        "cruiseTime": cruise.sum() * ts,
        "percentCruiseTime": cruise.mean(),
        "nrOfStops": stops,
        "nrOfStopsPerKm": stops / km,
        "meanSpecificPower": (2 * w * a).mean(),
        "maxSpecificPower": (2 * w * a).max(),
        "minSpecificPower": (2 * w * a).min(),
        "MTF": (force.clip(0) * w).sum() / w.sum() / 3600,
    }


def power(trace, vehicle, with_grade=False):
    """At the wheels, over each interval [kW]."""
    mass, drag, rolling, area = vehicle
    w = middles(trace.speed) / 3.6
    angle = np.arctan(middles(trace.grade)) if with_grade else 0.0
    road = 9.81 * (rolling * np.cos(angle) + np.sin(angle))
    inertia = np.diff(trace.speed) / 3.6 / trace.ts
    return (0.6 * drag * area * w**2 + mass * (road + inertia)) * w / 1000


def wheel_force(trace, vehicle, with_grade=False):
    """Over each interval [N]; zero at rest."""
    return 1000 * power(trace, vehicle, with_grade) / np.maximum(middles(trace.speed) / 3.6, 1e-300)


def heat(force, time_constant=300):
    """The square of a force or a torque with a value each second, through a first-order lag."""
    gain = 1 - np.exp(-1 / time_constant)
    return np.convolve(force**2, gain * (1 - gain) ** np.arange(force.size))[: force.size]


def damage(force, exponent=5):
    """By the four-point rainflow method. What is left at the end counts as half cycles."""
    total, points = 0.0, []
    for value in force.tolist():
        if len(points) > 1 and (points[-1] - points[-2]) * (value - points[-1]) >= 0:
            points.pop()
        points.append(value)
        while len(points) > 3:
            a, b, c, d = points[-4:]
            if abs(c - b) > min(abs(b - a), abs(d - c)):
                break
            total += abs(c - b) ** exponent
            del points[-3:-1]
    return total + (np.abs(np.diff(points)) ** exponent).sum() / 2


def kilometres(trace):
    return middles(trace.speed).sum() * trace.ts / 3600


def climb(trace):
    """[m]"""
    return (middles(trace.speed) / 3.6 * middles(trace.grade)).sum() * trace.ts


def energy_per_km(traces, vehicle, with_grade=False):
    """[Wh/km]"""
    work = sum(power(t, vehicle, with_grade).clip(0).sum() * t.ts for t in traces)
    return work / 3.6 / sum(map(kilometres, traces))


def stop_lengths(trace):
    """Of the stops between two stretches of driving [s]."""
    runs = [(rests, len([*run])) for rests, run in itertools.groupby(middles(trace.speed) < 0.5)]
    return [count * trace.ts for rests, count in runs[1:-1] if rests]


def fleet_figures(traces, vehicle, with_grade=False):
    """What components are sized on, for traces with a sample each second."""
    powers = [power(trace, vehicle, with_grade) for trace in traces]
    forces = [wheel_force(trace, vehicle, with_grade) for trace in traces]
    km, energies = sum(map(kilometres, traces)), [p.clip(0).sum() / 3600 for p in powers]

    def held(seconds):
        totals = [np.append(0, p.clip(0).cumsum()) for p in powers]
        means = np.hstack([(total[seconds:] - total[:-seconds]) / seconds for total in totals])
        return np.percentile(means, 99) if means.size else np.nan

    return {
        "energy": energy_per_km(traces, vehicle, with_grade),
        "braking": sum((-p).clip(0).sum() for p in powers) / 3.6 / km,
        "power over 60 s": held(60),
        "trip energy": np.percentile(energies, 95, method="inverted_cdf"),
        "the same, interpolated": np.percentile(energies, 95),
        "power over 300 s": held(300),
        "power over 900 s": held(900),
        "heat": np.percentile(np.hstack([heat(force, 300) for force in forces]), 99),
        "first minute": np.mean([trace.speed[:60].mean() for trace in traces]),
        "stop length": np.percentile([s for t in traces for s in stop_lengths(t)] or [np.nan], 95),
    }


def followed(trace, vehicle, max_power, max_speed=np.inf):
    """The time [s] and wheel energy [kWh] of a driver who wants a trace's speed at each place."""
    mass, drag, rolling, area = vehicle
    wanted, speed, seconds, joules = np.minimum(trace.speed, max_speed) / 3.6, 0.0, 0.0, 0.0
    for metres, goal in zip(middles(trace.speed) / 3.6 * trace.ts, wanted[1:], strict=True):
        new = goal
        for _ in range(4):  # The power holds at the mean speed, which depends on the new one.
            mean = max((speed + new) / 2, 0.1)
            resistance = 0.6 * drag * area * mean**2 + mass * 9.81 * rolling
            spare = (1000 * max_power / mean - resistance) / mass
            new = min(goal, max(speed**2 + 2 * metres * spare, 0) ** 0.5)
        seconds += 2 * metres / (speed + new) if speed + new > 0 else trace.ts
        joules += max(resistance * metres + mass * (new**2 - speed**2) / 2, 0)
        speed = new
    return seconds, joules / 3.6e6


def places(trace):
    """Of each sample [m]."""
    return np.append(0, np.cumsum(middles(trace.speed))) * trace.ts / 3.6


def longest_shared(ones, others):
    """The most states in motion that one of the traces has in a row, and one of the others too."""

    def runs(traces, length):
        found = set()
        for trace in traces:
            velocity = rounded(middles(trace.speed), 1)
            states = 1000 * velocity + rounded(np.diff(trace.speed) / 3.6 / trace.ts, 0.2) * 5
            if states.size >= length:
                windows = sliding_window_view(states.round().astype(np.int32), length)
                found.update(map(bytes, windows[sliding_window_view(velocity, length).all(axis=1)]))
        return found

    return bisect.bisect(
        range(1, 256), False, key=lambda n: runs(ones, n).isdisjoint(runs(others, n))
    )


def safd(traces, speed_bin=10, acceleration_bin=0.5, offset=0.0):
    velocity = np.hstack([middles(trace.speed) for trace in traces]) + 1e-9
    acceleration = np.hstack([np.diff(t.speed) / 3.6 / t.ts for t in traces]) * (1 + 1e-9)  # ties
    speeds = np.arange(offset % speed_bin - speed_bin, 250, speed_bin)
    edges = speeds, np.arange(-60.5, 61) * acceleration_bin
    return np.histogram2d(velocity, acceleration, edges)[0] / velocity.size


def safd_differences(cycles, trips, grids=((10, 0.5, 0),)):
    """Cycles × grids [%]. A grid is the bins' widths and their offset in speed."""
    columns = []
    for grid in grids:
        wanted = safd(trips, *grid)
        misses = [np.square(safd([cycle], *grid) - wanted).sum() for cycle in cycles]
        columns.append(100 * np.array(misses) / np.square(wanted).sum())
    return np.array(columns).T


def some_grids(count, seed):
    """From 4 to 10 km/h by 0.2 to 0.5 m/s²: the corners, round grids, and random ones."""
    rng = np.random.default_rng(seed)
    corners = [(v, a, offset) for v in (4, 10) for a in (0.2, 0.5) for offset in (0, v / 2)]
    whole = rng.integers([4, 4, 0], [11, 11, 10], (count // 2, 3)) * [1, 0.05, 1]
    return [*corners, *whole, *rng.uniform([4, 0.2, 0], [10, 0.5, 4], (count // 2, 3))]


def characteristic_error(cycle, trips):
    """The mean relative error of the variables that do not grow with length."""
    own = characteristics(cycle.speed)
    pooled = characteristics(np.hstack([trip.speed for trip in trips]))
    return np.mean([abs(own[name] / pooled[name] - 1) for name in LENGTH_FREE])


def cruising_range(traces):
    """The mean range of speed within any minute that stays over 70 km/h."""
    windows = (sliding_window_view(t.speed, 60)[::5] for t in traces if t.speed.size >= 60)
    fast = np.vstack([minutes[minutes.min(axis=1) > 70] for minutes in windows])
    return np.ptp(fast, axis=1).mean() if len(fast) else np.nan


def rms_jerk(traces):
    """While moving [m/s³]."""
    parts = [(np.diff(t.speed, 2) / 3.6 / t.ts**2)[t.speed[1:-1] > 0] for t in traces]
    return np.sqrt(np.square(np.hstack(parts)).mean())
