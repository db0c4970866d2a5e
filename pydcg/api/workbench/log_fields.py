"""The fields for reading logs and fitting a TPM on them."""

import math
from dataclasses import replace
from typing import Any

from pydcg._core.options import Number, changed, options_of
from pydcg.api.sizing import calibrate_fuel
from pydcg.api.tpms import fit
from pydcg.api.workbench.entries import EntryError, Texts, label_of, read_entries
from pydcg.io.logs.options import ReadingOptions
from pydcg.trips.vehicle import Vehicle, as_vehicle

_FIT = options_of(fit)
_LIMITED = {"distance": ("Distance", "distance"), "velocity": ("Speed", "mean speed in motion")}

READING_FIELDS = {
    name: options_of(ReadingOptions)[name] for name in ("speed", "time", "unit", "ts", "group")
}
"""What can be said of one file. The rules hold for all."""

FIT_FIELDS = {
    "name": _FIT["name"],
    "category": _FIT["category"],
    **{
        f"{name}_{side.replace(' ', '_')}": replace(
            _FIT[f"{name}_limits"],
            help=f"Keep only the trips whose {meaning} is {side} this.",
            kind=Number(0),
            label=f"{label} {side}",
            topic="Which trips",
        )
        for name, (label, meaning) in _LIMITED.items()
        for side in ("over", "up to")
    },
    "rules": replace(_FIT["rules"], topic="Which trips"),
    **{name: replace(_FIT[name], topic="Grid") for name in ("vel_res", "acc_res")},
    "logged_vehicle": replace(
        options_of(calibrate_fuel)["vehicle"],
        help="The vehicle that was logged, for which metered fuel calibrates the fuel model.",
        label="Logged vehicle",
        topic="Fuel",
        example="mass=1750,drag_coefficient=0.28",
    ),
}


def logged_vehicle(texts: Texts) -> Vehicle | None:
    """The vehicle that the entries say was logged."""
    text = texts.get("logged_vehicle", "").strip()
    return as_vehicle(text) if text else None


def fit_options(texts: Texts) -> dict[str, Any]:
    """The arguments of `fit` that the entries change, but for the rules, which are for reading."""
    values = read_entries(FIT_FIELDS, texts)
    values.pop("rules", None)
    for name in _LIMITED:
        over, up_to = f"{name}_over", f"{name}_up_to"
        low, high = values.get(over, 0.0), values.get(up_to, math.inf)
        if low >= high:
            raise EntryError({up_to: f"{label_of(FIT_FIELDS[up_to])} must be more than {low:g}."})
        if over in values or up_to in values:
            values[f"{name}_limits"] = [low, high]
    return changed(fit, values)
