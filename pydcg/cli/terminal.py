"""What commands print: tables on standard output, progress and notes on standard error."""

import codecs
import io
import os
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from numba.core import event
from rich import box
from rich.console import Console
from rich.table import Table

from pydcg._core.errors import FileError
from pydcg._core.markup import shown
from pydcg._core.parallel import Progress
from pydcg.api.exporting import as_path, check_writable, refuse_inputs

_PLAINER = str.maketrans({"−": "-", "–": "-", "×": "x", "·": "*", "±": "+-", "°": "deg"})


def allow_any_text() -> None:
    """Where the output's encoding lacks a letter, print a plainer one (`CO2`) or an escape.

    Windows gives redirected output its local code page.
    """
    codecs.register_error("pydcg", _spelled_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="pydcg")


def _spelled_out(error: Any) -> tuple[str, int]:
    lacking = unicodedata.normalize("NFKC", error.object[error.start : error.end])
    return lacking.translate(_PLAINER).encode("ascii", "backslashreplace").decode(), error.end


def _console(stderr: bool = False) -> Console:
    # Without markup, a name such as "speed [km/h]" is printed as it is.
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else 200
    return Console(file=stream, width=width, markup=False, highlight=False, emoji=False)


def say(text: str = "") -> None:
    """Print a result."""
    _console().print(text, soft_wrap=True)


def note(text: str) -> None:
    """Print a warning, an error or another message that is not a result."""
    _console(stderr=True).print(text, soft_wrap=True)


def span(files: Sequence[Path]) -> str:
    """The first and the last of some files."""
    return str(files[0]) if len(files) == 1 else f"{files[0]} to {files[-1].name}"


def show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    """Print a warning without its place in the code."""
    note(f"Warning: {message}")


def table(headers: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print a table, with its numbers to the right."""
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for header, first in zip(headers, rows[0] if rows else headers, strict=True):
        grid.add_column(
            header, justify="left" if isinstance(first, str) else "right", overflow="fold"
        )
    for row in rows:
        grid.add_row(*map(shown, row))
    _console().print(grid)


@contextmanager
def progress_bar(label: str) -> Iterator[Progress | None]:
    """A callback that moves a bar, on a terminal only."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress

    columns = [*progress.Progress.get_default_columns(), progress.MofNCompleteColumn()]
    with progress.Progress(*columns, console=_console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


class _CompilingNotice(event.Listener):  # type: ignore[misc]
    said = False

    def on_start(self, _: Any) -> None:
        if not self.said:
            self.said = True
            note("Compiling the kernels that this command needs. This happens once.")

    def on_end(self, _: Any) -> None:
        pass


def compiling_notice() -> Any:
    """A context in which the first compilation is announced."""
    return event.install_listener("numba:compile", _CompilingNotice())


def keep_existing(paths: Iterable[Path | None], force: bool, sources: Iterable[Any] = ()) -> None:
    """Refuse, before any work is done, to replace a file without --force.

    Even with --force, refuse a file that is among the command's `sources` or cannot be written.
    """
    outputs = [as_path(path) for path in paths if path is not None]
    refuse_inputs(outputs, sources)
    for path in outputs:
        check_writable(path)
        if not force and os.path.lexists(path):
            raise FileError(f"{path} exists; add --force to replace it, or choose another name.")
