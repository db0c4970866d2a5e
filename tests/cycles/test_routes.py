import numpy as np
import pytest
from support import known_share

import pydcg


def places(cycle):
    """[km]"""
    return np.append(0, np.cumsum(cycle.speed[1:] + cycle.speed[:-1])) * cycle.ts / 7200


def legs_of(cycle, lengths):
    """The speeds on each leg."""
    ends, place = np.cumsum(lengths), places(cycle)
    return [
        cycle.speed[(place >= end - km) & (place <= end)]
        for end, km in zip(ends, lengths, strict=True)
    ]


@pytest.mark.parametrize(
    "route",
    [[(50, 8.3), (70, 1.2)], [(30, 0.4), (120, 12), (80, 0.3), (30, 0.2), (70, 3)]],
    ids=str,
)
def test_legs_keep_their_limits_and_lengths(route):
    limits, lengths = zip(*route, strict=True)
    cycles = pydcg.generate("all", 5, seed=1, route=route)
    for cycle in cycles:
        assert known_share(cycle, pydcg.load_tpm("all")) > 0.97
        assert places(cycle)[-1] == pytest.approx(sum(lengths), abs=0.002)
        assert cycle.speed[0] == cycle.speed[-1] == 0
    legs = zip(*(legs_of(cycle, lengths) for cycle in cycles), strict=True)
    for limit, km, speeds in zip(limits, lengths, map(np.hstack, legs), strict=True):
        assert speeds.max() <= limit
        assert km < 3 or np.average(speeds, weights=speeds) > 0.65 * limit


def test_shares_of_a_distance(command):
    command("generate", "--route", "50:25, 90:75", "--distance", 20, "--seed", 1)
    (cycle,) = pydcg.load_cycles("cycles.mat")
    assert cycle.speed.tolist() == pydcg.generate(route={50: 5, 90: 15}, seed=1)[0].speed.tolist()


@pytest.mark.parametrize(("source", "limits"), [("hilly", (50, 80)), ("twizy", (40, 60, 80))])
def test_logged_limits_give_the_logged_driving(request, source, limits):
    trips = request.getfixturevalue(source)
    speed, logged = np.hstack([(trip.speed, trip.signals["speed_limit"]) for trip in trips])
    cycles = pydcg.generate(pydcg.fit(trips), 40, seed=1, route=[(limit, 8) for limit in limits])
    legs = zip(*(legs_of(cycle, [8] * len(limits)) for cycle in cycles), strict=True)
    for limit, driven in zip(limits, map(np.hstack, legs), strict=True):
        assert driven.mean() == pytest.approx(speed[logged == limit].mean(), rel=0.08)


def test_a_light_is_red_by_its_chance_and_waits_within_its_range(tpm):
    road = pydcg.Road([0, 600], 50, stops=[[300, 100, 120, 0.3]])
    drives = pydcg.generate(tpm, 200, seed=1, route=road)
    waits = np.array([np.sum(d.speed[np.abs(places(d) - 0.3) < 0.01] == 0) - 1 for d in drives])
    red = waits[waits > 90]
    assert red.size == pytest.approx(60, abs=20)
    assert 100 <= red.min() < 105 and 115 < red.max() <= 121


def test_a_lorry_slows_on_the_climb_to_what_its_power_allows():
    road = pydcg.Road([0, 5000, 9000], 80, grade=[0, 0.06])
    lorry = {"mass": 40_000, "max_power": 300, "rolling_coefficient": 0.006}
    drives = pydcg.generate("freeway", 10, seed=1, route=road, vehicle=lorry)
    level, _, climb = map(np.hstack, zip(*(legs_of(d, [5, 2, 2]) for d in drives), strict=True))
    assert level.max() > 70
    assert climb.max() == pytest.approx(3.6 * 300e3 / (40e3 * 9.81 * 0.066), rel=0.02)


def test_a_tpm_of_jams_is_slower_than_one_of_free_traffic(shared):
    def minutes(traffic):
        with pytest.warns(pydcg.FewTripsWarning):
            tpm = pydcg.fit(shared / f"data/kit/*{traffic}*")
            drives = pydcg.generate(tpm, 30, seed=1, route=[(50, 5), (120, 30), (50, 5)])
        return np.mean([drive.duration for drive in drives]) / 60

    assert minutes("Stau") > 1.15 * minutes("Frei")


def test_a_percentile_is_one_of_the_drives_over_the_road(tpm):
    road = pydcg.Road([0, 4000, 9000], [50, 70], grade=[0.02, -0.01], stops=[[4000, 9, 30, 1]])
    road = road.repeated(4)
    many = [drive.duration for drive in pydcg.generate(tpm, 100, seed=2, route=road)]
    (slow,) = pydcg.generate(tpm, seed=1, route=road, percentiles={"drivingTime": 90})
    assert np.percentile(many, 75) < slow.duration < np.percentile(many, 99)
    assert pydcg.check_road(slow, road).passed


def test_twenty_rde_trips_pass():
    for cycle in pydcg.generate("all", 20, seed=1, route="rde"):
        checklist = pydcg.check_rde(cycle)
        assert checklist.passed
        assert min(rule.value for rule in checklist.rules if "samples" in rule.name) >= 150
        assert known_share(cycle, pydcg.load_tpm("all")) > 0.97


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"route": "city"}, "pairs of km/h and km"),
        ({"route": [50, 8, 70]}, "pairs of km/h and km"),
        ({"route": [(50, -1)]}, "length"),
        ({"route": [(50, 8), (70, 2)], "distance": 40}, "sum to 1 or 100"),
        ({"route": "rde", "duration": 6000}, "leave out duration"),
        ({"route": "rde", "tpm": "urban"}, "faster trips"),
        ({"route": [(200, 5)]}, "faster trips"),
    ],
)
def test_routes_that_cannot_be(options, message):
    with pytest.raises(pydcg.InputError, match=message):
        pydcg.generate(**options)
