"""Each variable's percentile against its band."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from pydcg.cycles.bands import Ranking
from pydcg.cycles.validation import Validation
from pydcg.figures.style import BLUE, GREY, PALE, RED, legend, styled
from pydcg.measures.variables import NAMES
from pydcg.model.tpm import TPM

_REQUIRED_BAND = "#9ecae6"
_BAND_MARGIN = 1.0  # Keeps a band visible where it holds few or none of the trips [percentiles].


def plot_validation(
    validation: Validation | Sequence[Validation], ax: Axes | None = None, tpm: TPM | None = None
) -> Axes:
    """Where one cycle, or several, lie among the trips on each variable.

    Args:
        validation: A cycle's, or a list of them, of which the first 200 are drawn.
        ax: The axes to draw in; by default new ones.
        tpm: The cycles' TPM. With it, each variable's own band is drawn, also one that you gave.

    Returns:
        The axes.

    Examples:
        >>> ax = figures.plot_validation(pydcg.generate("urban", seed=1)[0].validation)
    """
    several = [validation] if isinstance(validation, Validation) else list(validation)[:200]
    ax = styled(ax, "", "Percentile among the trips")
    if tpm is not None and all(_have_same_bands(one, several[0]) for one in several):
        _draw_bands(ax, several[0], tpm)
    elif several[0].basis.startswith("the middle"):
        half = several[0].limit / 2
        ax.axhspan(50 - half, 50 + half, color=PALE, label="Band", zorder=0)
    places = np.tile(np.arange(len(NAMES)), len(several))
    percentiles = np.hstack([one.percentiles for one in several])
    required = np.hstack([one.required for one in several])
    missed = required & ~np.hstack([one.inside for one in several])
    if len(several) == 1:
        ax.vlines(places, 50, percentiles, color=GREY, linewidth=0.8)
    groups = (
        (required & ~missed, "Validated", "o", BLUE, BLUE),
        (missed, "Missed", "X", RED, RED),
        (~required, "Not required", "o", "white", GREY),
    )
    for chosen, label, marker, face, edge in groups:
        if chosen.any():
            x, y = places[chosen], percentiles[chosen]
            ax.plot(x, y, marker, mfc=face, mec=edge, label=label, clip_on=False, markersize=6)
    ax.set_xticks(range(len(NAMES)), NAMES, rotation=50, ha="right", rotation_mode="anchor")
    ax.tick_params(axis="x", labelsize="small")
    ax.set(xlim=(-0.7, len(NAMES) - 0.3), ylim=(0, 100))
    legend(ax)
    return ax


def _have_same_bands(one: Validation, other: Validation) -> bool:
    edges, other_edges = ([each.low, each.high] for each in (one, other))
    return np.array_equal(edges, other_edges, equal_nan=True)


def _draw_bands(ax: Axes, validation: Validation, tpm: TPM) -> None:
    """A bar for each variable that has a band, between the percentiles of the band's edges."""
    places = np.flatnonzero(~np.isnan(validation.low))
    if places.size == 0:
        return
    ranking = Ranking(tpm.statistics)
    low, high = (ranking.percentiles(edges)[places] for edges in (validation.low, validation.high))
    bottom, top = low - _BAND_MARGIN, high + _BAND_MARGIN
    colours = np.where(validation.required[places], _REQUIRED_BAND, PALE)
    ax.bar(places, top - bottom, 0.9, bottom, color=colours, zorder=0)
    ax.fill([], [], color=_REQUIRED_BAND, label="Band")
