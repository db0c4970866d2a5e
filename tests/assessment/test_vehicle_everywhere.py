"""A figure is for the vehicle that was passed, or else for the one that the driving carries."""

from dataclasses import replace

import numpy as np
import outside
import pytest

import pydcg

BUS = pydcg.Vehicle(*outside.VEHICLES["bus"], auxiliary_power=8)


def wheel_energy(trace, vehicle):
    return outside.power(trace, vehicle).clip(0).sum() / 3600


def test_each_trip_counts_with_its_own_vehicle_unless_one_is_passed(cycles):
    mixed = [pydcg.Trip(cycles[0].speed, vehicle=vehicle) for vehicle in (BUS, None)]
    bus, car = (wheel_energy(cycles[0], v) for v in (outside.VEHICLES["bus"], outside.THESIS_CAR))
    assert pydcg.energy(mixed).each["wheel"] == pytest.approx([bus, car])
    assert "1600 to 14000 kg" in pydcg.energy(mixed).vehicle_name
    assert pydcg.energy(mixed, pydcg.Vehicle()).each["wheel"] == pytest.approx([car, car])
    assert mixed[0].vehicle == BUS


def test_a_saved_cycle_keeps_its_vehicle_for_every_figure(cycles, tmp_path):
    (saved,) = pydcg.export(replace(cycles[0], vehicle=BUS), tmp_path / "bus.mat")
    peak = outside.power(cycles[0], outside.VEHICLES["bus"]).max()
    assert pydcg.energy(saved).mean["peak_power"] == pytest.approx(peak)
    assert pydcg.loads(saved).mean["power_1s"] == pytest.approx(peak)
    (file,) = pydcg.export(saved, tmp_path / "power.csv", "power")
    assert np.loadtxt(file, delimiter=",")[:, 1].max() == pytest.approx(1000 * (peak / 0.85 + 8))
    assert "14000 kg" in file.read_text("ascii").splitlines()[1]


def test_the_command_tells_the_logged_vehicle_from_the_one_to_size(cycles, command):
    # A litre for each 4 kWh at the bus's wheels, so the car takes a quarter of its own kWh.
    watts = outside.power(cycles[0], outside.VEHICLES["bus"]).clip(0)
    rate = outside.middles(np.hstack([0, watts, 0])) / 4
    rows = np.column_stack([cycles[0].time, cycles[0].speed, rate])
    header = "time [s],speed [km/h],fuel rate [l/h]"
    np.savetxt("bus.csv", rows, delimiter=",", header=header, comments="")
    logged = "--calibrate", "bus.csv", "--logged-vehicle", "mv=14000,Cd=0.7,Cr=0.008,Af=8"
    command("energy", "udds", *logged, "--vehicle", "mass=7000", "--table", "rows.csv")
    header, row = np.loadtxt("rows.csv", str, delimiter=",", usecols=range(17), encoding="utf-8")
    used = dict(zip(header, row, strict=True))
    assert float(used["fuel [l]"]) == pytest.approx(float(used["wheel [kWh]"]) / 4, rel=0.1)
    assert "leave out --logged-vehicle" in command("energy", "udds", *logged[2:], code=1)


def test_the_report_and_fidelity_are_for_the_cycles_vehicle(cycles, tmp_path):
    buses = [replace(cycle, vehicle=BUS) for cycle in cycles]
    expected = outside.energy_per_km(cycles, outside.VEHICLES["bus"])
    rows = pydcg.fidelity(buses, "urban")
    assert (rows[0].cycles, rows.vehicle_name) == (pytest.approx(expected, rel=0.005), str(BUS))
    pydcg.report("urban", tmp_path / "passed.html", cycles[:1], vehicle=BUS)
    page = (tmp_path / "passed.html").read_text("utf-8")
    assert f"{outside.energy_per_km(cycles[:1], outside.VEHICLES['bus']):.4g}" in page
    assert str(BUS) in page and "1600 kg" not in page


def test_a_standard_cycle_takes_the_vehicle_of_the_trips(trips):
    buses = [pydcg.Trip(trip.speed, vehicle=BUS) for trip in trips[:5]]
    assert pydcg.fidelity("udds", buses).vehicle_name == str(BUS)


@pytest.mark.parametrize("target", ["typical", "fleet"])
def test_generated_cycles_carry_their_vehicle_into_a_new_tpm(target):
    options = {"target": "fleet"} if target == "fleet" else {}
    cycles = pydcg.generate("urban", 3, seed=1, vehicle=BUS, **options)
    expected = [wheel_energy(cycle, outside.VEHICLES["bus"]) for cycle in cycles]
    assert pydcg.energy(cycles).each["wheel"] == pytest.approx(expected)
    assert pydcg.fit(cycles).vehicle == BUS
