"""From an outline to the stretches that a cycle drives: from rest to rest, and of any length."""

from functools import lru_cache

import numpy as np

from pydcg._core.arrays import Floats
from pydcg.cycles.space import space_of
from pydcg.measures.outline import (
    BRAKING,
    CAR,
    DRIVING,
    LORRY,
    LORRY_BRAKING,
    METRES,
    STRETCH,
    Outline,
    scaled,
)
from pydcg.measures.states import KMH
from pydcg.model.tpm import TPM
from pydcg.sampling.following.outlook import outlook_of
from pydcg.sampling.following.stretches import BY_STEPS, Following, Stretches

# For each of the `EFFORTS`. A stretch's target counts as its own sum plus a share of the trips'
# usual one, so that a gentle stretch is not held to nearly nothing.
_USUAL_SHARE = np.array([0.05, 0.15, 0.5, 0.5, 0.1, 0.25])
# Of that target. Tighter tolerances let too few particles survive, and so miss by more.
_TOLERANCES = np.array([0.03, 0.08, 0.14, 0.14, 0.14, 0.1])
# The same on a road, whose distances are exact and whose other sums are only estimates.
_ROAD_TOLERANCES = np.array([0.015, 0.2, 0.3, 0.3, 0.3, 0.25])
# Of that target too. More slack mends a miss sooner, and changes the next stretch more.
_SLACK = np.array([0.1, 0.25, 0.25, 0.25, 0.25, 0.25])
# A stretch may miss its last and its highest speed by about this much [km/h].
_SPEED_TOLERANCE = 4.0
_MOST_SCALING = 1.35  # Past this factor, an outline is cut or repeated, and not only stretched.
_JOINING_SPEED = 15.0  # At a cut, a jump by this speed [km/h] is as bad as...
_JOINING_PACE = 0.03  # ...a change of the mean speed by this share.


class Courses:
    """Turns outlines into samplers on one TPM's chain."""

    def __init__(self, tpm: TPM) -> None:
        self._space = space = space_of(tpm)
        efforts = space.efforts[:, : len(tpm.walkable.states)].T
        velocity = space.velocity[: len(efforts)]
        self._outlook = outlook_of(tpm.walkable, tpm.idle, efforts * tpm.ts, velocity, 1 / tpm.ts)
        self._usual = _USUAL_SHARE * (tpm.occupancy @ efforts)

    def following(self, outline: Outline, ceilings: Floats, by_distance: bool = False) -> Following:
        """The sampler for an outline from rest to rest, under a top speed for each stretch [km/h].

        Stretches end when their time is up, or `by_distance` where their distance is driven.
        """
        ts, seconds = self._space.grid.ts, outline["seconds"].astype(np.float64)
        steps = np.diff(np.rint(np.cumsum(seconds) / ts), prepend=0).astype(np.int64)
        waits = np.maximum(np.rint(outline["wait"] / ts), outline["wait"] > 0).astype(np.int64)
        is_free = np.isnan(outline["efforts"])
        sums = np.where(is_free, 0, outline["efforts"]).astype(np.float64)
        sizes = sums + self._usual * np.maximum(seconds, ts)[:, None] + 1e-9
        tolerances = _ROAD_TOLERANCES if by_distance else _TOLERANCES
        stretches = Stretches(
            np.maximum(steps, seconds > 0),
            waits,
            sums,
            np.where(is_free, np.inf, tolerances * sizes),
            _SLACK * sizes,
            outline["end_speed"].astype(np.float64),
            np.asarray(ceilings, np.float64),
            _SPEED_TOLERANCE,
            METRES if by_distance else BY_STEPS,
        )
        return Following(self._outlook, stretches)

    def from_rest_to_rest(self, outline: Outline) -> Outline:
        """The outline, with a launch and a stop added where it was cut off in motion.

        Their energy is taken out of the other stretches, so that the whole keeps the trip's own.
        """
        first, last = outline["end_speed"][[0, -1]]
        if outline["wait"][0] > 0 and outline["wait"][-1] > 0:
            return outline
        start, body = outline[:1].copy(), outline[1:].copy()
        start["wait"], start["end_speed"] = max(start["wait"][0], self._space.grid.ts), 0
        launch, stop = self._ramp(first, is_launch=True), self._ramp(last, is_launch=False)
        added = launch["efforts"].sum(axis=0) + stop["efforts"].sum(axis=0)
        own = np.maximum(body["efforts"].sum(axis=0), 1e-9)
        body["efforts"] *= np.where(np.isnan(added), 1, np.maximum(1 - added / own, 0.5))
        body["efforts"][:, METRES] = outline["efforts"][1:, METRES]
        closed = np.concatenate([start, launch, body, stop])
        closed["wait"][-1] = max(closed["wait"][-1], self._space.grid.ts)
        return closed

    def _ramp(self, speed: float, is_launch: bool) -> Outline:
        """A stretch between rest and a speed [km/h] at the trips' usual pace; none for no speed."""
        ramp = self._space.launch if is_launch else self._space.stop
        row = np.zeros(int(speed > 0), STRETCH)
        row["seconds"], row["top_speed"] = ramp.seconds_to(speed), speed
        row["end_speed"], row["efforts"] = speed * is_launch, np.nan
        kinetic = (speed / KMH) ** 2 / 2000  # [kJ/kg]
        row["efforts"][:, METRES] = ramp.metres_to(speed)
        row["efforts"][:, DRIVING] = kinetic * CAR.mass * is_launch
        row["efforts"][:, BRAKING] = kinetic * CAR.mass * (not is_launch)
        row["efforts"][:, LORRY_BRAKING] = kinetic * LORRY.mass * (not is_launch)
        return row


def resized(outline: Outline, factor: float, quantity: str) -> Outline:
    """The outline with so many times its `duration`, its `distance` or its `energy`."""
    if outline.size == 1 or 1 / _MOST_SCALING < factor < _MOST_SCALING:
        return scaled(outline, factor)
    sizes, (rounds, share) = _sizes(outline, quantity), divmod(factor, 1)
    parts = [outline[1:]] * int(rounds)
    if not parts or share > (_MOST_SCALING - 1) * rounds:
        parts.append(_shortened(outline, sizes, share)[1:])
    whole = np.concatenate([outline[:1], *parts])
    return scaled(whole, factor * sizes.sum() / max(_sizes(whole, quantity).sum(), 1e-9))


def _shortened(outline: Outline, sizes: Floats, share: float) -> Outline:
    """The outline with a piece cut out of its middle, so that about a share of its size is left.

    The cut joins two like speeds, and keeps the mean speed as well as it can.
    """
    size, seconds, metres = (
        np.cumsum(values)
        for values in (sizes, _sizes(outline, "duration"), _sizes(outline, "distance"))
    )
    first = np.arange(outline.size - 1)
    removed = np.interp(size[first] + (1 - share) * size[-1], size, np.arange(outline.size))
    last = np.rint(removed).astype(np.intp).clip(first, outline.size - 2)

    def left(totals: Floats) -> Floats:
        return np.asarray(np.maximum(1 - (totals[last] - totals[first]) / totals[-1], 1e-9))

    jump = (outline["end_speed"][first] - outline["end_speed"][last]) / _JOINING_SPEED
    pace = np.log(left(metres) / left(seconds)) / _JOINING_PACE
    length = np.log(left(size) / share) / np.log(_MOST_SCALING)
    # The size matters most, as the stretches that are left are scaled to make up for it.
    best = np.argmin(np.log1p(jump**2) + np.log1p(pace**2) + length**2)
    return np.concatenate([outline[: first[best] + 1], outline[last[best] + 1 :]])


def _sizes(outline: Outline, quantity: str) -> Floats:
    if quantity == "duration":
        return np.asarray(outline["seconds"] + outline["wait"], np.float64)
    return np.asarray(outline["efforts"][:, METRES if quantity == "distance" else DRIVING], float)


@lru_cache(maxsize=4)
def courses_of(tpm: TPM) -> Courses:
    """The TPM's, which requests on it share."""
    return Courses(tpm)
