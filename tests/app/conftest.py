import shutil

import pandas as pd
import pytest
from browsing import User, running_app
from playwright.sync_api import expect, sync_playwright
from support import missing

expect.set_options(timeout=60_000)  # the first cycle may wait for compilation


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with running_app(tmp_path_factory.mktemp("app")) as server:
        yield server
    assert "Traceback" not in (server.home / "log.txt").read_text()
    assert list((server.home / "tmp").iterdir()) == []


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or missing("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture(scope="module")
def window(browser):
    """One for many tests, so that its cache spares them loading the page's scripts."""
    context = browser.new_context(viewport={"width": 1366, "height": 625})
    context.set_default_timeout(60_000)
    return context


@pytest.fixture
def visit(server, window):
    """Opens the app in a new tab. No tab may ask for anything from elsewhere.

    By default it opens on the tab that is the quickest to draw.
    """
    requests, errors = [], []

    def visit(query="?n=1&tab=Code", shows=", seed "):
        user = User(window.new_page())
        user.page.on("request", lambda request: requests.append(request.url))
        user.page.on("pageerror", lambda error: errors.append(error))
        user.page.goto(server.url + query)
        user.sees(shows)
        return user

    yield visit
    for page in window.pages:
        page.close()
    assert [url for url in requests if not url.startswith((server.url, "data:", "blob:"))] == []
    assert errors == []


@pytest.fixture
def log(trips, tmp_path):
    """Writes one of the invented trips as a file, with a column for each header and factor."""

    def write(name, number=0, columns=None):
        trip, path = trips[number], tmp_path / name
        speeds = {k: trip.speed * x for k, x in (columns or {"speed [km/h]": 1}).items()}
        path.parent.mkdir(parents=True, exist_ok=True)
        pd.DataFrame({"time [s]": trip.time, **speeds}).to_csv(path, index=False)
        return path

    return write
