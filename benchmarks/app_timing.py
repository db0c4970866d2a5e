"""The app's time from a click to its answer, at the usual size and at ten times that.

`interfaces.py` takes its column from here. By itself: python benchmarks/app_timing.py [1] [10]
"""

import contextlib
import re
import shutil
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from browsing import User, running_app


def app_times(sizes=(1, 10)):
    """Seconds, and the server's peak megabytes so far. It reads `logs1` and `logs10`."""
    cells = {}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for n in sizes:
            with tempfile.TemporaryDirectory() as home, running_app(Path(home)) as server:
                page = browser.new_page()
                page.set_default_timeout(120_000)
                page.goto(server.url)
                cells |= _one_size(User(page), server.pid, n)
    return cells


def _one_size(user, pid, n):
    cells = {}

    @contextlib.contextmanager
    def timing(name, answer):
        start = time.perf_counter()
        yield
        answer.wait_for()
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]
        cells[name] = f"{time.perf_counter() - start:.2f} s, {int(peak) >> 10}"

    answer = user.page.locator(".answer")

    def generate(name, **fields):
        """Until the answer with its figures is on the page."""
        user.tab("Answer")
        answer.wait_for()
        user.fill(**fields, Seed=len(cells))
        with timing(name, answer):
            user.click("Generate")
            user.text(re.compile(f"seed {len(cells)}$")).wait_for()

    def look_at(tab, name):
        with timing(name, user.picture(tab)):
            user.tab(tab)

    user.picture("Speed").wait_for()
    user.purpose("A road")
    generate(f"{n}0 drives over a road", Number=10 * n)
    user.choose("Road", "An RDE trip")
    generate(f"{n} RDE", Number=n)
    user.purpose("The whole fleet")
    generate(f"{n}00 fleet cycles", Number=100 * n)
    look_at("Loads", f"loads of {n}00 cycles")
    user.purpose("A percentile")
    generate(f"{n}0 percentile cycles", Number=10 * n)
    user.purpose("Days of use")
    generate(f"{n}0 vehicle-weeks", Vehicles=10 * n, Days=7)
    user.fill(Capacity=20)
    with timing(f"another battery on {n}0 vehicle-weeks", user.text("Days covered by 20 kWh")):
        user.click("Generate")
    user.purpose("Typical trips")
    user.choose("TPM", "medium")
    generate(f"generate {n}00 cycles", Number=100 * n)
    for tab in ("Fidelity", "SAFD", "Standards", "Together", "Speed"):
        look_at(tab, f"{tab} tab of {n}00 cycles")
    with timing(f"reload with {n}00 cycles", user.picture("Speed")):
        user.page.reload()
    user.generate(999, Number=10 * n)
    for name, choice in (("export", "Spreadsheet .xlsx"), ("report on", "Report .html")):
        user.open_downloads()
        with timing(f"{name} {n}0 cycles", user.picture("Speed")), user.page.expect_download():
            user.click(choice)
    with timing(f"energy of {n}0 cycles", user.text("recoverable")):
        user.tab("Energy")

    user.tab("Answer")
    user.fill(Number=1)
    with timing(f"upload and read {n}00 logs", user.text(f"{100 * n:,} of {100 * n:,} files read")):
        user.drop(Path(f"logs{n}").absolute())
    with timing(f"fit {n}00 logs", user.text(f"TPM logs{n}, seed")):
        user.click("Fit")
    look_at("Fuel", f"fuel of {n}00 logs")
    look_at("Fidelity", f"Fidelity tab against {n}00 logs")
    user.purpose("One representative cycle")
    generate(f"represent {n}00 logs")
    user.choose("Method", "microtrip")
    generate(f"micro-trips of {n}00 logs")
    return cells


if __name__ == "__main__":
    from interfaces import write_inputs

    sizes = [int(size) for size in sys.argv[1:]] or [1, 10]
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for size in sizes:
            write_inputs(size)
        for feature, cell in app_times(sizes).items():
            print(f"| {feature} | {cell} |")
