"""Errors and work in progress, at a place that is always in view."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any, TypeVar

from nicegui import app, ui
from numba.core import event

from pydcg._core.errors import Error
from pydcg._core.parallel import HEARTBEAT, Progress
from pydcg.app import widgets

Value = TypeVar("Value")


class _Compilations(event.Listener):  # type: ignore[misc]
    """Counts what Numba has begun to compile, so that a wait can be explained."""

    count = 0

    def on_start(self, _: Any) -> None:
        self.count += 1

    def on_end(self, _: Any) -> None:
        pass


_COMPILATIONS = _Compilations()
event.register("numba:compile", _COMPILATIONS)


class Status(ui.column):
    """It floats at the top of the window. A `Job` made inside it shows there."""

    def __init__(self) -> None:
        super().__init__()
        self.classes("status")
        with self, widgets.row().classes("bg-red-50 text-red-900 border-red-300") as box:
            self._error = ui.label().classes("grow wraps").props("role=alert")
            widgets.icon_button("close", "Dismiss").props("color=red-10").on_click(self.dismiss)
        box.bind_visibility_from(self._error, "text", bool)

    def fail(self, error: object) -> None:
        """Show an error."""
        self._error.text = str(error)

    def dismiss(self) -> None:
        """Take the error away."""
        self._error.text = ""


class Job:
    """One kind of work on a thread, with its progress and a button that stops it.

    `point_to` marks the fields that an error is about, and gives the message to show.
    """

    def __init__(self, status: Status, point_to: Callable[[Error], str]) -> None:
        self._status, self._point_to = status, point_to
        self._cancelled = threading.Event()
        with status, widgets.row().classes("bg-white").props("role=status") as self._box:
            with ui.column().classes("grow gap-1"):
                self._label = ui.label()
                self._bar = ui.linear_progress(show_value=False).props("instant-feedback")
            ui.button("Cancel", on_click=self.cancel).props("flat dense").classes("shrink-0")
        self._box.visible = False

    def cancel(self) -> None:
        """Stop waiting now, and stop the work at its next step."""
        self._cancelled.set()

    async def run(self, doing: str, work: Callable[[Progress], Value]) -> Value | None:
        """The work's result; None if it failed, was cancelled, or a later one took its place."""
        self.cancel()
        self._status.dismiss()
        self._cancelled = cancelled = threading.Event()
        step, compilations = (0, 1), _COMPILATIONS.count

        def progress(done: int, total: int) -> None:
            nonlocal step
            step = done, total
            if cancelled.is_set() or self._box.is_deleted or not app.is_started:
                raise CancelledError

        task = asyncio.ensure_future(asyncio.to_thread(work, progress))
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        while not ((await asyncio.wait([task], timeout=HEARTBEAT))[0] or cancelled.is_set()):
            self._show(doing, *step, _COMPILATIONS.count > compilations)
        if self._cancelled is cancelled:
            self._box.visible = False
        if cancelled.is_set() or task.cancelled():
            return None
        if isinstance(error := task.exception(), Error):
            self._status.fail(self._point_to(error))
            return None
        if error is not None:
            self._status.fail(f"{doing} met a fault in pydcg, which the terminal shows: {error!r}")
        return task.result()

    def _show(self, doing: str, done: int, total: int, compiles: bool) -> None:
        self._box.visible = True
        self._bar.value = done / total
        self._bar.props["indeterminate"] = done == 0
        self._label.text = f"{doing}: {done:,} of {total:,}" if total > 1 else f"{doing}…"
        if compiles:
            self._label.text += "  pydcg is compiling its code for this. That happens only once."
