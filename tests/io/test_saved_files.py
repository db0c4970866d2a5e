import json
import runpy

import pytest
from support import FIXTURES

from pydcg.io.mat import FORMAT_VERSION


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_what_a_release_saved_still_opens(version):
    folder = FIXTURES / f"format_{version}"
    found = runpy.run_path(str(FIXTURES / "make_saved_files.py"))["answers"](folder)
    for name, expected in json.loads((folder / "answers.json").read_text()).items():
        assert found[name] == pytest.approx(expected, rel=1e-3, abs=1e-6), name
