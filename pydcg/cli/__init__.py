"""The `pydcg` command."""

import sys
import warnings
from typing import Annotated

import typer

from pydcg.cli import (
    assessments,
    braking,
    cycles,
    estimation,
    prediction,
    reports,
    representative,
    terminal,
    tpms,
)
from pydcg.errors import DataWarning, Error
from pydcg.formats.matlab_session import toolbox_folder
from pydcg.version import __version__

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"pydcg {__version__}")
        raise typer.Exit


@app.callback()
def _pydcg(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """New, statistically validated driving cycles from measured vehicle trips."""


app.command()(cycles.generate)
app.command()(tpms.fit)
app.command()(tpms.merge)
app.command()(tpms.info)
app.command()(cycles.export)
app.command()(representative.represent)
app.command()(representative.fuel)
app.command()(assessments.check)
app.command()(assessments.energy)
app.command()(reports.compare)
app.command()(reports.report)
app.command("app")(reports.start_app)
app.add_typer(prediction.app, name="prediction")
app.add_typer(braking.app, name="braking")
app.add_typer(estimation.app, name="estimation")


@app.command()
def matlab_path() -> None:
    """Print the folder of the MATLAB toolbox."""
    print(toolbox_folder())


def main(arguments: list[str] | None = None) -> None:
    """Run a command. An error that the user caused is printed as one sentence."""
    try:
        with (
            warnings.catch_warnings(action="default", category=DataWarning),
            terminal.compiling_notice(),
        ):
            warnings.showwarning = terminal.show_warning
            app(arguments, prog_name="pydcg")
    except Error as error:
        terminal.note(f"Error: {error}")
        sys.exit(1)
    except MemoryError:
        terminal.note("Error: This job does not fit in memory; split it into smaller ones.")
        sys.exit(1)
