"""An option has one name and one default in every front end."""

import inspect
import re

import pytest
from support import ROOT

import pydcg
from pydcg.bridge_verbs import VERBS
from pydcg.cli import cycles, prediction, reports, representative, tpms

PYTHON_ONLY = {"executor", "progress", "validation"}


def options(function):
    return {name: p.default for name, p in inspect.signature(function).parameters.items()}


@pytest.mark.parametrize(
    ("verb", "command"),
    [
        (pydcg.generate, cycles.generate),
        (pydcg.fit, tpms.fit),
        (pydcg.merge, tpms.merge),
        (pydcg.read_trips, tpms.info),
        (pydcg.compare, reports.compare),
        (pydcg.representative_cycle, representative.represent),
        (pydcg.fuel_analysis, representative.fuel),
        (pydcg.prediction.fit, prediction.train),
    ],
)
def test_a_command_has_its_verbs_options_and_defaults(verb, command):
    wanted = {k: str(v) for k, v in options(verb).items() if v is not inspect.Parameter.empty}
    offered = {name: str(default) for name, default in options(command).items()}
    assert {k: offered.get(k) for k in wanted.keys() - PYTHON_ONLY} == {
        k: wanted[k] for k in wanted.keys() - PYTHON_ONLY
    }


def test_each_bridge_verb_has_a_wrapper_whose_help_names_real_options():
    called = set()
    for file in (ROOT / "matlab/+pydcg").glob("*.m"):
        source = file.read_text()
        (verb,) = set(re.findall(r"callPython\('(\w+)'", source))
        called.add(verb)
        known = {name.replace("_", "") for name in options(VERBS[verb])}
        if verb != "export":  # its list is one of formats
            assert {name.lower() for name in re.findall(r"^%     '(\w+)'", source, re.M)} <= known
    assert called == set(VERBS)
