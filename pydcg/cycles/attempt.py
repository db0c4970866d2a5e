"""What a purpose tells the plan: how to find a walk, where it is driven, and what it must meet."""

from collections.abc import Callable, Generator
from typing import Any, NamedTuple, Protocol

from pydcg._core.arrays import Floats, Ints
from pydcg.cycles.bands import Bands
from pydcg.cycles.cycle import Origin
from pydcg.cycles.finishing.hills import Relief
from pydcg.cycles.finishing.limits import Caps
from pydcg.cycles.length import Length
from pydcg.sampling.random import Stream
from pydcg.sampling.task import Sampler
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import Vehicle

Pause = Callable[[], object]
"""Called every tenth of a second or so. It raises to stop the search."""


class Requirements(NamedTuple):
    """What a cycle must meet.

    Attributes:
        bands: Hold on its states and on its speed trace.
        length: Any duration or distance that was asked.
        on_walk: Where a weak vehicle may slow the cycle down, the bands of the walk before that.
        when_slowed: The bands that then still hold.
        broken_rules: Gives the names of any further rules that a trace breaks.
    """

    bands: Bands
    length: Length | None = None
    on_walk: Bands | None = None
    when_slowed: Bands | None = None
    broken_rules: Callable[[Trip], list[str]] | None = None


class Attempt(NamedTuple):
    """One try at a cycle.

    Attributes:
        vehicle: The one that drove the measured trips. It measures the cycle's MTF.
        relief: Gives the hills for a speed trace, where the TPM has any.
        shaped: Gives the speed to drive, for the speed trace of a walk.
        caps: Those of its road.
    """

    sampler: Sampler
    requirements: Requirements
    vehicle: Vehicle
    relief: Callable[[Trip, Stream], Relief]
    shaped: Callable[[Floats], Floats] | None = None
    caps: Caps | None = None
    origin: Origin | None = None


class Miss(NamedTuple):
    """Why a walk gave no cycle.

    Attributes:
        names: What it missed.
        reached: The finished cycle's variables and figures; empty if the walk itself missed.
    """

    names: list[str]
    reached: dict[str, float]
    path: Ints | None = None


Attempts = Generator[Attempt, Miss | None, None]
"""After each attempt it is sent the last miss, so that the next one can do better."""


class Purpose(Protocol):
    """Says what the cycles of a request are to be. Threads may share one."""

    @property
    def steps(self) -> int:
        """About how long a cycle is."""

    def course(self, seed: int, number: int, pause: Pause) -> Any:
        """What sets one cycle's attempts apart from another's, such as the trip to follow."""

    def attempts(self, course: Any, rng: Stream, pause: Pause) -> Attempts:
        """The attempts at one cycle."""

    def advice(self, course: Any) -> str:
        """What a caller can change where they all fail."""
