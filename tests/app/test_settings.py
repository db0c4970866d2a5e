"""The form: what is typed is what is meant, and a result never passes for other settings."""

import re

import psutil
from browsing import User, running_app
from playwright.sync_api import expect
from support import same_cycles

import pydcg


def cycles_of(user):
    return pydcg.load_cycles(user.download("ExportedCycles .mat").path())


def test_entries_are_read_as_meant_or_refused_at_their_field(visit):
    user = visit("?n=1&tab=Code")
    user.generate(1, Duration="30:00")
    user.sees("Read as 1800 s")
    assert same_cycles(cycles_of(user), pydcg.generate("all", seed=1, duration=1800))
    user.generate(2, Duration="", Distance="12,5")
    earlier = pydcg.generate("all", seed=2, distance=12.5)
    assert same_cycles(cycles_of(user), earlier)

    user.fill(Number="ten", Distance="1,250")
    user.page.keyboard.press("Enter")
    expect(user.field("Number")).to_contain_text("Number must be a number, not 'ten'")
    expect(user.field("Distance")).to_contain_text("could mean 1250 or 1.25")
    user.click("Undo changes")
    expect(user.entry("Distance")).to_have_value("12,5")
    assert same_cycles(cycles_of(user), earlier)


def test_the_wheel_scrolls_and_errors_stay_in_view(visit):
    user = visit("?tab=Table")
    user.sees("Mean velocity while moving")
    user.fill(Number=10)
    user.entry("Number").hover()
    user.sees("The number of cycles.")
    user.page.mouse.wheel(0, 300)
    user.page.wait_for_function("scrollY + document.querySelector('.side').scrollTop > 0")
    expect(user.entry("Number")).to_have_value("10")

    user.unfold("Vehicle")
    user.fill(Recuperation_max_power="-1")
    user.unfold("Vehicle")
    user.page.mouse.wheel(0, 2000)
    user.click("Generate")
    expect(user.page.get_by_role("alert").first).to_be_in_viewport(ratio=1)
    expect(user.field("Recuperation max power").get_by_text("must be from 0")).to_be_in_viewport()


def test_a_change_marks_the_result_until_it_is_made_again(visit):
    user = visit()
    download = user.page.locator(".q-btn-dropdown")
    for change in (lambda: user.fill(Number=2), lambda: user.choose("TPM", "urban")):
        expect(user.text("Out of date")).to_be_hidden()
        change()
        user.sees("Out of date")
        expect(download).to_be_disabled()
        user.click("Generate")
        expect(download).to_be_enabled()
    assert pydcg.load_tpm(user.download("TPM .mat").path()).name == "urban"


def test_each_purpose_has_its_own_fields_and_a_link_gives_the_same_cycles(visit):
    user = visit("?n=2&limit=40&tab=Speed")
    labels = user.page.locator(".side .q-field__label").filter(visible=True)
    count, length, leg = ["Number", "Seed"], ["Duration", "Distance"], ["Speed limit", "Length"]
    for purpose, fields in {
        "The whole fleet": [*count, *length],
        "A percentile": ["Percentile", "Ranked by", *count, *length],
        "A road": ["Road", *leg, *leg, "Percentile", *count],
        "One representative cycle": ["Method", "Duration", "Seed"],
    }.items():
        user.purpose(purpose)
        expect(labels).to_have_text(["TPM", *fields])

    user.purpose("Typical trips")
    user.click("Next cycle")
    user.page.wait_for_url(re.compile("cycle=2"))
    seed = int(re.search(r"seed=(\d+)", user.page.url)[1])
    after_a_restart = re.sub(r"work=\w+", "work=gone", user.page.url.rpartition("/")[2])
    other = visit(after_a_restart)
    expect(other.entry("Cycle")).to_have_value("2")
    assert same_cycles(cycles_of(other), pydcg.generate("all", 2, seed, limit=40))
    other.generate(5, Number=4)
    user.sees("2 cycles")


def test_a_band_is_entered_in_a_row_and_drawn(visit):
    user = visit("?n=1&tab=Validation")
    user.unfold("Your own bands")
    user.choose("Quantity", "maxVelocity Highest velocity")
    user.fill(At_least="100-110")
    user.click("Generate")
    expect(user.page.locator(".rows:has(.band)")).to_contain_text(
        "Band 1: At least must be a number, not '100-110'."
    )
    user.generate(1, At_least="100,5", At_most=110)
    expected = pydcg.generate("all", 1, 1, bands={"maxVelocity": (100.5, 110)})
    assert same_cycles(cycles_of(user), expected)
    user.page.reload()
    expect(user.entry("At least")).to_have_value("100,5")
    expect(user.picture("Validation")).to_be_visible()


def test_a_short_duration_hints_at_minutes_and_cancel_leaves_no_blank_page(visit):
    user = visit("?purpose=fleet&n=5000", "The cycles are being made")
    user.click("Cancel")
    user.sees("No cycles were made for these settings. Press Generate")
    user.fill(Duration=30)
    expect(user.field("Duration")).to_contain_text("For minutes, write 30 min.")


def test_an_address_that_cannot_be_followed_says_so(visit):
    for query, message in {
        "?tpm=fit:123456&seed=1": "was not saved, and the app no longer has it",
        "?method=guess": "Unknown Method 'guess'",
        "?sede=1": "unknown settings: sede",
    }.items():
        user = visit(query, message)
        user.sees("No cycles were made for these settings")
        expect(user.text(", seed ")).to_be_hidden()


def test_cancel_stops_the_work(visit, server):
    user = visit("?seed=1&tab=Speed")
    user.unfold("Validation")
    user.choose("Method", "all")
    user.fill(Limit=0.1)
    for _ in range(6):
        user.click("Generate")
        user.click("Cancel")
        expect(user.button("Cancel")).to_be_hidden()
    user.click("Next cycle")
    second = pydcg.generate("all", 2, seed=1)[1]
    expect(user.figure("Distance")).to_have_text(f"{second.distance:.4g}")
    expect(user.picture("Speed")).to_be_visible()
    # Searches that ran on would keep a core busy for a minute.
    assert any(psutil.Process(server.pid).cpu_percent(0.3) < 10 for _ in range(10))


def test_messages_use_the_pages_labels(visit):
    user = visit("?purpose=representative&one_method=microtrip", "comes without its trips")
    expect(user.field("Method")).to_contain_text("comes without its trips")
    user.tab("Measured driving")
    user.unfold("The TPM")
    user.fill(Velocity_step=0)
    user.click("Fit")
    expect(user.field("Velocity step")).to_contain_text("Velocity step [km/h] must be")


def test_the_first_start_says_that_it_compiles(window, tmp_path):
    with running_app(tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "cache")) as server:
        user = User(window.new_page())
        user.page.goto(server.url)
        user.sees("pydcg is compiling its code")
        user.page.close()
        psutil.Process(server.pid).kill()  # or it would finish compiling first
