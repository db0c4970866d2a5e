"""Road grade from a logged altitude."""

import numpy as np

from pydcg._core.arrays import Floats

_STEP = 10.0  # The spacing at which the altitude is laid out along the road [m].
_OUTLIER_WINDOW = 310.0  # A median over this length removes spikes, and also shorter humps [m].
_SMOOTHING = 100.0  # The Gaussian's deviation [m]. More hides noise, and flattens short hills.
_STEEPEST = 0.25  # A steeper rise over run is taken for an error of the altitude.


def positions(speed: Floats, ts: float) -> Floats:
    """The distance driven at each sample [m], from speeds [km/h]."""
    return np.append(0, np.cumsum(speed[1:] + speed[:-1]) * ts / 7.2)


def grade_from_altitude(speed: Floats, ts: float, altitude: Floats) -> Floats | None:
    """Rise over run at each sample: altitude [m], cleaned and differentiated over distance.

    A logged altitude drifts at rest, and often repeats its last value. So only the values that
    are new, and were logged in motion, are used.
    """
    from scipy import ndimage

    position = positions(speed, ts)
    usable = np.flatnonzero((speed > 0) & np.isfinite(altitude))
    if usable.size < 2 or position[-1] < _OUTLIER_WINDOW:
        return None
    climbs = np.diff(altitude[usable], prepend=altitude[usable[0]])
    is_fresh = np.append(True, climbs[1:] != 0)
    stands_before = np.diff(np.cumsum(speed == 0)[usable], prepend=0) > 0
    # Over a stop the altitude may change by as much as a road does in the metres driven.
    most = _STEEPEST * np.diff(position[usable], prepend=0)
    climbs = np.where(stands_before, climbs.clip(-most, most), climbs)
    road = np.arange(0, position[-1] + _STEP, _STEP)
    height = np.interp(road, position[usable][is_fresh], np.cumsum(climbs)[is_fresh])
    height = ndimage.median_filter(height, int(_OUTLIER_WINDOW / _STEP), mode="nearest")
    # A jump that no road has is the receiver finding its fix, and is taken out of the profile.
    slope = np.gradient(height, _STEP)
    slope[np.abs(slope) > _STEEPEST] = 0
    slope = ndimage.gaussian_filter1d(slope, _SMOOTHING / _STEP)
    return np.asarray(np.interp(position, road, slope))
