"""The real wrappers in Octave, against the real package."""

import shutil
import subprocess
import sys

import numpy as np
import pytest
import scipy.io
from support import FIXTURES, ROOT, same_cycles

import pydcg

TOOLBOX = ROOT / "matlab"
STANDIN = ROOT / "tests/matlab/standin"


@pytest.fixture
def toolbox(octave, tmp_path):
    """Runs code with the toolbox on the path, and checks that no temporary file is left."""
    scratch = tmp_path / 'te mp\'s "é" $HOME'
    scratch.mkdir()

    def run(code, python=sys.executable, standin=False):
        paths = [TOOLBOX, STANDIN] if standin else [TOOLBOX]
        printed = octave(
            code,
            OCTAVE_PATH=":".join(map(str, paths)),
            TMPDIR=str(scratch),
            FIXTURES=str(FIXTURES),
            **{"STANDIN_PYTHON" if standin else "PYDCG_PYTHON": python},
        )
        assert [file.name for file in scratch.iterdir() if "HalfHour" not in file.name] == []
        return printed

    return run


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


def test_setup_says_how_to_mend(toolbox, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    printed = toolbox(
        f"""
        try, pydcg.setup('absent'); catch failure, disp(failure.message); end
        try, pydcg.setup('bare/bin/python'); catch failure, disp(failure.message); end
        pydcg.setup('{sys.executable}');
        """
    )
    assert "Install Python 3.11 or later" in printed
    assert 'run: "bare/bin/python" -m pip install .' in printed
    assert f"pydcg {pydcg.__version__} works" in printed


def test_the_getting_started_script(toolbox, tmp_path, cycles):
    printed = toolbox(f"""
        set(0, 'defaultfigurevisible', 'off');
        source('{TOOLBOX}/examples/gettingStarted.m');
        assert(numel(findobj(gca, 'type', 'line')), 3);
        written = load(files{{1}});
        save('-v7', 'copy.mat', '-struct', 'written');
        close all;
    """)
    assert f"Cycle 1: {cycles[0].duration:g} s" in printed
    table = scipy.io.loadmat(tmp_path / "copy.mat")["pydcgHalfHour"]
    assert table[-1, 0] == pytest.approx(1800, rel=0.01)


def test_every_public_function_has_help_text():
    for file in (TOOLBOX / "+pydcg").glob("*.m"):
        assert file.read_text().splitlines()[1].startswith(f"%{file.stem.upper()} ")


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
