"""Walks that meet targets on their whole path, found faster than by rejection."""
