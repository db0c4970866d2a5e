"""`pydcg estimation`: train, run and simulate."""

from pathlib import Path
from typing import Annotated, Any

import typer

from pydcg._core.options import options_of
from pydcg.api.companions import estimation, models
from pydcg.api.exporting import write_table
from pydcg.cli import options, terminal

app = typer.Typer(no_args_is_help=True, help="Estimate yaw rate, sideslip and speed.")
_TRAINING = options_of(estimation.train_on_logs)


@app.command()
@options.offering(estimation.train_on_logs)
def train(
    logs: Annotated[
        list[Path], typer.Argument(help="Logs with the inputs and a reference for the targets.")
    ],
    inputs: Annotated[str, typer.Option(help=_TRAINING["inputs"].description)],
    targets: Annotated[str, typer.Option(help=_TRAINING["targets"].description)],
    output: options.Output = Path("sensor.mat"),
    force: options.Force = False,
    **given: Any,
) -> None:
    """Fit a soft sensor. It works in the logs' own units."""
    terminal.keep_existing([output], force, logs)
    with terminal.progress_bar("Training"):
        sensor = estimation.train_on_logs(logs, inputs, targets, **given)
    models.save_model(sensor, output)
    terminal.say(f"Wrote {output} ({sensor.outliers_.size} outlying rows left out)")


@app.command()
@options.offering(estimation.estimate_log)
def run(
    model: Annotated[Path, typer.Argument(help="A file that train wrote.")],
    log: Annotated[Path, typer.Argument(help="A log with the model's inputs.")],
    output: options.Output = Path("estimates.csv"),
    plot: options.Plot = None,
    force: options.Force = False,
    **given: Any,
) -> None:
    """Estimate the targets along a log."""
    terminal.keep_existing([output, plot], force, [model, log])
    columns, errors = estimation.estimate_log(model, log, plot=plot, **given)
    write_table(output, columns)
    if errors:
        terminal.table(["Target", "RMSE"], errors)
    terminal.say(f"Wrote {output}")


@app.command()
@options.offering(estimation.lane_change)
def simulate(
    output: options.Output = Path("simulated_lane_change.csv"),
    force: options.Force = False,
    **given: Any,
) -> None:
    """Write a simulated double lane change with a gust of crosswind."""
    terminal.keep_existing([output], force)
    write_table(output, estimation.lane_change(**given))
    terminal.say(f"Wrote {output} (simulated)")
