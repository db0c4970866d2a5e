"""The view of measured driving: no file is lost, and none is used unseen."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from support import FIXTURES, same_cycles, same_tpm

import pydcg


def fitted(user):
    return pydcg.load_tpm(user.download("TPM .mat").path())


def run(code):
    scope = {}
    exec(code, scope)
    return scope


@pytest.mark.filterwarnings("ignore::pydcg.DataWarning")
def test_an_answer_for_one_file_leaves_the_others_alone(visit, shared, trips, tmp_path):
    logs = sorted((shared / "data/kit").iterdir())[:4]
    two, trip = tmp_path / "two.csv", trips[0]
    speeds = {"speed A [km/h]": trip.speed, "speed B [km/h]": trip.speed[::-1]}
    pd.DataFrame({"time [s]": trip.time, **speeds}).to_csv(two, index=False)
    user = visit()
    user.add([*logs, two])
    user.sees("4 of 5 files read", "Its speed columns disagree")
    user.click("Fit")
    user.sees("Fit waits for an answer on two.csv")
    user.answer("two.csv", "speed A")
    user.sees("5 of 5 files read")
    expect(user.row("two.csv")).to_contain_text(f"{trip.distance:.1f}")
    expect(user.row(logs[0].name)).to_contain_text("'Vehicle Speed Sensor [km/h]' in km/h")
    user.fit("trips")
    expected = pydcg.fit([pydcg.read_trips(logs), pydcg.read_trips(two, speed="speed A [km/h]")])
    assert same_tpm(fitted(user), expected)

    user.tab("Fuel")
    user.sees("Fuel is estimated from air flow", "for the car that drove them")
    expect(user.picture("Fuel")).to_be_visible()
    user.tab("Energy")
    user.sees("1600 kg", "mid-size petrol car. Your logs have only an air flow")


def test_a_dropped_folder_keeps_files_of_one_name_apart(visit, log, trips, tmp_path, monkeypatch):
    for number, day in enumerate(["monday", "tuesday", "wednesday/late"]):
        log(f"week/{day}/log.csv", number)
    (tmp_path / "week/photo.jpg").write_bytes(b"no log")
    user = visit()
    user.drop(tmp_path / "week")
    user.sees("3 of 3 files read: 3 trips", "week/photo.jpg")
    for trip, day in zip(trips, ["monday", "tuesday", "wednesday/late"], strict=False):
        expect(user.row(f"week/{day}/log.csv")).to_contain_text(f"{trip.distance:.1f}")
    user.drop(tmp_path / "week/monday/log.csv", tmp_path / "week/tuesday")
    user.sees("Here already, and kept once: log.csv, tuesday/log.csv", "3 of 3 files read")
    user.fit("week")
    monkeypatch.chdir(tmp_path)
    again = run(user.code())
    assert same_tpm(again["tpm"], pydcg.fit("week"))
    downloaded = pydcg.load_cycles(user.download("ExportedCycles .mat").path())
    assert same_cycles(again["cycles"], downloaded)


def test_namesakes_and_any_names_all_arrive(visit, log):
    names = ["monday/log.csv", "tuesday/log.csv", "走行記録" * 17 + ".csv", "<b>it's.csv"]
    user = visit()
    user.add([log(name, number) for number, name in enumerate(names)])
    user.sees("4 of 4 files read: 4 trips", "log (2).csv", *names[2:])
    user.click("Remove all")
    user.click("Remove")
    user.sees("Add logs of real driving")


def test_fit_waits_for_an_upload_and_says_when_it_was_cut_off(visit, log):
    user, held = visit(), []
    user.add([log("first.csv", 0), log("second.csv", 1)])
    user.sees("2 of 2 files read")
    user.page.route("**/send", lambda route: held.append(route))
    user.add([log("third.csv", 2)])
    user.sees("Uploading…")
    user.click("Fit")
    user.sees("Fit waits for the files to be uploaded and read: 2 of 3")
    held.pop().abort()
    user.sees("Fit waits for third.csv, whose upload is not complete", "The upload was cut off")

    user.add([log("third.csv", 2)])
    user.sees("Uploading…")
    user.page.once("dialog", lambda dialog: dialog.accept())
    user.page.reload()
    user.sees("The upload was cut off")
    user.page.unroute("**/send")
    user.add([log("third.csv", 2)])
    user.sees("3 of 3 files read")
    user.fit("trips")
    user.sees("3 trips, ")


def test_each_layout_has_its_answer_and_files_come_and_go(visit, log, trips, tmp_path, monkeypatch):
    files = [log(f"a{k}.csv", k, {"speed": 1 / 3.6}) for k in range(3)]
    files += [log(f"b{k}.csv", k, {"velocity": 1 / 1.609344}) for k in range(3, 5)]
    user = visit()
    user.add([*files, log("odd.csv", 5)])
    user.sees("a0.csv, a1.csv, a2.csv", "b3.csv, b4.csv", "1 of 6 files read")
    top = max(trip.speed.max() for trip in trips[:3])
    user.sees(f"top speed {top:.0f} km/h", f"top speed {top / 3.6:.0f} km/h")
    user.answer("a0.csv", "m/s")
    user.sees("4 of 6 files read")
    user.answer("b3.csv", "mph")
    user.sees("6 of 6 files read")
    user.fit("trips")
    monkeypatch.chdir(tmp_path)
    distances = run(user.code())["tpm"].of_trips("drivingDistance")
    assert distances == pytest.approx([trip.distance for trip in trips[:6]], rel=0.01)

    user.tab("Measured driving")
    user.button("Remove a1.csv").dblclick(delay=100)
    user.sees("5 of 5 files read")
    user.click("Bring back a1.csv")
    user.sees("6 of 6 files read")
    user.click("Remove odd.csv")
    user.sees("5 of 5 files read")
    user.tab("Cycles")
    user.sees("Your files have changed since this TPM was fitted")
    user.tab("Measured driving")
    user.fill(Name="fewer")
    user.page.keyboard.press("Enter")
    user.sees("TPM fewer, seed", "5 trips, ")
    expect(user.text("Your files have changed")).to_be_hidden()


@pytest.mark.filterwarnings("ignore::pydcg.DataWarning")
def test_the_chosen_file_shows_what_cleaning_did(visit, log, trips, tmp_path):
    speed = trips[1].speed.copy()
    speed[np.argmax(speed)] = 240
    frame = pd.DataFrame({"time [s]": trips[1].time, "speed [km/h]": speed})
    frame.to_csv(tmp_path / "spike.csv", index=False)
    frame[["speed [km/h]"]][::2].to_csv(tmp_path / "timeless.csv", index=False)
    (tmp_path / "bad.mat").write_bytes(b"nonsense")
    user = visit()
    user.add([log("plain.csv"), *(tmp_path / n for n in ("spike.csv", "timeless.csv", "bad.mat"))])
    user.sees("bad.mat is cut short", "ts is “Time between rows”")
    user.fill(Time_between_rows="2 s")
    user.page.keyboard.press("Enter")
    user.sees("3 of 4 files read")
    user.row("spike.csv").click()
    user.sees(re.compile("Samples mended: .*spike"))
    chart = user.picture("Before and after cleaning")
    expect(chart).to_contain_text("250")
    chart.get_by_text("As logged").click()
    expect(chart).not_to_contain_text("250")
    user.fit("trips")
    user.sees(re.compile("Left out.*bad.mat"))
    files = [tmp_path / name for name in ("plain.csv", "spike.csv", "timeless.csv")]
    expected = pydcg.fit(files, columns={"timeless.csv": {"ts": 2}})
    assert expected.ts == 1
    assert same_tpm(fitted(user), expected)


def test_the_work_survives_a_click_beside_a_dialog_a_reload_and_back(visit, server, log):
    user = visit()
    user.add([log(f"{k}.csv", k) for k in range(12)])
    user.fill(Name="mine")
    user.fit("mine")
    user.unfold("Validation")
    user.generate(7, Number=2, Limit=60)
    cycles = pydcg.load_cycles(user.download("ExportedCycles .mat").path())
    user.click("Save TPM")
    user.sees("Save the TPM")
    user.page.mouse.click(1300, 600)
    expect(user.text("Save the TPM")).to_be_hidden()
    user.generate(8, Number=3)
    user.fill(Duration="30:00")
    user.sees("Out of date")

    user.page.reload()
    user.sees("TPM mine, seed 8", "3 cycles", "Out of date")
    expect(user.entry("Duration")).to_have_value("30:00")
    user.page.go_back()
    user.sees("TPM mine, seed 7", "2 cycles")
    user.page.goto("about:blank")
    user.page.go_back()
    user.sees("TPM mine, seed 7")
    expect(user.entry("Limit")).to_have_value("60")
    assert same_cycles(pydcg.load_cycles(user.download("ExportedCycles .mat").path()), cycles)
    user.tab("Measured driving")
    user.sees("12 of 12 files read")
    expect(user.entry("Name")).to_have_value("mine")
    user.page.go_back()
    user.sees("TPM mine, seed 7")


def test_trips_are_selected_by_label_hour_and_weekday(visit, trips, tmp_path):
    for number, trip in enumerate(trips[:8]):
        start = pd.Timestamp(2024, 1, 5 + number % 2, 7 if number < 6 else 17, number)  # a Friday
        frame = {"time": start + pd.to_timedelta(trip.time, "s"), "speed [km/h]": trip.speed}
        driver = "ann" if number != 4 else "bo"
        pd.DataFrame(frame).to_csv(tmp_path / f"{driver}_{number}.csv", index=False)
    user = visit()
    user.add(sorted(tmp_path.iterdir()))
    user.unfold("Reading the logs")
    user.fill(Labels_in_the_path="{driver}_*")
    user.unfold("Which trips")
    user.fill(From_hour="6:30", To_hour=9)
    user.sees("6 of 8 trips are selected")
    user.choose("Weekdays", "Friday")
    user.page.keyboard.press("Escape")
    user.sees("3 of 8 trips are selected")
    user.choose("Labels", "driver ann (7)")
    user.page.keyboard.press("Escape")
    user.sees("2 of 8 trips are selected")
    user.fill(Name="rush")
    user.fit("rush")
    distances = fitted(user).of_trips("drivingDistance")
    assert distances == pytest.approx([trips[0].distance, trips[2].distance], rel=0.01)


def fuel_per_100_km(user):
    user.tab("Energy")
    user.sees("calibrated on your logs' metered fuel")
    return float(user.row(re.compile("^fuel")).last.get_by_role("cell").last.inner_text())


def test_saving_changes_nothing_and_replaces_nothing(visit, shared):
    user = visit()
    user.drop(shared / "data/dyno")
    user.fill(Name="Camry")
    user.fit("Camry")
    seed = user.text("TPM Camry, seed").inner_text().split()[-1]
    before = fuel_per_100_km(user)
    user.click("Save TPM")
    user.sees("its warnings and its calibrated fuel model", "Your logs are not saved")
    user.page.get_by_role("dialog").get_by_label("Name").fill("new, not saved")
    user.page.keyboard.press("Enter")
    user.sees(f"TPM new, not saved, seed {seed}")
    assert fuel_per_100_km(user) == before
    expect(user.text("Out of date")).to_be_hidden()
    user.tab("Fuel")
    expect(user.picture("Fuel")).to_be_visible()

    user.tab("Measured driving")
    user.fit("Camry")
    user.click("Save TPM")
    user.page.get_by_role("dialog").get_by_label("Name").fill("new, not saved")
    user.click("Save")
    user.sees("A TPM called 'new, not saved' exists")


def test_a_representative_cycle_has_its_category_and_vehicle(visit, trips, monkeypatch):
    user, method = visit(), "microtrip"
    user.add([FIXTURES / "trips.mat"])
    user.choose("Category", "urban")
    user.fit("trips urban")
    user.purpose("One representative cycle")
    user.choose("Method", method)
    user.unfold("Vehicle")
    user.generate(2, Mass="560 kg", Power=13, Duration="10 min")
    (cycle,) = pydcg.load_cycles(user.download("ExportedCycles .mat").path())
    car = {"mass": 560, "max_power": 13}
    expected = pydcg.representative_cycle(trips, 600, method, 2, category="urban", vehicle=car)
    assert same_cycles([cycle], [expected])
    assert cycle.tpm_name == "trips urban"
    difference = pydcg.safd_difference(expected, pydcg.fit(trips, "urban"))
    expect(user.figure("SAFD difference")).to_have_text(f"{difference:.3g}")
    user.sees("Vehicle: 560 kg", "This cycle can")
    monkeypatch.chdir(FIXTURES)
    assert same_cycles([run(user.code())["cycles"]], [expected])


def test_a_file_with_a_tpm_is_used_and_saved_under_any_name(visit, server, tpm, tmp_path):
    pydcg.save_tpm(replace(tpm, name=""), tmp_path / "model.mat")
    user, name = visit(), "../<img src=x onerror=alert(1)>'s"
    user.add([tmp_path / "model.mat"])
    user.click("Use this TPM")
    user.sees("TPM model, seed")
    user.click("Save TPM")
    user.page.get_by_role("dialog").get_by_label("Name").fill(name)
    user.click("Save")
    user.sees(f"TPM {name}, seed")
    later = visit()
    later.choose("TPM", name)
    later.generate(3)
    assert same_tpm(fitted(later), tpm)
    assert {file.parent for file in server.home.rglob("*img*")} == {server.home / "tpms"}
