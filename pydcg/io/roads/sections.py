"""A road from values that each change at places of their own."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pydcg._core.arrays import Floats
from pydcg.trips.road import PLACE, Road, check_size

_DECIMALS = 3  # Places are kept to a millimetre, so that no section is a mere rounding error.
# A grade that changes more often than this is averaged over this distance. A vehicle is about as
# long, and every saved cycle carries its road [m].
_FINEST_GRADE = 10.0


class Steps(NamedTuple):
    """Values that each hold from their place [m] until the next. The first place is 0."""

    places: Floats
    values: Floats


UNLIMITED = Steps(np.zeros(1), np.full(1, np.inf))


def assembled(
    length: float,
    name: str,
    limit: Steps = UNLIMITED,
    bend_speed: Steps = UNLIMITED,
    grade: Steps | None = None,
    stops: ArrayLike = (),
) -> Road:
    """The road of this length [m], with a new section wherever a value changes."""
    check_size(length)
    length = float(np.round(length, _DECIMALS))
    profiles = [limit, bend_speed] + ([] if grade is None else [_coarser(grade, length)])
    places = [steps.places.round(_DECIMALS) for steps in profiles]
    starts = np.unique(np.concatenate(places))
    starts = starts[(starts < length) | (starts == 0)]
    values = np.array(
        [
            steps.values[np.searchsorted(own, starts, side="right") - 1]
            for steps, own in zip(profiles, places, strict=True)
        ]
    )
    is_new = np.append(True, (values[:, 1:] != values[:, :-1]).any(axis=0))
    limits, bend_speeds, *grades = values[:, is_new]
    rows = np.array(stops, float).reshape(-1, 4)
    rows[:, PLACE] = rows[:, PLACE].round(_DECIMALS)
    edges = np.append(starts[is_new], length)
    return Road(edges, limits, bend_speeds, grades[0] if grades else None, rows, name)


def heights_at(places: Floats, grade: Steps) -> Floats:
    """The heights over the start [m] that a grade gives."""
    heights = np.append(0, np.cumsum(np.diff(grade.places) * grade.values[:-1]))
    steps = np.searchsorted(grade.places, places, side="right") - 1
    return np.asarray(heights[steps] + (places - grade.places[steps]) * grade.values[steps])


def _coarser(grade: Steps, length: float) -> Steps:
    edges = np.append(np.arange(0, length, _FINEST_GRADE), length)
    if np.count_nonzero(np.diff(grade.values)) <= edges.size or edges.size < 2:
        return grade
    return Steps(edges[:-1], np.diff(heights_at(edges, grade)) / np.diff(edges))


def held(places: Floats, values: Floats, before: float) -> Steps:
    """Each known value holds until the next one. Until the first, the value is `before`."""
    is_known = ~np.isnan(values)
    return Steps(np.append(0, places[is_known]), np.append(before, values[is_known]))


def grade_between(places: Floats, altitude: Floats, window: float = 0.0) -> Steps | None:
    """The grade between the known altitudes [m], or None if fewer than two are known.

    Altitudes that lie closer together than the `window` [m] are first averaged over it. That
    keeps the altitudes of both ends, and so the climb.
    """
    is_known = np.isfinite(altitude)
    places, rows = np.unique(places[is_known].round(_DECIMALS), return_index=True)
    if places.size < 2:
        return None
    heights = altitude[is_known][rows]
    if np.median(np.diff(places)) < window:
        heights = _averaged(places, heights, window)
    grades = (np.diff(heights) / np.diff(places)).round(10)
    return held(places, np.append(grades, 0), before=0)


def _averaged(places: Floats, heights: Floats, window: float) -> Floats:
    """A moving mean. Beyond each end the profile is mirrored in that end's point."""
    from scipy.interpolate import make_interp_spline

    def extended(values: Floats) -> Floats:
        return np.pad(values - values[0], values.size - 1, "reflect", reflect_type="odd")

    area = make_interp_spline(extended(places), extended(heights), k=1).antiderivative()
    middles, half = places - places[0], min(window / 2, places[-1] - places[0])
    return np.asarray((area(middles + half) - area(middles - half)) / (2 * half))
