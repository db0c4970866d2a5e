import dataclasses

import numpy as np
import openpyxl
import pytest
import scipy.io
from support import hill

import pydcg


@pytest.fixture
def hilly(cycles):
    return dataclasses.replace(cycles[0], grade=np.full(cycles[0].speed.size, 0.02))


def only_variable(path):
    ((name, _, _),) = scipy.io.whosmat(path)
    return name, scipy.io.loadmat(path, mat_dtype=True)[name]


def table_in(path):
    if path.suffix == ".xlsx":
        header, *rows = openpyxl.load_workbook(path).active.values
        return list(header), np.array(rows)
    return path.read_text().splitlines()[0].split(","), np.loadtxt(path, delimiter=",", skiprows=1)


def signal_in(path, format):
    """The rows of time and value that the format's block reads."""
    if path.suffix != ".mat":
        return table_in(path)[1]
    name, value = only_variable(path)
    assert name == path.stem
    if format != "from-workspace":
        return value.T if format == "from-file" else value
    signals = value["signals"][0, 0]
    assert signals["dimensions"][0, 0] == 1
    return np.hstack([value["time"][0, 0], signals["values"][0, 0]])


@pytest.mark.parametrize(
    ("name", "format"),
    [
        *((name, "drive-cycle-source") for name in ("Urban1.mat", "a b.xlsx", "a b.txt")),
        *(("a.mat", format) for format in ("from-workspace", "from-file")),
    ],
)
def test_simulink_gets_the_speed_and_beside_it_the_grade(hilly, cycles, tmp_path, name, format):
    speed, grade = pydcg.export(hilly, tmp_path / name, format)
    assert (speed.name, grade.name) == (name, f"grade_deg_{name}")
    expected = np.column_stack([hilly.time, hilly.speed / 3.6])
    assert signal_in(speed, format) == pytest.approx(expected)
    expected[:, 1] = 1.14576284
    assert signal_in(grade, format) == pytest.approx(expected)
    assert len(pydcg.export(cycles[0], tmp_path / f"level{name}", format)) == 1


def test_a_variables_name_is_an_identifier(cycles, tmp_path):
    (file,) = pydcg.export(cycles[0], tmp_path / "2 b.mat", "from-file")
    assert only_variable(file)[0] == "cycle_2_b"


@pytest.mark.parametrize("name", ["plain.csv", "plain.xlsx"])
def test_plain_tables_have_units_in_their_headers(hilly, tmp_path, name):
    header, rows = table_in(*pydcg.export(hilly, tmp_path / name))
    assert header == ["time [s]", "speed [km/h]", "grade [%]"]
    assert rows == pytest.approx(np.column_stack([hilly.time, hilly.speed, 100 * hilly.grade]))


def test_saved_cycles_become_numbered_files_with_the_trace(command, tmp_path):
    command("generate", "urban", "-n", 10, "--seed", 1)
    printed = command("export", "cycles.mat", "-o", "run.mat", "--format", "drive-cycle-source")
    assert printed == "Wrote run_01.mat to run_10.mat\n"
    name, table = only_variable(tmp_path / "run_03.mat")
    assert name == "run_03"
    assert table[:, 1] * 3.6 == pytest.approx(pydcg.generate("urban", 3, seed=1)[2].speed)
    assert "run_01.mat exists" in command(
        "generate", "-n", 10, "-o", "run.mat", "--format", "from-file", code=1
    )


@pytest.mark.parametrize(
    ("name", "format", "message"),
    [
        ("my-cycle.mat", "drive-cycle-source", r"use my_cycle\.mat"),
        ("1st.mat", "drive-cycle-source", r"use cycle_1st\.mat"),
        ("end.mat", "drive-cycle-source", r"use cycle_end\.mat"),
        ("a" * 63 + ".mat", "drive-cycle-source", r"use a{61}\.mat"),
        ("a.mat", "fastsim", r"such as a\.csv"),
        ("a.json", None, "must end in"),
        ("a.mat", "simulink", "Unknown format"),
    ],
)
def test_unusable_names_are_refused_with_a_usable_one(cycles, tmp_path, name, format, message):
    with pytest.raises(pydcg.InputError, match=message):
        pydcg.export(cycles, tmp_path / name, format)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", [".txt", ".xlsx", ".mat"])
@pytest.mark.parametrize("ts", [1 / 3, 0.1, 1 / 7])
def test_drive_cycle_source_gets_even_steps_and_a_small_suffix(tmp_path, suffix, ts):
    trip = pydcg.Trip(np.tile(hill(), 200 if suffix == ".txt" else 20), ts)
    (file,) = pydcg.export(trip, tmp_path / f"Run{suffix.upper()}", "drive-cycle-source")
    assert [one.name for one in tmp_path.iterdir()] == [file.name] == [f"Run{suffix}"]
    time = (only_variable(file) if suffix == ".mat" else table_in(file))[1][:, 0]
    assert np.ptp(np.diff(time)) < 1e-10
    assert time[-1] == pytest.approx(trip.duration)


def test_tenths_are_written_as_tenths(cycles, tmp_path):
    (file,) = pydcg.export(cycles[0], tmp_path / "a.csv", ts=0.1)
    times = [line.partition(",")[0] for line in file.read_text().splitlines()]
    assert times[1:5] + times[1234:1235] == ["0", "0.1", "0.2", "0.3", "123.3"]


def test_vecto_gets_a_measured_speed_cycle(tmp_path):
    trip = pydcg.Trip([0, 3.6, 1e-3, 0], 0.5, grade=[0, 0.02, -0.01, 0])
    (file,) = pydcg.export(trip, tmp_path / "a.vdri")
    assert file.read_text() == "<t>,<v>,<grad>\n0,0,0\n0.5,3.6,2\n1,0.001,-1\n1.5,0,0\n"


def test_a_vecto_export_is_read_back(hilly, tmp_path):
    (trip,) = pydcg.read_trips(pydcg.export(hilly, tmp_path / "a.vdri"))
    assert trip.distance == pytest.approx(np.trapezoid(hilly.speed) / 3600, rel=1e-3)
    assert trip.grade == pytest.approx(0.02)


def test_a_vecto_cycle_in_a_folder_of_logs_is_not_replaced(cycles, tmp_path):
    (file,) = pydcg.export(cycles[0], tmp_path / "a.vdri")
    with pytest.raises(pydcg.FileError, match="is read by this job"):
        pydcg.export(tmp_path, file)


def test_sumo_has_a_line_each_second_and_no_header(tmp_path):
    trip = pydcg.Trip([0, 3.6, 10.8, 0], grade=[0, 1, 0, -1])
    (file,) = pydcg.export(trip, tmp_path / "a.csv", "sumo")
    assert file.read_text() == "0;0;0;0\n1;1;1;45\n2;3;2;0\n3;0;-3;-45\n"
    for ts in (0.25, 2):
        trip = pydcg.Trip(hill(), ts)
        time, speed, *_ = np.loadtxt(*pydcg.export(trip, file, "sumo"), delimiter=";").T
        assert set(np.diff(time)) == {1}
        assert speed.sum() == pytest.approx(1000 * trip.distance, rel=0.01)


def test_modelica_declares_its_table(tmp_path):
    trip = pydcg.Trip([0, 3.6, 0], 0.5, grade=[0, 0.02, -0.01])
    (file,) = pydcg.export(trip, tmp_path / "a.txt", "modelica")
    first, comment, *rest = file.read_text().splitlines()
    assert (first, comment[0]) == ("#1", "#")
    assert rest == ["double cycle(3,3)", "0 0 0", "0.5 1 0.02", "1 0 -0.01"]


def test_power_by_arithmetic(tmp_path):
    car = {"mv": 1000, "Cd": 0, "Cr": 0, "drive_efficiency": 0.8, "recuperation_efficiency": 0.5}
    trip = pydcg.Trip([36, 39.6, 36, 36])
    (file,) = pydcg.export(trip, tmp_path / "a.csv", "power", vehicle=car | {"auxiliary_power": 1})
    assert file.read_text().startswith("# time [s],power [W]\n")
    expected = [[0, 10500 / 0.8 + 1000], [1, 1000 - 10500 * 0.5], [2, 1000], [3, 1000]]
    assert np.loadtxt(file, delimiter=",") == pytest.approx(np.array(expected))


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.csv", {"vehicle": {"mv": 900}}, "leave out vehicle"),
        ("a.mat", {"ts": 0.1}, "cannot be resampled"),
        ("a.csv", {"format": "sumo", "ts": 0.1}, "every 1 s; leave out ts"),
        ("a.csv", {"unit": "mph"}, "no log to read; leave out unit"),
    ],
)
def test_an_option_without_effect_is_refused(cycles, tmp_path, name, options, message):
    with pytest.raises(pydcg.InputError, match=message):
        pydcg.export(cycles, tmp_path / name, **options)
