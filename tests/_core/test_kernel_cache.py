"""Compiled kernels never go stale, and a damaged one is compiled again."""

import shutil
import subprocess
import sys

import pytest
from support import ROOT


@pytest.fixture
def package(tmp_path):
    """A package with pydcg's `_core`, and a kernel whose constant lies two imports away."""
    folder = tmp_path / "pydcg"
    shutil.copytree(ROOT / "pydcg/_core", folder / "_core", ignore=shutil.ignore_patterns("__py*"))
    (folder / "__init__.py").touch()
    (folder / "far.py").write_text("LIMIT = 1\n")
    (folder / "near.py").write_text("from pydcg.far import LIMIT\n\nTWICE = 2 * LIMIT\n")
    (folder / "use.py").write_text(
        "from pydcg._core.compiled import kernel\nfrom pydcg.near import TWICE\n\n"
        "@kernel\ndef twice():\n    return TWICE\n"
    )
    return folder


def run(package):
    """The kernel's value, and how often it was loaded from the cache."""
    code = "from pydcg.use import twice; print(twice(), sum(twice.stats.cache_hits.values()))"
    done = subprocess.run([sys.executable, "-Bc", code], cwd=package.parent, capture_output=True)
    assert done.returncode == 0, done.stderr
    return tuple(map(int, done.stdout.split()))


def test_a_changed_constant_reaches_the_kernel(package):
    assert [run(package), run(package)] == [(2, 0), (2, 1)]
    (package / "far.py").write_text("LIMIT = 5\n")
    assert run(package) == (10, 0)


def zeroed_machine_code(content):
    """The machine code comes first in the file, whose length stays the same."""
    start = len(content) // 10
    return content[:start] + bytes(512) + content[start + 512 :]


@pytest.mark.parametrize("damage", [lambda content: content[:300], zeroed_machine_code])
def test_a_damaged_file_is_compiled_again(package, damage):
    run(package)
    (file,) = package.glob("__pycache__/*.nbc")
    file.write_bytes(damage(file.read_bytes()))
    assert [run(package), run(package)] == [(2, 0), (2, 1)]
