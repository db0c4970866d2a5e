"""The soft sensor, on arrays or on the named columns of logs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np

from pydcg._core.errors import InputError
from pydcg._core.options import Flag, Group, Option, Seed, verb
from pydcg.api.arguments import Picture
from pydcg.api.companions.models import (
    Clock,
    Log,
    Logs,
    model_option,
    runs_of_one_vehicle,
    signals_of,
)
from pydcg.estimation import SoftSensor, lane_change
from pydcg.estimation.sensor import (
    Hidden,
    InputNames,
    Names,
    SampleTime,
    TargetNames,
    Units,
    Updates,
    Variant,
)

__all__ = ["estimate", "estimate_log", "lane_change", "train", "train_on_logs"]

Model = Annotated[SoftSensor, model_option(SoftSensor)]
Inputs = Annotated[Any, Option("The measured signals, with a row for each sample.")]


@dataclass(frozen=True)
class Learning(Group):
    """The options of both ways to train."""

    variant: Variant = SoftSensor.variant
    hidden: Hidden = SoftSensor.hidden
    updates: Updates = SoftSensor.updates
    seed: Seed = None
    units: Units = SoftSensor.units


class EstimatedLog(NamedTuple):
    """A table's columns, and each target's name and RMSE where the log was scored."""

    columns: dict[str, Any]
    errors: list[tuple[str, float]]


@verb
def train(
    inputs: Inputs,
    targets: Annotated[Any, Option("The reference for the signals to estimate, likewise.")],
    ts: SampleTime,
    lengths: Annotated[Any, Option("The rows of each run, where there are several.")] = None,
    *,
    learning: Learning,
    input_names: Annotated[
        Sequence[str] | None,
        Option("What the command and an exported function call the inputs.", Names()),
    ] = None,
    target_names: Annotated[
        Sequence[str] | None, Option("Likewise for the targets.", Names())
    ] = None,
) -> SoftSensor:
    """Fit a soft sensor. It works in the signals' own units."""
    sensor = SoftSensor(ts, **vars(learning), inputs=input_names or (), targets=target_names or ())
    return sensor.fit(inputs, targets, lengths)


@verb
def train_on_logs(
    logs: Logs,
    inputs: InputNames,
    targets: TargetNames,
    learning: Learning,
    clock: Clock,
) -> SoftSensor:
    """Fit a soft sensor on logs with the inputs and a reference for the targets."""
    ts, drives = signals_of(logs, [*inputs, *targets], clock)
    runs = [run for drive in drives for run in drive]
    given, wanted = np.hsplit(np.vstack(runs), [len(inputs)])
    sensor = SoftSensor(ts, **vars(learning), inputs=inputs, targets=targets)
    return sensor.fit(given, wanted, [len(run) for run in runs])


@verb
def estimate(model: Model, inputs: Inputs) -> dict[str, Any]:
    """One run's `estimates`, from its past and present inputs only, and their flags `outside`."""
    estimates, outside = model.estimate(inputs)
    return {"estimates": estimates, "outside": outside[:, None]}


@verb
def estimate_log(
    model: Model,
    log: Log,
    score: Annotated[bool, Option("Compare with the log's own targets.", Flag())] = False,
    plot: Picture = None,
    *,
    clock: Clock,
) -> EstimatedLog:
    """Estimate the targets along a log."""
    if not (model.inputs and model.targets):
        raise InputError("This model does not name its columns; fit it with inputs and targets.")
    names = [*model.inputs, *(model.targets if score else ())]
    runs = runs_of_one_vehicle(log, names, clock, model.ts)
    time = np.concatenate([run.start + model.ts * np.arange(len(run.rows)) for run in runs])
    truth = np.vstack([run.rows[:, len(model.inputs) :] for run in runs])
    results = [model.estimate(run.rows[:, : len(model.inputs)]) for run in runs]
    estimates, outside = map(np.concatenate, zip(*results, strict=True))
    if plot is not None:
        from pydcg.figures import views
        from pydcg.figures.companions.estimation import estimates_view

        reference = truth if score else None
        views.save(estimates_view(time, estimates, reference, model.targets, outside), plot)
    labels = [f"estimated {name}" for name in model.targets]
    errors = np.sqrt(np.square(estimates - truth).mean(axis=0)).tolist() if score else []
    return EstimatedLog(
        {"time [s]": time, **dict(zip(labels, estimates.T, strict=True)), "outside": outside},
        [*zip(model.targets, errors, strict=score)],
    )
