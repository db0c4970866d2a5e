"""The tabs in their groups, and what each tab shows."""

from collections.abc import Callable
from functools import partial
from itertools import cycle as repeating
from typing import NamedTuple

from nicegui import ui

from pydcg.api import assessing
from pydcg.api.assessing import CLASS_HEADERS, RULE_HEADERS, TABLE_HEADERS
from pydcg.api.checks import checks_of
from pydcg.api.generating import STANDARDS, Cycle, standard_cycle, validated_on
from pydcg.api.pictures import COLOURS, battery_view, fuel_view, loads_view, views
from pydcg.api.quantities import MEANINGS, acceleration_of
from pydcg.api.sizing import ENERGY_HEADERS, PerTrip
from pydcg.app import widgets
from pydcg.app.charts import line_chart, line_of
from pydcg.app.cycles.answer_tab import answer_parts
from pydcg.app.cycles.parts import Parts, note, picture, speed_lines, table, text
from pydcg.app.workbench.code import LANGUAGES, code_of
from pydcg.app.workbench.purposes import PURPOSES
from pydcg.app.workbench.result import Result

_BLUE, _ORANGE, _GREEN, *_ = COLOURS
_USUAL_STANDARD = "wltc3b"


class Tab(NamedTuple):
    """A tab's parts, whether they are of one chosen cycle, and which results have the tab."""

    parts: Callable[[Result, Cycle], Parts]
    is_of_one_cycle: bool = False
    applies: Callable[[Result], bool] = lambda _: True


def _speed(_: Result, cycle: Cycle) -> Parts:
    time = cycle.time
    lines = [
        line_of("Speed", time, cycle.speed, _BLUE),
        line_of("Acceleration", time, acceleration_of(cycle), _ORANGE, axis="Acc. [m/s²]", width=1),
    ]
    if cycle.grade is not None:
        lines.append(line_of("Grade", time, 100 * cycle.grade, _GREEN, axis="Grade [%]"))
    yield partial(line_chart, "Speed", lines, 190)
    if cycle.start is not None:
        yield text(
            f"Vehicle {cycle.labels['vehicle']} starts this trip on {cycle.start:%A at %H:%M}."
        )


def _together(result: Result, _: Cycle) -> Parts:
    noun = PURPOSES[result.purpose].noun
    lines = speed_lines(result.cycles, noun)
    yield partial(line_chart, "Together", lines)
    if len(lines) < len(result.cycles):
        yield text(f"These are the first {len(lines)} of {len(result.cycles):,} {noun}s.")
    summaries = [cycle.summary() for cycle in result.cycles[: len(lines)]]
    rows = [(number, *summary.values()) for number, summary in enumerate(summaries, 1)]
    yield table([noun.capitalize(), *summaries[0]], rows)


def _standards(result: Result, cycle: Cycle) -> Parts:
    lines = [line_of("This cycle", cycle.time, cycle.speed, _BLUE)]
    for (name, title), colour in zip(STANDARDS.items(), repeating(COLOURS[1:])):
        other, is_shown = standard_cycle(name), name == _USUAL_STANDARD
        lines.append(line_of(title, other.time, other.speed, colour, is_shown=is_shown, width=1))
    yield text("Click a standard cycle's name to set it beside this cycle.")
    yield partial(line_chart, "Standards", lines, 195)
    yield table(*assessing.cycle_table(cycle, result.origin.tpm, vehicle=cycle.vehicle))


def _checks(result: Result, cycle: Cycle) -> Parts:
    checklists = checks_of(cycle, result.origin.tpm)
    passed = [rule.passed for checklist in checklists.values() for rule in checklist.rules]
    if not passed:
        yield note("This TPM lacks its trips' extremes, so there is nothing to check against.")
    elif all(passed):
        yield partial(widgets.message, "green", f"This cycle passes all {len(passed)} checks.")
    else:
        yield note(f"This cycle fails {passed.count(False)} of {len(passed)} checks.")
    for title, checklist in checklists.items():
        yield partial(widgets.heading, title)
        yield table(RULE_HEADERS, checklist.table())


def _energy(result: Result, _: Cycle) -> Parts:
    energy = result.energy
    yield text(result.origin.fuel_model_in_words())
    if len(result.cycles) > 1:
        yield partial(widgets.heading, f"Percentiles of the {PURPOSES[result.purpose].noun}s")
        yield table(*energy.percentile_table())
        yield text(_whose_percentiles(result, energy))
    yield partial(widgets.heading, "Means")
    yield table(ENERGY_HEADERS, energy.table())


def _loads(result: Result, _: Cycle) -> Parts:
    loads = result.loads
    yield text(f"{loads.totals()} The fields under “Motor loads” and “Vehicle” change these.")
    yield table(*loads.percentile_table(loads.headline()))
    yield text(_whose_percentiles(result, loads))
    yield picture("Loads", loads_view, loads)


def _whose_percentiles(result: Result, figures: PerTrip) -> str:
    if figures.sample.measured:
        return figures.basis
    return (
        f"These are percentiles of the {PURPOSES[result.purpose].noun}s on show, not of the "
        f"measured trips. “{PURPOSES['fleet'].title}” gives those, with their intervals."
    )


def _battery(result: Result, _: Cycle) -> Parts:
    if (use := result.battery) is not None:
        yield table(*use.capacity_table())
        yield text(use.basis)
        yield picture("Battery", battery_view, use)


def _fuel(result: Result, _: Cycle) -> Parts:
    use = assessing.fuel_analysis(result.origin.trips)
    yield text("From your logs, for the car that drove them. No vehicle or fuel model is used.")
    yield picture("Fuel", fuel_view, use)
    yield table(CLASS_HEADERS, use.classes.tolist())


def _fidelity(result: Result, _: Cycle) -> Parts:
    fidelity = result.fidelity
    yield text(fidelity.verdict)
    yield picture("Fidelity", views.fidelity, fidelity)
    yield table(fidelity.headers, fidelity.table())
    yield text(fidelity.conditions)


def _safd(result: Result, _: Cycle) -> Parts:
    yield text("The share of time at each speed and acceleration, for the trips and all cycles.")
    yield picture("SAFD", views.safd, result.cycles, result.origin.tpm)


def _validation(result: Result, cycle: Cycle) -> Parts:
    unbanded = "This cycle is not judged by bands. The figure shows where it lies among the trips."
    yield text(validated_on([cycle]) or unbanded)
    yield picture("Validation", views.validation, [cycle], result.origin.tpm)


def _variables(result: Result, cycle: Cycle) -> Parts:
    yield text(validated_on([cycle]))
    is_other_vehicle = cycle.vehicle != result.origin.tpm.vehicle
    rows = cycle.validation.table(is_other_vehicle) if cycle.validation else []
    yield table((*TABLE_HEADERS, "Meaning"), ((*r, MEANINGS.get(str(r[1]), "")) for r in rows))


def _selection(view: str, label: str, caption: str, result: Result, _: Cycle) -> Parts:
    method = result.cycles[0].settings.get("method", "")
    yield note(views.unused_selection(view, method))
    yield text(f"{caption} {validated_on(result.cycles)}")
    yield picture(label, getattr(views, view), result.origin.tpm, method)


def _coverage(result: Result, _: Cycle) -> Parts:
    yield text("The speeds and accelerations that the trips visited.")
    yield picture("Coverage", views.coverage, result.origin.tpm)
    yield table([], result.origin.tpm.summary().items())


def _code(result: Result, _: Cycle) -> Parts:
    def show(language: str, code: str) -> None:
        with widgets.row():
            widgets.heading(language)
            copy = widgets.icon_button("content_copy", f"Copy the {language} lines")
            copy.props("size=sm").on_click(lambda: ui.clipboard.write(code))
        ui.label(code).classes(f"code {language.lower()}")

    yield text("These lines give the same cycles and figures.")
    yield from (partial(show, language, code_of(result, language)) for language in LANGUAGES)


_CLUSTERS = "Variables that vary together form a cluster, and the bold one stands for it."
_REGRESSION = "How well a few variables predict the logged vehicle's energy per km, its MTF."

GROUPS = {
    "Answer": {"Answer": Tab(answer_parts)},
    "Each cycle": {
        "Speed": Tab(_speed, is_of_one_cycle=True),
        "Together": Tab(_together, applies=lambda result: len(result.cycles) > 1),
        "Standards": Tab(_standards, is_of_one_cycle=True),
        "Checks": Tab(_checks, is_of_one_cycle=True),
    },
    "Sizing": {
        "Energy": Tab(_energy),
        "Loads": Tab(_loads),
        "Battery": Tab(_battery, applies=lambda result: result.battery is not None),
        "Fuel": Tab(_fuel, applies=lambda result: result.origin.has_fuel),
    },
    "Likeness": {"Fidelity": Tab(_fidelity), "SAFD": Tab(_safd)},
    "Diagnostics": {
        "Validation": Tab(_validation, is_of_one_cycle=True),
        "Table": Tab(_variables, is_of_one_cycle=True),
        "Clusters": Tab(partial(_selection, "dendrogram", "Clusters", _CLUSTERS)),
        "Regression": Tab(partial(_selection, "regression", "Regression", _REGRESSION)),
        "Coverage": Tab(_coverage),
    },
    "Code": {"Code": Tab(_code)},
}
TABS = {name: tab for tabs in GROUPS.values() for name, tab in tabs.items()}
GROUP_OF = {name: group for group, tabs in GROUPS.items() for name in tabs}
