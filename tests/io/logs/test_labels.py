"""A trip's start, labels and name, the selection by them, and parking."""

from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from invented_drive import SPEED, STAMPS, START, TIME, spelled
from support import hill

import pydcg
from pydcg.io import mat
from pydcg.io.thesis.input_data import trips_to_struct

FIRST = START + pd.Timedelta(seconds=2)  # The trip begins with the last two zeros.


def day(date, hours, top=50.0):
    """One drive at each of these hours. The logger is off between them."""
    starts = (pd.Timestamp(date) + pd.Timedelta(hours=hour) for hour in hours)
    stamps = np.concatenate([pd.date_range(start, periods=102, freq="s") for start in starts])
    return pd.DataFrame({"time": stamps, "kph": np.tile(hill(top), len(hours))})


@pytest.fixture
def fleet(tmp_path):
    """1 March 2024 was a Friday."""
    for car, top in (("007", 40), ("1E5", 60)):
        (tmp_path / car).mkdir()
        for date in ("2024-03-01", "2024-03-02"):
            day(date, [7.5, 12, 23.5], top).to_csv(tmp_path / car / f"{date}.csv", index=False)
    return tmp_path


@pytest.mark.parametrize(
    "columns",
    [
        {"time": spelled("%F %T")},
        {"time": spelled("%FT%T-05:00")},
        {"time": spelled("%d.%m.%Y %T")},
        {"time": spelled("%d/%m/%Y %T")},  # Only day first runs on at midnight.
        {"date": spelled("%F"), "time": spelled("%T")},
        {"date": spelled("%d.%m.%Y"), "time [hhmmss]": spelled("%H%M%S")},
        {"time": spelled("%Y%m%d%H%M%S")},
        {"time": (STAMPS - pd.Timestamp("1899-12-30")) / pd.Timedelta(days=1)},
        {"time": (STAMPS - pd.Timestamp("1970-01-01")) // pd.Timedelta("1ms")},
        {"date": STAMPS.floor("min"), "time [s]": TIME},
    ],
)
def test_a_trip_starts_when_its_log_says(columns, written):
    (trip,) = pydcg.read_trips(written(pd.DataFrame(columns | {"kph": SPEED}).to_csv(index=False)))
    assert trip.start == FIRST


def test_a_date_that_is_not_clear_gives_no_start(written):
    log = day("2024-03-01", [8])

    def start(format, name="log.csv", **options):
        file = written(log.to_csv(index=False, date_format=format), name)
        return pydcg.read_trips(file, **options)[0].start

    assert start("%d/%m/%Y %T") is None and start("%T") is None
    first = datetime(2024, 3, 1, 7, 59, 59)
    assert start("%d/%m/%Y %T", time="time [dd/mm/yyyy]") == start("%T", "2024-03-01.csv") == first


@pytest.mark.parametrize("format", ["%a %b %d %T GMT+07:00 %Y", "%F %T UTC+07:00"])
def test_an_offset_after_a_zone_s_name_keeps_its_sign(written, format):
    file = written(day("2024-03-01", [8]).to_csv(index=False, date_format=format))
    for zone, hour in ((None, 7), ("Asia/Jakarta", 7), ("UTC", 0)):
        assert pydcg.read_trips(file, timezone=zone)[0].start == datetime(2024, 3, 1, hour, 59, 59)


def test_local_time_follows_daylight_saving(written):
    log = pd.concat([day("2024-03-30", [8]), day("2024-03-31", [8])])
    local = log.assign(time=log.time.dt.tz_localize("Europe/Stockholm"))
    utc = written(local.assign(time=local.time.dt.tz_convert("UTC")).to_csv(), "utc.csv")
    for source, zone in ((local, None), (written(local.to_csv()), None), (utc, "Europe/Stockholm")):
        starts = [f"{trip.start:%T}" for trip in pydcg.read_trips(source, timezone=zone)]
        assert starts == ["07:59:59"] * 2
    with pytest.warns(pydcg.DataWarning, match="in UTC.*timezone"):
        assert len(pydcg.read_trips(utc, where={"hour": 6})) == 1


def test_labels_starts_and_names_survive_input_data(fleet):
    trips = pydcg.read_trips(fleet, labels="{vehicle}/{year}-*")
    assert trips[4].labels == {"vehicle": "007", "year": "2024"}
    assert (trips[4].name, f"{trips[4].start}") == ("007/2024-03-02.csv #2", "2024-03-02 11:59:59")
    mat.write_mat(fleet / "trips.mat", {"inputData": trips_to_struct(trips)})
    again = pydcg.read_trips(fleet / "trips.mat")
    assert [(t.name, t.start, t.labels) for t in again] == [
        (t.name, t.start, t.labels) for t in trips
    ]
    assert len({trip.name for trip in pydcg.read_trips(list(fleet.glob("*/*.csv")))}) == 12


@pytest.mark.parametrize(
    ("where", "count"),
    [
        ({"hour": (7, 9)}, 4),
        ({"hour": (22, 8)}, 8),
        ({"hour": [(7, 9), (11, 13)], "weekday": "sat"}, 4),
        ("hour=7:15-7:45|23, weekday=mon-fri, vehicle=1E5", 2),
        ({"vehicle": ["007", "1E5"], "weekday": "weekend"}, 6),
    ],
)
def test_where_selects_whole_trips_in_every_verb(fleet, where, count):
    options = {"labels": "{vehicle}/*", "where": where}
    trips = pydcg.read_trips(fleet, **options)
    assert (len(trips), trips.account.unselected) == (count, 12 - count)
    assert pydcg.fit(fleet, **options).trip_count == count
    assert len(pydcg.compare(fleet, **options)) == count


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": {"hour": 3}}, "selects none of the 12 trips"),
        ({"where": "car=7", "labels": "{vehicle}/*"}, "no label 'car', but 'vehicle'"),
        ({"where": {"weekday": 1}}, "weekday must be a name"),
        ({"where": {"hour": (7, 25)}}, "from 0 to 24"),
        ({"where": "rush hour"}, "name=value"),
        ({"labels": "{vehicle}_trip"}, "No file's path ends in"),
        ({"labels": "vehicle"}, "must be a pattern"),
        ({"columns": "*.txt: unit=mph"}, "No file matches"),
        ({"columns": "sped=v"}, "did you mean speed"),
        ({"timezone": "Mars"}, "no time zone"),
    ],
)
def test_an_option_that_fits_nothing_is_refused(fleet, options, message):
    with pytest.raises(pydcg.InputError, match=message):
        pydcg.read_trips(fleet, **options)


@pytest.mark.parametrize(("column", "group"), [("vehicle_id", None), ("Wagen", "Wagen")])
def test_names_that_look_like_numbers_stay_apart(written, column, group):
    names = ["1E5", "10E4", "007", "7", "1.10", "1.1", "NA", "None"]
    log = pd.concat(day("2024-03-01", [8]).assign(**{column: name}) for name in names)
    trips = pydcg.read_trips(written(log.to_csv(index=False)), group=group)
    assert [trip.labels for trip in trips] == [{column: name, "vehicle": name} for name in names]


def test_a_column_with_one_vehicle_labels_its_trips():
    log = pd.concat(day("2024-03-01", [k]).assign(trip=k, VIN="W0L") for k in (1, 2))
    assert pydcg.read_trips(log)[1].labels == {"trip": "2", "VIN": "W0L", "vehicle": "W0L"}


def test_an_export_keeps_parking_at_its_length(tmp_path):
    (file,) = pydcg.export(day("2024-03-01", [7, 17]), tmp_path / "day.csv")
    time, speed = np.loadtxt(file, delimiter=",", skiprows=1, usecols=(0, 1)).T
    assert time[-1] == 36101 and np.flatnonzero(speed)[100] == 36001


def test_a_log_that_is_given_twice_counts_once(fleet):
    original = fleet / "007/2024-03-01.csv"
    (fleet / "copy.csv").write_bytes(original.read_bytes())
    for source, count in ((fleet, 12), ([original, original], 3)):
        with pytest.warns(pydcg.DataWarning, match=r"the same as .*03-01.csv, and counted once"):
            assert pydcg.fit(source).trip_count == len(pydcg.read_trips(source)) == count


def test_one_coarse_file_does_not_coarsen_the_rest(fleet):
    mat.write_mat(fleet / "slow.mat", {"inputData": [{"velocity": hill(), "Ts": 5.0}]})
    day("2024-03-04", [8])[::5].to_csv(fleet / "slow.csv", index=False)
    with pytest.warns(pydcg.DataWarning) as warnings:
        assert pydcg.fit(fleet).ts == 1
    said = " ".join(str(warning.message) for warning in warnings)
    assert "slow.mat have a sample only every 5 s" in said and "leaving out slow.csv" in said


def test_the_command_and_matlab_select_alike(fleet, command, toolbox):
    where = "hour=7-9,vehicle=007"
    assert "2 trips" in command("info", fleet, "--labels", "{vehicle}/*", "--where", where)
    toolbox(
        f"""
        where = struct('hour', [7 9], 'vehicle', '007');
        trips = pydcg.readTrips('{fleet.as_posix()}', 'labels', '{{vehicle}}/*', 'where', where);
        assert({{trips.start}}, {{'2024-03-01 07:29:59', '2024-03-02 07:29:59'}});
        assert(trips(1).labels.vehicle, '007');
        assert(numel(pydcg.readTrips(trips, 'where', 'weekday=sat')), 1);
        """
    )
