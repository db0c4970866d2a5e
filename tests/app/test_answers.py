"""Each purpose opens on its answer, and that is Python's."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from support import same_cycles

import pydcg


def shows(user, label, value):
    expect(user.figure(label)).to_have_text(f"{value:.3g}")


def cycles_of(user):
    return pydcg.load_cycles(user.download("ExportedCycles .mat").path())


def test_typical_trips_the_fleet_and_a_percentile(visit):
    van = {"mass": 2100}
    user = visit("?tpm=short&seed=1&mass=2100")
    typical = pydcg.generate("short", 5, seed=1, vehicle=van)
    shows(user, "Distance", np.mean([cycle.distance for cycle in typical]))
    user.sees("Vehicle: 2100 kg", "Each cycle resembles the median trip")
    expect(user.page.get_by_role("tab", name="Clusters")).to_be_hidden()

    user.tab("Code")
    user.purpose("The whole fleet")
    user.generate(2)
    count = pydcg.load_tpm("short").trip_count
    fleet = pydcg.generate("short", count, seed=2, target="fleet", vehicle=van)
    energy = pydcg.energy(fleet)
    shows(user, "Battery energy, percentile 95", energy.percentile(95)["battery"])
    user.sees(
        f"{count} cycles", "90 % interval: {:.3g} to {:.3g}".format(*energy.interval(95)["battery"])
    )
    user.sees(pydcg.fidelity(fleet, "short").verdict.splitlines()[0])

    user.purpose("A percentile")
    user.choose("Ranked by", "power_60s")
    user.fill(Percentile=80)
    user.click("Generate")
    shows(user, "The trips' power_60s, percentile 80", energy.percentile(80)["power_60s"])
    hard = pydcg.generate("short", 5, seed=2, percentiles={"power_60s": 80}, vehicle=van)
    shows(user, "These cycles' power_60s", pydcg.energy(hard).mean["power_60s"])


@pytest.mark.filterwarnings("ignore::pydcg.DataWarning")
def test_days_of_use_size_a_battery(visit):
    user = visit()
    user.purpose("Days of use")
    expect(user.field("TPM")).to_contain_text("days (built in)")
    user.fill(Vehicles=3, Days=7, Seed="")
    user.click("Generate")
    seed = int(user.text("TPM days, seed").inner_text().split()[-1])
    days = pydcg.generate_days("days", 7, 3, seed)
    shows(user, "Battery for 95 % of the days", pydcg.battery_use(days).capacity_for(95))
    expect(user.picture("Days covered")).to_be_visible()
    expect(user.picture("A week's state of charge")).to_be_visible()

    # Another battery runs on the same days, although the seed is empty.
    user.unfold("Charging")
    user.fill(Capacity=6, Charger="3,7", If_parked_for="90 min")
    user.click("Generate")
    use = pydcg.battery_use(days, capacity=6, charging={"power": 3.7, "min_parking": 1.5})
    shows(user, "Days covered by 6 kWh", use.share_covered(6))
    user.sees(f"seed {seed}", "at each parking of 1.5 h or more at 3.7 kW")
    table = pd.read_csv(user.download("Days .csv").path())
    assert table["Shortfall [kWh]"].to_numpy() == pytest.approx(use.operation.shortfall, abs=0.01)


def test_a_road_is_entered_in_rows_or_dropped(visit, tmp_path):
    user = visit("?purpose=route&route=50:1&n=2&seed=1")
    user.click("Add a leg")
    second = user.page.locator(".cells.leg").nth(1)
    second.get_by_label("Speed limit").fill("70")
    second.get_by_label("Length").fill("0")
    user.click("Generate")
    expect(user.page.locator(".rows:has(.leg)")).to_contain_text("Leg 2: Length [km] must be from")
    expect(second.locator(".q-field--error")).to_contain_text("Length")
    second.get_by_label("Length").fill("1,5")
    user.generate(2)
    assert same_cycles(cycles_of(user), pydcg.generate("all", 2, 2, route=[(50, 1), (70, 1.5)]))

    line = tmp_path / "line 7.csv"
    line.write_text("distance [m],limit [km/h],stop [s]\n0,50,\n600,30,20-40\n1500,,")
    user.drop(line)
    drives = pydcg.generate("all", 2, 2, route=line)
    shows(user, "Time of a drive", np.median([drive.duration for drive in drives]) / 60)
    user.sees("keeps to the road's length, stops and limits")
    expect(user.picture("Drives over distance")).to_be_visible()
    user.tab("Measured driving")
    user.sees("Add logs of real driving")
