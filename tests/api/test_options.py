"""Every option of the verbs that make things takes effect, from Python, the command and MATLAB."""

from zlib import crc32

import numpy as np
import pytest
from support import FIXTURES, same_cycles

import pydcg
from pydcg._core.options import options_of
from pydcg._core.snippets import matlab_call, python_call
from pydcg.api.generating import settings_of

# For each option: its value, and any other options that it needs.
GENERATE = {
    "tpm": ("urban", {}),
    "n": (2, {}),
    "seed": (2, {}),
    "number": (3, {}),
    "method": ("lasso", {}),
    "variables": ("maxVelocity,MTF", {}),
    "limit": (60, {}),
    "duration": (700, {"limit": 60}),
    "distance": (7, {"limit": 60}),
    "route": ("50:1,80:2", {}),
    "sampler": ("rejection", {"limit": 60}),
    "target": ("fleet", {}),
    "percentiles": ("energy=90", {}),
    "bands": ("maxVelocity=:70", {"variables": "none"}),
    "statistic": ("component", {}),
    "mtf_tolerance": (0.3, {}),
    "vehicle": ("max_power=18", {"variables": "none"}),
    "grade": (False, {}),
    "max_climb": (0.01, {}),
}
REPRESENT = {
    "duration": (310, {}),
    "method": ("markov", {}),
    "seed": (2, {}),
    "classes": (7, {}),
    "category": ("urban", {}),
    "distance_limits": ((0, 6), {}),
    "velocity_limits": ((45, 200), {}),
    "vehicle": ("max_power=25", {}),
    "grade": (False, {}),
}
FIT = {
    "category": ("urban", {}),
    "vel_res": (2, {}),
    "acc_res": (0.4, {}),
    "distance_limits": ((0, 6), {}),
    "velocity_limits": ((45, 200), {}),
    "name": ("mine", {}),
    "keep": ("totals", {}),
    "speed": ("b", {}),
    "time": ("slow [s]", {}),
    "unit": ("mph", {}),
    "ts": (2, {}),
    "group": ("lot", {}),
    "rules": ("max_stop=10", {}),
    "columns": ("log.csv: speed=b", {}),
    "where": ("lot=0|1", {"group": "lot"}),
}
READING = list(options_of(pydcg.read_trips))[1:-1]


def flags(options):
    for name, value in options.items():
        flag = name.replace("_", "-")
        if value is False:
            yield f"--no-{flag}"
        else:
            yield from ("-n" if name == "n" else f"--{flag}", *np.ravel(value))


def fingerprint(made):
    if isinstance(made, pydcg.TPM):
        return (
            made.name,
            made.grid,
            crc32(made.statistics.round(6).tobytes()),
            len(made.trips.outlines),
        )
    cycles = made if isinstance(made, list) else [made]
    return [(crc32(c.speed.tobytes()), c.grade is None or crc32(c.grade.tobytes())) for c in cycles]


@pytest.fixture
def files(hilly, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pydcg.save_tpm(pydcg.fit(hilly), "hilly.mat")
    rest = 200  # [s] between the trips
    speed = np.hstack([np.pad(trip.speed, (0, rest)) for trip in hilly[:24]])
    grade = np.hstack([np.pad(trip.grade, (0, rest)) for trip in hilly[:24]])
    time = np.arange(speed.size)
    lot = time // 3000
    columns = {"t [s]": time, "slow [s]": 2 * time, "a": speed, "b": 0.9 * speed, "lot": lot}
    logs = {
        "log.csv": columns,
        "hills.csv": {"t [s]": time, "v [km/h]": speed, "grade [%]": 100 * grade},
    }
    for name, table in logs.items():
        rows = np.column_stack(list(table.values()))
        np.savetxt(name, rows, "%.6g", ",", header=",".join(table), comments="")


CASES = {
    "generate": (GENERATE, "generate", None, {"tpm": "hilly.mat", "seed": 1}),
    "representative_cycle": (
        REPRESENT,
        "represent",
        "hills.csv",
        {"method": "microtrip", "duration": 700, "seed": 1},
    ),
    "fit": (FIT, "fit", "log.csv", {"speed": "a", "time": "t [s]", "unit": "km/h"}),
}


@pytest.mark.parametrize("verb", CASES)
def test_each_option_acts_alike_in_python_the_command_and_matlab(verb, files, command, toolbox):
    table, name, source, usual = CASES[verb]
    function, load = getattr(pydcg, verb), pydcg.load_tpm if verb == "fit" else pydcg.load_cycles
    declared = [k for k, option in options_of(function).items() if not option.python_only]
    assert set(declared[bool(source) :]) - {"workers", *READING} <= table.keys()
    leading, script, expected = [source] * bool(source), [], {}
    for option, (value, others) in table.items():
        options = usual | others | {option: value}
        expected[option] = fingerprint(function(*leading, **options))
        assert expected[option] != fingerprint(function(*leading, **usual | others)), option
        given = dict(options)
        command(name, source or given.pop("tpm"), *flags(given), "-o", f"{option}.mat")
        assert fingerprint(load(f"{option}.mat")) == expected[option], option
        call = matlab_call(verb, [repr(text) for text in leading], options)
        script.append(f"made = {call} save -v7 {option}.mat made")
    toolbox("\n".join(script))
    assert {option: fingerprint(load(f"{option}.mat")) for option in table} == expected


@pytest.mark.parametrize("option", GENERATE)
def test_settings_give_the_cycle_again_also_from_its_file(option, files):
    value, others = GENERATE[option]
    options = {"tpm": "hilly.mat", "seed": 1, "n": 2} | others | {option: value}
    cycles = pydcg.generate(**options)
    loaded = pydcg.load_cycles(*pydcg.export(cycles, "c.mat"))
    for cycle in (cycles[1], loaded[1]):
        assert fingerprint(pydcg.generate(options["tpm"], **cycle.settings)) == fingerprint(cycle)
    call = python_call("generate", [repr(options["tpm"])], settings_of(loaded[1:]))
    assert same_cycles(eval(call), cycles[1:])


@pytest.mark.parametrize(
    ("options", "unused"),
    [
        ({"route": "rde", "limit": 30}, "limit"),
        ({"route": "50:2", "duration": 300}, "duration"),
        ({"variables": "MTF", "method": "lasso"}, "method"),
        ({"variables": "none", "limit": 30}, "limit"),
        ({"target": "fleet", "sampler": "rejection"}, "sampler"),
        ({"percentiles": "energy=5", "variables": "MTF"}, "variables"),
        ({"method": "lasso", "statistic": "component"}, "statistic"),
        ({"grade": False, "max_climb": 5}, "max_climb"),
    ],
)
def test_an_option_without_effect_is_refused(options, unused):
    with pytest.raises(pydcg.InputError, match=f"leave out {unused}"):
        pydcg.generate(**options)


def test_a_default_may_be_spelled_out_and_is_not_recorded():
    (cycle,) = pydcg.generate(route="50:2", limit=25, method="cluster")
    assert not cycle.settings.keys() & {"limit", "method"}


@pytest.mark.parametrize(
    "verb", ["check_rde", "check_realism", "energy", "compare", "fidelity", "cycle_table"]
)
def test_every_verb_that_reads_logs_takes_the_reading_options(verb, files):
    against = ["urban"] * (verb in ("fidelity", "cycle_table"))
    assert set(READING) <= options_of(getattr(pydcg, verb)).keys()
    with pytest.raises(pydcg.InputError, match="unit"):
        getattr(pydcg, verb)("log.csv", *against, speed="a", time="t [s]")
    assert getattr(pydcg, verb)("log.csv", *against, speed="a", time="t [s]", unit="km/h")


def test_a_long_malformed_route_is_refused():
    with pytest.raises(pydcg.InputError, match="route"):
        pydcg.generate(route="120:12," * 10_000 + "50")


@pytest.mark.parametrize(
    ("source", "category", "name"),
    [
        ("Lund 2026/a.mat", "all", "a"),
        ("Lund 2026", "urban", "Lund 2026 urban"),
        ("Lund 2026/*.mat", "all", "Lund 2026"),
        (["Lund 2026/a.mat", "Lund 2026/all.mat"], "all", "Lund 2026"),
        ("Lund 2026/all.mat", "all", "all trips"),
    ],
)
def test_a_tpm_is_named_after_its_source(source, category, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "Lund 2026").mkdir()
    for stem in ("a", "all"):
        content = (FIXTURES / "trips.mat").read_bytes()
        # The header's text is free, and a copy would count once.
        (tmp_path / f"Lund 2026/{stem}.mat").write_bytes(
            content[:99] + stem[-1].encode() + content[100:]
        )
    assert pydcg.fit(source, category).name == name
