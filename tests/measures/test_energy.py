import fastsim
import numpy as np
import pytest
from support import hill

import pydcg
from pydcg.measures.energy import is_drivable


def test_parts_of_a_steady_climb():
    trip = pydcg.Trip(np.full(101, 72), grade=np.full(101, 0.75))
    found = pydcg.energy(trip, {"mv": 1000, "Cd": 0.5, "Af": 2, "Cr": 0.01}).mean
    newtons = {"aerodynamic": 240, "rolling": 98.1 * 0.8, "grade": 9810 * 0.6, "inertial": 0}
    newtons |= {"wheel": sum(newtons.values()), "braking": 0}
    assert {name: found[name] * 3.6e6 / 2000 for name in newtons} == pytest.approx(newtons)


def test_without_losses_braking_returns_what_accelerating_took():
    found = pydcg.energy(hill(72, ramp=20), {"mv": 1000, "Cd": 0, "Cr": 0}).mean
    assert [found["inertial"], found["braking"]] == pytest.approx([2e5 / 3.6e6] * 2)
    assert found["recoverable"] == pytest.approx((2e5 - 500 * 2**2) / 3.6e6)


def test_mean_and_spread_over_a_batch(cycles, command):
    result = pydcg.energy(cycles)
    single = [pydcg.energy(cycle).mean["fuel"] for cycle in cycles]
    assert (result.mean["fuel"], result.std["fuel"]) == pytest.approx(
        (np.mean(single), np.std(single, ddof=1))
    )
    pydcg.export(cycles, "cycles.mat")
    assert f"{result.mean['co2']:.4g}" in command("energy", "cycles.mat")


def test_wheel_energy_agrees_with_fastsim(hilly, tmp_path):
    cycles = pydcg.generate("mixed", 2, seed=1) + pydcg.generate(pydcg.fit(hilly), 2, seed=1)
    peer = fastsim.Vehicle.from_resource("2026_Chrysler_Pacifica_Select.yaml").to_dict()
    peer["chassis"]["wheel_inertia_kilogram_square_meters"] = 0.0
    names = ("drag_coef", "wheel_rr_coef", "frontal_area_square_meters")
    car = pydcg.Vehicle(peer["mass_kilograms"], *(peer["chassis"][name] for name in names))
    for cycle, file in zip(
        cycles, pydcg.export(cycles, tmp_path / "c.csv", "fastsim"), strict=True
    ):
        drive = fastsim.SimDrive(fastsim.Vehicle.from_dict(peer), fastsim.Cycle.from_file(file))
        drive.walk()
        power = np.array(drive.to_dict()["veh"]["history"]["pwr_tractive_watts"])
        expected = power.clip(0).sum() / 3.6e6
        assert pydcg.energy(cycle, car).mean["wheel"] == pytest.approx(expected, rel=0.02)


def test_calibration_finds_the_model_behind_a_log(trips):
    true = pydcg.FuelModel(0.5, 0.9, 0.01, 0.25, 1.0, 0.2)
    logged = []
    for trip in trips[:20]:
        rate = true.rate(trip, pydcg.Vehicle())
        samples = np.concatenate([rate[:1], (rate[1:] + rate[:-1]) / 2, rate[-1:]])
        logged.append(pydcg.Trip(trip.speed, signals={"fuel_rate": samples}))
    expected = pydcg.energy(trips[20:], fuel_model=true).mean["fuel"]
    found = pydcg.energy(trips[20:], fuel_model=pydcg.calibrate_fuel(logged)).mean["fuel"]
    assert found == pytest.approx(expected, rel=0.01)
    with pytest.raises(pydcg.InputError, match="no fuel rate"):
        pydcg.calibrate_fuel(trips)


def test_three_dynamometer_tests_predict_the_fourth(shared):
    files = sorted((shared / "data/dyno").iterdir())
    errors = []
    for file in files:
        model = pydcg.calibrate_fuel([other for other in files if other != file])
        litres = np.loadtxt(file, delimiter=",", skiprows=1)[:, 1].sum() / 1000
        found = pydcg.energy(file, fuel_model=model, whole=True).mean["fuel"]
        errors.append(abs(found / litres - 1))
    assert len(errors) == 4
    assert np.mean(errors) < 0.05


@pytest.mark.parametrize(
    ("limit", "enough", "too_little"),
    [("grip", 0.205, 0.2), ("max_power", 38.1, 37.9), ("max_speed", 72, 71.9)],
)
def test_a_trace_is_drivable_up_to_each_limit(limit, enough, too_little):
    """A launch of 1000 kg at 2 m/s², whose last interval has a mean of 19 m/s."""
    launch = pydcg.Trip(np.arange(11) * 7.2)
    free = {"mass": 1000, "drag_coefficient": 0, "rolling_coefficient": 0}
    assert is_drivable(launch, pydcg.Vehicle(**free, **{limit: enough}))
    assert not is_drivable(launch, pydcg.Vehicle(**free, **{limit: too_little}))
