"""Typical cycles, the thesis's: walks on the chain within bands around the median trip."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from pydcg._core.errors import InputError
from pydcg._core.options import refuse_unused
from pydcg.cycles.attempt import Attempt, Attempts, Pause, Requirements
from pydcg.cycles.bands import Bands, Limits, Ranking, band_edges
from pydcg.cycles.finishing.hills import Relief, TripReliefs
from pydcg.cycles.length import LENGTHS, Length, checked_steps
from pydcg.cycles.purposes.components import component_weights
from pydcg.cycles.request import Request
from pydcg.cycles.space import space_of
from pydcg.cycles.validation import LIMIT
from pydcg.measures.energy import wheel_energy_per_km
from pydcg.measures.variables import ENERGY, INDEX, RATE_OF, UNITS, in_order
from pydcg.model.tpm import TPM
from pydcg.sampling.random import Stream
from pydcg.sampling.rejection import Rejection
from pydcg.sampling.searching.search import Search
from pydcg.sampling.task import Quantile, Sampler
from pydcg.sampling.terms import TOLERANCE
from pydcg.trips.trip import Trip


class Typical:
    """The purpose `target="typical"`. All its cycles make the same one attempt."""

    def __init__(self, tpm: TPM, request: Request) -> None:
        self._request, own = request, tpm.edited_bands(()) | dict(request.bands or ())
        length = Length.asked(request.duration, request.distance, tpm.ts) or _length_in(own, tpm)
        check_reach(tpm, dict(request.bands or ()))
        bands = typical_bands(tpm, request, length)
        sampler, self.steps = _sampler(tpm, request, bands, length)
        required = Requirements(bands, length, on_walk=bands)
        self._attempt = Attempt(sampler, required, tpm.vehicle, TripReliefs(tpm, request.vehicle))
        if request.mtf_tolerance and tpm.terrain is not None and request.grade is not False:
            self._attempt = _with_equal_energy(self._attempt, tpm, request)

    def course(self, seed: int, number: int, pause: Pause) -> None:
        """See `Purpose`."""

    def attempts(self, course: None, rng: Stream, pause: Pause) -> Attempts:
        """See `Purpose`."""
        yield self._attempt

    def advice(self, course: None) -> str:
        """See `Purpose`."""
        changed, unused = self._request.changed(), self._request.without_effect
        loosened = ("duration", "distance", "bands", "mtf_tolerance", "vehicle", "max_climb")
        steps = [f"loosen {name}" for name in loosened if name in changed]
        steps += ["raise limit", "validate on other variables"] * ("limit" not in unused)
        return ", or ".join(steps) or "fit the TPM on more trips"


def _sampler(
    tpm: TPM, request: Request, bands: Bands, length: Length | None
) -> tuple[Sampler, int]:
    """The sampler, and about the steps of its walks."""
    space = space_of(tpm)
    targets = [
        *space.targets(bands.required, tpm.vehicle, request.vehicle, bands.ranking.mixtures),
        *space.limits_of(request.vehicle),
    ]
    if length is None:
        steps = checked_steps(tpm.duration / tpm.ts)
        task = space.task(space.first_stop(steps), targets, steps)
    else:
        steps = length.steps(tpm.ts, float(np.median(tpm.of_trips("meanVelocity"))))
        target = length.target(space)
        ending = space.first_stop(target.low, length.progress(space))
        # A cycle of a few minutes may have room for one stop only, and still needs its idle time.
        task = space.task(ending, [target, *targets], steps, steps * tpm.ts < tpm.duration)
    return (Search if request.sampler == "search" else Rejection)(task), steps


def _with_equal_energy(attempt: Attempt, tpm: TPM, request: Request) -> Attempt:
    """The attempt on round trips, whose MTF with grade is the trips' median too."""
    energy = tpm.trips.rows["energy"][: tpm.trip_count]
    mtf = float(np.median(energy / tpm.of_trips("drivingDistance")))

    def missed_mtf(trace: Trip) -> list[str]:
        miss = 100 * abs(wheel_energy_per_km(trace, tpm.vehicle) / mtf - 1)
        return [] if miss <= (request.mtf_tolerance or 0) else ["the MTF with grade"]

    relief = Relief.round_trip(mtf, request.vehicle)
    required = attempt.requirements._replace(broken_rules=missed_mtf)
    return attempt._replace(requirements=required, relief=lambda *_: relief)


def typical_bands(tpm: TPM, request: Request, length: Length | None) -> Bands:
    """The method's bands and the user's. With a length, rates stand in for variables that grow."""
    stand_ins: dict[str, str] = {}

    def judged(names: Sequence[str]) -> tuple[str, ...]:
        if length is None:
            return in_order(names)
        swaps = RATE_OF | {"drivingTime": length.name}
        stand_ins.update({name: swaps[name] for name in names if name in swaps})
        return in_order(RATE_OF.get(name, name) for name in names if name != "drivingTime")

    chosen: Sequence[str] = request.variables or ()
    mixtures = {}
    if request.statistic == "component":
        mixtures = component_weights(tpm.statistics, [*map(judged, tpm.selection().clusters)])
    elif request.variables is None:
        chosen = tpm.representative(request.method)
    names = (*judged(chosen), *mixtures)
    if chosen and not (names or request.bands or request.mtf_tolerance):
        raise InputError(
            "A requested length replaces drivingTime, which leaves nothing to validate on; "
            "name more variables, or pass variables=none for cycles without validation.",
            options=["variables"],
        )
    ranking = Ranking(tpm.statistics, mixtures)
    low, high = band_edges(ranking.trips, request.limit)
    required = {name: (low[ranking.index[name]], high[ranking.index[name]]) for name in names}
    # A limit that the caller gives asks for new bands, in place of a whole table from the file.
    own = tpm.edited_bands(names if request.limit == LIMIT else ()) | dict(request.bands or ())
    if request.mtf_tolerance is not None:
        median, share = float(np.median(tpm.of_trips("MTF"))), request.mtf_tolerance / 100
        own["MTF"] = median * (1 - share), median * (1 + share)
    if required.keys() <= own.keys():
        refuse_unused(request.changed().keys() & {"limit"}, "Every band is your own")
    check_known(tpm, names if request.mtf_tolerance is None else ["MTF"])
    sources = [f"the middle {request.limit:g} % of the trips"] * bool(required.keys() - own.keys())
    basis = " and ".join([*sources, *["your own limits"] * bool(own)])
    return Bands(ranking, required | own, basis, request.limit, stand_ins)


def check_known(tpm: TPM, names: Iterable[str]) -> None:
    """Refuse what needs the trips' MTF where the TPM lacks it."""
    if {"MTF", ENERGY} & set(names) and np.isnan(tpm.of_trips("MTF")).any():
        raise InputError(f"The TPM {tpm.name!r} lacks the trips' MTF; use other variables.")


def check_reach(tpm: TPM, own: Limits) -> None:
    """Refuse a band on an extreme or a percentile that lies beyond all of the TPM's states."""
    for name, (low, high) in own.items():
        if name in INDEX and isinstance(statistic := space_of(tpm).variable(name), Quantile):
            least, most = np.sort(statistic.feature.values)[[0, -1]]
            if low > most + TOLERANCE or high < least - TOLERANCE:
                raise InputError(
                    f"The band on {name} lies beyond the driving in the TPM {tpm.name!r}, which "
                    f"reaches from {least:g} to {most:g} {UNITS[name]}; move the band.",
                    options=["bands"],
                )


def _length_in(bands: Limits, tpm: TPM) -> Length | None:
    """The length that the user's own band sets, where it shuts out the trips' median.

    Of a band that is open or wide, it is the part within a factor of two of its near edge.
    """
    for name, variable in LENGTHS.items():
        low, high = bands.get(variable, (-math.inf, math.inf))
        median = np.median(tpm.of_trips(variable))
        if median < low:
            return Length(name, low, min(high, 2 * low))
        if median > high:
            return Length(name, max(low, high / 2), high)
    return None
