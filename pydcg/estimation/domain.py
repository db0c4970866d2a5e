"""What a sensor learnt: its inputs' ranges, and which combinations of them it saw."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from pydcg._core import arguments
from pydcg._core.arrays import Flags, Floats
from pydcg._core.compiled import kernel
from pydcg._core.ranges import MARGIN_FACTOR, Ranges

_CENTRES = 200  # More centres follow the data's shape more closely, and slow each step.
_ROWS_FOR_A_CENTRE = 10  # With fewer rows, the radius would show the sampling and not the shape.


class Domain(NamedTuple):
    """A sample is inside if it keeps to the ranges and lies near one of the centres.

    Attributes:
        ranges: In the inputs' own units.
        centres, radius: In standard deviations of the inputs. Without centres the ranges decide.
    """

    ranges: Ranges
    centres: Floats
    radius: float

    @classmethod
    def fitted(cls, runs: Sequence[Floats], standardised: Floats) -> "Domain":
        """Each centre is the sample farthest from those before, so rare driving gets one too."""
        nearest, centres = np.full(len(standardised), np.inf), []
        for _ in range(min(_CENTRES, len(standardised) // _ROWS_FOR_A_CENTRE)):
            centres.append(standardised[nearest.argmax()])
            gaps = standardised - centres[-1]
            np.minimum(nearest, np.einsum("ij,ij->i", gaps, gaps), out=nearest)
        # Inputs of a few fixed values are covered exactly; leave room for rounding.
        radius = max(MARGIN_FACTOR * float(np.sqrt(nearest.max())), 1e-3)
        return cls(Ranges.of(runs), np.array(centres), radius)

    def arrays(self) -> dict[str, Any]:
        """The domain as plain arrays, for a file."""
        return self._asdict() | {"ranges": np.array(self.ranges)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any], width: int) -> "Domain":
        """The inverse of `arrays`."""
        centres = np.zeros((0, width)) if arrays["centres"] is None else arrays["centres"]
        return cls(
            Ranges.from_array(arrays["ranges"], width),
            arguments.shaped(centres, "centres", len(centres), width),
            arguments.number(arrays["radius"], "radius", 0),
        )

    def outside(self, rows: Floats, before: Floats, standardised: Floats) -> Flags:
        """Which rows lie outside. `before` is the sample that precedes the first."""
        outside = self.ranges.outside(rows, before)
        if len(self.centres):
            _mark_far(outside, standardised, self.centres, self.radius)
        return outside


@kernel
def _mark_far(outside: Flags, rows: Floats, centres: Floats, radius: float) -> None:
    for row in range(len(rows)):
        far = True
        for k in range(len(centres)):
            square = 0.0
            for j in range(rows.shape[1]):
                square += (rows[row, j] - centres[k, j]) ** 2
            if square <= radius * radius:
                far = False
                break
        if far:
            outside[row] = True
