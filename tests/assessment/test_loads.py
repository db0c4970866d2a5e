import math

import numpy as np
import outside
import pandas as pd
import pytest
from support import FIXTURES, hill

import pydcg

BUS = pydcg.Vehicle(*outside.VEHICLES["bus"], wheel_radius=0.5, final_drive_ratio=10)
AS_TEXT = "mv=14000,Cd=0.7,Cr=0.008,Af=8,wheel_radius=0.5,final_drive_ratio=10"
LOGS = FIXTURES / "trips.mat"


@pytest.fixture(scope="module")
def found(trips):
    return pydcg.loads(trips, BUS, time_constant=120, exponent=3)


def test_a_steady_drive_by_arithmetic():
    drive = pydcg.loads(np.full(601, 72.0), BUS, time_constant=600)
    force = 0.6 * 0.7 * 8 * 20**2 + 14_000 * 9.81 * 0.008
    torque = force * 0.5 / 10
    held = np.minimum(600 / np.array(drive.durations), 1)
    assert drive.curve("power") == pytest.approx(force * 20 / 1000 * held)
    assert drive.curve("torque") == pytest.approx(torque * held)
    assert not drive.curve("braking_power").any()
    assert (drive.rms_torque, drive.damage_per_km) == pytest.approx((torque, 0))
    assert drive.mean["heat"] == pytest.approx(torque**2 * (1 - math.exp(-1)))
    (row,), (column,) = np.nonzero(drive.map.seconds)
    assert drive.map.speed_edges[row] <= 400 * 30 / math.pi < drive.map.speed_edges[row + 1]
    assert drive.map.torque_edges[column] <= torque < drive.map.torque_edges[column + 1]
    assert drive.map.seconds[row, column] == 600


def test_the_figures_are_those_of_separate_code(found, trips):
    powers = [outside.power(trip, outside.VEHICLES["bus"]) for trip in trips]
    braking = [np.convolve((-p).clip(0), np.full(30, 1 / 30)).max() for p in powers]
    assert found.each["braking_power_30s"] == pytest.approx(braking)
    assert found.percentile(80)["braking_power_30s"] == pytest.approx(
        np.percentile(braking, 80, method="hazen")
    )
    torques = [outside.wheel_force(trip, outside.VEHICLES["bus"]) / 20 for trip in trips]
    assert found.each["heat"] == pytest.approx([outside.heat(t, 120).max() for t in torques])
    assert found.rms_torque == pytest.approx(np.sqrt(np.square(np.hstack(torques)).mean()))
    damage = sum(outside.damage(torque, 3) for torque in torques)
    assert found.damage_per_km == pytest.approx(damage / sum(map(outside.kilometres, trips)))
    assert found.map.seconds.sum() == sum((outside.middles(t.speed) > 0).sum() for t in trips)


def test_no_duration_is_shorter_than_the_sample_time():
    assert pydcg.loads(pydcg.Trip(hill(), ts=5)).durations[0] == 5


def test_a_vehicle_at_rest_has_no_loads(tmp_path):
    resting = pydcg.loads([0, 0, 0], tables=tmp_path / "a.csv", plot=tmp_path / "a.png")
    assert resting.mean == dict.fromkeys(resting.mean, 0) | {"duration": 2}


def test_vehicles_that_differ_widen_the_interval(trips):
    by_length = sorted(trips, key=lambda trip: trip.distance)
    labelled = [pydcg.Trip(t.speed, labels={"vehicle": k // 10}) for k, t in enumerate(by_length)]
    by_trip, by_vehicle = pydcg.energy(trips), pydcg.energy(labelled)
    assert "measured trips" in by_trip.basis and "measured vehicles" in by_vehicle.basis
    assert np.ptp(by_vehicle.interval(50)["wheel"]) > 2 * np.ptp(by_trip.interval(50)["wheel"])


def test_typical_cycles_have_no_interval(cycles):
    result = pydcg.loads(cycles)
    assert np.isnan(result.interval(50)["heat"]).all() and "no intervals" in result.basis


def test_rows_are_trips_with_names(tmp_path):
    day = np.hstack([hill(40), np.zeros(300), hill(60), np.zeros(50)])
    pydcg.export(pydcg.Trip(day), tmp_path / "=day.csv")
    of_file, of_trips = pydcg.energy(tmp_path), pydcg.energy(pydcg.read_trips(tmp_path))
    assert of_file.each["battery"].tolist() == of_trips.each["battery"].tolist()
    assert len(set(of_file.names)) == len(pydcg.energy(day).names) == 2
    assert len(pydcg.energy(tmp_path, whole=True).names) == 1
    with pytest.raises(pydcg.FileError, match="would be lost"):
        pydcg.energy(tmp_path, table=tmp_path / "=day.csv")
    pydcg.energy(tmp_path / "=day.csv", table=tmp_path / "rows.csv")
    assert pd.read_csv(tmp_path / "rows.csv")["Trip"][0].startswith("'=day.csv")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"percentiles": "high"}, "as in 50,95"),
        ({"percentiles": 101}, "from 0 to 100"),
        ({"tables": "a.txt"}, "must end in .csv"),
        ({"time_constant": 0}, "time_constant"),
        ({"unit": "mph"}, "no log to read"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(pydcg.InputError, match=message):
        pydcg.loads("udds", **options)


def test_a_tpm_is_no_driving():
    with pytest.raises(pydcg.InputError, match="with the target fleet"):
        pydcg.loads("urban")


def test_the_commands_print_percentiles_and_write_rows(found, command):
    options = "--vehicle", AS_TEXT, "--time-constant", 120, "--exponent", 3
    printed = command("loads", LOGS, *options, "--tables", "bus.csv")
    assert f"{found.percentile(95)['continuous_torque']:.4g}" in printed and str(BUS) in printed
    for name in found.tables():
        assert set(pd.read_csv(f"bus_{name}.csv")["Vehicle"]) == {str(BUS)}
    written = pd.read_csv("bus_trips.csv")["damage [(Nm)^3]"]
    assert written.tolist() == pytest.approx(found.each["damage"], rel=1e-5)
    assert "--force" in command("loads", LOGS, "--tables", "bus.csv", code=1)

    use = pydcg.energy(LOGS)
    printed = command("energy", LOGS, "--percentiles", 90, "--table", "rows.xlsx")
    assert f"{use.percentile(90)['battery']:.4g}" in printed and use.basis in printed
    assert pd.read_excel("rows.xlsx", engine="openpyxl")["Trip"].tolist() == use.names


def test_the_toolbox_gives_the_same_figures(found, toolbox):
    printed = toolbox("""
        bus = struct('mv', 14000, 'Cd', 0.7, 'Cr', 0.008, 'Af', 8, 'wheel_radius', 0.5, ...
                     'final_drive_ratio', 10);
        logs = fullfile(getenv('FIXTURES'), 'trips.mat');
        r = pydcg.loads(logs, bus, 'timeConstant', 120, 'exponent', 3, 'percentiles', [50 90]);
        p = r.percentiles(2);
        fprintf('%.10g\\n', p.value.heat, p.interval.heat, r.damage_per_km, r.highest.torque);
        assert(strncmp(r.vehicle_name, '14000 kg', 8) && numel(r.names) == numel(r.each.heat));
    """)
    heat = found.percentile(90)["heat"], *found.interval(90)["heat"]
    expected = [*heat, found.damage_per_km, *found.curve("torque")]
    assert list(map(float, printed.split())) == pytest.approx(expected)


def test_more_cycles_do_not_narrow_the_interval_which_survives_saving(trips, tmp_path):
    by_length = sorted(trips, key=lambda trip: trip.distance)[:60]
    labelled = [pydcg.Trip(t.speed, labels={"vehicle": k // 5}) for k, t in enumerate(by_length)]
    fleet = pydcg.generate(pydcg.fit(labelled), 300, seed=1, target="fleet")
    measured = pydcg.energy(labelled).interval(75)["battery"]
    for cycles in (fleet[:60], fleet):
        assert pydcg.energy(cycles).interval(75)["battery"] == pytest.approx(measured, rel=0.06)
    saved = pydcg.energy(pydcg.export(fleet, tmp_path / "fleet.mat"))
    assert saved.interval(75) == pydcg.energy(fleet).interval(75)
    assert "12 measured vehicles" in saved.basis
