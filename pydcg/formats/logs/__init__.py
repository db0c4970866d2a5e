"""Logs: from any file to a table, and from a table to rows of time and speed."""
