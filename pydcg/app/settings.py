"""The fields for the options of `generate`."""

from typing import Any

from nicegui import ui

from pydcg.app.widgets import given, group, number, row
from pydcg.measures.variables import NAMES
from pydcg.model.selection import METHODS
from pydcg.synthesis.request import Request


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
            with row():
                self.count = number("Number", 5)
                self.seed = number("Seed", empty="random")
            with row():
                self.duration = number("Duration", suffix="s", empty="as trips")
                self.distance = number("Distance", suffix="km", empty="as trips")

    def options(self) -> dict[str, Any]:
        """The arguments of `generate` that differ from its defaults."""
        options = {
            "n": self.count.value,
            "seed": self.seed.value,
            "method": None if self.variables.value else self.method.value,
            "variables": self.variables.value,
            "limit": self.limit.value,
            "duration": self.duration.value,
            "distance": self.distance.value,
        }
        return {k: v for k, v in given(options).items() if v != getattr(Request, k, None)}
