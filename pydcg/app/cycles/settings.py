"""The form that asks for cycles: first their purpose, and then only what applies."""

from collections.abc import Callable
from typing import Any

from nicegui import ui

from pydcg._core.errors import Error
from pydcg._core.options import Option, options_of
from pydcg.api.arguments import DEFAULT_TPM
from pydcg.api.generating import Vehicle
from pydcg.api.workbench.entries import Texts, text_of
from pydcg.api.workbench.origin import Origin
from pydcg.api.workbench.purposes import FIELDS, PURPOSE, PURPOSES, fields_for
from pydcg.app import widgets
from pydcg.app.form import Form
from pydcg.app.work import Work

_TPM = Option(
    "The model of the measured driving that cycles are made from: a transition probability matrix.",
    default=DEFAULT_TPM,
)
_IN_SIGHT = ("", "Length")
_WHEN_EMPTY = {"seed": "a new one", "duration": "as the trips", "distance": "as the trips"}


class Settings(ui.card):
    """`form.texts` holds the entries, and the TPM's key under `tpm`."""

    def __init__(
        self,
        work: Work,
        *,
        on_edit: Callable[[], Any],
        on_generate: Callable[[], Any],
        on_save: Callable[[], Any],
        on_own_logs: Callable[[], Any],
    ) -> None:
        super().__init__()
        self._work = work
        self.form = Form(on_generate, on_edit)
        with self.props("flat bordered").classes("side"):
            widgets.heading("What are the cycles for?")
            titles = {key: purpose.title for key, purpose in PURPOSES.items()}
            self.form.adopt("purpose", PURPOSE, ui.radio(titles).props("dense size=sm"))
            self._purpose = widgets.caption().classes("text-xs")
            widgets.heading("From which driving?")
            with ui.select([], label="TPM").classes("w-full") as self._choice:
                widgets.help_above(_TPM.help)
            self.form.adopt("tpm", _TPM, self._choice)
            with widgets.row().classes("-mt-1"):
                self._facts = widgets.caption().classes("text-xs grow")
                self._own = ui.button("Use your logs", on_click=on_own_logs)
                self._save = ui.button("Save TPM", on_click=on_save)
                for button in (self._own, self._save):
                    button.props("flat dense").classes("shrink-0")
            self.form.add_all({k: v for k, v in FIELDS.items() if k != "purpose"}, _IN_SIGHT)
            with ui.element().classes("action"):
                ui.button("Generate", icon="play_arrow", on_click=on_generate).classes("w-full")
        self.form.suggest(_WHEN_EMPTY)

    def fill(self, texts: Texts) -> None:
        """Show these entries, with the TPMs that there are now."""
        texts = dict(texts)  # new options can edit the form
        self._choice.set_options(self._work.labels(texts.get("tpm", "")))
        self.form.fill(texts)

    def origin(self) -> Origin | None:
        """The chosen TPM, unless it cannot be had."""
        try:
            return self._work.origin(self.form.texts["tpm"])
        except Error:
            return None

    def refresh(self) -> None:
        """Show what applies to the purpose and the TPM."""
        texts, origin = self.form.texts, self.origin()
        self.form.show_only({"tpm", *fields_for(texts, origin.tpm if origin else None)})
        self._purpose.text = PURPOSES[texts["purpose"]].help if texts["purpose"] in PURPOSES else ""
        self._save.visible = texts["tpm"] in self._work.fits
        self._own.visible = not self._save.visible
        self._facts.text = f"Trips: {origin.tpm.summary()['Trips']}" if origin else ""
        car = origin.tpm.vehicle if origin else Vehicle()
        shown = {name: text_of(getattr(car, name)) for name in options_of(Vehicle)}
        shown["road_load"] = shown["road_load"] or "from the coefficients"
        self.form.suggest({name: text or "no limit" for name, text in shown.items()})
