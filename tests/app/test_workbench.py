"""The app's model, without a browser."""

import io
import runpy
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import FIXTURES, ROOT, hill, same_cycles, same_tpm

import pydcg
from pydcg import figures
from pydcg._core.options import options_of
from pydcg.api.checks import checks_of
from pydcg.api.exporting import FORMATS
from pydcg.app.workbench.answers import answer_of
from pydcg.app.workbench.code import code_of
from pydcg.app.workbench.downloads import packed
from pydcg.app.workbench.entries import EntryError, Rows, explained, read_entries, read_entry
from pydcg.app.workbench.files import RoadFiles
from pydcg.app.workbench.library import Library
from pydcg.app.workbench.logs.entry import Offer
from pydcg.app.workbench.logs.fields import FIT_FIELDS, FitSettings
from pydcg.app.workbench.logs.fitting import fitted
from pydcg.app.workbench.logs.store import Logs
from pydcg.app.workbench.origin import Origin
from pydcg.app.workbench.purposes import FIELDS, call_of, fields_for
from pydcg.app.workbench.result import Result

pytestmark = pytest.mark.filterwarnings("ignore::pydcg.DataWarning")


def unwatched(done, total):
    pass


@pytest.fixture
def logs():
    logs = Logs()
    yield logs
    logs.close()


def upload(logs, name, content):
    (ticket,) = logs.expect([Offer(name, len(content))])
    logs.store(ticket, io.BytesIO(content))
    logs.wait(unwatched)
    return ticket


def add(logs, name, speed, header="speed [km/h]"):
    content = "\n".join([f"time [s],{header}", *(f"{t},{v}" for t, v in enumerate(speed))]).encode()
    return upload(logs, name, content), content


def fit(logs, **texts):
    settings = FitSettings.of(texts)
    logs.use_options(settings.reading)
    logs.wait(unwatched)
    return fitted(logs, settings, unwatched)


def run(result):
    scope = {}
    exec(code_of(result, "Python"), scope)
    return scope


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        *(("duration", t, 1800) for t in ("1800 sec", "30:00", "0:30:00", "30 mins", "0,5h")),
        *(("distance", t, 12.5) for t in ("12,5", "12.500", " 12.5 KM", "12 500 m", "1.25e1")),
        ("rolling_coefficient", "0,013", 0.013),
        ("mass", "1.2 t", 1200),
        ("limit", "30 %", 30),
        ("days", "", 14),
        ("seed", str(2**53), 2**53),
        ("grade", "No", False),
        ("classes", "6", 6),
        ("route", "50:8%2C3,30 mph:500 m", [(50, 8.3), (30 * 1.609344, 0.5)]),
        (
            "bands",
            "maxVelocity:100:,energy::2",
            {"maxVelocity": (100, np.inf), "energy": (-np.inf, 2)},
        ),
        ("charging", "22:::22%3A30:6", [{"power": 22, "efficiency": 0.9, "hours": (22.5, 6)}]),
    ],
)
def test_entries_are_read_as_meant(key, text, value):
    assert read_entry(FIELDS[key], text) == value


@pytest.mark.parametrize(
    ("key", "text"),
    [
        *(("n", text) for text in ("ten", "2.5", "1.000", "1 2", "0", "nan", "1e999")),
        *(("duration", text) for text in ("30:75", "12 km", "1,800", "1800 ss", "1.2.3")),
        *(("route", text) for text in ("50:8,3", "50:0", ":", "50:1:2")),
        *(("bands", text) for text in ("maxVelocity:100-110", ":1:2", "speed:1:2")),
        ("classes", "many"),
    ],
)
def test_other_entries_are_refused_under_their_label(key, text):
    with pytest.raises(EntryError) as refusal:
        read_entries(FIELDS, {key: text})
    assert refusal.value.messages.keys() == {key}
    starts = {"n": "Number", "route": "Leg ", "bands": "Band 1", "classes": "classes"}
    assert refusal.value.messages[key].startswith(starts.get(key, key.capitalize()))


def test_rows_keep_any_text():
    cells = [["a,b:c=d", "100 %"], ["", "%2C"]]
    assert Rows.cells(Rows.text([*cells, ["", " "]])) == cells


@pytest.mark.parametrize(
    ("call", "options"),
    [
        (lambda: pydcg.generate(limit=0), ("limit",)),
        (lambda: pydcg.generate(vehicle={"max_power": -1}), ("vehicle", "max_power")),
        (lambda: pydcg.generate(target="fleet", limit=40, method="all"), ("method", "limit")),
        (lambda: pydcg.generate("urban", bands={"maxVelocity": (300, 400)}), ("bands",)),
    ],
)
def test_errors_carry_their_options(call, options):
    with pytest.raises(pydcg.Error) as caught:
        call()
    assert caught.value.options == options


def test_a_message_is_never_rewritten_but_explained():
    error = pydcg.InputError("vel_res.csv needs a larger vel_res.", options=["vel_res", "name"])
    assert explained(error, FIT_FIELDS) == f"{error} Here, vel_res is “Velocity step”."
    assert explained(pydcg.InputError("vel_res.csv"), FIT_FIELDS) == "vel_res.csv"


def test_every_option_that_shapes_a_cycle_has_a_field():
    by_purpose, of_batches = {"target", "percentiles", "vehicle"}, {"workers", "number", "executor"}
    lacking = options_of(pydcg.generate).keys() - FIELDS.keys()
    assert lacking == {"tpm", "progress", *by_purpose, *of_batches}


def test_only_fields_that_apply_count(tpm, hilly):
    texts = {"variables": "MTF", "method": "nonsense", "max_climb": "5", "road": "rde"}
    assert call_of(texts, tpm).options == {"n": 5, "variables": "MTF"}
    assert call_of(texts, pydcg.fit(hilly)).options["max_climb"] == 5
    assert "distance" not in fields_for(texts | {"purpose": "route"}, tpm)
    with pytest.raises(EntryError, match="not both"):
        call_of({"duration": "600", "distance": "5"}, tpm)


def test_an_entered_vehicle_changes_the_tpms_own(trips):
    logged = pydcg.Vehicle(mass=2400, frontal_area=3.5)
    van = Origin(pydcg.fit([pydcg.Trip(trip.speed, vehicle=logged) for trip in trips]))
    assert Result.made(van, {"n": "1"}).cycles[0].vehicle == logged
    assert Result.made(van, {"n": "1", "mass": "1600"}).vehicle == pydcg.Vehicle(frontal_area=3.5)


@pytest.fixture
def metered(logs, trips):
    """Logs that burn 0.6 l/h, and 0.3 l for each kWh at the wheels of the thesis's car."""
    for number, trip in enumerate(trips[:9]):
        speed = trip.speed / 3.6
        force = 1600 * (np.gradient(speed) + 9.81 * 0.013) + 0.5 * 1.2 * 0.4 * 2.15 * speed**2
        rate = 0.6 + 0.3 * np.maximum(force * speed, 0) / 1000
        frame = {"time [s]": trip.time, "speed [km/h]": trip.speed, "fuel rate [l/h]": rate}
        upload(logs, f"{number}.csv", pd.DataFrame(frame).to_csv(index=False).encode())
    return logs


def test_the_logged_vehicle_can_be_stated(metered):
    origin = fit(metered, logged_vehicle="mass=9000,Af=7")
    assert origin.fuel_model == pydcg.calibrate_fuel(origin.trips, {"mv": 9000, "Af": 7})
    assert origin.fuel_model != pydcg.calibrate_fuel(origin.trips)
    assert "9000 kg" in origin.fuel_model_in_words()
    with pytest.raises(EntryError, match="Unknown vehicle field"):
        FitSettings.of({"logged_vehicle": "weight=1"})


def test_fuel_is_calibrated_for_the_logged_car_and_follows_the_entered_one(metered):
    origin = fit(metered)
    for mass in ("1000", "2500"):
        result = Result.made(origin, {"n": "1", "seed": "1", "mass": mass, "variables": "none"})
        energy, hours = result.energy.mean, result.cycles[0].duration / 3600
        assert energy["fuel"] == pytest.approx(0.6 * hours + 0.3 * energy["wheel"], rel=0.05)


def test_a_saved_tpm_keeps_its_warnings_fuel_and_held_power(metered, tmp_path):
    origin = fit(metered)
    key = Library(tmp_path).save(origin, "van")
    later = Library(tmp_path).origin(key)
    assert "With 9 trips" in later.notes[0]
    assert (later.notes, later.calibration) == (origin.notes, origin.calibration)
    texts = {"purpose": "fleet", "seed": "1"}
    before, after = (
        Result.made(one, texts).fidelity.row("Power over 300") for one in (origin, later)
    )
    assert after.reference == pytest.approx(before.reference, rel=0.2)

    pydcg.save_tpm("urban", tmp_path / "van.mat")
    replaced = Library(tmp_path).origin(key)
    assert replaced.fuel_model is None
    assert "has changed since" in replaced.notes[0]
    (tmp_path / "van.json").write_text("[")
    assert "cannot be read" in Library(tmp_path).origin(key).notes[0]


def test_limits_on_trips_may_be_open():
    assert FitSettings.of({"distance_over": "2,5"}).options == {"distance_limits": [2.5, np.inf]}
    with pytest.raises(EntryError, match="Speed up to must be more than 50"):
        FitSettings.of({"velocity_over": "50", "velocity_up_to": "40"})


def test_a_file_that_is_not_whole_is_never_fitted_on(logs):
    add(logs, "whole.csv", hill())
    (ticket,) = logs.expect([Offer("cut.csv", 100)])
    logs.store(ticket, io.BytesIO(b"time [s],speed [km/h]\n"))
    with pytest.raises(pydcg.InputError, match=r"waits for cut\.csv"):
        fitted(logs, FitSettings.of({}), unwatched)


@pytest.mark.parametrize("offers", [[Offer("a.csv", 1)] * 1001, [Offer("a.csv", 2**28)]])
def test_too_much_is_refused_whole(logs, offers):
    with pytest.raises(pydcg.InputError, match="1000 files and 200 MB"):
        logs.expect(offers)
    assert logs.entries == {}


def test_an_answer_that_names_no_column_is_asked_again(logs):
    ticket, _ = add(logs, "../" + "道" * 300 + ".csv", hill())
    logs.answer([ticket], {"speed": "sped"})
    logs.wait(unwatched)
    assert list(map(logs.tickets_of, logs.questions())) == [[ticket]]
    logs.answer([ticket], {"speed": None})
    logs.wait(unwatched)
    assert logs.entries[ticket].reading.account.trips == 1


def test_a_long_logs_plot_keeps_its_spikes(logs):
    speed = np.tile(hill(), 1000)
    speed[50_050] = 240
    ticket, _ = add(logs, "long.csv", speed)
    before, after = logs.entries[ticket].lines({})
    assert len(before) < 21_000
    assert before[np.nanargmax(before[:, 1])].tolist() == [50_050, 240]
    assert np.nanmax(after[:, 1]) == pytest.approx(50, abs=1)


def test_the_app_and_python_give_the_same_tpm(logs, shared, tmp_path, monkeypatch):
    """Real logs, two layouts that lack a unit, a copy, and a coarse log without times."""
    field, kit = shared / "data/logs/field", sorted((shared / "data/kit").iterdir())[:3]
    files = {
        x.name: x.read_bytes()
        for x in (*kit, field / "fleet_sumo_fcd.csv", field / "several_cycles.mat")
    }
    files["timeless.csv"] = "\n".join(["speed [km/h]", *map(str, np.tile(hill(), 3))]).encode()
    files["z copy.csv.gz"] = kit[0].read_bytes()
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
        upload(logs, name, content)
    answers = {
        "fleet_sumo_fcd.csv": {"unit": "m/s"},
        "several_cycles.mat": {"unit": "km/h"},
        "timeless.csv": {"ts": 2},
    }
    questions = logs.questions()
    assert [question.files for question in questions] == [[name] for name in answers]
    assert questions[0].top_speeds["m/s"] == pytest.approx(3.6 * questions[0].top_speeds["km/h"])
    for question, answer in zip(questions, answers.values(), strict=True):
        logs.answer(logs.tickets_of(question), answer)
    origin = fit(logs, rules="min_duration=30", vel_res="2")

    expected = pydcg.fit(tmp_path, columns=answers, rules="min_duration=30", vel_res=2)
    assert origin.tpm.ts == 1
    assert same_tpm(origin.tpm, expected)
    monkeypatch.chdir(tmp_path)
    assert same_tpm(run(Result.made(origin, {"n": "1", "variables": "none"}))["tpm"], expected)


def test_a_dropped_database_decodes_raw_can_logs(logs):
    frames = (f"({1700000000 + t}.000000) can0 123#{round(v):02X}\n" for t, v in enumerate(hill()))
    upload(logs, "drive.log", "".join(frames).encode())
    assert [question.option for question in logs.questions()] == ["dbc"]
    database = 'VERSION ""\nBO_ 291 Car: 1 ECU\n SG_ Speed : 0|8@1+ (1,0) [0|255] "km/h" ECU\n'
    upload(logs, "car.dbc", database.encode())
    assert [trip.speed.max() for trip in logs.trips()] == [50]
    assert fit(logs).reading == {"dbc": ["car.dbc"]}


def test_a_road_of_a_known_name_gets_a_number_and_a_lost_one_is_asked_for(tpm):
    roads = RoadFiles()
    names = [roads.add("../a.csv", content) for content in (b"1", b"2", b"1")]
    assert names == ["../a.csv", "../a (2).csv", "../a.csv"]
    assert len({path.parent.parent for path in roads.paths.values()}) == 1
    roads.close()
    with pytest.raises(pydcg.InputError, match="drop its file again"):
        Result.made(Origin(tpm), {"purpose": "route", "road": "file:b.csv"})


def test_your_own_band_is_drawn_around_its_dot_and_mtf_says_whose_it_is(tpm):
    tops = tpm.of_trips("maxVelocity")
    low, high = np.percentile(tops, [70, 90])
    (cycle,) = pydcg.generate(tpm, seed=1, variables="MTF", bands={"maxVelocity": (low, high)})
    place = list(cycle.validation).index("maxVelocity")
    bar = figures.plot_validation(cycle.validation, tpm=tpm).patches[place]
    bottom, top = bar.get_y(), bar.get_y() + bar.get_height()
    assert (bottom, top) == pytest.approx((70, 90), abs=5)
    assert bottom < cycle.validation["maxVelocity"].percentile < top
    assert cycle.validation.table(is_other_vehicle=True)[-1][1] == "MTF of the logged vehicle"


def test_a_markov_cycle_has_its_category_and_vehicle(logs, trips, monkeypatch):
    upload(logs, "trips.mat", (FIXTURES / "trips.mat").read_bytes())
    texts = {"purpose": "representative", "one_duration": "10 min", "seed": "2", "mass": "560"}
    result = Result.made(fit(logs, category="urban"), texts)
    expected = pydcg.representative_cycle(trips, 600, seed=2, category="urban", vehicle="mass=560")
    assert same_cycles(result.cycles, [expected])
    monkeypatch.chdir(FIXTURES)
    assert same_cycles([run(result)["cycles"]], [expected])


def test_the_count_of_trips_is_explained(logs, trips):
    for number, trip in enumerate(trips[:30]):
        add(logs, f"{number}.csv", trip.speed[: trip.speed.argmax() if number == 0 else None])
    origin = fit(logs, distance_up_to=f"{max(t.distance for t in trips[1:30]) - 0.1:.2f}")
    words = origin.trips_in_words()
    assert words.startswith("29 trips")
    assert "from 28 of them, as 1 begin or end in motion. 1 more lie outside" in words


def test_days_come_from_the_users_dated_logs(logs, trips, tmp_path, monkeypatch):
    for number, trip in enumerate(trips[:12]):
        start = pd.Timestamp(2024, 1, 1 + number // 2, 8 + 9 * (number % 2))
        frame = {"time": start + pd.to_timedelta(trip.time, "s"), "speed [km/h]": trip.speed}
        pd.DataFrame(frame).to_csv(path := tmp_path / f"{number}.csv", index=False)
        upload(logs, path.name, path.read_bytes())
    origin, texts = fit(logs), {"purpose": "days", "days": "3", "vehicles": "2"}
    result = Result.made(origin, texts)
    assert not origin.tpm.trips.has_days
    assert {cycle.start.hour for cycle in result.cycles} <= {7, 8, 16, 17}
    monkeypatch.chdir(tmp_path)
    again = run(result)
    assert same_cycles(again["cycles"], result.cycles)
    assert again["battery"].capacity_for(95) == answer_of(result).figures[0].value
    with pytest.raises(pydcg.InputError, match="choose the TPM days"):
        Result.made(Origin(origin.tpm), texts)


def test_a_roads_file_takes_its_options_and_an_rde_trip_has_its_rules(tmp_path, monkeypatch):
    (tmp_path / "line.csv").write_text("distance [m],limit [km/h]\n0,50\n1500,")
    origin, texts = Origin.loaded("all"), {"purpose": "route", "n": "1", "seed": "4"}
    twice = texts | {"road": "file:line.csv", "road_repeat": "2"}
    result = Result.made(origin, twice, roads={"line.csv": tmp_path / "line.csv"})
    assert answer_of(result).verdict.startswith("Every drive of 3 km keeps to the road's")
    monkeypatch.chdir(tmp_path)
    assert same_cycles(run(result)["cycles"], result.cycles)
    rde = Result.made(origin, texts | {"road": "rde"})
    assert "keeps to the RDE trip rules" in answer_of(rde).verdict


def test_a_leg_that_is_too_fast_fails_its_check(tpm):
    (cycle,) = pydcg.generate(tpm, route=((50.0, 2.0), (30.0, 0.06), (70.0, 3.0)), seed=1)
    bare = replace(tpm, extremes=None)
    assert [one.passed for one in checks_of(cycle, bare).values()] == [True]
    slower = replace(cycle, settings={"route": ((50.0, 2.0), (30.0, 0.06), (40.0, 3.0))})
    assert [one.passed for one in checks_of(slower, bare).values()] == [False]


def test_a_new_export_needs_no_change_in_the_app(monkeypatch):
    monkeypatch.setitem(FORMATS, "mine", replace(FORMATS["csv"], title="Mine"))
    menu = runpy.run_path(ROOT / "pydcg/app/workbench/downloads.py")["DOWNLOADS"]
    assert menu["mine"][:3] == ("Mine", "s, km/h", (".csv",))


def test_any_tpm_name_gives_a_file_for_drive_cycle_source(tpm):
    result = Result.made(Origin(tpm).named("1/" * 40), {"n": "1"})
    name = packed(result, "drive-cycle-source", ".mat", {}, unwatched).name
    assert name == "cycle_" + "1_" * 12 + "drive_cycle_source.mat"


def test_the_matlab_lines_give_the_same_cycles(logs, trips, tmp_path, octave):
    for number, trip in enumerate(trips[:8]):
        name, header = f"it's\n; {number}.csv", "speed" if number % 2 else "speed [km/h]"
        ticket, content = add(logs, name, trip.speed, header)
        (tmp_path / name).write_bytes(content)
        logs.answer([ticket], {"unit": "km/h"} if number % 2 else {})
    logs.wait(unwatched)
    origin = fit(logs, distance_over="0.5", labels="*; {n}.csv", with_labels="n:1,n:2,n:3,n:4,n:5")
    assert len(origin.all_trips) == 5
    typical = {"n": "2", "variables": "MTF,maxVelocity", "limit": "60", "mass": "900"}
    road = {"purpose": "route", "n": "1", "route": "50:1,30:0.5"}
    results = [Result.made(origin, typical), Result.made(Origin.loaded("all"), road)]
    days = {
        "purpose": "days",
        "days": "2",
        "vehicles": "2",
        "charging": "3:::22:6,22::2",
        "seed": "1",
    }
    results.append(Result.made(Origin.loaded("days"), days))
    script = [
        f"{code_of(result, 'MATLAB')}\nsave -v7 again{number}.mat ExportedCycles"
        for number, result in enumerate(results)
    ]
    environment = {"OCTAVE_PATH": str(ROOT / "matlab"), "PYDCG_PYTHON": sys.executable}
    octave("\n".join(script), **environment)
    for number, result in enumerate(results):
        assert same_cycles(pydcg.load_cycles(tmp_path / f"again{number}.mat"), result.cycles)
