"""Commands that show cycles beside the measured driving."""

from pathlib import Path
from typing import Annotated

from typer import Option

from pydcg import api
from pydcg.cli import options, terminal
from pydcg.synthesis.validation import TABLE_HEADERS

_IN_DETAIL = 5  # more traces than this get one row each
_COMPARE = options.defaults(api.compare)


def compare(
    sources: options.Sources,
    tpm: Annotated[str, Option(help=options.TPM_HELP)] = _COMPARE["tpm"],
    method: options.Method = _COMPARE["method"],
    limit: options.Limit = _COMPARE["limit"],
    plot: options.Plot = None,
    speed: options.Speed = None,
    time: options.Time = None,
    unit: options.Unit = None,
    ts: options.Ts = None,
    force: options.Force = False,
) -> None:
    """Show how far cycles, such as WLTC, lie from the driving behind a TPM."""
    terminal.keep_existing([plot], force)
    results = api.compare(sources, tpm, method, limit, speed=speed, time=time, unit=unit, ts=ts)
    for result in results if len(results) <= _IN_DETAIL else ():
        terminal.say(result.name)
        terminal.table(TABLE_HEADERS, result.validation.table())
        terminal.say()
    rows = [
        (
            name,
            f"{sum(checks[v].inside for v in checks.variables)} of {len(checks.variables)}",
            safd,
        )
        for name, checks, safd in results
    ]
    terminal.table(["Trace", "Representative variables in band", "SAFD difference [%]"], rows)
    if plot is not None:
        from pydcg.figures import views

        views.save(views.percentiles([result.validation for result in results]), plot)


def report(
    tpm: options.TpmName = options.DEFAULT_TPM,
    output: options.Output = Path("report.html"),
    cycles: Annotated[
        Path | None, Option(help="Report on these saved cycles, not on new ones.")
    ] = None,
    n: options.Count = 5,
    seed: options.Seed = None,
    method: options.Method = _COMPARE["method"],
    variables: options.Variables = None,
    limit: options.Limit = _COMPARE["limit"],
    duration: options.Duration = None,
    distance: options.Distance = None,
    force: options.Force = False,
) -> None:
    """Write one HTML page with the data, settings, validation and figures."""
    terminal.keep_existing([output], force)
    shown = cycles or api.generate(tpm, n, seed, method, variables, limit, duration, distance)
    api.report(tpm, output, shown)
    terminal.say(f"Wrote {output}")
