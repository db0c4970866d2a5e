import sys

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from sklearn.base import clone
from sklearn.decomposition import KernelPCA
from support import ROOT

import pydcg
from pydcg.estimation import Chassis, KalmanFilter, SoftSensor, elman, lane_change
from pydcg.estimation.dynamics import motion
from pydcg.estimation.lane_change import INPUTS, TARGETS, TS, lane_centre
from pydcg.estimation.reduction import KernelPca, outliers, whitening
from pydcg.io import mat


def run(speed, seed=0):
    table = lane_change(speed, seed=seed)
    return [np.column_stack([table[name] for name in names]) for names in (INPUTS, TARGETS)]


def rmse(estimates, truth):
    return np.sqrt(np.square(estimates - truth).mean(axis=0))


@pytest.fixture(scope="module")
def sensor():
    inputs, targets = zip(*(run(v, v + k) for v in (60, 80, 100) for k in range(4)), strict=True)
    model = clone(SoftSensor(TS, hidden=12, updates=1200, seed=1))
    return model.fit(np.vstack(inputs), np.vstack(targets), [len(rows) for rows in inputs])


def test_gradients_agree_with_finite_differences():
    rng = np.random.default_rng(0)
    weights = elman.Weights(rng.normal(size=(8, 4)) / 2, rng.normal(size=(5, 2)), rng.random(4))
    data = rng.normal(size=(30, 3)), rng.normal(size=(30, 2)), rng.random(30)
    context, gradient = rng.normal(size=4), np.zeros(weights.flat().size)
    elman.add_gradients(weights, weights.viewing(gradient), *data, np.array([[2, 6, 25]]), context)

    def loss(flat):
        errors = elman.run(weights.viewing(flat), data[0][2:25], context.copy()) - data[1][2:25]
        return (np.square(errors).sum(axis=1) * data[2][2:25])[4:].sum() / 2

    nudges = 1e-6 * np.eye(gradient.size)
    numeric = [
        (loss(weights.flat() + nudge) - loss(weights.flat() - nudge)) / 2e-6 for nudge in nudges
    ]
    assert gradient == pytest.approx(numeric, rel=1e-5, abs=1e-6)


def test_the_model_settles_on_the_linear_steady_state():
    car, state = Chassis(), np.array([0, 0, 20.0])
    for _ in range(2000):
        state[:2] += 0.002 * motion(car, *state, 0.002, 0.0, 0.0)[:2]
    base = car.front + car.rear
    understeer = car.mass / base * (car.rear / car.front_stiffness - car.front / car.rear_stiffness)
    assert state[0] == pytest.approx(20 * 0.002 / (base + understeer * 20**2), rel=1e-3)


@pytest.mark.parametrize("speed", [60, 80])
def test_the_simulated_driver_follows_the_course(speed):
    table = lane_change(speed, seed=1)
    assert table["y_m"] == pytest.approx([lane_centre(x) for x in table["x_m"]], abs=1.0)
    assert np.diff(table["time_s"]) == pytest.approx(0.025)


def test_kernel_pca_agrees_with_scikit_learn_and_keeps_90_percent():
    rows = np.random.default_rng(0).normal(size=(150, 3)) * [1.5, 1, 0.5]
    own = KernelPca.fitted(rows, np.random.default_rng(0))(rows)
    peer = KernelPCA(kernel="rbf", gamma=1 / 6).fit_transform(rows)
    shares = np.cumsum(peer.var(axis=0)) / peer.var(axis=0).sum()
    assert own.shape[1] == np.argmax(shares >= 0.9) + 1
    assert np.abs(own) == pytest.approx(
        np.abs(peer[:, : own.shape[1]]) / peer[:, 0].std(ddof=1), abs=1e-3
    )


def test_whitening_raises_a_small_difference_and_leaves_the_rest():
    level, rate = np.random.default_rng(0).normal(size=(2, 5000))
    rows = np.c_[level + 0.02 * rate, level - 0.02 * rate, 0 * level]
    one, other, constant = (rows @ whitening(rows)).T
    assert np.std(one - other) / np.sqrt(2) == pytest.approx(0.3, rel=0.02)
    assert (one + other) / 2 == pytest.approx(level, abs=0.02)
    assert not constant.any()


def test_outliers_are_found():
    rows = np.hstack(run(80))
    rows[100, 2] += 8
    assert np.flatnonzero(outliers(rows)).tolist() == [100]


def test_a_sensor_says_which_rows_it_did_not_learn_from():
    inputs, truth = run(80)
    spikes = [50, 100, 150, 200]
    inputs[spikes, range(4)] += [1, 20, 20, 20]
    with pytest.warns(pydcg.DataWarning, match=f"^4 of {len(inputs)} rows"):
        assert SoftSensor(TS, updates=1).fit(inputs, truth).outliers_.tolist() == spikes


def test_the_kalman_filter_needs_both_targets_for_each_row():
    inputs, truth = run(80)
    for targets in (truth[1:], truth[:, 0], 0 * truth):
        with pytest.raises(pydcg.InputError, match="for each row"):
            KalmanFilter(TS).fit(inputs, targets)


def test_the_lane_change_at_a_speed_not_trained_on(sensor):
    inputs, truth = run(70)
    for estimates in (sensor.tracker().advance(inputs), KalmanFilter(TS).predict(inputs)):
        assert np.all(rmse(estimates, truth) < [np.radians(1), np.radians(0.25), 0.3])


def test_steps_are_causal_and_survive_a_save(sensor, tmp_path):
    inputs, _ = run(100, 100)
    pydcg.save_model(sensor, tmp_path / "sensor.mat")
    tracker = pydcg.load_model(tmp_path / "sensor.mat").tracker()
    assert np.array([tracker.step(row) for row in inputs]) == pytest.approx(sensor.predict(inputs))


def test_online_learning_removes_a_bias_and_leaves_the_model(sensor):
    inputs, truth = run(80)
    truth[:, 0] += 0.02
    before, tracker = sensor.predict(inputs), sensor.tracker()
    for _ in range(30):
        after = tracker.learn(inputs, truth)
    assert rmse(after, truth)[0] < rmse(before, truth)[0] / 2
    assert np.array_equal(sensor.predict(inputs), before)


def test_a_target_cannot_be_an_input():
    inputs, truth = run(80)
    with pytest.raises(pydcg.InputError, match="among the inputs"):
        SoftSensor().fit(np.hstack([inputs, truth[:, :1]]), truth)


def test_a_real_race_car_on_a_fold_that_it_did_not_learn_from(shared):
    table = pd.read_csv(shared / "data/revs/ferrari_250lm.csv.gz").to_numpy()[:, 1:]
    before, test, after = np.split(table, [11_000, 22_000])
    training = np.vstack([before, after])
    sensor = SoftSensor(0.01, updates=2000, seed=1)
    sensor.fit(training[:, :4], training[:, 4:], [len(before), len(after)])
    errors = rmse(sensor.tracker().advance(test[:, :4]), test[:, 4:])
    # What a sensor without memory or curvature reaches: least squares on the four inputs.
    design = [np.c_[rows[:, :4], np.ones(len(rows))] for rows in (training, test)]
    linear = rmse(design[1] @ np.linalg.lstsq(design[0], training[:, 4:])[0], test[:, 4:])
    assert np.all(errors < linear / 2)
    assert np.all(np.degrees(errors) < [1.4, 0.25])
    assert sensor.outside(test[:, :4]).mean() < 0.005


def trained_at(*speeds, variant="plain"):
    inputs, targets = zip(*(run(v, v + k) for v in speeds for k in range(3)), strict=True)
    model = SoftSensor(TS, variant, hidden=3, updates=5, seed=1)
    return model.fit(np.vstack(inputs), np.vstack(targets), [len(rows) for rows in inputs])


@pytest.mark.parametrize(
    ("trained", "inside", "outside"), [([80], 80, 50), ([80], 80, 110), ([40, 120], 120, 80)]
)
def test_a_speed_that_it_never_saw_is_flagged(trained, inside, outside, tmp_path):
    pydcg.save_model(trained_at(*trained), tmp_path / "sensor.mat")
    sensor = pydcg.load_model(tmp_path / "sensor.mat")
    assert sensor.outside(run(inside)[0]).mean() < 0.02
    assert sensor.outside(run(outside)[0]).mean() > 0.95


def test_batches_warn_with_the_share_and_steps_carry_the_flag():
    sensor, inputs = trained_at(80), run(80, 80)[0][:200]
    inputs[150:, 3] = 50 / 3.6
    with pytest.warns(pydcg.DataWarning, match=r"^25 % of the samples \(50 of 200\)"):
        sensor.predict(inputs)
    tracker, flags = sensor.tracker(), []
    for row in inputs:
        tracker.step(row)
        flags.append(tracker.outside)
    assert flags == [False] * 150 + [True] * 50


def lagged(rows):
    return rows[0] + lfilter([0.2], [1, -0.8], rows - rows[0], axis=0)


@pytest.mark.parametrize(
    "change",
    [
        lagged,
        lambda rows: np.round(rows / [0.01, 0.1, 1, 2]) * [0.01, 0.1, 1, 2],
        lambda rows: rows + np.random.default_rng(0).normal(0, [0.002, 0, 0, 0], rows.shape),
        lambda rows: rows[::4].repeat(4, axis=0),
        lambda rows: rows[::3],
    ],
)
def test_other_instruments_are_flagged(sensor, change):
    inputs = run(80, 1)[0]
    assert sensor.outside(inputs).mean() < 0.02
    flags = sensor.outside(change(inputs))
    assert flags[flags.size // 2 :].mean() > 0.9


def test_calm_driving_is_not_flagged(sensor):
    straight = np.tile(run(80, 80)[0][:70], (20, 1))
    assert not sensor.outside(straight).any()


def test_a_jump_between_two_familiar_samples_is_flagged():
    inputs = run(80, 80)[0]
    left, right = inputs[inputs[:, 0].argmax()], inputs[inputs[:, 0].argmin()]
    assert trained_at(80).outside([left, left, right, right]).tolist() == [0, 0, 1, 0]


@pytest.mark.parametrize("variant", ["best", "paper", "plain"])
def test_a_sensor_saved_without_its_domain_still_flags(variant, tmp_path):
    arrays = trained_at(80, variant=variant).arrays()
    del arrays["domain"], arrays["units"], arrays["activity"]
    mat.write_mat(tmp_path / "old.mat", {"model": {"formatVersion": 1, **arrays}})
    pydcg.save_model(pydcg.load_model(tmp_path / "old.mat"), tmp_path / "again.mat")
    sensor = pydcg.load_model(tmp_path / "again.mat")
    assert sensor.outside(run(80)[0]).mean() < 0.02
    assert sensor.outside(run(50)[0]).all()


def test_names_and_units_must_fit_the_columns():
    for settings in ({"inputs": "steering,ay"}, {"units": ["rad"]}):
        with pytest.raises(pydcg.InputError, match="one for each signal"):
            SoftSensor(TS, **settings).fit(*run(80))


def test_the_commands_and_the_wrappers(command, octave):
    assert "(simulated)" in command("estimation", "simulate", "-o", "run.csv", "--seed", 1)
    names = "--inputs", "steering,ay", "--targets", "yaw_rate_radps"
    command(
        "estimation",
        "train",
        "run.csv",
        *names,
        "--variant",
        "paper",
        "--updates",
        300,
        "--seed",
        1,
    )
    assert "RMSE" in command(
        "estimation", "run", "sensor.mat", "run.csv", "--score", "--plot", "e.png"
    )
    printed = octave(
        """
        rows = dlmread('run.csv', ',', 1, 0);
        model = pydcg.trainEstimator(rows(:, [4 6]), rows(:, 8), 0.025, 'variant', 'paper', ...
            'updates', 300, 'seed', 1, 'inputNames', {'steering', 'ay'}, ...
            'units', 'rad,m/s^2,rad/s');
        assert([model.inputs, model.units], {'steering', 'ay', 'rad', 'm/s^2', 'rad/s'});
        printf('%.9f ', pydcg.estimate(model, rows(:, [4 6])));
        [~, outside] = pydcg.estimate(model, [0 0; 0 0; 1 0]);
        assert(outside, [false; false; true]);
        assert(strncmp(lastwarn, '33.3 % of the samples', 21));
        """,
        OCTAVE_PATH=str(ROOT / "matlab"),
        PYDCG_PYTHON=sys.executable,
    )
    _, expected, outside = np.loadtxt("estimates.csv", delimiter=",", skiprows=1).T
    assert not outside.any()
    assert list(map(float, printed.split())) == pytest.approx(expected, abs=1e-4)
