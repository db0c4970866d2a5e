"""Joins the files, their questions and the form that fits a TPM on them."""

import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from nicegui import background_tasks, ui

from pydcg._core.errors import Error
from pydcg._core.markup import some_of
from pydcg._core.parallel import Progress
from pydcg.api.reading import Account
from pydcg.app import widgets
from pydcg.app.forms.form import Form
from pydcg.app.measured.chosen import ChosenFile
from pydcg.app.measured.files import FileTable
from pydcg.app.measured.questions import Questions
from pydcg.app.status import Job, Status
from pydcg.app.uploads.zones import DropZone
from pydcg.app.workbench.entries import EntryError, Rows, label_of
from pydcg.app.workbench.logs.fields import FIT_FIELDS, WEEKDAYS, FitSettings
from pydcg.app.workbench.logs.fitting import fitted, selection_in_words
from pydcg.app.workbench.origin import Origin
from pydcg.app.workbench.work import Work

_PAUSE_PER_ROW = 0.002  # Drawing a long table more often would slow the reading [s].
_PAUSE_IN_TYPING = 0.6  # After this long, the files are read again with the typed options [s].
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
        self._form = Form(self._fit, self._edited)
        self._job = Job(status, self._form.point_to)
        self._shown_revision, self._next_drawing = -1, 0.0
        self._edited_at: float | None = None
        self._ticket: int | None = None
        with self.classes("view"):
            with ui.card().classes("side"):
                DropZone(work, on_upload, status.fail).on("started", status.dismiss, [])
                makers = {"with_labels": self._label_list, "weekdays": _weekday_list}
                self._form.add_all(FIT_FIELDS, makers=makers)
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
                    self._selection = widgets.message("sky")
                    self._welcome = widgets.caption(_WELCOME).classes("max-w-xl")
                    self._table = FileTable(self._logs, self._choose)
                self._chosen = ChosenFile(self._logs, use)
        self._list_labels(work.fit_texts.get("with_labels", ""))
        self._form.fill(work.fit_texts)
        self._form.suggest({"name": "as the files"})
        ui.timer(0.2, self._watch)

    def _label_list(self) -> ui.select:
        self._labels = _list_of_several("with_labels", {})
        return self._labels

    def _list_labels(self, chosen: str) -> None:
        """Offer each label of the trips. A chosen one stays although no trip has it now."""
        counts = Counter(pair for trip in self._logs.trips() for pair in trip.labels.items())
        pairs = sorted({*counts, *((name, value) for name, value in Rows.cells(chosen))})
        options = {Rows.text([pair]): f"{pair[0]} {pair[1]} ({counts[pair]:,})" for pair in pairs}
        if options != self._labels.options:
            self._labels.set_options(options)

    def _watch(self) -> None:
        now = time.monotonic()
        if self._edited_at is not None and now > self._edited_at + _PAUSE_IN_TYPING:
            self._edited_at = None
            with suppress(EntryError):  # Fit reports it, when the user has finished.
                self._logs.use_options(FitSettings.of(self._form.texts).reading)
        if self._shown_revision == self._logs.revision:
            return
        if now > self._next_drawing or not self._logs.pending():
            self._shown_revision = self._logs.revision
            self._next_drawing = now + _PAUSE_PER_ROW * len(self._logs.entries)
            self._refresh()
            background_tasks.create(self._chosen.refresh(self._ticket))

    def _refresh(self) -> None:
        logs, entries, readings = self._logs, self._logs.entries, self._logs.readings()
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
        self._table.visible = self._remove.visible = bool(logs.listed)
        self._welcome.visible = not self._table.visible
        notices = (f"{reason}: {some_of(names)}." for reason, names in logs.notices.items())
        self._notices.text = widgets.lines(notices)
        self._questions.refresh()
        self._table.refresh(self._ticket)
        self._list_labels(self._form.texts["with_labels"])
        self._count_selected()

    def _count_selected(self) -> None:
        self._selection.text = ""
        with suppress(Error):
            if where := FitSettings.of(self._form.texts).where:
                self._selection.text = selection_in_words(self._logs, where)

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
            self._logs.forget(self._logs.listed)

    def _edited(self) -> None:
        self._work.fit_texts, self._edited_at = dict(self._form.texts), time.monotonic()
        self._status.dismiss()
        self._count_selected()

    async def _fit(self) -> None:
        try:
            settings = FitSettings.of(self._form.texts)
        except EntryError as error:
            self._status.fail(self._form.point_to(error))
            return

        def wait(progress: Progress) -> bool:
            self._logs.wait(progress)
            return True

        self._logs.use_options(settings.reading)
        if await self._job.run("Fit waits for the files to be uploaded and read", wait):
            origin = await self._job.run("Fitting", partial(fitted, self._logs, settings))
            if origin is not None:
                await self._use(origin)


def _weekday_list() -> ui.select:
    return _list_of_several("weekdays", {day: day for day in WEEKDAYS})


def _list_of_several(key: str, choices: dict[str, str]) -> ui.select:
    option = FIT_FIELDS[key]
    with ui.select(choices, label=label_of(option), multiple=True, clearable=True) as select:
        widgets.help_above(option.help)
    with select.add_slot("no-option"):
        widgets.caption(option.help).classes("p-3 max-w-xs")
    return select.classes("col-span-full")
