import errno
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import pydcg
from pydcg.io.files import reading, replacing


@pytest.mark.parametrize(
    ("fault", "raised"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), pydcg.FileError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_failed_write_leaves_the_old_file_whole(tmp_path, fault, raised):
    path = tmp_path / "cycles.mat"
    path.write_text("old")
    with pytest.raises(raised), replacing(path) as stream:
        stream.write(b"half")
        raise fault
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("cycles.mat", "old")]


def test_a_missing_folder_is_named(tmp_path, cycles):
    with pytest.raises(pydcg.FileError, match="check that its folder exists"):
        pydcg.export(cycles, tmp_path / "absent" / "cycles.mat")


def test_a_read_only_file_stays(tmp_path, cycles, command):
    path = tmp_path / "cycles.mat"
    path.write_text("precious")
    path.chmod(0o444)
    with pytest.raises(pydcg.FileError, match=r"cycles\.mat is read-only"):
        pydcg.save_tpm("urban", path)
    assert "cycles.mat is read-only" in command("generate", "--force", code=1)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "precious")]


def test_a_file_that_is_locked_at_the_last_moment(tmp_path, cycles, monkeypatch):
    def denied(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    (tmp_path / "a.csv").write_text("old")
    monkeypatch.setattr(Path, "replace", denied)
    with pytest.raises(pydcg.FileError, match="open in another program, such as Excel"):
        pydcg.export(cycles[0], tmp_path / "a.csv")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("failure", ["ImportError('undefined symbol')", "ValueError('Not a type')"])
def test_a_failed_import_is_not_blamed_on_the_file(tmp_path, monkeypatch, failure):
    (tmp_path / "clashing.py").write_text(f"raise {failure}")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ImportError, match="does not load") as raised, reading(tmp_path, "a log"):
        import clashing  # noqa: F401
    assert tmp_path.name not in str(raised.value)


def test_a_broken_library_stops_a_fit_and_leaves_out_no_file(tmp_path, command, monkeypatch):
    pydcg.export(pydcg.generate("urban", 3, seed=1), tmp_path / "a.mat")
    (tmp_path / "v73.mat").write_bytes(b"MATLAB 7.3".ljust(124) + b"\0\2IM")
    monkeypatch.setitem(sys.modules, "h5py", None)
    printed = command("fit", ".", code=1)
    assert printed.startswith("Error: A library that reads a MAT file does not load")


@pytest.mark.parametrize("header", [b"\0" * 8 + b"\0\2IM", b"\1" * 8 + b"\0\1IM"])
def test_without_mat_io_the_error_names_the_extra(tmp_path, command, monkeypatch, header):
    (tmp_path / "new.mat").write_bytes(b"MATLAB".ljust(116) + header)
    monkeypatch.setitem(sys.modules, "matio", None)
    assert 'pip install ".[mat]"' in command("fit", "new.mat", code=1)


TERMINATED = """
import os, signal, sys
from pathlib import Path
from pydcg.io.files import Drafts

def terminate():
    os.kill(os.getpid(), signal.SIGTERM)

if sys.argv[1] == "replacing":
    replace = Path.replace
    Path.replace = lambda *paths: (replace(*paths), terminate())
with Drafts() as drafts:
    for name in "ab":
        with drafts.open(Path(name)) as stream:
            stream.write(b"new")
    if sys.argv[1] == "writing":
        terminate()
"""


if sys.platform != "win32":  # Windows ends a process without a signal that it could handle.

    @pytest.mark.parametrize(("moment", "content"), [("writing", "old"), ("replacing", "new")])
    def test_a_terminated_job_leaves_one_whole_set_and_no_drafts(tmp_path, moment, content):
        for name in "ab":
            (tmp_path / name).write_text("old")
        ended = subprocess.run(
            [sys.executable, "-c", TERMINATED, moment], cwd=tmp_path, check=False
        )
        assert ended.returncode == -signal.SIGTERM
        assert {f.name: f.read_text() for f in tmp_path.iterdir()} == {"a": content, "b": content}
