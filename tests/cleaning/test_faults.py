"""Each kind of logger's fault, at random places, lengths and speeds, on clean trips."""

import numpy as np
import pandas as pd
import pytest
from support import hill

import pydcg

METRES_PER_DEGREE = 111_195


def clean_drive(rng):
    """Four to six stretches of lively driving between stops, with noisy positions on a bend."""
    parts = [np.zeros(8)]
    for _ in range(rng.integers(4, 7)):
        top, time = rng.uniform(40, 110), np.arange(rng.integers(110, 200))
        cruise = top * (1 + 0.08 * np.sin(time / rng.uniform(6, 15) + rng.uniform(0, 6)))
        launch, braking = rng.uniform(2.5, 6) * time, rng.uniform(2.5, 7) * time[::-1]
        parts += [np.minimum(cruise, np.minimum(launch, braking)), np.zeros(rng.integers(6, 90))]
    speed = np.concatenate(parts).round(1)
    angle = np.append(0, np.cumsum(speed[1:] + speed[:-1]) / 7.2) / 1500
    noise = rng.normal(0, 1, (2, speed.size))
    north, east = (1500 * np.array([np.sin(angle), np.cos(angle)]) + noise) / METRES_PER_DEGREE
    return pd.DataFrame({"t": np.arange(speed.size), "kph": speed, "lat": north, "lon": 20 + east})


def stretch(log, rng, shortest, longest, at_rest=False):
    """Random rows in which the vehicle is at speed, or stands."""
    size = rng.integers(shortest, longest + 1)
    fits = log.kph == 0 if at_rest else log.kph > 0.85 * log.kph.rolling(60, center=True).max()
    fits &= at_rest or log.kph > 30
    last = rng.choice(np.flatnonzero(fits.rolling(size + 2).min() == 1))
    return log.index[last - size : last]


def silent_at_rest(log, rng):
    return log[log.kph > rng.uniform(2, 10)]


def code_at_speed(log, rng):
    log.loc[stretch(log, rng, 1, 25), "kph"] = rng.choice([255, 256, 511.9, 655.35, -1])
    return log


def code_at_rest(log, rng):
    log.loc[stretch(log, rng, 1, 4, at_rest=True), "kph"] = code = rng.choice([255, 127, -1])
    after = log.iloc[[-1] * rng.integers(1, 900)]
    return pd.concat([log, after.assign(t=after.t + 1 + np.arange(len(after)), kph=code)])


def zeros_at_speed(log, rng):
    log.loc[stretch(log, rng, 1, 25), "kph"] = 0
    return log


def long_zeros_at_speed(log, rng):
    log.loc[stretch(log, rng, 30, 50), "kph"] = 0
    return log


def second_source(log, rng):
    other = log.sample(frac=rng.uniform(0.3, 1), random_state=rng)
    return pd.concat([log, other.assign(t=other.t + 0.5, kph=0.0)]).sort_values("t")


def zero_when_slow(log, rng):
    return log.assign(kph=log.kph.where(log.kph >= rng.uniform(3, 10), 0))


def frozen_in_a_tunnel(log, rng):
    rows = stretch(log, rng, 5, 25)
    log.loc[rows, ["kph", "lat", "lon"]] = log.loc[rows[0], ["kph", "lat", "lon"]].to_numpy()
    return log


def frozen_when_parked(log, rng):
    log = log.loc[: np.flatnonzero(log.kph > rng.uniform(5, 20))[-1]]
    after = log.iloc[[-1] * rng.integers(60, 900)]
    return pd.concat([log, after.assign(t=after.t + 1 + np.arange(len(after)))])


def rows_lost(log, rng):
    return log.drop(stretch(log, rng, 3, 28))


def reversing(log, rng):
    stretches = np.cumsum(log.kph == 0)
    return log.assign(kph=log.kph.where(stretches != rng.choice(stretches[log.kph > 0]), -log.kph))


def held(log, rng):
    time = np.arange(0, len(log) - 1, 0.25)
    period = rng.choice([1, 2])
    return log.iloc[(time // period * period).astype(int)].assign(t=time)


def wandering_at_rest(log, rng):
    noise = np.abs(rng.normal(0, rng.uniform(0.05, 0.5), len(log)))
    return log.assign(kph=log.kph.where(log.kph > 0, noise))


WITHOUT_POSITIONS = [
    *(silent_at_rest, code_at_speed, code_at_rest, zeros_at_speed, second_source, zero_when_slow),
    *(frozen_in_a_tunnel, rows_lost, reversing, held, wandering_at_rest),
]
CASES = [
    *((fault, "t kph") for fault in WITHOUT_POSITIONS),
    *((fault, "t kph lat lon") for fault in WITHOUT_POSITIONS),
    *((fault, "t kph lat lon") for fault in (long_zeros_at_speed, frozen_when_parked)),
]
SEEDS = 25


def stops(speed):
    return np.count_nonzero(np.diff((np.trim_zeros(speed) == 0).astype(int)) == 1)


@pytest.mark.parametrize(("fault", "columns"), CASES)
def test_a_fault_changes_neither_the_distance_nor_the_stops(fault, columns):
    wrong = {}
    for seed in range(SEEDS):
        rng = np.random.default_rng(seed)
        log = clean_drive(rng)
        expected = 1, stops(log.kph.to_numpy()), pytest.approx(log.kph.sum() / 3600, rel=0.02)
        trips = pydcg.read_trips(fault(log, rng)[columns.split()])
        if (found := (len(trips), stops(trips[0].speed), trips.account.km)) != expected:
            wrong[seed] = found, expected
    assert not wrong


def test_clean_drives_pass_unchanged():
    for seed in range(SEEDS):
        log = clean_drive(np.random.default_rng(seed))
        (trip,) = trips = pydcg.read_trips(log)
        assert np.array_equal(np.trim_zeros(trip.speed), np.trim_zeros(log.kph.to_numpy()))
        assert not trips.account.mended


def test_positions_that_stand_still_do_not_judge_a_dynamometer():
    log = clean_drive(np.random.default_rng(0))
    log = log.assign(kph=log.kph.clip(upper=35), lat=50 + log.t % 3 * 1e-5, lon=8.0)
    assert pydcg.read_trips(log).account.km == pytest.approx(log.kph.sum() / 3600)


def test_a_receiver_that_corrects_itself_at_a_stop_does_not_drive():
    rng = np.random.default_rng(0)
    log = clean_drive(rng)
    log.loc[stretch(log, rng, 30, 30, at_rest=True)[15] :, "lat"] += 150 / METRES_PER_DEGREE
    (trip,) = pydcg.read_trips(log)
    assert np.array_equal(np.trim_zeros(trip.speed), np.trim_zeros(log.kph.to_numpy()))


@pytest.mark.parametrize("lost", [0, np.nan])
def test_the_positions_go_on_where_the_speed_fails_for_good(lost):
    rng = np.random.default_rng(0)
    log = clean_drive(rng)
    failed = log.assign(kph=log.kph.where(log.t < stretch(log, rng, 1, 1)[0], lost))
    assert pydcg.read_trips(failed).account.km == pytest.approx(log.kph.sum() / 3600, rel=0.02)


@pytest.mark.parametrize("hidden", [0, np.nan], ids=["zero_when_slow", "silent_when_slow"])
def test_the_positions_tell_a_slow_roll_from_a_stop(hidden):
    bottoms = [7, 0, 6, 0]
    speed = np.hstack([[*hill(40)[hill(40) > 9], *[bottom] * 12] for bottom in bottoms] + [hill()])
    north = np.cumsum(speed / 3.6) / METRES_PER_DEGREE
    log = pd.DataFrame({"t": range(speed.size), "kph": speed, "lat": 1 + north, "lon": 20.0})
    (trip,) = pydcg.read_trips(log.assign(kph=log.kph.where(log.kph > 9, hidden)).dropna())
    assert stops(trip.speed) == bottoms.count(0)


def test_a_brief_stop_is_kept_by_a_sensor_that_never_shows_zero():
    speed = np.hstack([np.append(np.trim_zeros(hill()), np.zeros(n)) for n in (40, 1, 2, 3, 40)])
    noise = np.random.default_rng(0).uniform(0.2, 0.7, speed.size)
    log = pd.DataFrame({"t": range(speed.size), "kph": np.where(speed > 0, speed, noise)})
    assert stops(pydcg.read_trips(log)[0].speed) == 4


@pytest.mark.parametrize("metres", [15, 40, 300])
def test_single_false_fixes_give_no_speed(metres):
    log = clean_drive(np.random.default_rng(0))
    log["lat"] += (log.t % 37 == 20) * metres / METRES_PER_DEGREE
    (trip,) = pydcg.read_trips(log.drop(columns="kph"))
    assert trip.distance == pytest.approx(log.kph.sum() / 3600, rel=0.02)
    assert trip.speed.max() == pytest.approx(log.kph.max(), abs=5)


def test_positions_in_minutes_are_not_taken_for_degrees():
    log = clean_drive(np.random.default_rng(0))
    log = log.assign(lat=5030 + 60 * log.lat, lon=800 + 60 * log.lon)
    assert pydcg.read_trips(log).account.km == pytest.approx(log.kph.sum() / 3600)
    with pytest.raises(pydcg.InputError, match="not in degrees"):
        pydcg.read_trips(log.drop(columns="kph"))


def test_altitude_that_drifts_at_stops_is_no_slope():
    log = clean_drive(np.random.default_rng(0))
    (trip,) = pydcg.read_trips(log.assign(altitude_m=100 + 0.3 * np.cumsum(log.kph == 0)))
    assert np.abs(trip.grade).max() < 0.005
