"""Roads through Python, the command and the toolbox."""

import shutil

import pytest
from random_roads import logged_speeding, misses, random_road, write_table
from support import FIXTURES, same_cycles

import pydcg
from pydcg._core.snippets import matlab_call, python_call
from pydcg.api.generating import settings_of


@pytest.fixture
def line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(FIXTURES / "bus_line.csv", "line.csv")
    return pydcg.read_road("line.csv")


def test_the_command_writes_a_road_and_checks_drives_against_it(line, command):
    printed = command("road", "line.csv", "--round-trip", "--layover", 60, "-o", "round.csv")
    assert "14.2" in printed and len(pydcg.read_road("round.csv").stops) == 2 * 13 + 1
    assert "is read by this job" in command("road", "line.csv", "-o", "line.csv", "--force", code=1)
    over_its_road = "generate", "--route", "line.csv", "-o", "line.csv", "--force"
    assert "is read by this job" in command(*over_its_road, code=1)
    command("road", "udds", "-o", "udds_road.csv", "--drives", "udds", "--plot", "udds.png")
    assert "Wait at the stop" in command("check", "udds", "--road", "udds_road.csv")
    assert "FAILED" in command("check", "udds", "--road", "line.csv", code=3)
    assert "leave out rde" in command("check", "udds", "--road", "line.csv", "--rde", code=1)
    assert "leave out measured" in command("check", "udds", "--measured", code=1)


def test_a_plot_shows_each_drive_over_its_distance(line, hilly):
    speeds, hills = pydcg.plot_road(line, hilly[:3]).axes
    ends = [drawn.get_xdata()[-1] for drawn in speeds.lines[:3]]
    assert ends == pytest.approx([trip.distance for trip in hilly[:3]])
    labels = [text.get_text() for text in speeds.get_legend().get_texts()]
    assert labels == ["Drives", "Limit", "Stop", "Possible stop"]
    assert hills.lines[-1].get_ydata()[-1] == pytest.approx(56 - 12)
    assert len(pydcg.plot_road([(50, 2)]).axes) == 1


def test_the_toolbox_reads_edits_and_saves_a_road(line, toolbox):
    toolbox("""
        road = pydcg.readRoad('line.csv', 'reverse', true);
        assert(road.distance(end) == 7100 && isequal(size(road.stops), [13 4]));
        road.limit(:) = 40;
        road.stops = road.stops(1, :);
        pydcg.saveRoad(road, 'edited.csv');
        save -v7 road.mat road
    """)
    for road in map(pydcg.read_road, ("edited.csv", "road.mat")):
        assert (set(road.limit), road.climb) == ({40}, pytest.approx(-44))
        assert road.stops.tolist() == [[680, 10, 25, 0.8]]


@pytest.mark.parametrize("has_limits", [False, True])
def test_exported_drives_keep_to_random_roads(has_limits, trips, hilly, tmp_path):
    logs = hilly if has_limits else trips
    tpm, speeding = pydcg.fit(logs), logged_speeding(logs)
    for seed in range(25):
        write_table(rows := random_road(seed, longest=8000), table := tmp_path / "road.csv")
        (drive,) = pydcg.generate(tpm, seed=seed, route=table)
        (file,) = pydcg.export(drive, tmp_path / "drive.csv", "fastsim")
        assert max(misses(file, rows, speeding).values()) <= 0, seed
        assert pydcg.check_road(drive, table, tpm).passed, seed


def test_a_saved_cycle_keeps_its_road_and_is_made_again(line, command, toolbox):
    cycles = pydcg.generate("urban", 2, seed=1, route="line.csv")
    command("generate", "urban", "-n", 2, "--seed", 1, "--route", "line.csv", "-o", "drives.mat")
    loaded = pydcg.load_cycles("drives.mat")
    assert same_cycles(loaded, cycles) and loaded[0].settings["route"] == line
    settings = settings_of(loaded)
    assert same_cycles(eval(python_call("generate", ["'urban'"], settings)), cycles)
    toolbox(
        f"again = {matlab_call('generate', [repr('urban')], settings)} save -v7 again.mat again"
    )
    assert same_cycles(pydcg.load_cycles("again.mat"), cycles)


def test_cycles_of_one_road_are_plotted_over_its_distance(line):
    figure = pydcg.plot(pydcg.generate("urban", 2, seed=1, route=line))
    assert figure.axes[-1].get_xlabel() == "Distance [km]"
