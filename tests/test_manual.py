"""The manual's examples run, and its references agree with the code."""

import doctest
import inspect
import os
import re
import shlex
import sys

import pytest
from pages import PAGES, blocks, pictures, run_python
from support import FIXTURES, ROOT

import pydcg
from pydcg import braking, estimation, figures, prediction

MODULES = pydcg, figures, prediction, braking, estimation
PUBLIC = {
    f"{module.__name__}.{name}": thing
    for module in MODULES
    for name in module.__all__
    if callable(thing := getattr(module, name))
    and not (inspect.isclass(thing) and issubclass(thing, Exception))
}
TOOLBOX = sorted((ROOT / "matlab/+pydcg").glob("*.m"))
NUMBER = r"-?\d+(?:\.\d+)?"


def with_blocks(*languages):
    pages = [page for page in PAGES if any(blocks(page, language) for language in languages)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture
def matlab(octave):
    return lambda code: octave(code, OCTAVE_PATH=str(ROOT / "matlab"), PYDCG_PYTHON=sys.executable)


@pytest.fixture(autouse=True)
def beside_the_fixtures(tmp_path, monkeypatch):
    (tmp_path / "fixtures").mkdir()
    for name in ("trips.mat", "bus_line.csv"):
        (tmp_path / "fixtures" / name).write_bytes((FIXTURES / name).read_bytes())
    monkeypatch.chdir(tmp_path)


@with_blocks("python", "matlab")
def test_a_pages_code_gives_what_the_page_shows(page, request):
    printed = run_python(page)
    if shown := blocks(page, "output"):
        # Another kind of processor may give other cycles for a seed.
        assert re.sub(NUMBER, "#", printed) == re.sub(NUMBER, "#", shown)
        found, expected = ([*map(float, re.findall(NUMBER, text))] for text in (printed, shown))
        assert found == pytest.approx(expected, rel=0.15, abs=1)
    assert set(pictures(page)) <= set(os.listdir())  # noqa: PTH208
    if code := blocks(page, "matlab"):
        request.getfixturevalue("matlab")(code)


@with_blocks("sh")
def test_a_pages_commands_succeed(page, command):
    for line in blocks(page, "sh").splitlines():
        program, *arguments = shlex.split(line, comments=True)
        assert program == "pydcg"
        command(*arguments, code=0)


@pytest.mark.parametrize("name", PUBLIC)
def test_each_argument_is_documented_and_each_example_runs(name):
    thing = PUBLIC[name]
    text = inspect.getdoc(thing) + (
        inspect.getdoc(thing.__init__) if inspect.isclass(thing) else ""
    )
    entries = re.findall(r"^ +\*{0,2}(\w+(?:, \w+)*):", text, re.M)
    takes_arguments = not (inspect.isclass(thing) and issubclass(thing, list))
    arguments = inspect.signature(thing).parameters if takes_arguments else ()
    assert set(arguments) <= set(", ".join(entries).split(", "))
    if not inspect.isclass(thing):
        assert "Examples:" in text
        assert "Returns:" in text or inspect.signature(thing).return_annotation is None
    names = {module.__name__.rpartition(".")[2]: module for module in MODULES}
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(thing), names, name, None, 0)
    assert doctest.DocTestRunner().run(example).failed == 0
    sys.modules.get("matplotlib.pyplot") and sys.modules["matplotlib.pyplot"].close("all")


def test_each_matlab_function_has_an_example_that_runs(matlab):
    found = {f.stem: re.search(r"Example:\n((?:%     .*\n)+)", f.read_text()) for f in TOOLBOX}
    assert [name for name, example in found.items() if not example] == []
    del found["setup"]  # it would remember a Python; `test_finding_python.py` runs it
    code = "clear\n".join(re.sub("^%", "", one[1], flags=re.M) for one in found.values())
    matlab(f"warning off; addpath('{ROOT}/tests/matlab/no_graphics');\n{code}")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([\w./-]+)(?:#([\w-]+))?\)", page.read_text("utf-8")):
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
