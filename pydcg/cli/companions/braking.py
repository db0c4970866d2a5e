"""`pydcg braking`: train, classify and simulate."""

from pathlib import Path
from typing import Annotated, Any

import typer

from pydcg._core.options import options_of
from pydcg.api.companions import braking, models
from pydcg.api.exporting import write_table
from pydcg.cli import options, terminal

app = typer.Typer(no_args_is_help=True, help="Tell braking intention from the pedal.")
_Pedal = Annotated[str, typer.Option(help=options_of(braking.classify_log)["pedal"].description)]


@app.command()
@options.offering(braking.train_on_logs)
def train(
    logs: Annotated[list[Path], typer.Argument(help="Logs with a pedal signal.")],
    pedal: _Pedal,
    output: options.Output = Path("braking.mat"),
    force: options.Force = False,
    **given: Any,
) -> None:
    """Cluster the braking events of logs, such as one driver's."""
    terminal.keep_existing([output], force, logs)
    model, count = braking.train_on_logs(logs, pedal, **given)
    models.save_model(model, output)
    terminal.say(f"Wrote {output} (from {count} events)")


@app.command()
@options.offering(braking.classify_log)
def classify(
    model: Annotated[Path, typer.Argument(help="A file that train wrote.")],
    log: Annotated[Path, typer.Argument(help="A log of one driver.")],
    pedal: _Pedal,
    plot: options.Plot = None,
    force: options.Force = False,
    **given: Any,
) -> None:
    """List each braking event of a log with its intention."""
    terminal.keep_existing([plot], force, [model, log])
    events = braking.classify_log(model, log, pedal, plot, **given)
    terminal.table(["Start [s]", "Intention"], events)


@app.command()
@options.offering(braking.simulate)
def simulate(
    output: options.Output = Path("simulated_pedal.csv"), force: options.Force = False, **given: Any
) -> None:
    """Write a simulated driver's pedal signal."""
    terminal.keep_existing([output], force)
    write_table(output, braking.simulate(**given).columns())
    terminal.say(f"Wrote {output} (simulated)")
