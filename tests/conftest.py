import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings
from support import FIXTURES, ROOT, missing

import pydcg
from pydcg import cli

# The tests start hundreds of processes, each of which would otherwise compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The public measurements and reference results, which the repository does not hold."""
    folder = Path(os.environ.get("PYDCG_DATA", ROOT.parent / "shared"))
    if not (folder / "reference").is_dir():
        missing(f"the public data is not in {folder}; set PYDCG_DATA")
    return folder


@pytest.fixture(scope="session")
def real_trips(shared):
    return pydcg.read_trips(shared / "reference/inputData_cmap.mat")


@pytest.fixture(scope="session")
def trips():
    return pydcg.read_trips(FIXTURES / "trips.mat")


@pytest.fixture(scope="session")
def tpm(trips):
    return pydcg.fit(trips, name="invented")


@pytest.fixture(scope="session")
def twizy(shared):
    return pydcg.read_trips(shared / "data/twizy", unit="km/h")


@pytest.fixture(scope="session")
def truck(shared):
    return pydcg.read_trips(shared / "data/standard/long_haul_with_grade.csv.gz")


@pytest.fixture(scope="session")
def hilly(trips):
    """The invented trips on rolling hills that flatten with speed, under two speed limits."""
    changed = []
    for number, trip in enumerate(trips):
        place = np.cumsum(trip.speed) / 3.6
        is_fast = trip.speed.max() > 65
        grade = (0.02 if is_fast else 0.05) * np.sin(place / 300 + number)
        limits = np.full(place.size, 80 if is_fast else 50)
        changed.append(pydcg.Trip(trip.speed, grade=grade, signals={"speed_limit": limits}))
    return changed


@pytest.fixture(scope="session")
def cycles():
    return pydcg.generate("urban", 3, seed=1)


@pytest.fixture
def octave(tmp_path):
    """Runs code in Octave, in `tmp_path`, and returns what it printed."""
    program = shutil.which("octave-cli") or missing("GNU Octave is not installed")

    def run(code, **environment):
        (tmp_path / "test_script.m").write_text(code, encoding="utf-8")
        result = subprocess.run(
            [program, "--norc", "--no-history", "test_script.m"],
            cwd=tmp_path,
            env={**os.environ, "LC_ALL": "C.UTF-8", **environment},
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    return run


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs the command in `tmp_path`, checks its exit code, and returns all that it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, code=0):
        with pytest.raises(SystemExit) as stop:
            cli.run([str(argument) for argument in arguments])
        printed = "".join(capsys.readouterr())
        assert stop.value.code == code, printed
        return printed

    return run


@pytest.fixture
def toolbox(octave, tmp_path):
    """Runs code with the toolbox on the path, and checks that no temporary file is left.

    Each run is a new session of one user. With `standin`, `python` is behind a stand-in for `py.`.
    """
    scratch = tmp_path / 'te mp\'s "é" $HOME'
    scratch.mkdir()
    copy = shutil.copytree(ROOT / "matlab", tmp_path / "checkout/matlab")

    def run(code, python=sys.executable, standin=False, folder=copy, **environment):
        paths = [folder, ROOT / "tests/matlab/standin"] if standin else [folder]
        printed = octave(
            code,
            OCTAVE_PATH=":".join(map(str, paths)),
            HOME=str(tmp_path),
            TMPDIR=str(scratch),
            FIXTURES=str(FIXTURES),
            PYDCG_PYTHON="" if standin else str(python),
            STANDIN_PYTHON=str(python),
            **environment,
        )
        assert [file.name for file in scratch.iterdir() if "HalfHour" not in file.name] == []
        return printed

    return run
