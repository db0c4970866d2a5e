import subprocess
import sys

import numpy as np
import pytest
from scipy.signal import lfilter
from support import FIXTURES, ROOT

import pydcg
from pydcg import prediction
from pydcg.prediction.evaluation import score, split_by_trip


@pytest.fixture(scope="module")
def models(trips):
    epochs = {"best": 10, "fnn": 60, "markov": None}
    return {
        name: prediction.fit(trips[:45], model=name, seed=1, epochs=epochs[name]) for name in epochs
    }


@pytest.fixture(scope="module")
def data(trips):
    return prediction.windows(trips[45:], 30, 10)


def rmse(predicted, true):
    return np.sqrt(np.mean((predicted - true) ** 2))


def test_best_beats_the_others_and_all_beat_holding(models, data):
    errors = {name: rmse(m.predict(data.history), data.future) for name, m in models.items()}
    assert min(errors, key=errors.get) == "best"
    assert max(errors.values()) < rmse(data.history[:, -1:], data.future)
    walked = models["markov"].walk(data.history, seed=1)
    assert rmse(walked, data.future) > errors["markov"]
    assert min(walked.min(), *(m.predict(data.history).min() for m in models.values())) == 0


@pytest.mark.parametrize(
    "change",
    [
        lambda speed: 2 * np.round(speed / 2),
        lambda speed: np.random.default_rng(0).normal(speed, 0.7).clip(0),
        lambda speed: lfilter([0.4], [1, -0.6], speed),
    ],
)
def test_best_holds_on_another_sensors_signal(models, trips, change):
    assert_beats_holding(models["best"], [change(trip.speed) for trip in trips[45:]])


def assert_beats_holding(model, driving):
    data = prediction.windows(driving, model.past, model.horizon)
    found = model.forecast(data.history)
    assert rmse(found["speed"], data.future) < 0.95 * rmse(data.history[:, -1:], data.future)
    assert np.mean((found["low"] <= data.future) & (data.future <= found["high"])) > 0.8


def test_a_model_of_real_trips_holds_on_its_own_logger_and_elsewhere(real_trips, shared):
    model = prediction.fit([t for k, t in enumerate(real_trips) if k % 5 != 4], seed=1)
    (row,) = score(model, "best", real_trips[4::5])
    assert row.speed <= 5.8
    assert 87 <= row.coverage <= 93
    assert_beats_holding(model, [np.round(trip.speed) for trip in real_trips[4::5]])
    assert_beats_holding(model, pydcg.generate("all", 20, seed=1))
    assert_beats_holding(model, [pydcg.standard_cycle(name) for name in ("wltc3b", "udds", "nedc")])
    assert_beats_holding(model, pydcg.read_trips(sorted((shared / "data/kit").iterdir())[::3]))


@pytest.mark.parametrize("source", ["hilly", "truck"])
def test_slope_prediction_beats_holding(request, source):
    trips = request.getfixturevalue(source)
    rows = prediction.evaluate(trips, [10], ["best"], seed=1, epochs=10)
    grades = {row.model: row.grade for row in rows if row.slope}
    assert grades["best"] < grades["hold"]


def test_no_future_sample_reaches_a_prediction(models, trips):
    trip = trips[50]
    altered = pydcg.Trip(np.append(trip.speed[:101], trip.speed[101:][::-1] + 7))
    for model in models.values():
        one, other = (
            model.predict(prediction.windows([t], 30, 10).history) for t in (trip, altered)
        )
        assert np.array_equal(one[:101], other[:101])
        assert not np.array_equal(one[101], other[101])


@pytest.mark.parametrize("name", prediction.MODELS)
def test_windows_outside_the_training_are_flagged(models, data, name, tmp_path):
    pydcg.save_model(models[name], tmp_path / "model.mat")
    model = pydcg.load_model(tmp_path / "model.mat")
    assert model.outside(data.history).mean() < 0.01
    history = np.full((4, 15), 30.0)
    history[1], history[2, -1] = 250, 70  # too fast; and a jump of 11 m/s² at a usual speed
    assert model.outside(history).tolist() == [False, True, True, False]
    for call in (model.predict, model.predict_demand):
        with pytest.warns(pydcg.DataWarning, match=r"^50 % of the windows \(2 of 4\)") as caught:
            call(history)
        assert len(caught) == 1


@pytest.mark.parametrize("name", prediction.MODELS)
def test_a_grade_outside_the_training_is_flagged(hilly, name):
    model = prediction.fit(
        hilly[:4], 3, name, 1, slope=True, epochs=None if name == "markov" else 1
    )
    assert model.outside([[30], [30]], [[0.01], [0.2]]).tolist() == [False, True]
    with pytest.warns(pydcg.DataWarning, match="100 % of the windows"):
        model.predict(np.full((1, 15), 30.0), np.full((1, 15), 0.2))


def test_format_1_flags_where_its_content_allows():
    assert pydcg.load_model(FIXTURES / "format_1/markov.mat").outside([[250], [20]]).tolist() == [
        1,
        0,
    ]
    with pytest.raises(pydcg.InputError, match="does not say what it learnt from"):
        pydcg.load_model(FIXTURES / "format_1/best.mat").outside([250])


def test_windows_and_the_split_by_trip(trips):
    data = prediction.windows([[1, 2, 3], [4, 0]], 2, 2)
    assert (data.history.tolist(), data.future.tolist()) == (
        [[1, 1], [4, 4], [4, 0]],
        [[2, 3], [0, 0], [0, 0]],
    )
    parts = split_by_trip(trips)
    assert [len(part) for part in parts] == [36, 12, 12]
    assert len({id(trip) for part in parts for trip in part}) == 60


def test_the_chain_follows_a_fixed_pattern_and_takes_unseen_states():
    speed = np.tile([0, 3.6, 10.8, 18, 21.6, 14.4, 7.2], 60)
    model = prediction.fit([speed], 4, "markov")
    for predicted in (model.predict([0, 3.6]), model.walk([0, 3.6])):
        assert predicted[0] == pytest.approx([10.8, 18, 21.6, 14.4])
    with pytest.warns(pydcg.DataWarning, match="outside what the model learnt"):
        unseen = model.predict([200, 203.6])
    assert unseen[0] == pytest.approx(203.6 - 7.2 * np.array([1, 2, 3, 2.5]))


def test_demand_follows_from_the_predicted_speed(models):
    car, history = pydcg.Vehicle(1000, 0, 0, wheel_radius=0.3), np.linspace(30, 50, 20)
    speed = np.append(50, models["best"].predict(history)) / 3.6
    force, torque, power = models["best"].predict_demand(history, car)
    assert force[0] == pytest.approx(1000 * np.diff(speed))
    assert torque == pytest.approx(0.3 * force)
    assert power.sum() == pytest.approx((speed[-1] ** 2 - speed[0] ** 2) / 2)


@pytest.mark.parametrize("model", prediction.MODELS)
@pytest.mark.parametrize("slope", [False, True])
def test_models_survive_a_save(hilly, tmp_path, model, slope):
    epochs = None if model == "markov" else 2
    fitted = prediction.fit(hilly[:8], 5, model, seed=1, slope=slope, epochs=epochs)
    pydcg.save_model(fitted, tmp_path / "model.mat")
    data = prediction.windows(hilly[8:9], 20, 5)
    one, other = (
        m.predict_demand(data.history, grade=data.past_grade)
        for m in (fitted, pydcg.load_model(tmp_path / "model.mat"))
    )
    assert np.array_equal(one, other)


def test_predicting_needs_no_scikit_learn(models, tmp_path):
    pydcg.save_model(models["best"], tmp_path / "m.mat")
    code = (
        "import sys, pydcg; pydcg.load_model('m.mat').predict([5]); exit('sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == 0


def test_the_wrappers_reproduce_predictions(models, trips, tmp_path, octave):
    pydcg.save_model(models["best"], tmp_path / "model.mat")
    history = trips[50].speed[40:55]
    printed = octave(
        f"""
        load model.mat; history = {history.tolist()};
        printf('%.9f ', predictSpeeds(history, model.network));
        pydcg.exportFunction(model, 'nextSpeeds.m');
        for speed = history, speeds = nextSpeeds(speed); end
        printf('%.9f ', speeds);
        result = pydcg.predict(model, history); printf('%.9f ', result.speed);
        chain = pydcg.trainPredictor('{FIXTURES}/trips.mat', 20, 'model', 'markov');
        scores = pydcg.evaluatePredictors('{FIXTURES}/trips.mat', 5, 'models', {{'markov'}});
        assert([chain.horizon, numel(scores)], [20 3]);
        """,
        OCTAVE_PATH=f"{ROOT}/matlab:{ROOT}/matlab/examples",
        PYDCG_PYTHON=sys.executable,
    )
    expected = models["best"].predict(history)[0].tolist()
    assert list(map(float, printed.split())) == pytest.approx(expected * 3, abs=1e-6)


def test_the_commands(command, cycles, tmp_path):
    command("prediction", "train", FIXTURES / "trips.mat", "--epochs", 5, "--horizon", 3)
    pydcg.export(cycles[0], "log.csv")
    command(
        "prediction",
        "predict",
        "predictor.mat",
        "log.csv",
        "--vehicle",
        "mass=900",
        "--plot",
        "p.png",
    )
    table = np.loadtxt("predictions.csv", delimiter=",", skiprows=1)
    assert table.shape == (cycles[0].speed.size, 2 + 4 * 3 + 1)
    assert table[99, 2:5] == pytest.approx(
        pydcg.load_model("predictor.mat").predict(cycles[0].speed[:100])[0], abs=1e-3
    )
    printed = command(
        "prediction", "evaluate", FIXTURES / "trips.mat", "--model", "markov", "--driver", r"\d\)"
    )
    assert printed.count("markov walk") == 3 * 3


def test_a_log_that_ends_in_motion_is_predicted_to_its_end(command, models):
    pydcg.save_model(models["fnn"], "model.mat")
    rows = np.c_[np.arange(100), 30 + 5 * np.sin(np.arange(100) / 9)]
    np.savetxt("log.csv", rows, "%g", ",", header="time_s,speed_kmh", comments="")
    command("prediction", "predict", "model.mat", "log.csv", "--plot", "p.png")
    table = np.loadtxt("predictions.csv", delimiter=",", skiprows=1)
    assert table[:, :2] == pytest.approx(rows, abs=0.01)


def test_trips_that_show_no_future_are_refused():
    with pytest.raises(pydcg.InputError, match="shorter horizon"):
        prediction.fit([np.linspace(20, 40, 80)] * 5, horizon=100)


@pytest.mark.parametrize("history", [np.full((1, 30), np.nan), [], "fast", np.zeros((2, 2, 2))])
def test_bad_histories(models, history):
    for model in models.values():
        with pytest.raises(pydcg.InputError):
            model.predict(history)


def test_the_wrappers_take_the_reading_options(trips, tmp_path, octave):
    for number, trip in enumerate(trips[:10]):
        rows = np.c_[np.arange(trip.speed.size), trip.speed / 3.6]
        np.savetxt(tmp_path / f"log{number}.csv", rows, "%g", ",", header="time,speed", comments="")
    printed = octave(
        """
        chain = pydcg.trainPredictor('log*.csv', 'model', 'markov', 'unit', 'm/s');
        scores = pydcg.evaluatePredictors('log*.csv', 5, 'models', 'markov', 'unit', 'm/s', ...
            'driver', 'log\\d');
        printf('%g %s', max(chain.counts(:, 1)), scores(end).driver);
        """,
        OCTAVE_PATH=str(ROOT / "matlab"),
        PYDCG_PYTHON=sys.executable,
    )
    top, driver = printed.split()
    assert float(top) == pytest.approx(max(trip.speed.max() for trip in trips[:10]), abs=2)
    assert driver == "log9"


def test_options_without_effect_are_refused(trips):
    with pytest.raises(pydcg.InputError, match="leave out epochs"):
        prediction.fit(trips, model="markov", epochs=3)
    with pytest.raises(pydcg.InputError, match="leave out epochs"):
        prediction.evaluate(trips, models="markov", epochs=3)
    with pytest.raises(pydcg.InputError, match="leave out validation"):
        prediction.fit(trips, model="fnn", validation=trips[:2])
