"""The choice of one cycle by its number, and that cycle at a glance."""

from collections.abc import Awaitable, Callable, Sequence

from nicegui import ui

from pydcg._core.markup import shown
from pydcg.api.generating import Cycle
from pydcg.app import widgets


class CyclePicker(ui.element):
    """`index` counts from 0. `on_pick` is called when the user has changed it."""

    def __init__(self, on_pick: Callable[[], Awaitable[None]]) -> None:
        super().__init__()
        self.index = 0
        self._on_pick = on_pick
        self._cycles: Sequence[Cycle] = ()
        with self.classes("picker"):
            with ui.row(wrap=False, align_items="center").classes("gap-1") as self._choice:
                previous = widgets.icon_button("chevron_left", "Previous cycle")
                self._number = ui.input("Cycle").props("inputmode=numeric").classes("w-32")
                following = widgets.icon_button("chevron_right", "Next cycle")
            self._figures = ui.element().classes("grow grid grid-cols-3 md:grid-cols-6 gap-2")
        previous.on_click(lambda: self._pick(self.index - 1))
        following.on_click(lambda: self._pick(self.index + 1))
        self._number.on("keydown.enter", self._typed, []).on("blur", self._typed, [])

    def show(self, cycles: Sequence[Cycle], noun: str) -> None:
        """Choose among these cycles, at the present index if they have it."""
        self._cycles, self._number.label = cycles, noun.capitalize()
        self._number.props["suffix"] = f"of {len(cycles):,}"
        self._choice.visible = len(cycles) > 1
        self._go_to(self.index)

    def _go_to(self, index: int) -> None:
        self.index = index % len(self._cycles)
        self._number.value, self._number.error = str(self.index + 1), None
        with self._figures.clear():
            for label, value in self._cycles[self.index].summary().items():
                widgets.tile(label, shown(value))

    async def _pick(self, index: int) -> None:
        self._go_to(index)
        await self._on_pick()

    async def _typed(self) -> None:
        text, count = (self._number.value or "").strip(), len(self._cycles)
        if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= count):
            self._number.error = f"From 1 to {count}"
        elif int(text) - 1 != self.index or self._number.error:
            await self._pick(int(text) - 1)
