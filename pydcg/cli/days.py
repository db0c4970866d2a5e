"""The command that generates days."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument

from pydcg._core.options import Choice, Option, options_of
from pydcg._core.parallel import cluster
from pydcg.api import days as api
from pydcg.api import exporting, reading
from pydcg.cli import terminal
from pydcg.cli.options import Force, Output, Scheduler, offering, taken_by

_DAYS, _EXPORT = options_of(api.generate_days), options_of(exporting.export)
_PER = Option(
    "What one file holds in a format by time, with its parking; by default a day.",
    Choice(("day", "vehicle")),
    name="per",
    default=None,
)


@offering(
    api.generate_days, without=["tpm"], format=_EXPORT["format"], export_ts=_EXPORT["ts"], per=_PER
)
def days(
    sources: Annotated[list[str] | None, Argument(help=_DAYS["tpm"].help)] = None,
    output: Output = Path("days.mat"),
    scheduler: Scheduler = None,
    force: Force = False,
    **options: Any,
) -> None:
    """Generate days or years of driving, with a file for each vehicle."""
    job = exporting.planned(output, {"format": options["format"], "ts": options["export_ts"]})
    count, vehicles, seed, workers = (
        _DAYS[name].checked(options[name]) for name in ("days", "vehicles", "seed", "workers")
    )
    shape = api.DayOptions.checked(**taken_by(api.DayOptions, options))
    logs = reading.ReadingOptions.checked(**taken_by(reading.ReadingOptions, options))
    with cluster(scheduler) as executor:
        calendar = api.calendar_of(sources or None, count, vehicles, seed, shape, logs, executor)
        writer = api.DaysWriter(calendar, job, _PER.checked(options["per"]))
        terminal.keep_existing(writer.files, force, sources or [])
        with terminal.progress_bar("Vehicles") as progress:
            files = writer.write(workers, executor, progress)
    totals, all_days = writer.totals, count * vehicles
    terminal.table(
        ["Vehicles", "Days", "Days with driving", "Trips", "Distance [km]", "Per day [km]"],
        [
            (
                vehicles,
                all_days,
                totals.driven_days,
                totals.trips,
                totals.distance,
                totals.distance / all_days,
            )
        ],
    )
    if totals.time_lost:
        terminal.say(f"The vehicle's limits add {totals.time_lost:,.0f} s to the trips.")
    terminal.say(f"Wrote {terminal.span(files)} (TPM {calendar.tpm.name}, seed {calendar.seed})")
