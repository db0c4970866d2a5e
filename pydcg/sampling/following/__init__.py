"""Walks that meet targets stretch by stretch, by a particle filter."""
