"""A motor's loads."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from pydcg._core import arguments
from pydcg.assessment.loads import Loads
from pydcg.assessment.uncertainty import CONFIDENCE
from pydcg.figures.style import (
    BLUE,
    GREY,
    ORANGE,
    RED,
    SKY,
    TIME,
    legend,
    name_vehicle,
    new_figure,
    styled,
)

_TORQUE = "Torque [Nm]"
_HELD = {"power": "Power [kW]", "torque": _TORQUE}
_TICKS = {1: "1 s", 10: "10 s", 60: "1 min", 300: "5 min", 1800: "30 min"}


def plot_load_duration(loads: Loads, quantity: str = "power", ax: Axes | None = None) -> Axes:
    """The load that is held for each duration: driving above zero, and braking below.

    It shows the highest of all the trips, and the highest of `loads.percentiles` with its interval.

    Args:
        loads: What `pydcg.loads` returned.
        quantity: `power` or `torque`.
        ax: The axes to draw in; by default new ones.

    Returns:
        The axes.

    Examples:
        >>> ax = figures.plot_load_duration(pydcg.loads("fixtures/trips.mat"), "torque")
    """
    quantity = arguments.choice(quantity, "quantity", _HELD)
    ax = styled(ax, "Held for", _HELD[quantity])
    at = max(loads.percentiles)
    for name, sign, colour in ((quantity, 1, BLUE), (f"braking_{quantity}", -1, ORANGE)):
        shown = "" if sign > 0 else "_"  # the legend leaves out a label that begins like this
        look = {"color": colour, "linewidth": 1, "linestyle": "--", "label": f"{shown}Highest"}
        highest = loads.curve(name)
        ax.plot(loads.durations, sign * highest, **look)  # type: ignore[arg-type]
        if len(loads.names) == 1:
            continue
        curve = sign * loads.curve(name, at)
        ax.plot(loads.durations, curve, ".-", color=colour, label=f"{shown}Percentile {at:g}")
        if loads.sample.measured:
            # An interval without an upper end is drawn to the edge of the plot.
            low, high = sign * loads.curve_interval(name, at).clip(0, 1.2 * highest.max()).T
            label = f"{shown}{CONFIDENCE} % interval"
            ax.fill_between(loads.durations, low, high, color=colour, alpha=0.2, lw=0, label=label)
    ax.axhline(0, color=GREY, linewidth=0.8)
    for text, height, colour in (("Driving", 0.95, BLUE), ("Braking", 0.05, ORANGE)):
        ax.text(0.98, height, text, color=colour, ha="right", va="center", transform=ax.transAxes)
    ax.set_xscale("log")
    ax.set_xticks(list(_TICKS), list(_TICKS.values()))
    ax.set_xlim(loads.durations[0], loads.durations[-1])
    ax.minorticks_off()
    legend(ax)
    return name_vehicle(ax, loads.vehicle_name)


def plot_load_map(loads: Loads, ax: Axes | None = None) -> Axes:
    """The share of the time in motion at each motor speed and torque.

    Args:
        loads: What `pydcg.loads` returned.
        ax: The axes to draw in; by default new ones.

    Returns:
        The axes.

    Examples:
        >>> ax = figures.plot_load_map(pydcg.loads("wltc3b", {"final_drive_ratio": 9}))
    """
    ax = styled(ax, "Motor speed [1/min]", _TORQUE)
    speeds, torques, seconds = loads.map
    shares = np.ma.masked_equal(100 * seconds / max(seconds.sum(), 1e-9), 0)
    if shares.count():
        mesh = ax.pcolormesh(speeds, torques, shares.T, cmap="viridis", norm=LogNorm())
        ax.figure.colorbar(mesh, ax=ax, label="Time in motion [%]", format="{x:g}")
    ax.axhline(0, color=GREY, linewidth=0.8)
    return name_vehicle(ax, loads.vehicle_name)


def plot_heat(loads: Loads, ax: Axes | None = None) -> Axes:
    """The trip that heats a winding most: its torque, and the steady torque of equal heat.

    Args:
        loads: What `pydcg.loads` returned.
        ax: The axes to draw in; by default new ones.

    Returns:
        The axes.

    Examples:
        >>> ax = figures.plot_heat(pydcg.loads("us06", time_constant=120))
    """
    _, time, torque, continuous = loads.hottest
    ax = styled(ax, f"{TIME} of the hottest trip", _TORQUE)
    ax.plot(time, torque, color=SKY, linewidth=0.8, label="Torque")
    label = f"Continuous torque, τ = {loads.model.time_constant:g} s"
    ax.plot(time, continuous, color=RED, linewidth=2, label=label)
    ax.set_xlim(0, time[-1])
    legend(ax)
    return name_vehicle(ax, loads.vehicle_name)


def plot_rainflow(loads: Loads, ax: Axes | None = None) -> Axes:
    """The load spectrum: how many cycles of torque per km reach each range.

    Args:
        loads: What `pydcg.loads` returned.
        ax: The axes to draw in; by default new ones.

    Returns:
        The axes.

    Examples:
        >>> ax = figures.plot_rainflow(pydcg.loads("wltc3b", exponent=6))
    """
    ax = styled(ax, "Load cycles per km of at least this range", "Range of torque [Nm]")
    edges, counts = loads.spectrum()
    per_km = counts[::-1].cumsum()[::-1] / max(loads.distance, 1e-9)
    if per_km.any():
        reached = np.ma.masked_equal(per_km, 0)
        ax.plot(reached, edges[:-1], ".-", color=BLUE, label="Rainflow counts")
        label = f"Equal damage, exponent {loads.model.exponent:g}"
        ax.plot(1, loads.equivalent_range, "D", color=RED, label=label)
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter("{x:g}")
        legend(ax)
    ax.set_ylim(bottom=0)
    return name_vehicle(ax, loads.vehicle_name)


def loads_view(loads: Loads) -> Figure:
    """Every part of the loads on one figure."""
    figure = new_figure(10.5)
    axes = figure.subplot_mosaic("PT;MR;HH")
    plot_load_duration(loads, "power", axes["P"])
    plot_load_duration(loads, "torque", axes["T"])
    plot_load_map(loads, axes["M"])
    plot_rainflow(loads, axes["R"])
    plot_heat(loads, axes["H"])
    return figure
