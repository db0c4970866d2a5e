"""The chosen file: its speed before and after cleaning, and how it is read."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

from nicegui import ui

from pydcg._core.errors import Error, collecting_warnings
from pydcg.api.pictures import BLUE, ORANGE
from pydcg.app import widgets
from pydcg.app.charts import Line, line_chart
from pydcg.app.measured.questions import answer_form
from pydcg.app.workbench.entries import text_of
from pydcg.app.workbench.logs.entry import LogEntry, Reading
from pydcg.app.workbench.logs.fields import READING_FIELDS
from pydcg.app.workbench.logs.fitting import held_by
from pydcg.app.workbench.logs.store import Logs
from pydcg.app.workbench.origin import Origin


class ChosenFile(ui.card):
    """It is drawn again only when its file or that file's reading has changed."""

    def __init__(self, logs: Logs, use: Callable[[Origin], Any]) -> None:
        super().__init__()
        self._logs, self._use = logs, use
        self._shown: Reading | None = None
        self.props("flat bordered").classes("w-full gap-2 max-md:px-2").visible = False

    async def refresh(self, ticket: int | None) -> None:
        """Show the file with this ticket, once it has been read."""
        entry = self._logs.entries.get(ticket or 0)
        reading = self._logs.reading_of(entry) if entry else None
        if reading is self._shown:
            return
        self._shown, self.visible = reading, reading is not None
        self.clear()
        if ticket is None or entry is None or reading is None:
            return
        with self:
            ui.label(entry.name).classes("text-lg font-semibold wraps")
            if reading.tpm is not None:
                widgets.table([], reading.tpm.summary().items())
                ui.button("Use this TPM", on_click=lambda: self._use(held_by(entry)))
                return
            if entry.offer.is_database:
                widgets.caption("This database decodes the raw CAN logs among your files.")
                return
            widgets.message("red", entry.problem)
            plot = ui.column().classes("w-full gap-2")
            widgets.message("amber", widgets.lines(reading.account.notes))
            mended = "; ".join(f"{why}: {count:,}" for why, count in reading.account.mended.items())
            if not entry.problem:
                widgets.caption(f"Samples mended: {mended or 'none'}.")
                widgets.caption(f"Parts dropped: {reading.account.losses or 'none'}.")
            widgets.heading("Read this file otherwise")
            form = answer_form(READING_FIELDS, partial(self._logs.answer, [ticket]))
            form.fill({name: text_of(value) for name, value in entry.answers.items()})
        if not entry.problem:
            await self._plot(plot.classes("min-h-[274px]"), entry, reading)

    async def _plot(self, place: ui.column, entry: LogEntry, reading: Reading) -> None:
        try:
            with collecting_warnings():  # the reading has shown them
                before, after = await asyncio.to_thread(entry.lines, reading.options)
        except Error as error:
            if reading is self._shown:
                with place:
                    widgets.message("red", str(error))
            return
        if reading is self._shown:
            lines = [
                Line("As logged", before, ORANGE, width=1),
                Line("Trips, cleaned", after, BLUE),
            ]
            with place:
                line_chart("Before and after cleaning", lines, 200)
