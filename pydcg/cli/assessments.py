"""Commands that judge cycles: rules and energy."""

from typing import Annotated

import typer
from typer import Option

from pydcg import api
from pydcg.cli import options, terminal
from pydcg.formats.reading_options import ReadingOptions
from pydcg.formats.sources import whole_recordings
from pydcg.measures.fuel import ENERGY_HEADERS
from pydcg.measures.rules import RULE_HEADERS


def check(
    sources: options.Sources,
    rde: Annotated[bool, Option("--rde", help="Check the RDE trip rules, not realism.")] = False,
    tpm: Annotated[str, Option(help=options.TPM_HELP)] = options.DEFAULT_TPM,
    vehicle: options.Vehicle = None,
    speed: options.Speed = None,
    time: options.Time = None,
    unit: options.Unit = None,
    ts: options.Ts = None,
) -> None:
    """Check cycles for realism or for the RDE rules. Exits with 3 if one fails."""
    traces = whole_recordings(sources, ReadingOptions.checked(speed, time, unit, ts))
    lists = [api.check_rde(t) if rde else api.check_realism(t, tpm, vehicle) for t in traces]
    for number, checklist in enumerate(lists, 1):
        terminal.say(f"{number}. {checklist.name}: {'passed' if checklist.passed else 'FAILED'}")
        if len(lists) == 1 or not checklist.passed:
            terminal.table(RULE_HEADERS, checklist.table())
    raise typer.Exit(0 if all(checklist.passed for checklist in lists) else 3)


def energy(
    sources: options.Sources,
    vehicle: options.Vehicle = None,
    calibrate: Annotated[
        str | None, Option(metavar="LOGS", help="Fit the fuel model on logs with a fuel rate.")
    ] = None,
    speed: options.Speed = None,
    time: options.Time = None,
    unit: options.Unit = None,
    ts: options.Ts = None,
) -> None:
    """Wheel energy, battery use, fuel and CO₂ over cycles, with their mean and spread."""
    reading = ReadingOptions.checked(speed, time, unit, ts)
    model = api.calibrate_fuel(whole_recordings(calibrate, reading), vehicle) if calibrate else None
    result = api.energy(whole_recordings(sources, reading), vehicle, model)
    terminal.table(ENERGY_HEADERS, result.table())
