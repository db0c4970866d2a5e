"""Many vehicles in one file, and many loggers in one folder."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from invented_drive import SPEED, STAMPS, TIME, TRIP
from support import hill

import pydcg
from pydcg._core import parallel
from pydcg.api.reading import before_and_after

TOPS = {"a": 30.0, "b": 55.0, "c": 80.0}


def fleet(label="vehicle_id", jitter=0.0):
    cars = [
        pd.DataFrame(
            {"time_s": np.arange(102) + 7 * k + jitter * k, "speed_kmh": hill(top), label: name}
        )
        for k, (name, top) in enumerate(TOPS.items())
    ]
    return pd.concat(cars).sort_values("time_s", kind="stable", ignore_index=True)


def tops(trips):
    return {trip.name.split(": ")[-1]: round(trip.speed.max(), 6) for trip in trips}


@pytest.mark.parametrize("seed", range(40))
def test_column_order_extra_columns_and_interleaving_change_nothing(seed, tmp_path):
    rng = np.random.default_rng(seed)
    label = str(
        rng.choice(["vehicle_id", "VehId", "id", "Fahrzeug", "trackID", "name", "车辆编号"])
    )
    frame = fleet(label, jitter=rng.choice([0, 0.25]))
    if rng.random() < 0.6:
        stamps = STAMPS[0] + pd.to_timedelta(frame.pop("time_s"), "s")
        frame["timestamp"] = stamps.dt.strftime(["%FT%T.%fZ", "%F %T.%f", "%T.%f"][seed % 3])
    extras = {
        "row": np.arange(len(frame)),
        "note": "a, b",
        "empty": np.nan,
        "Engine speed [rpm]": 900,
        "created": "2020-01-01 00:00:00",
        "lane_id": rng.integers(3, size=len(frame)),
    }
    frame = frame.assign(**{name: x for name, x in extras.items() if rng.random() < 0.5})
    if rng.random() < 0.3:
        frame = frame.sort_values(label, kind="stable")
    frame = frame[rng.permutation(frame.columns)]
    frame.to_csv(tmp_path / "log.csv", index=False, sep=str(rng.choice([",", ";", "\t"])))
    for source in (tmp_path / "log.csv", frame):
        trips = pydcg.read_trips(source)
        assert tops(trips) == TOPS
        assert trips.account.km == pytest.approx(91 * sum(TOPS.values()) / 3600)


@pytest.mark.parametrize("jitter", [0, 0.25])
def test_an_unknown_vehicle_column_is_asked_for(jitter, tmp_path, command):
    fleet("who", jitter).to_csv(tmp_path / "log.csv", index=False)
    with pytest.raises(pydcg.ChoiceError, match="vehicles apart with group") as question:
        pydcg.read_trips(tmp_path / "log.csv")
    assert question.value.option == "group" and "who" in question.value.candidates
    for group in ("who", 3, ["who"]):
        assert tops(pydcg.read_trips(tmp_path / "log.csv", group=group)) == TOPS
    assert "2 trips" in command("info", "log.csv", "--group", "who", "--rules", "min_speed=40")


def test_vehicles_and_their_trips_and_one_that_is_parked():
    days = [fleet("VehId").assign(Trip=day) for day in (1, 2)]
    parked = pd.DataFrame({"time_s": np.arange(50), "speed_kmh": 0, "VehId": "d", "Trip": 1})
    for group in (None, "VehId, Trip"):
        trips = pydcg.read_trips(pd.concat([*days, parked]), group=group)
        assert tops(trips) == {f"{car}, {day}": TOPS[car] for day in (1, 2) for car in TOPS}


@pytest.mark.parametrize("column", [{"id": TIME % 2}, {"Trip": SPEED.cumsum() // 3600}])
def test_a_message_id_or_a_trip_meter_names_no_vehicle(column):
    (trip,) = pydcg.read_trips(pd.DataFrame(column | {"time": TIME, "kph": SPEED}))
    assert trip.speed == pytest.approx(TRIP)


def test_vehicles_without_a_time_or_a_speed():
    assert tops(pydcg.read_trips(fleet().drop(columns="time_s"), ts=1)) == TOPS
    frame = fleet()
    north = frame.groupby("vehicle_id")["speed_kmh"].cumsum() / 3.6 / 111_195
    trips = pydcg.read_trips(frame.drop(columns="speed_kmh").assign(lat=50 + north, lon=8.0))
    assert tops(trips) == pytest.approx(TOPS, abs=0.01)


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"time_s": TIME, "x [km/h]": SPEED}, {"speed": "x"}),
        ({"time_s": TIME, "y": TIME, "x [km/h]": SPEED}, {"speed": 3}),
        ({"t": TIME * 1000, "kph": SPEED}, {"time": "t [ms]"}),
        ({"a": TIME, "b [km/h]": SPEED}, {"time": "a", "speed": "b"}),
        ({"kph": np.interp(np.arange(TIME.size * 10) / 10, TIME, SPEED)}, {"ts": 0.1}),
        ({"kph": np.append(SPEED[::2], 0)}, {"ts": 2}),
    ],
)
def test_a_correction_for_one_file_leaves_the_others_alone(tmp_path, columns, options):
    pd.DataFrame({"t": TIME, "kph": SPEED, "x [km/h]": 7}).to_csv(tmp_path / "a.csv", index=False)
    pd.DataFrame(columns).to_csv(tmp_path / "b.csv", index=False)
    options = {"columns": {"b.*": options}}
    for plain, other in (
        pydcg.read_trips(tmp_path, **options),
        pydcg.read_trips(pydcg.api.reading.read_traces(tmp_path, **options)),
    ):
        assert plain.speed == pytest.approx(TRIP)
        assert other.distance == pytest.approx(plain.distance, rel=0.01)
    tpm = pydcg.fit(tmp_path, **options)
    assert (tpm.ts, tpm.trip_count) == (1, 2)


def test_an_option_holds_for_all_that_can_take_it(tmp_path):
    frame = pd.DataFrame({"t": TIME, "kph": SPEED, "GPS [km/h]": SPEED / 2})
    frame.to_csv(tmp_path / "a.csv", index=False)
    frame[["t", "kph"]].to_csv(tmp_path / "b.csv", index=False)
    trips = pydcg.read_trips(tmp_path, speed="GPS", ts=0.5)
    assert [(trip.speed.max(), trip.ts) for trip in trips] == [(26.25, 0.5), (52.5, 0.5)]
    for source in (tmp_path, tmp_path / "a.csv"):
        for name in ("speed", "time", "group"):
            with pytest.raises(pydcg.InputError, match="no single column 'GSP'"):
                pydcg.read_trips(source, **{name: "GSP"})


def test_pydcgs_own_results_in_a_folder_are_skipped(tmp_path, cycles):
    fleet().to_csv(tmp_path / "log.csv", index=False)
    pydcg.export(cycles, tmp_path / "cycles.mat")
    with pytest.warns(pydcg.DataWarning, match=r"cycles\.mat holds generated cycles"):
        assert pydcg.fit(tmp_path).trip_count == 3
    assert len(pydcg.read_trips(tmp_path / "cycles.mat")) == 3
    assert len(pydcg.compare(tmp_path)) == 6


def test_an_iterator_may_reuse_one_file(written):
    frames = (pd.DataFrame({"t": TIME, "kph": SPEED * scale}) for scale in (1, 0.5))
    tpm = pydcg.fit(written(frame.to_csv()) for frame in frames)
    assert tpm.of_trips("maxVelocity") == pytest.approx([52.5, 26.25], abs=1)


def test_a_file_before_and_after_cleaning():
    time, speed = np.append(TIME, TIME + 9000.0), np.tile(SPEED, 2)
    speed[300] = 250
    seen = before_and_after(pd.DataFrame({"t": time, "kph": speed}))
    assert np.array_equal(seen.raw, [(time, speed)])
    assert [clock[[2, -3]].tolist() for clock in seen.times] == [[4, 1186], [9004, 10186]]
    assert all(t.speed == pytest.approx(TRIP) and not t.signals for t in seen.trips)
    assert before_and_after(hill()).times[0][1:-1].tolist() == list(range(102))


def test_a_program_with_threads_is_not_forked(monkeypatch):
    monkeypatch.setattr(parallel, "usable_cores", lambda: 2)
    with ThreadPoolExecutor(1) as thread:
        ids = thread.submit(list, parallel.on_all_cores(lambda _: os.getpid(), range(1000)))
        assert set(ids.result()) == {os.getpid()}
