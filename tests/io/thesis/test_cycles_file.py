from dataclasses import replace
from datetime import datetime

import numpy as np
import outside
import pytest
from support import FIXTURES, same_cycles

import pydcg
from pydcg.io import mat
from pydcg.io.thesis.cycles_file import FIELDS, cycles_to_struct


@pytest.mark.parametrize("count", [1, 3])
def test_cycles_survive_a_save(tmp_path, count):
    cycles = pydcg.generate("urban", count, seed=1, variables=["MTF"])
    pydcg.export(cycles, tmp_path / "cycles.mat")
    again = pydcg.load_cycles(tmp_path / "cycles.mat")
    assert same_cycles(again, cycles)
    for loaded, made in zip(again, cycles, strict=True):
        assert loaded.characteristics == made.characteristics
        assert dict(loaded.validation) == dict(made.validation)
        assert (loaded.settings, loaded.tpm_name) == (made.settings, "urban")


def test_the_thesis_fields_alone_give_the_trace(tmp_path, cycles):
    bare = [{name: fields[name] for name in FIELDS} for fields in cycles_to_struct(cycles)]
    mat.write_mat(tmp_path / "theirs.mat", {"myCycles": bare})
    again = pydcg.load_cycles(tmp_path / "theirs.mat")
    assert same_cycles(again, cycles)
    assert again[0].characteristics == pytest.approx(cycles[0].characteristics)
    assert again[0].validation is None


def test_edited_states_get_a_new_trace_and_lose_their_validation(tmp_path, cycles):
    (fields,) = cycles_to_struct(cycles[:1])
    fields |= {name: 0.5 * fields[name] for name in ("velocity", "acceleration")}
    mat.write_mat(tmp_path / "edited.mat", {"ExportedCycles": [fields]})
    (edited,) = pydcg.load_cycles(tmp_path / "edited.mat")
    assert np.allclose(edited.speed, cycles[0].speed / 2, atol=1e-6)
    assert edited.validation is None


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("edit", ["speed * 1.5", "speed + (speed > 30) / 50", "speed(1:200)"])
def test_a_speed_that_was_edited_in_octave_is_measured_again(version, edit, tmp_path, octave):
    (saved,) = pydcg.load_cycles(FIXTURES / f"format_{version}/cycles.mat")
    assert saved.validation.valid
    octave(f"""
        load('{FIXTURES}/format_{version}/cycles.mat');
        speed = ExportedCycles.speed;
        ExportedCycles.speed = {edit};
        ExportedCycles.grade = ExportedCycles.grade(1:numel(ExportedCycles.speed));
        save -v7 edited.mat ExportedCycles
    """)
    (cycle,) = pydcg.load_cycles(tmp_path / "edited.mat")
    assert (cycle.validation, cycle.settings) == (None, {})
    assert not np.array_equal(cycle.speed, saved.speed)
    assert cycle.characteristics == pytest.approx(outside.characteristics(cycle.speed, 1, 4, 0.4))


@pytest.mark.parametrize("labels", [{}, {"vehicle": "7"}, {"Fahrzeug Nr.": "ü 7", "day": ""}])
def test_vehicle_start_and_labels_survive_a_save(tmp_path, cycles, labels):
    bus = pydcg.Vehicle(14_000, road_load=(1100, 2, 0.25), max_power=200, final_drive_ratio=12)
    cycle = replace(cycles[0], vehicle=bus, start=datetime(2024, 3, 1, 7, 30), labels=labels)
    (again,) = pydcg.load_cycles(*pydcg.export(cycle, tmp_path / "bus.mat"))
    assert (again.vehicle, again.start, again.labels) == (bus, cycle.start, labels)
    assert again.validation.valid


@pytest.mark.parametrize(
    "edit",
    [
        lambda fields: fields.update(grade=np.full(fields["speed"].size, 0.05)),
        lambda fields: fields.update(characteristics=fields["characteristics"] | {"MTF": 1.0}),
        lambda fields: fields["info"]["car"].update(mv=9000),
    ],
)
def test_any_edit_counts_as_an_edited_speed_does(tmp_path, cycles, edit):
    (fields,) = cycles_to_struct(cycles[:1])
    edit(fields)
    mat.write_mat(tmp_path / "edited.mat", {"ExportedCycles": [fields]})
    (edited,) = pydcg.load_cycles(tmp_path / "edited.mat")
    assert (edited.validation, edited.settings) == (None, {})
    assert edited.vehicle.mass == fields["info"]["car"]["mv"]
    assert (edited.grade is None) == (fields["grade"] is None)


def test_an_edited_time_is_not_passed_over(tmp_path, cycles):
    (fields,) = cycles_to_struct(cycles[:1])
    mat.write_mat(tmp_path / "slow.mat", {"cycles": [fields | {"time": 2 * fields["time"]}]})
    with pytest.raises(pydcg.FileError, match="set Ts to the new step"):
        pydcg.load_cycles(tmp_path / "slow.mat")
