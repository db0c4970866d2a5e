"""Cycles, with the TPM and the settings that made them. Every figure on them comes from here."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pydcg._core.arguments import seed_or_new
from pydcg._core.errors import Error, InputError, collecting_warnings
from pydcg._core.parallel import Progress
from pydcg.api import assessing, sizing
from pydcg.api.battery import BatteryUse, battery_use
from pydcg.api.days import generate_days
from pydcg.api.generating import Cycle, Vehicle, generate, representative_cycle
from pydcg.api.quantities import Energy, Fidelity, Loads, name_of_vehicles
from pydcg.api.roads import read_road
from pydcg.app.workbench.entries import Texts
from pydcg.app.workbench.origin import Origin
from pydcg.app.workbench.purposes import Call, call_of, entered, purpose_of

_CHOOSING_TRIPS = ("category", "distance_limits", "velocity_limits")


@dataclass(frozen=True, eq=False)
class Result:
    """What a form gave.

    Attributes:
        texts: The entries that give these cycles again.
        cycle_notes: The warnings that came with the cycles.
        battery: For days of use, what they ask of a battery. `battery_notes` are its warnings.
    """

    origin: Origin
    texts: dict[str, str]
    call: Call
    cycles: list[Cycle]
    cycle_notes: Sequence[str] = ()
    battery: BatteryUse | None = None
    battery_notes: Sequence[str] = ()

    @classmethod
    def made(
        cls,
        origin: Origin,
        texts: Texts,
        progress: Progress | None = None,
        roads: Mapping[str, Path] | None = None,
        earlier: "Result | None" = None,
    ) -> "Result":
        """What a form asks for. An empty seed is drawn, and `roads` are the files by their names.

        Where only the battery or the loads differ from an `earlier` result, its cycles are kept.
        """
        call = earlier.call_for(origin, texts) if earlier else None
        if earlier and call and call != earlier.call and call.gives_same_cycles(earlier.call):
            texts = entered({**texts, "seed": earlier.texts["seed"]}, origin.tpm)
            return replace(earlier, texts=texts, call=call)._with_battery()
        seed = seed_or_new(call_of(texts, origin.tpm).options.get("seed"))
        texts = entered({**texts, "seed": str(seed)}, origin.tpm)
        result = cls(origin, texts, call_of(texts, origin.tpm), [])
        with collecting_warnings() as notes:
            cycles = result._generated(roads or {}, progress)
        return replace(result, cycles=cycles, cycle_notes=notes).of(origin)._with_battery()

    def of(self, origin: Origin) -> "Result":
        """The same cycles, as those of the same TPM under another name."""
        cycles = [replace(cycle, tpm_name=origin.tpm.name) for cycle in self.cycles]
        return replace(self, origin=origin, cycles=cycles)

    def call_for(self, origin: Origin, texts: Texts) -> Call | None:
        """What a form asks of this result's TPM, if it can be read. An empty seed is this one's."""
        seed = texts.get("seed", "").strip() or self.texts["seed"]
        try:
            return call_of({**texts, "seed": seed}, origin.tpm) if origin is self.origin else None
        except Error:
            return None

    @property
    def purpose(self) -> str:
        """Its key in `PURPOSES`."""
        return purpose_of(self.texts)

    @property
    def notes(self) -> list[str]:
        """All warnings, from reading the logs on."""
        return [*self.origin.notes, *self.cycle_notes, *self.battery_notes]

    @property
    def joins_trips(self) -> bool:
        """Whether the cycle is joined from the measured trips, and not walked on the TPM."""
        return self.call.options.get("method") == "microtrip"

    @property
    def options(self) -> dict[str, Any]:
        """The verb's arguments. Measured trips must be chosen again, as the fit chose them."""
        fitted = self.origin.options if self.joins_trips else {}
        return self.call.options | {
            name: fitted[name] for name in _CHOOSING_TRIPS if name in fitted
        }

    @cached_property
    def vehicle(self) -> Vehicle | None:
        """The one that was entered. Without it, each cycle is for the vehicle that was logged."""
        fields = self.call.options.get("vehicle")
        return None if fields is None else Vehicle(**fields)

    @cached_property
    def vehicle_name(self) -> str:
        """The vehicle that every figure is for, in words."""
        return name_of_vehicles([cycle.vehicle for cycle in self.cycles])

    @cached_property
    def fidelity(self) -> Fidelity:
        """Against the trips where they are at hand, which gives more rows than the TPM does."""
        return assessing.fidelity(self.cycles, self.origin.trips or self.origin.tpm, self.vehicle)

    @cached_property
    def energy(self) -> Energy:
        """Each cycle's energy, with any fuel model that the logs gave."""
        return sizing.energy(self.cycles, self.vehicle, self.origin.fuel_model)

    @cached_property
    def loads(self) -> Loads:
        """Each cycle's loads on the motor."""
        return sizing.loads(self.cycles, self.vehicle, **self.call.loads)

    @property
    def battery_options(self) -> dict[str, Any]:
        """The arguments with which `battery_use` gives `battery`."""
        operation = self.battery and self.battery.operation
        return {
            "capacity": operation and operation.capacity,
            "charging": self.call.battery["charging"],
        }

    def _generated(self, roads: Mapping[str, Path], progress: Progress | None) -> list[Cycle]:
        origin, call = self.origin, self.call
        if call.verb == "generate_days":
            return generate_days(origin.tpm_with_days(progress), **self.options, progress=progress)
        if call.verb == "representative_cycle":
            if self.joins_trips and not origin.all_trips:
                raise InputError(
                    f"The TPM {origin.tpm.name!r} comes without its trips, so it has no "
                    "micro-trips; fit on your own logs, or use the method markov.",
                    options=["method"],
                )
            source = origin.all_trips if self.joins_trips else origin.tpm
            return [representative_cycle(source, **self.options, progress=progress)]
        road = {}
        if call.road_file:
            if call.road_file not in roads:
                lost = f"The app no longer has the road {call.road_file}; drop its file again."
                raise InputError(lost, options=["road"])
            road["route"] = read_road(roads[call.road_file], **call.road_options)
        return generate(origin.tpm, **self.options, **road, progress=progress)

    def _with_battery(self) -> "Result":
        """For days, run the entered battery, or else the smallest that covers the wanted share."""
        if not (wanted := self.call.battery):
            return self
        if not self.cycles:
            no_trips = "No vehicle drives on these days; ask for more days or vehicles."
            raise InputError(no_trips, options=["days"])
        with collecting_warnings() as notes:
            capacity = wanted.get("capacity")
            if capacity is None:
                needs = battery_use(self.cycles, charging=wanted["charging"])
                capacity = max(math.ceil(10 * needs.capacity_for(wanted["share"])), 1) / 10
            use = battery_use(self.cycles, capacity=capacity, charging=wanted["charging"])
        return replace(self, battery=use, battery_notes=notes)
