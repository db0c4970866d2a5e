import warnings

import numpy as np
import pandas as pd
import pytest

import pydcg
from pydcg.measures.variables import INDEX


def accelerations(trips):
    return np.hstack([np.diff(trip.speed) / 3.6 / trip.ts for trip in trips])


def test_one_trip_in_thirteen_layouts(shared):
    files = sorted((shared / "data/logs/same_trip").iterdir())
    assert len(files) == 13
    for file in files:
        (trip,) = pydcg.read_trips(file)
        assert trip.distance == pytest.approx(3.55, rel=0.01), file
        assert trip.speed.max() == pytest.approx(83, abs=1.5), file
        assert trip.duration == pytest.approx(301, abs=4), file
        assert pydcg.characteristics(trip.speed)["nrOfStops"] == 3, file
        assert np.abs(accelerations([trip])).max() <= 2, file


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("refuse/sampled_every_30_s.csv", "sampled every 30 s"),
        ("refuse/speed_always_zero.csv", "speed is always zero"),
        ("refuse/unit_not_stated.csv", "states no unit"),
        ("real/semicolon_decimal_comma_no_time.csv", "no time column"),
        ("real/torque_no_speed.txt", "GPS Speed.* is empty"),
    ],
)
def test_logs_that_lack_something_say_what(shared, name, cause):
    with pytest.raises(pydcg.InputError, match=cause):
        pydcg.read_trips(shared / "data/logs" / name)


@pytest.mark.parametrize("name", ["logs/real/epa_uddscol.txt", "mat/dynaprog_UDDS.mat"])
def test_udds_has_its_published_distance(shared, name):
    (trip,) = pydcg.read_trips(shared / "data" / name)
    assert trip.distance == pytest.approx(7.45 * 1.609344, rel=1e-3)


@pytest.mark.parametrize("name", ["udds", "us06", "hwfet", "wltc_3b"])
def test_clean_data_passes_unchanged(shared, name):
    path = shared / f"data/standard/{name}.csv"
    (trip,) = trips = pydcg.read_trips(path)
    speed = np.loadtxt(path, delimiter=",", skiprows=1, usecols=1, encoding="utf-8") * 3.6
    assert np.trim_zeros(trip.speed) == pytest.approx(np.trim_zeros(speed), abs=1e-9)
    assert not trips.account.mended


def test_field_logs(shared):
    folder = shared / "data/logs/field"
    questions = {
        "telematics_10s.csv": "sampled every 10 s",
        "slope_is_fraction.csv": r"Altitude.*100 times.*Slope",
        "unit_contradicts_positions.csv": "in km/h, but its positions show m/s",
    }
    for row in pd.read_csv(folder / "expected.csv").fillna("").itertuples():
        if row.may_ask:
            with pytest.raises(pydcg.InputError, match=questions[row.file]):
                pydcg.read_trips(folder / row.file, unit=row.unit or None)
            continue
        trips = pydcg.read_trips(folder / row.file, unit=row.unit or None)
        assert len(trips) == row.trips, row
        assert sum(t.distance for t in trips) == pytest.approx(row.distance_km, rel=0.02), row
        assert max(t.speed.max() for t in trips) == pytest.approx(row.top_kmh, abs=2), row
        assert np.abs(accelerations(trips)).max() <= 3, row
    (trip,) = pydcg.read_trips(folder / "vecto_time.vdri")
    assert trip.grade.max() == pytest.approx(0.03, abs=1e-3) and not trip.signals


def test_tracker_logs(shared):
    folder = shared / "data/logs/trackers"
    for row in pd.read_csv(folder / "expected.csv").fillna("").itertuples():
        trips = pydcg.read_trips(folder / row.file, unit=row.unit or None)
        stops = sum(np.sum(np.diff(np.trim_zeros(t.speed) == 0)) // 2 for t in trips)
        assert (len(trips), stops) == (row.trips, row.stops), row
        assert trips.account.km == pytest.approx(row.distance_km, rel=0.02), row
        assert max(t.speed.max() for t in trips) == pytest.approx(row.top_kmh, abs=2), row
        assert np.abs(accelerations(trips)).max() <= 3, row
    for name, steepest in (("drifts_at_stop", 0), ("in_mm", 0.03)):
        (trip,) = pydcg.read_trips(folder / f"altitude_{name}.csv")
        assert np.abs(trip.grade).max() == pytest.approx(steepest, abs=0.002)


def test_a_day_is_exported_with_its_parking(shared, tmp_path):
    (file,) = pydcg.export(shared / "data/cmap/4107032_1_2007-05-22.csv.gz", tmp_path / "day.csv")
    assert pd.read_csv(file).iloc[-1, 0] == pytest.approx(54_569, abs=1)


def test_a_log_that_never_stops_is_kept(shared):
    (trip,) = pydcg.read_trips(shared / "data/logs/real/canedge_decoded.mf4")
    assert trip.speed.min() > 0 and trip.distance == pytest.approx(11.7, abs=0.1)


def logged_km(folder, time, speed, format):
    """The rows' own distance, in the speed's unit, over all steps of up to 30 s."""
    total = 0
    for file in folder.iterdir():
        rows = pd.read_csv(file, usecols=[time, speed]).dropna()
        steps = pd.to_datetime(rows[time], format=format).diff().dt.total_seconds()
        total += (steps * rows[speed].rolling(2).mean())[steps.abs() <= 30].sum() / 3600
    return total


def test_holes_in_the_reference_trips_hardly_change_the_fleet(real_trips):
    rng, logs = np.random.default_rng(0), []
    speed = [trip.speed for trip in real_trips]
    kept = np.ones(sum(map(len, speed)), bool)
    while kept.mean() > 0.95:
        start = rng.integers(kept.size)
        kept[start : start + rng.integers(6, 21)] = False
    for whole, own in zip(speed, np.split(kept, np.cumsum([*map(len, speed)])), strict=False):
        logs.append(pd.DataFrame({"time_s": np.flatnonzero(own), "speed_kmh": whole[own]}))

    def fleet(tpm):
        km, mtf = tpm.driving[:, [INDEX["drivingDistance"], INDEX["MTF"]]].T
        return km.sum(), km @ mtf / km.sum()

    with warnings.catch_warnings(action="ignore"):  # a few short trips become too brief
        holed, whole = pydcg.fit(logs), pydcg.fit(real_trips)
    assert fleet(holed) == pytest.approx(fleet(whole), rel=0.02)
    assert holed.duration == pytest.approx(whole.duration, rel=0.05)
    assert holed.walkable.weight.sum() > 0.999 * holed.chain.weight.sum()


def test_standstill_noise_is_no_micro_trip(shared):
    assert pydcg.fuel_analysis(shared / "data/dyno").classes[:, -1].max() < 30  # l/100 km


def test_cmap(shared):
    with pytest.warns(pydcg.DataWarning, match=r"4118093_1.*0\.07 of 0\.07 km"):
        trips = pydcg.read_trips(shared / "data/cmap")
    miles = logged_km(shared / "data/cmap", "timestamp", "speed_mph", "ISO8601")
    assert trips.account.km == pytest.approx(1.609344 * miles, rel=0.01)
    assert (len(trips), trips.account.hours) == pytest.approx((269, 64), rel=0.05)
    assert 0.11 <= np.median(pydcg.fit(trips, "short").of_trips("percentIdleTime")) <= 0.15
    assert pydcg.generate(pydcg.fit(trips), seed=1)[0].validation.valid


def test_kit(shared):
    trips = pydcg.read_trips(shared / "data/kit")
    km = logged_km(shared / "data/kit", "Time", "Vehicle Speed Sensor [km/h]", "%H:%M:%S.%f")
    assert trips.account.km == pytest.approx(km, rel=0.01)
    assert accelerations(trips).max() < 4.5
    emergency = accelerations(trip for trip in trips if "Vollbremsung" in trip.name)
    assert emergency.min() == pytest.approx(-6.7, abs=0.1)
    assert pydcg.generate(pydcg.fit(trips), seed=1)[0].validation.valid


def test_twizy(shared, twizy):
    trips = twizy
    km = logged_km(shared / "data/twizy", "Time", "Speed", "%H:%M:%S")
    assert trips.account.km == pytest.approx(km, rel=0.01)
    assert len(trips) == 17
    assert all({20, 40, 60, 80} >= set(trip.signals["speed_limit"]) for trip in trips)
    assert pydcg.generate(pydcg.fit(trips), seed=1)[0].validation.valid
