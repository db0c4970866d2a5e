import difflib
import itertools

import numpy as np
import outside
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FIXTURES, hill

import pydcg
from pydcg.assessment.repetition import longest_shared
from pydcg.cycles.cycle import Cycle
from pydcg.measures.states import Grid

BUS = pydcg.Vehicle(*outside.VEHICLES["bus"], auxiliary_power=8, recuperation_efficiency=0.6)
FIGURES = {
    "Wheel energy": "energy",
    "Braking energy": "braking",
    "Power over 60 s": "power over 60 s",
    "Power over 300 s": "power over 300 s",
}


@pytest.fixture(scope="module")
def fleet(tpm):
    return pydcg.generate(tpm, 20, seed=1, target="fleet")


def test_the_rows_are_those_of_separate_code(fleet, trips):
    rows = pydcg.fidelity(fleet, trips, BUS)
    wanted, own = (outside.fleet_figures(some, outside.VEHICLES["bus"]) for some in (trips, fleet))
    for start, name in FIGURES.items():
        expected = wanted[name], own[name], own[name] / wanted[name] - 1
        assert rows.row(start)[1:] == pytest.approx(expected, abs=1e-6)
    stops = [length for trip in trips for length in outside.stop_lengths(trip)]
    km = sum(map(outside.kilometres, trips))
    assert rows.row("Stops").reference == pytest.approx(len(stops) / km)
    assert rows.row("Stop length, percentile 95").reference == np.percentile(
        stops, 95, method="inverted_cdf"
    )
    assert rows.row("Battery").reference == pytest.approx(
        1000 * pydcg.energy(trips, BUS).mean["battery"] * len(trips) / km
    )
    assert sum(row.cycles for row in rows if "Distance at" in row.quantity) == pytest.approx(100)
    assert list(pd.DataFrame(rows)) == ["quantity", "reference", "cycles", "relative_error"]


def test_heat_and_damage_are_those_of_separate_code(fleet, trips):
    rows = pydcg.fidelity(fleet, trips, BUS)
    torques = [0.31 * outside.wheel_force(trip, outside.VEHICLES["bus"]) for trip in trips]
    heat = np.percentile(np.hstack([outside.heat(torque) for torque in torques]), 99)
    damage = sum(map(outside.damage, torques)) / sum(map(outside.kilometres, trips))
    assert (rows.row("Heat").reference, rows.row("Damage").reference) == pytest.approx(
        (heat, damage)
    )


def test_a_row_that_a_tpm_cannot_give_says_why_and_shows_the_cycles_value(fleet, trips, tpm):
    whole, rows = pydcg.fidelity(fleet, trips), pydcg.fidelity(fleet, tpm)
    for wanted, row in zip(whole[:-1], rows, strict=False):
        assert row.cycles == pytest.approx(wanted.cycles, rel=0.02, nan_ok=True), row
        if np.isnan(row.reference):
            assert rows.notes[row.quantity]
        else:
            is_estimate = "Estimated" in rows.notes.get(row.quantity, "")
            near = pytest.approx(wanted.reference, rel=0.04 if is_estimate else 0.02)
            assert row.reference == near, row
    assert np.isnan(rows.row("Damage").reference)
    assert rows.judgements["fatigue"].agrees is None and "Not judged" in rows.verdict
    old = pydcg.fidelity(fleet, FIXTURES / "format_1/tpm.mat")
    assert "fit it again" in old.notes[old.row("Stops").quantity]


@pytest.mark.parametrize("vehicle", [BUS, pydcg.Vehicle(900, road_load=(90, 1.5, 0.03))])
def test_outlines_give_any_vehicles_trip_energy_held_power_and_heat(trips, tpm, vehicle):
    rows = pydcg.fidelity(tpm, trips, vehicle)
    for start in ("Trip energy, percentile 95", "Power over 1 s", "Power over 300 s", "Heat"):
        assert abs(rows.row(start).relative_error) < 0.03, start
    totals = pydcg.fidelity(pydcg.fit(trips, keep="totals"), trips, vehicle)
    assert abs(totals.row("Trip energy, percentile 95").relative_error) < 0.03
    assert totals.judgements["a motor's heat"].agrees is None


def test_in_mixed_fleets_each_trip_counts_with_its_own_vehicle(trips):
    mixed = [pydcg.Trip(t.speed, vehicle=None if k % 10 else BUS) for k, t in enumerate(trips)]
    rows = pydcg.fidelity(pydcg.fit(mixed), mixed)
    assert "1600 to 14000 kg" in rows.vehicle_name
    for start in ("Wheel energy", "Braking energy", "Battery energy", "Heat"):
        assert abs(rows.row(start).relative_error) < 0.03, start


def test_the_verdict_tells_what_agrees_from_what_does_not(trips):
    same = pydcg.fidelity(trips, trips)
    assert all(judgement.agrees for judgement in same.judgements.values())
    assert "differs" not in same.verdict
    # Each trip twice in a row has the same energy per km, and twice the length.
    doubled = [Cycle.of_trace(pydcg.Trip(np.tile(trip.speed, 2))) for trip in trips]
    trusted, distrusted, *_ = pydcg.fidelity(doubled, trips).verdict.splitlines()
    assert trusted.startswith("These cycles can be trusted for energy per km, braking")
    assert distrusted.startswith("These cycles cannot be trusted for the length and energy")
    assert "100 % higher" in distrusted


def test_brief_fragments_and_rare_speeds_raise_no_alarm(trips):
    pieces = [pydcg.Trip(np.full(15, 30.0)) for _ in trips[::4]]
    for reference in (trips + pieces, pydcg.fit(trips + pieces)):
        rows = pydcg.fidelity(trips, reference)
        assert abs(rows.row("Trip length, percentile 5 ").relative_error) < 0.01
    slow = [pydcg.Trip(hill(50, cruise=900))] * 2
    rows = pydcg.fidelity([*slow, pydcg.Trip(hill(70, 12))], [*slow, pydcg.Trip(hill(70, 1))])
    assert np.isnan(rows.row("Distance at 60").relative_error)
    assert rows.judgements["the mix of speeds"].agrees


def test_coarse_samples_give_no_power_over_one_second(trips):
    rows = pydcg.fidelity(pydcg.Trip(hill(), ts=5), trips[:3])
    assert np.isnan(rows.row("Power over 1 s").cycles) and rows.row("Power over 10 s").cycles > 0


def test_two_tpms_are_set_side_by_side(command, toolbox):
    there, back = pydcg.fidelity("freeway", "urban"), pydcg.fidelity("urban", "freeway")
    assert there[0][1:3] == back[0][2:0:-1]
    assert there.row("Distance at 90").cycles > 50 > there.row("Distance at 90").reference
    assert "It differs from the reference in" in there.verdict
    assert there.verdict in command("fidelity", "freeway", "urban")
    printed = toolbox("""
        [rows, verdict] = pydcg.fidelity(pydcg.loadTPM('freeway'), 'urban');
        disp(verdict); disp(rows(end).note);
    """)
    assert there.verdict in printed and there.notes[there[-1].quantity] in printed


def test_grade_counts_where_both_sides_have_it(hilly, trips):
    rows = pydcg.fidelity(hilly[:5], hilly)
    assert rows.with_grade and not pydcg.fidelity(trips[:5], hilly).with_grade
    assert rows[0].cycles == pytest.approx(
        outside.energy_per_km(hilly[:5], outside.THESIS_CAR, True)
    )


def test_one_cycle_has_no_percentiles_of_trips():
    assert not [row for row in pydcg.fidelity("udds", "urban") if "Trip" in row.quantity]


def test_a_copied_stretch_is_found(trips):
    copy = np.hstack([hill(33), trips[7].speed])
    moving = np.flatnonzero(outside.middles(trips[7].speed) < 0.5)
    assert pydcg.fidelity(copy, trips).row("Longest").cycles == np.diff(moving).max() - 1


@given(*[st.lists(st.sampled_from([0, 0, 10, 10, 10, 14]), min_size=3, max_size=60)] * 2)
def test_the_longest_shared_stretch_is_difflibs(one, other):
    def states(speed, rest):
        return [pair if any(pair) else rest for pair in itertools.pairwise(speed)]

    matcher = difflib.SequenceMatcher(None, states(one, "a"), states(other, "b"), autojunk=False)
    size = matcher.find_longest_match().size
    found = longest_shared([pydcg.Trip(one)], [pydcg.Trip(other)], Grid(1.0, 1.0, 0.2))
    assert found == (size if size > 1 else 0)


def test_the_command_and_the_report(command, tpm, tmp_path):
    pydcg.save_tpm(tpm, "tpm.mat")
    printed = command("generate", "tpm.mat", "-n", 20, "--target", "fleet", "--seed", 1)
    own, trips = pydcg.fidelity("cycles.mat", tpm)[0][2:0:-1]
    line = f"the whole fleet: {own:.0f} Wh/km at the wheels on a level road, "
    line += f"where all the trips take {trips:.0f}."
    assert line in printed
    logs = FIXTURES / "trips.mat"
    command("fidelity", "cycles.mat", logs, "--table", "f.xlsx", "--plot", "f.png")
    table = pd.read_excel("f.xlsx", engine="openpyxl")
    assert table["Cycles"].tolist() == pytest.approx(
        [row.cycles for row in pydcg.fidelity("cycles.mat", logs)], rel=1e-5, nan_ok=True
    )
    command("report", "tpm.mat", "--cycles", "cycles.mat", "--trips", logs)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert line in page and "Power over 300 s" in page


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ([], "stands for the median trip"),
        (["--percentiles", "energy=95"], "the trips at percentile 95 of energy"),
        (["--route", "50:2"], "one route"),
    ],
)
def test_the_command_says_what_cycles_stand_for(command, options, said):
    assert said in command("generate", "--seed", 1, *options)


def test_a_bicycle_draws_what_its_own_drive_needs():
    bike = pydcg.Vehicle(
        100,
        1.0,
        0.006,
        0.5,
        auxiliary_power=0.002,
        drive_efficiency=0.75,
        recuperation_efficiency=0,
    )
    ride = pydcg.Trip(np.full(601, 18.0))
    watts = (0.3 * 5**2 + 100 * 9.81 * 0.006) * 5
    found = pydcg.energy(ride, bike).mean
    assert found["battery"] == pytest.approx((watts / 0.75 + 2) / 6000)
    held = [found[name] for name in ("peak_power", "power_60s", "power_300s", "rms_power")]
    assert held == pytest.approx([watts / 1000] * 4)
