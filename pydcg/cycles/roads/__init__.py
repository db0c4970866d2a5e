"""Drives over a road: the traffic that they meet, and the stretches that follow from both."""

from pydcg.cycles.roads.traffic import allowed_speeds

__all__ = ["allowed_speeds"]
