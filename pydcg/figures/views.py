"""Whole figures, which the command, the report and the app share."""

import base64
import io
import math
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from pydcg._core.errors import InputError
from pydcg.assessment.fidelity import Fidelity
from pydcg.cycles.cycle import Cycle
from pydcg.cycles.validation import Validation
from pydcg.figures import distributions, selections, traces
from pydcg.figures.fidelity import plot_fidelity
from pydcg.figures.roads import road_view
from pydcg.figures.style import new_figure
from pydcg.figures.validation import plot_validation
from pydcg.io.files import picture_format, replacing
from pydcg.model.tpm import TPM
from pydcg.trips.road import Road

_METHODS_OF = {
    "regression": ("regression", "lasso", "combined"),
    "dendrogram": ("cluster", "combined"),
}


def trace(cycle: Cycle, span: tuple[float, float] | None = None) -> Figure:
    """Speed, acceleration and any grade of one cycle, over a span of time [s]."""
    plots = [traces.plot_speed, traces.plot_acceleration]
    plots += [traces.plot_grade] * (cycle.grade is not None)
    figure = new_figure(4.4)
    axes = figure.subplots(len(plots), sharex=True, height_ratios=[2, 1, 1][: len(plots)])
    for plot, ax in zip(plots, axes, strict=True):
        plot(cycle, ax).label_outer()
    axes[1].set_ylabel("Acc. [m/s²]")
    axes[0].set_xlim(span)
    figure.align_ylabels()
    return figure


def single(plot: Callable[..., Any], *results: Any, height: float = 4.2) -> Figure:
    """One plot on a figure of its own."""
    figure = new_figure(height)
    plot(*results, ax=figure.add_subplot())
    return figure


def together(cycles: Sequence[Cycle]) -> Figure:
    """The speeds of several cycles."""
    return single(traces.plot_cycles, cycles)


def overview(cycles: Sequence[Cycle]) -> Figure:
    """One cycle in detail, or several together: over distance, if they drive the same road."""
    road = cycles[0].settings.get("route")
    if isinstance(road, Road) and all(cycle.settings.get("route") == road for cycle in cycles):
        return road_view(road, cycles)
    return trace(cycles[0]) if len(cycles) == 1 else together(cycles)


def validation(cycles: Sequence[Cycle], tpm: TPM) -> Figure:
    """The cycles' percentiles against their bands."""
    known = [cycle.validation for cycle in cycles if cycle.validation is not None]
    if not known:
        raise InputError("These cycles were not validated on bands; compare them with a TPM.")
    return single(partial(plot_validation, tpm=tpm), known, height=4.6)


def percentiles(validations: Sequence[Validation]) -> Figure:
    """Percentiles against the band."""
    return single(plot_validation, validations, height=4.6)


def fidelity(rows: Fidelity) -> Figure:
    """The cycles' errors against the trips."""
    drawn = sum(math.isfinite(row.relative_error) for row in rows)
    return single(plot_fidelity, rows, height=1.4 + 0.25 * drawn)


def safd(cycles: Sequence[Cycle], tpm: TPM) -> Figure:
    """The SAFD of the trips, that of the cycles, and their difference."""
    figure = new_figure(4.4)
    left, middle, right = figure.subplots(1, 3, sharex=True, sharey=True)
    distributions.plot_safd(tpm, left)
    distributions.plot_safd(cycles, middle).set_ylabel("")
    distributions.plot_safd_difference(cycles, tpm, right).set_ylabel("")
    return figure


def regression(tpm: TPM, method: str) -> Figure:
    """The fit of the method's model of MTF; that of `regression` where it has none."""
    method = _shown_method("regression", method)
    figure = new_figure(4.2)
    left, right = figure.subplots(1, 2)
    selections.plot_regression(tpm, method, left)
    selections.plot_fit_by_count(tpm, method, right)
    return figure


def dendrogram(tpm: TPM, method: str) -> Figure:
    """The method's clusters; those of `cluster` where it has none."""
    return single(selections.plot_dendrogram, tpm, _shown_method("dendrogram", method), height=4.6)


def unused_selection(view: str, method: str) -> str:
    """A warning where `regression` or `dendrogram` shows another selection than the method's."""
    shown = _shown_method(view, method)
    warning = f"This selection, by the method {shown}, was not used for these cycles."
    return "" if shown == method else warning


def _shown_method(view: str, method: str) -> str:
    return method if method in _METHODS_OF[view] else _METHODS_OF[view][0]


def coverage(tpm: TPM) -> Figure:
    """The states that the trips visited."""
    return single(distributions.plot_coverage, tpm)


def save(figure: Figure, path: Path) -> None:
    """Write a picture in the format that its suffix names."""
    format = picture_format(path)
    with replacing(path) as stream:
        figure.savefig(stream, format=format, dpi=150)


def data_url(figure: Figure) -> str:
    """The figure as an address for an `img`, in which nothing can run."""
    picture = io.BytesIO()
    figure.savefig(picture, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(picture.getvalue()).decode()
