"""How steadily a walk cruises. An SAFD cannot tell cruising from a slow climb through its bins."""

from pydcg._core.arrays import Floats, Ints
from pydcg._core.compiled import kernel

_FAST = 70.0  # A minute counts as fast if it stays over this velocity [km/h].
_MINUTE, _EVERY = 60.0, 5.0  # The length of a window, and the time from one window to the next [s].
_WITHOUT = 25.0  # A walk without a fast minute counts as having this range [km/h].
# The log-odds against each km/h of range. With more, a cycle cruises better and matches worse.
_WEIGHT = 2.0


@kernel
def unsteadiness(velocity: Floats, ts: float, path: Ints) -> float:
    """The weighted mean range of velocity within the minutes of a path that stay fast."""
    window, total, count = max(int(_MINUTE / ts), 1), _WITHOUT, 1
    for first in range(0, path.size - window, max(int(_EVERY / ts), 1)):
        low = high = velocity[path[first]]
        for state in path[first : first + window]:
            low, high = min(low, velocity[state]), max(high, velocity[state])
        total, count = total + (high - low) * (low > _FAST), count + (low > _FAST)
    return _WEIGHT * total / count
