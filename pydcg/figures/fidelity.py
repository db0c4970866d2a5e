"""The errors of one set of driving against another."""

import numpy as np
from matplotlib.axes import Axes

from pydcg._core.markup import shown
from pydcg.assessment.fidelity import Fidelity
from pydcg.assessment.fidelity.quantities import QUANTITIES
from pydcg.figures.style import BLUE, GREY, ORANGE, PALE, name_vehicle, styled

# The axis covers at least the first error, and bars are cut at the second [%].
_NARROWEST, _WIDEST = 10.0, 100.0
_BY_NAME = {quantity.name: quantity for quantity in QUANTITIES}


def plot_fidelity(fidelity: Fidelity, ax: Axes | None = None) -> Axes:
    """Each quantity's relative error over its shaded tolerance, with both values at the side.

    A bar is orange where it counts against the verdict, and grey where the verdict does not use it.

    Args:
        fidelity: What `pydcg.fidelity` returned.
        ax: The axes to draw in; by default new ones.

    Returns:
        The axes.

    Examples:
        >>> ax = figures.plot_fidelity(pydcg.fidelity("udds", "urban"))
    """
    rows = [row for row in fidelity if np.isfinite(row.relative_error)]
    quantities = [_BY_NAME[row.quantity] for row in rows]
    errors = np.array([100 * row.relative_error for row in rows])
    own, other = ("Cycles", "trips") if fidelity.are_cycles else ("This driving", "reference")
    ax = styled(ax, f"{own} against {other}, {fidelity.road} [%]", "")
    colours = []
    for place, (row, quantity) in enumerate(zip(rows, quantities, strict=True)):
        if quantity.use:
            allowed = 100 * quantity.allowed(row.reference) / abs(row.reference)
            ax.barh(place, 2 * allowed, 1, -allowed, color=PALE, zorder=0)
        agrees = quantity.agrees(row.cycles, row.reference)
        colours.append(GREY if not quantity.use else BLUE if agrees else ORANGE)
    places = np.arange(len(rows))
    bars = ax.barh(places, errors.clip(-_WIDEST, _WIDEST), 0.6, color=colours)
    ax.bar_label(bars, [f"{error:+.1f}" for error in errors], padding=3, fontsize="small")
    ax.set_yticks(places, [row.quantity for row in rows])
    ax.axvline(0, color=GREY, linewidth=0.8)
    reach = 1.3 * float(np.clip(np.abs(errors).max(initial=0), _NARROWEST, _WIDEST))
    ax.set(xlim=(-reach, reach), ylim=(len(rows) - 0.5, -0.5))
    values = ax.secondary_yaxis("right")
    values.set_ticks(places, [f"{shown(row.cycles)} / {shown(row.reference)}" for row in rows])
    values.set_ylabel(f"{own} / {other}")
    values.spines["right"].set_visible(False)
    for side in (ax, values):
        side.tick_params(axis="y", labelsize="small", length=0)
    return name_vehicle(ax, fidelity.vehicle_name)
