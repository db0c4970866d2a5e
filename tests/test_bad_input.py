import inspect
import struct
import subprocess
import sys
import zlib

import h5py
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import FIXTURES, ROOT, hill

import pydcg
from pydcg.bridge.verbs import VERBS
from pydcg.io import mat
from pydcg.sampling.searching import repair

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's resource limits")


def limited(limit, size, *arguments, cwd):
    """Run the command with a resource limit."""
    code = f"import resource as r; r.setrlimit(r.{limit}, [{size}] * 2); "
    code += "import pydcg.cli as c; c.main()"
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


def test_damaged_files_give_results_or_errors():
    done = subprocess.run(
        [sys.executable, ROOT / "tests/fuzzing.py", "900"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


VALUES = st.sampled_from(
    [
        *(None, "", "urban", "rde", "a.csv", "a.mat", 0, 1, -1, 2.5, 1e12, np.nan, np.inf),
        *([1, 2], np.ones((2, 2)), np.ones((0, 3)), ["a", 1], {"mv": 1}, [{"velocity": 1}] * 2),
        *(hill(), {"velocity": hill(), "Ts": 1}, {"matrix": 1, "Ts": 1}),
        *(
            mat.read_mat(FIXTURES / f"format_1/{name}.mat")["model"]
            for name in ("markov", "braking", "sensor")
        ),
    ]
)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("verb", VERBS)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(data=st.data())
def test_the_bridge_answers_any_request(verb, data, tmp_path, monkeypatch):
    monkeypatch.setattr(repair, "MAX_WORK", 5_000_000)
    monkeypatch.setattr(repair, "DIAGNOSIS_WORK", 5_000_000)
    parameters = inspect.signature(VERBS[verb]).parameters
    given = [data.draw(VALUES) for p in parameters.values() if p.default is p.empty]
    if parameters and data.draw(st.booleans()):
        given += [data.draw(st.sampled_from(list(parameters))), data.draw(VALUES)]
    if verb == "generateDays" and "days" not in [one for one in given if isinstance(one, str)]:
        given += ["days", 2]  # The default is a year, which takes a second each time.
    cells = np.empty((1, len(given)), object)
    for k, value in enumerate(given):
        cells[0, k] = mat.storable(value)
    request = {"protocol": 1, "verb": verb, "args": cells, "workingFolder": str(tmp_path)}
    mat.write_mat(tmp_path / "request.mat", request)
    pydcg.bridge.call(str(tmp_path))
    assert len({"result", "failure"} & mat.read_mat(tmp_path / "reply.mat").keys()) == 1


@linux_only
def test_oversized_input_is_refused_under_a_memory_cap(tmp_path):
    mat.write_mat(tmp_path / "fast.mat", {"inputData": {"velocity": [0, 1e9, 0], "Ts": 1}})
    packed = zlib.compress(struct.pack("<II", 14, 3 * 2**30) + bytes(10**6))
    header = (tmp_path / "fast.mat").read_bytes()[:128]
    (tmp_path / "bomb.mat").write_bytes(header + struct.pack("<II", 15, len(packed)) + packed)
    with h5py.File(tmp_path / "bomb73.mat", "w", userblock_size=512) as file:
        file.create_dataset("x", (10**9,), "f8", compression="gzip")
    with (tmp_path / "bomb73.mat").open("r+b") as file:
        file.write(header[:124] + b"\0\2IM")
    for arguments, message in [
        (["fit", "fast.mat"], "over the limit of 600"),
        (["fit", FIXTURES / "trips.mat", "--vel-res", 1e-9], "from 0.01 to 20"),
        (["generate", "-n", 10**12], "from 1 to 1000000"),
        (["fit", "bomb.mat"], "unpacks to 3.0 GB"),
        (["fit", "bomb73.mat"], "unpacks to 7.5 GB"),
    ]:
        done = limited("RLIMIT_AS", 2**31, *arguments, cwd=tmp_path)
        assert (done.returncode, message in done.stderr) == (1, True), done.stderr


@linux_only
def test_a_full_disk_leaves_the_old_file_whole(tmp_path, cycles):
    (tmp_path / "cycles.mat").write_text("old")
    done = limited("RLIMIT_FSIZE", 5000, "generate", "urban", "-n", 9, "--force", cwd=tmp_path)
    assert "Cannot write cycles.mat" in done.stderr
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("cycles.mat", "old")]
