"""What a caller can say about a road that its source does not."""

from dataclasses import dataclass
from typing import Annotated

from pydcg._core.options import Flag, Group, Number, Option, Whole
from pydcg.trips.road import LIMIT_RANGE, LONGEST_WAIT


@dataclass(frozen=True)
class RoadOptions(Group):
    """The options of `read_road`."""

    limit: Annotated[
        float | None,
        Option("The speed limit wherever the source has none.", Number(*LIMIT_RANGE), "km/h"),
    ] = None
    sideways_acceleration: Annotated[
        float,
        Option(
            "The most that the bends of a planned track may cause. The default is a calm car "
            "driver's; about 1 suits a bus with standing passengers.",
            Number(0.1, 30),
            "m/s²",
        ),
    ] = 2.0
    planned: Annotated[
        bool,
        Option(
            "Read positions as a planned track although they have times, as some route planners "
            "invent them.",
            Flag(),
        ),
    ] = False
    reverse: Annotated[bool, Option("Drive the road from its end to its start.", Flag())] = False
    round_trip: Annotated[bool, Option("Drive to the end, stop there, and drive back.", Flag())] = (
        False
    )
    repeat: Annotated[
        int, Option("Drive the road, or the round trip, this many times.", Whole(1, 100_000))
    ] = 1
    layover: Annotated[
        float | None,
        Option(
            "A wait between one run over the road and the next. Without it, a repeated road is "
            "driven as laps, with no stop between them.",
            Number(0, LONGEST_WAIT),
            "s",
        ),
    ] = None


AS_IT_IS = RoadOptions()
