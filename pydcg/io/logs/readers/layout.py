"""Where the headers and the data begin in the first rows of a file."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from pydcg.io.logs.headers import header
from pydcg.io.logs.table import default_headers

HEAD_ROWS = 300
_VALUE = re.compile(
    r"[-+]?[.,]?\d[\d.,:/ TZeE+-]*(?:[AP]M|m?s|km/h|mph)?|.*\d:\d\d:\d\d.*", re.IGNORECASE
)
_UNIT = re.compile(r"\s*(?:[\[(].*[\])]|-|[ms%]|\w{1,2}/\w{1,2})\s*")
_ROLES = ({"speed", "latitude", "signal_value"}, {"time", "seconds", "date"})


def is_data(cells: Sequence[str]) -> bool:
    """Whether a row holds values, and not names."""
    filled = [cell for cell in map(str.strip, cells) if cell and cell != "-"]
    return 4 * sum(_VALUE.fullmatch(cell[:60]) is not None for cell in filled) >= max(
        len(filled), 1
    )


def find_headers(rows: Sequence[Sequence[str]]) -> tuple[list[str], int]:
    """The headers, joined with a row of units below them, and the number of the first data row.

    Of the text rows that data follows, the header is the one that names most of time and speed.
    """
    best: tuple[tuple[int, int], list[int], int] | None = None
    above: list[int] = []
    run = 0
    for number, cells in enumerate(rows):
        if not any(map(str.strip, cells)):
            continue
        # A tracker's headers may be the numbers of its channels.
        if not is_data(cells) or (run == 0 and names_time_and_speed(cells)):
            above, run = [*above[-2:], number], 0
            continue
        for place, row in enumerate(above):
            if place > 0 and _are_units(rows[row], rows[above[place - 1]]):
                continue  # These are the units of the names above.
            score = _header_score(rows[row])
            if best is None or score > best[0]:
                best = score, above[place:], number
        above, run = [], run + 1
        if best is not None and best[0][0] == len(_ROLES) and run > 2:
            break
    first_data = next((k for k, cells in enumerate(rows) if is_data(cells)), len(rows))
    width = max(map(len, rows[first_data : first_data + 5]), default=0)
    if best is None or (best[0][0] == 0 and (first_data < best[2] or best[0][1] < min(width, 2))):
        return default_headers(width), first_data
    _, (names, *below), first_data = best
    stack = [rows[row] for row in (names, *below)]
    if _begin_with_labels(stack, rows[first_data : first_data + 5]):
        stack = [cells[1:] for cells in stack]
    stack[1:] = [cells for cells in stack[1:] if not "".join(cells).lstrip().startswith("#")]
    stacks = zip_longest(*stack, fillvalue="")
    return [" ".join(" ".join(parts).split()).lstrip("#% ") for parts in stacks], first_data


def _are_units(cells: Sequence[str], above: Sequence[str]) -> bool:
    """Whether a row holds only units, each under a name."""
    pairs = zip_longest(cells, above, fillvalue="")
    return all(_UNIT.fullmatch(unit[:60]) and name.strip() for unit, name in pairs if unit.strip())


def _begin_with_labels(stack: list[Sequence[str]], data: Sequence[Sequence[str]]) -> bool:
    """Whether header rows begin with a cell such as `#Name` or `Unit:`, which the data lacks."""
    names, label = stack[0], header(stack[0][0])
    is_wider = len(names) == max(map(len, data)) + 1 and bool(names[-1].strip())
    is_marked = re.match(r"\s*[#%]|.*:\s*$", label.text[:200]) is not None and not label.quantities
    return is_wider and (is_marked or "signal_name" in label.quantities)


def names_time_and_speed(cells: Sequence[str]) -> bool:
    """Whether these are a log's headers beyond doubt."""
    return _header_score(cells)[0] == len(_ROLES)


def _header_score(cells: Sequence[str]) -> tuple[int, int]:
    """How many of time and speed a row names in cells of their own, and how many cells it fills."""
    filled = [cell for cell in cells if cell.strip()]
    named = [header(cell).quantities for cell in filled[:500] if not _VALUE.fullmatch(cell[:60])]
    roles = sum(any(role & quantities for quantities in named) for role in _ROLES)
    return min(roles, len(filled)), len(filled)
