"""Joins the files, their questions and the form that fits a TPM on them."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from nicegui import background_tasks, ui

from pydcg._core.markup import some_of
from pydcg._core.parallel import Progress
from pydcg.api.reading import Account
from pydcg.api.workbench.entries import EntryError
from pydcg.api.workbench.log_fields import FIT_FIELDS, fit_options, logged_vehicle
from pydcg.api.workbench.origin import Origin
from pydcg.app import widgets
from pydcg.app.form import Form
from pydcg.app.measured.chosen import ChosenFile
from pydcg.app.measured.files import FileTable
from pydcg.app.measured.questions import Questions
from pydcg.app.measured.uploads import DropZone
from pydcg.app.status import Job, Status
from pydcg.app.work import Work

_PAUSE_PER_ROW = 0.002  # [s]; drawing a long table often would slow the reading
_WELCOME = (
    "Add logs of real driving: CSV, Excel, MAT, GPX, MDF and more, with a time and a speed or a "
    "position. Each file gets a row here that shows how it was read and what was kept.\n\n"
    "Fit then makes a TPM of the trips: the model from which cycles are generated. "
    "The files stay on this computer."
)


class MeasuredView(ui.element):
    """`use` gets each new TPM, and `on_upload` is called when files begin to arrive."""

    def __init__(
        self,
        work: Work,
        status: Status,
        use: Callable[[Origin], Awaitable[None]],
        on_upload: Callable[[], Any],
    ) -> None:
        super().__init__()
        self._work, self._logs, self._status, self._use = work, work.logs, status, use
        self._job = Job(status)
        self._revision, self._due = -1, 0.0
        self._ticket: int | None = None
        self._form = Form(self._fit, self._edited)
        with self.classes("view"):
            with ui.card().classes("side"):
                DropZone(work, on_upload, status.fail).on("started", status.dismiss, [])
                self._form.add_all(FIT_FIELDS)
                with ui.element().classes("action"):
                    ui.button("Fit", icon="play_arrow", on_click=self._fit).classes("w-full")
            with ui.column().classes("gap-3 min-w-0"):
                self._notices = widgets.message("amber")
                self._questions = Questions(self._logs)
                with ui.card().classes("w-full gap-1 py-3 max-md:px-2"):
                    with widgets.row():
                        self._total = ui.label().classes("text-lg font-semibold grow")
                        self._remove = ui.button("Remove all", on_click=self._remove_all)
                        self._remove.props("flat dense").classes("shrink-0")
                    self._welcome = widgets.caption(_WELCOME).classes("max-w-xl")
                    self._table = FileTable(self._logs, self._choose)
                self._chosen = ChosenFile(self._logs, use)
        self._form.fill(work.fit_texts)
        self._form.suggest({"name": "as the files"})
        ui.timer(0.2, self._watch)

    def _watch(self) -> None:
        if self._revision == self._logs.revision:
            return
        if time.monotonic() > self._due or not self._logs.pending():
            self._revision = self._logs.revision
            self._due = time.monotonic() + _PAUSE_PER_ROW * len(self._logs.entries)
            self._refresh()
            background_tasks.create(self._chosen.refresh(self._ticket))

    def _refresh(self) -> None:
        logs, entries = self._logs, self._logs.entries
        readings = {ticket: one for ticket, e in entries.items() if (one := logs.reading_of(e))}
        if self._ticket not in entries:
            self._ticket = next((k for k, one in readings.items() if one.trips or one.tpm), None)
        total = Account.total(reading.account for reading in readings.values())
        good = sum(reading.account.error is None for reading in readings.values())
        self._total.text = "Your own measured driving"
        if entries:
            self._total.text = (
                f"{good:,} of {len(entries):,} files read: {total.trips:,} trips, "
                f"{total.km:,.1f} km kept, {total.lost_km:,.1f} km dropped"
            )
        self._welcome.visible = not entries
        self._table.visible = self._remove.visible = bool(entries)
        self._notices.text = "\n".join(f"{k}: {some_of(v)}." for k, v in logs.notices.items())
        self._questions.refresh()
        self._table.refresh(self._ticket)

    async def _choose(self, ticket: int) -> None:
        self._ticket = ticket
        self._table.refresh(ticket)
        await self._chosen.refresh(ticket)
        widgets.bring_into_view(self._chosen)

    async def _remove_all(self) -> None:
        with self, ui.dialog(value=True) as dialog, ui.card():
            ui.label("Remove all files and their answers from the app? Your originals stay.")
            with widgets.row().classes("justify-end"):
                ui.button("Keep", on_click=dialog.close).props("flat")
                ui.button("Remove", on_click=lambda: dialog.submit(True))
        if await dialog:
            self._logs.notices = {}
            self._logs.remove(self._logs.entries)

    def _edited(self) -> None:
        self._work.fit_texts = dict(self._form.texts)
        self._status.dismiss()

    async def _fit(self) -> None:
        try:
            options, logged = fit_options(self._form.texts), logged_vehicle(self._form.texts)
        except EntryError as error:
            self._form.mark(error.messages)
            self._status.fail(error)
            return

        def wait(progress: Progress) -> bool:
            self._logs.wait(progress)
            return True

        self._logs.use_rules(self._form.texts["rules"].strip() or None)
        if await self._job.run("Fit waits for the files to be uploaded and read", wait):
            origin = await self._job.run("Fitting", lambda p: Origin.fitted(self._logs, options, p))
            if origin is not None:
                await self._use(replace(origin, logged_vehicle=logged))
