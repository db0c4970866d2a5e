"""Small parts that several panels use."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from nicegui import ui

from pydcg._core.markup import html_table


def row() -> ui.row:
    """Things side by side."""
    return ui.row(wrap=False, align_items="center").classes("w-full gap-2")


def heading(text: str) -> ui.label:
    """The title of a group."""
    return ui.label(text).classes("text-xs font-bold uppercase tracking-wide text-gray-500 mt-1")


def caption(text: str = "") -> ui.label:
    """A quiet line that explains."""
    return ui.label(text).classes("text-sm text-gray-600 wraps")


def message(colour: str, text: str = "") -> ui.label:
    """A coloured line, which shows only while it has text."""
    label = ui.label(text).classes(f"w-full px-3 py-2 rounded bg-{colour}-50 text-{colour}-900")
    return label.classes("wraps").bind_visibility_from(label, "text", bool)


def lines(notes: Iterable[str]) -> str:
    """The library's warnings as one text, each once."""
    return "\n".join(dict.fromkeys(filter(None, notes)))


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A table that scrolls sideways where the window is narrow."""
    ui.html(html_table(headers, rows), sanitize=False).classes("figures w-full overflow-x-auto")


def icon_button(icon: str, label: str) -> ui.button:
    """A round button, with its name for the pointer and for screen readers."""
    button = ui.button(icon=icon).props("flat round dense")
    button.props.update({"aria-label": label, "title": label})
    return button


def on_single_click(button: ui.button, action: Callable[[], Any]) -> None:
    """Ignore a double click's second half, which would hit what has moved under the pointer."""
    button.on("click", action, js_handler="event => event.detail < 2 && emit()")


def tile(label: str, value: str, unit: str = "", note: str = "") -> None:
    """One figure in a row of figures."""
    with ui.column().classes("tile gap-0"):
        ui.label(label).classes("text-xs text-gray-600")
        with ui.row(align_items="baseline").classes("gap-x-1 gap-y-0"):
            ui.label(value).classes("value tabular-nums")
            ui.label(unit)
        if note:
            ui.label(note).classes("text-xs text-gray-600")


def help_above(text: str) -> None:
    """Help for the pointer that rests on a field. Below, it would hide the field's error."""
    ui.tooltip(text).props("delay=700 max-width=20rem anchor='top left' self='bottom left'")


def bring_into_view(element: ui.element) -> None:
    """Scroll to the element, once the browser has drawn it."""
    scroll = f"getHtmlElement({element.id})?.scrollIntoView({{block: 'nearest'}})"
    element.client.run_javascript(f"setTimeout(() => {scroll}, 100)")
