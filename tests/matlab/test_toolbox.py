"""The real wrappers in Octave, against the real package."""

import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
import scipy.io
from support import FIXTURES, ROOT, same_cycles

import pydcg

TOOLBOX = ROOT / "matlab"


@pytest.mark.parametrize("standin", [False, True], ids=["process", "py"])
def test_one_seed_gives_pythons_cycles(toolbox, tmp_path, trips, standin):
    printed = toolbox(
        """
        load(fullfile(getenv('FIXTURES'), 'trips.mat'));
        TPM = pydcg.fit(inputData, 'category', 'mixed', 'velRes', 2);
        [~, identifier] = lastwarn;
        assert(identifier, 'pydcg:FewTripsWarning');
        assert(iscell(TPM.matrix) && TPM.velRes == 2);
        ExportedCycles = pydcg.generate(TPM, 5, 'seed', 1, 'variables', {'MTF', 'maxVelocity'});
        assert(size(ExportedCycles), [1 5]);
        save('-v7', 'cycles.mat', 'ExportedCycles');
        """,
        standin=standin,
    )
    tpm = pydcg.fit(trips, "mixed", vel_res=2)
    expected = pydcg.generate(tpm, 5, seed=1, variables=["MTF", "maxVelocity"])
    assert same_cycles(pydcg.load_cycles(tmp_path / "cycles.mat"), expected)
    assert printed == "through py.\n" * 2 * standin


def test_awkward_paths_and_names_stay_text(toolbox, tmp_path, cycles):
    folder = tmp_path / 'Önne\'s "gren" $(x) %s'
    folder.mkdir()
    shutil.copy(FIXTURES / "trips.mat", folder / "résa 道.mat")
    (folder / "python é").write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    (folder / "python é").chmod(0o755)
    printed = toolbox(
        """
        cd('Önne''s "gren" $(x) %s');
        inputData = pydcg.readTrips('résa 道.mat');
        cycle = pydcg.generate('urban', 'seed', 1);
        files = pydcg.export(cycle, 'ut å.csv');
        printf('%d %s %s', numel(inputData), inputData(1).name, files{1});
        """,
        python=str(folder / "python é"),
    )
    assert printed == "60 résa 道.mat, inputData(1) ut å.csv"
    written = np.loadtxt(folder / "ut å.csv", delimiter=",", skiprows=1)
    assert written[:, 1] == pytest.approx(cycles[0].speed)


def test_errors_arrive_with_identifiers(toolbox):
    printed = toolbox("""
        calls = {@() pydcg.generate('100%s\\n'), @() pydcg.generate('urban', 2.5), ...
            @() pydcg.generate('urban', 1, 'sead', 1), @() pydcg.fit('absent.mat'), ...
            @() pydcg.generate('urban', 1, 'seed'), @() pydcg.fit()};
        for k = 1:numel(calls)
            try, calls{k}(); catch e, printf('%s %s\\n', e.identifier, e.message); end
        end
    """).splitlines()
    assert printed[0].startswith(r"pydcg:InputError Unknown TPM '100%s\\n'")
    assert printed[1] == "pydcg:InputError n must be a whole number, not 2.5."
    assert "Unknown option 'sead' (did you mean seed?)" in printed[2]
    assert printed[3].startswith("pydcg:FileError Cannot read absent.mat")
    assert printed[4].endswith("pairs of a name and a value.")
    assert "Give trips_or_source and then options" in printed[5]


def test_characteristics_and_simulink_inputs(toolbox, cycles):
    printed = toolbox(
        """
        values = pydcg.characteristics(uint8([0 36 36 0]), 2, 'vehicle', struct('mv', 900));
        assert([values.drivingTime, values.maxVelocity], [6 36]);
        cycles = pydcg.generate('urban', 2, 'seed', 1);
        [speed, grade] = pydcg.toSimulink(rmfield(cycles, {'time', 'speed', 'grade', 'info'}));
        assert(speed(2).signals.values, cycles(2).speed / 3.6, 1e-12);
        assert(iscolumn(speed(2).time) && speed(2).signals.dimensions == 1);
        assert(~any(grade(1).signals.values));
        pydcg.toSimulink(cycles(1), 'block', 'car/Source');
        assert(pydcgCycle, speed(1), 1e-12);
        assert(isempty(lastwarn) && ~any(grade_deg_pydcgCycle.signals.values));
        """,
        standin=True,
    )
    assert printed.endswith("car/Source|cycleVar|Workspace variable|wsVar|pydcgCycle|srcUnit|m/s|")


def test_routes_checks_and_energy(toolbox):
    printed = toolbox("""
        car = struct('mv', 1200, 'max_power', 70);
        cycle = pydcg.generate('all', 'route', [50 2; 90 3], 'vehicle', car, 'seed', 1);
        rde = pydcg.checkRde(cycle);
        assert(~rde.passed && strcmp(rde.rules(1).name, 'Duration [min]'));
        realism = pydcg.checkRealism(cycle, 'all', 'vehicle', car);
        assert(realism.rules(end).passed, 1);
        comparison = pydcg.compare(cycle, 'all');
        assert(comparison.validation.drivingDistance.value, 5, 0.05);
        used = pydcg.energy(cycle, car, 'fuelModel', struct('idle', 1));
        printf('%.9f', used.mean.fuel);
    """)
    car = pydcg.Vehicle(1200, max_power=70)
    cycles = pydcg.generate(route=[(50, 2), (90, 3)], vehicle=car, seed=1)
    fuel = pydcg.energy(cycles, car, pydcg.FuelModel(idle=1)).mean["fuel"]
    assert float(printed) == pytest.approx(fuel)


def test_a_representative_cycle(toolbox, trips):
    printed = toolbox("""
        load(fullfile(getenv('FIXTURES'), 'trips.mat'));
        cycle = pydcg.representativeCycle(inputData, 900, 'seed', 1);
        printf('%.9f', pydcg.safdDifference(cycle, inputData));
    """)
    cycle = pydcg.representative_cycle(trips, 900, seed=1)
    assert float(printed) == pytest.approx(pydcg.safd_difference(cycle, trips))


def test_the_grade_reaches_simulink(toolbox):
    printed = toolbox(
        """
        trip = struct('velocity', [0 18 36 0], 'Ts', 1, 'grade', [0 0.1 1 -1]);
        [speed, grade, degrees] = pydcg.toSimulink(trip);
        assert([speed.signals.values, grade.signals.values], [0 5 10 0; trip.grade]', 1e-12);
        assert(degrees.signals.values, atand(trip.grade'), 1e-12);
        pydcg.toSimulink(trip, 'block', 'car/Cycle', 'gradeBlock', 'car/Grade', 'ts', 0.5);
        assert(grade_deg_pydcgCycle.time', 0:0.5:3);
        assert(grade_deg_pydcgCycle.signals.values(1:2:end), degrees.signals.values, 1e-9);
        assert(isempty(lastwarn));
        speed = pydcg.toSimulink(trip);
        [~, identifier] = lastwarn;
        assert(identifier, 'pydcg:GradeLeftOut');
        files = pydcg.export(trip, 'hill.mat', 'drive-cycle-source', 'ts', 0.5);
        load(files{2});
        assert(grade_deg_hill(:, 2), grade_deg_pydcgCycle.signals.values);
        files = pydcg.export(trip, 'hill.csv', 'power', 'vehicle', struct('auxiliary_power', 900));
        assert(min(csvread(files{1}, 2, 1)) > 8e5);
        """,
        standin=True,
    )
    assert "srcUnit|m/s|car/Grade|VariableName|grade_deg_pydcgCycle|" in printed


def test_an_emoji_crosses_both_ways(toolbox):
    printed = toolbox("""
        TPM = pydcg.fit(fullfile(getenv('FIXTURES'), 'trips.mat'), 'name', 'Taxi 🚕 é');
        cycle = pydcg.generate(TPM, 'seed', 1);
        printf('%s', cycle.TPMname);
    """)
    assert printed == "Taxi 🚕 é"


@pytest.mark.parametrize("graphics", ["~isempty(available_graphics_toolkits())", "false"])
def test_the_getting_started_script(toolbox, tmp_path, cycles, graphics):
    """Where Octave cannot draw, stand-ins take the calls to its graphics."""
    printed = toolbox(f"""
        canDraw = {graphics};
        if canDraw
            set(0, 'defaultfigurevisible', 'off');
        else
            warning('off', 'Octave:shadowed-function');
            addpath('{ROOT}/tests/matlab/no_graphics');
        end
        source('{TOOLBOX}/examples/gettingStarted.m');
        if canDraw
            assert(numel(findobj(gca, 'type', 'line')), 3);
        else
            assert(numel(pydcg.plot(ExportedCycles)), 3);
        end
        written = load(files{{1}});
        save('-v7', 'copy.mat', '-struct', 'written');
        if canDraw, close all; end
    """)
    assert f"Cycle 1: {cycles[0].duration:g} s" in printed
    table = scipy.io.loadmat(tmp_path / "copy.mat")["pydcgHalfHour"]
    assert table[-1, 0] == pytest.approx(1800, rel=0.01)


def test_every_public_function_has_help_text():
    for file in (TOOLBOX / "+pydcg").glob("*.m"):
        assert file.read_text().splitlines()[1].startswith(f"%{file.stem.upper()} ")


def test_completion_follows_mathworks_schema():
    table = json.loads((TOOLBOX / "resources/functionSignatures.json").read_text())
    assert next(iter(table.items())) == ("_schemaVersion", "1.0.0")
    del table["_schemaVersion"]
    assert {"pydcg.generate", "pydcg.export", "pydcg.toSimulink", "pydcg.setup"} <= table.keys()
    order = ["required", "ordered", "namevalue"]
    for name, signature in table.items():
        assert (TOOLBOX / f"+{name.replace('.', '/')}.m").is_file()
        kinds = [argument["kind"] for argument in signature["inputs"]]
        assert kinds == sorted(kinds, key=order.index)
        for argument in signature["inputs"]:
            assert argument.keys() <= {"name", "kind", "type", "purpose"}
            assert re.fullmatch(r"[a-z]\w*", argument["name"])
    format = table["pydcg.export"]["inputs"][2]
    assert (format["name"], format["kind"]) == ("format", "ordered")
    assert "'vecto'" in format["type"][1]


def test_the_command_prints_the_toolbox(command):
    assert command("matlab-path") == f"{TOOLBOX}\n"


@pytest.mark.matlab
@pytest.mark.skipif(not shutil.which("matlab"), reason="needs MATLAB")
@pytest.mark.parametrize(
    "code",
    [
        "gettingStarted; assert(isa(pydcg.toSimulink(halfHour, 'timeseries'), 'timeseries'))",
        "simulateManyCycles; c = [ExportedCycles.characteristics]; "
        "assert(abs(mean(kWhPerKm) / mean([c.MTF]) - 1) < 0.03)",
        "cycles = py.pydcg.generate('urban', 5); assert(py.len(cycles) == 5)",
    ],
)
def test_in_matlab(code):
    start = f"addpath('{TOOLBOX}', '{TOOLBOX}/examples'); pydcg.setup('{sys.executable}'); "
    assert subprocess.run(["matlab", "-batch", start + code], timeout=900).returncode == 0
