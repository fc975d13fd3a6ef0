"""A review by keyboard alone, and the accessibility of its pages and of the feedback."""

import re
import subprocess

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.support.marks import table
from tests.support.servers import COMMAND, invoke


@pytest.fixture
def page(browser, out):
    with subprocess.Popen([*COMMAND, "review", out], stdout=subprocess.PIPE, text=True) as serving:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        try:
            page.goto(re.search(r"http\S+", serving.stdout.readline())[0])
            yield page
        finally:
            page.close()
            serving.terminate()


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_a_class_is_reviewed_by_keyboard_alone(page, out):
    press(page, "Enter")
    page.keyboard.type("20")
    page.keyboard.press("Tab")
    page.keyboard.type("Test before you hand in.")
    press(page, "Control+Enter")
    page.keyboard.press("Alt+1")
    press(page, "Enter")
    assert page.locator("#done").is_visible()
    assert [[*row.values()] for row in table(out / "decisions.csv")] == [
        ["104", "20", "Test before you hand in."],
        ["103", "50", "Test before you hand in."],
    ]


def test_enter_never_decides_a_student_who_has_just_appeared(page, out):
    page.click("text=Review the next student")
    page.wait_for_selector("#mark:focus")
    page.keyboard.type("80")
    press(page, "Enter")
    page.keyboard.press("Enter")
    assert page.locator("#too-soon").is_visible()
    assert page.locator(".saved").inner_text() == "Saved for Missing Semicolon: 80."
    assert len(table(out / "decisions.csv")) == 1
    page.wait_for_timeout(900)
    press(page, "Enter")
    assert len(table(out / "decisions.csv")) == 2


def test_the_pages_fit_and_axe_finds_nothing(page, out):
    feedback = next(out.glob("feedback/Tie*")).as_uri()
    for address in (page.url, f"{page.url}student?id=103", feedback, (out / "class.html").as_uri()):
        page.goto(address)
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            assert Axe().run(page).response["violations"] == [], address
        assert page.evaluate("document.documentElement.scrollWidth") <= 1366


def test_on_a_mac_option_types_its_character_in_the_comment(page):
    page.click("text=Review the next student")
    is_typed = page.locator("#comment").evaluate(
        """box => box.dispatchEvent(new KeyboardEvent(
            "keydown", {key: "@", code: "KeyL", altKey: true, bubbles: true, cancelable: true}))"""
    )
    assert is_typed


def test_ctrl_enter_saves_in_a_browser_without_request_submit(page):
    page.click("text=Review the next student")
    page.evaluate("delete HTMLFormElement.prototype.requestSubmit")
    page.fill("#mark", "9.5")
    page.press("#comment", "Control+Enter")
    assert "1 decided" in page.wait_for_selector("#progress[data-value='1']").inner_text()


def test_the_class_page_sorts_marks_as_numbers(page, out):
    (out / "decisions.csv").write_text("id,mark,comment\n101,9.5,\n102,9.25,\n103,10,\n")
    invoke("mark", "--out", out, "--update")
    page.goto((out / "class.html").as_uri())
    page.click("#decided thead button:text-is('Mark')")
    cells = page.locator("#decided td").all_inner_texts()
    assert [cell for cell in cells if cell in ("9.25", "9.5", "10")] == ["9.25", "9.5", "10"]
