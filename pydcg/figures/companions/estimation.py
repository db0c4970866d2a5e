"""Estimated states against time."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pydcg._core.arrays import Flags, Floats
from pydcg.figures.style import BLUE, ORANGE, RED, TIME, legend, new_figure, styled


def plot_estimate(
    time: Floats,
    estimate: Floats,
    truth: Floats | None = None,
    label: str = "",
    ax: Axes | None = None,
    outside: Flags | None = None,
) -> Axes:
    """Draw one estimated signal against time, over its reference if there is one.

    Args:
        time: Of each sample [s].
        estimate: The estimated signal, in any unit.
        truth: The reference, in the same unit.
        label: The signal's name and unit, for the vertical axis.
        ax: The axes to draw in. By default new ones.
        outside: A flag for each sample. Those that are set are shaded.

    Returns:
        The axes.

    Examples:
        >>> from pydcg import estimation
        >>> from pydcg.figures import plot_estimate
        >>> run = estimation.lane_change(seed=1)
        >>> ax = plot_estimate(run["time_s"], run["wheel_speed_mps"], run["vx_mps"], "Speed [m/s]")
        >>> ax.figure.savefig("estimate.png")
    """
    ax = styled(ax, TIME, label)
    ax.yaxis.label.set_parse_math(False)
    if truth is not None:
        ax.plot(time, truth, color=BLUE, linewidth=1.6, label="Reference")
    ax.plot(time, estimate, color=ORANGE, linewidth=1, label="Estimate")
    if outside is not None and outside.any():
        ax.fill_between(
            time,
            0,
            1,
            where=outside.tolist(),
            transform=ax.get_xaxis_transform(),  # an edge keeps single samples visible
            color=RED,
            alpha=0.15,
            label="Outside the training",
        )
    ax.margins(x=0)
    return ax


def estimates_view(
    time: Floats, estimates: Floats, truth: Floats | None, names: Sequence[str], outside: Flags
) -> Figure:
    """Each estimated signal in a row of its own."""
    figure = new_figure(1 + 1.7 * len(names))
    axes = figure.subplots(len(names), sharex=True, squeeze=False)[:, 0]
    for k, (name, ax) in enumerate(zip(names, axes, strict=True)):
        plot_estimate(
            time, estimates[:, k], None if truth is None else truth[:, k], name, ax, outside
        ).label_outer()
    legend(axes[0])
    figure.align_ylabels()
    return figure
