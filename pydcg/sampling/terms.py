"""Targets, turned into the columns and terms of a `Score`."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from pydcg._core.arrays import Flags, Floats, Ints
from pydcg.sampling import score
from pydcg.sampling.chain import Chain
from pydcg.sampling.task import (
    Combination,
    Deviation,
    Feature,
    Mismatch,
    Quantile,
    Ratio,
    Statistic,
    Sum,
    Target,
)

# A value this near a band's edge counts as inside, whatever the errors of rounding.
TOLERANCE = 1e-9
# The most bins for a quantile in a combination. More resolve it better, and slow each move.
_MOST_BINS = 150
# How steeply the credit for nearly reaching an extreme fades. Less steep guides from further off.
_NEARNESS = 12.0
_FIXED_COLUMNS = 3
_REGISTER = 4  # columns are padded to whole vector registers


class Terms:
    """Collects what kernels need for targets.

    Attributes:
        names: The target that each term serves.
        bans: The states that limits on extremes rule out, under their target's name.
    """

    def __init__(self, targets: Sequence[Target]) -> None:
        self.names: list[str] = []
        self.bans: list[tuple[str, Flags]] = []
        self._terms: list[dict[str, Any]] = []
        self._columns: dict[str, tuple[int, Floats | Ints | Flags, float]] = {}
        self._histograms: dict[str, tuple[int, Ints, Floats]] = {}
        self._mismatches: dict[int, int] = {}
        self._weights: list[dict[int, float]] = []
        for target in targets:
            if isinstance(target.statistic, Quantile):
                self._add_quantile(target, target.statistic)
            else:
                self._add(target, self._term(target.name, target.statistic))

    def banned(self, chain: Chain) -> Flags:
        """The states that any target rules out."""
        none = np.zeros(len(chain.states), bool)
        return np.asarray(np.any([none, *(states for _, states in self.bans)], axis=0))

    def count_bans(self) -> None:
        """Make a visit to a banned state a missed target, for walks that do not avoid them."""
        for number, (name, states) in enumerate(self.bans):
            visits = Sum(Feature(f"ban {number}", states))
            self._add(Target(name, visits, high=0.5, spread=1), self._term(name, visits))

    def score(self, progress: Floats, log_weight: Floats, states: Ints) -> score.Score:
        """The score on a chain whose states stand for these states of the task's."""
        width = _FIXED_COLUMNS + len(self._columns)
        width += -width % _REGISTER
        columns, initial = np.zeros((width, progress.size)), np.zeros(width + len(self._histograms))
        columns[:_FIXED_COLUMNS] = np.ones(progress.size), progress, log_weight
        for number, values, first in self._columns.values():
            columns[number], initial[number] = values, first
        bins = np.empty((states.size, len(self._histograms)), np.uint32)
        for number, (first, places, expected) in enumerate(self._histograms.values()):
            bins[:, number] = first + places[states]
            initial[width + number] = np.square(expected).sum()
        for number, histogram in self._mismatches.items():
            self._terms[number]["part"] = width + histogram
        weights = np.zeros((len(self._weights), len(self._terms)))
        for row, by_term in zip(weights, self._weights, strict=True):
            row[list(by_term)] = list(by_term.values())
        fields = score.TERM.names or ()
        terms = np.array([tuple(t.get(f, 0) for f in fields) for t in self._terms], score.TERM)
        empty = -np.concatenate([[], *(expected for *_, expected in self._histograms.values())])
        return score.Score(columns.T.take(states, axis=0), initial, terms, weights, bins, empty)

    def _add(self, target: Target, term: dict[str, Any]) -> int:
        band = {"low": target.low - TOLERANCE, "high": target.high + TOLERANCE}
        if (histogram := term.pop("mismatch", None)) is not None:
            self._mismatches[len(self._terms)] = histogram
        self._terms.append({"scale": 1.0, "weight": 1 / target.spread, **band, **term})
        self.names.append(target.name)
        return len(self._terms) - 1

    def _term(self, name: str, statistic: Statistic) -> dict[str, Any]:
        match statistic:
            case Sum(feature, scale):
                return {"kind": score.SUM, "part": self._column(feature), "scale": scale}
            case Ratio(part, whole, scale):
                columns = {"part": self._column(part), "whole": self._column(whole)}
                return {"kind": score.RATIO, "scale": scale, **columns}
            case Deviation(feature):
                squares = Feature(f"{feature.name} squared", np.square(feature.values))
                columns = {"part": self._column(feature), "squares": self._column(squares)}
                return {"kind": score.DEVIATION, **columns}
            case Quantile(feature, share, step):
                step *= max(math.ceil(float(np.ptp(feature.values)) / step / _MOST_BINS), 1)
                places = np.round(feature.values / step).astype(np.int64)
                lowest, size = places.min(), np.ptp(places) + 1
                first = self._histogram(feature.name, places - lowest, np.zeros(size))
                bins = {"part": first, "whole": first + size, "offset": lowest * step}
                return {"kind": score.QUANTILE, "share": share, "scale": step, **bins}
            case Mismatch(bins_of, expected):
                self._histogram(bins_of.name, bins_of.values.astype(np.int64), expected)
                return {"kind": score.SUM, "mismatch": list(self._histograms).index(bins_of.name)}
            case Combination(weights, parts):
                numbers = [self._add(Target(name, p, spread=1), self._term(name, p)) for p in parts]
                self._weights.append(dict(zip(numbers, weights, strict=True)))
                return {"kind": score.COMBINATION, "part": len(self._weights) - 1}

    def _add_quantile(self, target: Target, quantile: Quantile) -> None:
        """An extreme becomes a ban and a state to reach, and another quantile two shares.

        Every path within the band meets those shares. One that meets them can still miss the band
        by interpolation, so the caller measures it in the end.
        """
        (name, values), share, low, high = quantile.feature, quantile.share, target.low, target.high
        if share < 0.5:
            name, values, share, low, high = f"-{name}", -1.0 * values, 1 - share, -high, -low
        enough, too_high = values >= low - TOLERANCE, values > high + TOLERANCE
        if share < 1:
            for flags, least in (
                (Feature(f"{name} from {low}", enough), 1 - share),
                (Feature(f"{name} to {high}", ~too_high), share),
            ):
                columns = {"part": self._column(flags, 0.5), "whole": score.COUNT}
                self._add(Target(target.name, quantile, least), {"kind": score.RATIO, **columns})
            return
        if too_high.any():
            self.bans.append((target.name, too_high))
        if not enough.all():
            nearness = np.exp(-_NEARNESS * np.abs(1 - values / low)) if low > 0 else 1.0
            near = Feature(f"{name} near {low}", np.where(enough, 1, score.NEAR_MISS * nearness))
            reach = Target(target.name, quantile, 0.0, spread=1.0)
            self._add(reach, {"kind": score.REACH, "part": self._column(near)})

    def _column(self, feature: Feature | None, initial: float = 0.0) -> int:
        if feature is None:
            return score.COUNT
        new = (_FIXED_COLUMNS + len(self._columns), feature.values, initial)
        return self._columns.setdefault(feature.name, new)[0]

    def _histogram(self, name: str, places: Ints, expected: Floats) -> int:
        """The number of the histogram's first bin."""
        used = sum(known.size for *_, known in self._histograms.values())
        return self._histograms.setdefault(name, (used, places, expected))[0]
