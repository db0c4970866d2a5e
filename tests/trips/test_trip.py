import array

import numpy as np
import pytest

import pydcg
from pydcg.api.reading import read_traces


@pytest.mark.parametrize(
    "speed",
    [[0, 5, 0], np.array([[0, 5, 0]], np.uint8), [[0], [5], [0]], array.array("d", [0, 5, 0])],
)
def test_rows_columns_and_integers_become_one_vector(speed):
    assert pydcg.Trip(speed).speed.tolist() == [0.0, 5.0, 0.0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"speed": [0, np.nan, 0]}, "NaN or infinite at sample 2; remove or interpolate"),
        ({"speed": [0, 3, -1]}, "negative at sample 3; take its absolute value"),
        ({"speed": [0, 1e9]}, "check its unit"),
        ({"speed": [1]}, "at least two"),
        ({"speed": np.zeros((3, 2))}, "not a 3×2 matrix"),
        ({"speed": "fast"}, "must be numeric"),
        ({"speed": [0, 1], "ts": 0}, "from 0.001 to 10"),
        ({"speed": [0, 1], "grade": [0]}, "one value for each speed sample"),
        ({"speed": [0, 1], "grade": [0, 5]}, "5 % is 0.05"),
        ({"speed": [0, 1], "vehicle": {"mv": -1}}, "mass .kg. must be from"),
        ({"speed": [0, 1], "vehicle": {"weight": 1}}, "Unknown vehicle field 'weight'"),
    ],
)
def test_bad_input_says_what_to_do(arguments, message):
    with pytest.raises(pydcg.InputError, match=message):
        pydcg.Trip(**arguments)


def test_distance_and_duration():
    trip = pydcg.Trip([0, 36, 36, 0], ts=2)
    assert (trip.duration, trip.distance) == (6, pytest.approx(0.04))


def test_start_and_labels_pass_through_resampling_and_a_cycle():
    speed = [0, 18, 36, 18, 0]
    trip = pydcg.Trip(speed, ts=2, start="2024-03-01T07:30+01:00", labels={"vehicle": 7})
    (resampled,) = read_traces(trip, ts=1)
    (again,) = read_traces(pydcg.Cycle.of_trace(resampled))
    assert (str(again.start), again.labels) == ("2024-03-01 07:30:00", {"vehicle": "7"})


@pytest.mark.parametrize("wrong", [{"start": "soon"}, {"start": 5}, {"labels": "bus"}])
def test_a_wrong_start_or_label_is_refused(wrong):
    with pytest.raises(pydcg.InputError, match="must be a"):
        pydcg.Trip([0, 1, 0], **wrong)
