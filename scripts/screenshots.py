"""Pictures of each view of a running app: python scripts/screenshots.py URL FOLDER LOGS ROAD

LOGS is a folder of dated logs with a fuel rate or an air flow, and ROAD is a road's file. Names of
windows may follow, to take only those. docs/app.png is laptop_days_of_use.png.
"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from browsing import GROUP_OF, User

WINDOWS = {"laptop": (1366, 820), "phone": (390, 844)}
PURPOSES = ("The whole fleet", "A percentile", "One representative cycle", "A road", "Days of use")
PATIENCE = 120_000  # [ms]


class Photographer(User):
    def __init__(self, page, prefix):
        super().__init__(page)
        self.prefix = prefix

    def take(self, name):
        self.page.wait_for_timeout(300)
        expect(self.page.locator(".q-spinner")).to_have_count(0)
        self.page.mouse.move(0, 0)
        self.page.wait_for_timeout(300)
        path = f"{self.prefix}_{name.lower().replace(' ', '_')}.png"
        self.page.screenshot(path=path, full_page=self.prefix.endswith("phone"))

    def take_tab(self, name):
        self.tab(name)
        self.take(name)


def of_cycles(user, road):
    user.sees("Typical trips", "seed 4")
    user.take("typical")
    for tab in (*(tab for tab in GROUP_OF if tab not in ("Battery", "Fuel")), "Code"):
        user.take_tab(tab)
    for seed, purpose in enumerate(PURPOSES, 5):
        user.purpose(purpose)
        if purpose == "A road":
            user.sees("Add a leg")
            user.fill(Length=0)
            user.click("Generate")
            user.take("error")
            user.fill(Seed=seed)
            user.page.locator("input.road").set_input_files(road)
            user.sees(f"seed {seed}")
        else:
            user.generate(seed)
        user.take(purpose)
    user.unfold("Charging")
    user.take_tab("Battery")
    user.open_downloads()
    user.take("download")
    user.page.keyboard.press("Escape")


def of_measured_driving(user, logs):
    user.purpose("Typical trips")
    user.tab("Measured driving")
    user.take("no files")
    user.page.locator("input[webkitdirectory]").set_input_files(logs)
    user.picture("Before and after").wait_for()
    expect(user.text("Reading…")).to_be_hidden()
    user.unfold("Which trips")
    user.fill(From_hour=6, To_hour=20)
    user.take("files")
    user.click("Fit")
    user.click("Save TPM")
    user.take("save")
    user.page.keyboard.press("Escape")
    user.take_tab("Fuel")


if __name__ == "__main__":
    url, folder, logs, road, *windows = sys.argv[1:]
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for window in windows or WINDOWS:
            width, height = WINDOWS[window]
            page = browser.new_page(viewport={"width": width, "height": height})
            page.set_default_timeout(PATIENCE)
            page.goto(f"{url}?seed=4")
            user = Photographer(page, f"{folder}/{window}")
            of_cycles(user, road)
            of_measured_driving(user, logs)
