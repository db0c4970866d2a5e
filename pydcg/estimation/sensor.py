"""The soft sensor: causal filters, kernel PCA and Elman networks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from pydcg._core import arguments
from pydcg._core.arrays import Flags, Floats, Ints
from pydcg._core.errors import InputError, warn
from pydcg._core.estimator import Estimator
from pydcg._core.options import Choice, Kind, Number, Option, Seed, Whole, documented
from pydcg._core.ranges import warn_outside
from pydcg.estimation import elman
from pydcg.estimation.activity import Activity
from pydcg.estimation.domain import Domain
from pydcg.estimation.learning import trained
from pydcg.estimation.reduction import KernelPca, outliers, whitening
from pydcg.estimation.signals import TIME_CONSTANTS, scale_of, standardised, with_low_passes
from pydcg.estimation.tracker import Tracker

VARIANTS = ("best", "paper", "plain")
_NETWORKS_OF_BEST = 3  # Averaging more networks lowers the error a little, and slows each step.
_USUAL_OUTLIERS = 0.01  # Up to this share of the rows, a log's glitches are no cause to warn.


class Names(Kind):
    """Several names: a list, or one text with commas between them."""

    def checked(self, value: Any, name: str) -> Any:
        names = value.split(",") if isinstance(value, str) else () if value is None else value
        if not np.iterable(names):
            raise InputError(f"{name} must be a list of names, or one text with commas.")
        return [str(one).strip() for one in names]


SampleTime = Annotated[float, Option("The time between samples.", Number(1e-4, 10), "s")]
Variant = Annotated[
    str,
    Option(
        "paper feeds kernel components to one network. best adds the signals and filtered copies, "
        "and averages several networks. plain is Elman's network on the signals alone.",
        Choice(VARIANTS),
    ),
]
Hidden = Annotated[int, Option("Hidden units in each network.", Whole(1, 500))]
Updates = Annotated[int, Option("Training steps for each network.", Whole(1, 10**7))]
InputNames = Annotated[Sequence[str], Option("The columns to estimate from, with commas.", Names())]
TargetNames = Annotated[Sequence[str], Option("The columns to estimate, with commas.", Names())]
Units = Annotated[
    Sequence[str] | None,
    Option(
        "The unit of each input and then of each target, with commas. An exported function's help "
        "states them; nothing is converted.",
        Names(),
    ),
]


@dataclass(eq=False)
class SoftSensor(Estimator):
    """Estimates signals that are not measured from the past and present of ones that are.

    It works in the units of its training data, and converts nothing.

    Attributes:
        outliers_: After `fit`, the indices of the rows that stood alone and were not learnt from.

    Source:
        A paper on vehicle state estimation by kernel PCA and an improved Elman network. Its
        method is `variant="paper"`.

    Examples:
        >>> import numpy as np
        >>> from pydcg import estimation
        >>> run = estimation.lane_change(speed=80, seed=1)  # simulated
        >>> inputs = np.column_stack([run["steering_rad"], run["ay_mps2"]])
        >>> sensor = estimation.SoftSensor(ts=0.025, updates=100, seed=1)
        >>> sideslip = sensor.fit(inputs, run["sideslip_rad"]).predict(inputs)
        >>> bool(np.degrees(sideslip[:, 0] - run["sideslip_rad"]).std() < 0.2)
        True
    """

    ts: SampleTime = 0.01
    variant: Variant = "best"
    hidden: Hidden = 24
    updates: Updates = 6000
    seed: Seed = None
    inputs: InputNames = ()
    targets: TargetNames = ()
    units: Units = None

    def fit(
        self, inputs: ArrayLike, targets: ArrayLike, lengths: Sequence[int] | None = None
    ) -> Self:
        """Learn from driving with a reference for the targets.

        Args:
            inputs: Samples × measured signals, `ts` apart, in any units. At least 100 rows.
            targets: Samples × signals to estimate, in any units.
            lengths: The rows of each run, where several are stacked. By default all are one run.

        Returns:
            This sensor, fitted.
        """
        rows, truth = arguments.table(inputs, "inputs"), arguments.table(targets, "targets")
        counts = arguments.vector([len(rows)] if lengths is None else lengths, "lengths")
        if not len(rows) == len(truth) == counts.astype(int).sum() >= 100 or counts.min() < 1:
            raise InputError("Give inputs and targets with the same rows, at least 100 in all.")
        if any(np.array_equal(given, wanted) for given in rows.T for wanted in truth.T):
            raise InputError("A target is among the inputs; leave it out of one of them.")
        self._check_settings()
        self._check_names(rows.shape[1], truth.shape[1])
        first_rows = np.append(0, np.cumsum(counts.astype(int))[:-1])

        usable = ~outliers(np.hstack([rows, truth]))
        self.outliers_ = np.flatnonzero(~usable)
        if self.outliers_.size > _USUAL_OUTLIERS * len(rows):
            warn(
                f"{self.outliers_.size:,} of {len(rows):,} rows are unlike all others, and were "
                "not learnt from; check the signals for spikes, or give more of such driving."
            )
        # The last usable row stands in for an outlier, so that it does not reach the filters.
        rows = rows[np.maximum.accumulate(np.arange(len(rows)) * usable)]
        self.input_scale_, self.target_scale_ = scale_of(rows[usable]), scale_of(truth[usable])

        runs = np.split(rows, first_rows[1:])
        signals = [self._signals_of(run) for run in runs]
        self.domain_ = Domain.fitted(runs, standardised(rows[usable], self.input_scale_))
        self.activity_ = Activity.fitted(signals, rows.shape[1], self.ts)
        self._train(np.vstack(signals), standardised(truth, self.target_scale_), usable, first_rows)
        return self

    def _train(self, signals: Floats, truth: Floats, usable: Flags, first_rows: Ints) -> None:
        """Fit the kernel PCA and the networks."""
        rng = np.random.default_rng(arguments.seed_or_new(self.seed))
        is_plain, is_best = self.variant == "plain", self.variant == "best"
        self.kpca_ = None if is_plain else KernelPca.fitted(signals[usable], rng)
        features, width = self._network_inputs(signals), signals.shape[1]
        mixing = np.eye(features.shape[1])
        if is_best:
            mixing[:width, :width] = whitening(signals[usable])
        self.networks_ = trained(
            (features @ mixing, truth, usable.astype(float)),
            first_rows,
            networks=_NETWORKS_OF_BEST if is_best else 1,
            hidden=self.hidden,
            adapt_gain=not is_plain,
            updates=self.updates,
            rng=rng,
        )
        for network in self.networks_:
            # Folded into the weights, the whitening costs nothing at run time.
            network.into_hidden[: len(mixing)] = mixing @ network.into_hidden[: len(mixing)]

    def _filter_shares(self) -> Floats:
        """How far each low-pass filter moves towards its input in one sample."""
        return 1 - np.exp(-self.ts / TIME_CONSTANTS) if self.variant == "best" else np.zeros(0)

    def _signals_of(self, run: Floats) -> Floats:
        """A whole run's inputs, standardised, beside their low-passed copies."""
        shares = self._filter_shares()
        unstarted = np.full((shares.size, run.shape[1]), np.nan)
        return with_low_passes(standardised(run, self.input_scale_), shares, unstarted)

    def _check_names(self, inputs: int, targets: int) -> None:
        for name, count in (("inputs", inputs), ("targets", targets), ("units", inputs + targets)):
            if (given := len(getattr(self, name) or ())) not in (0, count):
                raise InputError(f"Give {count} names of {name}, one for each signal, not {given}.")

    def _network_inputs(self, signals: Floats) -> Floats:
        """What the networks get, from standardised and filtered signals."""
        if self.kpca_ is None:
            return signals
        components = self.kpca_(signals)
        return (
            np.concatenate([signals, components], axis=1) if self.variant == "best" else components
        )

    def predict(self, inputs: ArrayLike) -> Floats:
        """Estimate along a run, and warn with the share of samples that are `outside`.

        Args:
            inputs: Samples × signals of one run, `ts` apart, in the training data's units.

        Returns:
            Samples × targets, in the training data's units.
        """
        return self.estimate(inputs)[0]

    def estimate(self, inputs: ArrayLike) -> tuple[Floats, Flags]:
        """Do `predict` and `outside` in one pass.

        Args:
            inputs: Samples × signals of one run, `ts` apart, in the training data's units.

        Returns:
            The estimates, and the flags.
        """
        tracker = self.tracker()
        estimates = tracker.advance(inputs)
        warn_outside(tracker.flags, "samples", "their estimates may be far off")
        return estimates, tracker.flags

    def outside(self, inputs: ArrayLike) -> Flags:
        """Tell which samples are unlike all that the sensor learnt from.

        Args:
            inputs: Samples × signals of one run, `ts` apart, in the training data's units.

        Returns:
            A flag for each sample.
        """
        tracker = self.tracker()
        tracker._watch(inputs)
        return tracker.flags

    def tracker(self) -> Tracker:
        """Begin to estimate one run, sample by sample.

        Returns:
            A tracker with a fresh state.
        """
        self._check_fitted()
        return Tracker(self)

    def arrays(self) -> dict[str, Any]:
        """The model as plain arrays, for a file."""
        self._check_fitted()
        return {
            "kind": "soft sensor",
            **self.get_params(),
            **{
                name: list(getattr(self, name) or ()) or None
                for name in ("inputs", "targets", "units")
            },
            "domain": self.domain_.arrays(),
            "activity": self.activity_._asdict(),
            "inputScale": self.input_scale_,
            "targetScale": self.target_scale_,
            "kpca": self.kpca_ and self.kpca_._asdict(),
            "weights": np.array([network.flat() for network in self.networks_]),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "SoftSensor":
        """The inverse of `arrays`."""
        model = cls(**{name: arrays[name] for name in cls().get_params()})
        model._check_settings()
        model.input_scale_, model.target_scale_ = (
            arguments.shaped(arrays[name], name, 2, np.size(arrays[name]) // 2)
            for name in ("inputScale", "targetScale")
        )
        inputs = model.input_scale_.shape[1]
        signals = inputs * (1 + model._filter_shares().size)
        is_plain = model.variant == "plain"
        model.kpca_ = None if is_plain else KernelPca.from_arrays(arrays["kpca"], signals)
        model.domain_ = Domain.from_arrays(arrays["domain"], inputs)
        model.activity_ = Activity.from_arrays(arrays["activity"], inputs, signals)
        hidden, width = model.hidden, model._network_inputs(np.zeros((1, signals))).size
        blank = elman.Weights(
            np.zeros((width + hidden + 1, hidden)),
            np.zeros((hidden + 1, model.target_scale_.shape[1])),
            np.zeros(hidden),
        )
        flats = arguments.shaped(
            arrays["weights"], "weights", len(arrays["weights"]), blank.flat().size
        )
        model.networks_ = [blank.viewing(flat) for flat in flats]
        return model


SoftSensor.__doc__ = documented(SoftSensor)
