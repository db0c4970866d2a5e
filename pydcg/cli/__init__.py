"""The `pydcg` command."""

import gc
import importlib
import sys
import warnings
from typing import Annotated

import typer

from pydcg._core.errors import DataWarning, Error
from pydcg._core.version import __version__
from pydcg.cli import terminal

# Each command's module and its name there, in the order of the help.
COMMANDS = {
    "generate": ("cycles", "generate"),
    "fit": ("tpms", "fit"),
    "info": ("tpms", "info"),
    "merge": ("tpms", "merge"),
    "export": ("cycles", "export"),
    "represent": ("cycles", "represent"),
    "road": ("roads", "road"),
    "check": ("assessments", "check"),
    "energy": ("sizing", "energy"),
    "loads": ("sizing", "loads"),
    "days": ("days", "days"),
    "battery": ("battery", "battery"),
    "export-usage": ("battery", "export_usage"),
    "fuel": ("assessments", "fuel"),
    "compare": ("assessments", "compare"),
    "fidelity": ("assessments", "fidelity"),
    "report": ("reports", "report"),
    "app": ("hosts", "app"),
    "matlab-path": ("hosts", "matlab_path"),
    "prediction": ("companions.prediction", "app"),
    "braking": ("companions.braking", "app"),
    "estimation": ("companions.estimation", "app"),
    "export-function": ("companions.functions", "export_function"),
}


def _print_version(asked: bool) -> None:
    if asked:
        print(f"pydcg {__version__}")
        raise typer.Exit


def _pydcg(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """New, statistically validated driving cycles from measured vehicle trips."""


def _application(first_argument: str) -> typer.Typer:
    """An application with only the command that is named, which starts faster; or with all."""
    app = typer.Typer(
        callback=_pydcg,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [first_argument] if first_argument in COMMANDS else COMMANDS:
        module, attribute = COMMANDS[name]
        command = getattr(importlib.import_module(f"pydcg.cli.{module}"), attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def run(arguments: list[str]) -> None:
    """Run a command. An error that the user caused is printed as one sentence."""
    terminal.allow_any_text()
    try:
        with (
            warnings.catch_warnings(action="default", category=DataWarning),
            terminal.compiling_notice(),
        ):
            warnings.showwarning = terminal.show_warning
            _application("".join(arguments[:1]))(arguments, prog_name="pydcg")
    except (Error, ImportError) as error:
        terminal.note(f"Error: {error}")
        sys.exit(1)
    except MemoryError:
        terminal.note("Error: This job does not fit in memory; split it into smaller ones.")
        sys.exit(1)


def main() -> None:
    """The entry point."""
    gc.freeze()  # Collecting garbage among the imported modules takes a tenth of a short run.
    run(sys.argv[1:])
