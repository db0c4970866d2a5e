"""Logs one file at a time, for a front end in which files come and go."""

from pathlib import Path

from pydcg.api.sources.references import name_after
from pydcg.cleaning.account import Trips
from pydcg.io.logs.chunks import chunk_trips
from pydcg.io.logs.log_file import LogFile
from pydcg.io.logs.options import ReadingOptions
from pydcg.io.logs.review import check_accounts
from pydcg.io.logs.selection import is_selected, unknown_keys
from pydcg.io.logs.sources import is_log_name
from pydcg.model.survey import belongs

__all__ = [
    "belongs",
    "check_accounts",
    "is_log_name",
    "is_selected",
    "name_after",
    "read_log",
    "unknown_keys",
]


def read_log(path: Path, name: str, in_folder: bool, options: ReadingOptions) -> Trips:
    """One file's trips and its account, which calls it `name` and holds any error."""
    return chunk_trips(LogFile(path, in_folder, name), options)
