"""Figures and the report. Matplotlib is imported only when one is drawn."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

from pydcg._core.errors import InputError
from pydcg._core.options import Kind, Option, refuse_unused, verb
from pydcg.api.arguments import AnyTpm, Cycles, OutputFile, Picture
from pydcg.api.generating import generate
from pydcg.api.reading import trips_of
from pydcg.api.sources.driving import as_driving, items_of
from pydcg.assessment.driving import for_vehicle
from pydcg.assessment.fidelity import common_vehicle, fidelity_of
from pydcg.cycles.cycle import Cycle
from pydcg.io.builtin.tpms import builtin_name
from pydcg.io.inputs import refuse_inputs
from pydcg.io.logs.options import AS_STATED, ReadingOptions
from pydcg.io.thesis.cycles_file import as_cycles
from pydcg.io.tpm_sources import as_tpm
from pydcg.trips.vehicle import Vehicle, vehicle_option

if TYPE_CHECKING:
    from matplotlib.figure import Figure

REPORTED_CYCLES = 5


@verb
def plot(
    cycles: Cycles,
    path: Picture = None,
) -> "Figure":
    """Draw one cycle in detail, or several together. `pydcg.figures` has each plot on its own.

    Returns:
        A Matplotlib `Figure`.

    Examples:
        >>> figure = pydcg.plot("wltc3b", "wltc.png")
    """
    from pydcg.figures import views

    figure = views.overview(cycles)
    if path is not None:
        views.save(figure, path)
    return figure


@verb
def report(
    tpm: AnyTpm,
    path: OutputFile,
    cycles: Annotated[
        list[Cycle] | None,
        Option(f"Cycles or their file; by default {REPORTED_CYCLES} new ones.", Kind(as_cycles)),
    ] = None,
    *,
    trips: Annotated[
        Any, Option("The measured driving behind the TPM, which gives fidelity all its rows.")
    ] = None,
    vehicle: Annotated[
        Vehicle | None, vehicle_option("For all figures; by default the one that the cycles carry.")
    ] = None,
    reading: ReadingOptions = AS_STATED,
) -> None:
    """Write one self-contained HTML page on a TPM and its cycles.

    It says what the cycles stand for, and shows their settings, energy, fidelity and validation.
    For a single cycle it adds the table of `cycle_table`.

    Examples:
        >>> pydcg.report("urban", "report.html", pydcg.generate("urban", 3, seed=1))
    """
    from pydcg.figures.report import write_report

    if trips is None:
        refuse_unused(reading.changed(), "Without trips there is no log to read")
    else:
        trips = items_of(trips)
    refuse_inputs([path], [tpm, *(trips or ())])
    tpm = as_tpm(tpm)
    cycles = cycles or generate(tpm, REPORTED_CYCLES)
    reference = tpm if trips is None else trips_of(trips, reading)
    driving = as_driving([*cycles], vehicle, None)
    vehicle = vehicle or common_vehicle(driving.trips, reference)
    driving = driving._replace(trips=for_vehicle(driving.trips, vehicle))
    write_report(tpm, cycles, driving, fidelity_of(driving.trips, reference, vehicle, True), path)


def origin_of(cycles: Sequence[Cycle]) -> str:
    """The built-in TPM that cycles come from. Any other must be given."""
    names = {cycle.tpm_name for cycle in cycles}
    if len(names) > 1 or not builtin_name(cycles[0].tpm_name):
        raise InputError(
            f"These cycles come from {', '.join(map(repr, sorted(names)))}; "
            "give the file of the TPM to judge them against."
        )
    return cycles[0].tpm_name
