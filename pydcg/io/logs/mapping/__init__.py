"""Which column of a table holds each quantity, by its header and by its content."""
