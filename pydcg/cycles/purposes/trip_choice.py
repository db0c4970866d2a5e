"""Which measured trip each cycle follows."""

import math
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg.cycles.bands import Limits
from pydcg.measures.variables import INDEX
from pydcg.model.tpm import TPM
from pydcg.sampling.random import stream
from pydcg.trips.rules import SHORTEST_OPEN_TRIP

_FEWEST = 5  # At least this many trips are followed. Fewer would be one driver's habits.
_NEAR_LENGTH = 0.15  # Trips within this share of a requested length count as that long.
_NEAR_PERCENTILE = 2.5  # Trips within this many percentiles of a requested one count as there.
GOLDEN = (math.sqrt(5) - 1) / 2  # Its multiples spread evenly from 0 to 1, however few are taken.


def spread_evenly(seed: int, numbers: Ints | int, *keys: int) -> Floats:
    """Places from 0 to 1 in a golden-ratio sequence, any beginning of which is spread evenly."""
    return np.asarray((float(stream(seed, *keys)[0]) / 2**64 + GOLDEN * numbers) % 1)


def in_turn(count: int, seed: int, number: int) -> int:
    """Which of so many choices a seed's cycle takes. Each round takes every one once."""
    round_number, place = divmod(number, count)
    return int(_ranks(count, seed, round_number)[place])


@lru_cache(maxsize=8)
def _ranks(count: int, seed: int, round_number: int) -> Ints:
    return spread_evenly(seed, np.arange(count), round_number, count).argsort().argsort()


def by_energy(tpm: TPM, trips: Ints) -> Ints:
    """The trips in the order of their energy, or where that is unknown of their distance."""
    energy = tpm.trips.rows["energy"][trips]
    known = tpm.driving[trips, INDEX["drivingDistance"]] if np.isnan(energy).any() else energy
    return trips[np.argsort(known, kind="stable")]


def followable(tpm: TPM) -> Ints:
    """The rows of `tpm.trips`, but for brief pieces of trips that were cut off in motion."""
    seconds = tpm.driving[:, INDEX["drivingTime"]]
    briefness = np.where(tpm.trips.rows["is_fragment"], SHORTEST_OPEN_TRIP / seconds, 0)
    return _nearest(np.arange(seconds.size), briefness, 1.0)


def within(known: Mapping[str, Floats], trips: Ints, limits: Limits) -> Ints:
    """The trips whose known values lie inside the user's own bands, or else the nearest ones."""
    outside = np.zeros(trips.size)
    for name in limits.keys() & known.keys():
        (low, high), values = limits[name], known[name]
        beyond = np.maximum(np.maximum(low - values, values - high), 0) / (values.std() + 1e-12)
        outside += np.nan_to_num(beyond[trips])
    return trips[outside == 0] if (outside == 0).any() else _nearest(trips, outside, 0.0)


def about_as_long(lengths: Floats, trips: Ints, wanted: float) -> Ints:
    """The trips whose duration or distance is about the wanted one."""
    return _nearest(trips, np.abs(np.log(np.maximum(lengths[trips], 1e-9) / wanted)), _NEAR_LENGTH)


def at_percentiles(known: Mapping[str, Floats], trips: Ints, wanted: Mapping[str, float]) -> Ints:
    """Those of the trips that lie at these percentiles of all the known values."""
    apart = np.zeros(trips.size)
    for name, percentile in wanted.items():
        values, ordered = known[name], np.sort(known[name])
        first, last = (np.searchsorted(ordered, values[trips], side) for side in ("left", "right"))
        place = np.clip(percentile / 100 * values.size, first + 0.5, last - 0.5)  # among its ties
        apart += np.square(100 * place / values.size - percentile)
    return _nearest(trips, np.sqrt(apart), _NEAR_PERCENTILE)


def _nearest(trips: Ints, distances: Floats, near: float) -> Ints:
    """The trips that are `near`, and as many more as it takes to have a few."""
    return trips[distances <= max(near, np.sort(distances)[:_FEWEST][-1])]
