"""Braking intention, from a pedal signal or from logs that hold one."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from pydcg._core.options import Group, Option, verb
from pydcg.api.arguments import Picture
from pydcg.api.companions.models import (
    Clock,
    Log,
    Logs,
    model_option,
    runs_of_one_vehicle,
    signals_of,
)
from pydcg.braking import Classifier, Events, find_events, pooled, simulate
from pydcg.braking.classifier import Adapt, Classes, Features
from pydcg.braking.events import WINDOW, Pedal, SampleTime, Window

__all__ = ["classify", "classify_log", "simulate", "train", "train_on_logs"]

Model = Annotated[Classifier, model_option(Classifier)]
PedalColumn = Annotated[str, Option("The column of pedal travel, voltage or pressure.")]


@dataclass(frozen=True)
class Clustering(Group):
    """The options of both ways to train."""

    window: Window = WINDOW
    classes: Classes = Classifier.classes
    features: Features = Classifier.features
    adapt: Adapt = Classifier.adapt

    def fitted(self, events: Events, labels: Any = None) -> Classifier:
        """A classifier with these settings."""
        return Classifier(self.classes, self.features, self.adapt).fit(events, labels)


@verb
def train(
    pedal: Pedal,
    ts: SampleTime,
    labels: Annotated[Any, Option("gentle, moderate or emergency, for each event.")] = None,
    *,
    clustering: Clustering,
) -> Classifier:
    """Cluster the braking events in a pedal signal into intentions."""
    return clustering.fitted(find_events(pedal, ts, clustering.window), labels)


@verb
def train_on_logs(
    logs: Logs, pedal: PedalColumn, clustering: Clustering, clock: Clock
) -> tuple[Classifier, int]:
    """Cluster the braking events of logs. Returns the model and the number of events."""
    ts, drives = signals_of(logs, [pedal], clock)
    parts = []
    for runs in drives:  # A short run may hold no braking, so the trigger is that of them all.
        trigger = find_events(np.vstack(runs), ts, clustering.window).trigger
        parts += [find_events(run, ts, clustering.window, trigger) for run in runs]
    events = pooled(parts)
    return clustering.fitted(events), len(events.starts)


@verb
def classify(model: Model, pedal: Pedal) -> dict[str, Any]:
    """Each event's `start`, as a sample's number from 1, and its `intention`."""
    events = model.events(pedal)
    return {"start": events.starts + 1, "intention": model.predict(events).tolist()}


@verb
def classify_log(
    model: Model,
    log: Log,
    pedal: PedalColumn,
    plot: Picture = None,
    *,
    clock: Clock,
) -> list[tuple[float, str]]:
    """The start [s] and the intention of each braking event in one driver's log."""
    ts, runs = model.ts_, runs_of_one_vehicle(log, [pedal], clock, model.ts_)
    firsts = [round(run.start / ts) for run in runs]
    parts = [model.events(run.rows) for run in runs]
    starts = np.concatenate(
        [first + part.starts for first, part in zip(firsts, parts, strict=True)]
    )
    events = pooled(parts)._replace(starts=starts)
    intentions = model.predict(events).tolist()
    if plot is not None:
        from pydcg.figures import plot_intentions, views

        signal = np.full(firsts[-1] + len(runs[-1].rows), np.nan)
        for first, run in zip(firsts, runs, strict=True):
            signal[first : first + len(run.rows)] = run.rows[:, 0]
        views.save(views.single(plot_intentions, signal, events, intentions, pedal), plot)
    return [*zip((ts * events.starts).tolist(), intentions, strict=True)]
