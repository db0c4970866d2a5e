"""The form that asks for cycles: first their purpose, and then only what applies."""

from collections.abc import Awaitable, Callable
from typing import Any

from nicegui import ui

from pydcg._core.errors import Error
from pydcg._core.options import Option, options_of
from pydcg.api.arguments import DEFAULT_TPM
from pydcg.api.generating import Vehicle
from pydcg.api.tpms import BUILTIN
from pydcg.app import widgets
from pydcg.app.forms.form import Form
from pydcg.app.status import Status
from pydcg.app.uploads.zones import RoadZone
from pydcg.app.workbench.entries import Texts, text_of
from pydcg.app.workbench.fields import FIELDS, FILE, LEGS, RDE
from pydcg.app.workbench.origin import Origin
from pydcg.app.workbench.purposes import PURPOSE, PURPOSES, default_count, fields_for, purpose_of
from pydcg.app.workbench.work import Work

_TPM = Option(
    "The model of the measured driving that cycles are made from: a transition probability matrix.",
    name="tpm",
    default=DEFAULT_TPM,
)
_BUILTIN_WITH_DAYS = "days"
_TOPICS_IN_SIGHT = ("", "Length")
_WHEN_EMPTY = {
    "seed": "a new one",
    "duration": "as the trips",
    "distance": "as the trips",
    "capacity": "as needed",
    "drive_percentile": "any drive",
}


class Settings(ui.card):
    """`form.texts` holds the entries, and the TPM's key under `tpm`."""

    def __init__(
        self,
        work: Work,
        status: Status,
        *,
        on_edit: Callable[[], Any],
        on_generate: Callable[[], Awaitable[None]],
        on_save: Callable[[], Any],
        on_own_logs: Callable[[], Any],
    ) -> None:
        super().__init__()
        self._work, self._status = work, status
        self._on_edit, self._on_generate = on_edit, on_generate
        self._purpose = ""
        self.form = Form(on_generate, self._edited)
        with self.props("flat bordered").classes("side"):
            widgets.heading("What are the cycles for?")
            titles = {key: purpose.title for key, purpose in PURPOSES.items()}
            self.form.adopt("purpose", PURPOSE, ui.radio(titles).props("dense size=sm"))
            self._purpose_help = widgets.caption().classes("text-xs")
            widgets.heading("From which driving?")
            with ui.select([], label="TPM").classes("w-full") as self._tpms:
                widgets.help_above(_TPM.help)
            self.form.adopt("tpm", _TPM, self._tpms)
            with widgets.row().classes("-mt-1"):
                self._trips = widgets.caption().classes("text-xs grow")
                self._own = ui.button("Use your logs", on_click=on_own_logs)
                self._save = ui.button("Save TPM", on_click=on_save)
                for button in (self._own, self._save):
                    button.props("flat dense").classes("shrink-0")
            self.form.add_all(FIELDS, _TOPICS_IN_SIGHT, {"road": self._road_list})
            with ui.element().classes("action"):
                ui.button("Generate", icon="play_arrow", on_click=on_generate).classes("w-full")
        self.form.suggest(_WHEN_EMPTY)

    def fill(self, texts: Texts) -> None:
        """Show these entries, with the TPMs and the roads that there are now."""
        texts = dict(texts)  # Setting a list's choices can edit the form.
        self._purpose = ""
        self._tpms.set_options(self._work.labels(texts.get("tpm", "")))
        files = {FILE + name: name for name in self._work.roads.paths}
        self._roads.set_options({LEGS: "Legs that you enter", RDE: "An RDE trip", **files})
        self.form.fill(texts)
        self._purpose = purpose_of(texts)

    def origin(self) -> Origin | None:
        """The chosen TPM, unless it cannot be had."""
        try:
            return self._work.origin(self.form.texts["tpm"])
        except Error:
            return None

    def refresh(self) -> None:
        """Show what applies to the purpose and the TPM."""
        texts, origin = self.form.texts, self.origin()
        purpose = purpose_of(texts)
        self.form.show_only({"tpm", *fields_for(texts, origin.tpm if origin else None)})
        self._road_zone.visible = self._roads.visible
        self._purpose_help.text = PURPOSES[purpose].help
        self._save.visible = texts["tpm"] in self._work.fits
        self._own.visible = not self._save.visible
        self._trips.text = origin.trips_in_words() if origin else ""
        if origin is not None:
            self.form.suggest({"n": str(default_count(purpose, origin.tpm))})
        vehicle = origin.tpm.vehicle if origin else Vehicle()
        logged = {name: text_of(getattr(vehicle, name)) for name in options_of(Vehicle)}
        logged["road_load"] = logged["road_load"] or "from the coefficients"
        self.form.suggest({name: text or "no limit" for name, text in logged.items()})

    def _road_list(self) -> ui.select:
        self._road_zone = RoadZone(self._work, self._use_road, self._status.fail)
        self._road_zone.classes("col-span-full")
        self._roads = ui.select([], label="Road").classes("col-span-full")
        return self._roads

    async def _use_road(self, name: str) -> None:
        self.fill(self.form.texts | {"road": FILE + name})
        self._on_edit()
        await self._on_generate()

    def _edited(self) -> None:
        """Of the built-in TPMs only one holds days, so choosing that purpose chooses that TPM."""
        earlier, self._purpose = self._purpose, purpose_of(self.form.texts)
        is_new = earlier not in ("", self._purpose)
        if is_new and self._purpose == "days" and self.form.texts["tpm"] in BUILTIN:
            self._tpms.value = _BUILTIN_WITH_DAYS
        self._on_edit()
