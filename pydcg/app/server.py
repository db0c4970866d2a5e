"""Starting the app, on loopback only."""

import contextlib
import socket
from pathlib import Path

from nicegui import app, ui
from starlette.requests import Request

from pydcg._core.errors import InputError
from pydcg.app.guard import Guard
from pydcg.app.page import Page
from pydcg.app.uploads import zones
from pydcg.app.workbench.library import Library
from pydcg.app.workbench.work import Address, Works

_HOST = "127.0.0.1"


def serve(port: int, folder: Path, open_browser: bool) -> None:
    """Serve the page until Ctrl-C."""
    try:
        socket.create_server((_HOST, port)).close()
    except OSError as error:
        raise InputError(f"Port {port} cannot be used; choose another with --port.") from error
    for field in (ui.select, ui.input):
        field.default_props(
            "outlined dense options-dense stack-label hide-bottom-space no-error-icon"
        )
    ui.button.default_props("no-caps unelevated no-wrap")
    ui.dropdown_button.default_props("no-caps no-wrap")
    ui.select.default_props("transition-duration=0")
    ui.card.default_props("flat bordered")
    works = Works(Library(folder))

    @ui.page("/")
    def page(request: Request) -> None:
        address = Address.of(request.url.query)
        work = works.open(address.work)
        ui.context.client.on_delete(lambda: works.leave(work))
        Page(work, address)

    app.include_router(zones.routes(works))
    app.on_shutdown(works.close)
    app.add_middleware(Guard, port=port)
    print(f"pydcg runs at http://{_HOST}:{port}/ and stops on Ctrl-C.", flush=True)
    with contextlib.suppress(KeyboardInterrupt):
        ui.run(
            host=_HOST,
            port=port,
            title="pydcg",
            favicon="🚗",
            reload=False,
            show=open_browser,
            show_welcome_message=False,
            reconnect_timeout=30,
        )
