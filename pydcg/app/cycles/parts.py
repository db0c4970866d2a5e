"""What tabs are made of. A part is worked out on a thread, and calling it puts it on the page."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import cycle as repeating

from matplotlib.figure import Figure
from nicegui import ui

from pydcg.api.generating import Cycle
from pydcg.api.pictures import COLOURS, DRAWING, views
from pydcg.app import widgets
from pydcg.app.charts import Line, line_of

Part = Callable[[], object]
Parts = Iterator[Part]

MOST_TOGETHER = 10  # More lines in one chart cannot be told apart.


def note(*warnings: str) -> Part:
    """Warnings; nothing without any."""
    return partial(widgets.message, "amber", widgets.lines(warnings))


def text(words: str) -> Part:
    """A caption; nothing without words."""
    return lambda: words.strip() and widgets.caption(words.strip())


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> Part:
    """A table."""
    return partial(widgets.table, headers, list(rows))


def picture(
    label: str, draw: Callable[..., Figure], *results: object, is_simple: bool = False
) -> Part:
    """One of the library's figures. `label` is its name for screen readers.

    On a phone, a simple figure shrinks to fit. Any other keeps a size at which it can be read.
    """
    with DRAWING:
        address = views.data_url(draw(*results))

    def show() -> None:
        with ui.element().classes("w-full overflow-x-auto"):
            image = ui.element("img").classes("w-full max-w-[50rem] mx-auto")
            image.props.update(src=address, alt=label)
        if not is_simple:
            image.classes("min-w-[40rem]")
            widgets.caption("Swipe the figure sideways for the rest.").classes("text-xs md:hidden")

    return show


def speed_lines(cycles: Sequence[Cycle], noun: str, shown: int = MOST_TOGETHER) -> list[Line]:
    """The speeds of the first cycles. Those after `shown` appear when their names are clicked."""
    coloured = zip(cycles[:MOST_TOGETHER], repeating(COLOURS))
    return [
        line_of(f"{noun.capitalize()} {k}", cycle.time, cycle.speed, colour, is_shown=k <= shown)
        for k, (cycle, colour) in enumerate(coloured, 1)
    ]
