"""Roads from tables by distance, as people save them."""

import math

import numpy as np
import pandas as pd
import pytest

import pydcg
from pydcg import Road

LINE = """distance [m],speed limit [km/h],altitude [m],stop [s]
0,50,10.5,
400,50,18.5,20
1000,30,12.5,
1250,30,12.5,35
2000,30,20,
"""
EXPECTED = Road(
    [0, 400, 1000, 1250, 2000],
    [50, 50, 30, 30],
    grade=[0.02, -0.01, 0, 0.01],
    stops=[[400, 20, 20, 1], [1250, 35, 35, 1]],
    name="line.csv",
)


@pytest.fixture
def read(tmp_path):
    def from_text(text, name="line.csv", **options):
        (tmp_path / name).write_text(text, "utf-8")
        return pydcg.read_road(tmp_path / name, **options)

    return from_text


@pytest.mark.parametrize(
    "text",
    [
        LINE,
        "Line 7, towards the harbour\n\n" + LINE + ",,,\n",
        LINE.replace(",", ";").replace(".", ","),
        "km;Tempolimit (km/h);Höhe (m);Haltezeit (s);Haltestelle\n0;50;10,5;;Depot\n"
        "0,4;;18,5;20;Markt\n1;30;12,5;;\n1,25;;12,5;35;Schule\n2;;20;;Hafen\n",
        "Distance_m,Limit_kph,Grade_pct,Stop,Dwell time (s)\n0,50,2,,0\n400,50,-1,Market,20\n"
        "1000,30,0,,0\n1250,30,1,School,35\n2000,0,0,,0\n",
        "s\tv max\tgrade\tmin wait\n[m]\t[km/h]\t[‰]\t[s]\n0\t50\t20\n400\t50\t-10\t20\n"
        "1000\t30\t0\n1250\t30\t10\t35\n2000\t30\t0\n",
        "distance,limit,elevation,wait\n0 m,50 km/h,10.5 m,\n400 m,,18.5 m,20 s\n"
        "1000 m,30 km/h,12.5 m,-\n1250 m,,12.5 m,35 s\n2000 m,,20 m,\n",
    ],
)
def test_each_layout_gives_the_same_road(text, read):
    assert read(text) == EXPECTED


def test_a_frame_and_a_sheet_give_it_too(read, tmp_path):
    read(LINE)
    frame = pd.read_csv(tmp_path / "line.csv")
    frame.to_excel(tmp_path / "line.xlsx", index=False)
    for source in (frame, frame.set_index("distance [m]"), tmp_path / "line.xlsx"):
        assert Road.from_dict(pydcg.read_road(source).as_dict() | {"name": "line.csv"}) == EXPECTED


def test_units_are_converted(read):
    road = read("distance [mi],limit [mph],altitude [ft],stop [min]\n0,30,0,\n1,60,,0.5\n2,,100,\n")
    assert road.distance == pytest.approx([0, 1609.344, 3218.688])
    assert road.limit == pytest.approx([48.28032, 96.56064])
    assert road.climb == pytest.approx(30.48)
    assert road.stops[0] == pytest.approx([1609.344, 30, 30, 1])


@pytest.mark.parametrize(
    "columns",
    [
        "stop [s],chance\n0,,\n300,10-40,0.5\n600,20,\n900,,",
        "wait [s],probability\n0,,\n300,10 to 40,50%\n600,20,100%\n900,,",
        "wait min [s],wait max [s],stop chance [%]\n0,,,\n300,10,40,50\n600,20,,\n900,,,",
    ],
)
def test_a_stop_may_have_a_range_of_waits_and_a_chance(columns, read):
    assert read("distance [m]," + columns).stops.tolist() == [[300, 10, 40, 0.5], [600, 20, 20, 1]]


def test_a_limit_may_end(read):
    text = "distance [km],limit [km/h]\n0,100\n5,None\n9,120\n12,\n"
    assert read(text).limit.tolist() == [100, math.inf, 120]
    assert read(text, limit=130).limit.tolist() == [100, 130, 120]


def test_whole_metres_of_altitude_on_close_rows_make_no_steps(read):
    places = np.arange(0, 3001, 10)
    rows = "".join(f"{x},{round(0.02 * x)}\n" for x in places)
    road = read("distance [m],altitude [m]\n" + rows)
    assert road.climb == pytest.approx(60) and np.abs(road.grade - 0.02).max() < 0.005


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("distance [m]", "distance", r"'distance' states no unit; add \[m\] or"),
        ("distance [m]", "length [m]", "none of its columns .* is a distance"),
        ("distance [m]", "distance [100 m]", "has a scaled unit"),
        ("[km/h]", "", "'speed limit' states no unit"),
        ("stop [s]", "stop", "'stop' states no unit"),
        ("altitude [m]", "limit [mph]", "each give the limit"),
        ("1250,", "900,", "falls from 1000 to 900 m"),
        ("1250,", ",", "the row after 1000 m has no distance"),
        (",35", ",0:35", "holds '0:35'; write a wait such as 20 or 20-40"),
        (",35", ",40-20", "longest wait at 1250 m is 20"),
        (",35", ",1 min", "holds values in min and s"),
        ("1000,30", "1000,slow", "holds 'slow'"),
        ("1000,30", "1000,0", "speed limit at 1000 m is 0"),
        ("18.5", "1850", "grade at 0 m"),
        ("2000,", "9000000,", "9,000 km, over the limit"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(old, new, message, read):
    with pytest.raises(pydcg.InputError, match=f"Cannot read the road in line.csv: .*{message}"):
        read(LINE.replace(old, new))


def test_a_grade_must_agree_with_the_altitude(read):
    text = "distance [m],altitude [m],grade [%]\n0,0,{}\n1000,30,0\n2000,30,\n"
    assert read(text.format(2.9)).climb == pytest.approx(30)
    with pytest.raises(pydcg.InputError, match="grade and its altitude differ"):
        read(text.format(0.03))


def test_nothing_is_left_out_unsaid(read):
    with pytest.warns(pydcg.DataWarning, match="'passengers' was left out"):
        read("distance [m],passengers\n0,12\n500,30\n")
    with pytest.warns(pydcg.DataWarning, match="begins at 600 m"):
        assert read("distance [m],stop [s]\n600,20\n1500,20\n").length == 900
    for option in ({"sideways_acceleration": 1}, {"layover": 60}, {"limit": 50}, {"speed": "v"}):
        with pytest.raises(pydcg.InputError, match=f"leave out {next(iter(option))}"):
            read(LINE, **option)


def test_a_road_is_reversed_repeated_and_driven_back(read):
    assert read(LINE, reverse=True) == EXPECTED.reversed()
    assert read(LINE, repeat=3) == EXPECTED.repeated(3)
    shift = read(LINE, round_trip=True, repeat=2, layover=300)
    assert (shift.length, shift.climb) == (8000, pytest.approx(0))
    assert shift.stops[:5, 0].tolist() == [400, 1250, 2000, 2750, 3600]
    assert shift.stops[shift.stops[:, 1] == 300, 0].tolist() == [2000, 4000, 6000]
    assert [2000, 0, 0, 1] in read(LINE, round_trip=True).stops.tolist()


@pytest.mark.parametrize("name", ["saved.csv", "saved.xlsx"])
def test_a_saved_road_is_read_again(name, tmp_path):
    stops = [[0, 5, 5, 1], [123456.7, 0, 40, 0.25], [1_500_000, 60, 60, 1]]
    edges = [0, 0.125, 1_000_000.5, 1_500_000]
    road = Road(edges, [50, math.inf, 80], [math.inf, 33.3, math.inf], [0, 0.0123, -0.02], stops)
    pydcg.save_road(road, tmp_path / name)
    assert pydcg.read_road(tmp_path / name) == Road.from_dict(road.as_dict() | {"name": name})


def test_a_vecto_cycle_by_distance_is_a_road(read):
    text = "<s>,<v>,<grad>,<stop>\n0,0,0,2\n1,50,1,0\n500,0,1,30\n501,70,-2,0\n1500,0,0,2\n"
    road = read(text, "haul.vdri")
    assert road.stops[:, :2].tolist() == [[0, 2], [500, 30], [1500, 2]]
    assert road.limit[road.section_at([250, 1000])].tolist() == [50, 70]
    assert road.climb == pytest.approx(500 * 0.01 - 999 * 0.02)


def test_legs_are_a_road():
    for legs in ("50:5,120:30", [(50, 5), (120, 30)], {50: 5, 120: 30}):
        assert pydcg.read_road(legs) == Road([0, 5000, 35000], [50, 120])


def test_the_bus_line(shared):
    road = pydcg.read_road(shared / "data/roads/bus_line.csv")
    assert (road.length, len(road.stops), road.climb) == (9190, 19, pytest.approx(17.2))
