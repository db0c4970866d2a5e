"""The standard cycles, and the table that sets a cycle beside them."""

from functools import partial

import numpy as np
import outside
import pandas as pd
import pytest
from support import FIXTURES

import pydcg

PUBLISHED = {  # duration [s], distance [km] and top speed [km/h]
    "wltc3a": (1800, 23.194, 131.3),
    "wltc3b": (1800, 23.266, 131.3),
    "nedc": (1180, 11.023, 120),
    "udds": (1369, 11.99, 91.25),
    "ftp75": (1874, 17.77, 91.25),
    "hwfet": (765, 16.51, 96.4),
    "us06": (600, 12.89, 129.2),
    "wmtc": (1800, 28.91, 125.3),
    "wltc1": (1611, 11.428, 64.4),
    "wltc2": (1800, 22.649, 123.1),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_the_published_figures(name):
    cycle = pydcg.standard_cycle(name)
    found = cycle.duration, outside.kilometres(cycle), cycle.speed.max()
    assert found == pytest.approx(PUBLISHED[name], rel=1e-3)
    assert cycle.speed[0] == cycle.speed[-1] == 0


@pytest.mark.parametrize(
    ("name", "checksums"),
    [("wltc1", [11988.4, 17162.8, 11988.4]), ("wltc2", [11162.2, 17054.3, 24450.6, 28869.8])],
)
def test_each_phase_of_wltc_has_the_regulations_checksum(name, checksums):
    starts = [0, 590, 1023, 1478][: len(checksums)]
    sums = np.add.reduceat(pydcg.standard_cycle(name).speed, starts)
    assert sums == pytest.approx(checksums, abs=1e-6)


def test_names_serve_every_verb_in_any_spelling(command, tmp_path):
    speed = pydcg.standard_cycle("FTP-75").speed
    command("export", "ftp75", "-o", "ftp.csv")
    assert np.loadtxt("ftp.csv", delimiter=",", skiprows=1)[:, 1] == pytest.approx(speed)
    assert pydcg.energy("WLTC 3b").mean["distance"] == pytest.approx(23.266, abs=1e-3)
    assert [one.name for one in pydcg.compare(["nedc", "US06"])] == ["NEDC", "US06"]
    with pytest.raises(pydcg.InputError, match="wltc3"):
        pydcg.standard_cycle("wltc")


def test_a_folder_of_that_name_comes_first(trips, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "nedc").mkdir()
    pydcg.export(trips[0], "nedc/run.csv")
    assert pydcg.energy("nedc").mean["distance"] == pytest.approx(trips[0].distance, rel=1e-3)


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_the_table_for_a_paper(trips, tmp_path, suffix):
    path, cycle = tmp_path / f"table.{suffix}", pydcg.standard_cycle("udds")
    pydcg.cycle_table(cycle, trips, path)
    table = (pd.read_csv if suffix == "csv" else partial(pd.read_excel, engine="openpyxl"))(
        path, index_col=0
    )
    assert list(table)[:5] == ["Trips", "Cycle", "Error [%]", "WLTC 3a", "WLTC 3b"]
    pooled = outside.characteristics(np.hstack([trip.speed for trip in trips]))
    wanted, own = pooled["velocitySTD"], outside.characteristics(cycle.speed)["velocitySTD"]
    row = table.loc["velocitySTD [km/h]"]
    assert row.iloc[:2].tolist() == pytest.approx([wanted, own], rel=0.005)
    assert row["Error [%]"] == pytest.approx(100 * (own / row["Trips"] - 1), abs=0.01)
    assert row["UDDS"] == row["Cycle"]
    assert table["Cycle"].iloc[-3:].tolist() == pytest.approx(
        [
            outside.energy_per_km([cycle], outside.THESIS_CAR),
            100 * outside.characteristic_error(cycle, trips),
            outside.safd_differences([cycle], trips).item(),
        ],
        rel=0.025,
    )


def test_there_is_one_safd_figure(command, trips, tpm, tmp_path):
    pydcg.save_tpm(tpm, "tpm.mat")
    printed = command("represent", FIXTURES / "trips.mat", "--seed", 1, "--table", "t.csv")
    (cycle,) = pydcg.load_cycles("cycle.mat")
    expected = outside.safd_differences([cycle], trips).item()
    assert f"SAFD difference {expected:.2g} %" in printed
    found = [pydcg.safd_difference(cycle, against) for against in (trips, "tpm.mat")]
    found += [pydcg.compare(cycle, tpm)[0].safd_difference, pd.read_csv("t.csv")["Cycle"].iloc[-1]]
    assert found == pytest.approx([expected] * 4, rel=1e-5)
    command("report", "tpm.mat", "--cycles", "cycle.mat")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert f"{expected:.4g}" in page and "WLTC 3b" in page and "missed" not in page


def test_a_tpm_without_traces_gives_a_figure_of_another_name(command):
    old = FIXTURES / "format_1/tpm.mat"
    with pytest.warns(pydcg.DataWarning, match="state SAFD"):
        pydcg.safd_difference("udds", old)
    with pytest.warns(pydcg.DataWarning):
        assert pydcg.cycle_table("udds", old).rows[-1][0] == "State SAFD difference [%]"
    assert "State SAFD difference [%]" in command("compare", "udds", "--tpm", old)
