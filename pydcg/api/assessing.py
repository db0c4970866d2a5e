"""Measuring and judging cycles and logs."""

from pathlib import Path
from typing import Annotated, Any

import numpy as np

from pydcg._core import arguments
from pydcg._core.options import Kind, Number, Option, verb
from pydcg.api.arguments import DEFAULT_TPM, AnyTpm, Classes, Cycles, Source, WholeDriving
from pydcg.api.reading import trips_of
from pydcg.api.sources.driving import (
    as_driving,
    items_of,
    refuse_file_options,
    refuse_reading_without_logs,
    rows_of,
)
from pydcg.api.sources.references import Reference, noting_states, reference_tpm, tpm_in
from pydcg.assessment import comparison, realism
from pydcg.assessment.comparison import Comparison, compared
from pydcg.assessment.cycle_table import CycleTable, cycle_table_of
from pydcg.assessment.fidelity import FIDELITY_HEADERS, Fidelity, Side, common_vehicle, fidelity_of
from pydcg.assessment.fuel_use import CLASS_HEADERS, FuelUse, fuel_use
from pydcg.assessment.summary import summary_line
from pydcg.cycles.cycle import Cycle
from pydcg.cycles.representative.methods import CLASSES
from pydcg.cycles.request import Limit, Method, Request
from pydcg.cycles.validation import TABLE_HEADERS
from pydcg.io.builtin.standards import TITLES, spelled, standard
from pydcg.io.exports.tables import table_path, write_rows
from pydcg.io.inputs import refuse_inputs
from pydcg.io.logs.options import AS_STATED, ReadingOptions
from pydcg.io.logs.recordings import as_recording
from pydcg.io.logs.sources import driven_traces, one_recording
from pydcg.io.tpm_sources import as_tpm
from pydcg.measures.characteristics import as_dict, measure
from pydcg.measures.fuel import is_metered, logged_fuel_rate
from pydcg.measures.rules import RULE_HEADERS, Checklist, rde
from pydcg.measures.states import ACC_RES, VEL_RES, AccRes, Grid, VelRes, to_states
from pydcg.measures.sums import road_load
from pydcg.trips.trip import TS_RANGE, Trip, checked_speed
from pydcg.trips.vehicle import Vehicle, as_vehicle, vehicle_option

__all__ = [
    "CLASS_HEADERS",
    "FIDELITY_HEADERS",
    "RULE_HEADERS",
    "TABLE_HEADERS",
    "characteristics",
    "check_rde",
    "check_realism",
    "compare",
    "cycle_table",
    "fidelity",
    "fuel_analysis",
    "is_metered",
    "logged_fuel_rate",
    "safd_difference",
    "stands_for",
]

Car = Annotated[Vehicle | None, vehicle_option("By default the thesis's car.")]
Drive = Annotated[Any, Option("One cycle, or a log of one drive.")]


def _standards(names: Any) -> tuple[str, ...]:
    listed = names.split(",") if isinstance(names, str) else np.ravel(names).tolist()
    return tuple(arguments.choice(spelled(str(name)), "standard cycle", TITLES) for name in listed)


@verb
def characteristics(
    speed: Annotated[Any, Option("The speed at each sample.", Kind(checked_speed), "km/h")],
    ts: Annotated[float, Option("Sample time.", Number(*TS_RANGE), "s")] = 1.0,
    vel_res: VelRes = VEL_RES,
    acc_res: AccRes = ACC_RES,
    vehicle: Car = None,
) -> dict[str, float]:
    """Measure the thesis's 27 variables and the mean tractive force of a speed trace.

    Returns:
        A dict from each name in `VARIABLES` to its value.

    Source:
        Torp and Önnegren, Driving Cycle Generation Using Statistical Analysis and Markov
        Chains, LiTH-ISY-EX--13/4670--SE, 2013.

    Examples:
        >>> values = pydcg.characteristics([0, 0, 10, 20, 20, 10, 0, 0])
        >>> values["maxVelocity"], values["nrOfStops"]
        (20.0, 1.0)
    """
    grid = Grid(ts, vel_res, acc_res)
    return as_dict(measure(to_states(speed, grid), grid, road_load(as_vehicle(vehicle))))


@verb
def compare(
    source: WholeDriving,
    tpm: AnyTpm = DEFAULT_TPM,
    method: Method = Request.method,
    limit: Limit = Request.limit,
    *,
    reading: ReadingOptions = AS_STATED,
) -> list[Comparison]:
    """Show how far cycles, such as WLTC, lie from the driving behind a TPM.

    Returns:
        A `Comparison` for each trace: each variable's band and percentile, and the SAFD difference.

    Examples:
        >>> (wltc,) = pydcg.compare("wltc3b", "urban")
        >>> wltc.validation["maxVelocity"].percentile
        100.0
    """
    refuse_file_options(reading, source)
    return compared(driven_traces(source, reading), noting_states(as_tpm(tpm)), method, limit)


@verb
def check_rde(cycle: Drive, *, reading: ReadingOptions = AS_STATED) -> Checklist:
    """Check a drive against the EU's trip rules for Real Driving Emissions.

    Ambient conditions and emissions are not covered, so a pass is no type approval.

    Returns:
        A `Checklist` with each rule's value, allowed range and verdict.

    Source:
        Regulation (EU) 2017/1151, Annex IIIA, as amended by 2017/1154 and 2018/1832.

    Examples:
        >>> pydcg.check_rde(pydcg.generate(route="rde", seed=1)).passed
        True
        >>> pydcg.check_rde("wltc3b").passed  # too short, for one thing
        False
    """
    refuse_file_options(reading, cycle)
    return rde.check_rde(one_recording(cycle, reading))


@verb
def check_realism(
    cycle: Drive,
    tpm: AnyTpm = DEFAULT_TPM,
    vehicle: Annotated[
        Vehicle | None, vehicle_option("Also check against its limits; by default the cycle's own.")
    ] = None,
    *,
    reading: ReadingOptions = AS_STATED,
) -> Checklist:
    """Flag stops, jerk and launches that the trips never show, and what a vehicle cannot drive.

    Returns:
        A `Checklist` with each rule's value, allowed range and verdict.

    Examples:
        >>> pydcg.check_realism("us06", vehicle={"max_power": 30}).rules[-1].passed
        False
    """
    refuse_file_options(reading, cycle)
    trace = one_recording(cycle, reading)
    return realism.check_realism(trace, as_tpm(tpm), vehicle or trace.vehicle)


@verb
def safd_difference(
    cycle: WholeDriving,
    trips: Reference,
    *,
    reading: ReadingOptions = AS_STATED,
) -> float:
    """Measure how differently a cycle and the trips spend their time.

    The speed-acceleration frequency distribution (SAFD) is the share of time in each bin of 10 km/h
    by 0.5 m/s². A TPM gives the same figure as its trips.

    Returns:
        100 · Σ(p − q)² / Σq² [%], where p is the cycle's SAFD and q the trips'.

    Examples:
        >>> pydcg.safd_difference("udds", "urban") < pydcg.safd_difference("hwfet", "urban")
        True
    """
    refuse_file_options(reading, cycle, trips)
    traces = driven_traces(cycle, reading)
    return comparison.safd_difference(traces, reference_tpm(trips, reading))


@verb
def fidelity(
    cycles: Annotated[Any, Option("Cycles or their file; or other measured driving, or a TPM.")],
    trips_or_tpm: Reference,
    vehicle: Annotated[
        Vehicle | None,
        vehicle_option("By default the one that the cycles carry, or else the reference's."),
    ] = None,
    *,
    reading: ReadingOptions = AS_STATED,
) -> Fidelity:
    """Set cycles beside the trips, or any driving beside other driving, and give a verdict.

    The quantities are energy per km, trip length and energy, held power, heat, damage, distance by
    speed, stops, and the longest stretch that a cycle shares with a trip. A TPM holds no speed
    traces, so beside one some rows have only the cycles' value, and a note that says why.

    Returns:
        A `Fidelity`: rows of `quantity`, `reference`, `cycles` and `relative_error`, with the
        `verdict` in words.

    Examples:
        >>> fleet = pydcg.generate("urban", 105, seed=1, target="fleet")
        >>> abs(pydcg.fidelity(fleet, "urban").row("wheel energy").relative_error) < 0.02
        True
        >>> pydcg.fidelity("freeway", "urban").judgements["the mix of speeds"].agrees
        False
    """
    own, own_rows = _side(cycles, reading)
    reference, reference_rows = _side(trips_or_tpm, reading)
    refuse_reading_without_logs([*own_rows, *reference_rows], reading)
    are_cycles = bool(own_rows) and all(isinstance(row, Cycle) for row in own_rows)
    return fidelity_of(own, reference, vehicle, are_cycles)


def _side(source: Any, reading: ReadingOptions) -> tuple[Side, list[Cycle | Trip]]:
    """A source's TPM or its traces, and the cycles and trips that those traces come from."""
    if tpm := tpm_in(items := items_of(source)):
        return tpm, []
    rows = rows_of(items, reading)
    return as_driving(rows, None, reading.ts).trips, rows


@verb
def cycle_table(
    cycle: Drive,
    trips: Reference,
    path: Annotated[
        Path | None, Option("Also write it as .csv or .xlsx.", Kind(table_path))
    ] = None,
    standards: Annotated[
        tuple[str, ...],
        Option("The standard cycles to set beside it.", Kind(_standards), example="wltc3b,nedc"),
    ] = tuple(TITLES),
    vehicle: Annotated[
        Vehicle | None,
        vehicle_option("For the energy; by default the cycle's, or else the trips'."),
    ] = None,
    *,
    reading: ReadingOptions = AS_STATED,
) -> CycleTable:
    """Make the table that a paper on a local cycle needs.

    It has each characteristic for the trips and the cycle, the relative error, and the standard
    cycles; then energy per km, the mean error and the SAFD difference. The trips count as one
    drive, shortened to the cycle's duration.

    Returns:
        A `CycleTable` with `headers` and `rows`.

    Examples:
        >>> pydcg.cycle_table("udds", "urban", "table.csv", standards="wltc3b,nedc").headers
        ('Quantity', 'Trips', 'Cycle', 'Error [%]', 'WLTC 3b', 'NEDC')
    """
    refuse_file_options(reading, cycle, trips)
    trace, tpm = one_recording(cycle, reading), reference_tpm(trips, reading)
    others = [as_recording(standard(name)) for name in standards]
    table = cycle_table_of(
        trace, tpm, others, vehicle or common_vehicle([trace], tpm) or tpm.vehicle
    )
    if path is not None:
        refuse_inputs([path], [cycle, *items_of(trips)])
        write_rows(path, *table)
    return table


@verb
def stands_for(cycles: Cycles, tpm: AnyTpm) -> str:
    """What cycles stand for, with their energy per km beside that of the TPM's trips."""
    return summary_line(cycles, as_driving([*cycles], None, None).trips, as_tpm(tpm))


@verb
def fuel_analysis(
    trips: Source, classes: Classes = CLASSES, *, reading: ReadingOptions = AS_STATED
) -> FuelUse:
    """Show where logged fuel goes: by class of micro-trip, by driving state and by engine state.

    Returns:
        A `FuelUse`.

    Source:
        Research on Driving Conditions and Fuel Consumption of Improved K-means Clustering
        Algorithm.

    Examples:
        >>> drives = pydcg.generate("short", 30, seed=1, target="fleet")
        >>> logs = [pydcg.Trip(d.speed, signals={"fuel_rate": 0.06 * d.speed}) for d in drives]
        >>> pydcg.fuel_analysis(logs).classes[:, -1].round(1)  # l/100 km of each class
        array([6., 6., 6., 6.])
    """
    return fuel_use(trips_of(trips, reading), None if isinstance(classes, str) else classes)
