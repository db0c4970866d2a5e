"""Commands that make and write cycles."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from pydcg._core.options import options_of, refuse_unused
from pydcg._core.parallel import cluster
from pydcg.api import assessing, exporting, generating, reading, showing, tpms
from pydcg.cli import summaries, terminal
from pydcg.cli.options import (
    DEFAULT_TPM,
    Force,
    Output,
    Plot,
    Scheduler,
    TpmName,
    offering,
    table_flag,
    taken_by,
)

_EXPORT = options_of(exporting.export)
_FOR_LOGS = options_of(exporting.LogOptions)


@offering(generating.generate, exporting.export, without=[*_FOR_LOGS, "per"])
def generate(
    tpm: TpmName = DEFAULT_TPM,
    output: Output = Path("cycles.mat"),
    plot: Plot = None,
    scheduler: Scheduler = None,
    force: Force = False,
    **options: Any,
) -> None:
    """Generate validated driving cycles from a TPM."""
    asked = taken_by(generating.generate, options)
    layout = {"format": options["format"], "ts": options["ts"]}
    count = options_of(generating.generate)["n"].checked(asked["n"])
    outputs = [*exporting.files_of(output, count, layout), plot]
    terminal.keep_existing(outputs, force, [tpm, asked["route"]])
    asked["tpm"] = tpms.load_tpm(tpm)
    if exporting.planned(output, layout).format.write is None:
        exporting.check_batch(asked)
    with cluster(scheduler) as executor, terminal.progress_bar("Generating") as progress:
        cycles = generating.generate(executor=executor, progress=progress, **asked)
    files = _write(cycles, output, plot, layout)
    summaries.show_cycles(cycles)
    terminal.say(assessing.stands_for(cycles, asked["tpm"]))
    terminal.say(f"Wrote {files} (TPM {cycles[0].tpm_name}, seed {cycles[0].settings['seed']})")


@offering(
    generating.representative_cycle,
    exporting.export,
    without=["log_ts", "per"],
    export_ts=_EXPORT["ts"],
)
def represent(
    sources: Annotated[list[str], Argument(help="Logs, or for markov one TPM.")],
    output: Output = Path("cycle.mat"),
    plot: Plot = None,
    table: Annotated[
        Path | None, table_flag("Write the cycle beside the trips and standards (.csv, .xlsx).")
    ] = None,
    force: Force = False,
    **options: Any,
) -> None:
    """Make the one cycle that best matches the trips' SAFD."""
    asked = taken_by(generating.representative_cycle, options)
    layout = {"format": options["format"], "ts": options["export_ts"]}
    terminal.keep_existing([*exporting.files_of(output, 1, layout), plot, table], force, sources)
    logs = {name: asked.pop(name) for name in options_of(reading.ReadingOptions)}
    trips, tpm = generating.represented(sources, **taken_by(generating.represented, asked), **logs)
    cycle = generating.representative_cycle(tpm if asked["method"] == "markov" else trips, **asked)
    files = _write([cycle], output, plot, layout)
    summaries.show_cycles([cycle])
    terminal.say(assessing.stands_for(cycle, tpm))
    terminal.say(f"{tpm.safd_name} {assessing.safd_difference(cycle, tpm):.2g} %")
    if table is not None:
        assessing.cycle_table(cycle, tpm, table, vehicle=asked["vehicle"])
    terminal.say(f"Wrote {files} (seed {cycle.settings['seed']})")


@offering(exporting.export)
def export(
    sources: Annotated[list[str], Argument(help="Saved cycles, or logs.")],
    output: Output,
    split: Annotated[
        bool, Option("--split", help="Split logs into the trips that fit would use.")
    ] = False,
    force: Force = False,
    **options: Any,
) -> None:
    """Write saved cycles or measured driving for a simulator."""
    logs = exporting.LogOptions.checked(**{name: options.pop(name) for name in _FOR_LOGS})
    exporting.planned(output, options)  # refuses a format or an option before logs are read
    options["per"] = _EXPORT["per"].checked(options["per"])
    if options["per"] != "trip":
        refuse_unused(["--split"] * split, "Days are always made of the logs' trips")
        traces = exporting.dated_driving_of(sources, logs)
        terminal.keep_existing(exporting.day_files_of(output, traces, options), force, sources)
        terminal.say(f"Wrote {terminal.span(exporting.export(traces, output, **options))}")
        return
    traces = (exporting.split_trips_of if split else exporting.whole_driving_of)(sources, logs)
    terminal.keep_existing(exporting.files_of(output, len(traces), options), force, sources)
    terminal.say(f"Wrote {_write(traces, output, None, options)}")


def _write(traces: Sequence[Any], output: Path, plot: Path | None, layout: dict[str, Any]) -> str:
    """Write the cycles and any plot, and name the cycles' files."""
    files = exporting.export(list(traces), output, **layout)
    if plot is not None:
        showing.plot(traces, plot)
    speeds, grades = files[: len(traces)], files[len(traces) :]
    with_grade = f", with the grade in {terminal.span(grades)}" if grades else ""
    return terminal.span(speeds) + with_grade
