"""The table of trips in a TPM's file, and edits of `statMatrix`."""

import numpy as np
import pytest
import scipy.io
from support import FIXTURES, same_cycles

import pydcg


@pytest.fixture(scope="module")
def fleet(hilly):
    vehicles = pydcg.Vehicle(), pydcg.Vehicle(2500, road_load=(150, 0.5, 0.04), rotating_mass=80)
    trips = [
        pydcg.Trip(
            trip.speed,
            vehicle=vehicles[number % 2],
            grade=trip.grade,
            name="secret file",
            start="2024-03-01 07:30",
            labels={"vehicle": f"secret {number % 3}"},
        )
        for number, trip in enumerate(hilly[:12])
    ]
    return pydcg.fit(trips, name="mine")


def test_the_table_survives_saving_and_holds_no_label(fleet, tmp_path):
    pydcg.save_tpm(fleet, tmp_path / "tpm.mat")
    loaded = pydcg.load_tpm(tmp_path / "tpm.mat")
    assert loaded.trips.rows["owner"].tolist() == [1, 2, 3] * 4
    assert loaded.trips.vehicles == fleet.trips.vehicles
    assert loaded.trips.rows.tobytes() == fleet.trips.rows.tobytes()
    assert same_cycles(*(pydcg.generate(one, 4, 1, target="fleet") for one in (loaded, fleet)))
    with np.printoptions(threshold=10**9):
        saved = repr(scipy.io.loadmat(tmp_path / "tpm.mat")["TPM"]["analysisInfo"])
    assert "mine" in saved and "secret" not in saved


def test_merged_tpms_keep_their_vehicles_apart(fleet):
    assert pydcg.merge([fleet, fleet]).trips.rows["owner"].tolist() == [1, 2, 3] * 4 + [4, 5, 6] * 4


@pytest.mark.parametrize("rows", ["[12:-1:1]", "[3 1 7]", "[1 1 2]"])
def test_each_row_of_statmatrix_keeps_its_trip(fleet, rows, tmp_path, octave):
    pydcg.save_tpm(fleet, tmp_path / "tpm.mat")
    printed = octave(f"""
        load tpm.mat; rows = {rows}; TPM.statMatrix = TPM.statMatrix(rows, :);
        save -v7 tpm.mat TPM; printf('%d ', rows - 1);
    """)
    edited, order = pydcg.load_tpm(tmp_path / "tpm.mat"), [*map(int, printed.split())]
    assert np.array_equal(edited.statistics, fleet.statistics[order])
    for row, trip in enumerate(order):
        assert edited.trips.outline(row).tobytes() == fleet.trips.outline(trip).tobytes()
        assert edited.trips.vehicle(row) == fleet.trips.vehicle(trip)


def test_an_edited_row_keeps_its_mtf_and_loses_its_outline(fleet, tmp_path, octave):
    pydcg.save_tpm(fleet, tmp_path / "tpm.mat")
    octave("load tpm.mat; TPM.statMatrix(2, 3) = 77; save -v7 tpm.mat TPM")
    edited = pydcg.load_tpm(tmp_path / "tpm.mat")
    assert np.array_equal(edited.of_trips("MTF"), fleet.of_trips("MTF"))
    assert edited.trips.outline(1)["top_speed"].tolist() == [77]


def test_version_2_becomes_outlines_of_one_stretch(tmp_path):
    path = FIXTURES / "format_2/tpm.mat"
    facts = scipy.io.loadmat(path, simplify_cells=True)["TPM"]["analysisInfo"]["tripFacts"]
    pydcg.save_tpm(pydcg.load_tpm(path), tmp_path / "again.mat")
    tpm = pydcg.load_tpm(tmp_path / "again.mat")
    outlines, seconds = tpm.trips.outlines, tpm.of_trips("drivingTime")
    assert outlines["efforts"][:, [3, 2, 4]] / seconds[:, None] == pytest.approx(facts[:, :3])
    assert outlines["climb"] == pytest.approx(facts[:, 3])
    assert tpm.trips.rows["energy"] / tpm.of_trips("drivingDistance") == pytest.approx(facts[:, 4])
