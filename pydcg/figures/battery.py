"""A battery through days of use."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pydcg._core import arguments
from pydcg._core.errors import InputError
from pydcg.assessment.battery.charging import charging_in_words
from pydcg.assessment.battery.operation import NEGLIGIBLE, Operation
from pydcg.assessment.battery.use import BatteryUse
from pydcg.assessment.uncertainty import CONFIDENCE
from pydcg.figures.style import BLUE, GREY, ORANGE, RED, legend, name_vehicle, new_figure, styled
from pydcg.measures.energy import midpoints
from pydcg.trips.days import DAY, WEEK

_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_MARKED_SHARES = (50, 80, 95)  # [%]
_SHOWN_FACTOR = 0.95  # the axis of range ends where the utility factor passes this


def plot_days_covered(use: BatteryUse, ax: Axes | None = None) -> Axes:
    """The share of the driven days that each capacity lasts through, with some intervals.

    Args:
        use: What `pydcg.battery_use` returned.
        ax: The axes to draw in; by default new ones.

    Returns:
        The axes.

    Examples:
        >>> ax = figures.plot_days_covered(pydcg.battery_use(pydcg.generate_days(days=14, seed=1)))
    """
    ax = styled(ax, "Usable energy [kWh]", "Days covered [%]")
    given = use.operation.capacity if use.operation else 0
    right = max(min(2 * use.capacity_for(95), 1.1 * use.capacity_for(100)), 1.1 * given, 1)
    capacities = np.concatenate([[0], use.capacities, [max(right, use.capacities[-1])]])
    ax.step(capacities, np.concatenate([[0], use.shares, [100]]), where="post", color=BLUE)
    for share in _MARKED_SHARES:
        capacity, (low, high) = use.capacity_for(share), use.interval(share)
        if not np.isnan(low):
            label = f"{CONFIDENCE} % interval" if share == _MARKED_SHARES[0] else None
            ax.plot(np.clip([low, high], 0, right), [share, share], color=ORANGE, label=label)
        if high > right:
            ax.plot(right, share, ">", color=ORANGE, clip_on=False)
        ax.plot(capacity, share, "o", color=BLUE, markersize=5)
        ax.annotate(
            f"{share} %: {capacity:.3g} kWh",
            (capacity, share),
            (6, -12),
            textcoords="offset points",
            fontsize="small",
        )
    if given:
        label = f"{given:g} kWh: {use.share_covered(given):.3g} %"
        ax.axvline(given, color=GREY, linestyle="--", linewidth=1, label=label)
    ax.set(xlim=(0, right), ylim=(0, 102))
    if ax.get_legend_handles_labels()[0]:
        legend(ax)
    return _named(ax, use)


def plot_state_of_charge(
    use: BatteryUse, ax: Axes | None = None, label: str | None = None, week: int = 1
) -> Axes:
    """One week of one vehicle's state of charge.

    Args:
        use: What `pydcg.battery_use` returned for a `capacity`.
        ax: The axes to draw in; by default new ones.
        label: The vehicle's label; by default that of the first vehicle with the most days.
        week: Which seven days of its driving, counted from 1.

    Returns:
        The axes.

    Examples:
        >>> use = pydcg.battery_use(pydcg.generate_days(days=14, seed=1), capacity=30)
        >>> ax = figures.plot_state_of_charge(use, week=2)
    """
    histories = {one.vehicle: one for one in _operation(use).state_of_charge}
    if label is not None and str(label) not in histories:
        arguments.choice(str(label), "vehicle", histories)
    longest = max(histories.values(), key=lambda one: one.time[-1])
    history = histories.get(str(label), longest)
    length = int(history.time[-1] // DAY)
    first = WEEK * (arguments.whole(week, "week", 1, -(-length // WEEK)) - 1)
    days = np.arange(first, first + WEEK + 1)
    begin, end = np.searchsorted(history.time, days[[0, -1]] * DAY)
    shown = slice(max(begin - 1, 0), end + 1)
    time, charge = history.time[shown] / DAY, 100 * history.values[shown]

    title = f"Vehicle {history.vehicle}" if history.vehicle else ""
    ax = styled(ax, "", "State of charge [%]", title)
    ax.plot(time, charge, color=BLUE)
    ax.fill_between(time, charge, color=BLUE, alpha=0.12, linewidth=0)
    if (is_empty := charge <= NEGLIGIBLE).any():
        ax.plot(time[is_empty], charge[is_empty], ".", color=RED, label="Empty", clip_on=False)
        legend(ax)
    names = [_WEEKDAYS[(history.start.weekday() + day) % WEEK] for day in days[:-1]]
    ax.set_xticks(days, [""] * days.size)
    ax.set_xticks(days[:-1] + 0.5, names, minor=True)
    ax.tick_params(axis="x", which="minor", length=0)
    ax.set(xlim=days[[0, -1]], ylim=(0, 104))
    return _named(ax, use)


def plot_charging_power(use: BatteryUse, ax: Axes | None = None) -> Axes:
    """The mean power from the grid in each hour of the day, for one vehicle of the fleet.

    Args:
        use: What `pydcg.battery_use` returned for a `capacity`.
        ax: The axes to draw in; by default new ones.

    Returns:
        The axes.

    Examples:
        >>> use = pydcg.battery_use(pydcg.generate_days(days=14, seed=1), capacity=30)
        >>> ax = figures.plot_charging_power(use)
    """
    power = _operation(use).charging_power
    ax = styled(ax, "Hour of the day", "Charging power per vehicle [kW]")
    ax.bar(np.arange(24) + 0.5, power, 0.9, color=BLUE)
    ax.set(xlim=(0, 24), xticks=range(0, 25, 6))
    return _named(ax, use)


def plot_time_at_charge(use: BatteryUse, ax: Axes | None = None) -> Axes:
    """The share of all time that the batteries spend at each state of charge.

    Args:
        use: What `pydcg.battery_use` returned for a `capacity`.
        ax: The axes to draw in; by default new ones.

    Returns:
        The axes.

    Examples:
        >>> use = pydcg.battery_use(pydcg.generate_days(days=14, seed=1), capacity=30)
        >>> ax = figures.plot_time_at_charge(use)
    """
    battery = _operation(use)
    edges = 100 * battery.charge_edges
    ax = styled(ax, "State of charge [%]", "Time [%]")
    ax.bar(midpoints(edges), battery.time_at_charge, 0.9 * np.diff(edges), color=BLUE)
    ax.set_xlim(0, 100)
    return _named(ax, use)


def plot_utility_factor(use: BatteryUse, ax: Axes | None = None) -> Axes:
    """The share of the distance that a plug-in hybrid drives on its battery, against its range.

    Args:
        use: What `pydcg.battery_use` returned.
        ax: The axes to draw in; by default new ones.

    Returns:
        The axes.

    Examples:
        >>> use = pydcg.battery_use(pydcg.generate_days(days=14, seed=1))
        >>> ax = figures.plot_utility_factor(use)
    """
    ax = styled(ax, "Electric range [km]", "Utility factor")
    ax.plot(use.ranges, use.utility_factors, color=BLUE)
    enough = use.ranges[use.utility_factors >= _SHOWN_FACTOR * use.utility_factors[-1]][0]
    ax.set(xlim=(0, max(enough, 10)), ylim=(0, 1))
    return _named(ax, use)


def battery_view(use: BatteryUse) -> Figure:
    """The days covered and the utility factor; for a capacity also a week, and the charging."""
    plots: dict[str, Callable[[BatteryUse, Axes], Axes]] = {
        "covered": plot_days_covered,
        "utility": plot_utility_factor,
        "week": plot_state_of_charge,
        "power": plot_charging_power,
        "time": plot_time_at_charge,
    }
    layout: list[Any] = [["covered", "utility"], ["week", "week"], ["power", "time"]]
    figure = new_figure(9.0 if use.operation else 4.2)
    for name, ax in figure.subplot_mosaic(layout[: 3 if use.operation else 1]).items():
        plots[name](use, ax)
    return figure


def _named(ax: Axes, use: BatteryUse) -> Axes:
    return name_vehicle(ax, f"{use.vehicle_name}. Charging: {charging_in_words(use.charging)}")


def _operation(use: BatteryUse) -> Operation:
    if use.operation is None:
        raise InputError("This plot is of one battery; give battery_use a capacity.")
    return use.operation
