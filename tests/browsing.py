"""A running app, and what a user does on its page. The browser tests and the benchmark use it."""

import contextlib
import os
import re
import socket
import subprocess
import sys
import time
from types import SimpleNamespace

from playwright.sync_api import expect

GROUPS = {
    "Each cycle": ("Speed", "Together", "Standards", "Checks"),
    "Sizing": ("Energy", "Loads", "Battery", "Fuel"),
    "Likeness": ("Fidelity", "SAFD"),
    "Diagnostics": ("Validation", "Table", "Clusters", "Regression", "Coverage"),
}
GROUP_OF = {tab: group for group, tabs in GROUPS.items() for tab in tabs}


@contextlib.contextmanager
def running_app(home, **variables):
    """Saved TPMs go to home/tpms, uploads to home/tmp, and what it prints to home/log.txt."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (home / "tmp").mkdir()
    command = [sys.executable, "-m", "pydcg", "app", "--no-browser", "--port", str(port)]
    command += ["--folder", home / "tpms"]
    # NiceGUI changes its ways when it finds pytest's variable.
    environment = {k: v for k, v in os.environ.items() if k != "PYTEST_CURRENT_TEST"}
    environment |= {"TMPDIR": str(home / "tmp"), **variables}
    with (
        (home / "log.txt").open("w") as log,
        subprocess.Popen(command, cwd=home, env=environment, stdout=log, stderr=log) as process,
    ):
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0 or process.poll() is not None:
                    break
            time.sleep(0.1)
        try:
            url = f"http://127.0.0.1:{port}/"
            yield SimpleNamespace(port=port, url=url, home=home, pid=process.pid)
        finally:
            process.terminate()


class User:
    """Finds everything by the words on the page."""

    def __init__(self, page):
        self.page = page

    def text(self, text):
        return self.page.get_by_text(text).filter(visible=True).first

    def sees(self, *texts):
        for text in texts:
            expect(self.text(text)).to_be_visible()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, name):
        self.button(name).click()

    def field(self, label):
        fields = self.page.locator(".q-field").filter(visible=True)
        return fields.filter(has=self.page.get_by_text(label, exact=True)).first

    def entry(self, label):
        return self.field(label).locator("input")

    def fill(self, **texts):
        for label, text in texts.items():
            self.entry(label.replace("_", " ")).fill(str(text))

    def choose(self, label, option):
        self.field(label).click()
        self.page.get_by_role("option", name=option).first.click()

    def unfold(self, topic):
        self.page.locator(".fold").get_by_text(topic, exact=True).click()

    def purpose(self, title):
        radio = self.page.get_by_role("radio", name=title)
        radio.click()
        expect(radio).to_be_checked()

    def tab(self, name):
        """Opens the tab's group first, where it has one."""
        for title in dict.fromkeys([GROUP_OF.get(name, name), name]):
            self.page.get_by_role("tab", name=title, exact=True).click()

    def figure(self, label):
        """The number in one of the tiles."""
        return self.page.locator(".tile", has_text=label).filter(visible=True).locator(".value")

    def answer(self, files, choice):
        question = self.page.locator(".question", has_text=files)
        question.get_by_role("button", name=choice).click()

    def picture(self, name):
        return self.page.get_by_role("img", name=name)

    def row(self, name):
        return self.page.get_by_role("row", name=name)

    def generate(self, seed, **texts):
        """A seed that is new on the page shows when the cycles are there."""
        self.fill(**texts, Seed=seed)
        self.click("Generate")
        self.sees(re.compile(f"seed {seed}$"))

    def add(self, files):
        self.page.locator("input[multiple]").set_input_files(files)

    def drop(self, *paths):
        """As from the desktop, which a page's own events cannot imitate."""
        session = self.page.context.new_cdp_session(self.page)
        data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            session.send(
                "Input.dispatchDragEvent", {"type": kind, "x": 200, "y": 200, "data": data}
            )

    def fit(self, name):
        self.click("Fit")
        self.sees(f"TPM {name}, seed")

    def open_downloads(self):
        self.page.locator(".q-btn-dropdown").click()

    def download(self, choice):
        self.open_downloads()
        with self.page.expect_download() as started:
            self.click(choice)
        expect(self.button(choice)).to_be_hidden()
        return started.value

    def code(self, language="python"):
        self.tab("Code")
        return self.page.locator(f".code.{language}").inner_text()
