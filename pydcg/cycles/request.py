"""What a caller asks of cycles: the options that shape one, and which of them go together."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any

from pydcg._core.errors import InputError
from pydcg._core.options import Choice, Flag, Group, Kind, Number, Option
from pydcg.cycles.band_parsing import checked_bands, checked_percentiles
from pydcg.cycles.roads.route import Route, checked_route
from pydcg.cycles.validation import LIMIT
from pydcg.measures.variables import named
from pydcg.model.selection.methods import METHODS
from pydcg.trips.road import Road
from pydcg.trips.vehicle import Vehicle, vehicle_option

DURATION = Number(30, 48 * 3600)

Method = Annotated[
    str,
    Option(
        "The method whose representative variables are validated on.",
        Choice(METHODS),
        topic="Validation",
    ),
]
Limit = Annotated[
    float,
    Option(
        "Width of each band around the trips' median; 25 is the thesis's.",
        Number(0.1, 100),
        "percentiles",
        topic="Validation",
    ),
]
LimitingVehicle = Annotated[
    Vehicle | None,
    vehicle_option("Cycles keep within its max_power, grip and max_speed, and carry it."),
]
ROUTE = Option(
    "A road: its table, GPX file or logged drive, or what read_road gives. Or rde, or legs as "
    "pairs of speed limit in km/h and length in km; with a distance, the pairs hold shares of it.",
    Kind(checked_route),
    topic="Route and slope",
    example="50:8.3,70:1.2",
)
Grade = Annotated[
    bool | None,
    Option(
        "Whether cycles get a grade profile; by default where the trips had one.",
        Flag(),
        topic="Route and slope",
    ),
]


@dataclass(frozen=True)
class Request(Group):
    """The options of `pydcg.generate` that shape a cycle."""

    method: Method = "cluster"
    variables: Annotated[
        tuple[str, ...] | None,
        Option(
            "Your own variables to validate on instead, by name or number; or none.",
            Kind(named),
            label="Your own variables",
            topic="Validation",
            example="maxVelocity,MTF",
        ),
    ] = None
    limit: Limit = LIMIT
    duration: Annotated[
        float | None,
        Option(
            "Met within 1 %. By default a cycle ends at its first stop after the trips' median.",
            DURATION,
            "s",
            topic="Length",
        ),
    ] = None
    distance: Annotated[
        float | None, Option("Met within 1 %.", Number(0.1, 5000), "km", topic="Length")
    ] = None
    route: Annotated[Route | None, ROUTE] = None
    sampler: Annotated[
        str,
        Option(
            "search is fast; rejection, the thesis's, discards whole cycles until one is valid.",
            Choice(("search", "rejection")),
            topic="Validation",
        ),
    ] = "search"
    _: KW_ONLY
    target: Annotated[
        str,
        Option(
            "typical cycles, the thesis's, all resemble the median trip. fleet cycles each follow "
            "one measured trip, and together stand for all of them.",
            Choice(("typical", "fleet")),
            topic="Purpose",
        ),
    ] = "typical"
    percentiles: Annotated[
        tuple[tuple[str, float], ...] | None,
        Option(
            "Cycles at these percentiles of the fleet, or of the drives over a road: by variable, "
            "or by a trip's energy, battery, heat, damage or held power such as power_300s.",
            Kind(checked_percentiles),
            topic="Purpose",
            example="energy=95",
        ),
    ] = None
    bands: Annotated[
        tuple[tuple[str, tuple[float, float]], ...] | None,
        Option(
            "Your own lower and upper limits, by variable or a trip's energy in kWh. They replace "
            "or add to the other bands.",
            Kind(checked_bands),
            topic="Purpose",
            example="maxVelocity=110:130",
        ),
    ] = None
    statistic: Annotated[
        str,
        Option(
            "component validates on each cluster's first principal component.",
            Choice(("variable", "component")),
            topic="Validation",
        ),
    ] = "variable"
    mtf_tolerance: Annotated[
        float | None,
        Option(
            "Keep MTF this close to the trips' median, for cycles of equal energy demand.",
            Number(0.01, 100),
            "%",
            label="MTF within",
            topic="Validation",
        ),
    ] = None
    vehicle: LimitingVehicle = None
    grade: Grade = None
    max_climb: Annotated[
        float | None,
        Option(
            "The largest net climb or descent.",
            Number(0, 10_000),
            "m",
            label="Net climb within",
            topic="Route and slope",
        ),
    ] = None

    def __post_init__(self) -> None:
        if self.duration is not None and self.distance is not None:
            raise InputError("Give duration or distance, not both.")
        for reason, names in self._unused().items():
            self.refuse(names, reason)

    @property
    def follows_trips(self) -> bool:
        """Whether each cycle follows one measured trip, unless a road is given."""
        return self.target == "fleet" or self.percentiles is not None

    def _unused(self) -> dict[str, tuple[str, ...]]:
        """Options that have no effect beside the others, under the reason why."""
        validating = ("method", "variables", "limit", "statistic", "sampler", "mtf_tolerance")
        cases = {
            "A road decides how it is driven": (
                self.route is not None,
                (*validating, "duration", "target", "bands"),
            ),
            "Such cycles have the bands of the trips that they follow": (
                self.follows_trips,
                validating,
            ),
            "Percentiles choose which trips to follow": (self.percentiles is not None, ("target",)),
            "The RDE rules set the distance": (self.route == "rde", ("distance",)),
            "A road has its own length": (isinstance(self.route, Road), ("distance",)),
            "This road has its own hills": (
                isinstance(self.route, Road) and self.route.grade is not None,
                ("max_climb",),
            ),
            "Your own variables replace the method's": (
                self.variables is not None,
                ("method", "statistic"),
            ),
            "Without variables there are no bands": (self.variables == (), ("limit",)),
            "Only the method cluster has components": (self.method != "cluster", ("statistic",)),
            "Your own band on MTF holds": ("MTF" in dict(self.bands or ()), ("mtf_tolerance",)),
            "Without grade the road is level": (self.grade is False, ("max_climb",)),
        }
        return {reason: names for reason, (holds, names) in cases.items() if holds}

    @property
    def without_effect(self) -> set[str]:
        """The options that the others leave no use for."""
        return {name for names in self._unused().values() for name in names}

    def settings(self) -> dict[str, Any]:
        """The options that were used, as `generate` takes them."""
        unused = self.without_effect
        used = {k: v for k, v in vars(self).items() if v is not None and k not in unused}
        if self.vehicle is not None:
            used["vehicle"] = {k: v for k, v in vars(self.vehicle).items() if v is not None}
        return used | {name: dict(used[name]) for name in ("percentiles", "bands") if name in used}
