"""The lines of Python or MATLAB that give a result again."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from pydcg._core import snippets
from pydcg.app.workbench.entries import text_of
from pydcg.app.workbench.result import Result


class _Language(NamedTuple):
    """How a language writes a call and a value, and what the lines call the TPM and the cycles."""

    call: Callable[..., str]
    literal: Callable[[object], str]
    opening: tuple[str, ...]
    comment: str
    tpm: str
    cycles: str


LANGUAGES = {
    "Python": _Language(
        snippets.python_call, snippets.python_literal, ("import pydcg", ""), "#", "tpm", "cycles"
    ),
    "MATLAB": _Language(
        snippets.matlab_call, snippets.matlab_literal, (), "%", "TPM", "ExportedCycles"
    ),
}


def code_of(result: Result, language: str) -> str:
    """It names the user's files as they were added, since a browser does not tell their folder."""
    words, origin, call = LANGUAGES[language], result.origin, result.call
    lines = list(words.opening)

    def assign(name: str, verb: str, source: str, options: Mapping[str, Any]) -> str:
        lines.append(f"{name} = {words.call(verb, [source], options)}")
        return name

    if origin.files or call.road_file:
        lines.append(f"{words.comment} Run this in the folder that you took the files from.")
    source = words.literal(origin.source)
    if origin.files:
        reading = _for_matlab(origin.reading) if language == "MATLAB" else origin.reading
        source = assign("trips", "read_trips", words.literal(origin.files), reading)
        if not result.joins_trips:
            keep = {"keep": "days"} if call.battery else {}
            source = assign(words.tpm, "fit", source, origin.options | keep)
    options = result.options
    if call.road_file:
        road = assign("road", "read_road", words.literal(call.road_file), call.road_options)
        options = options | {"route": snippets.Variable(road)}
    assign(words.cycles, call.verb, source, options)
    if call.battery:
        assign("battery", "battery_use", words.cycles, result.battery_options)
    else:
        fuel = {"fuel_model": origin.fuel_model._asdict()} if origin.fuel_model else {}
        assign("energy", "energy", words.cycles, fuel)
        assign("loads", "loads", words.cycles, call.loads)
    return "\n".join(lines)


def _for_matlab(reading: dict[str, Any]) -> dict[str, Any]:
    """The reading options with `columns` as text, since a struct's field cannot name a file."""
    if "columns" not in reading:
        return reading
    parts = []
    for file, answers in reading["columns"].items():
        # In a pattern, a question mark stands for a character that would end the file's name.
        pattern = re.sub(r"[;:=\[\]]", "?", file)
        parts.append(f"{pattern}: {', '.join(f'{k}={text_of(v)}' for k, v in answers.items())}")
    return reading | {"columns": "; ".join(parts)}
