"""Options that several commands share. Their defaults are those of the Python functions."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from pydcg import api
from pydcg.formats.exports import FORMATS
from pydcg.formats.files import picture_format
from pydcg.formats.reading_options import SPEED_UNITS
from pydcg.measures.categories import CATEGORIES
from pydcg.model.selection import METHODS


def defaults(function: Callable[..., Any]) -> dict[str, Any]:
    """A function's default arguments, by name."""
    return {name: p.default for name, p in inspect.signature(function).parameters.items()}


def _picture(path: Path | None) -> Path | None:
    if path is not None:
        picture_format(path)  # refuse before any work is done
    return path


def _purpose(text: str) -> Any:
    return Option(help=text, rich_help_panel="Purpose")


def _reading(text: str) -> Any:
    return Option(help=text, rich_help_panel="Reading logs")


Sources = Annotated[list[str], Argument(help="Files, folders or glob patterns.")]
DEFAULT_TPM = defaults(api.generate)["tpm"]
TPM_HELP = f"A .mat file, or one of {', '.join(CATEGORIES)}."
TpmName = Annotated[str, Argument(help=TPM_HELP)]
Output = Annotated[Path, Option("--output", "-o", help="The file to write.")]
Plot = Annotated[
    Path | None, Option(metavar="FILE", callback=_picture, help="Also draw a .png, .svg or .pdf.")
]
Force = Annotated[bool, Option("--force", help="Replace existing files.")]
Format = Annotated[str | None, Option(help=f"One of {', '.join(FORMATS)}; by default by suffix.")]
Count = Annotated[int, Option("-n", help="Number of cycles.")]
Seed = Annotated[int | None, Option(help="The same seed gives the same result.")]
Method = Annotated[str, Option(help=f"Whose variables to validate on: {', '.join(METHODS)}.")]
Variables = Annotated[str | None, Option(help="Your own instead: names or numbers, with commas.")]
Limit = Annotated[float, Option(help="Width of each band around the median, in percentiles.")]
Duration = Annotated[float | None, Option(help="Duration in s, met within 1 %.")]
Distance = Annotated[float | None, Option(help="Distance in km, met within 1 %.")]
Route = Annotated[str | None, _purpose('"rde", or legs of km/h:km such as 50:8.3,70:1.2.')]
Statistic = Annotated[str, _purpose("variable, or component: each cluster's principal component.")]
MtfTolerance = Annotated[float | None, _purpose("Keep MTF within this many % of the median.")]
Vehicle = Annotated[str | None, _purpose("As in mass=1200,max_power=60,grip=0.8 (kg, kW).")]
Grade = Annotated[bool | None, _purpose("A grade profile; by default where the trips had one.")]
MaxClimb = Annotated[float | None, _purpose("The largest net climb or descent in m.")]
Epochs = Annotated[int | None, Option(help="Passes over the data; by default the model's own.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Work on this Dask cluster.")]
Speed = Annotated[str | None, _reading("The speed column's name or number.")]
Time = Annotated[str | None, _reading("The time column's name or number.")]
Unit = Annotated[str | None, _reading(f"The speed's unit: {', '.join(SPEED_UNITS)}.")]
Ts = Annotated[float | None, _reading("Sample time in s, also of rows that have no time.")]
