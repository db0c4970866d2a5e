"""The page of one browser tab: two views, and the address that leads back to them."""

import json
from pathlib import Path

from nicegui import events, ui

from pydcg.api.pictures import BLUE
from pydcg.app.cycles.view import CyclesView
from pydcg.app.measured.view import MeasuredView
from pydcg.app.status import Status
from pydcg.app.workbench.origin import Origin
from pydcg.app.workbench.work import Address, Work

_CYCLES, _MEASURED = "cycles", "measured"
_REPORT_MOVES = (
    "<script>addEventListener('popstate', () => emitEvent('moved', location.search))</script>"
)


class Page:
    """New cycles and a change of view are steps in the browser's history."""

    def __init__(self, work: Work, address: Address) -> None:
        self._work, self._address = work, address
        ui.colors(primary=BLUE)
        ui.add_css(Path(__file__).with_name("style.css"))
        ui.add_head_html(_REPORT_MOVES)
        with ui.header(fixed=False, wrap=False).classes("items-center py-0 px-4 gap-x-6"):
            ui.label("pydcg").classes("text-xl font-bold")
            with ui.tabs().props("no-caps shrink") as self._views:
                ui.tab(_CYCLES, "Cycles")
                ui.tab(_MEASURED, "Measured driving")
            ui.label("Driving cycles from measured trips").classes("ml-auto max-md:hidden")
        self._views.value = _view_of(address)
        status = Status()
        self._cycles = CyclesView(work, status, self._record, self._show_measured)
        self._cycles.bind_visibility_from(self._views, "value", value=_CYCLES)
        measured = MeasuredView(work, status, self._use, self._show_measured)
        measured.bind_visibility_from(self._views, "value", value=_MEASURED)
        self._cycles.prepare(address)
        self._views.on_value_change(lambda: self._record()).on("click", status.dismiss, [])
        ui.on("moved", self._go_back)
        ui.timer(0, self._start, once=True)

    async def _start(self) -> None:
        self._record()
        await self._cycles.restore()

    async def _go_back(self, event: events.GenericEventArguments) -> None:
        self._address = Address.of(str(event.args))
        self._cycles.prepare(self._address)
        self._views.value = _view_of(self._address)
        await self._cycles.restore()

    def _show_measured(self) -> None:
        self._views.value = _MEASURED

    async def _use(self, origin: Origin) -> None:
        self._views.value = _CYCLES
        await self._cycles.use(self._work.add_fit(origin))

    def _record(self, is_step: bool = False) -> None:
        view = _MEASURED if self._views.value == _MEASURED else ""
        old, new = self._address, self._cycles.address()._replace(view=view, work=self._work.key)
        is_step = new.view != old.view or (is_step and new.settings != old.settings)
        self._address = new
        move = "pushState" if is_step else "replaceState"
        self._views.client.run_javascript(f"history.{move}(null, '', {json.dumps(str(new))})")


def _view_of(address: Address) -> str:
    return _MEASURED if address.view == _MEASURED else _CYCLES
