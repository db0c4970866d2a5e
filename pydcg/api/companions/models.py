"""What prediction, braking and estimation share: their models' files, and logs of signals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

from pydcg._core.arrays import Floats
from pydcg._core.errors import InputError
from pydcg._core.options import Group, Kind, Option, options_of, verb
from pydcg.api.arguments import OutputFile
from pydcg.io import mat, model_file
from pydcg.io.files import as_path
from pydcg.io.functions import write_function
from pydcg.io.logs.options import ReadingOptions
from pydcg.io.logs.signals import Run, read_signals

Log = Annotated[Path, Option("A log of one drive.", Kind(as_path))]
Logs = Annotated[
    Sequence[Path],
    Option("Logs, each of one drive.", Kind(lambda logs: [as_path(log) for log in logs])),
]
_READING = options_of(ReadingOptions)


@dataclass(frozen=True)
class Clock(Group):
    """The reading options that apply where columns are named."""

    time: Annotated[
        str | None,
        replace(
            _READING["time"],
            help="The time column's name or number (from 1), where the headers leave a choice.",
        ),
    ] = None
    ts: Annotated[
        float | None,
        replace(
            _READING["ts"],
            help="Rows without a time are taken to be this far apart. A new model gets this "
            "sample time, and by default that of its first log.",
        ),
    ] = None
    group: Annotated[tuple[str, ...] | None, _READING["group"]] = None
    dbc: Annotated[tuple[str, ...] | None, _READING["dbc"]] = None


def model_option(kind: type) -> Option:
    """The argument that takes a model of this kind."""
    return Option("A trained model, or its file.", Kind(lambda one: model_file.as_model(one, kind)))


def signals_of(
    logs: Sequence[Path], names: Sequence[str], clock: Clock
) -> tuple[float, list[list[Floats]]]:
    """The sample time, and for each vehicle of each log the samples × names between its gaps."""
    drives, ts = [], clock.ts
    for log in logs:
        ts, runs = read_signals(log, names, ReadingOptions(**vars(clock)), ts)
        drives += [[run.rows for run in own] for _, own in groupby(runs, lambda run: run.vehicle)]
    if ts is None:
        raise InputError("Give at least one log.")
    return ts, drives


def runs_of_one_vehicle(log: Path, names: Sequence[str], clock: Clock, ts: float) -> list[Run]:
    """A log's runs at a trained model's sample time `ts` [s]."""
    _, runs = read_signals(log, names, ReadingOptions(**vars(clock)), ts)
    if len(vehicles := {run.vehicle for run in runs}) > 1:
        raise InputError(
            f"{log.name} holds {len(vehicles)} vehicles or trips; give the log of one at a time."
        )
    return runs


@verb
def save_model(
    model: Annotated[model_file.Model, Option("A fitted model.")], path: OutputFile
) -> None:
    """Write a model of prediction, braking or estimation as plain arrays in a MAT file.

    MATLAB's `load` gives the struct `model`, which the toolbox's functions take.

    Examples:
        >>> import pydcg
        >>> model = pydcg.braking.Classifier().fit(*pydcg.braking.simulate(seed=1).labelled())
        >>> pydcg.save_model(model, "braking.mat")
    """
    mat.write_mat(path, {"model": model_file.model_to_struct(model)})


@verb
def export_function(
    model: Annotated[
        Any,
        Option(
            "A network of prediction, a braking classifier or a soft sensor, or its file.",
            Kind(lambda one: model_file.as_model(one, object)),
        ),
    ],
    path: Annotated[
        Path,
        Option("The .m file to write or replace. The function takes its name.", Kind(as_path)),
    ],
) -> Path:
    """Write a model as one MATLAB function that takes one sample at a time and needs no Python.

    It is written for a MATLAB Function block. Its help states its inputs, outputs and sample time.

    Returns:
        The file written.

    Examples:
        >>> import pydcg
        >>> model = pydcg.braking.Classifier().fit(*pydcg.braking.simulate(seed=1).labelled())
        >>> file = pydcg.export_function(model, "brakingIntention.m")
        >>> file.read_text().splitlines()[0]
        'function [intention, outside] = brakingIntention(pedal, restart)'
    """
    write_function(model, path)
    return path


@verb
def load_model(path: Annotated[Path, Option("The model's file.", Kind(as_path))]) -> Any:
    """Read a model that `save_model` or a `train` command wrote, or that MATLAB saved.

    Returns:
        A `Predictor`, a braking `Classifier` or a `SoftSensor`, ready to run.

    Examples:
        >>> import pydcg
        >>> model = pydcg.braking.Classifier().fit(*pydcg.braking.simulate(seed=1).labelled())
        >>> pydcg.save_model(model, "braking.mat")
        >>> pydcg.load_model("braking.mat")
        Classifier(classes=2, features='motion', adapt=True)
    """
    return model_file.read_model(path)
