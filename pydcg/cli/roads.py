"""The command that reads a road."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from pydcg._core.options import refuse_unused
from pydcg.api import roads
from pydcg.cli import terminal
from pydcg.cli.options import Force, Plot, offering


@offering(roads.read_road)
def road(
    source: Annotated[
        str, Argument(help="A table by distance, a GPX track, a VECTO cycle, or a logged drive.")
    ],
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="Write the road as a table (.csv, .xlsx), for --route."),
    ] = None,
    plot: Plot = None,
    drives: Annotated[
        list[str] | None, Option(metavar="FILE", help="Cycles or logs to show in the plot.")
    ] = None,
    force: Force = False,
    **options: Any,
) -> None:
    """Show, repeat or reverse one particular road, for generate --route to drive."""
    if drives and plot is None:
        refuse_unused(["drives"], "There is no plot")
    terminal.keep_existing([output, plot], force, [source, *(drives or ())])
    found = roads.read_road(source, **options)
    terminal.table(["Road", found.name], list(found.summary().items()))
    if plot is not None:
        roads.plot_road(found, drives or None, plot)
    if output is not None:
        roads.save_road(found, output)
        terminal.say(f"Wrote {output}")
