"""One particular road: reading it, saving it, drawing it, and checking drives against it."""

import math
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydcg._core.errors import warn
from pydcg._core.options import Flag, Option, refuse_unused, verb
from pydcg.api.arguments import OutputFile, Picture
from pydcg.api.sources.driving import are_cycles, refuse_file_options
from pydcg.cycles.roads import allowed_speeds
from pydcg.io.inputs import refuse_inputs
from pydcg.io.logs.options import AS_STATED, ReadingOptions
from pydcg.io.logs.sources import one_recording, whole_recordings
from pydcg.io.roads.options import AS_IT_IS, RoadOptions
from pydcg.io.roads.sources import as_road
from pydcg.io.tpm_sources import as_tpm
from pydcg.measures.rules import Checklist, road_rules
from pydcg.model.tpm import TPM
from pydcg.trips.grade import positions
from pydcg.trips.road import Road

if TYPE_CHECKING:
    from matplotlib.figure import Figure

AnyRoad = Annotated[Any, Option("A road, or anything that one is read from.")]
Drives = Annotated[Any, Option("Cycles or measured drives over the road.")]


@verb
def read_road(
    source: Annotated[
        Any,
        Option(
            "A table by distance, a planned GPX track, a VECTO cycle by distance, one logged "
            "drive, or pairs of speed limit [km/h] and length [km]."
        ),
    ],
    *,
    options: RoadOptions = AS_IT_IS,
    reading: ReadingOptions = AS_STATED,
) -> Road:
    """Read one particular road, with its limits, bends, hills and stops, for `generate` to drive.

    Returns:
        A `Road`. It holds no positions.

    Examples:
        >>> rows = ["distance [m],limit [km/h],stop [s]", "0,50,", "600,30,20-40", "1500,,"]
        >>> with open("line.csv", "w") as file:
        ...     print(*rows, sep="\\n", file=file)
        >>> pydcg.read_road("line.csv", round_trip=True, layover=120)
        Road('line.csv', 3.00 km, 3 stops)
    """
    return as_road(source, options, reading)


@verb
def save_road(road: AnyRoad, path: OutputFile) -> None:
    """Write a road as a table by distance, in a .csv or .xlsx file, to edit it or to read it again.

    Examples:
        >>> pydcg.save_road(pydcg.read_road("udds"), "udds_road.csv")
    """
    from pydcg.io.roads.tables import write_road

    refuse_inputs([path], [road])
    write_road(as_road(road), path)


@verb
def check_road(
    cycle: Annotated[Any, Option("One cycle, or a log of one drive.")],
    road: AnyRoad,
    tpm: Annotated[
        TPM | str | Path | None,
        Option("Allow the speeding that the drivers of this TPM were logged at.", label="TPM"),
    ] = None,
    *,
    measured: Annotated[
        bool | None,
        Option(
            "Allow for the errors of sensors: 3 % of speed and distance, 15 m of climb, and two "
            "samples of a wait. By default a log is measured, and a cycle is not.",
            Flag(),
        ),
    ] = None,
    reading: ReadingOptions = AS_STATED,
) -> Checklist:
    """Check whether a drive kept to a road's length, climb, stops, limits and bends.

    Returns:
        A `Checklist`. Each rule names the place where the drive is nearest to breaking it.

    Examples:
        >>> road = pydcg.read_road("udds")
        >>> pydcg.check_road("udds", road).passed, pydcg.check_road("nedc", road).passed
        (True, False)
    """
    refuse_file_options(reading, cycle)
    drive, road = one_recording(cycle, reading), as_road(road)
    is_measured = not are_cycles(cycle) if measured is None else measured
    if is_measured and road.grade is not None and drive.grade is None:
        warn(f"{drive.name or 'The drive'} has no grade or altitude, so its climb was not checked.")
    straight = replace(road, bend_speed=math.inf)  # Bends have a rule of their own.
    allowed = road.limit if tpm is None else allowed_speeds(straight, as_tpm(tpm))
    tolerance = road_rules.MEASURED if is_measured else road_rules.GENERATED
    return road_rules.check_road(drive, road, allowed, tolerance)


@verb
def plot_road(
    road: AnyRoad,
    driving: Drives = None,
    path: Picture = None,
    *,
    reading: ReadingOptions = AS_STATED,
) -> "Figure":
    """Draw a road's limits, bends, stops and altitude over distance, with many drives together.

    Returns:
        A Matplotlib `Figure`.

    Examples:
        >>> figure = pydcg.plot_road(pydcg.read_road("udds", limit=90), "udds", "road.png")
    """
    from pydcg.figures import roads, views

    if driving is None:
        refuse_unused(reading.changed(), "Without drives there is no log to read")
    drives = [] if driving is None else whole_recordings(driving, reading)
    figure = roads.road_view(as_road(road), drives)
    if path is not None:
        views.save(figure, path)
    return figure


@verb
def road_lines(road: AnyRoad, driving: Drives = None) -> dict[str, Any]:
    """What the toolbox draws: the road, its altitudes [m], and each drive's places and speeds."""
    road = as_road(road)
    drives = [] if driving is None else whole_recordings(driving, AS_STATED)
    lines = [{"distance": positions(d.speed, d.ts), "speed": d.speed} for d in drives]
    return {"road": road, "altitude": road.height_at(road.distance), "drives": lines or None}
