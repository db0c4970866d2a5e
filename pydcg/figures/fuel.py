"""Where logged fuel goes."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pydcg.assessment.fuel_use import FuelMap, FuelUse
from pydcg.figures.style import BLUE, new_figure, styled

_LEAST_SECONDS = 3.0  # A bin with less time stays blank, as its mean would be mostly noise.


def plot_fuel_by_class(use: FuelUse, ax: Axes | None = None) -> Axes:
    """Consumption of each class of micro-trips.

    Args:
        use: What `pydcg.fuel_analysis` returned.
        ax: The axes to draw in; by default new ones.

    Returns:
        The axes.

    Examples:
        >>> drives = pydcg.generate("short", 30, seed=1, target="fleet")
        >>> logs = [pydcg.Trip(d.speed, signals={"fuel_rate": 0.06 * d.speed}) for d in drives]
        >>> ax = figures.plot_fuel_by_class(pydcg.fuel_analysis(logs))
    """
    ax = styled(ax, "Class, by mean speed [km/h]", "Fuel [l/100 km]")
    bars = ax.bar(use.classes[:, 0], use.classes[:, -1], color=BLUE)
    ax.set_xticks(use.classes[:, 0], [f"{speed:.0f}" for speed in use.classes[:, 3]])
    ax.bar_label(bars, fmt="%.1f")
    if use.classes[:, -1].max() > 10 * use.classes[:, -1].min() > 0:
        ax.set_yscale("log")  # a class that creeps would flatten the others
        ax.set_ylim(bottom=use.classes[:, -1].min() / 3)
        ax.yaxis.set_major_formatter("{x:g}")
    ax.grid(False, axis="x")
    return ax


def plot_fuel_map(fuel_map: FuelMap, ax: Axes | None = None) -> Axes:
    """The mean fuel rate in each bin.

    Args:
        fuel_map: The `driving` or `engine` of what `pydcg.fuel_analysis` returned.
        ax: The axes to draw in; by default new ones.

    Returns:
        The axes.

    Examples:
        >>> drives = pydcg.generate("short", 30, seed=1, target="fleet")
        >>> logs = [pydcg.Trip(d.speed, signals={"fuel_rate": 0.06 * d.speed}) for d in drives]
        >>> ax = figures.plot_fuel_map(pydcg.fuel_analysis(logs).driving)
    """
    ax = styled(ax, fuel_map.x_label, fuel_map.y_label)
    rate = np.where(fuel_map.seconds >= _LEAST_SECONDS, fuel_map.rate, np.nan)
    mesh = ax.pcolormesh(fuel_map.x_edges, fuel_map.y_edges, rate.T, cmap="viridis")
    ax.figure.colorbar(mesh, ax=ax, label="Fuel rate [l/h]", location="bottom", aspect=30)
    return ax


def fuel_view(use: FuelUse) -> Figure:
    """The classes and the maps, side by side."""
    maps = [one for one in (use.driving, use.engine) if one is not None]
    figure = new_figure(4.4)
    first, *others = figure.subplots(1, 1 + len(maps))
    plot_fuel_by_class(use, first)
    for one, ax in zip(maps, others, strict=True):
        plot_fuel_map(one, ax)
    return figure
