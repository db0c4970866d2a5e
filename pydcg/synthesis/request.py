"""What a caller asks of cycles, checked."""

from dataclasses import asdict, dataclass
from typing import Any

from pydcg import arguments
from pydcg.errors import InputError
from pydcg.measures.variables import named
from pydcg.model.selection import METHODS
from pydcg.synthesis.legs import Route, checked_route
from pydcg.synthesis.validation import LIMIT
from pydcg.trips.vehicle import Vehicle, as_vehicle

SAMPLERS = ("search", "rejection")
STATISTICS = ("variable", "component")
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
    route: Route | None = None
    sampler: str = "search"
    statistic: str = "variable"
    mtf_tolerance: float | None = None
    vehicle: Vehicle | None = None
    grade: bool | None = None
    max_climb: float | None = None

    def __post_init__(self) -> None:
        if self.duration is not None and self.distance is not None:
            raise InputError("Give duration or distance, not both.")
        if self.route is not None:
            unused = ("method", "variables", "duration", "sampler", "statistic", "mtf_tolerance")
            for name in unused:
                if getattr(self, name) != getattr(Request, name):
                    raise InputError(f"A route's legs decide how it is driven; leave out {name}.")
        is_clustered = self.variables is None and self.method == "cluster"
        if self.statistic == "component" and not is_clustered:
            raise InputError("The statistic component needs the method cluster and no variables.")

    @classmethod
    def checked(cls, **options: Any) -> "Request":
        """A request from a caller's arguments. Those left out keep their defaults."""
        given = vars(cls()) | options
        distance = _optional(given["distance"], "distance [km]", *DISTANCE_RANGE)
        route, grade = given["route"], given["grade"]
        return cls(
            arguments.choice(given["method"], "method", METHODS),
            _variables(given["variables"]),
            arguments.number(given["limit"], "limit [percentiles]", 0.1, 100),
            _optional(given["duration"], "duration [s]", *DURATION_RANGE),
            distance if route is None else None,
            None if route is None else checked_route(route, distance),
            arguments.choice(given["sampler"], "sampler", SAMPLERS),
            arguments.choice(given["statistic"], "statistic", STATISTICS),
            _optional(given["mtf_tolerance"], "mtf_tolerance [%]", 0.01, 100),
            None if given["vehicle"] is None else as_vehicle(given["vehicle"]),
            None if grade is None else bool(arguments.whole(grade, "grade", 0, 1)),
            _optional(given["max_climb"], "max_climb [m]", 0, 10_000),
        )

    def settings(self) -> dict[str, Any]:
        """The options that are set, as `generate` takes them."""
        settings = asdict(
            self, dict_factory=lambda pairs: {k: v for k, v in pairs if v is not None}
        )
        if self.statistic == Request.statistic:
            del settings["statistic"]
        return settings


def _optional(value: Any, name: str, low: float, high: float) -> float | None:
    return None if value is None else arguments.number(value, name, low, high)


def _variables(variables: Any) -> tuple[str, ...] | None:
    return None if variables is None else named(variables)
