"""Joins the settings to their result, and says when the two no longer agree."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

from nicegui import ui

from pydcg._core.errors import Error
from pydcg._core.markup import some_of
from pydcg.app import widgets
from pydcg.app.cycles.results import Results
from pydcg.app.cycles.settings import Settings
from pydcg.app.status import Job, Status
from pydcg.app.workbench.entries import Texts
from pydcg.app.workbench.library import saving_in_words
from pydcg.app.workbench.purposes import call_of
from pydcg.app.workbench.result import Result
from pydcg.app.workbench.work import Address, Work

_OLDER_FILES = "Your files have changed since this TPM was fitted; fit again to use them."
_BEING_MADE = "The cycles are being made…"
_NO_CYCLES = "No cycles were made for these settings. Press Generate to make them."


class CyclesView(ui.element):
    """`on_move` is called whenever `address` may have changed, with whether that is a step."""

    def __init__(
        self,
        work: Work,
        status: Status,
        on_move: Callable[[bool], Any],
        on_own_logs: Callable[[], Any],
    ) -> None:
        super().__init__()
        self._work, self._status, self._on_move = work, status, on_move
        self._made_with: dict[str, str] = {}
        self._result: Result | None = None
        self._revision, self._runs_under_way = -1, 0
        with self.classes("view"):
            self._settings = Settings(
                work,
                status,
                on_edit=self._edited,
                on_generate=self._generate,
                on_save=self._ask_name,
                on_own_logs=on_own_logs,
            )
            with ui.column().classes("gap-3 min-w-0") as self._column:
                with widgets.row().classes("pl-3 pr-1 py-1 rounded bg-amber-100") as self._outdated:
                    ui.label("Out of date: these cycles are from other settings.").classes("grow")
                    ui.button("Undo changes", on_click=self._undo).props("flat dense")
                self._notes = widgets.message("amber")
                self._results = Results(status, lambda: on_move(False))
                self._instead = widgets.message("sky")
        self._form = self._settings.form
        self._job = Job(status, self._form.point_to)
        with ui.dialog() as self._saving, ui.card().classes("w-96"):
            ui.label("Save the TPM").classes("text-lg font-semibold")
            self._what_is_saved = widgets.caption()
            self._name = ui.input("Name").props("autofocus maxlength=60").classes("w-full")
            self._name.on("keydown.enter", self._save, [])
            ui.button("Save", on_click=self._save).classes("self-end")
        ui.timer(0.5, self._watch_files)

    def address(self) -> Address:
        """That of the cycles on show."""
        return Address(self._made_with, "", *self._results.place)

    def prepare(self, address: Address) -> None:
        """Fill the form for an address, with whatever was typed after its cycles were made."""
        work = self._work
        self._job.cancel()
        self._status.dismiss()
        is_known = address.settings == work.settings
        self._made_with, self._result = address.settings, work.result if is_known else None
        self._results.place = address.tab, address.cycle
        self._settings.fill(work.draft if is_known and work.draft else address.settings)
        self._refresh()

    async def restore(self) -> None:
        """Show the cycles of the address, and make them again if the record has others."""
        if self._result is not None:
            self._instead.text = ""
            await self._results.show(self._result)
            return
        self._results.clear_view()
        self._instead.text = _NO_CYCLES
        if unknown := [key for key in self._made_with if key not in self._form.texts]:
            self._status.fail(f"The address has unknown settings: {some_of(unknown)}.")
        else:
            await self._make(dict(self._form.texts), is_step=False)

    async def use(self, key: str) -> None:
        """Choose a TPM, and generate with it."""
        self._settings.fill(self._form.texts | {"tpm": key})
        self._edited()
        await self._generate()

    async def _generate(self) -> None:
        await self._make(dict(self._form.texts), is_step=True)

    async def _make(self, texts: Texts, is_step: bool) -> None:
        try:
            origin = self._work.origin(texts["tpm"])
            call_of(texts, origin.tpm)
        except Error as error:
            self._status.fail(self._form.point_to(error))
            return
        self._form.mark({})
        earlier, roads = self._result, self._work.roads.paths
        make = partial(Result.made, origin, texts, roads=roads, earlier=earlier)
        self._runs_under_way += 1
        self._instead.text = _BEING_MADE if earlier is None else ""
        result = await self._job.run("Generating", make)
        self._runs_under_way -= 1
        if result is None:
            if self._result is None and not self._runs_under_way:
                self._instead.text = _NO_CYCLES
            return
        if is_step:
            # A new purpose opens on its answer. Otherwise the user goes on with the same tab.
            is_same_purpose = earlier is not None and earlier.purpose == result.purpose
            self._results.place = self._results.place[0] if is_same_purpose else "", ""
            widgets.bring_into_view(self._column)
        await self._adopt(result, texts["tpm"], is_step)

    async def _adopt(self, result: Result, key: str, is_step: bool = False) -> None:
        self._result, self._made_with = result, {"tpm": key, **result.texts}
        self._instead.text = ""
        self._edited()
        self._on_move(is_step)
        await self._results.show(result)

    def _edited(self) -> None:
        work = self._work
        work.settings, work.result = self._made_with, self._result
        work.draft = dict(self._form.texts)
        self._status.dismiss()
        self._refresh()

    def _undo(self) -> None:
        seed = {} if self._form.texts["seed"] else {"seed": ""}
        self._settings.fill(self._made_with | seed)
        self._edited()

    def _refresh(self) -> None:
        self._settings.refresh()
        result, origin = self._result, self._settings.origin()
        asked = result.call_for(origin, self._form.texts) if result and origin else None
        is_outdated = result is not None and asked != result.call
        self._outdated.visible = is_outdated
        self._results.mark_outdated(is_outdated)
        notes = result.notes if result else []
        if result and self._work.logs.has_changed_since(result.origin.logs_state):
            notes.insert(0, _OLDER_FILES)
        self._notes.text = widgets.lines(notes)

    def _watch_files(self) -> None:
        if self.visible and self._revision != self._work.logs.revision:
            self._revision = self._work.logs.revision
            self._refresh()

    def _ask_name(self) -> None:
        if (origin := self._settings.origin()) is not None:
            self._name.value, self._name.error = origin.tpm.name, None
            self._what_is_saved.text = saving_in_words(origin)
            self._saving.open()

    async def _save(self) -> None:
        work, key, name = self._work, self._form.texts["tpm"], (self._name.value or "").strip()
        try:
            origin = work.origin(key)
            saved = await asyncio.to_thread(work.library.save, origin, name)
        except Error as error:
            self._name.error = str(error)
            return
        self._saving.close()
        ui.notify(f"Saved in {work.library.folder}")
        self._settings.fill(self._form.texts | {"tpm": saved})
        if self._result is not None and self._result.origin is origin:
            await self._adopt(self._result.of(work.origin(saved)), saved)
        else:
            self._edited()
