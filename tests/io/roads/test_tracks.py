"""Roads from planned tracks. The bends are circles, so their speeds follow from v² = a r."""

import pickle

import numpy as np
import pandas as pd
import pytest

import pydcg

DEGREE = 111_195.0  # Of latitude [m].


def bend(radius, spacing, turn=np.pi / 2, straight=600):
    """Points east + i·north [m] on a straight, a left bend and another straight."""
    way = np.linspace(0, radius * turn, max(round(radius * turn / spacing), 1) + 1)
    arc = radius * 1j * (1 - np.exp(1j * way / radius))
    line = np.arange(spacing, straight + 1, spacing)
    return np.concatenate([-line[::-1], arc, arc[-1] + line * np.exp(1j * turn)])


def degrees(points):
    latitude = 57 + points.imag / DEGREE
    return latitude, 12 + points.real / DEGREE / np.cos(np.radians(57))


@pytest.fixture
def read(tmp_path):
    def from_points(*lines, tag="trkpt", inside=lambda k: "", decimals=7, **options):
        opening, closing = {
            "trkpt": ("<trk><trkseg>", "</trkseg></trk>"),
            "rtept": ("<rte>", "</rte>"),
        }[tag]
        text = '<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1">'
        for line in lines:
            text += opening
            for k, (north, east) in enumerate(np.round(degrees(line), decimals).T):
                text += f'<{tag} lat="{north}" lon="{east}">{inside(k)}</{tag}>'
            text += closing
        (tmp_path / "plan.gpx").write_text(text + "</gpx>")
        return pydcg.read_road(tmp_path / "plan.gpx", **options)

    return from_points


@pytest.mark.parametrize(
    ("radius", "spacing"), [(25, 2), (25, 10), (100, 5), (100, 30), (500, 10), (500, 100)]
)
def test_a_bend_allows_the_same_speed_at_any_spacing_of_points(radius, spacing, read):
    road = read(bend(radius, spacing), sideways_acceleration=1.5)
    assert road.length == pytest.approx(1200 + radius * np.pi / 2, rel=0.005)
    inside = 600 + np.linspace(0.02, 0.98, 50) * radius * np.pi / 2
    speeds = road.bend_speed[road.section_at(inside)]
    assert speeds == pytest.approx(3.6 * np.sqrt(1.5 * radius), rel=0.03)
    beside = max(2 * spacing, 8 * np.sqrt(radius))
    straight = np.linspace(0, 600 - beside, 50)
    assert np.isinf(road.bend_speed[road.section_at([straight, road.length - straight])]).all()


def test_rounded_positions_make_no_bends(read):
    straight = np.arange(0, 3000, 3) * np.exp(0.4j)
    assert np.isinf(read(straight, decimals=5).bend_speed).all()


def test_a_street_corner_drawn_as_one_point_is_slow_and_short(read):
    road = read(np.array([-400, 0, 400j]), tag="rtept")
    assert 10 < road.bend_speed.min() < 20
    assert 10 <= np.diff(road.distance)[np.isfinite(road.bend_speed)].sum() <= 40


def test_a_turn_on_the_spot_is_taken_at_walking_pace(read):
    assert read(np.array([0, 400, 400, 0j])).bend_speed.min() == 5


def test_rough_altitudes_give_smooth_hills_and_the_whole_climb(read):
    noise = np.append(0, np.random.default_rng(1).normal(0, 1, 199)).tolist() + [0]  # noqa: RUF005
    road = read(np.arange(201) * 20 + 0j, inside=lambda k: f"<ele>{0.8 * k + noise[k]}</ele>")
    assert road.climb == pytest.approx(160) and np.abs(road.grade - 0.04).max() < 0.025


def test_a_road_keeps_no_positions(read):
    stored = pickle.loads(pickle.dumps(read(bend(50, 10))))
    assert stored.as_dict().keys() == {"distance", "limit", "bend_speed", "grade", "stops", "name"}
    assert stored.grade is None


def test_times_make_a_track_a_drive_unless_it_is_said_to_be_planned(read):
    def time(k):
        return f"<time>2024-03-01T07:{k // 60:02}:{k % 60:02}Z</time>"

    assert np.isinf(read(bend(50, 10), inside=time).bend_speed).all()
    assert read(bend(50, 10), inside=time, planned=True) == read(bend(50, 10))
    with pytest.raises(pydcg.InputError, match="unless it is read as planned"):
        read(bend(50, 10), inside=time, sideways_acceleration=1)


def test_a_table_of_positions_is_a_track(read):
    points = bend(50, 10)
    frame = pd.DataFrame(dict(zip(["lat", "lon"], degrees(points), strict=True)))
    frame["speed limit [km/h]"] = 70
    road = pydcg.read_road(frame)
    assert road.bend_speed.min() == pytest.approx(36, rel=0.02) and set(road.limit) == {70}


def test_tracks_must_join_and_show_a_road(read):
    line = bend(50, 10)
    assert read(line[:60], line[59:]).length == pytest.approx(read(line).length)
    with pytest.raises(pydcg.InputError, match="2 tracks, and one begins 410 m from"):
        read(line[:10], line[50:])
    with pytest.raises(pydcg.InputError, match="no two different positions"):
        read(line[:1])
    with pytest.warns(pydcg.DataWarning, match="5.0 km apart"):
        read(np.array([0, 5000, 5000 + 5000j]), tag="rtept")


def test_the_pass_road(shared):
    road = pydcg.read_road(shared / "data/roads/hairpins.gpx")
    assert road.length == pytest.approx(4671, abs=10)
    assert road.grade == pytest.approx(0.06, abs=0.001)
    is_hairpin = road.bend_speed < 26
    assert np.count_nonzero(np.diff(is_hairpin, prepend=False) & is_hairpin) == 6
    assert road.bend_speed.min() == pytest.approx(3.6 * np.sqrt(2 * 25), rel=0.02)
