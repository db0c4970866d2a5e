"""Making cycles."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydcg._core.arguments import seed_or_new
from pydcg._core.errors import InputError, NoCycleError
from pydcg._core.options import Choice, Kind, Option, Seed, Whole, changed, refuse_unused, verb
from pydcg._core.parallel import Reporting, Workplace
from pydcg.api.arguments import (
    DEFAULT_TPM,
    AnyTpm,
    Category,
    Classes,
    DistanceLimits,
    VelocityLimits,
    Workers,
    thread_count,
)
from pydcg.api.sources.references import Reference, name_after, plain_tpm, trips_or_tpm
from pydcg.cycles.batch import MAX_CYCLES, generate_batch
from pydcg.cycles.cycle import Cycle, settings_of, validated_on
from pydcg.cycles.representative import methods
from pydcg.cycles.request import DURATION, ROUTE, Grade, LimitingVehicle
from pydcg.cycles.request import Request as PlainRequest
from pydcg.cycles.roads.route import Route
from pydcg.io.builtin.standards import TITLES, spelled, standard
from pydcg.io.logs.options import AS_STATED, ReadingOptions
from pydcg.io.roads.sources import as_route
from pydcg.io.tpm_sources import as_tpm
from pydcg.measures.categories import category_of
from pydcg.model.survey import belongs
from pydcg.model.tpm import TPM
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import Vehicle

__all__ = [
    "STANDARDS",
    "Cycle",
    "Request",
    "Vehicle",
    "generate",
    "representative_cycle",
    "settings_of",
    "standard_cycle",
    "validated_on",
]

STANDARDS = TITLES


@dataclass(frozen=True)
class Request(PlainRequest):
    """The options of `pydcg.generate` that shape a cycle. Its route may also be a file."""

    route: Annotated[Route | None, replace(ROUTE, kind=Kind(as_route))] = None


_AS_THE_THESIS = Request()


class _StandardName(Choice):
    def checked(self, value: Any, name: str) -> Any:
        return super().checked(spelled(str(value)), name)


@verb
def generate(
    tpm: AnyTpm = DEFAULT_TPM,
    n: Annotated[int, Option("The number of cycles.", Whole(1, MAX_CYCLES), label="Number")] = 1,
    seed: Seed = None,
    request: Request = _AS_THE_THESIS,
    workers: Workers = None,
    *,
    number: Annotated[
        int,
        Option(
            "Begin with this cycle of the seed. Cycle k is the same for any n and any workers.",
            Whole(1, 10**9),
        ),
    ] = 1,
    executor: Workplace = None,
    progress: Reporting = None,
) -> list[Cycle]:
    """Make new driving cycles from a TPM.

    By default each cycle resembles the median trip, which suits comparing calibrations on equal
    terms. To size components, use `target="fleet"` or `percentiles`. Every cycle meets its bands,
    length and limits, both on its states and on its `speed`.

    Returns:
        A list of `Cycle`. `generate(tpm, **cycle.settings)` gives one of them again.

    Raises:
        NoCycleError: No valid cycle was found. It names the variables that conflict.

    Source:
        Torp and Önnegren, Driving Cycle Generation Using Statistical Analysis and Markov
        Chains, LiTH-ISY-EX--13/4670--SE, 2013.

    Examples:
        >>> cycles = pydcg.generate("urban", 5, seed=1)
        >>> cycles[0].validation.valid
        True
        >>> (hard,) = pydcg.generate("all", seed=1, percentiles={"energy": 95})
        >>> hard.distance > 30
        True
    """
    numbers, threads = range(number - 1, number - 1 + n), thread_count(workers, executor)
    try:
        return generate_batch(
            as_tpm(tpm), request, numbers, seed_or_new(seed), threads, executor, progress
        )
    except NoCycleError as error:
        error.options = tuple(name for name in request.changed() if name != "target")
        raise


@verb
def representative_cycle(
    trips: Annotated[Any, Option("Measured driving; for markov also a TPM or a built-in name.")],
    duration: Annotated[
        float, Option("Met within 1 %; the default is the paper's.", DURATION, "s")
    ] = methods.DURATION,
    method: Annotated[
        str,
        Option(
            "markov searches the trips' chain, and microtrip joins measured micro-trips.",
            Choice(methods.REPRESENTATIVE_METHODS),
        ),
    ] = "markov",
    seed: Seed = None,
    classes: Classes = methods.CLASSES,
    *,
    category: Category = "all",
    distance_limits: DistanceLimits = None,
    velocity_limits: VelocityLimits = None,
    vehicle: LimitingVehicle = None,
    grade: Grade = None,
    reading: ReadingOptions = AS_STATED,
    progress: Reporting = None,
) -> Cycle:
    """Make the one cycle that best stands for all the trips.

    It matches their speed-acceleration frequency distribution (SAFD), their energy per km and their
    characteristics, and ends at the altitude where it began.

    Returns:
        A `Cycle`. Its validation gives its percentiles among the trips, and has no bands.

    Source:
        For microtrip: Research on Driving Conditions and Fuel Consumption of Improved K-means
        Clustering Algorithm.

    Examples:
        >>> cycle = pydcg.representative_cycle("urban", duration=900, seed=1)
        >>> pydcg.safd_difference(cycle, "urban") < 1
        True
    """
    if method == "markov" and classes != methods.CLASSES:
        refuse_unused(["classes"], "The method markov has no classes")
    chosen = {
        "category": category,
        "distance_limits": distance_limits,
        "velocity_limits": velocity_limits,
    }

    def pause() -> None:  # The caller's callback can cancel the search here, by raising.
        if progress is not None:
            progress(0, 1)

    found, tpm = represented(trips, **chosen, **vars(reading))
    seed, request = seed_or_new(seed), Request(duration=duration, vehicle=vehicle, grade=grade)
    if method == "markov":
        cycle = methods.markov_cycle(tpm, request, seed, pause)
    elif isinstance(found, TPM):
        raise InputError("A TPM holds no micro-trips; give the trips, or use the method markov.")
    else:
        kept = [trip for trip in found if belongs(trip, tpm.grid, tpm.category)]
        count = None if isinstance(classes, str) else classes
        cycle = methods.microtrip_cycle(tpm, kept, request, seed, count, pause)
    cycle.settings.update(changed(representative_cycle, chosen))
    return cycle


@verb
def represented(
    trips: Reference,
    category: Category = "all",
    distance_limits: DistanceLimits = None,
    velocity_limits: VelocityLimits = None,
    *,
    reading: ReadingOptions = AS_STATED,
) -> tuple[TPM | list[Trip], TPM]:
    """The source's TPM or trips, and the TPM of those that a representative cycle stands for."""
    limits = category_of(category, distance_limits, velocity_limits)
    found = trips_or_tpm(trips, reading)
    if not isinstance(found, TPM):
        return found, plain_tpm(found, name_after(trips, limits), limits)
    refuse_unused(reading.changed(), "A TPM is no log")
    if limits.name != "all" and limits != found.category:
        raise InputError("A TPM's trips are chosen already; give fit the category and limits.")
    return found, found


@verb
def standard_cycle(
    name: Annotated[str, Option("The test cycle.", _StandardName(TITLES))],
) -> Cycle:
    """Give a regulation's test cycle, with a sample each second.

    Functions that take cycles also take these names.

    Returns:
        A `Cycle` on a level road.

    Source:
        UN Global Technical Regulations 15 and 2, UN Regulation 83, and 40 CFR 86 and 600.

    Examples:
        >>> pydcg.standard_cycle("wltc3b")
        Cycle('WLTC 3b', 1800 s, 23.28 km)
    """
    return standard(name)
