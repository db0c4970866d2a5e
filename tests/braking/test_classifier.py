import re
import sys

import numpy as np
import pytest
from scipy.signal import lfilter
from sklearn.base import clone
from support import ROOT

import pydcg
from pydcg import braking
from pydcg.api.companions.braking import classify_log


def drivers(seeds, classes=2):
    return [braking.simulate(60, classes, seed).labelled() for seed in seeds]


def together(labelled):
    return braking.pooled([events for events, _ in labelled]), np.hstack([y for _, y in labelled])


@pytest.mark.parametrize("classes", [2, 3])
def test_half_the_errors_of_a_tuned_threshold_on_unseen_simulated_drivers(classes):
    training, unseen = (
        together(drivers(range(100, 115), classes)),
        drivers(range(200, 220), classes),
    )
    own, rule = (
        1 - np.mean([model.fit(*training).score(*driver) for driver in unseen])
        for model in (braking.Classifier(classes), braking.ThresholdRule(classes))
    )
    assert 2 * own <= rule < 0.2


def test_refitting_to_one_driver_needs_no_labels():
    ((events, labels),) = drivers([5], 3)
    assert clone(braking.Classifier(3)).fit(events).score(events, labels) > 0.95


def test_an_event_beyond_the_radius_is_unknown():
    ((events, labels),) = drivers([5])
    model = braking.Classifier(adapt=False).fit(events, labels)
    windows = np.vstack([events.windows[:45], events.windows[45:] * 30])
    with pytest.warns(pydcg.DataWarning, match=r"^25 % of the braking events \(15 of 60\)"):
        assert set(model.predict(events._replace(windows=windows))[45:]) == {"unknown"}


@pytest.mark.parametrize(
    ("change", "stays_right"),
    [
        (np.round, True),
        (lambda pedal: pedal + np.random.default_rng(0).normal(0, 0.3, pedal.size), True),
        (lambda pedal: lfilter([0.2], [1, -0.8], pedal), True),
        (lambda pedal: 10 * np.round(pedal / 10), False),
        (lambda pedal: pedal + np.random.default_rng(0).normal(0, 2, pedal.size), False),
        (lambda pedal: pedal[::10].repeat(10), False),
    ],
)
def test_another_sensor_leaves_the_answers_right_or_unknown(change, stays_right):
    model = braking.Classifier(3).fit(*together(drivers(range(10), 3)))
    driver = braking.simulate(60, 3, seed=200)
    events = model.events(change(driver.pedal))
    found = np.array(list(map(model.monitor().decide, events.windows)))
    is_right = found == driver.intentions[events.starts // 400]
    assert np.mean(is_right if stays_right else is_right | (found == "unknown")) > 0.95


def test_a_gentler_drivers_small_events_are_not_taken_for_noise():
    model = braking.Classifier().fit(braking.find_events(braking.simulate(seed=1).pedal, 0.01))
    gentler = model.events(braking.simulate(10, seed=1).pedal)
    assert "unknown" not in model.predict(gentler)


def test_events_at_another_sample_time_are_refused():
    ((events, _),) = drivers([5])
    with pytest.raises(pydcg.InputError, match="another window or rate"):
        braking.Classifier().fit(events).predict(events._replace(ts=0.02))


def test_a_drivers_usual_braking_is_seldom_unknown():
    intentions = []
    for events, _ in drivers(range(300, 330)):
        first, later = (events._replace(windows=part) for part in np.split(events.windows, 2))
        intentions += map(braking.Classifier().fit(first).monitor().decide, later.windows)
    # Without a margin, the farthest of 15 events in a class is passed by one in 16 later ones.
    assert intentions.count("unknown") / len(intentions) < 0.5 / 16


@pytest.mark.parametrize("features", ["motion", "entropy"])
def test_sample_by_sample_and_after_a_save(features, tmp_path):
    model = braking.Classifier(2, features).fit(*together(drivers(range(3))))
    pydcg.save_model(model, tmp_path / "model.mat")
    pedal = braking.simulate(15, seed=9).pedal
    monitor, events = pydcg.load_model(tmp_path / "model.mat").monitor(), model.events(pedal)
    decisions = {k: found for k, value in enumerate(pedal) if (found := monitor.step(value))}
    assert decisions == dict(zip(events.starts + 50, model.predict(events), strict=True))
    assert len(decisions) == 15


def test_bad_use():
    ((events, labels),) = drivers([5])
    with pytest.raises(pydcg.InputError, match="call fit first"):
        braking.Classifier().predict(events)
    with pytest.raises(pydcg.InputError, match="one label for each"):
        braking.Classifier().fit(events, labels[1:])
    for model in (braking.Classifier(), braking.ThresholdRule()):
        with pytest.raises(pydcg.InputError, match="one label for each"):
            model.fit(events, labels).score(events, labels[:1])
    with pytest.raises(pydcg.InputError, match="0 braking events"):
        braking.Classifier().fit(braking.find_events(np.zeros(99), 0.01))


def test_the_commands_and_the_wrappers(command, octave):
    assert "(simulated)" in command("braking", "simulate", "--seed", 5)
    command("braking", "train", "simulated_pedal.csv", "--pedal", 2)
    printed = command(
        "braking", "classify", "braking.mat", "simulated_pedal.csv", "--pedal", 2, "--plot", "b.png"
    )
    found = [line.split()[1] for line in printed.splitlines() if line.strip()[:1].isdigit()]
    assert np.mean(np.array(found) == braking.simulate(seed=5).intentions) > 0.95
    in_octave = octave(
        """
        pedal = dlmread('simulated_pedal.csv', ',', 1, 1);
        events = pydcg.classifyBraking(pydcg.trainBraking(pedal, 0.01), pedal);
        printf('%s ', events.intention{:});
        """,
        OCTAVE_PATH=str(ROOT / "matlab"),
        PYDCG_PYTHON=sys.executable,
    )
    assert in_octave.split() == found


def test_the_commands_offer_only_reading_options_that_act(command):
    command("braking", "simulate", "--seed", 5, "-o", "pedal.csv")
    command("braking", "train", "pedal.csv", "--pedal", 2, "--time", 1, "--ts", 0.02)
    assert pydcg.load_model("braking.mat").ts_ == 0.02
    for verb in ("braking train", "braking classify", "estimation train", "estimation run"):
        offered = set(re.findall(r"--(\w+)", command(*verb.split(), "--help")))
        assert offered & {"speed", "time", "unit", "ts", "group", "rules"} == {
            "time",
            "ts",
            "group",
        }


def test_events_keep_their_time_across_a_gap_and_drivers_stay_apart(command, tmp_path):
    pedal = pydcg.braking.simulate(seed=5).pedal
    time = np.arange(pedal.size) / 100
    later = np.append(time, time + 5000)
    np.savetxt(tmp_path / "gap.csv", np.c_[later, np.tile(pedal, 2)], "%.3f", ",", header="t,x")
    command("braking", "train", "gap.csv", "--pedal", "x")
    model = pydcg.load_model("braking.mat")
    starts = model.events(pedal.round(3)).starts / 100
    found = classify_log(model, tmp_path / "gap.csv", "x")
    assert [start for start, _ in found] == pytest.approx([*starts, *(starts + 5000)], abs=0.011)
    rows = np.c_[np.tile(time, 2), np.append(pedal, pedal[::-1]), later >= 5000]
    np.savetxt(tmp_path / "two.csv", rows, "%.3f", ",", header="t,x,who")
    with pytest.raises(pydcg.InputError, match="holds 2 vehicles"):
        classify_log(model, tmp_path / "two.csv", "x", group="who")


def test_a_real_run(command, shared):
    log = shared / "data/braking/race_run1.csv"
    command("braking", "train", log, "--pedal", "brake_pressure")
    printed = command("braking", "classify", "braking.mat", log, "--pedal", "brake_pressure")
    assert min(printed.count("gentle"), printed.count("moderate")) >= 3
