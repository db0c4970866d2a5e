"""Dated trips, exported as days with their parking."""

import numpy as np
import pytest
from support import hill

import pydcg

SPEED = hill()


def trip(start, vehicle="bus 7", **more):
    return pydcg.Trip(SPEED, start=start, labels={"vehicle": vehicle}, **more)


MORNING, EVENING = trip("2024-03-04 07:30:05"), trip("2024-03-04 17:00")
LATE = trip("2024-03-06 23:59:30")


def table(file):
    return np.loadtxt(file, delimiter=",", skiprows=1).T


def test_a_day_runs_from_midnight_with_each_trip_at_its_time(tmp_path):
    files = pydcg.export([EVENING, LATE, MORNING], tmp_path / "day.csv", per="day")
    assert [file.name for file in files] == [f"day_bus_7_2024030{day}.csv" for day in (4, 5, 6)]
    expected = np.zeros(86401)
    for second in (7 * 3600 + 30 * 60 + 5, 17 * 3600):
        expected[second : second + SPEED.size] = SPEED
    time, speed = table(files[0])
    assert np.array_equal(time, np.arange(86401))
    assert speed == pytest.approx(expected)
    assert not table(files[1])[1].any()
    assert table(files[2])[1, 86370:] == pytest.approx(SPEED)  # a trip over midnight stays whole


def test_a_vehicles_days_go_into_one_file_with_their_grade(tmp_path):
    uphill = trip("2024-03-05 12:00", grade=np.full(SPEED.size, 0.02))
    other = trip("2024-03-04 07:30", "van")
    traces = [MORNING, uphill, other]
    files = pydcg.export(traces, tmp_path / "run.txt", ts=5, per="vehicle")
    names = ["run_bus_7_20240304.txt", "run_van_20240304.txt"]
    assert [file.name for file in files] == names + [f"grade_deg_{name}" for name in names]
    time, speed = table(files[0])
    assert time[-1] == 2 * 86400
    assert speed.sum() * 5 / 1000 == pytest.approx(2 * MORNING.distance, rel=0.02)
    assert time[table(files[2])[1] > 1][0] == 36 * 3600


@pytest.mark.filterwarnings("ignore:.*begin or end in motion")
def test_parking_draws_no_power_but_a_cycles_long_stop_does(tmp_path):
    cut_off = pydcg.Trip(SPEED[30:], start="2024-03-04 12:00", labels={"vehicle": "bus 7"})
    car = pydcg.Vehicle(auxiliary_power=2)

    def exported(traces, **options):
        (file,) = pydcg.export(traces, tmp_path / "p.csv", "power", vehicle=car, **options)
        return table(file)[1, :-1].sum() / 3.6e6

    day = [MORNING, cut_off, EVENING]
    assert exported(day, per="day") == pytest.approx(pydcg.energy(day, car).each["battery"].sum())
    log = pydcg.Trip(np.concatenate([SPEED, np.zeros(3600), SPEED]))
    driving = 2 * pydcg.energy(MORNING, car).mean["battery"]
    assert exported(log) == pytest.approx(driving, abs=0.002)
    assert exported(pydcg.Cycle.of_trace(log)) == pytest.approx(driving + 2, abs=0.002)


def test_a_jump_at_an_open_end_is_told(tmp_path):
    with pytest.warns(pydcg.DataWarning, match="1 trips begin or end in motion"):
        pydcg.export(pydcg.Trip(SPEED[30:], start="2024-03-04"), tmp_path / "d.csv", per="day")


@pytest.mark.parametrize(
    ("traces", "name", "per", "message"),
    [
        (["udds"], "d.csv", "day", "date and time of each trip"),
        ([MORNING], "d.mat", "day", "holds no parking"),
        ([MORNING, trip("2024-06-04")], "d.csv", "vehicle", "a file for each day"),
        ([MORNING, trip("2024-03-04 09:00", "Bus-7")], "d.csv", "day", "both be written"),
    ],
)
def test_what_cannot_be_written_as_days_is_refused(traces, name, per, message, tmp_path):
    with pytest.raises(pydcg.InputError, match=message):
        pydcg.export(traces, tmp_path / name, per=per)
    assert list(tmp_path.iterdir()) == []


def test_the_command_keeps_older_days_and_does_not_mix_with_them(command, tmp_path):
    pydcg.export([MORNING, LATE], tmp_path / "long.mat")
    pydcg.export([MORNING, trip("2024-03-05 12:00")], tmp_path / "short.mat")
    options = "-o", "d.csv", "--per", "day", "--ts", 5
    assert "to d_bus_7_20240306.csv" in command("export", "long.mat", *options)
    assert "exists" in command("export", "long.mat", *options, code=1)
    assert "left over" in command("export", "short.mat", *options, "--force", code=1)
