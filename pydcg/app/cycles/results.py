"""The panel that shows a result, one tab at a time."""

import asyncio
import threading
from collections.abc import Callable
from typing import Any

from nicegui import ui

from pydcg._core.errors import Error, collecting_warnings
from pydcg.app import widgets
from pydcg.app.cycles.downloads import DownloadMenu
from pydcg.app.cycles.parts import Part, note
from pydcg.app.cycles.picker import CyclePicker
from pydcg.app.cycles.tabs import GROUP_OF, GROUPS, TABS
from pydcg.app.status import Status
from pydcg.app.workbench.purposes import PURPOSES
from pydcg.app.workbench.result import Result

_FIRST_TAB = next(iter(TABS))
_TAB_BAR = "dense no-caps align=left active-color=primary outside-arrows mobile-arrows"


class Results(ui.card):
    """The title with the vehicle, the downloads, and the tabs in their groups."""

    def __init__(self, status: Status, on_move: Callable[[], Any]) -> None:
        super().__init__()
        self._on_move = on_move
        self._result: Result | None = None
        self._tab = _FIRST_TAB
        self._drawings, self._working = 0, threading.Lock()
        self._drawn: dict[str, list[Part]] = {}
        self.props("flat bordered").classes("w-full gap-2 pt-3 max-md:px-2").visible = False
        with self:
            with widgets.row():
                with ui.row(align_items="baseline").classes("grow gap-x-3 gap-y-0"):
                    self._title = ui.label().classes("text-lg font-semibold")
                    self._origin = widgets.caption()
                self._downloads = DownloadMenu(status).classes("shrink-0")
            self._vehicle = widgets.caption().classes("-mt-2")
            with ui.tabs(on_change=self._choose_group).props(_TAB_BAR) as self._groups:
                for group in GROUPS:
                    ui.tab(group).classes("px-3")
            self._groups.classes("groups w-full")
            with ui.tabs(on_change=self._choose_tab).props(_TAB_BAR) as self._tabs:
                self._headers = {name: ui.tab(name).classes("px-3") for name in TABS}
            self._tabs.classes("pills w-full").props("indicator-color=transparent")
            self._picker = CyclePicker(self._draw)
            self._view = ui.column().classes("w-full gap-2 min-h-64")

    @property
    def place(self) -> tuple[str, str]:
        """The tab and the cycle's number as an address holds them. Each is empty for the first."""
        index = self._picker.index
        return "" if self._tab == _FIRST_TAB else self._tab, str(index + 1) if index else ""

    @place.setter
    def place(self, place: tuple[str, str]) -> None:
        tab, number = place
        self._tab = tab if tab in TABS else _FIRST_TAB
        self._picker.index = max(int(number[:9]) - 1, 0) if number.isdecimal() else 0

    def clear_view(self) -> None:
        """Show nothing, until there is a result again."""
        self._result, self.visible = None, False

    def mark_outdated(self, is_outdated: bool) -> None:
        """An outdated result is pale, and cannot be downloaded."""
        self._downloads.enabled = not is_outdated
        for part in (self._picker, self._view):
            part.classes(**{"add" if is_outdated else "remove": "outdated"})

    async def show(self, result: Result) -> None:
        """Show a result, at the present `place`."""
        self._result, self._drawn, self.visible = result, {}, True
        purpose, count = PURPOSES[result.purpose], len(result.cycles)
        self._title.text = purpose.title
        self._origin.text = (
            f"{count:,} {purpose.noun}{'s' * (count > 1)}. "
            f"TPM {result.origin.tpm.name}, seed {result.texts['seed']}"
        )
        self._vehicle.text = f"Vehicle: {result.vehicle_name}"
        self._downloads.offer(result)
        self._picker.show(result.cycles, purpose.noun)
        await self._open(self._tab if TABS[self._tab].applies(result) else _FIRST_TAB)

    async def _choose_group(self) -> None:
        if (group := str(self._groups.value)) != GROUP_OF[self._tab]:
            await self._open(next(iter(GROUPS[group])))

    async def _choose_tab(self) -> None:
        if self._tabs.value != self._tab:
            await self._open(str(self._tabs.value))

    async def _open(self, tab: str) -> None:
        if self._result is None:
            return
        self._tab, group = tab, GROUP_OF[tab]
        for name, header in self._headers.items():
            header.visible = name in GROUPS[group] and TABS[name].applies(self._result)
        self._groups.value, self._tabs.value = group, tab
        self._tabs.visible = len(GROUPS[group]) > 1
        self._picker.visible = TABS[tab].is_of_one_cycle
        await self._draw()

    async def _draw(self) -> None:
        """The old content goes at once, so that it never stands under the new title."""
        if (result := self._result) is None:
            return
        self._on_move()
        self._drawings += 1
        drawing, name, drawn = self._drawings, self._tab, self._drawn
        tab, cycle = TABS[name], result.cycles[self._picker.index]

        def work_out() -> list[Part]:
            with self._working, collecting_warnings() as warnings:
                if drawing != self._drawings:  # The user has moved on.
                    return []
                try:
                    parts = list(tab.parts(result, cycle))
                except Error as error:
                    parts = [note(str(error))]
            parts.insert(0, note(*(one for one in warnings if one not in result.notes)))
            if not tab.is_of_one_cycle:
                drawn[name] = parts
            return parts

        with self._view.clear():
            ui.spinner(size="lg").classes("m-auto mt-24")
        content = drawn.get(name) or await asyncio.to_thread(work_out)
        if drawing == self._drawings:
            with self._view.clear():
                for part in content:
                    part()
