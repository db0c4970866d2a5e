import dataclasses
import re

import numpy as np
import pytest

import pydcg
from pydcg import figures
from pydcg.figures.style import new_figure

HOSTILE = "<script>alert(1)</script> $\\x$ 'a'\n;b"


@pytest.fixture
def ax():
    return new_figure(4).add_subplot()


def test_the_speed_plot_shows_the_trace_with_units(cycles, ax):
    figures.plot_speed(cycles[0], ax)
    assert np.array_equal(ax.lines[0].get_ydata(), cycles[0].speed)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Time [s]", "Speed [km/h]")


def test_the_safd_holds_all_the_time(tpm, trips, ax):
    shares = figures.plot_safd(tpm, ax).collections[0].get_array()
    assert shares.sum() == pytest.approx(100)
    at_rest = np.mean(np.hstack([trip.speed for trip in trips]) < 10)
    assert shares[:, 0].sum() == pytest.approx(100 * at_rest, rel=0.03)


def test_a_tpm_without_counts_has_its_trips_safd(tpm):
    chain = dataclasses.replace(tpm.chain, weight=tpm.chain.probability)
    uncounted = dataclasses.replace(tpm, chain=chain, counted=False)
    assert uncounted.occupancy == pytest.approx(tpm.occupancy, abs=2e-3)


def test_the_regression_plot_has_the_fit_of_least_squares(tpm, ax):
    predicted, mtf = figures.plot_regression(tpm, ax=ax).lines[-1].get_data()
    design = np.column_stack([mtf * 0 + 1, *map(tpm.of_trips, tpm.representative("regression"))])
    assert predicted == pytest.approx(design @ np.linalg.lstsq(design, mtf)[0])


def test_the_dendrogram_marks_the_representatives(tpm, ax):
    labels = figures.plot_dendrogram(tpm, ax=ax).get_xticklabels()
    bold = {label.get_text() for label in labels if label.get_weight() == "bold"}
    assert bold == set(tpm.selection().variables)
    # With few trips, cycles are validated on these two as well, which no cluster chose.
    assert set(tpm.representative()) - bold == {"meanVelocity", "drivingTime"}


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_generate_draws_a_picture(command, tmp_path, suffix, start):
    command("generate", "urban", "-n", 8 if suffix == "png" else 1, "--plot", f"c.{suffix}")
    assert (tmp_path / f"c.{suffix}").read_bytes().startswith(start)


def test_a_wrong_picture_name_is_refused_before_any_work(command, tmp_path):
    assert "must end in .png" in command("generate", "--plot", "c.bmp", code=1)
    assert not any(tmp_path.iterdir())


def test_the_report_is_self_contained_and_names_stay_text(command, tpm, tmp_path):
    pydcg.save_tpm(dataclasses.replace(tpm, name=HOSTILE), "mine.mat")
    command("report", "mine.mat", "--seed", 3, "-n", 2)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    assert "seed=3" in page
    assert re.findall(r'(?:src|href)="(\w+):', page) == ["data"] * 8


def test_saved_cycles_are_reported_against_their_own_tpm(command, tpm, tmp_path):
    pydcg.export(pydcg.generate("urban", 8, seed=1)[5:8], "urban.mat")
    command("report", "--cycles", "urban.mat")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Driving cycles: urban" in page and "n=3," in page and "number=6" in page
    pydcg.export(pydcg.generate(tpm), "own.mat")
    assert "come from 'invented'" in command("report", "--cycles", "own.mat", "--force", code=1)


def test_notebook_summaries(tpm, cycles):
    assert "60 (" in tpm._repr_html_()
    assert "<script" not in dataclasses.replace(tpm, name=HOSTILE)._repr_html_()
    assert "velocitySTD" in cycles[0]._repr_html_()


def test_compare_finds_a_generated_cycle_where_it_was_validated(cycles):
    (result,) = pydcg.compare(cycles[0], "urban")
    assert result.validation["velocitySTD"].percentile == pytest.approx(
        cycles[0].validation["velocitySTD"].percentile, abs=3
    )


def test_compare_wltc(command, shared, tmp_path):
    printed = command(
        "compare", shared / "data/standard/wltc_3b.csv", "--tpm", "mixed", "--plot", "w.svg"
    )
    assert re.search(r"drivingTime +s +1800 ", printed)
    assert re.search(r"drivingDistance +km +23.27 ", printed)
    assert (tmp_path / "w.svg").exists()
