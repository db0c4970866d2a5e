"""The places where files are dropped, and the routes that receive them.

Logs are named before they are sent, so that none can go missing.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, HTTPException, Request
from nicegui import ui
from starlette.datastructures import FormData, UploadFile
from starlette.requests import ClientDisconnect

from pydcg._core.errors import Error, FileError
from pydcg.app.workbench.logs.entry import Offer
from pydcg.app.workbench.logs.store import Logs
from pydcg.app.workbench.work import Work, Works

_PREFIX = "/files"


class DropZone(ui.element, component="drop_zone.js"):
    """Buttons for files and for a folder. Either can also be dropped anywhere on the page."""

    def __init__(
        self, work: Work, on_start: Callable[[], Any], on_failure: Callable[[str], Any]
    ) -> None:
        super().__init__()
        self.props["url"] = f"{_PREFIX}/{work.key}"
        self.on("started", on_start, [])
        self.on("failed", lambda event: on_failure(str(event.args)))


class RoadZone(ui.element, component="road_zone.js"):
    """A button for a road's file. While it is in sight, one file dropped anywhere is the road."""

    def __init__(
        self, work: Work, on_road: Callable[[str], Any], on_failure: Callable[[str], Any]
    ) -> None:
        super().__init__()
        self.props["url"] = f"{_PREFIX}/{work.key}/road"
        self.on("added", lambda event: on_road(str(event.args)))
        self.on("failed", lambda event: on_failure(str(event.args)))


def routes(works: Works) -> APIRouter:
    """What a `DropZone` and a `RoadZone` call."""
    router = APIRouter(prefix=_PREFIX + "/{work}")

    def work_of(key: str) -> Work:
        if (work := works.get(key)) is None:
            raise HTTPException(404, "The app has been restarted; reload the page.")
        return work

    @router.post("/offer")
    def offer(work: str, offers: list[Offer]) -> list[int | None]:
        try:
            return work_of(work).logs.expect(offers)
        except Error as error:
            raise HTTPException(413, str(error)) from error

    @router.post("/send")
    async def send(work: str, request: Request) -> None:
        logs = work_of(work).logs
        with suppress(ClientDisconnect):  # the browser then reports the end
            async with request.form() as form:
                await asyncio.to_thread(_store, logs, form)

    @router.post("/end")
    def end(work: str, tickets: list[int]) -> None:
        work_of(work).logs.give_up(tickets)

    @router.post("/road")
    async def road(work: str, name: str, request: Request) -> str:
        try:
            return await asyncio.to_thread(work_of(work).roads.add, name, await request.body())
        except Error as error:
            raise HTTPException(507, str(error)) from error

    return router


def _store(logs: Logs, form: FormData) -> None:
    for ticket, file in form.items():
        if ticket.isdecimal() and isinstance(file, UploadFile):
            with suppress(FileError):  # The file then shows as one that has not arrived.
                logs.store(int(ticket), file.file)
