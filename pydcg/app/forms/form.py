"""A form. It holds each field's entry as text, as that was typed."""

import itertools
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from nicegui import ui

from pydcg._core.errors import Error
from pydcg._core.options import Option
from pydcg.app import widgets
from pydcg.app.forms.field import show_text, text_in, widget_for
from pydcg.app.forms.rows import RowsField
from pydcg.app.workbench.entries import (
    EntryError,
    Fields,
    Rows,
    Texts,
    default_text,
    explained,
    hint_for,
)

Makers = Mapping[str, Callable[[], Any]]
"""For some keys, a function that makes the field's widget in place of the usual one."""


class Form:
    """`texts` is the record of what stands in the fields, by their keys."""

    def __init__(self, on_submit: Callable[[], Any], on_edit: Callable[[], Any] = dict) -> None:
        self.texts: dict[str, str] = {}
        self._on_submit, self._on_edit = on_submit, on_edit
        self._options: dict[str, Option] = {}
        self._widgets: dict[str, Any] = {}
        self._folds: dict[ui.expansion, list[str]] = {}
        self._is_filling = False

    def add_all(
        self, fields: Fields, in_sight: Collection[str] = ("",), makers: Makers | None = None
    ) -> None:
        """Fields in two columns. Those of a topic that is not in sight are folded away."""

        def fold_of(key: str) -> str:
            return "" if fields[key].topic in in_sight else fields[key].topic

        for topic in dict.fromkeys(map(fold_of, fields)):
            keys = [key for key in fields if fold_of(key) == topic]
            if topic:
                fold = ui.expansion(topic).props("dense dense-toggle duration=0").classes("fold")
                self._folds[fold] = keys
            with fold if topic else ui.element().classes("w-full"), ui.element().classes("fields"):
                for key in keys:
                    if makers and key in makers:
                        self.adopt(key, fields[key], makers[key]())
                    else:
                        self.add(key, fields[key])

    def add(self, key: str, option: Option) -> None:
        """One field, with its default, its unit and its help."""
        if isinstance(option.kind, Rows):
            rows = RowsField(option, option.kind, partial(self._edited, key), self._on_submit)
            self._options[key], self._widgets[key], self.texts[key] = option, rows, ""
            return
        with widget_for(option) as widget:
            widgets.help_above(option.description)
        if isinstance(widget, ui.input):
            widget.on("keydown.enter", self._on_submit, [])
        self.adopt(key, option, widget)

    def adopt(self, key: str, option: Option, widget: Any) -> None:
        """Keep the record of a widget that was made elsewhere."""
        self._options[key], self._widgets[key] = option, widget
        self.texts[key] = default_text(option)
        widget.on_value_change(lambda event: self._edited(key, text_in(event.value)))

    def fill(self, texts: Texts) -> None:
        """Show these entries, and defaults in the other fields."""
        self._is_filling = True
        defaults = {key: default_text(option) for key, option in self._options.items()}
        for key, widget in self._widgets.items():
            self.texts[key] = text = texts.get(key, defaults[key])
            if isinstance(widget, RowsField):
                widget.show(text)
            else:
                show_text(widget, text)
            self._annotate(key)
        self._is_filling = False
        self._open([key for key, text in self.texts.items() if text != defaults[key]])

    def show_only(self, keys: Collection[str]) -> None:
        """Hide the other fields. They keep their entries."""
        for key, widget in self._widgets.items():
            widget.visible = key in keys
        for fold, inside in self._folds.items():
            fold.visible = any(key in keys for key in inside)

    def suggest(self, placeholders: Mapping[str, str]) -> None:
        """Say what these fields mean while they are empty."""
        for key, text in placeholders.items():
            _set_property(self._widgets[key], "placeholder", text)

    def point_to(self, error: Error) -> str:
        """Mark the fields that an error is about, and return its message in this form's words."""
        if isinstance(error, EntryError):
            self.mark(error.messages)
            return str(error)
        shown = {key: self._options[key] for key, one in self._widgets.items() if one.visible}
        concerned = {key: one for key, one in shown.items() if one.name in error.options}
        hints = {key: hint_for(one, self.texts[key]) for key, one in concerned.items()}
        message = " ".join([explained(error, shown), *filter(None, hints.values())])
        if len(concerned) == 1:
            self.mark({key: hints[key] or message for key in concerned})
        else:
            self.mark({key: hints[key] or "The error is about this too." for key in concerned})
        return message

    def mark(self, messages: Mapping[str, str]) -> None:
        """Put each message at its field, and bring the first into view."""
        for key in self._widgets:
            self._annotate(key, messages.get(key))
        self._open(messages)
        for key in itertools.islice(messages, 1):
            widgets.bring_into_view(self._widgets[key])

    def _open(self, keys: Collection[str]) -> None:
        for fold, inside in self._folds.items():
            fold.value = fold.value or any(key in keys for key in inside)

    def _edited(self, key: str, text: str) -> None:
        if not self._is_filling:
            self.texts[key] = text
            self._annotate(key)
            self._on_edit()

    def _annotate(self, key: str, error: str | None = None) -> None:
        """Under a field stands its error, or else a hint at how its number was read."""
        widget = self._widgets[key]
        if isinstance(widget, RowsField):
            widget.show_error(error)
        elif isinstance(widget, ui.input | ui.select):
            widget.error = error
            _set_property(widget, "hint", hint_for(self._options[key], self.texts[key]) or None)


def _set_property(widget: ui.element, name: str, value: str | None) -> None:
    """Setting an unchanged value would also send the widget to the browser, at every key press."""
    if value != widget.props.get(name):
        widget.props[name] = value
