import numpy as np
import outside
import pytest
from support import FIXTURES, hill, same_cycles

import pydcg
from pydcg.measures.segments import FEATURES, segments_of
from pydcg.model.classes import classify


@pytest.mark.parametrize("source", ["trips", "real_trips", "twizy"])
def test_the_driving_is_matched_on_any_grid_and_for_any_vehicle(request, source):
    trips = request.getfixturevalue(source)
    cycle = pydcg.representative_cycle(trips, seed=1)
    assert cycle.duration == pytest.approx(1400, rel=0.01)
    assert outside.safd_differences([cycle], trips, outside.some_grids(30, seed=1)).max() <= 2
    assert outside.characteristic_error(cycle, trips) <= 0.03
    if source != "trips":  # the invented ones are seldom over 70 km/h for a minute
        assert outside.cruising_range([cycle]) < 1.7 * outside.cruising_range(trips)
    for vehicle in outside.VEHICLES.values():
        own, wanted = (outside.energy_per_km(traces, vehicle) for traces in ([cycle], trips))
        assert own == pytest.approx(wanted, rel=0.015)
    assert cycle.validation.variables == []


@pytest.mark.parametrize("source", ["trips", "real_trips"])
def test_micro_trips_match_the_safd(request, source):
    trips = request.getfixturevalue(source)
    cycle = pydcg.representative_cycle(trips, method="microtrip", seed=1)
    assert cycle.duration == pytest.approx(1400, rel=0.01)
    assert outside.safd_differences([cycle], trips).item() <= 2.5
    assert outside.safd_differences([cycle], trips, outside.some_grids(30, seed=1)).max() <= 20


@pytest.mark.parametrize("seed", [1, 2])
def test_micro_trips_leave_an_emergency_stop_out(shared, seed):
    trips = pydcg.read_trips(shared / "data/kit")
    cycle = pydcg.representative_cycle(trips, method="microtrip", seed=seed)
    assert (
        min(np.diff(trip.speed).min() for trip in trips) / 3.6 < -6 < -4 < cycle.acceleration.min()
    )
    own, wanted = (outside.fleet_figures(one, outside.THESIS_CAR) for one in ([cycle], trips))
    assert own["braking"] == pytest.approx(wanted["braking"], rel=0.15)


@pytest.mark.parametrize("duration", [30, 75])
def test_a_very_short_cycle_has_its_duration(duration):
    assert pydcg.representative_cycle("all", duration, seed=1).duration == duration


def test_a_tpm_stands_in_for_its_trips(real_trips):
    from_tpm = pydcg.representative_cycle("urban", 400, seed=1)
    from_trips = pydcg.representative_cycle(real_trips, 400, seed=1, category="urban")
    assert np.array_equal(from_tpm.velocity, from_trips.velocity)
    with pytest.raises(pydcg.InputError, match="give fit the category"):
        pydcg.representative_cycle("urban", category="freeway")


@pytest.mark.parametrize("method", ["markov", "microtrip"])
def test_the_cycle_is_a_round_trip_that_the_vehicle_can_drive(hilly, method):
    cycle = pydcg.representative_cycle(hilly, 900, method, seed=1, vehicle={"max_power": 35})
    assert outside.climb(cycle) == pytest.approx(0, abs=0.01)
    assert outside.power(cycle, outside.THESIS_CAR, True).max() <= 35
    assert not np.diff(cycle.grade)[cycle.speed[1:] + cycle.speed[:-1] == 0].any()
    own, wanted = (
        np.diff([outside.energy_per_km(traces, outside.THESIS_CAR, g) for g in (False, True)])
        for traces in ([cycle], hilly)
    )
    assert own == pytest.approx(wanted, abs=1)


def test_the_command_gives_an_ordinary_cycle(command, trips):
    options = "--method", "microtrip", "--classes", "auto", "--seed", 3, "--plot", "c.png"
    assert "SAFD difference" in command("represent", FIXTURES / "trips.mat", *options)
    expected = pydcg.representative_cycle(trips, method="microtrip", seed=3, classes="auto")
    assert same_cycles(pydcg.load_cycles("cycle.mat"), [expected])


def test_features_of_a_trapezoid():
    speed = np.concatenate([hill(18), np.zeros(18), hill(36, cruise=59), [0]])
    places, features = segments_of([pydcg.Trip(speed)])
    assert places.tolist() == [[0, 0, 101], [0, 101, 200]]
    second = dict(zip(FEATURES, features[1], strict=True))
    expected = {"duration [s]": 99, "distance [km]": 0.7, "mean driving speed [km/h]": 31.5}
    expected |= {"idle share": 19 / 99, "cruise share": 60 / 99, "mean deceleration [m/s²]": -1}
    assert {name: second[name] for name in expected} == pytest.approx(expected)


def test_classes_are_found_and_ordered_by_speed():
    rng = np.random.default_rng(0)
    kinds = rng.integers(3, size=90)
    tops = np.array([20, 55, 110])[kinds] * rng.uniform(0.95, 1.05, 90)
    trips = [pydcg.Trip(hill(top, int(top * 3), 15)) for top in tops]
    assert classify(segments_of(trips).features, None, rng).labels.tolist() == kinds.tolist()


@pytest.mark.parametrize(
    ("count", "duration", "message"),
    [(1, 300, "4 classes need 12"), (8, 9000, "less than the 9000")],
)
def test_too_few_micro_trips(trips, count, duration, message):
    with pytest.raises(pydcg.InputError, match=message):
        pydcg.representative_cycle(trips[:count], duration, "microtrip")


def test_fuel_tables_add_up(trips, command, tmp_path):
    (tmp_path / "logs").mkdir()
    for number, trip in enumerate(trips[:20]):
        rows = np.column_stack(
            [trip.time, trip.speed, 0.07 * trip.speed, 30 * trip.speed, trip.speed]
        )
        header = "t [s],speed [km/h],fuel rate [l/h],rpm,pedal [%]"
        np.savetxt(tmp_path / f"logs/{number}.csv", rows, delimiter=",", header=header, comments="")
    command("fuel", "logs", "--tables", "fuel.csv", "--plot", "fuel.png")
    classes, driving, engine = (
        np.loadtxt(f"fuel_{name}.csv", delimiter=",", skiprows=1)
        for name in ("classes", "driving", "engine")
    )
    assert classes[:, -1] == pytest.approx(7)
    litres = 0.07 * sum(trip.distance for trip in trips[:20])
    assert [table[:, 2] @ table[:, 3] / 3600 for table in (driving, engine)] == pytest.approx(
        [litres] * 2
    )


def test_real_fuel(shared):
    use = pydcg.fuel_analysis(shared / "data/dyno")
    assert np.all(np.diff(use.classes[:, 3]) > 0)
    assert 4 < use.classes[-1, -1] < use.classes[0, -1]
    with pytest.warns(pydcg.DataWarning, match="estimated from air flow"):
        assert pydcg.fuel_analysis(shared / "data/kit/2017-07-0*").engine.y_label == "Pedal [%]"
