"""What a comparison means, in words."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pydcg._core.markup import shown
from pydcg.assessment.fidelity.quantities import QUANTITIES, Quantity


class Judgement(NamedTuple):
    """Whether two sets agree for one use, or None if unknown. `reason` explains False and None."""

    agrees: bool | None
    reason: str = ""


def judged(
    values: Mapping[str, tuple[float, float]], notes: Mapping[str, str]
) -> dict[str, Judgement]:
    """Each use's judgement, from each quantity's value and its reference."""
    judgements = {}
    for use in dict.fromkeys(quantity.use for quantity in QUANTITIES if quantity.use):
        needed = [quantity for quantity in QUANTITIES if quantity.use == use]
        known = [q for q in needed if q.name in values and not math.isnan(sum(values[q.name]))]
        missed = [quantity for quantity in known if not quantity.agrees(*values[quantity.name])]
        if missed:
            worst = max(missed, key=lambda quantity: _excess(quantity, *values[quantity.name]))
            judgements[use] = Judgement(False, _miss(worst, *values[worst.name]))
        elif known:
            judgements[use] = Judgement(True)
        else:
            reason = notes.get(needed[0].name, "A single trip or cycle has no percentiles")
            judgements[use] = Judgement(None, reason[0].lower() + reason[1:])
    return judgements


def in_words(judgements: Mapping[str, Judgement], are_cycles: bool, count: int, trips: int) -> str:
    """A line each for the uses that agree, those that do not, and those that cannot be told."""
    good = [use for use, one in judgements.items() if one.agrees]
    bad = [f"{use} ({one.reason})" for use, one in judgements.items() if one.agrees is False]
    if are_cycles:
        subject = "This cycle" if count == 1 else "These cycles"
        yes, no = f"{subject} can be trusted for", f"{subject} cannot be trusted for"
    else:
        yes, no = "This driving is like the reference in", "It differs from the reference in"
    lines = [f"{start} {_listed(uses)}." for start, uses in ((yes, good), (no, bad)) if uses]
    unknown: dict[str, list[str]] = {}
    for use, one in judgements.items():
        if one.agrees is None:
            unknown.setdefault(one.reason, []).append(use)
    lines += [f"Not judged: {_listed(uses)} ({reason})." for reason, uses in unknown.items()]
    if are_cycles and bad and 1 < count < trips:
        lines.append(f"It takes {trips:,} cycles of the target fleet to follow every trip once.")
    return "\n".join(lines)


def _excess(quantity: Quantity, value: float, reference: float) -> float:
    return abs(value - reference) / quantity.allowed(reference)


def _miss(quantity: Quantity, value: float, reference: float) -> str:
    name, _, unit = quantity.name.removesuffix("]").partition(" [")
    name = name[0].lower() + name[1:]
    if quantity.margin or abs(reference) < 1e-9:
        own, wanted = (shown(float(f"{number:.2g}")) for number in (value, reference))
        return f"{name}: {own} against {wanted} {unit.replace('1/', 'per ')}"
    error = abs(value - reference) / abs(reference)
    return f"{name}: {100 * error:.0f} % {'higher' if value > reference else 'lower'}"


def _listed(items: Sequence[str]) -> str:
    # Some uses hold an "and" of their own, so the last one follows a comma.
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])}, and {items[-1]}"
