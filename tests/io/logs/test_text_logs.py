import matio
import numpy as np
import pandas as pd
import pytest
from invented_drive import SPEED, STAMPS, TIME, assert_is_the_trip, spelled

import pydcg
from pydcg.io import mat


def lines(header, *columns, separator=",", end="\n"):
    return end.join(
        [header, *(separator.join(map(str, row)) for row in zip(*columns, strict=True))]
    )


def commas(values):
    return [str(value).replace(".", ",") for value in values]


LAYOUTS = {
    "plain": lines("time_s,speed_kmh", TIME, SPEED),
    "upper case, CRLF": lines("TIME [S],SPEED [KM/H]", TIME, SPEED, end="\r\n"),
    "camel case, CR": lines("TimeStampMs,VehicleSpeedKph", TIME * 1000, SPEED, end="\r"),
    "tabs, mph": lines("t (min)\tVelocity (mph)", TIME / 60, SPEED / 1.609344, separator="\t"),
    "spaces": lines("Time (s)  Speed (m/s)", TIME, SPEED / 3.6, separator="   "),
    "bars, knots": lines("secs|speed_kn", TIME, SPEED / 1.852, separator="|"),
    "German": lines("Zeit [s];Geschwindigkeit [km/h]", TIME, commas(SPEED), separator=";"),
    "quoted commas": lines("time,speed km/h", TIME, [f'"{v}"' for v in commas(SPEED)]),
    "thousands": lines("time [s];speed [km/h]", [f"{t:,}" for t in TIME], SPEED, separator=";"),
    "wide digits": lines("time_s,speed_kmh", TIME, SPEED).replace("7", "\uff17"),
    "titles": "Speed test,car A\nMass,1500\n\n" + lines("time_s,speed_kmh", TIME, SPEED),
    "unit row": lines("Time,Speed\ns,km/h", TIME, SPEED),
    "units in cells": lines(
        "time,speed", [f"{t}000 ms" for t in TIME], [f"{v / 3.6}m/s" for v in SPEED]
    ),
    "empty rows": lines("time_s,speed_kmh", TIME, SPEED, end="\n,\n\n") + "\nTotal,\n",
    "newest first": lines("epoch,speed_kmh", (TIME[::-1] + 1.7e9) * 1e3, SPEED[::-1]),
    "shuffled": lines("t,kph", *np.random.default_rng(0).permutation(np.c_[TIME, SPEED]).T),
    "ISO with zone": lines("timestamp,speed_kmh", spelled("%Y-%m-%dT%H:%M:%S+01:00"), SPEED),
    "day first": lines("Date time,speed_kmh", spelled("%d/%m/%Y %H:%M:%S"), SPEED),
    "month first": lines("Date,speed_kmh", spelled("%m/%d/%Y %I:%M:%S %p"), SPEED),
    "short year": lines("time,speed_kmh", spelled("%d.%m.%y %H:%M:%S"), SPEED),
    "clock": lines("Time,speed_kmh", spelled("%H:%M:%S.250"), SPEED),
    "clock with PM": lines("Time,speed_kmh", spelled("%I:%M:%S %p"), SPEED),
    "minutes and seconds": lines("Time,speed_kmh", spelled("%M:%S.0"), SPEED),
    "date and clock": lines("Date,Time,kph", spelled("%d/%m/%Y"), spelled("%H:%M:%S"), SPEED),
    "serial dates": lines("time,speed_kmh", 45717.9 + TIME / 86400, SPEED),
    "other speeds": lines(
        "time,Engine speed [rpm],Average speed [km/h],GPS speed [km/h],Speed (OBD) [km/h]",
        *(TIME, SPEED * 40, SPEED * 0 + 30, ["-"] * TIME.size, SPEED),
    ),
    "two units": lines("time,speed_mph,speed_kmh", TIME, SPEED / 1.609344, SPEED),
    "French": lines("Temps (s);Vitesse du véhicule (km.h-1)", TIME, commas(SPEED), separator=";"),
    "Swedish": lines("Tid [s],Medelhastighet [km/h],Hastighet [km/h]", TIME, SPEED / 2, SPEED),
    "Spanish": lines(
        "Tiempo (s),Velocidad media (km/h),Velocidad (m·s⁻¹)", TIME, TIME, SPEED / 3.6
    ),
    "Chinese": lines("采集时间(秒),发动机转速,加速度,车速（公里/小时）", TIME, TIME, TIME, SPEED),  # noqa: RUF001
    "temperatures": lines("T [°C],T_amb,Datum/Tid,kph", TIME / 9, TIME / 7, STAMPS, SPEED),
    "more headers than cells": lines("time_s,speed_kmh,remark,Altitude [m],", TIME, SPEED),
    "a late remark": lines("time_s,speed_kmh,remark", TIME, SPEED) + ',"one\ntwo"',
    "volts": lines("time,Lambda probe [V],Speed (OBD) [km/h]", TIME, TIME % 7, SPEED),
    "a target": lines("time,Target speed [km/h],Dyno speed [km/h]", TIME, SPEED.round(-1), SPEED),
    "a lap's time": lines("Phase time [s],Total time [s],kph", TIME % 300, TIME, SPEED),
    "ticks beside dates": lines("time,timestamp,kph", TIME * 50, STAMPS, SPEED),
    "a row counter": lines("id,time,kph", TIME, TIME, SPEED),
    "one signal per row": lines(
        "time,signal,value,unit",
        *(TIME.repeat(2), ["Speed", "RPM"] * TIME.size, SPEED.repeat(2), ["km/h", ""] * TIME.size),
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_text_layouts(written, layout):
    assert_is_the_trip(written(LAYOUTS[layout]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(written, encoding):
    text = lines("time_s;Vitesse véhicule [km/h];T [°C]", TIME, SPEED, TIME, separator=";")
    assert_is_the_trip(written(text, encoding=encoding), speed="Vitesse véhicule")


@pytest.mark.parametrize("layout", ["ISO with zone", "German", "empty rows", "a late remark"])
@pytest.mark.parametrize("rows", [TIME.size // 2 + 7, TIME.size], ids=["halves", "lone_total"])
def test_parsing_in_pieces_changes_nothing(written, monkeypatch, layout, rows):
    monkeypatch.setattr("pydcg.io.logs.readers.text._CELLS_AT_ONCE", 2 * rows)
    assert_is_the_trip(written(LAYOUTS[layout] + "\nTotal"))


@pytest.mark.parametrize("header", ["time_s,load,speed_kmh", "time_s,load,speed\n,%,km/h"])
def test_a_logger_that_starts_again_must_keep_its_columns(written, header):
    first = lines(header, TIME[:200], TIME[:200] % 7, SPEED[:200]) + "\n"
    rest = TIME[200:], TIME[200:] % 7, SPEED[200:]
    assert_is_the_trip(written(first + lines(header, *rest)))
    with pytest.raises(pydcg.InputError, match="row 201 is a header with other columns"):
        pydcg.read_trips(written(first + lines("time_s,speed_kmh,load", *rest)))


@pytest.mark.parametrize("rows", range(400, 404))
def test_dates_may_leave_out_a_fraction_that_is_zero(written, rows):
    stamps = pd.date_range("2025-03-21", periods=rows, freq="250ms")
    cells = stamps.strftime("%d.%m.%Y %H:%M:%S.%f").str.removesuffix(".000000")
    trips = pydcg.read_trips(written(lines("time,kph", cells, 50 + np.arange(rows) / 9)))
    assert not trips.account.mended


def test_a_chinese_log_as_windows_saves_it(written):
    text = lines("时间,车速(km/h),发动机转速", TIME, SPEED, TIME)
    assert_is_the_trip(written(text, encoding="gbk"))


def test_an_error_cell_does_not_turn_three_decimals_into_thousands(written):
    time = ["#DIV/0!", *(f"{t:.3f}" for t in TIME[1:750])]
    (trip,) = pydcg.read_trips(written(lines("time_s,speed_kmh", time, SPEED[:750])))
    assert trip.speed.max() == 52.5 and 700 < trip.duration < 750


def test_options_say_what_headers_do_not(written):
    assert_is_the_trip(
        written(lines("a,b", SPEED, TIME * 10**3)), speed=1, time="b [ms]", unit="kph"
    )
    assert_is_the_trip(written(lines("Speed", commas(SPEED / 3.6))), unit="m/s", ts=1)
    assert_is_the_trip(written(lines("", TIME, SPEED)), unit="km/h")
    with pytest.warns(pydcg.DataWarning, match="its own km/h, not in mph"):
        assert_is_the_trip(written(LAYOUTS["plain"]), unit="mph")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lines("time,speed", TIME, SPEED), "'speed' states no unit; give unit as one of km/h"),
        (
            lines("time,gps_speed_kmh,obd_speed_kmh", TIME, SPEED, SPEED * 1.1),
            "name one of 'gps_speed_kmh', 'obd_speed_kmh' with speed",
        ),
        (lines("time,x", TIME, SPEED), "name one of 'time', 'x' with speed"),
        (lines("speed_kmh", SPEED), "no time column.*with ts"),
        (lines("time a,time b,kph", TIME, TIME / 2, SPEED), "time columns disagree"),
        (lines("time,speed_kmh", TIME * 1000, SPEED), r"every 1000 s.*time='time \[ms\]'"),
        (lines("time_s,speed_kmh", TIME, SPEED * 0), "always zero"),
        (lines("time_s,speed_kmh", TIME, -SPEED), "negative"),
        (lines("time_s,speed_kmh", TIME, [""] * TIME.size), "is empty"),
        (lines("time_s,speed_kmh", TIME, commas(SPEED)), "3 cells under 2 headers"),
        (lines("time_s,speed_kmh", [f"{t} laps" for t in TIME], SPEED), "text such as '0 laps'"),
        (lines("time_s,speed_kmh", TIME, [f"{v}mph" for v in SPEED]), "holds values in mph"),
        ("time_s,speed_kmh\n", "no rows of numbers"),
        ("", "no rows of numbers"),
    ],
    ids=lambda text: text[:24],
)
def test_what_cannot_be_read_names_its_cause(written, text, message):
    with pytest.raises(pydcg.InputError, match=message):
        pydcg.read_trips(written(text))


def test_other_signals_come_along_in_pydcgs_units(written):
    header = "time,speed_mph,Slope [%],Elevation [ft],Speed limit,Fuel rate [gal/h],RPM,Pedal [%]"
    constants = [np.full(TIME.size, value) for value in (2, 1000, 30, 1, 900, 15)]
    trip = assert_is_the_trip(written(lines(header, TIME, SPEED / 1.609344, *constants)))
    assert set(trip.grade) == {0.02}
    assert {name: values[0] for name, values in trip.signals.items()} == pytest.approx(
        {"altitude": 304.8, "speed_limit": 48.28032, "fuel_rate": 3.785412, "rpm": 900, "pedal": 15}
    )


@pytest.mark.parametrize("name", ["Alt [kW]", "Aux_Alt", "Alt current (A)", "Altitude gain [m]"])
def test_not_every_alt_is_an_altitude(written, name):
    trip = assert_is_the_trip(written(lines(f"t,kph,{name}", TIME, SPEED, TIME / 9)))
    assert trip.grade is None and not trip.signals


def test_a_grade_without_a_unit_is_left_out(written):
    with pytest.warns(pydcg.DataWarning, match="'grade' was left out"):
        assert (
            assert_is_the_trip(written(lines("t,kph,grade", TIME, SPEED, SPEED / 99))).grade is None
        )


def test_mat_vectors_matrices_and_tables(tmp_path):
    def saved(variables):
        mat.write_mat(tmp_path / "log.mat", variables)
        return tmp_path / "log.mat"

    assert_is_the_trip(saved({"speed_kmh": SPEED, "time_s": TIME, "mass": 1500}))
    assert_is_the_trip(saved({"run": {"v": SPEED / 3.6, "Ts": 1}}), unit="m/s")
    assert_is_the_trip(saved({"x": SPEED}), unit="km/h", ts=1)
    assert_is_the_trip(saved({"x": np.vstack([TIME, SPEED])}), unit="km/h")
    with pytest.raises(pydcg.ChoiceError, match="states no unit"):
        pydcg.read_trips(saved({"x": np.column_stack([TIME, SPEED])}))
    for version in ("v7", "v7.3"):
        table = pd.DataFrame({"time_s": TIME * 1.0, "speed_kmh": SPEED})
        timetable = pd.DataFrame({"speed_kmh": SPEED}, index=STAMPS.rename("Time"))
        for value in (table, timetable):
            matio.save_to_mat(tmp_path / "table.mat", {"T": value}, version=version)
            assert_is_the_trip(tmp_path / "table.mat")


@pytest.mark.parametrize(
    ("name", "format"),
    [
        *((name, None) for name in ("a.mat", "a.csv", "a.xlsx", "a.txt")),
        *(("a.mat", format) for format in ("drive-cycle-source", "from-workspace", "from-file")),
        ("a.csv", "fastsim"),
    ],
)
def test_pydcgs_own_exports(cycles, tmp_path, name, format):
    (expected,) = pydcg.read_trips(cycles[0])
    (trip,) = pydcg.read_trips(pydcg.export(cycles[0], tmp_path / name, format))
    assert trip.speed == pytest.approx(expected.speed, abs=1e-6)


def test_a_bad_file_among_many_is_named_and_loses_nothing(written, tmp_path, command):
    (tmp_path / "day 2").mkdir()
    written(LAYOUTS["plain"], "a.csv")
    written(LAYOUTS["clock"], "day 2/B.CSV")
    written("PK not a workbook", "broken.xlsx")
    written("not a log", ".hidden.csv")
    with pytest.warns(pydcg.DataWarning, match=r"broken\.xlsx is cut short"):
        trips = pydcg.read_trips(tmp_path)
    assert [account.trips for account in trips.accounts] == [1, 0, 1]
    assert trips.account.km == pytest.approx(2 * SPEED.sum() / 3600)
    assert len(pydcg.read_trips(tmp_path / "*.csv")) == 1
    printed = command("fit", ".", "--verbose")
    assert "2 of 3 files read: 2 trips" in printed
    assert "speed: 'speed_kmh' in km/h" in printed
