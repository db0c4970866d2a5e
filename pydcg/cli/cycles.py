"""Commands that make cycles."""

from pathlib import Path
from typing import Annotated

from typer import Option

from pydcg import api
from pydcg.cli import options, summaries, terminal

_GENERATE = options.defaults(api.generate)


def generate(
    tpm: options.TpmName = _GENERATE["tpm"],
    n: options.Count = _GENERATE["n"],
    output: options.Output = Path("cycles.mat"),
    seed: options.Seed = None,
    method: options.Method = _GENERATE["method"],
    variables: options.Variables = None,
    limit: options.Limit = _GENERATE["limit"],
    duration: options.Duration = None,
    distance: options.Distance = None,
    sampler: Annotated[str, Option(help="search, or the thesis's rejection.")] = _GENERATE[
        "sampler"
    ],
    workers: Annotated[int | None, Option(help="Threads; by default one for each core.")] = None,
    force: options.Force = False,
) -> None:
    """Generate validated driving cycles from a TPM."""
    terminal.keep_existing([output], force)
    with terminal.progress_bar("Generating") as progress:
        cycles = api.generate(
            tpm,
            n,
            seed,
            method,
            variables,
            limit,
            duration,
            distance,
            sampler=sampler,
            workers=workers,
            progress=progress,
        )
    api.export(cycles, output)
    summaries.show_cycles(cycles)
    terminal.say(f"Wrote {output} (TPM {cycles[0].tpm_name}, seed {cycles[0].settings['seed']})")
