"""The manual's examples run, and its references agree with the code."""

import re
import shlex
import sys

import pytest
from support import FIXTURES, ROOT

import pydcg

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(language):
    """For each page, its fenced blocks in a language. Blocks marked `text` are not run."""
    blocks = {
        p.name: re.findall(rf"^```{language}\n(.*?)^```", p.read_text("utf-8"), re.S | re.M)
        for p in PAGES
    }
    return [pytest.param("".join(found), id=name) for name, found in blocks.items() if found]


@pytest.fixture(autouse=True)
def beside_the_fixtures(tmp_path, monkeypatch):
    (tmp_path / "fixtures").mkdir()
    (tmp_path / "fixtures/trips.mat").write_bytes((FIXTURES / "trips.mat").read_bytes())
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("code", examples("python"))
def test_python_examples(code):
    scope = {}
    exec(code, scope)
    assert len(scope) > 2


@pytest.mark.parametrize("code", examples("sh"))
def test_command_examples(code, command):
    for line in code.splitlines():
        program, *arguments = shlex.split(line, comments=True)
        assert (program, bool(command(*arguments))) == ("pydcg", True)


@pytest.mark.parametrize("code", examples("matlab"))
def test_matlab_examples(code, octave):
    environment = {"OCTAVE_PATH": str(ROOT / "matlab"), "PYDCG_PYTHON": sys.executable}
    assert octave(code + "disp(isstruct(ExportedCycles))", **environment) == "1\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([\w./]+)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", (page.parent / target).read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_glossary_and_the_reference_are_complete():
    glossary, reference = (
        (ROOT / "docs" / name).read_text("utf-8") for name in ("glossary.md", "reference.md")
    )
    for number, (name, unit, meaning) in enumerate(pydcg.VARIABLES, 1):
        assert f"| {number} | `{name}` | {unit or '–'} | {meaning} |" in glossary
    assert [
        name
        for name in pydcg.__all__
        if f"`{name}" not in reference and f".{name}`" not in reference
    ] == []


def test_ci_runs_the_readmes_test_command():
    (line,) = (
        line for line in PAGES[0].read_text("utf-8").splitlines() if line.endswith("pytest -n auto")
    )
    assert line in (ROOT / ".ci/run").read_text()
