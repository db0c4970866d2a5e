"""A network with two hidden ReLU layers, and a kernel that runs it in microseconds."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pydcg._core import arguments
from pydcg._core.arrays import Floats
from pydcg._core.compiled import kernel, subroutine
from pydcg._core.errors import InputError


class Network:
    """`y = relu(relu(x·W1 + b1)·W2 + b2)·W3 + b3`, on inputs and outputs in their own units."""

    def __init__(self, layers: Sequence[tuple[Floats, Floats]]) -> None:
        # Single-precision weights halve the memory that a call reads. The sums are doubles, so
        # that other programs, which add in another order, get the same values.
        self.layers = [(w.astype(np.float32), b.astype(np.float32)) for w, b in layers]
        self.inputs, self.outputs = len(layers[0][0]), layers[-1][1].size
        # One array with the four sizes in front: each further argument would slow a call.
        sizes = [self.inputs, *(bias.size for _, bias in layers)]
        parts = [part.ravel() for weights, bias in self.layers for part in (bias, weights)]
        self.packed = np.hstack([sizes, *parts]).astype(np.float32)

    def __call__(self, inputs: Floats, floor: float = -np.inf) -> Floats:
        """The outputs for the last columns of each row, none under `floor`."""
        outputs = np.empty((len(inputs), self.outputs))
        forward(self.packed, inputs, outputs, floor, -np.inf, np.inf, np.inf)
        return outputs

    def arrays(self) -> dict[str, Floats]:
        """`W1` to `W3`, and `b1` to `b3` as rows."""
        return {
            f"{letter}{number}": np.atleast_2d(part).astype(np.float64)
            for number, layer in enumerate(self.layers, 1)
            for letter, part in zip("Wb", layer, strict=True)
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any], inputs: int, outputs: int) -> "Network":
        """The inverse of `arrays`, for a network of known ends."""
        if not isinstance(arrays, Mapping):
            raise InputError("A network must be a struct.")
        sizes = [inputs, np.size(arrays["b1"]), np.size(arrays["b2"]), outputs]
        return cls(
            [
                (
                    arguments.shaped(arrays[f"W{k}"], f"W{k}", sizes[k - 1], sizes[k]),
                    arguments.shaped(arrays[f"b{k}"], f"b{k}", sizes[k]),
                )
                for k in (1, 2, 3)
            ]
        )


@kernel
def forward(
    packed: Floats,
    inputs: Floats,
    outputs: Floats,
    floor: float,
    low: float,
    high: float,
    step: float,
) -> bool:
    """Fill `outputs`, with no value under `floor`.

    Returns whether all inputs lay from `low` to `high`, and changed by at most `step`.
    """
    width, first, second, last = int(packed[0]), int(packed[1]), int(packed[2]), int(packed[3])
    values = np.empty(width + first + second + last)
    inside = True
    for row in range(len(inputs)):
        for k in range(width):
            values[k] = inputs[row, inputs.shape[1] - width + k]
            inside &= low <= values[k] <= high and abs(values[k] - values[max(k - 1, 0)]) <= step
        start, at = 0, 4
        for layer in range(3):
            size, following = int(packed[layer]), int(packed[layer + 1])
            source = values[start : start + size]
            _layer(packed[at:], source, values[start + size : start + size + following], layer > 0)
            start, at = start + size, at + (size + 1) * following
        for k in range(last):
            outputs[row, k] = max(values[start + k], floor)
    return inside


@subroutine
def _layer(packed: Floats, source: Floats, target: Floats, rectified: bool) -> None:
    size = target.size
    for j in range(size):
        target[j] = packed[j]
    for k in range(source.size):
        value = source[k]
        if value > 0 or not rectified:  # most ReLU units are off, and their rows are skipped
            weights = packed[(k + 1) * size : (k + 2) * size]
            for j in range(size):
                target[j] += value * weights[j]
