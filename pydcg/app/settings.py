"""The fields for the options of `generate`."""

from typing import Any

from nicegui import ui

from pydcg.app.widgets import given, group, number, row
from pydcg.measures.variables import NAMES
from pydcg.model.selection import METHODS
from pydcg.synthesis.request import STATISTICS, Request
from pydcg.trips.vehicle import Vehicle

_KINDS = {
    "generate": "Validated cycles",
    "markov": "One representative, by search",
    "microtrip": "One representative, by micro-trips",
}
_ROAD_LOAD = {
    "mass": ("Mass", "kg"),
    "frontal_area": ("Frontal area", "m²"),
    "drag_coefficient": ("Drag coefficient", ""),
    "rolling_coefficient": ("Rolling coefficient", ""),
}


class Settings:
    """The form. Its defaults are those of the Python function."""

    def __init__(self) -> None:
        with group("Validation"):
            with row():
                self.method = ui.select(list(METHODS), label="Method", value=Request.method)
                self.method.classes("grow basis-0")
                self.limit = number("Limit", Request.limit, "%")
            self.variables = ui.select(
                list(NAMES), label="Your own variables", multiple=True, value=[]
            )
            self.variables.props("use-chips").classes("w-full")
            self.method.bind_enabled_from(self.variables, "value", lambda chosen: not chosen)

        with group("Cycles"):
            self.kind = ui.select(_KINDS, label="Kind", value="generate").classes("w-full")
            with row():
                self.count = number("Number", 5)
                self.seed = number("Seed", empty="random")
            with row():
                self.duration = number("Duration", suffix="s", empty="as trips")
                self.distance = number("Distance", suffix="km", empty="as trips")

        with (
            ui.expansion("Route, vehicle and slope")
            .props("dense")
            .classes("col-span-full -mx-4") as purposes
        ):
            self.route = ui.input("Route", placeholder="rde, or 50:8.3, 70:1.2").props(
                "stack-label"
            )
            self.route.classes("w-full")
            self.vehicle: dict[str, ui.number] = {}
            for pair in (("mass", "frontal_area"), ("drag_coefficient", "rolling_coefficient")):
                with row():
                    for name in pair:
                        label, unit = _ROAD_LOAD[name]
                        usual = f"{getattr(Vehicle, name):g}"
                        self.vehicle[name] = number(label, suffix=unit, empty=usual)
            with row():
                self.vehicle["max_power"] = number("Power", suffix="kW", empty="any")
                self.vehicle["grip"] = number("Grip", empty="any")
            with row():
                self.max_climb = number("Net climb within", suffix="m", empty="any")
                self.mtf_tolerance = number("MTF within", suffix="%", empty="any")
            with row():
                self.statistic = ui.select(
                    list(STATISTICS), label="Statistic", value=Request.statistic
                )
                self.statistic.classes("grow basis-0")
                self.level = ui.checkbox("Level road").props("dense").classes("grow basis-0")
        for field in (self.limit, self.variables, self.count, self.distance, purposes):
            field.bind_enabled_from(self.kind, "value", lambda kind: kind == "generate")

    @property
    def verb(self) -> str:
        """The function that the form calls."""
        return "generate" if self.kind.value == "generate" else "representative_cycle"

    def options(self) -> dict[str, Any]:
        """The verb's arguments that differ from its defaults."""
        if self.verb != "generate":
            shared = {"duration": self.duration.value, "seed": self.seed.value}
            return given({"method": self.kind.value, **shared})
        options = {
            "n": self.count.value,
            "seed": self.seed.value,
            "method": None if self.variables.value else self.method.value,
            "variables": self.variables.value,
            "limit": self.limit.value,
            "duration": self.duration.value,
            "distance": self.distance.value,
            "route": self.route.value.strip(),
            "statistic": self.statistic.value,
            "mtf_tolerance": self.mtf_tolerance.value,
            "vehicle": given({name: field.value for name, field in self.vehicle.items()}),
            "grade": False if self.level.value else None,
            "max_climb": self.max_climb.value,
        }
        return {k: v for k, v in given(options).items() if v != getattr(Request, k, None)}
