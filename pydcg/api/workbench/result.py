"""Cycles, with the TPM and the settings that made them. Every figure on them comes from here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from pydcg._core.arguments import seed_or_new
from pydcg._core.arrays import Floats
from pydcg._core.errors import Error, InputError, collecting_warnings
from pydcg._core.options import options_of
from pydcg._core.parallel import Progress
from pydcg.api import assessing, sizing
from pydcg.api.generating import generate, representative_cycle
from pydcg.api.workbench.entries import Texts, label_of, read_entry, text_of
from pydcg.api.workbench.origin import Origin
from pydcg.api.workbench.purposes import PURPOSE, Call, call_of, entered
from pydcg.assessment.demand import Energy
from pydcg.assessment.fidelity import Fidelity
from pydcg.cycles.cycle import Cycle
from pydcg.io.logs.recordings import as_recording
from pydcg.measures.energy import intervals
from pydcg.trips.vehicle import THESIS_FIELDS, Vehicle, as_vehicle

_CHOOSING = ("category", "distance_limits", "velocity_limits")


def acceleration_of(cycle: Cycle) -> Floats:
    """Over each interval of the speed trace, which the states only round [m/s²]."""
    return intervals(as_recording(cycle))[1]


@dataclass(frozen=True, eq=False)
class Result:
    """`texts` are the entries that give these cycles again, and `notes` are any warnings."""

    origin: Origin
    texts: dict[str, str]
    call: Call
    cycles: list[Cycle]
    notes: Sequence[str] = ()

    @classmethod
    def made(cls, origin: Origin, texts: Texts, progress: Progress | None = None) -> "Result":
        """The cycles that a form asks for. An empty seed is drawn."""
        tpm = origin.tpm
        seed = seed_or_new(call_of(texts, tpm).options.get("seed"))
        texts = entered({**texts, "seed": str(seed)}, tpm)
        result = cls(origin, texts, call_of(texts, tpm), [])
        if result.needs_trips and not origin.all_trips:
            raise InputError(
                f"The TPM {tpm.name!r} comes without its trips, so it has no micro-trips; "
                "fit on your own logs, or use the method markov."
            )
        source = origin.all_trips if result.needs_trips else tpm
        with collecting_warnings() as notes:
            if result.call.verb == "generate":
                cycles = generate(source, **result.options, progress=progress)
            else:
                cycles = [representative_cycle(source, **result.options, progress=progress)]
        return replace(result, cycles=cycles, notes=notes).of(origin)

    def of(self, origin: Origin) -> "Result":
        """The same cycles, as those of the same TPM under another name."""
        cycles = [replace(cycle, tpm_name=origin.tpm.name) for cycle in self.cycles]
        return replace(self, origin=origin, cycles=cycles)

    def answers(self, origin: Origin, texts: Texts) -> bool:
        """Whether this is what a form asks for. An empty seed asks for any."""
        seed = texts.get("seed", "").strip() or self.texts["seed"]
        try:
            return (
                origin is self.origin and call_of({**texts, "seed": seed}, origin.tpm) == self.call
            )
        except Error:
            return False

    @property
    def purpose(self) -> str:
        """Its key in `PURPOSES`."""
        return str(read_entry(PURPOSE, self.texts.get("purpose", "")))

    @cached_property
    def stands_for(self) -> str:
        """What the cycles stand for, with the energy that the vehicle takes on them."""
        cycles = [replace(cycle, vehicle=self.vehicle) for cycle in self.cycles]
        return assessing.stands_for(cycles, self.origin.tpm)

    @property
    def needs_trips(self) -> bool:
        """Whether the cycle is joined from the trips themselves, and not walked on the TPM."""
        return self.call.options.get("method") == "microtrip"

    @property
    def options(self) -> dict[str, Any]:
        """The verb's arguments. Trips must be chosen anew, as the fit chose them."""
        fitted = self.origin.options if self.needs_trips else {}
        return self.call.options | {name: fitted[name] for name in _CHOOSING if name in fitted}

    @property
    def has_own_vehicle(self) -> bool:
        """Whether the form named a vehicle."""
        return "vehicle" in self.call.options

    @cached_property
    def vehicle(self) -> Vehicle:
        """The entered one, or else the trips'."""
        return as_vehicle(self.call.options.get("vehicle", self.origin.tpm.vehicle))

    def summary(self, cycle: Cycle) -> dict[str, float]:
        """A cycle at a glance, with the MTF of the entered vehicle."""
        if not self.has_own_vehicle:
            return cycle.summary()
        grid = self.origin.tpm.grid
        own = assessing.characteristics(cycle.speed, *grid, vehicle=self.vehicle)["MTF"]
        others = {k: value for k, value in cycle.summary().items() if not k.startswith("MTF")}
        return others | {"Your MTF [kWh/km]": own}

    def fidelity(self) -> Fidelity:
        """Against the trips where they are at hand, which gives more rows than the TPM."""
        return assessing.fidelity(self.cycles, self.origin.trips or self.origin.tpm, self.vehicle)

    def energy(self) -> Energy:
        """Of the vehicle, with any fuel model that the trips allow."""
        return sizing.energy(self.cycles, self.vehicle, self.origin.fuel_model)

    def vehicle_in_words(self) -> str:
        """Whose vehicle the figures are for, with its road load and whatever else was changed."""
        fields = [
            f"{label_of(option).lower()} {text_of(value)} {option.unit}".strip()
            for name, option in options_of(Vehicle).items()
            if (value := getattr(self.vehicle, name)) != option.default
            or name in THESIS_FIELDS.values()
        ]
        whose = "yours" if self.has_own_vehicle else "the TPM's own"
        return f"Vehicle: {whose}, with {', '.join(fields)}."

    def fuel_model_in_words(self) -> str:
        """Where the fuel model comes from."""
        if self.origin.fuel_model is not None:
            logged = self.origin.logged_vehicle or self.origin.tpm.vehicle
            return (
                "Fuel model: calibrated on your logs' metered fuel, taking the car that drove "
                f"them to weigh {logged.mass:g} kg. Measured driving has a field for that vehicle."
            )
        why = " Your logs have only an air flow, which is too rough to calibrate on."
        return "Fuel model: rough values for a mid-size petrol car." + why * self.origin.has_fuel
