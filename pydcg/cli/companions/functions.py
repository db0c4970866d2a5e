"""`pydcg export-function`."""

from pathlib import Path
from typing import Annotated

import typer

from pydcg.api.companions import models
from pydcg.cli import options, terminal


def export_function(
    model: Annotated[
        Path, typer.Argument(help="A file that prediction, braking or estimation train wrote.")
    ],
    output: options.Output,
    force: options.Force = False,
) -> None:
    """Write a trained model as a MATLAB step function (.m) that needs no Python."""
    terminal.keep_existing([output], force, [model])
    terminal.say(f"Wrote {models.export_function(model, output)}")
