"""Numbers that describe a trip or a cycle."""
