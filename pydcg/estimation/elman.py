"""An Elman network whose context units feed back on themselves.

    hidden[t]    = tanh([input[t], context[t], 1] @ into_hidden)
    output[t]    = [hidden[t], 1] @ into_output
    context[t+1] = gain * context[t] + (1 - gain) * hidden[t]

A gain of zero gives the plain Elman network.
"""

from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg._core.compiled import kernel, lean_kernel, subroutine

MAX_GAIN = 0.995  # This gives a memory of 200 samples. At 1 a context unit would never change.


class Weights(NamedTuple):
    """The arrays of the equations above."""

    into_hidden: Floats
    into_output: Floats
    gain: Floats

    def flat(self) -> Floats:
        """All of them in one vector."""
        return np.hstack([part.ravel() for part in self])

    def viewing(self, flat: Floats) -> "Weights":
        """Arrays of these shapes, as views of a vector."""
        parts = np.split(flat, np.cumsum([part.size for part in self])[:-1])
        return Weights(*(new.reshape(old.shape) for new, old in zip(parts, self, strict=True)))


@subroutine
def _add_rows(total: Floats, factors: Floats, matrix: Floats) -> None:
    """`total += factors @ matrix`. Four rows at a time save most of the passes over `total`."""
    whole = factors.size - factors.size % 4
    for i in range(0, whole, 4):
        a, b, c, d = factors[i], factors[i + 1], factors[i + 2], factors[i + 3]
        p, q, r, s = matrix[i], matrix[i + 1], matrix[i + 2], matrix[i + 3]
        for j in range(total.size):
            total[j] = total[j] + a * p[j] + b * q[j] + c * r[j] + d * s[j]
    for i in range(whole, factors.size):
        factor, row = factors[i], matrix[i]
        for j in range(total.size):
            total[j] += factor * row[j]


@subroutine
def _advance(
    weights: Weights, inputs: Floats, context: Floats, hidden: Floats, output: Floats
) -> None:
    """One step. Fills `hidden` and `output`, and moves `context` on."""
    for j in range(hidden.size):
        hidden[j] = weights.into_hidden[-1, j]
    _add_rows(hidden, inputs, weights.into_hidden)
    _add_rows(hidden, context, weights.into_hidden[inputs.size :])
    for j in range(hidden.size):
        hidden[j] = 1 - 2 / (np.exp(2 * hidden[j]) + 1)  # tanh, at a third of the library's cost
        context[j] += (1 - weights.gain[j]) * (hidden[j] - context[j])
    for j in range(output.size):
        output[j] = weights.into_output[-1, j]
    _add_rows(output, hidden, weights.into_output)


@kernel
def run(weights: Weights, inputs: Floats, context: Floats) -> Floats:
    """The outputs for a sequence. `context` is where it begins, and is left where it ends."""
    outputs, hidden = np.empty((len(inputs), weights.into_output.shape[1])), np.empty(context.size)
    for t in range(len(inputs)):
        _advance(weights, inputs[t], context, hidden, outputs[t])
    return outputs


class _Scratch(NamedTuple):
    """Room for one span. `fed` and `inner` hold its steps from the last to the first."""

    fed: Floats  # [input, context, 1] × steps
    inner: Floats  # steps × units: the loss's gradient by each unit's summed input
    hidden: Floats
    output: Floats
    context: Floats
    later: Floats  # the gradient by the next context


def add_gradients(
    weights: Weights,
    gradients: Weights,
    inputs: Floats,
    targets: Floats,
    emphasis: Floats,
    spans: Ints,
    first_context: Floats,
) -> None:
    """Backpropagate through each span (start, warm, stop). Rows before `warm` carry no error.

    The loss is half of the squared errors, each row's times its `emphasis`.
    """
    (fed, size), steps = weights.into_hidden.shape, (spans[:, 2] - spans[:, 0]).max()
    shapes = (fed, steps), (steps, size), (steps, size), (steps, targets.shape[1]), size, size
    scratch = _Scratch(*map(np.empty, shapes))
    backward = weights.into_hidden[inputs.shape[1] : -1].T.copy()
    _backpropagate(
        weights, backward, gradients, inputs, targets, emphasis, spans, first_context, scratch
    )


@lean_kernel
def _backpropagate(
    weights: Weights,
    backward: Floats,
    gradients: Weights,
    inputs: Floats,
    targets: Floats,
    emphasis: Floats,
    spans: Ints,
    first_context: Floats,
    scratch: _Scratch,
) -> None:
    size, width = weights.gain.size, inputs.shape[1]
    fed, context, later = scratch.fed, scratch.context, scratch.later
    for span in spans:
        start, warm, stop = span[0], span[1], span[2]
        for j in range(size):
            context[j], later[j] = first_context[j], 0.0
        for row in range(start, stop):
            t = stop - 1 - row
            for i in range(width):
                fed[i, t] = inputs[row, i]
            for j in range(size):
                fed[width + j, t] = context[j]
            fed[width + size, t] = 1.0
            _advance(weights, inputs[row], context, scratch.hidden[t], scratch.output[t])
        for t in range(stop - start):
            row, hidden, inner = stop - 1 - t, scratch.hidden[t], scratch.inner[t]
            for j in range(size):
                inner[j] = later[j] * (1 - weights.gain[j])
                gradients.gain[j] += later[j] * (fed[width + j, t] - hidden[j])
                later[j] *= weights.gain[j]
            for k in range(targets.shape[1] if row >= warm else 0):
                error = emphasis[row] * (scratch.output[t, k] - targets[row, k])
                gradients.into_output[size, k] += error
                for j in range(size):
                    gradients.into_output[j, k] += error * hidden[j]
                    inner[j] += error * weights.into_output[j, k]
            for j in range(size):
                inner[j] *= 1 - hidden[j] * hidden[j]
            _add_rows(later, inner, backward)
        for i in range(len(fed)):
            _add_rows(gradients.into_hidden[i], fed[i, : stop - start], scratch.inner)
