"""The answer that each purpose opens on: a few figures, how sure they are, and a verdict."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, SupportsFloat

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.markup import shown
from pydcg.api import assessing, sizing
from pydcg.api.checks import route_checks
from pydcg.api.generating import generate
from pydcg.api.quantities import CONFIDENCE, MEANINGS, UNITS, interval_in_words, value_of
from pydcg.app.workbench.purposes import PURPOSES, default_count
from pydcg.app.workbench.result import Result

SIZING_PERCENTILE = 95


class KeyFigure(NamedTuple):
    """A number with its label and unit. The `note` gives its interval, or what to compare it to."""

    label: str
    value: float
    unit: str
    note: str = ""

    @property
    def text(self) -> str:
        """The value to three digits, as no figure here is surer than that."""
        return _rounded(self.value)


class Answer(NamedTuple):
    """The `verdict` says what the figures mean, and the `details` say how they were found."""

    figures: list[KeyFigure]
    verdict: str
    details: Sequence[str] = ()


def answer_of(result: Result) -> Answer:
    """The answer to the question that the result's purpose asks."""
    return _ANSWERS[result.purpose](result)


def _typical(result: Result) -> Answer:
    figures = [
        _mean("Distance", result.energy.each["distance"], "km"),
        _mean("Duration", _minutes(result), "min"),
        _beside_trips(result, "Wheel energy"),
        _mean("Peak power", result.energy.each["peak_power"], "kW"),
    ]
    is_median = not result.call.options.keys() & {"bands", "variables", "duration", "distance"}
    like = (
        "resembles the median trip" if is_median else "drives as the trips do, within your request"
    )
    fleet, days = PURPOSES["fleet"].title, PURPOSES["days"].title
    verdict = (
        f"Each cycle {like}, which suits comparing designs on equal terms. The hard trips are "
        f"left out, so size a motor on “{fleet}” and a battery on “{days}”."
    )
    return Answer(figures, verdict, [_slowed(result)])


def _fleet(result: Result) -> Answer:
    at = SIZING_PERCENTILE
    figures = [
        _percentile(f"Battery energy, percentile {at}", result.energy, "battery", at),
        _percentile(f"Peak power, percentile {at}", result.energy, "peak_power", at),
        _percentile(f"Power over 5 min, percentile {at}", result.energy, "power_300s", at),
        _beside_trips(result, "Wheel energy"),
    ]
    is_narrowed = result.call.options.keys() & {"duration", "distance", "bands"}
    whose = "trips that meet your request" if is_narrowed else "trips"
    meaning = f"{at} of 100 {whose} stay within a figure at percentile {at}. {result.energy.basis}"
    return Answer(figures, result.fidelity.verdict, [meaning, _slowed(result)])


def _at_percentile(result: Result) -> Answer:
    ((name, at),) = result.call.options["percentiles"].items()
    of_trips, of_cycles = (
        _each(name, rows, result) for rows in (_all_trips(result), result.cycles)
    )
    figures = [
        _percentile(f"The trips' {name}, percentile {at:g}", of_trips, name, at),
        _mean(f"These cycles' {name}", of_cycles.each[name], UNITS[name]),
        _mean("Distance", result.energy.each["distance"], "km"),
        _mean("Duration", _minutes(result), "min"),
    ]
    meaning = MEANINGS[name][0].lower() + MEANINGS[name][1:]
    verdict = (
        f"These cycles are like the trips at percentile {at:g} of {name}: {meaning}. In other "
        "quantities they may be gentler or harder than that percentile."
    )
    source = (
        "" if result.origin.trips else "Fleet cycles stand in for the trips, which a TPM lacks."
    )
    return Answer(figures, verdict, [f"{source} {of_trips.basis}", _slowed(result)])


def _days(result: Result) -> Answer:
    use, share = result.battery, result.call.battery["share"]
    assert use is not None
    assert use.operation is not None
    needed, tried = use.capacity_for(share), use.operation.capacity
    distance = use.days.distance
    figures = [
        KeyFigure(
            f"Battery for {share:g} % of the days", needed, "kWh", _interval(*use.interval(share))
        ),
        KeyFigure(
            f"Days covered by {tried:g} kWh",
            use.share_covered(tried),
            "%",
            f"of {distance.size:,} driven days",
        ),
        KeyFigure(
            "Distance of the median day",
            float(np.median(distance)),
            "km",
            f"{_rounded(np.percentile(distance, share))} km at percentile {share:g}",
        ),
        KeyFigure("Full cycles in a year", use.operation.full_cycles, "", f"with {tried:g} kWh"),
    ]
    days, _, charging, operation = use.summary()
    verdict = (
        f"{_rounded(needed)} kWh of usable energy last through {share:g} % of the driven days. "
        f"{charging}\n{operation}"
    )
    return Answer(figures, verdict, [days, _slowed(result)])


def _road(result: Result) -> Answer:
    each, at = result.energy.each, SIZING_PERCENTILE
    figures = [
        _median("Time of a drive", _minutes(result), "min"),
        _median("Battery energy of a drive", each["battery"], "kWh"),
        _median("Peak power", each["peak_power"], "kW"),
        _median("Power over 5 min", each["power_300s"], "kW"),
    ]
    if chosen := result.call.options.get("percentiles"):
        ((name, at),) = chosen.items()
        kind = f"These are drives at percentile {at:g} of {name}."
    else:
        hard = _rounded(result.energy.percentile(at)["battery"])
        kind = f"{at} % of these drives take at most {hard} kWh from the battery."
    passed = [
        all(checklist.passed for checklist in route_checks(cycle, result.origin.tpm).values())
        for cycle in result.cycles
    ]
    is_rde = result.call.options.get("route") == "rde"
    rules = "the RDE trip rules" if is_rde else "the road's length, stops and limits"
    kept = f"Every drive of {_rounded(np.median(each['distance']))} km keeps to {rules}."
    if not all(passed):
        kept = f"{passed.count(False)} of {len(passed)} drives miss {rules}; see the tab Checks."
    meaning = (
        "Each figure is the median drive's. The range shows how drives differ with this TPM's "
        "drivers and traffic. It does not show how far other drivers would differ from them."
    )
    return Answer(figures, f"{kept} {kind if len(passed) > 1 else ''}", [meaning, _slowed(result)])


def _representative(result: Result) -> Answer:
    difference = assessing.safd_difference(result.cycles, result.origin.tpm)
    figures = [
        _beside_trips(result, "Wheel energy"),
        _beside_trips(result, "Battery energy"),
        KeyFigure("SAFD difference", difference, "%", "0 is the same as the trips"),
        KeyFigure(
            "Distance", result.cycles[0].distance, "km", f"in {_rounded(_minutes(result)[0])} min"
        ),
    ]
    return Answer(figures, result.fidelity.verdict)


def _all_trips(result: Result) -> Sequence[Any]:
    """The measured trips, or else a fleet cycle for each of them."""
    tpm, options = result.origin.tpm, result.call.options
    shared = {name: options[name] for name in ("seed", "vehicle", "grade") if name in options}
    return result.origin.trips or generate(
        tpm, default_count("fleet", tpm), target="fleet", **shared
    )


def _each(name: str, driving: Sequence[Any], result: Result) -> sizing.PerTrip:
    """One quantity of each trip or cycle, with the measured driving that lies behind them."""
    energy = sizing.energy(driving, result.vehicle)
    pairs = zip(driving, energy.vehicles, strict=True)
    values = [value_of(name, one, vehicle, result.origin.tpm) for one, vehicle in pairs]
    return replace(energy, each={name: np.array(values)}, units={name: UNITS[name]})


def _slowed(result: Result) -> str:
    """A sentence on the time that the vehicle's limits cost, if they cost any."""
    lost = np.array([cycle.time_lost for cycle in result.cycles])
    if not lost.any():
        return ""
    share = lost.sum() / (60 * _minutes(result).sum() - lost.sum())
    return (
        f"The vehicle's limits slow {np.count_nonzero(lost):,} of {lost.size:,} "
        f"{PURPOSES[result.purpose].noun}s, and add {100 * share:.2g} % to the time."
    )


def _minutes(result: Result) -> Floats:
    return np.array([cycle.duration / 60 for cycle in result.cycles])


def _mean(label: str, values: Floats, unit: str) -> KeyFigure:
    return KeyFigure(label, float(values.mean()), unit, _range(values))


def _median(label: str, values: Floats, unit: str) -> KeyFigure:
    return KeyFigure(label, float(np.median(values)), unit, _range(values))


def _percentile(label: str, found: sizing.PerTrip, name: str, at: float) -> KeyFigure:
    interval = _interval(*found.interval_of(name, at))
    return KeyFigure(label, found.percentile(at)[name], found.units[name], interval)


def _beside_trips(result: Result, quantity: str) -> KeyFigure:
    row = result.fidelity.row(quantity)
    note = "" if math.isnan(row.reference) else f"all the trips: {_rounded(row.reference)}"
    return KeyFigure(quantity, row.cycles, "Wh/km", note)


def _range(values: Floats) -> str:
    low, high = _rounded(values.min()), _rounded(values.max())
    return "" if low == high else f"from {low} to {high}"


def _interval(low: float, high: float) -> str:
    return "" if math.isnan(low) else f"{CONFIDENCE} % interval: {interval_in_words(low, high)}"


def _rounded(value: SupportsFloat) -> str:
    return shown(float(f"{float(value):.3g}"))


_ANSWERS: dict[str, Callable[[Result], Answer]] = {
    "typical": _typical,
    "fleet": _fleet,
    "percentile": _at_percentile,
    "days": _days,
    "route": _road,
    "representative": _representative,
}
