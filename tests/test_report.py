"""The report in a real browser."""

import os
import shutil

import pytest

LABEL = "</script><b>'\"&amp;"


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not program:
        (pytest.fail if os.environ.get("ROSENBLATT_NEEDS_BROWSER") else pytest.skip)(
            "Chromium is not on PATH"
        )
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def report(browser, run, tmp_path):
    """Open a command's report on a phone-sized screen. It may log nothing, and fetch nothing but itself."""
    page, path, noise, requests = (
        browser.new_page(viewport={"width": 360, "height": 740}),
        tmp_path / "r.html",
        [],
        [],
    )
    page.on("console", noise.append)
    page.on("pageerror", noise.append)
    page.on("request", lambda request: requests.append(request.url))

    def open_report(*words):
        run(*words, "--report", path)
        page.clock.install()
        page.goto(path.as_uri())
        return page

    yield open_report
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator("img").count()
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0 && image.alt)")
    assert noise == [] and [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
    page.close()


def test_the_controls_replay_the_trace(report):
    page = report("trace", "AND", "--eta", "0.1")
    counter, line = page.locator("output"), page.locator(".border")
    assert counter.inner_text() == "0 / 24" and not line.get_attribute("d")
    page.keyboard.press("ArrowLeft")
    for _ in range(4):
        page.click(".forward")
    assert "-0.1 + 0 × 1 + 0 × 1 = -0.1" in page.inner_text(".working")
    assert page.inner_text("[aria-current]").split()[:4] == ["1", "4", "1", "1"]
    assert page.get_attribute(".ring", "transform") == page.locator(".dot").nth(3).get_attribute("transform")
    fourth = line.get_attribute("d")
    page.keyboard.press("ArrowRight")
    assert counter.inner_text() == "5 / 24" and line.get_attribute("d") not in ("", fourth)
    page.click(".back")
    assert line.get_attribute("d") == fourth

    page.fill("input", "20")
    page.keyboard.press("ArrowLeft")  # With the slider in focus, still one step.
    assert counter.inner_text() == "19 / 24"

    page.fill("input", "0")
    page.click(".play")
    page.clock.run_for(2000)
    page.get_by_text("Pause").click()
    paused = counter.inner_text()
    page.clock.run_for(5000)
    assert counter.inner_text() == paused != "0 / 24"
    page.click(".play")
    page.clock.run_for(30_000)
    assert "(-0.3, 0.2, 0.1)" in page.inner_text(".working") and page.inner_text(".play") == "Play"


@pytest.mark.parametrize("command", ["trace", "train"])
def test_labels_and_names_stay_text(report, tmp_path, command):
    cell = '"' + LABEL.replace('"', '""') + '"'
    (path := tmp_path / "rows.csv").write_text(
        f"{cell},v,w,y\n0.5,1,2,{cell}\n3,1,0,b\n0,2,5,{cell}\n", "utf-8"
    )
    page = report(command, path)
    first = page.locator(".dot").first.get_attribute("transform")
    page.click(".forward")
    assert page.locator(".dot").first.get_attribute("transform") != first  # With three features, rows move.
    assert LABEL in page.inner_text(".working") and LABEL in page.inner_text(".player thead")
    assert page.locator("b").count() == 0 and page.locator("script").count() == 1


def test_a_chinese_lesson(report):
    page = report("lesson", "xor", "--lang", "zh")
    assert page.evaluate("document.fonts.load('1em packed', '感').then(found => found.length)") == 1
    page.get_by_text("下一步").click()
    assert "得分" in page.inner_text(".working") and "线性不可分" in page.inner_text("main")
