"""`pydcg prediction`: train, evaluate and predict."""

from pathlib import Path
from typing import Annotated, Any

import typer
from rich.markup import escape

from pydcg._core.options import options_of
from pydcg.api.companions import models, prediction
from pydcg.api.exporting import write_table
from pydcg.cli import options, terminal

app = typer.Typer(no_args_is_help=True, help="Predict speed and slope from the recent past.")
_SCORING = options_of(prediction.evaluate)


def _repeated(name: str, flag: str) -> Any:
    """The flag of an option that takes several values, given once for each."""
    return typer.Option(flag, help=escape(f"{_SCORING[name].description} Repeat it for several."))


@app.command()
@options.offering(prediction.train)
def train(
    sources: options.Sources,
    output: options.Output = Path("predictor.mat"),
    force: options.Force = False,
    **given: Any,
) -> None:
    """Fit a predictor on measured trips."""
    terminal.keep_existing([output], force, sources)
    with terminal.progress_bar("Training"):
        predictor = prediction.train(sources, **given)
    models.save_model(predictor, output)
    terminal.say(f"Wrote {output} ({given['model']}, {predictor.horizon} s)")


@app.command()
@options.offering(prediction.evaluate, without=["drivers"])
def evaluate(
    sources: options.Sources,
    horizons: Annotated[list[int], _repeated("horizons", "--horizon")] = _SCORING[
        "horizons"
    ].default,
    models: Annotated[list[str], _repeated("models", "--model")] = _SCORING["models"].default,
    **given: Any,
) -> None:
    """Score models on trips that they were not trained on, split 60:20:20."""
    with terminal.progress_bar("Training"):
        scores = prediction.evaluate(sources, horizons, models, **given)
    terminal.table(prediction.SCORE_HEADERS, scores)


@app.command()
@options.offering(prediction.predict_log)
def predict(
    model: Annotated[Path, typer.Argument(help="A file that train wrote.")],
    source: Annotated[str, typer.Argument(help="A log or a cycle.")],
    output: options.Output = Path("predictions.csv"),
    plot: options.Plot = None,
    force: options.Force = False,
    **given: Any,
) -> None:
    """Predict at every second of a log. With --vehicle, predict the demand at the wheels too."""
    terminal.keep_existing([output, plot], force, [model, source])
    write_table(output, prediction.predict_log(model, source, plot=plot, **given))
    terminal.say(f"Wrote {output}")
