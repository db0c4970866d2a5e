"""What each tab shows. Its parts are worked out on a thread, and then put on the page."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import cycle as repeating
from typing import NamedTuple

from matplotlib.figure import Figure
from nicegui import ui

from pydcg.api import assessing
from pydcg.api.assessing import (
    CLASS_HEADERS,
    FIDELITY_HEADERS,
    RULE_HEADERS,
    TABLE_HEADERS,
)
from pydcg.api.generating import STANDARDS, Cycle, standard_cycle, validated_on
from pydcg.api.pictures import COLOURS, DRAWING, fuel_view, views
from pydcg.api.sizing import ENERGY_HEADERS
from pydcg.api.workbench.checks import checks_of, verdict
from pydcg.api.workbench.code import LANGUAGES, code_of
from pydcg.api.workbench.purposes import MEANINGS
from pydcg.api.workbench.result import Result, acceleration_of
from pydcg.api.workbench.wording import in_labels
from pydcg.app import widgets
from pydcg.app.charts import line_of, time_chart

Part = Callable[[], object]
Parts = Iterator[Part]

_BLUE, _ORANGE, _GREEN, *_ = COLOURS
_MOST_TOGETHER = 10
_USUAL_STANDARD = "wltc3b"


class Tab(NamedTuple):
    """A tab's parts, whether they are the same for every cycle, and for which results it is."""

    parts: Callable[[Result, Cycle], Parts]
    is_of_all: bool = True
    applies: Callable[[Result], bool] = lambda _: True


def note(*warnings: str) -> Part:
    """Warnings; nothing without any."""
    return partial(widgets.message, "amber", widgets.lines(filter(None, warnings)))


def _text(text: str) -> Part:
    return lambda: text and widgets.caption(in_labels(text))


def _table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> Part:
    return partial(widgets.table, headers, list(rows))


def _picture(label: str, draw: Callable[..., Figure], *results: object) -> Part:
    with DRAWING:
        address = views.data_url(draw(*results))

    def show() -> None:
        with ui.element().classes("w-full overflow-x-auto"):
            image = ui.element("img").classes("w-full min-w-[44rem] max-w-[54rem] mx-auto")
            image.props.update(src=address, alt=label)
        widgets.caption("Swipe the figure sideways for the rest.").classes("text-xs md:hidden")

    return show


def _speed(result: Result, cycle: Cycle) -> Parts:
    time = cycle.time
    lines = [
        line_of("Speed", time, cycle.speed, _BLUE),
        line_of("Acceleration", time, acceleration_of(cycle), _ORANGE, axis="Acc. [m/s²]", width=1),
    ]
    if cycle.grade is not None:
        lines.append(line_of("Grade", time, 100 * cycle.grade, _GREEN, axis="Grade [%]"))
    yield partial(time_chart, "Speed", lines, 215)
    yield _text(result.stands_for)


def _together(result: Result, _: Cycle) -> Parts:
    some = zip(result.cycles[:_MOST_TOGETHER], repeating(COLOURS))
    lines = [line_of(f"Cycle {k}", c.time, c.speed, ink) for k, (c, ink) in enumerate(some, 1)]
    yield partial(time_chart, "Together", lines)
    if len(lines) < len(result.cycles):
        yield _text(f"These are the first {len(lines)} of {len(result.cycles):,} cycles.")
    rows = [(k, *result.summary(c).values()) for k, c in enumerate(result.cycles[: len(lines)], 1)]
    yield _table(["Cycle", *result.summary(result.cycles[0])], rows)


def _fidelity(result: Result, _: Cycle) -> Parts:
    rows = result.fidelity()
    yield _text(result.stands_for)
    yield _text(rows.verdict)
    yield _picture("Fidelity", views.fidelity, rows)
    yield _table(FIDELITY_HEADERS, rows.table())
    yield _text(result.vehicle_in_words())


def _validation(result: Result, cycle: Cycle) -> Parts:
    unbanded = "This cycle is not judged by bands. The figure shows where it lies among the trips."
    yield _text(validated_on([cycle]) or unbanded)
    yield _picture("Validation", views.validation, [cycle], result.origin.tpm)


def _variables(_: Result, cycle: Cycle) -> Parts:
    yield _text(validated_on([cycle]))
    rows = cycle.validation.table() if cycle.validation else []
    meanings = (MEANINGS.get(str(row[1]), "").partition(" [")[0] for row in rows)
    explained = ((*row, text) for row, text in zip(rows, meanings, strict=True))
    yield _table((*TABLE_HEADERS, "Meaning"), explained)


def _standards(result: Result, cycle: Cycle) -> Parts:
    lines = [line_of("This cycle", cycle.time, cycle.speed, _BLUE)]
    for (name, title), colour in zip(STANDARDS.items(), repeating(COLOURS[1:])):
        other, is_shown = standard_cycle(name), name == _USUAL_STANDARD
        lines.append(line_of(title, other.time, other.speed, colour, is_shown=is_shown, width=1))
    yield _text("Click a standard cycle's name to set it beside this cycle.")
    yield partial(time_chart, "Standards", lines, 195)
    yield _table(*assessing.cycle_table(cycle, result.origin.tpm, vehicle=result.vehicle))
    yield _text(result.vehicle_in_words())


def _safd(result: Result, _: Cycle) -> Parts:
    yield _text("The share of time at each speed and acceleration, for the trips and all cycles.")
    yield _picture("SAFD", views.safd, result.cycles, result.origin.tpm)


def _energy(result: Result, _: Cycle) -> Parts:
    yield _text(f"Over all the cycles. {result.vehicle_in_words()}\n{result.fuel_model_in_words()}")
    rows = ((str(name).replace("_", " "), *values) for name, *values in result.energy().table())
    yield _table(ENERGY_HEADERS, rows)


def _fuel(result: Result, _: Cycle) -> Parts:
    use = assessing.fuel_analysis(result.origin.trips)
    yield _text("From your logs, for the car that drove them. No vehicle or fuel model is used.")
    yield _picture("Fuel", fuel_view, use)
    yield _table(CLASS_HEADERS, use.classes.tolist())


def _checks(result: Result, cycle: Cycle) -> Parts:
    lists = checks_of(cycle, result.origin.tpm, result.vehicle)
    has_passed, sentence = verdict(lists)
    yield partial(widgets.message, "green" if has_passed else "amber", sentence)
    for title, checklist in lists.items():
        yield partial(widgets.heading, title)
        yield _table(RULE_HEADERS, checklist.table())


def _selection(view: str, label: str, caption: str, result: Result, _: Cycle) -> Parts:
    method = result.cycles[0].settings.get("method", "")
    yield note(views.unused_selection(view, method))
    yield _text(f"{caption} {validated_on(result.cycles)}")
    yield _picture(label, getattr(views, view), result.origin.tpm, method)


def _coverage(result: Result, _: Cycle) -> Parts:
    yield _text("The speeds and accelerations that the trips visited.")
    yield _picture("Coverage", views.coverage, result.origin.tpm)
    yield _table([], result.origin.tpm.summary().items())


def _code(result: Result, _: Cycle) -> Parts:
    def show(language: str, code: str) -> None:
        with widgets.row():
            widgets.heading(language)
            copy = widgets.icon_button("content_copy", f"Copy the {language} lines")
            copy.props("size=sm").on_click(lambda: ui.clipboard.write(code))
        ui.label(code).classes(f"code {language.lower()}")

    yield _text("These lines give the same cycles.")
    yield from (partial(show, language, code_of(result, language)) for language in LANGUAGES)


_CLUSTERS = "Variables that vary together form a cluster, and the bold one stands for it."
_REGRESSION = "How well a few variables predict a trip's energy per km, its MTF."

TABS = {
    "Speed": Tab(_speed, is_of_all=False),
    "Together": Tab(_together, applies=lambda result: len(result.cycles) > 1),
    "Fidelity": Tab(_fidelity),
    "Validation": Tab(_validation, is_of_all=False),
    "Table": Tab(_variables, is_of_all=False),
    "Standards": Tab(_standards, is_of_all=False),
    "SAFD": Tab(_safd),
    "Energy": Tab(_energy),
    "Fuel": Tab(_fuel, applies=lambda result: result.origin.has_fuel),
    "Checks": Tab(_checks, is_of_all=False),
    "Clusters": Tab(partial(_selection, "dendrogram", "Clusters", _CLUSTERS)),
    "Regression": Tab(partial(_selection, "regression", "Regression", _REGRESSION)),
    "Coverage": Tab(_coverage),
    "Code": Tab(_code),
}
