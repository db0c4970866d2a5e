"""Maps over speed and acceleration."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm, LogNorm

from pydcg._core.arrays import Floats
from pydcg.assessment.comparison import cloud_beside
from pydcg.cycles.cycle import Cycle
from pydcg.figures.style import ACCELERATION, SPEED, styled
from pydcg.io.logs.recordings import as_recording
from pydcg.measures import safd
from pydcg.measures.cloud import Cloud
from pydcg.measures.safd import BINS
from pydcg.model.pooled_driving import PooledDriving
from pydcg.model.tpm import TPM


def _cloud(cycles: Sequence[Cycle]) -> Cloud:
    return PooledDriving.of([as_recording(cycle) for cycle in cycles]).cloud


def plot_safd(source: TPM | Sequence[Cycle], ax: Axes | None = None) -> Axes:
    """The share of time at each speed and acceleration, of a TPM's trips or of cycles.

    Args:
        source: A TPM, or a list of cycles.
        ax: The axes to draw in; by default new ones.

    Returns:
        The axes.

    Examples:
        >>> ax = figures.plot_safd(pydcg.load_tpm("urban"))
    """
    title = "Trips" if isinstance(source, TPM) else "Cycles" if len(source) > 1 else "Cycle"
    look = {"cmap": "viridis", "norm": LogNorm(0.01, 30)}
    cloud = source.cloud if isinstance(source, TPM) else _cloud(source)
    return bin_map(100 * BINS.shares(cloud), "Share of time [%]", title, ax, **look)


def plot_safd_difference(cycles: Sequence[Cycle], tpm: TPM, ax: Axes | None = None) -> Axes:
    """Where the cycles spend more or less of their time than the trips.

    Args:
        cycles: A list of cycles.
        tpm: The TPM of the trips.
        ax: The axes to draw in; by default new ones.

    Returns:
        The axes.

    Examples:
        >>> cycles = pydcg.generate("urban", 3, seed=1)
        >>> ax = figures.plot_safd_difference(cycles, pydcg.load_tpm("urban"))
    """
    cloud = cloud_beside([as_recording(cycle) for cycle in cycles], tpm)
    own, reference = BINS.shares(cloud), BINS.shares(tpm.cloud)
    title = f"{tpm.safd_name}: {safd.difference(cloud, tpm.cloud):.2g} %"
    look = {"cmap": "PuOr_r", "norm": CenteredNorm()}
    return bin_map(100 * (own - reference), "Cycles − trips [points]", title, ax, **look)


def bin_map(values: Floats, label: str, title: str, ax: Axes | None, **look: Any) -> Axes:
    """One value for each SAFD bin. Bins with zero or NaN stay blank."""
    ax = styled(ax, SPEED, ACCELERATION, title)
    table = np.ma.masked_equal(np.nan_to_num(values).reshape(BINS.shape), 0)
    speeds, accelerations = np.nonzero(~np.ma.getmaskarray(table))
    top = speeds.max(initial=0) + 1
    middle = BINS.shape[1] // 2
    side = np.abs(accelerations - middle).max(initial=0)
    rows = slice(middle - side, middle + side + 1)
    edges = BINS.edges[0][: top + 1], BINS.edges[1][rows.start : rows.stop + 1]
    mesh = ax.pcolormesh(*edges, table[:top, rows].T, **look)
    ax.figure.colorbar(mesh, ax=ax, label=label, location="bottom", aspect=30)
    return ax


def plot_coverage(tpm: TPM, ax: Axes | None = None) -> Axes:
    """The TPM's states, by their number of exits. With one exit, a walk repeats a trip.

    Args:
        tpm: A TPM.
        ax: The axes to draw in; by default new ones.

    Returns:
        The axes.

    Examples:
        >>> ax = figures.plot_coverage(pydcg.load_tpm("urban"))
    """
    chain = tpm.chain
    exits = np.bincount(chain.source, minlength=len(chain.states))
    title = f"{len(exits):,} states, {np.mean(exits == 1):.0%} with a single exit"
    ax = styled(ax, SPEED, ACCELERATION, title)
    lows = chain.states.min(axis=0)
    table = np.full(np.ptp(chain.states, axis=0) + 1, np.nan)
    table[*(chain.states - lows).T] = np.where(exits, exits, np.nan)
    (left, bottom), (right, top) = (lows - 0.5, lows + table.shape - 0.5) * np.array(tpm.grid[1:])
    image = ax.imshow(
        table.T,
        origin="lower",
        extent=(left, right, bottom, top),
        aspect="auto",
        interpolation="none",
        cmap="viridis",
    )
    ax.figure.colorbar(image, ax=ax, label="Exits of a state")
    return ax
