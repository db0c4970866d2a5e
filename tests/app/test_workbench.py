import io
import sys
from dataclasses import replace

import numpy as np
import pytest
from pydcg.app.workbench.checks import check_route, checks_of, verdict
from support import ROOT, hill, same_cycles

import pydcg
from pydcg._core.options import options_of
from pydcg.app.workbench.code import code_of
from pydcg.app.workbench.downloads import packed
from pydcg.app.workbench.entries import EntryError, read_entries, read_entry
from pydcg.app.workbench.logs.entry import Offer
from pydcg.app.workbench.logs.fields import fit_options, logged_vehicle
from pydcg.app.workbench.logs.store import Logs
from pydcg.app.workbench.origin import Origin
from pydcg.app.workbench.purposes import FIELDS, call_of, fields_for
from pydcg.app.workbench.result import Result


def unwatched(done, total):
    pass


@pytest.fixture
def logs():
    logs = Logs()
    yield logs
    logs.close()


def add(logs, name, speed, header="speed [km/h]"):
    content = "\n".join([f"time [s],{header}", *(f"{t},{v}" for t, v in enumerate(speed))]).encode()
    (ticket,) = logs.expect([Offer(name, len(content))])
    logs.store(ticket, io.BytesIO(content))
    logs.wait(unwatched)
    return ticket, content


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        *(("duration", t, 1800) for t in ("1800 sec", "30:00", "0:30:00", "30 mins", "0,5h")),
        *(("distance", t, 12.5) for t in ("12,5", "12.500", " 12.5 KM", "12 500 m", "1.25e1")),
        ("rolling_coefficient", "0,013", 0.013),
        ("mass", "1.2 t", 1200),
        ("limit", "30 %", 30),
        ("n", "", 5),
        ("seed", str(2**53), 2**53),
        ("grade", "No", False),
        ("classes", "6", 6),
    ],
)
def test_entries_are_read_as_meant(key, text, value):
    assert read_entry(FIELDS[key], text) == value


@pytest.mark.parametrize(
    ("key", "text"),
    [
        *(("n", text) for text in ("ten", "2.5", "1.000", "1 2", "0", "nan", "1e999")),
        *(("duration", text) for text in ("30:75", "12 km", "1,800", "1800 ss", "1.2.3")),
        ("route", "50:8,3"),
        ("classes", "many"),
    ],
)
def test_other_entries_are_refused_under_their_label(key, text):
    with pytest.raises(EntryError) as refusal:
        read_entries(FIELDS, {key: text})
    assert refusal.value.messages.keys() == {key}
    assert refusal.value.messages[key].startswith({"n": "Number"}.get(key, key.capitalize()))


@pytest.mark.parametrize(
    ("message", "worded"),
    [
        ("raise limit, or loosen it.", "raise “Limit”, or loosen it."),
        ("use a larger vel_res.", "use a larger “Velocity step”."),
        ("or pass grade=False.", "or set “Grade” to no."),
        (
            "name one of 'ts', 'a max_power' with speed.",
            "name one of 'ts', 'a max_power' with “Speed column”.",
        ),
        ("The limits of the speed in vel_res.csv", "The limits of the speed in vel_res.csv"),
    ],
)
def test_messages_name_fields_and_leave_other_words(message, worded):
    assert in_labels(message) == worded


def test_every_option_that_shapes_a_cycle_has_a_field():
    by_purpose, of_batches = {"target", "percentiles", "vehicle"}, {"workers", "number", "executor"}
    lacking = options_of(pydcg.generate).keys() - FIELDS.keys()
    assert lacking == {"tpm", "progress", *by_purpose, *of_batches}


def test_only_fields_that_apply_count(tpm, hilly):
    texts = {"variables": "MTF", "method": "nonsense", "max_climb": "5", "route": "rde"}
    assert call_of(texts, tpm).options == {"n": 5, "variables": "MTF"}
    assert call_of(texts, pydcg.fit(hilly)).options["max_climb"] == 5
    assert "distance" not in fields_for(texts | {"purpose": "route"}, tpm)
    with pytest.raises(EntryError, match="not both"):
        call_of({"duration": "600", "distance": "5"}, tpm)


def test_an_entered_vehicle_changes_the_tpms_own(tpm):
    van = Origin(replace(tpm, vehicle=pydcg.Vehicle(mass=2400, frontal_area=3.5)))
    assert Result.made(van, {"n": "1"}).vehicle == van.tpm.vehicle
    assert Result.made(van, {"n": "1", "mass": "1600"}).vehicle == pydcg.Vehicle(frontal_area=3.5)


def test_the_logged_vehicle_can_be_stated(trips, tpm):
    metered = [pydcg.Trip(t.speed, signals={"fuel_rate": 0.001 * t.speed**2}) for t in trips[:9]]
    texts = {"logged_vehicle": "mass=9000,Af=7"}
    origin = Origin(tpm, all_trips=metered, logged_vehicle=logged_vehicle(texts))
    assert origin.fuel_model == pydcg.calibrate_fuel(metered, {"mv": 9000, "Af": 7})
    assert origin.fuel_model != pydcg.calibrate_fuel(metered)
    assert fit_options(texts) == {}
    with pytest.raises(EntryError, match="Unknown vehicle field"):
        fit_options({"logged_vehicle": "weight=1"})


def test_fuel_is_calibrated_for_the_logged_car_and_follows_the_entered_one(trips, tpm):
    def metered(trip):
        """0.6 l/h, and 0.3 l for each kWh at the wheels of the thesis's car."""
        speed = trip.speed / 3.6
        force = 1600 * (np.gradient(speed) + 9.81 * 0.013) + 0.5 * 1.2 * 0.4 * 2.15 * speed**2
        rate = 0.6 + 0.3 * np.maximum(force * speed, 0) / 1000
        return pydcg.Trip(trip.speed, signals={"fuel_rate": rate})

    origin = Origin(tpm, all_trips=[metered(trip) for trip in trips])
    for mass in ("1000", "2500"):
        result = Result.made(origin, {"n": "1", "seed": "1", "mass": mass})
        energy, hours = result.energy().mean, result.cycles[0].duration / 3600
        assert energy["fuel"] == pytest.approx(0.6 * hours + 0.3 * energy["wheel"], rel=0.05)


def test_limits_on_trips_may_be_open():
    assert fit_options({"distance_over": "2,5"}) == {"distance_limits": [2.5, np.inf]}
    with pytest.raises(EntryError, match="Speed up to must be more than 50"):
        fit_options({"velocity_over": "50", "velocity_up_to": "40"})


def test_a_file_that_is_not_whole_is_never_fitted_on(logs):
    add(logs, "whole.csv", hill())
    (ticket,) = logs.expect([Offer("cut.csv", 100)])
    logs.store(ticket, io.BytesIO(b"time [s],speed [km/h]\n"))
    with pytest.raises(pydcg.InputError, match=r"waits for cut\.csv"):
        Origin.fitted(logs, {}, unwatched)


@pytest.mark.parametrize("offers", [[Offer("a.csv", 1)] * 1001, [Offer("a.csv", 2**28)]])
def test_too_much_is_refused_whole(logs, offers):
    with pytest.raises(pydcg.InputError, match="1000 files and 200 MB"):
        logs.expect(offers)
    assert logs.entries == {}


def test_an_answer_that_names_no_column_is_asked_again(logs):
    ticket, _ = add(logs, "../" + "道" * 300 + ".csv", hill())
    logs.answer([ticket], {"speed": "sped"})
    logs.wait(unwatched)
    assert list(logs.questions().values()) == [[ticket]]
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


def test_a_leg_that_is_too_fast_fails_its_check(tpm):
    route = ((50.0, 2.0), (30.0, 0.06), (70.0, 3.0))
    (cycle,) = pydcg.generate(tpm, route=route, seed=1)
    assert check_route(cycle, route, tpm).passed
    slower = replace(cycle, settings={"route": ((50.0, 2.0), (30.0, 0.06), (50.0, 3.0))})
    lists = checks_of(slower, replace(tpm, extremes=None), tpm.vehicle)
    assert verdict(lists) == (False, "This cycle fails 1 of 4 checks.")


def test_any_tpm_name_gives_a_file_for_drive_cycle_source(tpm):
    result = Result.made(Origin(tpm).named("1/" * 40), {"n": "1"})
    _, name = packed(result, "drive-cycle-source", ".mat", None, unwatched)
    assert name == "cycle_" + "1_" * 12 + "drive_cycle_source.mat"


def test_the_matlab_lines_give_the_same_cycles(logs, trips, tmp_path, octave):
    for number, trip in enumerate(trips[:8]):
        name, header = f"it's\n; {number}.csv", "speed" if number % 2 else "speed [km/h]"
        ticket, content = add(logs, name, trip.speed, header)
        (tmp_path / name).write_bytes(content)
        logs.answer([ticket], {"unit": "km/h"} if number % 2 else {})
    logs.wait(unwatched)
    origin = Origin.fitted(logs, fit_options({"distance_over": "0.5"}), unwatched)
    texts = {"n": "2", "variables": "MTF,maxVelocity", "limit": "60", "mass": "900"}
    result = Result.made(origin, texts)
    environment = {"OCTAVE_PATH": str(ROOT / "matlab"), "PYDCG_PYTHON": sys.executable}
    octave(f"{code_of(result, 'MATLAB')}\nsave -v7 again.mat ExportedCycles", **environment)
    assert same_cycles(pydcg.load_cycles(tmp_path / "again.mat"), result.cycles)
