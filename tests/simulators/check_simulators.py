"""The real SUMO, PyBaMM and BLAST-Lite on the exports.

`scripts/check_simulators.sh` installs them and names this file; plain pytest skips it.
"""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

import pydcg

os.environ["PYBAMM_DISABLE_TELEMETRY"] = "true"
import pybamm

# SUMO's electric car has no limits on recuperation, and its auxiliaries share the drive's losses.
CAR = pydcg.Vehicle(1400, auxiliary_power=0, recuperation_min_speed=0, recuperation_max_force=5)
CELLS = 4000


@pytest.fixture(scope="module", params=["urban", "freeway", "hilly", "measured uphill"])
def trace(request, hilly):
    if request.param == "measured uphill":
        return pydcg.Trip(hilly[0].speed, grade=hilly[0].grade + 0.03)
    tpm = pydcg.fit(hilly) if request.param == "hilly" else request.param
    return pydcg.generate(tpm, seed=1)[0]


def distance_and_energy(trace):
    """Ours, in m and Wh."""
    metres = np.trapezoid(trace.speed, trace.time) / 3.6
    return metres, 1000 * pydcg.energy(trace, CAR).mean["battery"]


def test_sumo(trace, tmp_path):
    (timeline,) = pydcg.export(trace, tmp_path / "timeline.csv", "sumo")
    parameters = {
        "vehicleMass": CAR.mass,
        "frontSurfaceArea": CAR.frontal_area,
        "airDragCoefficient": CAR.drag_coefficient,
        "rollDragCoefficient": CAR.rolling_coefficient,
        "internalMomentOfInertia": 0,
        "rotatingMass": 0,
        "radialDragCoefficient": 0,
        "constantPowerIntake": 1000 * CAR.auxiliary_power,
        "propulsionEfficiency": CAR.drive_efficiency,
        "recuperationEfficiency": CAR.recuperation_efficiency,
    }
    lines = "".join(f'<param key="{key}" value="{value}"/>' for key, value in parameters.items())
    (tmp_path / "car.xml").write_text(
        f'<additional><vType id="car" mass="{CAR.mass}" emissionClass="Energy/unknown">'
        f"{lines}</vType></additional>"
    )
    command = ["emissionsDrivingCycle", "-t", timeline, "--have-slope", "-o", "out.csv"]
    command += ["-e", "Energy/unknown", "--additional-files", "car.xml", "--vtype", "car"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    sums = dict(re.findall(r"^(\w+):(\S+)", done.stdout, re.MULTILINE))
    metres, energy = distance_and_energy(trace)
    print(f"SUMO: distance {float(sums['length']) / metres - 1:+.4%}", end=", ")
    print(f"energy {float(sums['electricity']) / energy - 1:+.2%}")
    assert float(sums["length"]) == pytest.approx(metres, rel=1e-4)
    assert float(sums["electricity"]) == pytest.approx(energy, rel=0.01)


def discharged(profile):
    """The time that PyBaMM simulates on a power profile [s], and what the cells give [Wh]."""
    model = pybamm.lithium_ion.SPM({"calculate discharge energy": "true"})
    simulation = pybamm.Simulation(
        model,
        parameter_values=pybamm.ParameterValues("Chen2020"),
        experiment=pybamm.Experiment([pybamm.step.power(profile / [1, CELLS])]),
    )
    solution = simulation.solve(initial_soc=0.8)
    return solution.t[-1], CELLS * solution["Discharge energy [W.h]"].entries[-1]


def test_pybamm(trace, tmp_path):
    (file,) = pydcg.export(trace, tmp_path / "power.csv", "power", vehicle=CAR)
    seconds, theirs = discharged(np.loadtxt(file, delimiter=","))
    energy = distance_and_energy(trace)[1]
    print(f"PyBaMM: energy {theirs / energy - 1:+.2%}")
    assert seconds == pytest.approx(trace.duration)
    assert theirs == pytest.approx(energy, rel=0.005)


@pytest.fixture(scope="module")
def year():
    return pydcg.generate_days(days=365, seed=1)


def test_pybamm_on_a_day_with_its_parking(year, tmp_path):
    days = pydcg.battery_use(year).days
    chosen = np.flatnonzero((days.trips >= 3) & (days.distance < 30))[0]
    day = year[days.trips[:chosen].sum() :][: days.trips[chosen]]
    (file,) = pydcg.export(day, tmp_path / "day.csv", "power", per="day")
    profile = np.loadtxt(file, delimiter=",")
    changes = np.diff(profile[:, 1]) != 0  # the rows inside a parking would only slow PyBaMM down
    seconds, theirs = discharged(profile[np.append(True, changes) | np.append(changes, True)])
    print(
        f"PyBaMM, a day of {len(day)} trips: energy {theirs / days.energy[chosen] / 1e3 - 1:+.2%}"
    )
    assert seconds == pytest.approx(86400)
    assert theirs == pytest.approx(1000 * days.energy[chosen], rel=0.005)


def test_blast_lite_on_a_year(year, tmp_path):
    capacity = 1.2 * pydcg.battery_use(year, charging="power=22").capacity_for(100)
    (file,) = pydcg.export_usage(year, tmp_path / "usage.csv", capacity, charging="power=22")
    script = Path(__file__).with_name("blast_year.py")
    done = subprocess.run(
        [os.environ["BLAST_PYTHON"], script, file], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    days, cycles, left = map(float, done.stdout.split())
    watts = np.loadtxt(file, delimiter=",", skiprows=1)[:, 1]
    ours = watts.clip(0).sum() / 60 / 1000 / capacity
    print(
        f"BLAST-Lite: {days:.0f} days, cycles {cycles / ours - 1:+.2%}, {left:.1%} of capacity left"
    )
    assert days == pytest.approx(365, abs=3)
    assert cycles == pytest.approx(ours, rel=0.03)
    assert 0.9 < left < 0.99
