"""The mapping of columns: by name and by content, its questions, and the caller's corrections."""

import numpy as np
import pandas as pd
import pytest
from invented_drive import SPEED, STAMPS, TIME, assert_is_the_trip, spelled
from support import hill

import pydcg
from pydcg.api.reading import questions
from pydcg.io import mat
from pydcg.io.logs.options import ReadingOptions
from pydcg.io.logs.signals import read_signals

NORTH = 48 + np.append(0, np.cumsum(SPEED[1:] + SPEED[:-1]) / 7.2) / 111_195


@pytest.mark.parametrize(
    "columns",
    [
        {"time [10 ms]": TIME * 100, "speed [0.1 km/h]": SPEED * 10},
        {"time (1/8 s)": TIME * 8, "speed [1/256 km/h]": SPEED * 256},
        {"time (GPS)": TIME, "speed [cm/s]": SPEED / 0.036},
        {"time": spelled("%H%M%S"), "wheel speed 1 [km/h]": SPEED},
        {"Date": STAMPS, "time_to_arrival": 9000 - 2 * TIME, "kph": SPEED},
        {"Date": STAMPS, "time_left": 9000 - TIME, "idleTime": np.cumsum(SPEED == 0), "kph": SPEED},
        {"time": TIME, "value": [f"{v} kilometer_per_hour" for v in SPEED]},
        {"time": TIME, "kph": SPEED, "16": 0, "66": 1, "239": 1},
        {"time": TIME, "speed": SPEED / 1.609344, "lat": NORTH, "lon": 11},
        {"time": TIME, "speed [?]": SPEED / 1.852, "lat": NORTH, "lon": 11},
    ],
    ids=lambda columns: ",".join(columns),
)
def test_names_and_content_give_the_mapping(columns, written):
    assert_is_the_trip(written(pd.DataFrame(columns).to_csv(index=False)))


@pytest.mark.parametrize(
    ("time", "speed", "option"),
    [
        ("time [ticks]", "kph", "time"),
        ("time_10ms", "kph", "time"),
        ("time", "speed [km/h x 10]", "speed"),
        ("time", "speed (km/h/100)", "speed"),
    ],
)
def test_a_unit_that_is_not_understood_is_a_question(time, speed, option):
    log = pd.DataFrame({time: TIME, speed: SPEED})
    with pytest.raises(pydcg.ChoiceError, match="not understood") as question:
        pydcg.read_trips(log, unit="km/h")
    assert question.value.option == option
    assert_is_the_trip(log, time=f"{time} [s]", speed=f"{speed} [1 km/h]")


def test_a_label_cell_does_not_shift_the_headers(written):
    rows = "".join(f"0.1,{v / 3.6},5,{t}\n" for t, v in zip(TIME, SPEED, strict=True))
    assert_is_the_trip(written(f"#Name,Pitch,Car.v,Steer,Time\n#Unit,deg,m/s,deg,s\n{rows}"))


def test_simulinks_structure_with_labelled_signals(tmp_path):
    signals = [{"values": TIME * 2.0, "label": "torque"}, {"values": SPEED, "label": "v [km/h]"}]
    mat.write_mat(tmp_path / "a.mat", {"ScopeData": {"time": TIME * 1.0, "signals": signals}})
    assert_is_the_trip(tmp_path / "a.mat")


@pytest.fixture
def mixed(tmp_path):
    (tmp_path / "phone").mkdir()
    pd.DataFrame({"t": TIME, "kph": SPEED, "v": 7}).to_csv(tmp_path / "car.csv", index=False)
    for scale in (1, 2):
        log = pd.DataFrame({"t": TIME, "v": SPEED / 3.6 * scale, "h": 100 + TIME / 50})
        log.to_csv(tmp_path / f"phone/{scale}.csv", index=False)
    return tmp_path


def test_each_layout_asks_once_and_takes_its_own_answer(mixed, command):
    with pytest.warns(pydcg.DataWarning, match="same holds for phone/2.csv") as warnings:
        (question,) = questions(pydcg.read_trips(mixed).accounts)
    assert len(warnings) == 1 and question.layout == ("t", "v", "h")
    assert (question.top_speeds["m/s"], question.files) == (105, ["phone/1.csv", "phone/2.csv"])
    answers = {file: {question.option: "m/s"} for file in question.files}
    for columns in (answers, "phone/*: unit=m/s, altitude=h [ft]"):
        trips = pydcg.read_trips(mixed, columns=columns)
        assert [trip.speed.max() for trip in trips] == pytest.approx([52.5, 52.5, 105])
    assert trips.accounts[1].mapping["altitude"][:3] == ("h", "ft", 0.3048)
    printed = command("info", ".", "--columns", "phone/*: unit=m/s")
    assert "columns of 2" in printed and "speed: 'v' in m/s" in printed


def test_an_option_for_some_files_that_changes_others_is_named(mixed):
    pd.DataFrame({"kph": SPEED}).to_csv(mixed / "timeless.csv", index=False)
    with pytest.warns(pydcg.DataWarning, match="changed how car.csv, .*'PATTERN: ts=0.5'"):
        pydcg.read_trips(mixed, ts=0.5, columns="phone/*: unit=m/s")


def test_signals_know_gaps_and_vehicles(written):
    time = np.append(np.arange(102), 702 + np.arange(102))
    cars = (pd.DataFrame({"t": time, "x": np.tile(hill(top), 2), "car": top}) for top in (30, 80))
    file = written(pd.concat(cars).sort_values("t").to_csv(index=False))
    ts, runs = read_signals(file, ["x"], ReadingOptions())
    found = sorted((run.vehicle, run.start, run.rows.shape, run.rows.max()) for run in runs)
    assert ts == 1
    assert found == [(f"{top}", t, (102, 1), top) for top in (30, 80) for t in (0, 702)]
