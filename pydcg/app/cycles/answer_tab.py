"""The tab that each purpose opens on: its figures, its verdict, and the picture that shows them."""

from functools import partial

import numpy as np
from nicegui import ui

from pydcg.api.checks import road_behind
from pydcg.api.generating import Cycle
from pydcg.api.pictures import BLUE, plot_days_covered, plot_state_of_charge, road_view, views
from pydcg.app import widgets
from pydcg.app.charts import Line, line_chart
from pydcg.app.cycles.parts import Parts, picture, speed_lines, text
from pydcg.app.workbench.answers import Answer, answer_of
from pydcg.app.workbench.purposes import PURPOSES
from pydcg.app.workbench.result import Result


def answer_parts(result: Result, _: Cycle) -> Parts:
    """All that the tab shows."""
    answer = answer_of(result)
    yield partial(_show, answer)
    yield from _pictures(result)
    yield text(widgets.lines(map(str.strip, answer.details)))


def _show(answer: Answer) -> None:
    with ui.element().classes("answer w-full grid grid-cols-2 md:grid-cols-4 gap-2"):
        for figure in answer.figures:
            widgets.tile(figure.label, figure.text, figure.unit, figure.note)
    ui.label(answer.verdict.strip()).classes("verdict wraps")


def _pictures(result: Result) -> Parts:
    if (use := result.battery) is not None:
        low = partial(views.single, height=2.8)
        yield picture("Days covered", low, plot_days_covered, use, is_simple=True)
        yield picture("A week's state of charge", low, plot_state_of_charge, use, is_simple=True)
    elif (road := road_behind(result.cycles[0])) is not None:
        yield picture("Drives over distance", road_view, road, result.cycles, is_simple=True)
    elif result.purpose == "fleet" and len(result.cycles) > 1:
        energies = np.sort(result.energy.each["battery"])
        shares = 100 * np.arange(1, energies.size + 1) / energies.size
        points = np.column_stack([energies, shares])
        line = Line("Trips that take at most this energy", points, BLUE, axis="Trips [%]")
        yield partial(line_chart, "Energy of a trip", [line], 200, "Battery energy of a trip [kWh]")
    else:
        lines = speed_lines(result.cycles, PURPOSES[result.purpose].noun, shown=1)
        yield partial(line_chart, "Speed", lines, 215)
