"""Resampled exports, and exports of measured driving."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FIXTURES, hill

import pydcg
from pydcg.io.exports.samples import sampled


def columns_of(file):
    return np.loadtxt(file, delimiter=",", skiprows=1).T


def test_ten_hertz_is_smooth_and_the_same_drive(cycles, tmp_path):
    for cycle, file in zip(cycles, pydcg.export(cycles, tmp_path / "a.csv", ts=0.1), strict=True):
        time, speed = columns_of(file)
        assert time == pytest.approx(np.arange(10 * cycle.duration + 1) / 10)
        assert speed[::10] == pytest.approx(cycle.speed, abs=1e-7)
        assert np.trapezoid(speed, time) == pytest.approx(np.trapezoid(cycle.speed), rel=1e-5)
        straight = np.interp(time, cycle.time, cycle.speed)
        assert np.std(np.diff(speed, 2)) < 0.7 * np.std(np.diff(straight, 2))
        fine, coarse = (pydcg.energy(one).mean for one in (pydcg.Trip(speed, 0.1), cycle))
        assert fine["wheel"] == pytest.approx(coarse["wheel"], rel=0.005)


@given(
    st.lists(st.sampled_from([0.0, 0.0, 0.2, 7.0, 50.0]), min_size=2, max_size=20),
    st.sampled_from([0.1, 1 / 3, 0.3, 0.01]),
)
def test_finer_samples_stay_between_their_neighbours(speed, ts):
    fine = sampled(pydcg.Trip(speed, grade=np.array(speed) / 100), ts)
    before = np.minimum(fine.time.round(9).astype(int), len(speed) - 2)
    pairs = np.array([np.take(speed, before), np.take(speed, before + 1)])
    assert ((pairs.min(axis=0) <= fine.speed) & (fine.speed <= pairs.max(axis=0))).all()
    assert (fine.speed[0], fine.speed[-1]) == (speed[0], speed[-1])
    assert fine.grade == pytest.approx(fine.speed / 100, abs=1e-9)


def test_coarser_samples_keep_the_distance(cycles, tmp_path):
    time, speed = columns_of(*pydcg.export(cycles[0], tmp_path / "a.csv", ts=2))
    assert set(np.diff(time)) == {2}
    assert np.trapezoid(speed, time) == pytest.approx(np.trapezoid(cycles[0].speed), rel=0.005)


def test_too_many_samples_are_refused(tmp_path):
    with pytest.raises(pydcg.InputError, match="give a longer ts"):
        pydcg.export(pydcg.Trip(np.ones(5002)), tmp_path / "a.csv", ts=0.001)


def test_measured_trips_come_out_as_they_are(trips, hilly, tmp_path):
    files = pydcg.export(FIXTURES / "trips.mat", tmp_path / "base.csv", "fastsim")
    assert len(files) == 60
    assert np.trapezoid(columns_of(files[7])[1]) == pytest.approx(1000 * trips[7].distance)
    moving = pydcg.Trip([30, 31.5, 33], 0.5, name="in motion")
    saved = pydcg.load_cycles(*pydcg.export([hilly[0], moving], tmp_path / "base.mat"))
    assert np.array_equal(saved[0].speed, hilly[0].speed)
    assert np.array_equal(saved[0].grade, hilly[0].grade)
    assert saved[0].characteristics == pytest.approx(pydcg.characteristics(hilly[0].speed))
    assert (saved[1].tpm_name, saved[1].speed.tolist()) == ("in motion", [30, 31.5, 33])


def test_a_logs_sample_time_is_not_the_exports(tmp_path, command):
    np.savetxt(tmp_path / "log.csv", hill(20, 400, 40), header="speed", comments="")
    printed = command("export", "log.csv", "-o", "a.csv", "--unit", "m/s", "--ts", 0.5, code=1)
    assert "is called log_ts" in printed
    command("export", "log.csv", "-o", "a.csv", "--unit", "m/s", "--log-ts", 0.5, "--ts", 0.25)
    pydcg.export("log.csv", "b.csv", ts=0.25, unit="m/s", log_ts=0.5)
    for name in ("a.csv", "b.csv"):
        time, speed = columns_of(name)
        assert (time[1], time[-1], speed.max()) == pytest.approx((0.25, 240.5, 72), abs=0.01)


def test_the_command_can_split_logs_as_fit_does(tmp_path, command):
    day = np.concatenate([hill(), np.zeros(1000), hill(70)])
    rows = np.column_stack([np.arange(day.size), day])
    np.savetxt(tmp_path / "day.csv", rows, delimiter=",", header="time_s,speed_kmh", comments="")
    command("export", "day.csv", "-o", "whole.csv")
    assert columns_of("whole.csv")[1] == pytest.approx(day)
    assert "t_1.csv to t_2.csv" in command("export", "day.csv", "-o", "t.csv", "--split")


def test_generate_has_one_vehicle_for_the_limits_and_the_power(command):
    car, text = pydcg.Vehicle(1200, max_power=30), "mass=1200,max_power=30"
    (cycle,) = pydcg.generate("urban", seed=1, vehicle=car)
    command("generate", "urban", "--seed", 1, "--vehicle", text, "-o", "v.csv", "--ts", 0.5)
    assert columns_of("v.csv")[1][::2] == pytest.approx(cycle.speed, abs=1e-7)
    command("generate", "urban", "--seed", 1, "--vehicle", text, "-o", "p.csv", "--format", "power")
    kwh = columns_of("p.csv")[1][:-1].sum() / 3.6e6
    assert kwh == pytest.approx(pydcg.energy(cycle, car).mean["battery"])


def test_represent_keeps_both_sample_times(command):
    arguments = ["represent", FIXTURES / "trips.mat", "--method", "microtrip", "--seed", 1]
    command(*arguments, "--ts", 2, "--export-ts", 0.5, "-o", "a.csv")
    cycle = pydcg.representative_cycle(FIXTURES / "trips.mat", method="microtrip", seed=1, ts=2)
    assert columns_of("a.csv")[1][::4] == pytest.approx(cycle.speed, abs=1e-7)


def test_a_speed_is_exported_only_at_a_sample_time_that_can_be_read_back(tmp_path):
    (file,) = pydcg.export("wltc3b", tmp_path / "slow.csv", ts=8)
    assert pydcg.energy(file, whole=True).mean["distance"] == pytest.approx(23.27, rel=0.005)
    with pytest.raises(pydcg.InputError, match="at most 8 s"):
        pydcg.export("wltc3b", tmp_path / "slower.csv", ts=9)
    (file,) = pydcg.export("wltc3b", tmp_path / "power.csv", "power", ts=10)
    assert np.loadtxt(file, delimiter=",")[1, 0] == 10
