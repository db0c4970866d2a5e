"""Pictures of each view of a running app: python scripts/screenshots.py URL FOLDER"""

import shutil
import sys

from playwright.sync_api import sync_playwright

if __name__ == "__main__":
    url, folder = sys.argv[1:]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for device, (width, height) in {"laptop": (1366, 740), "tablet": (820, 1000)}.items():
            page = browser.new_page(viewport={"width": width, "height": height})
            page.goto(url)
            page.get_by_alt_text("Speed").wait_for()
            page.get_by_label("Seed").fill("4")
            page.get_by_role("button", name="Generate").click()
            for tab in page.get_by_role("tab").filter(visible=True).all():
                tab.click()
                page.wait_for_timeout(1200)
                page.screenshot(path=f"{folder}/{device}_{tab.inner_text().lower()}.png")
            page.get_by_role("button", name="From files").click()
            page.wait_for_timeout(600)
            page.screenshot(path=f"{folder}/{device}_upload.png")
