"""Checking a cycle against rules, such as those of an RDE trip or of a road."""

import math
from typing import NamedTuple, SupportsFloat

from pydcg._core.markup import shown

RULE_HEADERS = ("Rule", "Value", "Allowed", "Result")


class Rule(NamedTuple):
    """One rule with the cycle's value, the allowed range and the verdict. The name has the unit."""

    name: str
    value: float
    low: float
    high: float
    passed: bool


def rule(name: str, value: SupportsFloat, low: float = -math.inf, high: float = math.inf) -> Rule:
    """A rule with its verdict. A value that could not be measured (NaN) fails."""
    return Rule(
        name, float(value), float(low), float(high), bool(low - 1e-9 <= float(value) <= high + 1e-9)
    )


class Checklist(NamedTuple):
    """The result of checking one cycle against some rules.

    Attributes:
        name: The name of the cycle.
        passed: Whether it passed every rule.
        rules: Each with `name`, `value`, `low`, `high` and `passed`.
    """

    name: str
    passed: bool
    rules: list[Rule]

    @classmethod
    def of(cls, name: str, rules: list[Rule]) -> "Checklist":
        """The checklist with its verdict."""
        return cls(name, all(one.passed for one in rules), rules)

    def table(self) -> list[tuple[object, ...]]:
        """Rows under `RULE_HEADERS`."""
        return [
            (r.name, r.value, _allowed(r), "passed" if r.passed else "FAILED") for r in self.rules
        ]


def _allowed(one: Rule) -> str:
    low, high = shown(one.low), shown(one.high)
    if one.high == math.inf:
        return f"at least {low}"
    return f"at most {high}" if one.low == -math.inf else f"{low} to {high}"
