"""What a caller asks of cycles, checked."""

from dataclasses import asdict, dataclass
from typing import Any

from pydcg import arguments
from pydcg.errors import InputError
from pydcg.measures.variables import named
from pydcg.model.selection import METHODS
from pydcg.synthesis.validation import LIMIT

SAMPLERS = ("search", "rejection")
DURATION_RANGE = (30.0, 48 * 3600.0)  # [s]
DISTANCE_RANGE = (0.1, 5000.0)  # [km]


@dataclass(frozen=True)
class Request:
    """The options of `pydcg.generate` that shape a cycle. That function documents them."""

    method: str = "cluster"
    variables: tuple[str, ...] | None = None
    limit: float = LIMIT
    duration: float | None = None
    distance: float | None = None
    sampler: str = "search"

    def __post_init__(self) -> None:
        if self.duration is not None and self.distance is not None:
            raise InputError("Give duration or distance, not both.")

    @classmethod
    def checked(cls, **options: Any) -> "Request":
        """A request from a caller's arguments. Those left out keep their defaults."""
        options = vars(cls()) | options
        return cls(
            arguments.choice(options["method"], "method", METHODS),
            _variables(options["variables"]),
            arguments.number(options["limit"], "limit [percentiles]", 0.1, 100),
            _optional(options["duration"], "duration [s]", *DURATION_RANGE),
            _optional(options["distance"], "distance [km]", *DISTANCE_RANGE),
            arguments.choice(options["sampler"], "sampler", SAMPLERS),
        )

    def settings(self) -> dict[str, Any]:
        """The options that are set, as `generate` takes them."""
        return {name: value for name, value in asdict(self).items() if value is not None}


def _optional(value: Any, name: str, low: float, high: float) -> float | None:
    return None if value is None else arguments.number(value, name, low, high)


def _variables(variables: Any) -> tuple[str, ...] | None:
    return None if variables is None else named(variables)
