"""A TPM, together with where it came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from pydcg._core.errors import InputError, collecting_warnings
from pydcg._core.parallel import Progress
from pydcg.api import tpms
from pydcg.api.assessing import logged_fuel_rate
from pydcg.api.log_files import belongs
from pydcg.api.quantities import FuelModel
from pydcg.api.reading import Trip

_DISTANCE = [name for name, _, _ in tpms.VARIABLES].index("drivingDistance")


class Calibration(NamedTuple):
    """A fuel model from the logs' metered fuel, and the vehicle that was logged, in words."""

    model: FuelModel
    vehicle_name: str


@dataclass(frozen=True, eq=False)
class Origin:
    """A TPM, and how to get it again.

    Attributes:
        source: The name or file that it was loaded from; empty where it was fitted.
        files, reading: The files that it was fitted on, and the arguments of `read_trips`.
        options: The arguments of `fit`.
        all_trips: The selected trips of the files, also those outside the TPM's category.
        logs_state: The state of the user's logs at the fit, which shows whether they have changed.
        notes: What reading and fitting warned of.
    """

    tpm: tpms.TPM
    source: str = ""
    files: Sequence[str] = ()
    reading: dict[str, Any] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    all_trips: Sequence[Trip] = ()
    logs_state: tuple[Any, ...] = ()
    notes: Sequence[str] = ()
    calibration: Calibration | None = None

    @classmethod
    def loaded(cls, source: str) -> "Origin":
        """A built-in TPM, or that of a file."""
        with collecting_warnings() as notes:
            return cls(tpms.load_tpm(source), source, notes=notes)

    def named(self, name: str) -> "Origin":
        """The same, with the TPM under another name."""
        tpm = replace(self.tpm, name=name)
        return replace(self, tpm=tpm, options=self.options | {"name": name})

    @cached_property
    def trips(self) -> list[Trip]:
        """The trips behind the TPM, where they are at hand."""
        return [trip for trip in self.all_trips if belongs(trip, self.tpm.grid, self.tpm.category)]

    @cached_property
    def has_fuel(self) -> bool:
        """Whether any trip logged its fuel or its air flow."""
        return any(logged_fuel_rate(trip) is not None for trip in self.all_trips)

    @property
    def fuel_model(self) -> FuelModel | None:
        """The calibrated one, if there is one."""
        return self.calibration.model if self.calibration else None

    def tpm_with_days(self, progress: Progress | None) -> tpms.TPM:
        """The TPM with its trips' times of day. A fit keeps them only where that is asked for."""
        if self.tpm.trips.has_days:
            return self.tpm
        if not self.all_trips:
            raise InputError(
                f"The TPM {self.tpm.name!r} does not hold when its trips were driven; choose the "
                "TPM days, or fit on your own logs with dates.",
                options=["tpm"],
            )
        return tpms.fit(self.all_trips, **self.options | {"keep": "days"}, progress=progress)

    def trips_in_words(self) -> str:
        """How many trips the TPM holds, and why that may be fewer than the files gave."""
        tpm = self.tpm
        count, cut_off = len(tpm.driving), len(tpm.fragments)
        km = tpm.driving[:, _DISTANCE].sum()
        sentences = [f"{count:,} trip{'s' * (count != 1)}, {km:,.0f} km."]
        if cut_off:
            sentences.append(
                f"The bands come from {tpm.trip_count:,} of them, "
                f"as {cut_off:,} begin or end in motion."
            )
        if (outside := len(self.all_trips) - count) > 0:
            sentences.append(f"{outside:,} more lie outside the category {tpm.category}.")
        return " ".join(sentences)

    def fuel_model_in_words(self) -> str:
        """Where the fuel model comes from."""
        if self.calibration is not None:
            return (
                "Fuel model: calibrated on your logs' metered fuel. The logged vehicle is taken to "
                f"be {self.calibration.vehicle_name}; Measured driving has a field for it."
            )
        rough = "Fuel model: rough values for a mid-size petrol car."
        if self.has_fuel:
            return f"{rough} Your logs have only an air flow, which is too rough to calibrate on."
        return rough
