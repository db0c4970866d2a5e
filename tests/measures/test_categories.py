import numpy as np
import pytest

import pydcg
from pydcg.measures.categories import category_of
from pydcg.measures.variables import INDEX, named


def trip_values(km, speed):
    values = np.zeros(28)
    values[[INDEX["drivingDistance"], INDEX["meanPosVelocity"]]] = km, speed
    return values


def test_the_upper_limit_is_included_and_the_lower_is_not():
    on_the_edge = trip_values(14, 40)
    holding = [
        n for n in ("short", "medium", "urban", "mixed") if category_of(n).holds(on_the_edge)
    ]
    assert holding == ["short", "urban"]


def test_own_limits_narrow_a_category(trips):
    tpm = pydcg.fit(trips, "urban", distance_limits=(2, 4))
    measured = [pydcg.characteristics(trip.speed) for trip in trips]
    expected = sum(2 < c["drivingDistance"] <= 4 and c["meanPosVelocity"] <= 40 for c in measured)
    assert tpm.trip_count == expected > 0


def test_real_trips_in_each_category(real_trips):
    expected = {"all": 269, "short": 206, "medium": 38, "long": 25}
    expected |= {"MV0040": 105, "mv4072": 141, "Freeway": 23}
    assert {name: pydcg.fit(real_trips, name).trip_count for name in expected} == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"category": "long"}, r"None of the 60 trips lies in the category long \(over 32 km\)"),
        ({"category": "urbn"}, "did you mean urban"),
        ({"distance_limits": (5, 1)}, "a lower and a higher limit"),
    ],
)
def test_unusable_categories(trips, options, message):
    with pytest.raises(pydcg.InputError, match=message):
        pydcg.fit(trips, **options)


@pytest.mark.parametrize(
    "typed", ["3, 2", ["MAXVELOCITY", "meanVelocity"], np.array([[2.0, 3.0]]), (3, "2", 3)]
)
def test_variables_by_name_or_number(typed):
    assert named(typed) == ("meanVelocity", "maxVelocity")
