"""The study page, in headless Chromium. Each test leaves a screenshot in its folder."""
# mypy: allow-untyped-calls
import json
from pathlib import Path
from typing import Iterator

import pytest
from harness import LOWER, ROOT, attempt, build, line_of, lower, run, write
from selenium.webdriver import ActionChains, Chrome, ChromeOptions, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.select import Select

pytestmark = pytest.mark.xdist_group("browser")


class Page:
    def __init__(self, browser: Chrome) -> None:
        self.browser = browser

    def open(self, path: Path) -> None:
        self.browser.get(path.as_uri())

    def one(self, selector: str) -> WebElement:
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector: str) -> list[str]:
        return list(self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)", selector))

    def marked(self, kind: str) -> list[list[str]]:
        """In the source, the class and the graph."""
        return [[text.strip() for text in self.texts(selector)]
                for selector in (f"#source .{kind}", f"#lowered .{kind}", f".node.{kind} .heading")]

    def is_in_view(self, selector: str) -> bool:
        return bool(self.browser.execute_script("""
            const part = [...document.querySelectorAll(arguments[0])].at(-1), box = part.getBoundingClientRect();
            return part.contains(document.elementFromPoint(box.left + 8, (box.top + box.bottom) / 2))""", selector))

    def values(self) -> str:
        return " ".join(f"{name}={value}" for name, value in zip(self.texts("#values dt"), self.texts("#values dd")))

    def point_at(self, selector: str) -> None:
        ActionChains(self.browser, duration=0).move_to_element(self.one(selector)).perform()

    def press(self, keys: str) -> None:
        ActionChains(self.browser).send_keys(keys).perform()


@pytest.fixture(scope="module")
def browser() -> Iterator[Chrome]:
    options = ChromeOptions()
    for argument in ("--headless", "--no-sandbox", "--disable-dev-shm-usage", "--window-size=1500,1000",
                     "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"):
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with Chrome(service=Service("chromedriver"), options=options) as chrome:
        yield chrome


@pytest.fixture
def page(browser: Chrome, tmp_path: Path) -> Iterator[Page]:
    yield Page(browser)
    browser.save_screenshot(str(tmp_path / "screenshot.png"))
    assert browser.get_log("browser") == []  # where an error shows, and any request, since the page forbids them


@pytest.fixture(scope="module")
def study(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("study")
    run(ROOT / "dev", "study", folder)
    return folder


def test_pointing_at_any_part_of_a_state_lights_up_the_others(page: Page, study: Path) -> None:
    line = line_of((ROOT / "examples/guard.hpp").read_text(), "WaitForSeconds(2)")
    page.open(study / "guard.html")
    for pane in ("#source", "#graph", "#lowered"):
        page.point_at("h1")
        assert page.marked("lit") == [[], [], []]
        page.browser.execute_script("arguments[0].scrollIntoView()", page.one(f"{pane} [data-states='0:3']"))
        page.point_at(f"{pane} [data-states='0:3']")
        assert page.marked("lit") == [
            ["CO_YIELD(movenext::WaitForSeconds(2));"],
            [f"case 3: goto state_3;  // line {line}", "current = movenext::WaitForSeconds(2);", "state = 3;",
             "return true;", f"state_3:  // line {line}", "state = -1;"],
            [f"state 3, line {line}"]]
        assert page.is_in_view("#source .lit") and page.is_in_view("#lowered .lit") and page.is_in_view(".node.lit")


def test_it_steps_forward_and_back_through_a_real_run(page: Page, study: Path) -> None:
    page.open(study / "fibonacci.html")
    assert page.values() == "state=0 current=none count=6 i=0 previous=1 current=1"
    assert not page.one("#back").is_enabled()
    for _ in range(4):
        page.one("#forward").click()
    assert page.values() == "state=1 current=3 count=6 i=3 previous=3 current=5"
    assert page.marked("now")[0] == ["CO_YIELD(previous);"]
    assert page.texts("#values .changed dt") == ["current", "i", "previous", "current"]
    page.one("#back").click()
    assert page.values() == "state=1 current=2 count=6 i=2 previous=2 current=3"
    page.press(Keys.RIGHT * 4)
    assert page.values() == "state=-1 current=none count=6 i=6 previous=13 current=21"
    assert page.marked("now")[0] == ["CO_END"]
    page.press(Keys.LEFT)
    assert page.values() == "state=1 current=8 count=6 i=5 previous=8 current=13"


def test_it_follows_one_machine_of_several(page: Page, study: Path) -> None:
    page.open(study / "guard.html")
    Select(page.one("#machine")).select_by_visible_text("Chase #2")
    page.one("#forward").click()
    assert page.values() == "state=1 current=WaitForEndOfFrame()"
    assert Select(page.one("#coroutine")).first_selected_option.text.startswith("Chase, line")
    assert page.is_in_view("#source .now") and page.is_in_view("#lowered .now")
    assert "yield WaitForEndOfFrame()" in page.texts(".node text")
    assert page.one(".node:nth-of-type(2) text:last-child").size["width"] < page.one(".node rect").size["width"] - 10
    page.one("#position").send_keys(Keys.END)
    assert page.values() == "state=-1 current=none"
    assert not page.one("#forward").is_enabled()


def test_source_and_values_stay_text(page: Page, tmp_path: Path) -> None:
    markup = "</script><!--<script><b>&amp; é %DATA% ${1} <img src=x>"
    source = write(tmp_path / "<i>&amp;.cpp", f"""
        movenext::Enumerator<const char*> Say(const char* text) {{  // {markup}
            CO_BEGIN(const char*, text)
            CO_YIELD("<b>&amp;</b>");
            CO_YIELD(text);
            CO_END
        }}
        int main() {{ for (auto text : Say("{markup}")) (void)text; }}
    """)
    run(build(source, tmp_path / "say", "-include", "movenext/record_all.hpp"), env={"MOVENEXT_TRACE": "run.trace"},
        cwd=tmp_path)
    lower("--html", "--trace", tmp_path / "run.trace", "-o", tmp_path / "page.html", source)
    page.open(tmp_path / "page.html")
    page.press(Keys.RIGHT * 2)
    assert page.texts("#source .line") == source.read_text().splitlines()
    assert page.texts("#lowered .line") == lower(source).splitlines()
    assert page.values() == f'state=2 current="{markup}" text="{markup}"'
    assert 'yield "<b>&amp;</b>"' in page.texts(".node text")
    assert page.texts("h1") == [source.name]
    assert page.texts("b, i, img") == []


ONE = "movenext::Enumerator<int> One() { CO_BEGIN(int) CO_YIELD(1); CO_END }"
HEADER = '{"format":"movenext-trace","version":1}\n'
STEP = json.dumps({"machine": 1, "name": "One", "file": "C:\\game\\a.cpp", "line": 2, "state": 1, "current": "1",
                   "fields": []}) + "\n"


def test_a_page_needs_no_trace_and_takes_one_that_was_cut_or_resaved(page: Page, tmp_path: Path) -> None:
    write(tmp_path / "a.cpp", ONE)
    lower("--html", "-o", "page.html", "a.cpp", cwd=tmp_path)
    page.open(tmp_path / "page.html")
    assert page.texts(".node .heading") == ["state 0, line 2", "state 1, line 2", "state -1, line 2"]
    assert not page.one("#stepper").is_displayed()

    (tmp_path / "run.trace").write_text(HEADER + "\n" + STEP + STEP[:30], encoding="utf-8-sig", newline="\r\n")
    lower("--html", "--trace", "run.trace", "-o", "page.html", "a.cpp", cwd=tmp_path)
    page.open(tmp_path / "page.html")
    assert page.values() == "state=1 current=1"
    assert page.texts("#count") == ["One #1: step 1 of 1 (the recording was cut short)"]


@pytest.mark.parametrize("trace, message", [
    (HEADER.replace("1", "2") + STEP, "run.trace:1: error: this is not the first line of a MoveNext trace"),
    (HEADER + "{]\n" + STEP, "run.trace:2: error: this is not a step of a trace: bad JSON"),
    (HEADER + STEP.replace('"state": 1', '"state": 2'), "no 'One' on line 2 with a state 2: record the trace again"),
    (HEADER + STEP.replace("a.cpp", "b.cpp"), "'run.trace' has no step of a coroutine in a.cpp"),
], ids=["version", "damaged", "stale", "another file"])
def test_a_wrong_trace_is_refused(trace: str, message: str, tmp_path: Path) -> None:
    write(tmp_path / "a.cpp", ONE)
    (tmp_path / "run.trace").write_text(trace)
    done = attempt(LOWER, "--html", "--trace", "run.trace", "a.cpp", cwd=tmp_path)
    assert message in done.stderr
    assert (done.returncode, done.stdout) == (2, "")
