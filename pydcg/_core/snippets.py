"""Calls of pydcg as Python and MATLAB source, in which a user's text stays text."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Variable:
    """The result of an earlier line. It is written as its bare name, in lower case."""

    name: str

    def __repr__(self) -> str:
        return self.name


def _plain(value: Any) -> Any:
    """An array as a list, and an object such as a road as the dict of its given attributes."""
    if hasattr(value, "as_dict"):
        return {name: field for name, field in value.as_dict().items() if field is not None}
    return value.tolist() if hasattr(value, "tolist") else value


def python_literal(value: Any) -> str:
    """A value as Python source."""
    value = _plain(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key!r}: {python_literal(v)}" for key, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(python_literal, value))}]"
    if isinstance(value, float):
        return f'float("{value}")' if math.isinf(value) else repr(value).removesuffix(".0")
    return repr(value)


def matlab_literal(value: Any) -> str:
    """A value as MATLAB source. A list of tuples is a matrix."""
    is_rows = isinstance(value, list) and value and all(isinstance(x, tuple) for x in value)
    if is_rows or getattr(value, "ndim", 0) == 2:
        return f"[{'; '.join(map(matlab_literal, value))}]"
    value = _plain(value)
    if isinstance(value, str):
        quoted = "'" + value.replace("'", "''") + "'"
        escaped = re.sub(r"[\x00-\x1f]", lambda found: f"' char({ord(found[0])}) '", quoted)
        return quoted if escaped == quoted else f"[{escaped}]"
    if isinstance(value, Mapping):
        return f"struct({', '.join(_matlab_field(x) for pair in value.items() for x in pair)})"
    if isinstance(value, list | tuple):
        items = ", ".join(map(matlab_literal, value))
        return f"[{items}]" if value and isinstance(value[0], int | float) else f"{{{items}}}"
    return str(value).lower().removesuffix(".0")


def _matlab_field(value: Any) -> str:
    """An argument of `struct`, which would make a struct array from a bare cell array."""
    literal = matlab_literal(value)
    return f"{{{literal}}}" if literal.startswith("{") else literal


def python_call(verb: str, leading: Sequence[str], options: Mapping[str, Any]) -> str:
    """A call whose `leading` arguments are source already."""
    named = (f"{name}={python_literal(value)}" for name, value in options.items())
    return f"pydcg.{verb}({', '.join([*leading, *named])})"


def matlab_call(verb: str, leading: Sequence[str], options: Mapping[str, Any]) -> str:
    """The same call through the toolbox."""
    verb = re.sub(r"_(.)", lambda found: found[1].upper(), verb)
    named = (matlab_literal(part) for pair in options.items() for part in pair)
    return f"pydcg.{verb}({', '.join([*leading, *named])});"
