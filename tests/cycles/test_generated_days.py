"""Generated days, against a population whose truth is known and against CMAP's own days."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, timedelta

import numpy as np
import outside
import outside_days
import pytest
from distributed import LocalCluster
from invented_population import MONDAY, driven, population
from scipy.io import loadmat, savemat
from support import same_cycles

import pydcg
from pydcg.cycles.days.diary import Diary

pytestmark = pytest.mark.filterwarnings("ignore::pydcg.FewTripsWarning")


@pytest.fixture(scope="module")
def logs(trips):
    return driven(trips, population(trips, 12, 7, seed=1))


@pytest.fixture(scope="module")
def days_tpm(logs):
    return pydcg.fit(logs, keep="days", name="commuters")


@pytest.fixture(scope="module")
def generated(days_tpm):
    return pydcg.generate_days(days_tpm, 14, 4, seed=1)


def same_days(some, others):
    return same_cycles(some, others) and all(
        (one.start, one.labels) == (other.start, other.labels)
        for one, other in zip(some, others, strict=True)
    )


def drawn(tpm, vehicles, days=364):
    """The measured trips that generated vehicles would follow, without driving them."""
    timetable, km = tpm.trips.timetable, tpm.driving[:, 16]
    diary, rows = Diary(timetable, km, seed=1), []
    for vehicle in range(vehicles):
        plan = diary.itinerary(vehicle, range(days))
        columns = plan.departure, timetable.duration[plan.trips], km[plan.trips]
        rows.append(np.column_stack([np.full(plan.trips.size, vehicle), *columns]))
    return np.vstack(rows)


def test_a_year_from_a_week_is_like_the_populations_true_year(trips):
    def rows(planned):
        owners = {label: k for k, label in enumerate(dict.fromkeys(p.vehicle for p in planned))}
        lengths = [(trip.duration, trip.distance) for trip in trips]
        return np.array(
            [
                (owners[p.vehicle], (p.start - MONDAY).total_seconds(), *lengths[p.trace])
                for p in planned
            ]
        )

    week = pydcg.fit(driven(trips, population(trips, 60, 7, seed=3)), keep="days")
    truth = outside_days.Days(rows(population(trips, 60, 364, seed=3)))
    year = outside_days.Days(drawn(week, 120))
    outside_days.assert_alike(year, truth)
    for part in (slice(0, 5), slice(5, 7)):  # working days, and weekends
        shares = [one.driven_share_by_weekday(364)[part].mean() for one in (year, truth)]
        assert shares[0] == pytest.approx(shares[1], abs=0.07)
    # Habits: vehicles differ as much as they truly do, and each varies as much from day to day.
    assert year.spreads() == pytest.approx(truth.spreads(), rel=0.2)


def test_generated_days_are_like_cmaps(shared):
    measured = outside_days.cmap(shared / "data/cmap")
    year = outside_days.Days(drawn(pydcg.load_tpm("days"), 100))
    outside_days.assert_alike(year, measured)


def test_a_vehicle_with_one_day_draws_on_its_own_kind(trips):
    """Two kinds of vehicle drive 2 or 6 trips a day. Most were logged for a single day."""
    logs = [
        pydcg.Trip(
            trips[(vehicle + day + leg) % 8].speed,
            start=MONDAY + timedelta(days=day, hours=(9 if vehicle % 2 else 5) + leg),
            labels={"vehicle": vehicle},
        )
        for vehicle in range(24)
        for day in (range(7) if vehicle < 4 else [vehicle % 5])
        for leg in range(2 if vehicle % 2 else 6)
    ]
    year = outside_days.Days(drawn(pydcg.fit(logs, keep="days"), 20))
    for vehicle in range(20):
        own = year.vehicle == vehicle
        assert np.unique(year.trips[own]).size == 1
        assert np.unique(year.sums[own, 0].round(6)).size > 2
    assert np.mean(year.trips == 2) == pytest.approx(0.5, abs=0.1)


def test_long_logs_keep_each_weekday_apart(trips):
    starts = [MONDAY + timedelta(days=day, hours=8) for day in range(84) if day % 7 != 2]
    logs = [pydcg.Trip(trips[start.weekday()].speed, start=start) for start in starts]
    week = pydcg.generate_days(logs, 7, seed=1, first_day="2025-01-01")
    assert [cycle.start.weekday() for cycle in week] == [3, 4, 5, 6, 0, 1]
    assert week[0].start == datetime(2025, 1, 2, 8)
    distances = [trips[cycle.start.weekday()].distance for cycle in week]
    assert [cycle.distance for cycle in week] == pytest.approx(distances, rel=0.1)


def test_each_day_has_the_trips_of_one_measured_day_as_new_driving(logs, generated):
    def days_of(traces):
        key = lambda one: (one.labels["vehicle"], one.start.date())  # noqa: E731
        return [list(day) for _, day in itertools.groupby(traces, key)]

    measured = {tuple(trip.start.time() for trip in day[:1]): day for day in days_of(logs)}
    assert {cycle.labels["vehicle"] for cycle in generated} == set("1234")
    for day in days_of(generated):
        model = measured[day[0].start.time(),]
        assert (day[0].start.weekday() > 4) == (model[0].start.weekday() > 4)
        for cycle, trip in zip(day, model, strict=True):
            assert cycle.validation.valid
            assert not np.array_equal(cycle.speed, trip.speed)
            assert outside.kilometres(cycle) == pytest.approx(trip.distance, rel=0.1)
            assert abs((cycle.start - trip.start).seconds + 43200) % 86400 - 43200 < 300


def test_a_slow_vehicles_trips_do_not_overlap_and_keep_their_parking(trips):
    fast = max(trips, key=lambda trip: trip.speed.max())
    logs = [
        pydcg.Trip(
            fast.speed, start=MONDAY + timedelta(day, 8 * 3600 + leg * (fast.duration + 200))
        )
        for day in range(7)
        for leg in range(3)
    ]
    first, *later = day = pydcg.generate_days([*logs], 1, seed=1, vehicle={"max_speed": 20})
    assert first.duration > fast.duration + 200
    for before, cycle in zip(day, later, strict=False):
        parked = (cycle.start - before.start).total_seconds() - before.duration
        assert parked == pytest.approx(200, abs=5)


def test_a_vehicle_is_the_same_however_it_is_asked_for(days_tpm, generated):
    third = [cycle for cycle in generated if cycle.labels["vehicle"] == "3"]
    assert same_days(pydcg.generate_days(days_tpm, 14, seed=1, number=3, workers=1), third)
    shorter = pydcg.generate_days(days_tpm, 5, seed=1, number=3)
    assert same_days(shorter, third[: len(shorter)])
    with ThreadPoolExecutor(2) as pool:
        again = pydcg.generate_days(days_tpm, **generated[0].settings, executor=pool)
    assert same_days(again, generated)
    assert not same_cycles(pydcg.generate_days(days_tpm, 14, seed=2, number=3), third)


def test_logs_give_what_their_tpm_gives_also_from_its_file(logs, days_tpm, generated, tmp_path):
    pydcg.save_tpm(days_tpm, tmp_path / "tpm.mat")
    first = [cycle for cycle in generated if cycle.labels["vehicle"] == "1"]
    for source in (logs, tmp_path / "tpm.mat"):
        assert same_days(pydcg.generate_days(source, 14, seed=1), first)


def test_a_tpm_keeps_days_only_when_asked_and_never_a_date(logs, days_tpm, tmp_path):
    def saved(tpm):
        pydcg.save_tpm(tpm, tmp_path / "tpm.mat")
        return loadmat(tmp_path / "tpm.mat", simplify_cells=True)["TPM"]["analysisInfo"]["trips"]

    assert "departure" not in saved(plain := pydcg.fit(logs))
    assert "days" not in str(plain.summary())
    assert "the days of 12 vehicles" in days_tpm.summary()["Also"]
    assert np.isnan(plain.trips.rows["departure"]).all()
    expected = [(trip.start - MONDAY).total_seconds() for trip in logs]
    assert saved(days_tpm)["departure"].tolist() == expected
    later = [
        pydcg.Trip(
            trip.speed,
            start=trip.start + timedelta(weeks=int(trip.labels["vehicle"][4:])),
            labels=trip.labels,
        )
        for trip in logs
    ]
    assert saved(pydcg.fit(later, keep="days"))["departure"].tolist() == expected


def test_merged_days_are_those_of_all_the_logs(logs, days_tpm):
    cut = next(k for k, trip in enumerate(logs) if trip.labels["vehicle"] == "car 5")
    parts = [pydcg.fit(part, keep="days") for part in (logs[:cut], logs[cut:])]
    assert np.array_equal(drawn(pydcg.merge(parts), 3, 14), drawn(days_tpm, 3, 14))
    with pytest.warns(pydcg.DataWarning, match="keeps no days"):
        mixed = pydcg.merge([parts[0], pydcg.fit(logs[cut:])])
    with pytest.raises(pydcg.InputError, match="keep='days'"):
        pydcg.generate_days(mixed)


def test_a_tpm_that_lost_a_trip_has_no_days(days_tpm, tmp_path):
    pydcg.save_tpm(days_tpm, path := tmp_path / "tpm.mat")
    saved = loadmat(path, mat_dtype=True)["TPM"]
    saved["statMatrix"][0, 0] = saved["statMatrix"][0, 0][1:]
    savemat(path, {"TPM": saved})
    with pytest.raises(pydcg.InputError, match="keeps no days"):
        pydcg.generate_days(path)


def test_what_cannot_give_days_says_what_to_give(trips, logs):
    unlabelled = [pydcg.Trip(trip.speed, start=trip.start) for trip in logs]
    cases = {
        "date and time of each trip": lambda: pydcg.generate_days(trips),
        r"two trips at once.*labels=": lambda: pydcg.generate_days(unlabelled),
        "keeps no days": lambda: pydcg.generate_days("urban"),
        "leave out category": lambda: pydcg.fit(logs, "urban", keep="days"),
        "leave out unit": lambda: pydcg.generate_days(unit="mph"),
        "must be a date": lambda: pydcg.generate_days(first_day="31.3.2025"),
        "vehicles in one call": lambda: pydcg.generate_days(vehicles=10_000),
    }
    for message, call in cases.items():
        with pytest.raises(pydcg.InputError, match=message):
            call()


@pytest.mark.parametrize(
    ("logged", "message"),
    [
        ([0], "for more than one day"),
        ([0, 1, 2, 3, 4], "no driving on Saturdays and Sundays"),
        ([0, 1, 2, 3, 4, 5], "Of Saturdays and Sundays the logs hold only 2"),
    ],
)
def test_what_the_logs_cannot_tell_is_said(logs, logged, message):
    own = [t for t in logs if t.labels["vehicle"] == "car 0" and t.start.weekday() == 0][:1]
    days = [pydcg.Trip(own[0].speed, start=own[0].start + timedelta(day)) for day in logged]
    with pytest.warns(pydcg.DataWarning) as told:
        pydcg.generate_days(days, 14, seed=1)
    assert any(message in str(warning.message) for warning in told)


def test_more_generated_days_do_not_narrow_the_interval(logs, days_tpm):
    def width(driving):
        use = pydcg.battery_use(driving)
        assert "12 measured vehicles" in use.basis
        low, high = use.interval(80)
        return np.log(high / low)

    assert width(pydcg.generate_days(days_tpm, 14, 36, seed=1)) > 0.7 * width(logs)


def test_the_command_dask_and_the_toolbox_give_pythons_days(
    days_tpm, generated, command, toolbox, tmp_path
):
    pydcg.save_tpm(days_tpm, "tpm.mat")
    asked = "days", "tpm.mat", "--days", 14, "--vehicles", 4, "--seed", 1
    options = {
        "processes": False,
        "host": "127.0.0.1",
        "protocol": "tcp",
        "dashboard_address": None,
    }
    with LocalCluster(n_workers=1, **options) as cluster:
        assert "days_1.mat to days_4.mat" in command(
            *asked, "--scheduler", cluster.scheduler_address
        )
    saved = [cycle for k in "1234" for cycle in pydcg.load_cycles(f"days_{k}.mat")]
    assert same_days(saved, generated)
    assert "exists" in command(*asked, code=1)
    from_files, direct = pydcg.battery_use("days_*.mat"), pydcg.battery_use(generated)
    assert from_files.logged_days == 4 * 14
    assert from_files.interval(80) == pytest.approx(direct.interval(80))

    toolbox("made = pydcg.generateDays('tpm.mat', 14, 4, 'seed', 1); save -v7 made.mat made")
    assert same_days(pydcg.load_cycles("made.mat"), generated)


def test_the_command_writes_every_day_with_its_parking(days_tpm, command, tmp_path):
    pydcg.save_tpm(days_tpm, "tpm.mat")
    options = {"days": 3, "seed": 4, "first_day": date(2025, 3, 7), "vehicle": "max_speed=60"}
    flags = [word for k, v in options.items() for word in (f"--{k.replace('_', '-')}", v)]
    command("days", "tpm.mat", *flags, "-o", "d.csv")
    files = sorted(tmp_path.glob("d_*.csv"))
    assert [file.name for file in files] == [f"d_1_2025030{day}.csv" for day in (7, 8, 9)]
    expected = np.zeros((3, 86401))
    for cycle in pydcg.generate_days(days_tpm, **options):
        day, second = divmod(round((cycle.start - datetime(2025, 3, 7)).total_seconds()), 86400)
        expected[day, second : second + cycle.speed.size] = cycle.speed
    written = np.array([np.loadtxt(file, delimiter=",", skiprows=1)[:, 1] for file in files])
    assert 30 < written.max() <= 60
    assert np.abs(written - expected).max() < 1e-6


def test_generated_days_count_as_they_were_asked_for(days_tpm, generated, command, tmp_path):
    assert pydcg.battery_use(generated).logged_days == 4 * 14
    assert pydcg.battery_use(pydcg.generate_days(days_tpm, 5, 2, seed=1)).logged_days == 2 * 5
    assert pydcg.battery_use(generated[:1]).logged_days == 1

    pydcg.save_tpm(days_tpm, "tpm.mat")
    sunday = pydcg.generate_days(days_tpm, 1, 8, seed=1, first_day="2025-01-05", number=2)
    asked = "--days", 1, "--vehicles", 8, "--seed", 1, "--first-day", "2025-01-05", "--number", 2
    assert "get no file" in command("days", "tpm.mat", *asked)
    expected = {f"days_{cycle.labels['vehicle']}.mat" for cycle in sunday}
    assert {file.name for file in tmp_path.glob("days*")} == expected
