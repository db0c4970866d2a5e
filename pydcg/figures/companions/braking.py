"""Braking events and their intentions."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from pydcg._core.arrays import Floats
from pydcg.braking import CLASSES, UNKNOWN, Events
from pydcg.figures.style import BLUE, GREY, ORANGE, RED, TIME, legend, styled

_LOOKS = dict(
    zip((*CLASSES, UNKNOWN), (("o", BLUE), ("s", ORANGE), ("^", RED), ("x", GREY)), strict=True)
)


def plot_intentions(
    pedal: Floats,
    events: Events,
    intentions: Sequence[str],
    label: str = "Pedal",
    ax: Axes | None = None,
) -> Axes:
    """Draw a pedal signal, with each event's intention marked where it was decided.

    Args:
        pedal: The signal, in any unit.
        events: Those that were found in it.
        intentions: One for each event, as `predict` returns them.
        label: The signal's name and unit, for the vertical axis.
        ax: The axes to draw in. By default new ones.

    Returns:
        The axes.

    Examples:
        >>> from pydcg import braking
        >>> from pydcg.figures import plot_intentions
        >>> driver = braking.simulate(8, seed=1)
        >>> ax = plot_intentions(driver.pedal, *driver.labelled(), label="Pedal travel [%]")
        >>> ax.figure.savefig("intentions.png")
    """
    ax, pedal = styled(ax, TIME, label), np.asarray(pedal)
    ax.yaxis.label.set_parse_math(False)
    ax.plot(np.arange(len(pedal)) * events.ts, pedal, color=GREY, linewidth=0.8)
    decided = events.starts + events.windows.shape[1] - 1
    for name, (marker, colour) in _LOOKS.items():
        if (own := decided[np.asarray(intentions) == name]).size:
            ax.plot(own * events.ts, pedal[own], marker, color=colour, label=name.capitalize())
    ax.margins(x=0)
    if decided.size:
        legend(ax)
    return ax
