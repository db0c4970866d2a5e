"""The table with a row for each file."""

from collections.abc import Callable
from typing import Any

from nicegui import ui

from pydcg.app.workbench.logs.entry import LogEntry
from pydcg.app.workbench.logs.store import Logs

_NUMBERS = {"trips": "Trips", "kept": "Kept [km]", "dropped": "Dropped [km]"}
_COLUMNS = {"name": "File", "found": "Columns and units", **_NUMBERS, "remove": ""}
_ROWS_ON_A_PAGE = 50

# A removed file keeps its row. The second half of a double click is ignored, or it would undo that.
_ROW = f"""
<tr :class="{{'bg-sky-100': props.row.isChosen, removed: props.row.isRemoved}}" tabindex="0"
    @click="$parent.$emit('choose', props.row.id)"
    @keydown.enter.self="$parent.$emit('choose', props.row.id)">
  <td class="font-medium md:w-1/3">{{{{ props.row.name }}}}</td>
  <td :class="props.row.hasProblem ? 'text-red-800' : 'text-gray-600 !text-xs'">
    {{{{ props.row.found }}}}</td>
  {"".join(f'<td data-label="{v}">{{{{ props.row.{k} }}}}</td>' for k, v in _NUMBERS.items())}
  <td class="w-8"><q-btn flat round dense size="sm" :icon="props.row.isRemoved ? 'undo' : 'close'"
      :aria-label="(props.row.isRemoved ? 'Bring back ' : 'Remove ') + props.row.name"
      @click.stop="event => event.detail < 2
                   && $parent.$emit('remove', props.row.id, !props.row.isRemoved)" /></td>
</tr>
"""


class FileTable(ui.table):
    """Files with a problem come first."""

    def __init__(self, logs: Logs, on_choose: Callable[[int], Any]) -> None:
        columns = [
            {"name": k, "field": k, "label": v, "align": "right" if k in _NUMBERS else "left"}
            for k, v in _COLUMNS.items()
        ]
        super().__init__(rows=[], columns=columns, pagination=_ROWS_ON_A_PAGE)
        self._logs = logs
        self.props("flat dense wrap-cells").classes("files w-full").add_slot("body", _ROW)
        self.props["rows-per-page-options"] = [_ROWS_ON_A_PAGE]
        self.on("choose", lambda event: on_choose(event.args))
        self.on("remove", lambda event: logs.set_removed(*event.args))

    def refresh(self, chosen: int | None) -> None:
        """Show the files as they are now."""
        listed = sorted(self._logs.listed.items(), key=lambda pair: not pair[1].problem)
        self.rows = [
            {"id": ticket, "name": entry.name, "isChosen": ticket == chosen, **self._cells(entry)}
            for ticket, entry in listed
        ]
        self.props["hide-bottom"] = len(listed) <= _ROWS_ON_A_PAGE

    def _cells(self, entry: LogEntry) -> dict[str, Any]:
        if entry.is_removed:
            return {"found": "Removed. The arrow brings it back.", "isRemoved": True}
        reading = self._logs.reading_of(entry)
        if reading is None and not entry.is_cut_off:
            return {"found": "Reading…" if entry.digest else "Uploading…"}
        if reading is None or entry.problem:
            return {"found": entry.problem, "hasProblem": True}
        if reading.tpm is not None:
            return {"found": f"The TPM {reading.tpm.name}, of {len(reading.tpm.driving):,} trips"}
        if entry.offer.is_database:
            return {"found": "A database for raw CAN logs"}
        account = reading.account
        columns = (f"{role.replace('_', ' ')}: {text}" for role, text in account.columns.items())
        return {
            "found": "; ".join(columns) or "Trips with their velocity in km/h",
            "trips": account.trips,
            "kept": f"{account.km:,.1f}",
            "dropped": f"{account.lost_km:,.1f}",
        }
