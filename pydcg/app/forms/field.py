"""The widget for one option."""

from collections.abc import Collection

from nicegui import ui

from pydcg._core.options import Choice, Flag, Option
from pydcg.api.quantities import MEANINGS, UNITS
from pydcg.api.tpms import VARIABLES
from pydcg.app.workbench.entries import FLAGS, label_of, text_of

# A choice's label is its name, a colon and its meaning. The field shows only the name.
_EXPLAINED_CHOICE = """
<q-item v-bind="props.itemProps" class="max-w-xs !py-1.5"><q-item-section>
  <q-item-label>{{ props.opt.label.split(": ")[0] }}</q-item-label>
  <q-item-label caption>{{ props.opt.label.split(": ")[1] }}</q-item-label>
</q-item-section></q-item>
"""
_CHOSEN_NAME = '<span class="pr-2 ellipsis">{{ props.opt.label.split(": ")[0] }}</span>'
_WIDE_LABEL = 17  # A field takes a whole row if its label has so many characters.


def widget_for(option: Option) -> ui.input | ui.select:
    """A list where the option has a few values, and else a field for text."""
    label, kind, default = label_of(option), option.kind, text_of(option.default)
    if option.name == "variables":
        choices = _explained([name for name, _, _ in VARIABLES])
        choices["none"] = "none: Cycles without validation"
        select = _with_meanings(ui.select(choices, label=label, multiple=True, clearable=True))
        return select.classes("col-span-full")
    if isinstance(kind, Choice) and kind.words == tuple(MEANINGS):
        return _with_meanings(ui.select(_explained(MEANINGS), label=label, value=default or None))
    is_wide = option.example or max(len(label), 2 * len(option.unit)) >= _WIDE_LABEL
    width = "col-span-full" if is_wide else ""
    if isinstance(kind, Choice | Flag):
        words = list(kind.words if isinstance(kind, Choice) else FLAGS)
        return ui.select(words, label=label, value=default or None, clearable=not default).classes(
            width
        )
    example = f"e.g. {option.example}" if option.example else ""
    field = ui.input(label, value=default, placeholder=default or example)
    field.props["suffix"] = option.unit
    return field.props("autocomplete=off spellcheck=false").classes(width)


def show_text(widget: ui.input | ui.select | ui.radio, text: str) -> None:
    """Put an entry into a widget. A list that lacks it shows nothing."""
    if isinstance(widget, ui.input):
        widget.value = text
    elif isinstance(widget, ui.select) and widget.multiple:
        widget.value = [word for word in text.split(",") if word in widget.options]
    else:
        widget.value = text if text in widget.options else None


def text_in(value: str | list[str] | None) -> str:
    """The entry that a widget's value stands for."""
    return ",".join(value) if isinstance(value, list) else value or ""


def _explained(names: Collection[str]) -> dict[str, str]:
    units = {name: f" [{UNITS[name]}]" if UNITS[name] else "" for name in names}
    return {name: f"{name}: {MEANINGS[name]}{units[name]}" for name in names}


def _with_meanings(select: ui.select) -> ui.select:
    select.add_slot("option", _EXPLAINED_CHOICE)
    select.add_slot("selected-item", _CHOSEN_NAME)
    return select
