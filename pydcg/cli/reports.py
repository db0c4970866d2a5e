"""The command that writes a report."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from pydcg._core.options import changed, refuse_unused
from pydcg.api import exporting, generating, showing
from pydcg.cli import terminal
from pydcg.cli.options import DEFAULT_TPM, Force, Output, offering, taken_by


@offering(generating.generate, showing.report)
def report(
    tpm: Annotated[
        str | None, Argument(help="A TPM; by default that of the saved cycles, or all.")
    ] = None,
    output: Output = Path("report.html"),
    cycles: Annotated[
        Path | None, Option(help="Report on these saved cycles, not on new ones.")
    ] = None,
    n: Annotated[int, Option("-n", help="The number of new cycles.")] = showing.REPORTED_CYCLES,
    force: Force = False,
    **options: Any,
) -> None:
    """Write one HTML page with the data, settings, fidelity, validation and figures."""
    terminal.keep_existing([output], force, [tpm, cycles, options["trips"]])
    asked = taken_by(generating.generate, options)
    if cycles is None:
        made = generating.generate(tpm := tpm or DEFAULT_TPM, n, **asked)
    else:
        del asked["vehicle"]  # the report's figures are for it
        given = [*changed(generating.generate, asked), *["n"] * (n != showing.REPORTED_CYCLES)]
        refuse_unused(given, "Saved cycles are reported as they are")
        made = exporting.load_cycles(cycles)
    showing.report(
        tpm or showing.origin_of(made), output, made, **taken_by(showing.report, options)
    )
    terminal.say(f"Wrote {output}")
