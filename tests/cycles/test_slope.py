import numpy as np
import outside
import pytest
from support import FIXTURES, grade_figures

import pydcg


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("hilly", {}),
        ("twizy", {}),
        # The truck's median trip is a short, slow one, so free walks stand for all its road.
        ("truck", {"variables": "none", "distance": 100}),
        ("twizy", {"target": "fleet"}),
        ("truck", {"target": "fleet"}),
    ],
    ids=str,
)
def test_grade_agrees_in_spread_smoothness_and_its_link_to_speed(request, source, options):
    trips = request.getfixturevalue(source)
    cycles = pydcg.generate(pydcg.fit(trips), 100, seed=1, **options)
    (spread, *changes, link), (real_spread, *real_changes, real_link) = map(
        grade_figures, (cycles, trips)
    )
    assert spread == pytest.approx(real_spread, rel=0.2)
    assert changes == pytest.approx(real_changes, rel=0.2)
    assert link == pytest.approx(real_link, abs=0.15)


@pytest.mark.parametrize("bound", [0, 5])
def test_grade_holds_at_standstill_and_net_climb_is_bounded(hilly, bound):
    for cycle in pydcg.generate(pydcg.fit(hilly), 10, seed=1, max_climb=bound):
        resting = (cycle.speed[1:] == 0) & (cycle.speed[:-1] == 0)
        assert not np.diff(cycle.grade)[resting].any()
        place = np.append(0, np.cumsum(cycle.speed[1:] + cycle.speed[:-1])) / 7.2
        assert abs(np.trapezoid(cycle.grade, place)) <= bound + 1e-6
        assert cycle.grade.std() > 0.005


def test_a_fleet_cycle_climbs_where_its_trip_did(trips):
    hilly = [
        pydcg.Trip(trip.speed, grade=0.04 * np.sin(outside.places(trip) / 800 + number))
        for number, trip in enumerate(trips)
    ]
    for cycle in pydcg.generate(pydcg.fit(hilly), 20, seed=1, target="fleet"):
        trip, shares = hilly[cycle.origin.trip - 1], np.linspace(0, 1, 30)
        own, its = (heights(trace, shares) for trace in (cycle, trip))
        assert own[-1] == pytest.approx(its[-1], abs=0.1)
        assert np.std(own - its) < 0.3 * np.std(its)


def heights(trace, shares):
    place = outside.places(trace)
    height = np.append(0, np.cumsum(np.diff(place) * outside.middles(trace.grade)))
    return np.interp(shares * place[-1], place, height)


@pytest.mark.parametrize("target", ["typical", "fleet"])
def test_flat_trips_stay_flat(trips, hilly, target):
    mixed = [*hilly[:6], *(pydcg.Trip(t.speed, grade=0 * t.speed) for t in trips[6:])]
    cycles = pydcg.generate(pydcg.fit(mixed), 120, seed=1, target=target)
    is_hilly = [np.abs(cycle.grade).max() > 1e-6 for cycle in cycles]
    assert np.mean(is_hilly) == pytest.approx(0.1, abs=0.07)
    if target == "fleet":
        assert is_hilly == [cycle.origin.trip <= 6 for cycle in cycles]
        own, wanted = (outside.energy_per_km(t, outside.THESIS_CAR, True) for t in (cycles, mixed))
        assert own == pytest.approx(wanted, rel=0.015)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("target", ["typical", "fleet"])
def test_older_tpms_keep_their_hills(version, target):
    cycles = pydcg.generate(
        FIXTURES / f"format_{version}/tpm.mat",
        8,
        1,
        target=target,
        **({"limit": 80} if target == "typical" else {}),
    )
    # Their trips drove on a sine of 3 %.
    assert np.hstack([cycle.grade for cycle in cycles]).std() == pytest.approx(0.021, rel=0.25)


def test_a_road_that_only_climbs_is_kept_unless_the_climb_is_bounded(trips):
    tpm = pydcg.fit([pydcg.Trip(t.speed, grade=np.full(t.speed.size, 0.03)) for t in trips])
    assert pydcg.generate(tpm, seed=1)[0].grade == pytest.approx(0.03, rel=0.05)
    (cycle,) = pydcg.generate(tpm, seed=1, max_climb=10)
    assert cycle.grade == pytest.approx(10 / 1000 / cycle.distance, rel=0.02)


def test_rde_trips_in_mountains_keep_to_the_rules_on_elevation():
    level = pydcg.generate("all", 150, seed=1, target="fleet")
    tpm = pydcg.fit(
        [pydcg.Trip(c.speed, grade=0.1 * np.sin(outside.places(c) / 300)) for c in level]
    )
    for cycle in pydcg.generate(tpm, 3, seed=1, route="rde"):
        checklist = pydcg.check_rde(cycle)
        assert checklist.passed and 900 < max(rule.value for rule in checklist.rules[-2:]) < 1200


def test_grade_and_limits_survive_saving_and_merging(hilly, tmp_path):
    pydcg.save_tpm(pydcg.merge([pydcg.fit(hilly[:30]), pydcg.fit(hilly[30:])]), tmp_path / "t.mat")
    options = {"route": [(50, 1), (80, 2)], "seed": 1}
    pydcg.export(pydcg.generate(tmp_path / "t.mat", **options), tmp_path / "c.mat")
    (loaded,), (direct,) = (
        pydcg.load_cycles(tmp_path / "c.mat"),
        pydcg.generate(pydcg.fit(hilly), **options),
    )
    assert loaded.grade == pytest.approx(direct.grade)
    settings = {name: value for name, value in loaded.settings.items() if name != "number"}
    assert pydcg.generate(tmp_path / "t.mat", **settings)[0].speed == pytest.approx(direct.speed)


def test_a_level_road_on_request_and_no_grade_from_nothing(hilly):
    assert pydcg.generate(pydcg.fit(hilly), grade=False)[0].grade is None
    with pytest.raises(pydcg.InputError, match="has no grade"):
        pydcg.generate("urban", grade=True)


@pytest.mark.parametrize("source", ["hilly", "truck"])
def test_no_hill_is_steeper_than_the_trips_steepest(request, source):
    trips = request.getfixturevalue(source)
    steepest = max(np.abs(trip.grade).max() for trip in trips)
    cycles = pydcg.generate(pydcg.fit(trips), 100, seed=1)
    assert max(np.abs(cycle.grade).max() for cycle in cycles) <= 1.06 * steepest  # half a level
