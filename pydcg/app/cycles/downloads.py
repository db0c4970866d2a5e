"""The menu of downloads."""

from functools import partial

from nicegui import ui

from pydcg.app import widgets
from pydcg.app.forms.form import Form
from pydcg.app.status import Job, Status
from pydcg.app.workbench.downloads import DOWNLOADS, EXPORT_FIELDS, packed
from pydcg.app.workbench.entries import EntryError, read_entries
from pydcg.app.workbench.result import Result


class DownloadMenu(ui.dropdown_button):
    """A row for each format, with its units and a button for each suffix."""

    def __init__(self, status: Status) -> None:
        super().__init__("Download", icon="download")
        self._result: Result | None = None
        self._form = Form(on_submit=dict)
        self._job = Job(status, self._form.point_to)
        self._rows: dict[str, ui.row] = {}
        self.props("outline no-caps no-wrap dense padding='4px 10px' content-class=downloads")
        self.props("transition-duration=0")
        with self, ui.column().classes("gap-0 px-3 py-2 w-[min(27rem,85vw)]"):
            for kind, download in DOWNLOADS.items():
                if kind == "energy":  # The fields apply to the formats above them.
                    with ui.element().classes("w-full my-2"):
                        self._form.add_all(EXPORT_FIELDS)
                with widgets.row().classes("gap-x-1 hover:bg-slate-50") as self._rows[kind]:
                    with ui.row(align_items="baseline").classes("grow gap-x-2 gap-y-0"):
                        ui.label(download.title).classes("font-medium")
                        widgets.caption(download.content).classes("text-xs")
                    for suffix in download.suffixes:
                        button = ui.button(suffix, on_click=partial(self._download, kind, suffix))
                        button.props("flat dense").classes("shrink-0")
                        button.props["aria-label"] = f"{download.title} {suffix}"
        self._form.suggest({"ts": "as generated"})

    def offer(self, result: Result) -> None:
        """List what this result can be downloaded as."""
        self._result, has_days = result, result.battery is not None
        for kind, row in self._rows.items():
            row.visible = has_days or not DOWNLOADS[kind].needs_days
        self._form.show_only({"ts", "per"} if has_days else {"ts"})
        if not has_days:
            self._form.fill({"ts": self._form.texts["ts"]})

    async def _download(self, kind: str, suffix: str) -> None:
        try:
            options = read_entries(EXPORT_FIELDS, self._form.texts)
        except EntryError as error:
            self._form.mark(error.messages)
            return
        self.run_method("hide")  # The method `close` misses a menu that has only just opened.
        if self._result is not None:
            write = partial(packed, self._result, kind, suffix, options)
            if file := await self._job.run("Writing the download", write):
                ui.download.content(file.content, file.name)
                if file.notes:
                    ui.notify(
                        widgets.lines(file.notes), type="warning", close_button=True, timeout=0
                    )
