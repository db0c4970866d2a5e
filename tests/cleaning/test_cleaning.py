import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import hill

import pydcg
from pydcg.cleaning.account import Account
from pydcg.cleaning.cleaning import clean
from pydcg.cleaning.log import Log
from pydcg.trips.grade import grade_from_altitude, positions

TIME = np.arange(400.0)


def drive(time):
    """Two smooth micro-trips, with rest before, between and after [km/h]."""
    return 90 * np.maximum(np.sin(np.pi * (time % 200 - 20) / 150), 0) ** 2 * (time % 200 < 170)


def cleaned(time, speed):
    account = Account("log")
    return clean(Log(np.array(time, float), np.array(speed, float)), 1.0, "log", account), account


def test_invented_trips_pass_unchanged(trips):
    for trip in trips:
        for speed in (trip.speed, trip.speed.round()):
            (recording,), account = cleaned(trip.time, speed)
            assert np.array_equal(recording.speed, speed)
            assert not account.mended


@pytest.mark.parametrize("fault", [[0], [255], [np.nan] * 4, [0, 0, 0], [255, 255], [-1], [65535]])
def test_dropouts_and_spikes_are_interpolated(fault):
    speed = drive(TIME)
    speed[60 : 60 + len(fault)] = fault
    (recording,), account = cleaned(TIME, speed)
    assert recording.speed == pytest.approx(drive(TIME), abs=0.1)
    assert account.mended.total() == len(fault)


def test_an_emergency_stop_is_no_spike():
    speed = np.concatenate([hill(90)[:60], [66, 40, 14], np.zeros(5)])
    (recording,), _ = cleaned(np.arange(speed.size), speed)
    assert np.array_equal(recording.speed, speed)


@pytest.mark.parametrize(("gap", "bridged"), [(5, 0), (6, 5), (30, 29)])
def test_a_gap_in_motion_is_bridged(gap, bridged):
    kept = (TIME <= 80) | (80 + gap <= TIME)
    (recording,), _ = cleaned(TIME[kept], drive(TIME)[kept])
    assert recording.speed == pytest.approx(np.interp(TIME, TIME[kept], drive(TIME)[kept]))
    assert np.flatnonzero(recording.bridged).tolist() == list(range(81, 81 + bridged))


def test_a_longer_gap_splits_and_keeps_both_sides():
    kept = (TIME <= 80) | (TIME >= 111)
    recordings, _ = cleaned(TIME[kept], drive(TIME)[kept])
    assert np.hstack([one.speed for one in recordings]) == pytest.approx(
        drive(TIME)[kept], abs=0.01
    )
    assert [trip.open_ended for trip in pydcg.read_trips(recordings)] == [True, True]


def test_a_logger_that_wakes_late_does_not_creep_through_the_stop():
    time = np.append(np.arange(5), np.arange(30, 130))
    (recording,), _ = cleaned(time, np.where(time < 30, 0, 9))
    assert np.flatnonzero(recording.speed)[0] == 29  # 9 km/h at 1 m/s² takes two whole seconds


@pytest.mark.parametrize("steps", [[5], [6], [5, 6, 5.5], [4, 4, 6], [0.1, 0.1, 5.8]])
def test_steady_slow_sampling_is_measured(steps):
    time = np.cumsum(np.resize(steps, round(400 / np.mean(steps))))
    (recording,), _ = cleaned(time, drive(time))
    assert not recording.bridged.any()
    assert recording.distance == pytest.approx(drive(TIME).sum() / 3600, rel=0.01)


def test_a_gap_at_walking_pace_is_no_standstill():
    speed, kept = hill(4, 200), np.r_[0:100, 110:222]
    (recording,), _ = cleaned(kept, speed[kept])
    assert recording.speed == pytest.approx(speed)


@pytest.mark.parametrize("step", [1, 0.5, 0.1])
@pytest.mark.parametrize("seed", range(5))
def test_a_value_that_sticks_and_jumps_leaves_no_jolt(seed, step):
    rng = np.random.default_rng(seed)
    whole = np.hstack(
        [np.append(np.zeros(20), hill(rng.uniform(40, 70), 40, 12)) for _ in range(9)]
    )
    time = np.arange(0, whole.size - 1, step)
    speed = np.interp(time, np.arange(whole.size), whole).round()
    for start in np.arange(9) * 86 + rng.choice([20, 23, 73, 76], 9):
        stuck = np.flatnonzero((time >= start) & (time < start + rng.integers(5, 10)))
        speed[stuck] = speed[stuck[0]]
    (recording,), _ = cleaned(time, speed)
    assert np.abs(np.diff(recording.speed)).max() / 3.6 <= 3.001
    assert recording.distance == pytest.approx(whole.sum() / 3600, rel=0.02)


def test_a_leap_from_rest_to_the_motorway_is_no_launch():
    recordings, _ = cleaned(TIME, np.where(TIME < 100, 0, 110 + np.sin(TIME / 9)))
    (trip,) = pydcg.read_trips(recordings)
    assert trip.speed.min() > 100


def test_noise_at_standstill_is_rest():
    noise = np.random.default_rng(0).choice([0, 0, 0, 0.001, 0.002], 200)
    speed = np.concatenate([hill(), noise, hill()])
    recordings, _ = cleaned(np.arange(speed.size), speed)
    assert [trip.duration for trip in pydcg.read_trips(recordings)] == pytest.approx(
        [103] * 2, abs=2
    )


@pytest.mark.parametrize("memory", [1, 0.2])
def test_drift_between_two_drives_is_parking(memory):
    noise = pd.Series(np.random.default_rng(0).normal(0, 3 / memory**0.5, 1800))
    speed = np.concatenate([hill(), np.abs(noise.ewm(alpha=memory).mean()), hill()])
    recordings, account = cleaned(np.arange(speed.size), speed)
    assert [t.distance for t in account.trips_of(recordings)] == pytest.approx(
        [1.264] * 2, abs=0.03
    )
    assert account.lost_km == pytest.approx(speed[102:-102].sum() / 3600, rel=0.05)


def test_creeping_in_a_jam_is_no_drift():
    speed = np.tile([0, 0, 0, 0, 2, 4, 6, 7, 5, 3, 1, 0, 0, 0], 40)
    (recording,), account = cleaned(np.arange(speed.size), speed)
    assert np.array_equal(recording.speed, speed) and account.trips_of([recording])


def test_conflicting_speeds_are_not_averaged():
    (recording,), account = cleaned(np.append(TIME, 90), np.append(drive(TIME), 70))
    assert recording.speed == pytest.approx(drive(TIME), abs=0.1)
    assert account.mended["spikes and error codes"] == 1


def test_a_gap_at_standstill_is_standstill():
    kept = drive(TIME) > 1
    (recording,), _ = cleaned(TIME[kept], drive(TIME)[kept])
    first = np.argmax(kept) - 1
    assert recording.speed == pytest.approx((drive(TIME) * kept)[first:][: recording.speed.size])


def test_a_lone_slow_fix_while_parked_is_no_move():
    time = np.concatenate([np.arange(102), [130], 160 + np.arange(102)])
    (recording,), _ = cleaned(time, np.concatenate([hill(), [2], hill()]))
    assert not recording.speed[101:161].any()


def test_a_year_of_parking_takes_no_memory():
    recordings, account = cleaned(TIME + 3e7 * (TIME >= 200), drive(TIME))
    assert sum(recording.speed.size for recording in recordings) == 400
    assert len(pydcg.read_trips(recordings)) == 2 and "parkings of over a day" in str(account)


def test_a_clock_that_was_reset_keeps_the_runs_apart():
    speed = np.append(drive(TIME[:200]), drive(TIME[:200]) / 2)
    recordings, account = cleaned(TIME % 200, speed)
    assert [trip.speed.max() for trip in pydcg.read_trips(recordings)] == [90, 45]
    assert account.mended["clock reset"] == 1


@pytest.mark.parametrize(("step", "period"), [(0.09, 0.9), (1, 2), (0.01, 1.3)])
def test_held_values_give_the_true_acceleration(step, period):
    time = np.arange(0, 400, step)
    (recording,), _ = cleaned(time, drive((time + 1e-9) // period * period))
    assert np.diff(recording.speed)[:399] == pytest.approx(np.diff(drive(TIME)), abs=0.25)


def test_noisy_gps_is_smoothed_and_its_creep_is_rest():
    noisy = np.abs(drive(TIME) + np.random.default_rng(1).normal(0, 1.2, TIME.size))
    (recording,), _ = cleaned(TIME, noisy)
    error = recording.speed[1:401] - drive(TIME)
    assert np.diff(error).std() < np.diff(noisy - drive(TIME)).std() / 4
    assert np.mean(recording.speed[175:215] == 0) > 0.9


def test_grade_ignores_altitude_jumps_and_drift_at_rest():
    speed = np.concatenate([hill(72, 200), np.zeros(30), hill(72, 200)])
    altitude = 0.02 * positions(speed, 1.0)
    altitude[100:103] = -111
    altitude[225:250] += np.arange(25)
    grade = grade_from_altitude(speed, 1.0, altitude)
    assert grade[30:-30] == pytest.approx(0.02, abs=0.006)
    assert len(set(grade[222:252])) == 1


@given(
    st.lists(
        st.tuples(st.floats(-1, 8) | st.just(np.nan), st.floats(-5, 130) | st.just(np.nan)),
        max_size=60,
    )
)
def test_any_rows_give_possible_recordings_or_an_error(rows):
    steps, speed = np.array(rows).reshape(-1, 2).T
    try:
        recordings, _ = cleaned(np.nancumsum(steps) + steps * 0, speed)
    except pydcg.InputError as error:
        assert ";" in str(error)
    else:
        assert all(np.abs(np.diff(r.speed)).max() <= 36 and r.speed.min() >= 0 for r in recordings)
