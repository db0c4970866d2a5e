"""The tabs and the downloads."""

import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from support import same_cycles

import pydcg
from pydcg.api.exporting import FORMATS
from pydcg.app.workbench.downloads import DOWNLOADS

URBAN = "?tpm=urban&n=3&seed=1"  # the fixture `cycles`


def test_the_speed_plot_shows_values_and_zooms(visit, cycles):
    user = visit(URBAN + "&tab=Speed")
    chart, mouse = user.picture("Speed"), user.page.mouse
    expect(chart).to_contain_text("Time [s]")
    box = chart.bounding_box()

    def point_at(share):
        mouse.move(box["x"] + share * box["width"], box["y"] + 100, steps=4)

    def value_at(share):
        point_at(share)
        user.page.wait_for_timeout(300)
        expect(chart).to_contain_text(re.compile(r"\d km/h"))
        time, speed = re.search(r"(\d+) s\s+Speed\s+([\d.]+) km/h", chart.inner_text()).groups()
        assert float(speed) == round(cycles[0].speed[int(time)], 2)
        return int(time) / cycles[0].duration

    assert value_at(0.1) < 0.1
    point_at(0.5)
    mouse.down()
    point_at(0.7)
    mouse.up()
    assert 0.45 < value_at(0.1) < value_at(0.9) < 0.72
    mouse.dblclick(box["x"] + 300, box["y"] + 100)
    assert value_at(0.1) < 0.1


def test_each_tab_fits_a_phone_and_shows_these_cycles(visit, cycles):
    user = visit(URBAN)
    user.page.set_viewport_size({"width": 390, "height": 800})
    wheel = pydcg.fidelity(cycles, "urban").row("wheel energy")
    wltc = pydcg.characteristics(pydcg.standard_cycle("wltc3b").speed)
    rows = {
        "Together": ("3 ", f"{cycles[2].distance:.4g}"),
        "Fidelity": ("Wheel energy", f"{wheel.cycles:.4g}"),
        "Table": ("Highest velocity", f"km/h{cycles[0].characteristics['maxVelocity']:g}"),
        "Standards": ("meanVelocity [km/h]", f"{wltc['meanVelocity']:.4g}"),
        "Energy": ("peak_power", f"{pydcg.energy(cycles).mean['peak_power']:.4g}"),
        "Loads": ("rms_torque", f"{pydcg.loads(cycles).percentile(50)['rms_torque']:.4g}"),
        "Checks": ("Longest stop", "passed"),
    }
    for tab in (*rows, "Validation", "SAFD", "Clusters", "Regression", "Coverage"):
        user.tab(tab)
        if tab in rows:
            expect(user.row(rows[tab][0]).filter(has_text=rows[tab][1])).to_be_visible()
        else:
            expect(user.picture(tab)).to_be_visible()
        assert user.page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_selection_that_was_not_used_says_so(visit):
    user, unused = visit("?n=1&tab=Clusters"), "by the method cluster, was not used"
    expect(user.picture("Clusters")).to_be_visible()
    expect(user.text(unused)).to_be_hidden()
    user.unfold("Validation")
    user.choose("Your own variables", "maxVelocity Highest velocity [km/h]")
    user.page.keyboard.press("Escape")
    expect(user.field("Method")).to_be_hidden()
    user.generate(1)
    user.sees(unused, "of the trips on: maxVelocity.")
    report = user.download("Report .html").path().read_text(encoding="utf-8")
    assert unused in report
    assert ">yes<" not in report


def test_any_cycle_is_reached_by_its_number_and_all_is_for_one_vehicle(visit):
    user = visit("?tpm=urban&n=12&seed=1&mass=2100&tab=Table")
    cycles = pydcg.generate("urban", 12, seed=1, vehicle={"mass": 2100})
    user.sees("Vehicle: 2100 kg")
    user.fill(Cycle=13)
    user.page.keyboard.press("Enter")
    user.sees("From 1 to 12")
    user.fill(Cycle=11)
    user.page.keyboard.press("Enter")
    expect(user.figure("Distance")).to_have_text(f"{cycles[10].distance:.4g}")
    heavy, light = (
        pydcg.characteristics(cycles[10].speed, vehicle={"mass": mass})["MTF"]
        for mass in (2100, 1600)
    )
    assert float(user.figure("MTF").inner_text()) == pytest.approx(heavy, rel=0.02)
    assert heavy > 1.15 * light
    expect(user.row("maxVelocity95")).to_be_visible()
    expect(user.row("MTF")).to_have_count(0)

    user.tab("Energy")
    wheel = pydcg.energy(cycles, {"mass": 2100})
    expect(user.row("wheel kWh").first).to_contain_text(f"{wheel.percentile(95)['wheel']:.4g}")
    table = pd.read_csv(user.download("Energy .csv").path())
    assert table["wheel [kWh]"].to_numpy() == pytest.approx(wheel.each["wheel"], rel=1e-3)
    assert set(table["Vehicle"]) == {wheel.vehicle_name}


def test_downloads_are_the_exports_under_telling_names(visit, cycles, tmp_path):
    user = visit(URBAN)
    user.open_downloads()
    user.sees("Simulink; s, m/s", "s, W")
    user.page.keyboard.press("Escape")
    whole = user.download("ExportedCycles .mat")
    assert whole.suggested_filename == "urban_exported_cycles.mat"
    assert same_cycles(pydcg.load_cycles(whole.path()), cycles)
    for format in list(FORMATS)[1:]:
        stem, suffix = f"urban_{format.replace('-', '_')}", FORMATS[format].suffixes[0]
        download = user.download(f"{DOWNLOADS[format].title} {suffix}")
        assert download.suggested_filename == f"{stem}.zip"
        own = pydcg.export(cycles, tmp_path / (stem + suffix), format)
        with zipfile.ZipFile(download.path()) as archive:
            assert archive.namelist() == [file.name for file in own]
            if suffix != ".xlsx":  # a workbook records when it was made
                assert archive.read(own[2].name) == own[2].read_bytes()

    user.generate(2, Number=1)
    user.open_downloads()
    user.fill(Sample_time="100 ms")
    with user.page.expect_download() as started:
        user.click("Table .csv")
    assert np.allclose(np.diff(pd.read_csv(started.value.path())["time [s]"]), 0.1)
    user.open_downloads()
    user.click("SUMO .csv")
    user.sees("a line every 1 s; leave out ts. Here, ts is “Sample time”.")


def test_a_long_download_shows_its_progress(visit):
    user = visit("?n=500&tab=Code", "500 cycles")
    user.open_downloads()
    user.click("Spreadsheet .xlsx")
    expect(user.text(re.compile(r"Writing the download: \d+ of 500"))).to_be_in_viewport()
    user.click("Cancel")
    expect(user.button("Cancel")).to_be_hidden()
