"""Commands that give the figures that components are sized on."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from pydcg._core.options import options_of, refuse_unused
from pydcg.api import exporting, reading, sizing
from pydcg.api.sources import driving
from pydcg.cli import terminal
from pydcg.cli.options import Force, Sources, offering, taken_by

_LOGGED = options_of(sizing.calibrate_fuel)["vehicle"]


@offering(
    sizing.energy,
    without=["fuel_model"],
    logged_vehicle=replace(_LOGGED, help=f"For --calibrate. {_LOGGED.help}"),
)
def energy(
    sources: Sources,
    calibrate: Annotated[
        str | None, Option(metavar="LOGS", help="Fit the fuel model on logs with a fuel rate.")
    ] = None,
    force: Force = False,
    **options: Any,
) -> None:
    """Wheel energy, battery use, power, fuel and CO₂ of trips, with percentiles and intervals."""
    terminal.keep_existing([options["table"]], force, [*sources, calibrate])
    logged, model = _LOGGED.checked(options.pop("logged_vehicle")), None
    if calibrate is None:
        refuse_unused(["--logged-vehicle"] if logged else [], "No fuel model is calibrated")
    else:
        for_logs = taken_by(reading.read_traces, options)
        model = sizing.calibrate_fuel(calibrate, logged, **for_logs)
        if driving.are_cycles(sources):
            options = {name: value for name, value in options.items() if name not in for_logs}
    result = sizing.energy(sources, fuel_model=model, **options)
    terminal.table(sizing.ENERGY_HEADERS, result.table())
    if len(result.names) > 1:
        terminal.say()
        _show_percentiles(result, ["distance", "wheel", "battery", "fuel", "peak_power"])
    terminal.say(f"Vehicle: {result.vehicle_name}.")
    if calibrate is not None:
        terminal.say(f"Fuel is calibrated for {logged or 'the vehicle that the logs carry'}.")
    else:
        terminal.say("Fuel and CO₂ are for a mid-size car's petrol engine; --calibrate fits yours.")
    if options["table"] is not None:
        terminal.say(f"Wrote {options['table']}")


@offering(sizing.loads)
def loads(sources: Sources, force: Force = False, **options: Any) -> None:
    """A motor's loads: power and torque against duration, heat and fatigue damage."""
    stem: Path | None = options["tables"] and exporting.as_path(options["tables"])
    files = list(sizing.table_files(stem).values()) if stem else []
    terminal.keep_existing([*files, options["plot"]], force, sources)
    result = sizing.loads(sources, **options)
    if len(result.names) > 1:
        _show_percentiles(result, result.headline())
    else:
        rows = [(name, result.units[name], result.each[name][0]) for name in result.headline()]
        terminal.table(["Quantity", "Unit", "Value"], rows)
    terminal.say(result.totals())
    terminal.say(f"Vehicle: {result.vehicle_name}.")
    if files:
        terminal.say(f"Wrote {', '.join(map(str, files))}")


def _show_percentiles(result: sizing.PerTrip, quantities: Sequence[str]) -> None:
    terminal.table(*result.percentile_table(quantities))
    terminal.say(f"Percentiles are of {len(result.names):,} trips. {result.basis}")
