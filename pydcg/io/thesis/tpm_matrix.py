"""The `matrix` of a TPM struct: a cell for each state, with rows of [Δv Δa P]."""

from typing import Any

import numpy as np

from pydcg._core.errors import InputError
from pydcg.measures.states import Grid
from pydcg.model.tpm import MAX_CELLS
from pydcg.sampling.chain import Chain, unique_rows


def to_cells(chain: Chain, grid: Grid) -> Any:
    """The cell array, with the most negative acceleration in its first row."""
    middle = int(np.abs(chain.states[:, 1]).max())
    cells = np.empty((2 * middle + 1, int(chain.states[:, 0].max()) + 1), object)
    cells.fill(np.zeros((0, 0)))
    changes = (chain.states[chain.target] - chain.states[chain.source]) * grid[1:]
    sources, firsts = np.unique(chain.source, return_index=True)
    blocks = np.split(np.column_stack([changes, chain.probability]), firsts[1:])
    for (velocity, acceleration), block in zip(chain.states[sources], blocks, strict=True):
        cells[middle + acceleration, velocity] = block
    return cells


def from_cells(cells: Any, grid: Grid) -> tuple[Chain, Any]:
    """The chain, and the cell array with the most negative acceleration in its first row."""
    is_cell = isinstance(cells, np.ndarray) and cells.dtype == object and cells.ndim == 2
    if not is_cell or len(cells) % 2 == 0 or cells.size > MAX_CELLS:
        raise InputError(
            "its matrix must be a cell array with an odd number of rows, "
            f"and of at most {MAX_CELLS:,} cells"
        )
    filled = [k for k, cell in enumerate(cells.flat) if getattr(cell, "size", 0)]
    visited = [(divmod(k, cells.shape[1]), cells.flat[k]) for k in filled]
    for (row, column), cell in visited:
        if getattr(cell, "shape", ())[1:] != (3,) or cell.dtype.kind not in "fiu":
            raise InputError(f"matrix{{{row + 1},{column + 1}}} must hold rows of [dv da P]")
    if not visited:
        raise InputError("its matrix holds no transitions")
    rows = np.vstack([cell for _, cell in visited]).astype(np.float64)
    places = np.repeat([place for place, _ in visited], [len(cell) for _, cell in visited], axis=0)
    if not np.isfinite(rows).all() or rows[:, 2].min() < 0 or rows[:, 2].max() == 0:
        raise InputError("its matrix must hold finite numbers and no negative probability")
    rows[:, 2] = _without_rounded_zeros(rows[:, 2], [len(cell) for _, cell in visited])
    places, rows = places[rows[:, 2] > 0], rows[rows[:, 2] > 0]
    steps = rows[:, :2] / grid[1:]
    if np.abs(steps - steps.round()).max() > 0.05 or (np.abs(steps) > cells.shape[::-1]).any():
        raise InputError("the changes in its matrix must be multiples of velRes and accRes")

    changes = steps.round().astype(np.int32)
    upright = np.column_stack([places[:, 1], places[:, 0] - len(cells) // 2])
    is_upright = _plausibility(upright, changes) >= _plausibility(upright * [1, -1], changes)
    before = upright if is_upright else upright * [1, -1]
    forward = before[:, 0] + changes[:, 0] >= 0
    if not forward.any():
        raise InputError("its matrix holds no transitions")
    moves = np.hstack([before, before + changes])[forward]
    return Chain.from_moves(moves, rows[forward, 2]), cells if is_upright else cells[::-1]


def _without_rounded_zeros(probabilities: Any, sizes: list[int]) -> Any:
    """Where all were cut to a few decimals, a zero is a rare transition, and not a ban.

    The zeros of a cell share what its sum lacks of one. Each gets from a tenth to a half of the
    last decimal.
    """
    decimals = next((k for k in (1, 2, 3) if np.allclose(probabilities.round(k), probabilities)), 0)
    if not decimals:
        return probabilities
    cell, is_zero = np.repeat(np.arange(len(sizes)), sizes), probabilities == 0
    share = (1 - np.bincount(cell, probabilities)) / np.bincount(cell, is_zero).clip(1)
    return np.where(is_zero, share[cell].clip(0.1**decimals / 10, 0.1**decimals / 2), probabilities)


def _plausibility(before: Any, changes: Any) -> float:
    """How often transitions land on visited cells, and velocity follows acceleration."""
    _, numbers = unique_rows(np.vstack([before, before + changes]))
    landing = np.isin(numbers[len(before) :], numbers[: len(before)]).mean()
    following = np.sign(changes[:, 0] * (2 * before[:, 1] + changes[:, 1])).mean()
    return float(landing + following)
