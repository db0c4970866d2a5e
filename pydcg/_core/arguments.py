"""Checks on what callers pass. They accept MATLAB's floats, buffers and tuples too."""

import difflib
import math
import reprlib
import secrets
from collections.abc import Iterable
from typing import Any

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.errors import InputError

MAX_SEED = 2**53  # A double in a MAT file holds every seed up to here exactly.


def number(value: Any, name: str, low: float = -math.inf, high: float = math.inf) -> float:
    """One finite number from `low` to `high`."""
    array = numbers(value, name)
    if array.size != 1 or not np.isfinite(array).all():
        raise InputError(f"{name} must be one finite number, not {reprlib.repr(value)}.")
    result = float(array.item())
    if not low <= result <= high:
        allowed = f"at least {low:.16g}" if high == math.inf else f"from {low:.16g} to {high:.16g}"
        raise InputError(f"{name} must be {allowed}, not {result:.10g}.")
    return result


def whole(value: Any, name: str, low: int, high: int) -> int:
    """One whole number from `low` to `high`; 5.0 counts as 5."""
    result = number(value, name, low, high)
    if not result.is_integer():
        raise InputError(f"{name} must be a whole number, not {result:g}.")
    return int(result)


def seed_or_new(seed: Any) -> int:
    """The caller's seed, or a fresh one that is short enough to type again."""
    return secrets.randbelow(10**9) if seed is None else whole(seed, "seed", 0, MAX_SEED)


def numbers(value: Any, name: str) -> Floats:
    """An array of real numbers, of any shape."""
    try:
        array = np.asarray(value)
    except (TypeError, ValueError):
        array = np.asarray(None)
    if array.dtype.kind not in "fiub":
        raise InputError(f"{name} must be numeric, not {reprlib.repr(value)}.")
    return array.astype(np.float64, copy=False)


def vector(value: Any, name: str) -> Floats:
    """A row or a column of real numbers, as a contiguous 1-D array."""
    array = numbers(value, name)
    if sum(length > 1 for length in array.shape) > 1:
        shape = "×".join(map(str, array.shape))
        raise InputError(f"{name} must be one row or one column, not a {shape} matrix.")
    return np.require(array.reshape(-1), requirements=["C", "W"])


def finite_vector(value: Any, name: str) -> Floats:
    """A vector without NaN or Inf."""
    array = vector(value, name)
    if not (finite := np.isfinite(array)).all():
        raise InputError(
            f"{name} is NaN or infinite at sample {finite.argmin() + 1}; "
            "remove or interpolate such samples."
        )
    return array


def table(value: Any, name: str, columns: int | None = None) -> Floats:
    """Finite numbers as samples × signals. A vector is one signal."""
    array = numbers(value, name)
    array = array[:, None] if array.ndim == 1 else array
    if array.ndim != 2 or array.size == 0 or columns not in (None, array.shape[1]):
        raise InputError(f"{name} must have a row for each sample and {columns or 'some'} columns.")
    if not np.isfinite(array).all():
        raise InputError(f"{name} holds NaN or Inf; remove or interpolate such samples.")
    return np.ascontiguousarray(array)


def shaped(value: Any, name: str, *shape: int) -> Floats:
    """Finite numbers of this shape, apart from dimensions of length one."""
    array = numbers(value, name)
    has_shape = [n for n in array.shape if n != 1] == [n for n in shape if n != 1]
    if not (has_shape and np.isfinite(array).all()):
        raise InputError(f"{name} must be {'×'.join(map(str, shape))} finite numbers.")
    return np.array(array.reshape(shape), order="C")


def choice(value: Any, name: str, options: Iterable[str]) -> str:
    """The option that `value` spells, in any letter case."""
    spellings = {option.lower(): option for option in options}
    typed = value.strip().lower() if isinstance(value, str) else ""
    if typed in spellings:
        return spellings[typed]
    close = difflib.get_close_matches(typed, spellings, n=1)
    hint = f" (did you mean {spellings[close[0]]}?)" if close else ""
    raise InputError(
        f"Unknown {name} {reprlib.repr(value)}{hint}; use one of {', '.join(spellings.values())}."
    )
