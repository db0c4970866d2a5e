"""Formats of loggers and simulators, and those that are only named."""

import gzip
import operator
import subprocess
import sys
from functools import reduce

import asammdf
import numpy as np
import pytest
from invented_drive import SPEED, TIME, assert_is_the_trip, spelled

import pydcg
from pydcg.io import mat
from pydcg.io.logs.readers import text

MINUTES = np.append(0, np.cumsum(SPEED[1:] + SPEED[:-1]) / 7.2) / 1853.25  # of latitude


def sentence(body):
    return f"${body}*{reduce(operator.xor, body.encode()):02X}\r\n"


@pytest.mark.parametrize("kinds", ["RMC", "GGA RMC GSV", "GGA VTG"])
def test_nmea_over_midnight(written, kinds):
    log = "00,W,1*00\r\n" + sentence("GNRMC,235000.00,V,,,,,,,010325,,,N")
    for clock, day, minutes, knots in zip(
        spelled("%H%M%S.00"), spelled("%d%m%y"), MINUTES, SPEED / 1.852, strict=True
    ):
        place = f"48{minutes:08.5f},N,01100.00000,E"
        bodies = {
            "RMC": f"GNRMC,{clock},A,{place},{knots:.6f},0.0,{day},,,A",
            "GGA": f"GNGGA,{clock},{place},1,08,0.9,545.4,M,46.9,M,,",
            "VTG": f"GNVTG,0.0,T,,M,{knots:.6f},N,{knots * 1.852:.3f},K,A",
            "GSV": "GPGSV,1,1,01,01,40,083,46",
        }
        log += "".join(sentence(bodies[kind]) for kind in kinds.split())
    trip = assert_is_the_trip(written(log.replace(",235900.00,", ",235911.00,"), "gps.txt"))
    assert ("altitude" in trip.signals) == ("GGA" in kinds)


@pytest.mark.parametrize(("unit", "factor"), [("kmh", 1), ("knots", 1.852)])
def test_vbo_over_midnight(written, unit, factor):
    rows = (
        f"009 {clock} +{2880 + minutes:011.5f} -00660.00000 {v / factor:010.6f} "
        "000.00 +00100.00 +0000.1 "
        for clock, minutes, v in zip(spelled("%H%M%S.00"), MINUTES, SPEED, strict=True)
    )
    head = (
        f"File created on 01/03/2025 @ 23:55\n\n[header]\nsatellites\ntime\nlatitude\nlongitude\n"
        f"velocity {unit}\nheading\nheight\nvertical velocity m/s\n\n[comments]\n20 °C\n\n"
        "[column names]\nsats time lat long velocity heading height vert-vel\n\n[data]\n"
    )
    assert_is_the_trip(written((head + "\n".join(rows)).replace("\n", "\r\n"), "a.vbo", "cp1252"))


def test_gpx_speeds_in_extensions(written):
    points = "".join(
        f'<trkpt lat="{48 + x / 60:.4f}" lon="11"><time>{stamp}</time>'
        f"<extensions><o:speed>{v / 3.6}</o:speed></extensions></trkpt>"
        for x, v, stamp in zip(MINUTES, SPEED, spelled("%FT%TZ"), strict=True)
    )
    gpx = f'<gpx version="1.1" xmlns:o="o"><trk><trkseg>{points}</trkseg></trk></gpx>'
    assert_is_the_trip(written(gpx, "ride.gpx"))


@pytest.mark.parametrize(
    ("version", "name"), [("3.30", "a.dat"), ("3.30", "a.mdf"), ("4.11", "a.mf4")]
)
def test_mdf_3_and_unfinalised_4(tmp_path, version, name):
    with asammdf.MDF(version=version) as mdf:
        mdf.append([asammdf.Signal(SPEED, TIME * 1.0, "km/h", "VehSpeed")])
        content = mdf.save(tmp_path / "saved").read_bytes()
    if version == "4.11":  # the flag says that the counts of records are yet to be written
        content = b"UnFinMF " + content[8:60] + b"\1" + content[61:]
    (tmp_path / name).write_bytes(content)
    assert_is_the_trip(tmp_path / name)
    assert (tmp_path / name).read_bytes() == content


def test_vecto_by_time(written):
    rows = "".join(f"{t},{v},2,0.6\n" for t, v in zip(TIME, SPEED, strict=True))
    trip = assert_is_the_trip(written(f"# A cycle\n<t>,<v>,<grad>,<Aux_Alt>\n{rows}", "a.vdri"))
    assert set(trip.grade) == {0.02} and not trip.signals


def test_vecto_by_distance_with_target_speeds(written):
    cycle = "<s>,<v>,<grad>,<stop>\n0,0,1,2\n1,72,1,0\n1000,0,1,30\n1001,36,1,0\n2000,0,1,2\n"
    (trip,) = pydcg.read_trips(written(cycle, "a.vdri"))
    assert trip.distance == pytest.approx(2, rel=1e-3)
    assert trip.duration == pytest.approx((50 + 20) + 30 + (100 + 10), abs=3)
    assert np.abs(np.diff(trip.speed)).max() == pytest.approx(3.6, rel=0.01)
    assert trip.grade == pytest.approx(0.01)


def test_vecto_holds_a_rows_grade_until_the_next(written):
    cycle = "<s>,<v>,<grad>,<stop>\n0,0,0,2\n1,36,0,0\n900,36,5,0\n1000,36,0,0\n2000,0,0,2\n"
    (trip,) = pydcg.read_trips(written(cycle, "a.vdri"))
    assert np.trapezoid(trip.grade * trip.speed / 3.6) == pytest.approx(5, rel=0.01)


@pytest.mark.parametrize("gap", [0, 1])
def test_vecto_takes_consecutive_stop_rows_for_one_stop(written, gap):
    rows = [(0, 0, 1), (gap, 0, 1), (2, 36, 0), (1000, 0, 20), (1000 + gap, 0, 10), (1002, 36, 0)]
    rows += [(2000 - gap, 0, 1), (2000, 0, 1)]
    cycle = "<s>,<v>,<stop>\n" + "".join(f"{s},{v},{stop}\n" for s, v, stop in rows)
    (trip,) = pydcg.read_trips(written(cycle, "a.vdri"))
    assert trip.distance == pytest.approx(2, rel=1e-3)
    assert np.count_nonzero(np.diff(trip.speed == 0)) == 4
    assert np.count_nonzero(trip.speed[5:-5] == 0) == pytest.approx(30, abs=1)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("0,0,0,2\n500,0,0,2\n501,50,0,0\n900,0,0,2", "a speed of zero"),
        ("0,0,0,2\n1,50,,0\n900,0,1,2", "column <grad>"),
        ("0,0,0,2\n950,50,0,0\n900,0,0,2", "must rise"),
    ],
)
def test_vecto_rows_that_cannot_be_driven_are_refused(written, rows, message):
    with pytest.raises(pydcg.InputError, match=message):
        pydcg.read_trips(written(f"<s>,<v>,<grad>,<stop>\n{rows}\n", "a.vdri"))


def test_nedc_by_its_corners(written):
    lengths = [11, 4, 8, 5, 21, 12, 24, 11, 21, 26, 12, 8, 13, 12, 7] * 4
    lengths += [20, 41, 50, 8, 69, 13, 50, 35, 30, 20, 10, 16, 8, 10, 20]
    speeds = [0, 15, 15, 0, 0, 32, 32, 0, 0, 50, 50, 35, 35, 0, 0] * 4
    speeds += [0, 70, 70, 50, 50, 70, 70, 100, 100, 120, 120, 80, 50, 0, 0]
    rows = "".join(f"{t},{v}\n" for t, v in zip(np.cumsum(lengths), speeds, strict=True))
    (trip,) = pydcg.read_trips(written(f"time,kph\n0,0\n{rows}"))
    assert trip.distance == pytest.approx(11, rel=0.01) and not trip.bridged.any()


def test_an_advisor_cycle_beside_its_other_matrices(tmp_path):
    others = dict.fromkeys(("vc_key_on", "cyc_grade"), np.c_[TIME, TIME * 0 + 1])
    mat.write_mat(tmp_path / "a.mat", {"cyc_mph": np.c_[TIME, SPEED / 1.609344], **others})
    assert_is_the_trip(tmp_path / "a.mat")


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.fit", "\x0e\x10", "Garmin FIT"),
        ("a.tcx", "<?xml", "TCX"),
        ("a.asc", "date Sat Mar 1 2025\r\nbase hex  timestamps absolute\r\n", "DBC file with dbc"),
        ("a.log", "(1700000000.123456) can0 123#00\n", "DBC file with dbc"),
        ("a.json", '[{"time": 0, "speed": 0}]', "JSON"),
        ("a.xml", "<?xml ?>\n<fcd-export>", "xml2csv"),
        ("a.csv", "PK\3\4", "ZIP"),
        ("a.csv", "<!DOCTYPE html>", "web page"),
    ],
)
def test_other_formats_are_named(written, name, content, kind):
    with pytest.raises(pydcg.InputError, match=kind):
        pydcg.read_trips(written(content, name))


def test_too_many_rows_or_bytes_are_refused(tmp_path, monkeypatch):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"t,kph\n" + b"1,1\n" * 10**4))
    monkeypatch.setattr("pydcg.cleaning.log.MAX_SAMPLES", 9000)
    with pytest.raises(pydcg.InputError, match="over 9,000 samples"):
        pydcg.read_trips(tmp_path)
    monkeypatch.setattr(text, "MAX_BYTES", 20_000)
    with pytest.raises(pydcg.FileError, match="split it"):
        pydcg.read_trips(tmp_path)


def test_marks_between_thousands_in_the_first_rows_are_no_decimal_commas(written):
    rows = (f"{1000 * int(t):,}\t{v:.0f}" for t, v in zip(TIME + 1, SPEED, strict=True))
    (trip,) = pydcg.read_trips(written("\n".join(["time [ms]\tspeed_kmh", *rows])))
    assert trip.distance == pytest.approx(SPEED.sum() / 3600, rel=0.01)


HOSTILE = """
import contextlib, pathlib, warnings, pydcg
warnings.simplefilter("ignore")
path = pathlib.Path("log.csv")
for piece in ("1", " ", "1 ", "1,", "1.", ",000", "a", "[", "1:", "aB", "速度", "$GPRMC,"):
    long = piece * (200_000 // len(piece)) + "!"
    for text in (
        f"t;{long}\\n0;0\\n1;1",
        f"{long}\\n0 0\\n1 1",
        f"t;kph\\n0;{long}\\n1;1",
        "t;kph\\n" + "0:00:00;0\\n" * 400 + f"{long};{long}\\n" * 3,
        "t;kph\\n" + "1/2/2025 0:00:00;0\\n" * 400 + f"{long};{long}\\n",
    ):
        path.write_text(text, "utf-8")
        with contextlib.suppress(pydcg.Error):
            pydcg.read_trips(path)
    with contextlib.suppress(pydcg.Error):
        pydcg.read_trips(path, speed=long, time=long, group=long)
    with contextlib.suppress(pydcg.Error):
        pydcg.read_trips(path, rules=long)
"""


def test_long_cells_and_headers_do_not_hang_a_pattern(tmp_path):
    """A pattern that is quadratic in these would take hours."""
    (tmp_path / "hostile.py").write_text(HOSTILE, "utf-8")
    assert subprocess.run([sys.executable, "hostile.py"], cwd=tmp_path, timeout=150).returncode == 0
