"""An export is written whole, mixes with no older one, and opens again."""

import dataclasses

import numpy as np
import pytest

import pydcg
from pydcg.api import generating
from pydcg.io import mat
from pydcg.io.mat import checks


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize(
    ("old", "new", "named"), [(3, 2, "run_3.csv"), (10, 2, "run_01.csv"), (2, 10, "run_1.csv")]
)
def test_a_set_never_mixes_with_an_older_one(command, tmp_path, old, new, named):
    command("generate", "urban", "-n", old, "-o", "run.csv")
    before = contents(tmp_path)
    assert named in command("generate", "urban", "-n", new, "-o", "run.csv", "--force", code=1)
    with pytest.raises(pydcg.FileError, match="would be left over"):
        pydcg.export(pydcg.generate("urban", new), "run.csv")
    assert contents(tmp_path) == before
    command("generate", "urban", "-n", old, "-o", "run.csv", "--force")
    assert all(contents(tmp_path)[name] != before[name] for name in before)


@pytest.mark.parametrize("count", [1, 2])
def test_an_old_grade_never_joins_a_level_cycle(cycles, tmp_path, command, count):
    hilly = [dataclasses.replace(one, grade=np.full(one.speed.size, 0.02)) for one in cycles]
    pydcg.export(hilly[:count], "hilly.mat")
    printed = command("export", "hilly.mat", "-o", "run.mat", "--format", "from-file")
    assert "with the grade in grade_deg_run" in printed
    with pytest.raises(pydcg.FileError, match="grade_deg_run"):
        pydcg.export(cycles[:count], "run.mat", "from-file")


def test_one_file_beside_an_older_set_is_pointed_out(cycles, tmp_path):
    (tmp_path / "run_old.csv").touch()
    pydcg.export(cycles, tmp_path / "run.csv")
    with pytest.warns(pydcg.DataWarning, match=r": run_1\.csv, run_2\.csv, run_3\.csv\.$"):
        pydcg.export(cycles[0], tmp_path / "run.csv")


def test_a_set_that_fails_halfway_leaves_the_old_one(cycles, tmp_path):
    pydcg.export(cycles, tmp_path / "run.vdri")
    too_long = pydcg.Trip(np.zeros(60_000), ts=10)
    before = contents(tmp_path)
    with pytest.raises(pydcg.InputError):
        pydcg.export([cycles[2], cycles[1], too_long], tmp_path / "run.vdri", ts=0.1)
    assert contents(tmp_path) == before


def test_the_limit_is_one_for_writing_and_reading(cycles, tmp_path, monkeypatch):
    assert checks.MAX_UNPACKED < 2**31  # MATLAB's
    mat.write_mat(tmp_path / "a.mat", {"x": np.zeros(1000)}, packed=False)
    monkeypatch.setattr(checks, "MAX_UNPACKED", (tmp_path / "a.mat").stat().st_size - 128)
    mat.write_mat(tmp_path / "a.mat", {"x": np.zeros(1000)})
    with pytest.raises(pydcg.FileError, match="save it in parts"):
        mat.write_mat(tmp_path / "a.mat", {"x": np.zeros(1001)})
    assert mat.read_mat(tmp_path / "a.mat")["x"].size == 1000


def test_cycles_beyond_one_mat_file_are_refused_before_writing(cycles, tmp_path):
    with pytest.raises(pydcg.InputError, match=r"MATLAB opens at most 2 GB; take them in parts"):
        pydcg.export(cycles * 100_000, tmp_path / "a.mat")
    assert not any(tmp_path.iterdir())


def test_the_command_and_the_toolbox_refuse_them_before_generating(command, tmp_path, monkeypatch):
    made = []

    def counting(*arguments, generate=generating.generate_batch, **options):
        made.extend(cycles := generate(*arguments, **options))
        return cycles

    monkeypatch.setattr(generating, "generate_batch", counting)
    assert "50,000 such cycles would take" in command("generate", "freeway", "-n", 50_000, code=1)
    request = {"protocol": 1, "verb": "generate", "args": ["freeway", 50_000]}
    mat.write_mat(tmp_path / "request.mat", request)
    pydcg.bridge.call(str(tmp_path))
    assert "would take" in mat.plain(mat.read_mat(tmp_path / "reply.mat")["failure"])["message"]
    assert len(made) == 200
