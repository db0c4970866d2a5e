"""What cycles are for, which fields each purpose has, and the call that they make."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from pydcg._core.errors import Error
from pydcg._core.options import Choice, Option, changed, options_of
from pydcg.api.days import generate_days
from pydcg.api.generating import Request, generate, representative_cycle
from pydcg.api.quantities import changed_vehicle, fleet_size
from pydcg.api.roads import read_road
from pydcg.api.sizing import loads
from pydcg.api.tpms import TPM
from pydcg.app.workbench import fields
from pydcg.app.workbench.entries import EntryError, Texts, default_text, read_entries, read_entry


class Purpose(NamedTuple):
    """A purpose in plain words, the fields that only it has, and what its cycles are called."""

    title: str
    help: str
    fields: tuple[str, ...] = ()
    noun: str = "cycle"


class Call(NamedTuple):
    """What a form asks for. Arguments that have their default are left out.

    Attributes:
        verb, options: The verb that makes the cycles, and its arguments.
        road_file, road_options: The name of a road's file, and the arguments of `read_road`.
        loads: The arguments of `loads`.
        battery: For days, the `share` of them to cover, the `charging`, and any `capacity`.
    """

    verb: str
    options: dict[str, Any]
    road_file: str
    road_options: dict[str, Any]
    loads: dict[str, Any]
    battery: dict[str, Any]

    def gives_same_cycles(self, other: "Call") -> bool:
        """Whether the two differ at most in how the cycles are judged."""
        return self._replace(loads=other.loads, battery=other.battery) == other


PURPOSES = {
    "typical": Purpose(
        "Typical trips", "Cycles that each resemble the median trip, to compare designs on."
    ),
    "fleet": Purpose(
        "The whole fleet", "Cycles that together stand for all the trips, to size a motor on."
    ),
    "percentile": Purpose(
        "A percentile",
        "Cycles like the demanding or the gentle trips, to test a component on.",
        ("percentile", "ranked_by"),
    ),
    "days": Purpose(
        "Days of use",
        "Whole days of driving, parking and charging, to size a battery on.",
        ("days", "vehicles", *fields.BATTERY),
        "trip",
    ),
    "route": Purpose(
        "A road",
        "Many drives over one road, to see how time and energy vary.",
        ("road", "drive_percentile"),
        "drive",
    ),
    "representative": Purpose(
        "One representative cycle",
        "A single cycle for all the driving, as a test cycle is.",
        ("one_duration", "one_method"),
    ),
}
PURPOSE = Option("What the cycles are for.", Choice(PURPOSES), name="purpose", default="typical")
FIELDS = {"purpose": PURPOSE, **fields.FIELDS}

_USUAL_COUNT, _DRIVES = 5, 20
_LARGEST_FLEET = 1000  # More cycles follow more of a large TPM's trips, and take longer.
_MOST_DAYS = 7300  # Of all vehicles together. A car's year takes about 50 MB.
_DECIDING = ("variables", "method", "bands", "grade")  # Each may leave later fields without effect.


def default_count(purpose: str, tpm: TPM) -> int:
    """The number of cycles where that field is empty."""
    if purpose == "fleet":
        return min(fleet_size(tpm), _LARGEST_FLEET)
    return _DRIVES if purpose == "route" else _USUAL_COUNT


def purpose_of(texts: Texts) -> str:
    """The form's key in `PURPOSES`."""
    return str(_value_or_default("purpose", texts))


def fields_for(texts: Texts, tpm: TPM | None) -> dict[str, Option]:
    """The fields that apply beside these entries, of which any may be unreadable."""
    purpose = purpose_of(texts)
    keys = {"purpose", "seed", "grade", *PURPOSES[purpose].fields, *fields.VEHICLE, *fields.LOADS}
    if purpose == "representative":
        if _value_or_default("one_method", texts) == "microtrip":
            keys.add("classes")
    elif purpose != "days":
        keys |= {"n", *_shaping_keys(purpose, texts)}
    if purpose == "route":
        road = _value_or_default("road", texts)
        if road == fields.LEGS:
            keys.add("route")
        elif road != fields.RDE:
            keys |= fields.ROAD_FILE.keys()
        if texts.get("drive_percentile", "").strip():
            keys.add("ranked_by")
    if tpm is None or tpm.terrain is None:
        keys -= {"grade", "max_climb"}
    return {key: option for key, option in FIELDS.items() if key in keys}


def entered(texts: Texts, tpm: TPM | None) -> dict[str, str]:
    """The entries that apply and differ from a new form's."""
    return {
        key: text
        for key, option in fields_for(texts, tpm).items()
        if (text := texts.get(key, "").strip()) not in ("", default_text(option))
    }


def call_of(texts: Texts, tpm: TPM) -> Call:
    """What a form asks for, or `EntryError`."""
    values = read_entries(fields_for(texts, tpm), texts)
    if changes := {name: values[name] for name in fields.VEHICLE if name in values}:
        values["vehicle"] = changed_vehicle(tpm.vehicle, changes)
    verb, options = _generating_call(values, tpm)
    road = values.get("road", fields.LEGS)
    road_file = "" if road in (fields.LEGS, fields.RDE) else road.removeprefix(fields.FILE)
    road_options = {one.name: values[key] for key, one in fields.ROAD_FILE.items() if key in values}
    battery = {name: values[name] for name in fields.BATTERY if name in values}
    load_options = changed(loads, {name: values[name] for name in fields.LOADS})
    return Call(verb, options, road_file, changed(read_road, road_options), load_options, battery)


def _generating_call(values: dict[str, Any], tpm: TPM) -> tuple[str, dict[str, Any]]:
    purpose = values["purpose"]
    if purpose == "representative":
        values = {key.removeprefix("one_"): value for key, value in values.items()}
        return "representative_cycle", changed(representative_cycle, values)
    if purpose == "days":
        if values["days"] * values["vehicles"] > _MOST_DAYS:
            too_many = (
                f"Days times Vehicles may be {_MOST_DAYS}; the command pydcg days takes more."
            )
            raise EntryError({"days": too_many})
        return "generate_days", changed(generate_days, values)
    if "duration" in values and "distance" in values:
        raise EntryError(
            dict.fromkeys(("duration", "distance"), "Give Duration or Distance, not both.")
        )
    options = {"n": default_count(purpose, tpm)} | values
    if purpose == "fleet":
        options["target"] = "fleet"
    if "ranked_by" in values:
        at = values.get("percentile", values.get("drive_percentile"))
        options["percentiles"] = {values["ranked_by"]: at}
    if values.get("road") == fields.RDE:
        options["route"] = "rde"
    return "generate", changed(generate, options)


def _shaping_keys(purpose: str, texts: Texts) -> set[str]:
    """Those of the shared options that have an effect for this purpose, beside the entries."""
    # All roads leave the same options without effect, and so do the fleet and its percentiles.
    request = Request(target="typical" if purpose == "typical" else "fleet")
    if purpose == "route":
        request = Request(route="rde")
    for name in _DECIDING:
        if name not in request.without_effect:
            value = options_of(Request)[name].checked(_value_or_default(name, texts))
            request = replace(request, **{name: value})
    return fields.SHAPING.keys() - request.without_effect


def _value_or_default(key: str, texts: Texts) -> Any:
    with suppress(Error):
        return read_entry(FIELDS[key], texts.get(key, ""))
    return FIELDS[key].default
