"""Commands that make cycles."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pydcg import api, arguments
from pydcg.cli import options, summaries, terminal
from pydcg.formats.exports import planned_files
from pydcg.formats.files import as_path
from pydcg.parallel import cluster
from pydcg.synthesis.batch import MAX_CYCLES

_GENERATE = options.defaults(api.generate)


def generate(
    tpm: options.TpmName = _GENERATE["tpm"],
    n: options.Count = _GENERATE["n"],
    output: options.Output = Path("cycles.mat"),
    format: options.Format = None,
    plot: options.Plot = None,
    seed: options.Seed = None,
    method: options.Method = _GENERATE["method"],
    variables: options.Variables = None,
    limit: options.Limit = _GENERATE["limit"],
    duration: options.Duration = None,
    distance: options.Distance = None,
    route: options.Route = None,
    statistic: options.Statistic = _GENERATE["statistic"],
    mtf_tolerance: options.MtfTolerance = None,
    vehicle: options.Vehicle = None,
    grade: options.Grade = None,
    max_climb: options.MaxClimb = None,
    sampler: Annotated[str, Option(help="search, or the thesis's rejection.")] = _GENERATE[
        "sampler"
    ],
    workers: Annotated[int | None, Option(help="Threads; by default one for each core.")] = None,
    scheduler: options.Scheduler = None,
    force: options.Force = False,
) -> None:
    """Generate validated driving cycles from a TPM."""
    _keep_existing(output, format, arguments.whole(n, "n", 1, MAX_CYCLES), force)
    terminal.keep_existing([plot], force)
    with cluster(scheduler) as executor, terminal.progress_bar("Generating") as progress:
        cycles = api.generate(
            tpm,
            n,
            seed,
            method,
            variables,
            limit,
            duration,
            distance,
            route,
            sampler=sampler,
            statistic=statistic,
            mtf_tolerance=mtf_tolerance,
            vehicle=vehicle,
            grade=grade,
            max_climb=max_climb,
            workers=workers,
            executor=executor,
            progress=progress,
        )
    files = api.export(cycles, output, format)
    if plot is not None:
        api.plot(cycles, plot)
    summaries.show_cycles(cycles)
    terminal.say(
        f"Wrote {_span(files)} (TPM {cycles[0].tpm_name}, seed {cycles[0].settings['seed']})"
    )


def export(
    source: Annotated[Path, Argument(help="An ExportedCycles file.")],
    output: options.Output,
    format: options.Format = None,
    force: options.Force = False,
) -> None:
    """Write saved cycles in another format."""
    cycles = api.load_cycles(source)
    _keep_existing(output, format, len(cycles), force)
    terminal.say(f"Wrote {_span(api.export(cycles, output, format))}")


def _keep_existing(output: Path, format: str | None, count: int, force: bool) -> None:
    terminal.keep_existing(planned_files(as_path(output), format, count)[1], force)


def _span(files: list[Path]) -> str:
    return str(files[0]) if len(files) == 1 else f"{files[0]} to {files[-1].name}"
