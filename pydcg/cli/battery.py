"""Commands that follow a battery through days of use."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from pydcg._core.options import options_of
from pydcg.api import battery as api
from pydcg.api import reading
from pydcg.cli import terminal
from pydcg.cli.options import Force, Output, Sources, offering

_USAGE = options_of(api.export_usage)
_RANGES = (20, 40, 60, 80, 100, 150)  # The utility factor is shown for these ranges [km].


@offering(api.battery_use)
def battery(sources: Sources, force: Force = False, **options: Any) -> None:
    """Size a battery on measured or generated days, with their parking and charging."""
    outputs = [options[name] for name in ("table", "plot") if options[name] is not None]
    terminal.keep_existing(outputs, force, sources)
    use = api.battery_use(sources, **options)
    terminal.table(*use.capacity_table())
    terminal.say()
    factors = ", ".join(f"{use.utility_factor(km):.2f} at {km} km" for km in _RANGES)
    terminal.say(f"Utility factor of a plug-in hybrid: {factors}.")
    terminal.say("\n".join(use.summary()))
    if outputs:
        terminal.say(f"Wrote {' and '.join(outputs)}")


@offering(api.export_usage)
def export_usage(
    sources: Sources,
    capacity: Annotated[float, Option(help="The battery's usable energy in kWh.")],
    output: Output = Path("usage.csv"),
    force: Force = False,
    **options: Any,
) -> None:
    """Write a battery's power and state of charge over time, for a model of its ageing."""
    logs = {name: options.pop(name) for name in options_of(reading.ReadingOptions)}
    given = options | {"path": output, "capacity": capacity}
    checked = {name: _USAGE[name].checked(value) for name, value in given.items()}
    export = api.usage_export(sources, reading=reading.ReadingOptions.checked(**logs), **checked)
    terminal.keep_existing(export.files, force, sources)
    terminal.say(f"Wrote {terminal.span(export.write())}\nVehicle: {export.vehicle_name}.")
