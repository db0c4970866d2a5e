"""What cycles are for, which fields each purpose has, and the call that they make."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from pydcg._core.errors import Error
from pydcg._core.options import Choice, Number, Option, changed, options_of
from pydcg.api.generating import generate, representative_cycle
from pydcg.api.workbench.entries import EntryError, Texts, read_entries, read_entry, text_of
from pydcg.cycles.request import Request
from pydcg.measures.variables import ENERGY, UNITS, VARIABLES
from pydcg.model.tpm import TPM
from pydcg.trips.vehicle import REPLACED_BY_ROAD_LOAD, Vehicle


class Purpose(NamedTuple):
    """A purpose in plain words, and the fields that only it has."""

    title: str
    help: str
    fields: tuple[str, ...] = ()


class Call(NamedTuple):
    """A verb's name, and its arguments that differ from the defaults."""

    verb: str
    options: dict[str, Any]


PURPOSES = {
    "typical": Purpose("Typical trips", "Cycles that each resemble the median trip."),
    "fleet": Purpose(
        "The whole fleet", "Short and long, slow and fast: many of them stand for all the trips."
    ),
    "percentile": Purpose(
        "A percentile",
        "Cycles like the demanding or the gentle trips, to size a component on.",
        ("percentile", "ranked_by"),
    ),
    "representative": Purpose(
        "One representative cycle",
        "A single cycle for all the driving, as a test cycle is.",
        ("one_duration", "one_method", "classes"),
    ),
    "route": Purpose(
        "A route", "Legs as km/h:km, or rde for an EU real-driving emissions trip.", ("route",)
    ),
}
MEANINGS = {
    name: meaning + (f" [{unit}]" if unit else "")
    for name, unit, meaning in [
        (ENERGY, UNITS[ENERGY], "A trip's energy at the wheels"),
        *VARIABLES,
    ]
}
PURPOSE = Option("What the cycles are for.", Choice(PURPOSES), name="purpose", default="typical")

_MANY, _ONE, _CAR = (options_of(one) for one in (generate, representative_cycle, Vehicle))
_BY_PURPOSE = ("target", "percentiles", "route", "vehicle")
_SHAPING = [name for name in options_of(Request) if name not in _BY_PURPOSE]
_DECIDING = ("route", "variables", "method", "bands", "grade")  # each may rule out later ones

FIELDS = {
    "purpose": PURPOSE,
    "percentile": Option(
        "So many of 100 trips lie below the cycles.", Number(0, 100), name="percentile", default=95
    ),
    "ranked_by": Option(
        "What the trips are ranked by.", Choice(MEANINGS), name="ranked_by", default=ENERGY
    ),
    "route": replace(_MANY["route"], default=_MANY["route"].example, topic=""),
    "one_method": _ONE["method"],
    "classes": _ONE["classes"],
    "one_duration": _ONE["duration"],
    "n": replace(_MANY["n"], default=5),
    "seed": _MANY["seed"],
    **{name: _MANY[name] for name in _SHAPING},
    "bands": replace(_MANY["bands"], label="Your own bands", topic=_MANY["limit"].topic),
    **{name: replace(one, default=None, topic="Vehicle") for name, one in _CAR.items()},
}
"""By their keys in a form. An empty field of the vehicle stands for the TPM's own car."""


def fields_for(texts: Texts, tpm: TPM | None) -> dict[str, Option]:
    """The fields that apply beside these entries, of which any may be unreadable."""
    purpose = _tolerantly("purpose", texts)
    keys = {"purpose", "seed", *PURPOSES[purpose].fields, *_CAR}
    if purpose == "representative":
        keys.add("grade")
        if _tolerantly("one_method", texts) != "microtrip":
            keys.remove("classes")
    else:
        request = Request.checked(**_aim(purpose, {"ranked_by": ENERGY, "percentile": 50}))
        keys |= {"n", *_SHAPING}
        for name in _DECIDING:
            if name in keys - request.without_effect:
                value = _MANY[name].checked(_tolerantly(name, texts))
                request = replace(request, **{name: value})
        keys -= request.without_effect
    if tpm is None or tpm.terrain is None:
        keys -= {"grade", "max_climb"}
    return {key: option for key, option in FIELDS.items() if key in keys}


def entered(texts: Texts, tpm: TPM | None) -> dict[str, str]:
    """The entries that apply and differ from a new form's."""
    return {
        key: text
        for key, option in fields_for(texts, tpm).items()
        if (text := texts.get(key, "").strip()) not in ("", text_of(option.default))
    }


def call_of(texts: Texts, tpm: TPM) -> Call:
    """What a form asks for, or `EntryError`."""
    values = read_entries(fields_for(texts, tpm), texts)
    if car := {name: values[name] for name in _CAR if name in values}:
        values["vehicle"] = _completed(car, tpm.vehicle)
    if values["purpose"] == "representative":
        values = {key.removeprefix("one_"): value for key, value in values.items()}
        return Call("representative_cycle", changed(representative_cycle, values))
    if "duration" in values and "distance" in values:
        both = "Give Duration or Distance, not both."
        raise EntryError({"duration": both, "distance": both})
    return Call("generate", changed(generate, values | _aim(values["purpose"], values)))


def _completed(entered: dict[str, Any], own: Vehicle) -> dict[str, Any]:
    """The entered fields, and those of the TPM's vehicle that they do not replace."""
    replaced = set(REPLACED_BY_ROAD_LOAD) if "road_load" in entered else set()
    if entered.keys() & REPLACED_BY_ROAD_LOAD:
        replaced.add("road_load")
    return {k: value for k, value in own.changed().items() if k not in replaced} | entered


def _aim(purpose: str, values: dict[str, Any]) -> dict[str, Any]:
    if purpose == "percentile":
        return {"percentiles": {values["ranked_by"]: values["percentile"]}}
    return {"target": "fleet"} if purpose == "fleet" else {}


def _tolerantly(key: str, texts: Texts) -> Any:
    with suppress(Error):
        return read_entry(FIELDS[key], texts.get(key, ""))
    return FIELDS[key].default
