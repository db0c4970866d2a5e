"""Values as people read them, in a terminal or on a page."""

from collections.abc import Iterable, Sequence
from html import escape


def shown(value: object) -> str:
    """A number to four digits, and anything else as it is."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, float):
        return str(value)
    if value != value:
        return "–"
    return f"{value:.0f}" if 1000 <= abs(value) < 1e9 else f"{round(value, 9) + 0.0:.4g}"


def some_of(names: Sequence[str]) -> str:
    """The first few names, and how many more there are."""
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


def html_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table in which every cell stays text. Numbers lie to the right."""
    body = list(rows)
    first = body[0] if body else headers
    sides = ["left" if isinstance(value, str) else "right" for value in first]

    def line(tag: str, cells: Sequence[object]) -> str:
        pairs = zip(sides, cells, strict=True)
        inner = (f'<{tag} style="text-align:{s}">{escape(shown(c))}</{tag}>' for s, c in pairs)
        return f"<tr>{''.join(inner)}</tr>"

    head = f"<thead>{line('th', headers)}</thead>" if headers else ""
    return f"<table>{head}<tbody>{''.join(line('td', row) for row in body)}</tbody></table>"
