"""The figures that components are sized on: energy, fuel and a motor's loads."""

from pathlib import Path
from typing import Annotated, Any

import numpy as np

from pydcg._core import arguments
from pydcg._core.errors import InputError
from pydcg._core.options import Flag, Kind, Number, Option, verb
from pydcg.api.arguments import Picture, Source
from pydcg.api.sources.driving import (
    AnyDriving,
    OwnVehicle,
    Unsplit,
    as_driving,
    items_of,
    refuse_reading_without_logs,
    rows_of,
)
from pydcg.assessment.demand import ENERGY_HEADERS, Energy, energy_of
from pydcg.assessment.driving import Driving, for_vehicle
from pydcg.assessment.loads import TABLES, LoadModel, Loads, loads_of
from pydcg.assessment.per_trip import PERCENTILES, PerTrip
from pydcg.io.exports.tables import table_path, write_rows
from pydcg.io.inputs import refuse_inputs
from pydcg.io.logs.options import AS_STATED, ReadingOptions
from pydcg.io.logs.sources import driven_traces
from pydcg.measures import fuel
from pydcg.measures.loads import EXPONENT, TIME_CONSTANT
from pydcg.trips.vehicle import Vehicle, vehicle_option

__all__ = [
    "ENERGY_HEADERS",
    "PerTrip",
    "calibrate_fuel",
    "energy",
    "loads",
    "table_files",
]

_MOST_PERCENTILES = 20


def _percentiles(value: Any) -> tuple[float, ...]:
    try:
        listed = (
            list(map(float, value.strip("()[] ").split(","))) if isinstance(value, str) else value
        )
    except ValueError:
        raise InputError("Give the percentiles as in 50,95.") from None
    listed = arguments.vector(listed, "percentiles")
    if not 0 < listed.size <= _MOST_PERCENTILES:
        raise InputError(f"Give from 1 to {_MOST_PERCENTILES} percentiles.")
    return tuple(arguments.number(at, "A percentile", 0, 100) for at in np.unique(listed))


ShownPercentiles = Annotated[
    tuple[float, ...],
    Option(
        "The percentiles of the trips that tables show, each with its 90 % interval.",
        Kind(_percentiles),
        example="50,95",
    ),
]


@verb
def energy(
    cycles: AnyDriving,
    vehicle: OwnVehicle = None,
    fuel_model: Annotated[
        fuel.FuelModel | None,
        Option("What calibrating fuel gave; by default a mid-size petrol car's."),
    ] = None,
    *,
    percentiles: ShownPercentiles = PERCENTILES,
    whole: Unsplit = False,
    table: Annotated[
        Path | None,
        Option("Also write each trip's row to this .csv or .xlsx file.", Kind(table_path)),
    ] = None,
    reading: ReadingOptions = AS_STATED,
) -> Energy:
    """Compute what driving demands of a vehicle: energy by its parts, power, battery use and fuel.

    The speed is followed exactly, on the trace's grade.

    Returns:
        An `Energy` with each quantity for `each` trip or cycle, its `mean` and `std`, and any
        `percentile` with its `interval`.

    Examples:
        >>> use = pydcg.energy("wltc3b", pydcg.Vehicle(mass=1900, drag_coefficient=0.26))
        >>> round(use.mean["distance"], 1), use.mean["battery"] > use.mean["wheel"] / 2
        (23.3, True)
        >>> use = pydcg.energy("fixtures/trips.mat", {"mass": 2600})
        >>> low, high = use.interval(95)["battery"]
        >>> low < use.percentile(95)["battery"] < high
        True
    """
    model = fuel.as_fuel_model(fuel_model)
    driving = _driving(cycles, vehicle, whole, reading, [table] if table else [])
    result = energy_of(driving, model, percentiles)
    if table is not None:
        write_rows(table, *result.tables()["trips"])
    return result


@verb
def loads(
    driving: AnyDriving,
    vehicle: OwnVehicle = None,
    *,
    time_constant: Annotated[
        float, Option("The thermal time constant of the winding.", Number(0.1, 1e6), "s")
    ] = TIME_CONSTANT,
    exponent: Annotated[
        float, Option("The slope of the S-N curve, for fatigue damage.", Number(1, 20))
    ] = EXPONENT,
    friction_brakes: Annotated[
        bool,
        Option(
            "Leave to the friction brakes what lies beyond the vehicle's limits of recuperation. "
            "By default the motor does all the braking.",
            Flag(),
        ),
    ] = False,
    percentiles: ShownPercentiles = PERCENTILES,
    whole: Unsplit = False,
    tables: Annotated[
        Path | None,
        Option(
            f"Also write .csv or .xlsx files with this name, and then _{', _'.join(TABLES)}.",
            Kind(table_path),
        ),
    ] = None,
    plot: Picture = None,
    reading: ReadingOptions = AS_STATED,
) -> Loads:
    """Compute a motor's loads: power and torque against duration, time at each, heat and fatigue.

    Torque and speed are those behind the vehicle's `final_drive_ratio`, in a gear without losses.

    Returns:
        A `Loads` with each quantity for `each` trip or cycle, any `percentile` with its `interval`,
        each `curve` against duration, the `map`, and the `rainflow` counts.

    Source:
        Rainflow counting follows ASTM E1049-85, and damage is Palmgren and Miner's sum.

    Examples:
        >>> found = pydcg.loads("wltc3b", {"mass": 1900, "final_drive_ratio": 9}, time_constant=600)
        >>> round(found.mean["motor_speed"], -2), found.curve("power").shape
        (10100.0, (11,))
    """
    files = table_files(tables) if tables else {}
    traces = _driving(driving, vehicle, whole, reading, list(files.values()))
    result = loads_of(traces, LoadModel(time_constant, exponent, friction_brakes), percentiles)
    for name, table in result.tables().items() if files else ():
        write_rows(files[name], *table)
    if plot is not None:
        from pydcg.api.pictures import loads_view, views

        views.save(loads_view(result), plot)
    return result


@verb
def calibrate_fuel(
    trips: Source,
    vehicle: Annotated[
        Vehicle | None,
        vehicle_option(
            "The vehicle that was logged; by default the one that the trips carry, or else the "
            "thesis's car."
        ),
    ] = None,
    *,
    reading: ReadingOptions = AS_STATED,
) -> fuel.FuelModel:
    """Fit the fuel model on trips or logs that carry a fuel rate or an air flow.

    Returns:
        A `FuelModel` for `energy`.

    Examples:
        >>> drives = pydcg.generate("short", 30, seed=1, target="fleet")
        >>> logs = [pydcg.Trip(d.speed, signals={"fuel_rate": 0.06 * d.speed}) for d in drives]
        >>> use = pydcg.energy("nedc", fuel_model=pydcg.calibrate_fuel(logs)).mean
        >>> round(100 * use["fuel"] / use["distance"])  # l/100 km
        6
    """
    return fuel.calibrated(for_vehicle(driven_traces(trips, reading), vehicle))


def table_files(path: Path) -> dict[str, Path]:
    """The file of each table that `loads` writes."""
    return {name: path.with_stem(f"{path.stem}_{name}") for name in TABLES}


def _driving(
    source: Any, vehicle: Vehicle | None, whole: bool, reading: ReadingOptions, outputs: list[Path]
) -> Driving:
    refuse_inputs(outputs, items := items_of(source))
    rows = rows_of(items, reading, whole)
    refuse_reading_without_logs(rows, reading)
    return as_driving(rows, vehicle, reading.ts)
