"""Braking intention from the first moments of a pedal signal."""

from pydcg.braking.classifier import Classifier
from pydcg.braking.emd import emd
from pydcg.braking.entropy import sample_entropy, shannon_entropy
from pydcg.braking.events import Events, find_events, pooled
from pydcg.braking.monitor import CLASSES, UNKNOWN, Monitor
from pydcg.braking.simulator import simulate
from pydcg.braking.threshold import ThresholdRule

__all__ = [
    "CLASSES",
    "UNKNOWN",
    "Classifier",
    "Events",
    "Monitor",
    "ThresholdRule",
    "emd",
    "find_events",
    "pooled",
    "sample_entropy",
    "shannon_entropy",
    "simulate",
]
