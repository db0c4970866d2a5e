"""Fleet cycles, percentiles and the user's own bands."""

import dataclasses
import itertools
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import outside
import pytest
import scipy.io
from support import FIXTURES, same_cycles, uses_known_transitions

import pydcg

WITHIN = {"energy": 0.02, "braking": 0.05, "power over 60 s": 0.05, "trip energy": 0.06}
WITHIN |= {"power over 300 s": 0.05, "power over 900 s": 0.05, "heat": 0.06}
WITHIN |= {"first minute": 0.12, "stop length": 0.05}
VAN = (3500, 0.36, 0.009, 4.5)


def values(cycles, name):
    return np.array([outside.characteristics(cycle.speed)[name] for cycle in cycles])


def energies(traces):
    return [outside.power(trace, outside.THESIS_CAR).clip(0).sum() / 3600 for trace in traces]


@pytest.mark.parametrize("source", ["real_trips", "trips", "hilly", "twizy"])
def test_a_fleet_is_true_to_its_trips_for_other_vehicles(request, source):
    trips = request.getfixturevalue(source)
    count, with_grade = len(trips) * (300 // len(trips)), trips[0].grade is not None
    cycles = pydcg.generate(pydcg.fit(trips), count, seed=1, target="fleet")
    for vehicle in outside.VEHICLES.values():
        own, wanted = (outside.fleet_figures(one, vehicle, with_grade) for one in (cycles, trips))
        for name, tolerance in WITHIN.items():
            assert own[name] == pytest.approx(wanted[name], rel=tolerance), name


def test_a_fleet_from_totals_is_true_in_energy(trips):
    tpm = pydcg.fit(trips, keep="totals")
    assert len(tpm.trips.outlines) == len(trips)
    cycles = pydcg.generate(tpm, 120, seed=1, target="fleet")
    for vehicle in outside.VEHICLES.values():
        own, wanted = (outside.fleet_figures(traces, vehicle) for traces in (cycles, trips))
        for name in ("energy", "braking", "trip energy"):
            assert own[name] == pytest.approx(wanted[name], rel=WITHIN[name]), name


def test_a_cycle_stops_where_and_as_long_as_its_trip_did_but_is_no_copy(trips, tpm):
    cycles = pydcg.generate(tpm, 60, seed=1, target="fleet")
    pairs = [(cycle, trips[cycle.origin.trip - 1]) for cycle in cycles]
    assert len({cycle.origin.trip for cycle in cycles}) == 60
    alike = [(outside.stop_lengths(c), outside.stop_lengths(t)) for c, t in pairs]
    assert (
        np.mean([len(own) == len(its) and np.allclose(own, its, atol=2) for own, its in alike])
        > 0.9
    )
    for cycle, trip in pairs:
        both = min(cycle.speed.size, trip.speed.size)
        assert 1 < np.std(cycle.speed[:both] - trip.speed[:both]) < 25


def test_a_cycle_shares_no_more_with_a_trip_than_trips_do(shared):
    trips = pydcg.read_trips(shared / "data/kit/2017-07-[01]*")
    cycles = pydcg.generate(pydcg.fit(trips), len(trips), seed=1, target="fleet")
    assert outside.longest_shared(cycles, trips) <= outside.longest_shared(trips[::2], trips[1::2])


def test_no_state_in_motion_is_held_for_a_whole_stretch():
    for cycle in pydcg.generate("freeway", 23, seed=1, target="fleet"):
        states = zip(cycle.velocity.tolist(), cycle.acceleration.tolist(), strict=True)
        assert max(len([*run]) for (v, _), run in itertools.groupby(states) if v > 0) < 45


def test_a_trip_that_is_faster_than_the_chain_is_named(trips):
    tpm = pydcg.fit([*trips, pydcg.Trip(np.full(130, 170.0))])
    with pytest.warns(pydcg.DataWarning, match="1 of the 61 trips are faster"):
        cycles = pydcg.generate(tpm, 61, seed=1, target="fleet")
    assert [c.origin.trip for c in cycles if not c.validation.variables] == [61]


def test_each_trip_keeps_its_own_vehicle(trips):
    lorry = (12_000, 0.6, 0.008, 7)
    loads = [outside.THESIS_CAR if number % 10 else lorry for number in range(len(trips))]
    mixed = [
        pydcg.Trip(t.speed, vehicle=pydcg.Vehicle(*v)) for t, v in zip(trips, loads, strict=True)
    ]
    tpm = pydcg.fit(mixed)
    cycles = pydcg.generate(tpm, 60, seed=1, target="fleet")
    assert tpm.vehicle.mass == 1600 and all("MTF" in c.validation.variables for c in cycles)
    assert [cycle.vehicle.mass for cycle in cycles] == [loads[c.origin.trip - 1][0] for c in cycles]
    own = sum(outside.power(c, loads[c.origin.trip - 1]).clip(0).sum() for c in cycles)
    wanted = sum(outside.power(t, v).clip(0).sum() for t, v in zip(trips, loads, strict=True))
    assert own == pytest.approx(wanted, rel=0.02)


def test_stops_are_seldom_longer_than_the_trips_longest(real_trips):
    longest = max(stop for trip in real_trips for stop in outside.stop_lengths(trip))
    cycles = pydcg.generate("all", 269, seed=1, target="fleet")
    assert np.mean([max(outside.stop_lengths(c), default=0) > longest for c in cycles]) < 0.01


def test_each_cycle_is_new_driving_within_its_own_bands(tpm):
    cycles = pydcg.generate(tpm, 30, seed=1, target="fleet")
    for cycle in cycles:
        found = outside.characteristics(cycle.speed)
        assert {"meanVelocity", "MTF", "drivingTime"} <= set(cycle.validation.variables)
        for name in cycle.validation.variables:
            check = cycle.validation[name]
            assert check.low - 1e-9 <= found[name] <= check.high + 1e-9
        assert uses_known_transitions(cycle, tpm)
    assert len({cycle.validation["MTF"].low for cycle in cycles}) == 30


@pytest.mark.parametrize("count", [10, 23, 50])
def test_the_first_cycles_cover_the_fleet_evenly(count):
    tpm = pydcg.load_tpm("all")
    trips = np.sort(tpm.of_trips("MTF") * tpm.of_trips("drivingDistance"))
    own = np.sort(energies(pydcg.generate(tpm, count, seed=count, target="fleet")))
    places = np.searchsorted(trips, own) / trips.size
    assert np.abs(places - (np.arange(count) + 0.5) / count).max() < 0.03 + 1.2 / count


def test_cycle_k_is_the_same_on_any_workers(tpm):
    alone = pydcg.generate(tpm, 6, seed=2, target="fleet", workers=1)
    assert same_cycles(pydcg.generate(tpm, 2, seed=2, target="fleet", number=5), alone[4:])
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        assert same_cycles(pydcg.generate(tpm, 6, 2, target="fleet", executor=executor), alone)


def test_a_long_distance_follows_the_long_trips():
    cycles = pydcg.generate("all", 8, seed=1, target="fleet", distance=100)
    assert [*map(outside.kilometres, cycles)] == pytest.approx([100] * 8, rel=0.01)
    tpm, rows = pydcg.load_tpm("all"), [cycle.origin.trip - 1 for cycle in cycles]
    assert set(rows) == set(np.abs(np.log(tpm.of_trips("drivingDistance") / 100)).argsort()[:5])
    assert values(cycles, "meanVelocity") == pytest.approx(
        tpm.of_trips("meanVelocity")[rows], rel=0.05
    )


@pytest.mark.parametrize("first", range(0, 60, 10))
def test_five_trips_are_enough(trips, first):
    tpm = pydcg.fit(trips[first : first + 5])
    for cycle in pydcg.generate(tpm, 10, seed=1, target="fleet"):
        trip = trips[first + cycle.origin.trip - 1]
        assert outside.kilometres(cycle) == pytest.approx(outside.kilometres(trip), rel=0.07)
        assert energies([cycle]) == pytest.approx(energies([trip]), rel=0.13)


def test_a_weak_vehicle_follows_the_trips_as_far_as_it_can():
    free, weak = (
        pydcg.generate("all", 20, seed=1, target="fleet", vehicle=vehicle)
        for vehicle in (None, {"max_power": 15})
    )
    assert max(outside.power(cycle, outside.THESIS_CAR).max() for cycle in weak) <= 15
    assert (values(weak, "meanVelocity") / values(free, "meanVelocity")).min() > 0.5


@pytest.mark.parametrize("limits", [{"max_power": 20}, {"max_power": 40, "max_speed": 50}], ids=str)
def test_a_weak_vehicle_drives_the_same_roads_more_slowly(trips, tpm, limits, tmp_path):
    van = pydcg.Vehicle(*VAN, **limits)
    pydcg.export(pydcg.generate(tpm, 60, seed=1, target="fleet", vehicle=van), tmp_path / "c.mat")
    cycles, free = pydcg.load_cycles(tmp_path / "c.mat"), pydcg.generate(tpm, 60, 1, target="fleet")
    seconds, kwh = np.sum([outside.followed(trip, VAN, **limits) for trip in trips], axis=0)
    assert sum(cycle.duration for cycle in cycles) == pytest.approx(seconds, rel=0.02)
    assert sum(outside.power(c, VAN).clip(0).sum() for c in cycles) / 3600 == pytest.approx(
        kwh, rel=0.03
    )
    assert max(outside.power(cycle, VAN).max() for cycle in cycles) <= limits["max_power"]
    assert max(cycle.speed.max() for cycle in cycles) <= limits.get("max_speed", np.inf)
    lost = seconds - sum(trip.duration for trip in trips)
    assert sum(cycle.time_lost for cycle in cycles) == pytest.approx(lost, rel=0.15)
    for slow, fast in zip(cycles, free, strict=True):
        assert slow.origin == fast.origin
        assert slow.distance == pytest.approx(fast.distance, rel=0.12)


def test_a_weak_vehicle_keeps_the_places_of_stops_and_hills(hilly):
    tpm, van = pydcg.fit(hilly), pydcg.Vehicle(*VAN, max_power=25, grip=0.2)
    free, slow = (pydcg.generate(tpm, 8, 1, target="fleet", vehicle=v) for v in (None, van))
    alike = [
        pair
        for pair in zip(free, slow, strict=True)
        if abs(pair[0].distance - pair[1].distance) < 0.005
    ]
    assert len(alike) >= 6  # The others were found at another attempt.
    assert sum(weak.time_lost for _, weak in alike) > 60
    for fast, weak in alike:
        assert weak.time_lost == weak.duration - fast.duration
        rests = [outside.places(cycle)[cycle.speed == 0] for cycle in (fast, weak)]
        assert np.abs(rests[0][:, None] - rests[1]).min(axis=1).max() < 2
        assert outside.climb(weak) == pytest.approx(outside.climb(fast), abs=0.5)
        assert np.abs(outside.wheel_force(weak, VAN, True)).max() <= 0.2 * 3500 * 9.81
        assert outside.power(weak, VAN, True).max() <= 25


def test_a_vehicle_that_cannot_climb_is_told_where(hilly):
    with pytest.raises(pydcg.InputError, match=r"At [\d.]+ km"):
        pydcg.generate(pydcg.fit(hilly), 5, seed=1, target="fleet", vehicle={"grip": 0.02})


def test_a_trip_that_was_cut_off_gets_a_launch_and_a_stop(trips):
    whole = max(trips, key=lambda trip: trip.duration).speed
    fast = np.flatnonzero(whole > 40)
    piece = pydcg.Trip(whole[fast[0] : fast[-1]])
    cycles = pydcg.generate(pydcg.fit([*trips, piece]), 61, seed=1, target="fleet")
    (cycle,) = (cycle for cycle in cycles if cycle.origin.trip == 61)
    assert cycle.speed[0] == cycle.speed[-1] == 0
    assert piece.distance < cycle.distance < piece.distance + 0.5
    assert energies([cycle]) == pytest.approx(energies([piece]), rel=0.05)


def test_older_and_foreign_tpms_give_fleets(shared):
    for path in (FIXTURES / "format_1/tpm.mat", shared / "reference/TPM_cmap_short.mat"):
        tpm = pydcg.load_tpm(path)
        cycles = pydcg.generate(tpm, tpm.trip_count, seed=1, target="fleet")
        km = sum(map(outside.kilometres, cycles))
        assert km == pytest.approx(tpm.of_trips("drivingDistance").sum(), rel=0.05)


def test_brief_pieces_of_trips_get_no_cycle(trips):
    pieces = [pydcg.Trip(np.full(70, 90.0))] * 20
    cycles = pydcg.generate(pydcg.fit([*trips, *pieces]), 60, seed=1, target="fleet")
    assert sum(c.duration for c in cycles) == pytest.approx(
        sum(t.duration for t in trips), rel=0.02
    )


@pytest.mark.parametrize("at", [10, 50, 95])
def test_a_percentile_of_energy(real_trips, at):
    cycles = pydcg.generate("all", 12, seed=1, percentiles={"energy": at})
    wanted = np.percentile(energies(real_trips), at, method="hazen")
    assert energies(cycles) == pytest.approx([wanted] * 12, rel=0.0101)


@pytest.mark.parametrize("at", [0, 5, 95])
def test_a_percentile_between_few_trips_is_met(hilly, at):
    def energy(trace):
        return outside.power(trace, outside.THESIS_CAR, True).clip(0).sum()

    cycles = pydcg.generate(pydcg.fit(hilly[:8]), 5, seed=1, percentiles={"energy": at})
    wanted = np.percentile([*map(energy, hilly[:8])], at, method="hazen")
    assert [*map(energy, cycles)] == pytest.approx([wanted] * 5, rel=0.0101)


@pytest.mark.parametrize("name", ["energy", "power_300s", "heat"])
def test_a_percentile_with_a_length_and_a_vehicle_is_that_of_such_a_fleet(tpm, name):
    def figure(cycle):
        power = outside.power(cycle, VAN).clip(0)
        return {
            "energy": power.sum(),
            "power_300s": np.convolve(power, np.ones(300), "valid").max(),
            "heat": outside.heat(outside.wheel_force(cycle, VAN), 300).max(),
        }[name]

    options = {"duration": 600, "vehicle": pydcg.Vehicle(*VAN, max_power=35)}
    fleet = pydcg.generate(tpm, 400, seed=2, target="fleet", **options)
    cycles = pydcg.generate(tpm, 4, seed=1, percentiles={name: 90}, **options)
    wanted = np.percentile([*map(figure, fleet)], 90)
    assert [*map(figure, cycles)] == pytest.approx([wanted] * 4, rel=0.02)
    assert [cycle.duration for cycle in cycles] == pytest.approx([600] * 4, rel=0.01)
    assert all(cycle.origin is None for cycle in cycles)


def test_other_variables_follow_a_percentile_as_in_the_data():
    tpm = pydcg.load_tpm("all")
    top, mean = tpm.of_trips("maxVelocity"), tpm.of_trips("meanVelocity")
    for at in (10, 90):
        cycles = pydcg.generate(tpm, 15, seed=1, percentiles=f"maxVelocity={at}")
        low, wanted, high = np.percentile(top, [at - 4, at, at + 4], method="hazen")
        assert values(cycles, "maxVelocity") == pytest.approx(wanted, rel=0.02)
        like = mean[(low <= top) & (top <= high)].mean()
        assert values(cycles, "meanVelocity").mean() == pytest.approx(like, rel=0.15)


@pytest.mark.parametrize("name", [variable.name for variable in pydcg.VARIABLES])
def test_a_percentile_of_any_variable(name):
    trips = pydcg.load_tpm("short").of_trips(name)
    found = values(pydcg.generate("short", 3, seed=1, percentiles={name: 85}), name)
    low, high = np.percentile(trips, [80, 90], method="hazen")
    assert low - 1e-9 <= found.min() <= found.max() <= high + 1e-9


@pytest.mark.parametrize("target", ["typical", "fleet"])
def test_own_bands_replace_and_add(target):
    bands = {"maxVelocity": (100, 110), "percentIdleTime": (None, 0.05)}
    cycles = pydcg.generate("mixed", 5, seed=1, bands=bands, target=target)
    assert 100 <= values(cycles, "maxVelocity").min() <= values(cycles, "maxVelocity").max() <= 110
    assert values(cycles, "percentIdleTime").max() <= 0.05
    assert cycles[0].validation["maxVelocity"][1:3] == (100, 110)
    assert all("velocitySTD" in cycle.validation.variables for cycle in cycles)


@pytest.mark.parametrize("name", ["maxVelocity", "maxAcceleration", "minSpecificPower"])
def test_a_rare_extreme_is_reached(name):
    at = 2 if name.startswith("min") else 95
    trips = pydcg.load_tpm("urban").of_trips(name)
    wanted = np.percentile(trips, at, method="hazen")
    cycles = pydcg.generate("urban", 3, seed=1, percentiles={name: at})
    # The chain can surely reach what a trip did, but not every value between two trips.
    nearest = max(np.abs(trips - wanted).min() + 1e-9, 0.01 * abs(wanted))
    assert values(cycles, name) == pytest.approx([wanted] * 3, abs=nearest)


def test_the_order_of_bands_changes_nothing():
    bands = [("drivingDistance", (8, 12)), ("nrOfStops", (2, 4))]
    one, other = (
        pydcg.generate("all", 3, 1, target="fleet", bands=dict(b)) for b in (bands, bands[::-1])
    )
    assert same_cycles(one, other) and len(one[0].validation.variables) == 8


def test_a_band_of_zero_is_met():
    cycles = pydcg.generate("all", 3, seed=1, target="fleet", bands={"cruiseTime": (0, 0)})
    assert values(cycles, "cruiseTime").tolist() == [0, 0, 0]


def test_bands_that_conflict_give_no_cycle_and_advice_that_fits():
    with pytest.raises(pydcg.NoCycleError, match=r"meanVelocity.*; loosen bands\.$"):
        pydcg.generate("all", seed=1, target="fleet", bands="maxVelocity=:30,meanVelocity=60:")


def test_intervals_that_were_edited_after_a_first_call_count():
    tpm = pydcg.load_tpm("urban")
    assert values(pydcg.generate(tpm, 3, seed=1), "maxVelocity").min() < 80
    tpm.intervals["maxVelocity"] = (80, 85)
    assert values(pydcg.generate(tpm, 3, seed=1), "maxVelocity").min() >= 80
    assert pydcg.load_tpm("urban").intervals == {}
    with pytest.raises(pydcg.InputError, match="were edited"):
        pydcg.merge([tpm, "mixed"])
    with pytest.raises(ValueError, match="read-only"):
        tpm.statistics[0, 0] = 1


def test_a_band_on_length_sets_the_length():
    cycles = pydcg.generate("urban", 3, seed=1, bands="drivingDistance=10:11", variables="none")
    assert [*map(outside.kilometres, cycles)] == pytest.approx([10.5] * 3, abs=0.5)


def test_intervals_that_were_edited_in_matlab_win(tmp_path, octave):
    pydcg.save_tpm("urban", tmp_path / "tpm.mat")
    octave("""
        load tpm.mat
        TPM.variableIntervals(:, 3) = [80; 85];   % maxVelocity, which cluster leaves out
        TPM.variableIntervals(:, 5) = [24; 26];   % velocitySTD, which it validates on
        save -v7 tpm.mat TPM
    """)
    pydcg.save_tpm(pydcg.load_tpm(tmp_path / "tpm.mat"), tmp_path / "again.mat")
    saved = scipy.io.loadmat(tmp_path / "again.mat", simplify_cells=True)["TPM"]
    assert saved["variableIntervals"][:, 2].tolist() == [80, 85]
    cycles = pydcg.generate(tmp_path / "again.mat", 5, seed=1)
    assert values(cycles, "maxVelocity") == pytest.approx(82.5, abs=2.5)
    assert values(cycles, "velocitySTD") == pytest.approx(25, abs=1)


def test_a_whole_table_of_intervals_gives_limits_to_the_methods_variables():
    tpm = pydcg.load_tpm("urban")
    upper = np.percentile(tpm.statistics[:, :27], [45, 80], axis=0).T
    tpm = dataclasses.replace(
        tpm,
        intervals={v.name: tuple(edges) for v, edges in zip(pydcg.VARIABLES, upper, strict=False)},
    )
    (cycle,) = pydcg.generate(tpm, seed=1)
    assert cycle.validation.variables == tpm.representative()
    assert cycle.validation["velocitySTD"][1:3] == tuple(upper[4])


@pytest.mark.parametrize("source", ["hilly", "twizy"])
def test_slope_follows_the_trips(request, source):
    trips = request.getfixturevalue(source)
    tpm, climbs = pydcg.fit(trips), [*map(outside.climb, trips)]
    fleet = pydcg.generate(tpm, 2 * len(trips), seed=1, target="fleet")
    for cycle in (*fleet, *pydcg.generate(tpm, 20, seed=1)):
        assert min(climbs) - 1 <= outside.climb(cycle) <= max(climbs) + 1
    for vehicle in outside.VEHICLES.values():
        own, wanted = (outside.energy_per_km(traces, vehicle, True) for traces in (fleet, trips))
        assert own == pytest.approx(wanted, rel=0.05)


@pytest.mark.parametrize("source", ["hilly", "twizy"])
def test_equal_energy_holds_with_grade(request, source):
    tpm = pydcg.fit(request.getfixturevalue(source))
    cycles = pydcg.generate(tpm, 15, seed=1, mtf_tolerance=1)
    found = [outside.energy_per_km([cycle], outside.THESIS_CAR, True) for cycle in cycles]
    assert max(found) / min(found) <= 1.01 / 0.99
    assert all(cycle.grade.std() > 0.002 for cycle in cycles)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"percentiles": {"energy": 101}}, "from 0 to 100"),
        ({"percentiles": {"enrgy": 95}}, "did you mean energy"),
        ({"percentiles": 95}, "by variable"),
        ({"bands": {"maxVelocity": (130, 110)}}, "a lower and then an upper"),
        ({"bands": {"maxVelocity": (200, 230)}}, "beyond the driving"),
        ({"bands": "maxVelocity=1:2,3=4:5"}, "twice"),
        ({"bands": {"MTF": (0.1, 0.2)}, "percentiles": {"MTF": 5}}, "not both"),
    ],
)
def test_bad_wishes(options, message):
    with pytest.raises(pydcg.InputError, match=message):
        pydcg.generate(**options)
