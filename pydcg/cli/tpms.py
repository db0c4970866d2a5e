"""Commands that make and describe TPMs."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from pydcg._core.options import changed, refuse_unused
from pydcg._core.parallel import cluster
from pydcg.api import reading, tpms
from pydcg.api.sources import driving
from pydcg.cli import summaries, terminal
from pydcg.cli.options import Force, Output, Scheduler, Sources, offering


@offering(tpms.fit)
def fit(
    sources: Sources,
    output: Output = Path("tpm.mat"),
    verbose: Annotated[bool, Option("--verbose", "-v", help="Account for each file.")] = False,
    scheduler: Scheduler = None,
    force: Force = False,
    **options: Any,
) -> None:
    """Fit a TPM on measured trips."""
    terminal.keep_existing([output], force, sources)
    with cluster(scheduler) as executor, terminal.progress_bar("Reading") as progress:
        tpm = tpms.fit(sources, executor=executor, progress=progress, **options)
    tpms.save_tpm(tpm, output)
    summaries.show_accounts(tpm.accounts, verbose)
    summaries.show_tpm(tpm)
    terminal.say(f"Wrote {output}")


@offering(tpms.merge)
def merge(
    sources: Annotated[list[str], Argument(metavar="TPMS", help="TPMs that share a grid.")],
    output: Output = Path("tpm.mat"),
    force: Force = False,
    **options: Any,
) -> None:
    """Merge TPMs into the one that all their trips would give."""
    terminal.keep_existing([output], force, sources)
    tpm = tpms.merge(sources, **options)
    tpms.save_tpm(tpm, output)
    summaries.show_tpm(tpm)
    terminal.say(f"Wrote {output}")


@offering(tpms.band_table, reading.read_trips)
def info(
    source: Annotated[
        str | None, Argument(help="A TPM, cycles or logs. Without it, list the built-in TPMs.")
    ] = None,
    **options: Any,
) -> None:
    """Describe a TPM, a file of cycles, or the trips in logs."""
    for_bands, for_logs = changed(tpms.band_table, options), changed(reading.read_trips, options)
    if source is None:
        refuse_unused(for_bands | for_logs, "Without a source there is only the list")
        builtin = map(tpms.load_tpm, tpms.BUILTIN)
        rows = [
            (
                "days (for pydcg days)" if tpm.trips.has_days else str(tpm.category),
                tpm.trip_count,
                tpm.duration,
            )
            for tpm in builtin
        ]
        terminal.table(["Built-in TPM", "Trips", "Median duration [s]"], rows)
    elif tpms.is_tpm_like(source):
        refuse_unused(for_logs, "A TPM is no log")
        tpm = tpms.load_tpm(source)
        summaries.show_tpm(tpm)
        terminal.table(tpms.BAND_HEADERS, tpms.band_table(tpm, **for_bands))
    elif cycles := driving.cycles_in(source):
        refuse_unused(for_bands | for_logs, "Saved cycles are shown as they are")
        summaries.show_cycles(cycles)
    else:
        refuse_unused(for_bands, "Logs have no bands")
        summaries.show_accounts(reading.read_trips(source, **for_logs).accounts, each=True)
