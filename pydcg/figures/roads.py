"""A road and the drives over it, against distance."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pydcg.cycles.cycle import Cycle
from pydcg.figures.style import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PALE,
    RED,
    SPEED,
    legend,
    new_figure,
    styled,
)
from pydcg.measures.rules.road_rules import heights
from pydcg.trips.grade import positions
from pydcg.trips.road import CHANCE, PLACE, Road
from pydcg.trips.trip import Trip

_DISTANCE = "Distance [km]"
_MOST_LINES = 100
_HEADROOM = 1.15  # The top of the speed axis, over the highest limit or speed.


def plot_road_speed(
    road: Road, drives: Sequence[Cycle | Trip] = (), ax: Axes | None = None
) -> Axes:
    """A road's limits, bends and stops, and the speeds of up to 100 drives over it.

    Args:
        road: What `read_road` gave.
        drives: A list of cycles or trips.
        ax: The axes to draw in; by default new ones.

    Returns:
        The axes.

    Examples:
        >>> ax = figures.plot_road_speed(pydcg.read_road([(50, 2), (80, 3)]))
    """
    ax = styled(ax, _DISTANCE, SPEED, road.name)
    drawn = drives[:_MOST_LINES]
    label = f"First {len(drawn)} of {len(drives)} drives" if drives[_MOST_LINES:] else "Drives"
    for k, drive in enumerate(drawn):
        km = positions(drive.speed, drive.ts) / 1000
        look = {"label": None if k else label, "alpha": _opacity(len(drawn))}
        ax.plot(km, drive.speed, color=BLUE, linewidth=1)[0].set(**look)

    shown = [drive.speed.max() for drive in drawn]
    for name, speeds, colour in ("Limit", road.limit, RED), ("Bend", road.bend_speed, ORANGE):
        if (is_finite := np.isfinite(speeds)).any():
            steps = np.where(is_finite, speeds, np.nan).repeat(2)
            ax.plot(road.distance.repeat(2)[1:-1] / 1000, steps, color=colour, label=name)
            # A gentle bend allows far more than anyone drives, and would squeeze the rest.
            shown.append(speeds[is_finite].max() if name == "Limit" else 2 * speeds.min())

    is_certain = road.stops[:, CHANCE] == 1
    for name, which, fill in ("Stop", is_certain, "black"), ("Possible stop", ~is_certain, "white"):
        if which.any():
            km = road.stops[which, PLACE] / 1000
            ax.plot(km, 0 * km, "^", color="black", mfc=fill, ms=5, clip_on=False, label=name)
    ax.set(xlim=(0, road.length / 1000), ylim=(0, _HEADROOM * max(shown, default=100)))
    if ax.get_legend_handles_labels()[0]:
        legend(ax)
    return ax


def plot_road_altitude(
    road: Road, drives: Sequence[Cycle | Trip] = (), ax: Axes | None = None
) -> Axes:
    """A road's altitude over its start, and that of up to 100 drives, from their grade.

    Args:
        road: What `read_road` gave.
        drives: A list of cycles or trips.
        ax: The axes to draw in; by default new ones.

    Returns:
        The axes.

    Examples:
        >>> ax = figures.plot_road_altitude(pydcg.Road([0, 800, 2000], grade=[0.04, -0.01]))
    """
    ax = styled(ax, _DISTANCE, "Altitude over the start [m]")
    drawn = [drive for drive in drives[:_MOST_LINES] if drive.grade is not None]
    for drive in drawn:
        km = positions(drive.speed, drive.ts) / 1000
        altitude = heights(Trip(drive.speed, drive.ts, grade=drive.grade))
        ax.plot(km, altitude, color=GREY, linewidth=0.8, alpha=_opacity(len(drawn)))
    if road.grade is not None:
        km, altitude = road.distance / 1000, road.height_at(road.distance)
        ax.plot(km, altitude, color=GREEN, linewidth=1.6)
        bottom = ax.get_ylim()[0]
        ax.fill_between(km, altitude, bottom, color=PALE)
        ax.set_ylim(bottom, None)
    ax.set_xlim(0, road.length / 1000)
    return ax


def road_view(road: Road, drives: Sequence[Cycle | Trip]) -> Figure:
    """Speed over distance, and below it the altitude if there are hills."""
    has_hills = any(one.grade is not None for one in (road, *drives))
    figure = new_figure(5.2 if has_hills else 4.2)
    if not has_hills:
        plot_road_speed(road, drives, figure.add_subplot())
        return figure
    upper, lower = figure.subplots(2, sharex=True, height_ratios=[2, 1])
    plot_road_speed(road, drives, upper).label_outer()
    plot_road_altitude(road, drives, lower).set_ylabel("Altitude [m]")
    figure.align_ylabels()
    return figure


def _opacity(lines: int) -> float:
    """Many lines are each drawn fainter, so that where most of them run is darkest."""
    return float(lines**-0.5)
