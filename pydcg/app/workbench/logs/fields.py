"""The fields for reading logs, for selecting their trips, and for fitting a TPM on them."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

from pydcg._core.options import Choice, Number, Option, changed, options_of
from pydcg.api.reading import ReadingOptions
from pydcg.api.sizing import calibrate_fuel
from pydcg.api.tpms import fit
from pydcg.app.workbench.entries import EntryError, Rows, Texts, label_of, read_entries
from pydcg.app.workbench.fields import hour_field

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_FIT, _READING = options_of(fit), options_of(ReadingOptions)
_LIMITED = {"distance": ("Distance", "distance"), "velocity": ("Speed", "mean speed in motion")}
_WHICH_TRIPS, _READING_LOGS = "Which trips", "Reading the logs"


def _values_by_label(rows: list[Any]) -> dict[str, list[str]]:
    wanted: dict[str, list[str]] = {}
    for label, value in rows:
        wanted.setdefault(label, []).append(value)
    return wanted


READING_FIELDS = {name: _READING[name] for name in ("speed", "time", "unit", "ts", "group")}
"""What can be said of one file alone."""

SHARED_READING_FIELDS = {
    name: replace(_READING[name], topic=_READING_LOGS) for name in ("labels", "timezone", "rules")
}
"""What holds for all the files."""

SELECTION_FIELDS = {
    "with_labels": Option(
        "Keep only the trips with these labels. Labels come from a file's vehicle or driver "
        "column, or from Labels in the path.",
        Rows("label", (Option("", name="label"), Option("", name="value")), _values_by_label),
        label="Labels",
        name="with_labels",
        default=None,
    ),
    "weekdays": Option(
        "Keep only the trips that start on these days.",
        Rows("day", [Option("", Choice(WEEKDAYS), name="day")], lambda rows: [d for (d,) in rows]),
        name="weekdays",
        default=None,
    ),
    "from_hour": hour_field("from_hour", "Keep only the trips that start at or after this hour."),
    "to_hour": hour_field("to_hour", "Keep only the trips that start before this hour."),
}

FIT_FIELDS = {
    "name": _FIT["name"],
    "category": _FIT["category"],
    **{key: replace(option, topic=_WHICH_TRIPS) for key, option in SELECTION_FIELDS.items()},
    **{
        f"{name}_{side.replace(' ', '_')}": replace(
            _FIT[f"{name}_limits"],
            help=f"Keep only the trips whose {meaning} is {side} this.",
            kind=Number(0),
            label=f"{label} {side}",
            topic=_WHICH_TRIPS,
        )
        for name, (label, meaning) in _LIMITED.items()
        for side in ("over", "up to")
    },
    **SHARED_READING_FIELDS,
    **{name: replace(_FIT[name], topic="The TPM") for name in ("vel_res", "acc_res", "keep")},
    "logged_vehicle": replace(
        options_of(calibrate_fuel)["vehicle"],
        help="The vehicle that was logged, for which metered fuel calibrates the fuel model.",
        label="Logged vehicle",
        topic="Fuel",
        example="mass=1750,drag_coefficient=0.28",
    ),
}


class FitSettings(NamedTuple):
    """What the form asks for: the arguments of `fit`, the shared reading options, and `where`."""

    options: dict[str, Any]
    reading: dict[str, Any]
    where: dict[str, Any]
    logged_vehicle: str | None

    @classmethod
    def of(cls, texts: Texts) -> "FitSettings":
        """From the form's entries, or `EntryError`."""
        values = read_entries(FIT_FIELDS, texts)
        reading = {name: values.pop(name) for name in SHARED_READING_FIELDS if name in values}
        options = changed(fit, values | _limits(values))
        return cls(options, reading, _where(values), values.get("logged_vehicle"))


def _limits(values: dict[str, Any]) -> dict[str, list[float]]:
    limits = {}
    for name in _LIMITED:
        over, up_to = f"{name}_over", f"{name}_up_to"
        low, high = values.get(over, 0.0), values.get(up_to, math.inf)
        if low >= high:
            raise EntryError({up_to: f"{label_of(FIT_FIELDS[up_to])} must be more than {low:g}."})
        if over in values or up_to in values:
            limits[f"{name}_limits"] = [low, high]
    return limits


def _where(values: dict[str, Any]) -> dict[str, Any]:
    where = dict(values.get("with_labels", {}))
    if "weekdays" in values:
        where["weekday"] = values["weekdays"]
    if "from_hour" in values or "to_hour" in values:
        first, last = where["hour"] = values.get("from_hour", 0.0), values.get("to_hour", 24.0)
        if first == last:
            raise EntryError({"to_hour": "To hour must differ from From hour."})
    return where
