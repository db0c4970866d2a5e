"""`battery_use`, against arithmetic and against a plain loop over every second."""

import csv
from datetime import date, datetime, timedelta

import numpy as np
import outside
import pytest
from invented_population import MONDAY, driven, population
from scipy import ndimage
from support import hill

import pydcg
from pydcg import Charging, figures

CAR = outside.THESIS_CAR
# Without limits to recuperation, the plain loop needs only the two efficiencies.
VAN = pydcg.Vehicle(*CAR, auxiliary_power=1, recuperation_min_speed=0, recuperation_max_force=5)
# It has no road load, and loses nothing: an hour's trip takes 10 kWh, whatever its speed.
HEATER = pydcg.Vehicle(
    10, 0, 0, 0, auxiliary_power=10, drive_efficiency=1, recuperation_efficiency=1,
    recuperation_min_speed=0, recuperation_max_force=5,
)  # fmt: skip
WAYS = {
    "overnight": [Charging(0.2, 0.9)],
    "long parkings": [Charging(0.1, 0.8, min_parking=2)],
    "hours": [Charging(0.6, 0.95, hours=(22.5, 2))],
    "home and work": [Charging(0.1), Charging(0.5, 0.7, min_parking=4, hours=(10, 14))],
}


def trip(day, hour, hours, vehicle="a", speed=50):
    """A trip of just so many hours, at one speed."""
    start = MONDAY + timedelta(days=day, hours=hour)
    speeds = np.pad(np.full(round(360 * hours) - 1, speed), 1)
    return pydcg.Trip(speeds, 10, HEATER, start=start, labels={"vehicle": vehicle})


def plain_loop(trips, capacity, ways):
    """Each day's shortfall and grid energy, the energy held at each second, and grid by hour."""
    seconds = [int((one.start - MONDAY).total_seconds()) for one in trips]
    ends = [begin + one.speed.size - 1 for begin, one in zip(seconds, trips, strict=True)]
    held, lacks, grid, by_hour = capacity, {}, {}, [0.0] * 24
    history = [capacity] * (seconds[0] + 1)
    for k, one in enumerate(trips):
        day = one.start.date()
        for wheel in outside.power(one, CAR).tolist():
            held -= ((wheel / 0.85 if wheel > 0 else wheel * 0.85) + 1) / 3600
            lacks[day] = lacks.get(day, 0) + max(-held, 0)
            held = min(max(held, 0), capacity)
            history.append(held)
        is_last = k + 1 == len(trips)
        leaves = ends[k] + 86400 if is_last else seconds[k + 1]
        is_night = is_last or trips[k + 1].start.date() != day
        usable = [
            way
            for way in ways
            if (is_night or way.hours or way.min_parking)
            and (is_last or leaves - ends[k] >= 3600 * (way.min_parking or 0))
        ]
        grid.setdefault(day, 0)
        for second in range(ends[k], leaves):
            hour, gain, efficiency = second / 3600 % 24, 0, 1
            for way in usable if held < capacity else ():
                first, last = way.hours or (0, 24)
                is_open = first <= hour < last if first < last else not last <= hour < first
                if is_open and way.power * way.efficiency / 3600 > gain:
                    gain, efficiency = way.power * way.efficiency / 3600, way.efficiency
            gain = min(gain, capacity - held)
            held += gain
            grid[day] += gain / efficiency
            by_hour[int(hour)] += gain / efficiency
            history.append(held)
    return [*lacks.values()], [*grid.values()], np.array(history), np.array(by_hour)


@pytest.fixture(scope="module")
def fleet(trips):
    return driven(trips, population(trips, 8, 14, seed=1))


@pytest.fixture(scope="module")
def commuter(trips):
    longest = sorted(trips, key=lambda one: one.distance)[-12:]
    return driven(longest, population(longest, 1, 4, seed=2))


@pytest.mark.filterwarnings("ignore::pydcg.DataWarning")
@pytest.mark.parametrize("ways", WAYS.values(), ids=WAYS)
def test_the_operation_is_that_of_a_plain_loop(commuter, ways, tmp_path):
    capacity = 0.8 * pydcg.battery_use(commuter, VAN, charging=ways).capacity_for(100)
    use = pydcg.battery_use(commuter, VAN, capacity=capacity, charging=ways)
    lacks, grid, held, by_hour = plain_loop(commuter, capacity, ways)
    battery, (history,) = use.operation, use.operation.state_of_charge
    assert max(lacks) > 0.1
    assert battery.first_charge.min() < 1
    assert battery.shortfall == pytest.approx(lacks, abs=1e-6)
    assert battery.charged == pytest.approx(grid, abs=1e-6)
    assert battery.charging_power == pytest.approx(by_hour / 4, abs=1e-6)
    assert history.start == MONDAY
    seconds = np.arange(4 * 86400 + 1)
    held = held[: seconds.size] / capacity
    at_samples = history.time % 1 == 0
    assert (
        np.abs(history.values[at_samples] - held[history.time[at_samples].astype(int)]).max() < 1e-6
    )
    # Between its points, which are at most a minute apart in a trip, the history runs straight.
    between = np.interp(seconds, history.time, history.values)
    assert (between <= ndimage.maximum_filter1d(held, 121) + 1e-6).all()
    assert (between >= ndimage.minimum_filter1d(held, 121) - 1e-6).all()
    shares = 100 * np.histogram(held, 10, (0, 1))[0] / held.size
    assert battery.time_at_charge == pytest.approx(shares, abs=0.2)

    (file,) = pydcg.export_usage(commuter, tmp_path / "u.csv", capacity, VAN, charging=ways, step=5)
    time, watts, charge = np.loadtxt(file, delimiter=",", skiprows=1).T
    assert np.array_equal(time, seconds[::5])
    assert np.abs(charge - held[::5]).max() < 1e-4
    assert np.abs(watts[:-1] * 5 / 3.6e6 + np.diff(charge) * capacity).max() < 1e-8


@pytest.mark.filterwarnings("ignore::pydcg.DataWarning")
@pytest.mark.parametrize("ways", WAYS.values(), ids=WAYS)
def test_a_day_falls_short_just_where_the_capacity_is_below_its_need(fleet, ways):
    use = pydcg.battery_use(fleet[:80], VAN, charging=ways)
    for share in (30, 80, 100):
        for capacity in use.capacity_for(share) + np.array([-1e-5, 1e-5]):
            run = pydcg.battery_use(fleet[:80], VAN, capacity=capacity, charging=ways).operation
            assert np.array_equal(run.shortfall > 0, use.days.needed > capacity)
        assert use.share_covered(use.capacity_for(share)) >= share
        assert use.share_covered(use.capacity_for(share) - 1e-9) < share


def test_energy_is_conserved(fleet):
    use = pydcg.battery_use(fleet, VAN, capacity=2, charging=Charging(3, 0.8))
    battery = use.operation
    assert use.days.energy.sum() == pytest.approx(pydcg.energy(fleet, VAN).each["battery"].sum())
    assert battery.shortfall.sum() > 1
    assert 0.8 * battery.charged.sum() + battery.shortfall.sum() == pytest.approx(
        use.days.energy.sum()
    )
    assert battery.charging_power.sum() * use.logged_days == pytest.approx(battery.charged.sum())
    assert battery.fleet_charging_power == pytest.approx(8 * battery.charging_power)
    assert battery.time_at_charge.sum() == pytest.approx(100)


def test_a_day_may_begin_on_a_battery_that_is_not_full():
    days = [trip(0, 8, 4), trip(1, 8, 3), trip(3, 8, 1)]  # 40, 30 and 10 kWh
    with pytest.warns(pydcg.DataWarning, match="too slow"):
        use = pydcg.battery_use(days, capacity=45, charging=Charging(1, 1))
    assert use.days.energy == pytest.approx([40, 30, 10], abs=0.01)
    assert use.days.needed == pytest.approx([40, 50, 10], abs=0.01)  # the night gives 20 kWh
    assert use.operation.first_charge == pytest.approx([1, 25 / 45, 1], abs=0.001)
    assert use.operation.lowest_charge == pytest.approx([5 / 45, 0, 35 / 45], abs=0.001)
    assert use.operation.shortfall == pytest.approx([0, 5, 0], abs=0.01)
    assert use.logged_days == 4
    assert use.operation.full_cycles == pytest.approx(75 / 45 / 4 * 365, rel=0.001)
    assert use.days.date.tolist() == [date(2023, 5, 1), date(2023, 5, 2), date(2023, 5, 4)]


def test_a_hill_in_the_middle_of_a_day_counts_in_full():
    up, start = hill(60, 1200), MONDAY + timedelta(hours=8)
    climb = pydcg.Trip(up, grade=np.full(up.size, 0.06), start=start)
    descent = pydcg.Trip(up, grade=-climb.grade, start=start + timedelta(hours=2))
    use = pydcg.battery_use([climb, descent])
    assert use.days.energy[0] < 0.8 * use.capacity_for(100)
    assert use.capacity_for(100) == pytest.approx(pydcg.energy(climb).mean["battery"], rel=0.01)


def test_the_utility_factor_is_that_of_daily_distances_and_rises_with_more_charging(fleet):
    use = pydcg.battery_use(fleet)
    km = use.days.distance
    for reach in (0, 5, 12, 30, 500):  # SAE J2841's fleet utility factor
        assert use.utility_factor(reach) == pytest.approx(np.minimum(km, reach).sum() / km.sum())
    each_trip = np.array([one.distance for one in fleet])
    always = pydcg.battery_use(fleet, charging="min_parking=0,power=1000")
    assert always.utility_factor(5) == pytest.approx(np.minimum(each_trip, 5).sum() / km.sum())


@pytest.mark.parametrize(("leaves", "day_start"), [(7, 3), (18, 3), (22, 6)])
def test_a_shift_over_midnight_is_one_day(leaves, day_start):
    shifts = [trip(day, leaves + 3 * leg, 1.9) for day in range(4) for leg in range(3)]
    use = pydcg.battery_use(shifts)
    assert use.day_start == day_start
    assert use.days.needed == pytest.approx([57] * 4, abs=0.01)


@pytest.mark.parametrize(
    ("days", "logged"),
    [([0, 4], 7), ([0, 5], 7), ([1, 4], 4), ([0, 2], 3), ([0, 15], 16), ([0, 1, 30], 3)],
)
def test_days_without_driving_count_but_a_long_pause_of_the_logger_does_not(days, logged):
    assert pydcg.battery_use([trip(day, 8, 1) for day in days]).logged_days == logged


def test_the_interval_is_by_vehicle_and_more_of_their_days_do_not_narrow_it():
    def interval(days):
        hours = np.random.default_rng(1).uniform(0.2, 2, 12)
        fleet = [trip(d, 8, h, f"car {k}") for k, h in enumerate(hours) for d in range(days)]
        use = pydcg.battery_use(fleet)
        assert "12 measured vehicles" in use.basis
        low, high = use.interval(50)
        assert low < use.capacity_for(50) < high
        return high - low

    assert interval(20) > 0.8 * interval(2)


def test_the_vehicle_is_the_one_given_or_else_the_trips_own():
    assert pydcg.battery_use(trip(0, 8, 1)).vehicle_name == str(HEATER)
    use = pydcg.battery_use(trip(0, 8, 1), VAN)
    assert use.vehicle_name == str(VAN)
    assert use.capacity_for(100) != pytest.approx(10, rel=0.1)


def test_the_order_of_the_trips_does_not_matter(fleet):
    shuffled = [fleet[k] for k in np.random.default_rng(1).permutation(len(fleet))]
    assert np.array_equal(*(pydcg.battery_use(one).capacities for one in (fleet, shuffled)))


def test_trips_need_dates_and_vehicles_that_can_be_told_apart(trips, fleet):
    with pytest.raises(pydcg.InputError, match=r"date and time of each trip.*Give logs with"):
        pydcg.battery_use(trips)
    unlabelled = [pydcg.Trip(one.speed, start=one.start) for one in fleet]
    with pytest.raises(pydcg.InputError, match=r"two trips at once.*labels="):
        pydcg.battery_use(unlabelled)
    with pytest.raises(pydcg.InputError, match="'car 0' has two trips at once"):
        pydcg.battery_use([*fleet, fleet[0]])


def test_a_clock_that_was_set_back_once_loses_no_trip():
    year = [trip(day, 8, 0.5) for day in range(120)] + [trip(60, 8.25, 0.5)]
    with pytest.warns(pydcg.DataWarning, match="1 trips began before"):
        assert pydcg.battery_use(year).capacity_for(100) == pytest.approx(10, abs=0.01)


@pytest.mark.parametrize(
    ("given", "ways"),
    [
        ("overnight", [Charging()]),
        ("Overnight, power=3.7", [Charging(3.7)]),
        ("hours=22:6+min-parking=2,power=4", [Charging(hours=(22, 6)), Charging(4, 0.9, 2)]),
        ([{"minParking": 1.0, "hours": None}, Charging(5)], [Charging(min_parking=1), Charging(5)]),
    ],
)  # fmt: skip
def test_charging_as_users_type_it(given, ways):
    assert list(pydcg.battery_use(trip(0, 8, 1), charging=given).charging) == ways


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("at home", "Cannot read the charging"),
        ("power=3,7", "Cannot read the charging"),
        ("powr=3", "did you mean power"),
        ("power=0", "power"),
        ("efficiency=90", "efficiency"),
        ("hours=22", "two different hours"),
        ("hours=6:30", "two different hours"),
        ("overnight,hours=22:6", "only a power"),
        ("power=3,power=4", "twice"),
        ([], "from 1 to"),
        (11, "must be a Charging"),
    ],
)
def test_charging_that_is_not_understood_is_refused(given, message):
    with pytest.raises(pydcg.InputError, match=message):
        pydcg.battery_use(trip(0, 8, 1), charging=given)


def test_the_plots_show_the_result(fleet):
    use = pydcg.battery_use(fleet, capacity=2)
    curve = figures.plot_days_covered(use).lines[0]
    assert np.array_equal(curve.get_xdata()[1:-1], np.sort(use.days.needed))
    week = figures.plot_state_of_charge(use, label="car 3", week=2)
    assert week.get_xlim() == (7, 14)
    assert [text.get_text() for text in week.get_xticklabels(minor=True)][::6] == ["Mon", "Sun"]
    bars = figures.plot_charging_power(use).patches
    assert [bar.get_height() for bar in bars] == use.operation.charging_power.tolist()
    with pytest.raises(pydcg.InputError, match="give battery_use a capacity"):
        figures.plot_time_at_charge(pydcg.battery_use(fleet[:3]))


def test_the_command_and_the_toolbox_give_pythons_figures(fleet, command, toolbox, tmp_path):
    for label in ("car 0", "car 1"):
        pydcg.export([one for one in fleet if one.labels["vehicle"] == label], f"{label}.mat")
    pair = [one for one in fleet if one.labels["vehicle"] < "car 2"]
    use = pydcg.battery_use(pair, {"mass": 2600}, capacity=3, charging="hours=22:6")
    options = "--vehicle", "mass=2600", "--capacity", 3, "--charging", "hours=22:6"
    printed = command("battery", "car*.mat", *options, "--table", "d.csv", "--plot", "d.png")
    assert f"{use.capacity_for(95):.4g}" in printed
    assert use.summary()[-1] in printed
    with (tmp_path / "d.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [float(row["Shortfall [kWh]"]) for row in rows] == pytest.approx(
        use.operation.shortfall, rel=1e-5
    )
    assert "runs empty" in command("export-usage", "car*.mat", *options, "--step", 3600)
    assert "exists" in command("export-usage", "car*.mat", *options, code=1)
    assert sorted(file.name for file in tmp_path.glob("usage*")) == [
        "usage_car_0_20230501.csv",
        "usage_car_1_20230501.csv",
    ]
    printed = toolbox(
        "use = pydcg.batteryUse('car*.mat', struct('mv', 2600), 'capacity', 3, 'charging', "
        "struct('hours', [22 6])); charge = use.operation.state_of_charge(2);"
        "printf('%.9g|', use.capacity_for(95), use.operation.full_cycles, min(charge.values));"
        "printf('%s|%s', use.days.date{1}, charge.start)"
    )
    *numbers, day, start = printed.split("|")
    lowest = use.operation.state_of_charge[1].values.min()
    expected = use.capacity_for(95), use.operation.full_cycles, lowest
    assert list(map(float, numbers)) == pytest.approx(expected)
    assert datetime.fromisoformat(day) == datetime.fromisoformat(start.strip()) == MONDAY
