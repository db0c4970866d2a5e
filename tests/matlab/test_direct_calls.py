"""What `py.pydcg.…` needs of the package."""

import array
import shutil
import subprocess
import sys

import pytest
from support import FIXTURES, hill, same_cycles

import pydcg


def test_floats_buffers_dicts_and_tuples(tmp_path):
    expected = pydcg.generate("urban", 2, seed=1, variables=[2, 3])
    assert same_cycles(
        pydcg.generate("urban", 2.0, 1.0, variables=array.array("d", [2, 3])), expected
    )
    assert same_cycles(
        pydcg.generate("urban", 2.0, 1.0, "cluster", ("meanVelocity", 3.0)), expected
    )

    row = memoryview(hill().reshape(1, -1)).toreadonly()
    assert pydcg.characteristics(row, 1.0) == pydcg.characteristics(hill())
    car = {"mv": 900.0, "Cd": 0.3}
    trips = (
        {"velocity": row, "Ts": 1.0, "carCharacteristics": car},
        {"velocity": array.array("d", hill(70)), "Ts": 1.0, "carCharacteristics": array.array("d")},
    )
    assert [trip.vehicle.mass for trip in pydcg.read_trips(trips)] == [900, 1600]
    assert pydcg.fit(trips, distance_limits=array.array("d", [0, 1.5])).trip_count == 1

    cycle = expected[0]
    struct = {
        "velocity": memoryview(cycle.velocity),
        "acceleration": memoryview(cycle.acceleration),
    }
    pydcg.export(struct | {"Ts": 1.0, "TPMname": "mine"}, str(tmp_path / "one.mat"))
    assert same_cycles(pydcg.load_cycles(tmp_path / "one.mat"), [cycle])


def test_public_names_are_real_attributes():
    assert set(pydcg.__all__) <= set(vars(pydcg))


def test_the_verbs_are_silent_and_load_nothing_that_clashes(tmp_path):
    code = f"""
import sys, pydcg
trips = pydcg.read_trips({str(FIXTURES / "trips.mat")!r})
pydcg.save_tpm(pydcg.fit(trips * 2), "tpm.mat")
cycles = pydcg.generate("tpm.mat", 2.0) + pydcg.generate("urban", 2.0)
pydcg.characteristics(cycles[0].speed)
pydcg.export(cycles, "cycles.mat")
pydcg.export(cycles, "cycles.csv", "fastsim")
clashing = {{"h5py", "matio", "sklearn", "pandas", "matplotlib", "pyarrow"}} & set(sys.modules)
sys.exit(str(clashing) if clashing else 0)
"""
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_cycles_reach_an_engines_workspace(cycles, octave):
    class OctaveEngine:
        def load(self, path, nargout):
            self.size = octave(f"load('{path}'); disp(size(mine))").split()

    engine = OctaveEngine()
    pydcg.to_workspace(cycles, engine, name="mine")
    assert engine.size == ["1", "3"]
    with pytest.raises(pydcg.InputError, match="use my_cycles"):
        pydcg.to_workspace(cycles, engine, name="my cycles")


def test_a_missing_engine_gives_the_install_line(cycles, monkeypatch):
    monkeypatch.setitem(sys.modules, "matlab.engine", None)
    with pytest.raises(pydcg.MissingExtraError, match=r'"matlabengine==24.2.\*" for R2024b'):
        pydcg.to_workspace(cycles)


@pytest.mark.matlab
@pytest.mark.skipif(not shutil.which("matlab"), reason="needs MATLAB")
def test_cycles_reach_matlabs_workspace(cycles):
    engine = pytest.importorskip("matlab.engine").start_matlab()
    pydcg.to_workspace(cycles, engine)
    assert engine.eval("numel(ExportedCycles)") == 3
    engine.quit()
