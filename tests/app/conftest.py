import os
import shutil
import socket
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright
from support import missing

expect.set_options(timeout=45_000)  # the first cycle may wait for compilation


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("app")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "pydcg", "app", "--no-browser", "--port", str(port)]
    # NiceGUI changes its ways when it finds pytest's variable.
    environment = {k: v for k, v in os.environ.items() if k != "PYTEST_CURRENT_TEST"}
    with subprocess.Popen(
        [*command, "--folder", home / "tpms"], cwd=home, env=environment
    ) as process:
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0 or process.poll() is not None:
                    break
            time.sleep(0.1)
        yield SimpleNamespace(port=port, url=f"http://127.0.0.1:{port}/", home=home)
        process.terminate()


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or missing("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def open_tab(server, browser):
    """Opens the app in a tab of one window. No tab may ask for anything from elsewhere."""
    context = browser.new_context(viewport={"width": 1366, "height": 800})
    requests, errors = [], []
    context.on("request", lambda request: requests.append(request.url))
    context.on("weberror", lambda error: errors.append(error.error))

    def open_tab():
        page = context.new_page()
        page.goto(server.url)
        expect(page.get_by_alt_text("Speed")).to_be_visible()
        return page

    yield open_tab
    context.close()
    assert [url for url in requests if not url.startswith((server.url, "data:", "blob:"))] == []
    assert errors == []
