"""Cycles against time."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from pydcg.cycles.cycle import Cycle
from pydcg.figures.style import (
    ACCELERATION,
    BLUE,
    COLOURS,
    GREEN,
    ORANGE,
    SPEED,
    TIME,
    legend,
    styled,
)
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import KMH

_MOST_LINES = 50


def plot_speed(cycle: Cycle | Trip, ax: Axes | None = None) -> Axes:
    """The speed trace of a cycle or a trip.

    Args:
        cycle: A cycle or a trip.
        ax: The axes to draw in; by default new ones.

    Returns:
        The axes.

    Examples:
        >>> ax = figures.plot_speed(pydcg.standard_cycle("nedc"))
    """
    ax = styled(ax, TIME, SPEED)
    ax.plot(cycle.time, cycle.speed, color=BLUE, linewidth=1.4)
    ax.set(xlim=(0, cycle.duration), ylim=(0, None))
    return ax


def plot_acceleration(cycle: Cycle | Trip, ax: Axes | None = None) -> Axes:
    """The acceleration over each interval of the speed trace.

    Args:
        cycle: A cycle or a trip.
        ax: The axes to draw in; by default new ones.

    Returns:
        The axes.

    Examples:
        >>> ax = figures.plot_acceleration(pydcg.standard_cycle("nedc"))
    """
    ax = styled(ax, TIME, ACCELERATION)
    acceleration = np.diff(cycle.speed, append=cycle.speed[-1]) / KMH / cycle.ts
    ax.plot(cycle.time, acceleration, color=ORANGE, linewidth=1, drawstyle="steps-post")
    ax.set_xlim(0, cycle.duration)
    return ax


def plot_grade(cycle: Cycle | Trip, ax: Axes | None = None) -> Axes:
    """The road's grade.

    Args:
        cycle: A cycle or a trip.
        ax: The axes to draw in; by default new ones.

    Returns:
        The axes.

    Examples:
        >>> ax = figures.plot_grade(pydcg.standard_cycle("nedc"))
    """
    ax = styled(ax, TIME, "Grade [%]")
    grade = np.zeros(cycle.speed.size) if cycle.grade is None else cycle.grade
    ax.plot(cycle.time, 100 * grade, color=GREEN, linewidth=1.2)
    ax.set_xlim(0, cycle.duration)
    return ax


def plot_cycles(cycles: Sequence[Cycle], ax: Axes | None = None) -> Axes:
    """Up to 50 cycles together. More than six share one colour.

    Args:
        cycles: A list of cycles.
        ax: The axes to draw in; by default new ones.

    Returns:
        The axes.

    Examples:
        >>> ax = figures.plot_cycles(pydcg.generate("urban", 3, seed=1))
    """
    drawn = cycles[:_MOST_LINES]
    ax = styled(
        ax, TIME, SPEED, f"First {len(drawn)} of {len(cycles)}" * (len(drawn) < len(cycles))
    )
    few = len(drawn) <= len(COLOURS)
    for k, cycle in enumerate(drawn):
        look = {"color": COLOURS[k], "label": f"Cycle {k + 1}"} if few else {"color": BLUE}
        (line,) = ax.plot(cycle.time, cycle.speed, linewidth=1.1, alpha=1 if few else 0.3)
        line.set(**look)
    ax.set(xlim=(0, max(cycle.duration for cycle in drawn)), ylim=(0, None))
    if few:
        legend(ax)
    return ax
