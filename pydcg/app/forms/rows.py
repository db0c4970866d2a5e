"""The field for an option that is entered in rows, such as the legs of a route."""

from collections.abc import Callable, Sequence
from typing import Any

from nicegui import ui

from pydcg._core.errors import Error
from pydcg._core.options import REQUIRED, Choice, Option
from pydcg.api.quantities import UNITS
from pydcg.app import widgets
from pydcg.app.forms.field import show_text, text_in, widget_for
from pydcg.app.workbench.entries import Rows, read_entry, text_of

_Cell = ui.input | ui.select


class RowsField(ui.column):
    """Rows of labelled fields, which can be added and removed. Together they are one entry."""

    def __init__(
        self,
        option: Option,
        kind: Rows,
        on_edit: Callable[[str], Any],
        on_submit: Callable[[], Any],
    ) -> None:
        super().__init__()
        self._option, self._kind = option, kind
        self._on_edit, self._on_submit = on_edit, on_submit
        self._rows: dict[ui.element, list[_Cell]] = {}
        with self.classes("rows col-span-full gap-1"):
            if option.help:
                widgets.caption(option.help).classes("text-xs")
            self._list = ui.column().classes("w-full gap-2")
            self._error = ui.label().classes("text-xs text-negative wraps")
            self._error.bind_visibility_from(self._error, "text", bool)
            add = ui.button(f"Add a {kind.row_name}", icon="add").props("flat dense")
            add.on_click(lambda: self._add([text_of(column.default) for column in kind.columns]))

    def show(self, text: str) -> None:
        """Show the rows of an entry."""
        self._list.clear()
        self._rows = {}
        for cells in self._kind.cells(text) or [[]]:
            self._add(cells)

    def show_error(self, message: str | None) -> None:
        """Put an error under the rows, and mark the fields that cannot be read."""
        self._error.text = message or ""
        for cells in self._rows.values():
            counts = len(self._rows) == 1 or any(cell.value for cell in cells)
            for column, cell in zip(self._kind.columns, cells, strict=True):
                is_wrong = (
                    bool(message) and counts and not _is_readable(column, text_in(cell.value))
                )
                cell.props["error"] = is_wrong

    def _add(self, texts: Sequence[str]) -> None:
        name = self._kind.row_name
        with self._list, ui.row(wrap=False, align_items="start").classes("w-full gap-0") as row:
            with ui.element().classes(f"cells {name}"):
                cells = [self._cell(column) for column in self._kind.columns]
            remove = widgets.icon_button("close", f"Remove this {name}").props("size=sm")
            widgets.on_single_click(remove.classes("mt-2"), lambda: self._remove(row))
        for cell, text in zip(cells, texts, strict=False):
            show_text(cell, text)
        for cell in cells:
            cell.on_value_change(self._edited)
        self._rows[row] = cells
        self._show_units()
        if any(texts):
            self._edited()

    def _cell(self, column: Option) -> _Cell:
        with widget_for(column) as cell:
            widgets.help_above(column.help)
        if isinstance(cell, ui.input):
            cell.on("keydown.enter", self._on_submit, [])
        return cell

    def _remove(self, row: ui.element) -> None:
        del self._rows[row]
        self._list.remove(row)
        self._edited()

    def _edited(self) -> None:
        self._show_units()
        text = self._kind.text([text_in(c.value) for c in cells] for cells in self._rows.values())
        # An empty entry stands for the default rows, so having none is kept as one empty row.
        self._on_edit(text or (":" if self._option.default is REQUIRED else ""))

    def _show_units(self) -> None:
        """In a row that begins with a quantity, the other fields are in that quantity's unit."""
        if isinstance(self._kind.columns[0].kind, Choice):
            for quantity, *limits in self._rows.values():
                for limit in limits:
                    limit.props["suffix"] = UNITS.get(text_in(quantity.value), "")


def _is_readable(option: Option, text: str) -> bool:
    try:
        read_entry(option, text)
    except Error:
        return False
    return True
