"""The study page, in headless Chromium. Each test leaves a screenshot in its folder."""
# mypy: allow-untyped-calls
import json
import os
import re
import shutil
from pathlib import Path
from typing import Iterator

import pytest
from harness import LIBRARY, LOWER, ROOT, SAMPLES, attempt, build, line_of, lower, run, write
from selenium.webdriver import ActionChains, Chrome, ChromeOptions, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.select import Select

pytestmark = pytest.mark.xdist_group("browser")
DESKTOP, PHONE, PHONE_ON_ITS_SIDE = (1280, 800), (390, 720), (780, 340)
GUARD = (ROOT / "examples/guard.hpp").read_text()


class Page:
    def __init__(self, browser: Chrome) -> None:
        self.browser = browser

    def open(self, path: Path, step: int = 1, size: tuple[int, int] = DESKTOP) -> None:
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": size != DESKTOP})
        self.browser.get("about:blank")
        self.browser.get(f"{path.as_uri()}#step={step}")

    def story(self) -> str:
        return self.texts("#story")[0].strip()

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
    for argument in ("--headless", "--disable-dev-shm-usage", "--window-size=1500,1000",
                     "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"):
        options.add_argument(argument)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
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
    line = line_of(GUARD, "WaitForSeconds(2)")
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
    assert page.values() == "state=0 current_=none count=6 i=0 previous=1 current=1"
    assert page.one("#back").get_attribute("aria-disabled") == "true"
    for _ in range(4):
        page.one("#forward").click()
    assert page.values() == "state=1 current_=3 count=6 i=3 previous=3 current=5"
    assert page.marked("now")[0] == ["CO_YIELD(previous);"]
    assert page.texts("#values .changed dt") == ["current_", "i", "previous", "current"]
    assert page.story() == "Fibonacci #1 resumed at line 11, yielded 3 at line 11, and returned true."
    page.one("#back").click()
    assert page.values() == "state=1 current_=2 count=6 i=2 previous=2 current=3"
    page.press(Keys.RIGHT * 4)
    assert page.values() == "state=-1 current_=none count=6 i=6 previous=13 current=21"
    assert page.marked("now")[0] == ["CO_END"]
    page.press(Keys.LEFT)
    assert page.values() == "state=1 current_=8 count=6 i=5 previous=8 current=13"


def go_to(page: Page, words: str) -> None:
    """Presses Next state until the story has these words."""
    for _ in range(20):
        if words in page.story():
            return
        page.one("#change").click()
    pytest.fail(f"no step says '{words}'")


def test_the_guards_story(page: Page, study: Path) -> None:
    page.open(study / "guard.html")
    go_to(page, "still running")
    assert page.story() == (f"Frame 318, 6.36 s Patrol #1 resumed at line {line_of(GUARD, 'if (SeesHero())') - 1}, "
                            "and is still running: it starts Chase #2.")
    page.press(Keys.RIGHT)
    assert "Chase #2, started by Patrol #1," in page.story()
    assert re.search(r"hero 5\.9\d away, sight 6", page.values())
    page.press(Keys.RIGHT * 2)
    assert page.texts("#tree > *") == [
        f"Patrol #1 line {line_of(GUARD, 'if (SeesHero())')}: the end of Chase",
        f"└ started Chase #2 line {line_of(GUARD, 'Walk(*hero') + 1}: WaitForEndOfFrame()"]
    assert page.texts("#timeline span") == ["Patrol #1", "Chase #2"]

    go_to(page, f"reached CO_BREAK on line {line_of(GUARD, 'CO_BREAK')}, and returned false")
    assert page.marked("now") == [["if (!SeesHero()) CO_BREAK;"], ["if (!self->SeesHero()) return false;"],
                                  ["state -1"]]
    page.one("#position").send_keys(Keys.END)
    assert re.search(r"Patrol #1 was stopped at the yield on line \d+: its .* It has ended.$", page.story())
    assert page.marked("now") == [[], ["void Dispose() { state = -1; }"], ["state -1"]]
    assert page.marked("left")[0] == ["CO_YIELD(movenext::WaitForEndOfFrame());"]


def test_following_and_reloading_keep_the_moment(page: Page, study: Path) -> None:
    page.open(study / "guard.html", step=224)
    assert "Chase #2" in page.story()
    Select(page.one("#machine")).select_by_visible_text("Patrol #1")
    assert "Patrol #1" in page.story() and page.is_in_view("#source .now")
    page.one("#forward").click()
    page.one("#forward").click()
    story = page.story()
    assert "Patrol #1 resumed" in story and page.texts("#count") != ["Step 226 of 713"]
    page.browser.refresh()
    assert page.story() == story
    assert Select(page.one("#machine")).first_selected_option.text == "Patrol #1"


def test_pointing_and_stepping_lose_neither_the_node_nor_the_focus(page: Page, study: Path) -> None:
    page.open(study / "guard.html", step=224)
    node = page.marked("now")[2]
    page.browser.execute_script("arguments[0].scrollIntoView()", page.one("#source [data-states='0:1']"))
    page.point_at("#source [data-states='0:1']")
    page.point_at("h1")
    assert page.marked("now")[2] == node and page.is_in_view(".node.now")
    for selector in (".node.now", "#tree button", "#forward"):
        page.browser.execute_script("arguments[0].focus()", page.one(selector))
        page.press(Keys.RIGHT)
        assert page.browser.switch_to.active_element.tag_name != "body"
    page.open(study / "1-first-yield.html", step=4)
    page.one("#forward").click()
    assert page.browser.switch_to.active_element == page.one("#forward[aria-disabled='true']")


def test_a_click_on_the_timeline_goes_there(page: Page, study: Path) -> None:
    page.open(study / "guard.html")
    page.one("#timeline svg:last-child").click()
    assert page.story().startswith(("Frame 49", "Frame 50")) and "Chase #2" in page.story()


def test_a_phone_has_a_tall_pane_and_buttons_that_stay_put(page: Page, study: Path) -> None:
    page.open(study / "guard.html", step=220, size=PHONE)
    place = page.one("#forward").rect
    assert place["height"] >= 44 and place["y"] + place["height"] <= PHONE[1]
    for tab, pane in enumerate(["#source", "#lowered", "#graph", "#tree"], 1):
        page.one(f"#tabs button:nth-child({tab})").click()
        page.one("#forward").click()
        assert page.one("#forward").rect == place
        assert page.one(pane).rect["height"] > 300
        assert page.is_in_view(f"{pane} :is(.line.now, .node.now, .acting)")
    assert page.browser.execute_script("return document.documentElement.scrollWidth") == PHONE[0]


SPLIT_WORDS = r"""
    const split = [], range = new Range();
    for (const line of document.querySelectorAll(".line")) {
      for (const texts = document.createTreeWalker(line, NodeFilter.SHOW_TEXT); texts.nextNode();) {
        for (const word of texts.currentNode.data.matchAll(/\w+/g)) {
          range.setStart(texts.currentNode, word.index);
          range.setEnd(texts.currentNode, word.index + word[0].length);
          if (range.getClientRects().length > 1) split.push(word[0]);
        }
      }
    }
    return split;
"""


def test_the_tour_leads_through_six_lessons(page: Page, study: Path) -> None:
    page.open(study / "guard.html")
    assert page.browser.execute_script(SPLIT_WORDS) == []
    page.open(study / "index.html")
    titles = page.texts("ol a")
    assert len(titles) == 6
    page.one("ol a").click()
    for number, title in enumerate(titles, 1):
        assert page.texts("h1") == [f"{number}. {title}"]
        assert "yield return" in page.one("#csharp").text and "CO_YIELD" in page.one("#source").text
        assert "MoveNext()" in page.one("#lowered").text and page.one("#lesson").text
        assert "has run none of its body" in page.story()
        assert page.browser.execute_script(SPLIT_WORDS) == []
        assert page.texts("#links a")[0] == "Tour" and str(ROOT) not in page.browser.page_source
        page.one("#links a:last-child").click()
    assert page.texts("ol a") == titles and page.texts("h2:target") == ["Where next"]
    page.one("ul a").click()
    assert page.texts("#links a") == ["Tour"]


def whole_story(page: Page) -> list[str]:
    stories = [page.story()]
    while page.one("#forward").get_attribute("aria-disabled") != "true":
        page.one("#forward").click()
        stories.append(page.story())
    return stories


def test_the_lessons_agree_with_their_pictures(page: Page, study: Path) -> None:
    page.open(study / "3-finally.html")
    go_to(page, "Dispose() ended Readings #2")
    assert "entered the finally block on line 10" in page.story()
    assert all('std::cout << "off\\n";' in lines for lines in page.marked("now")[:2])
    page.open(study / "4-nesting.html")
    assert page.browser.execute_script("return [...document.querySelectorAll('.move')]"
                                       ".filter(({dataset}) => dataset.from === dataset.to).length") == 0
    page.open(study / "5-frame.html")
    ticks = re.findall(r"M(\d+) 3V13", page.browser.page_source)
    assert len(set(ticks)) == len(whole_story(page))
    page.open(study / "6-race.html")
    go_to(page, "Download #2 was stopped")
    assert "it lost its race, since the time limit of WithTimeout, WaitForSeconds(1), ran out" in page.story()
    assert page.story().startswith("Frame 4") and page.texts("#tree > *")[1] == "└ WithTimeout part Download #2 stopped"
    page.press(Keys.RIGHT)
    assert "was thrown into Load #1" in page.story() and "entered the catch block on line 20" in page.story()
    assert len(page.texts(".move.now.thrown")) == len(page.texts(".move.now")) == 1


def test_the_keys_and_a_phone_on_its_side(page: Page, study: Path) -> None:
    page.open(study / "guard.html")
    page.press(Keys.TAB * 2)
    assert page.browser.switch_to.active_element == page.one("#forward")
    page.browser.execute_script("arguments[0].focus()", page.one("#source"))
    page.press(Keys.RIGHT)
    assert page.texts("#count")[0].startswith("Step 1 of")
    page.one("#key summary").click()
    assert page.one("#key ul").is_displayed()
    page.press(Keys.ESCAPE)
    assert not page.one("#key ul").is_displayed()
    page.open(study / "guard.html", step=220, size=PHONE_ON_ITS_SIDE)
    assert page.one("#source").rect["height"] > 250 and page.is_in_view("#forward") and page.is_in_view("#source .now")


@pytest.fixture(scope="module")
def heist(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A run of several files, two of which have one name."""
    folder = Path(shutil.copytree(SAMPLES / "heist", tmp_path_factory.mktemp("heist") / "game"))
    run("g++", "-std=c++11", "-I", ROOT / "include", "-include", "movenext/record_all.hpp", "main.cc", "thief/plan.cc",
        "guard/plan.cc", *LIBRARY, cwd=folder)
    run("./a.out", env={"MOVENEXT_TRACE": "run.trace"}, cwd=folder)
    return folder


def test_tasks_races_catches_and_channels_in_several_files(page: Page, heist: Path) -> None:
    lower("--html", "--trace", "run.trace", "-o", "page.html", "main.cc", "thief/plan.cc", "guard/plan.cc", cwd=heist)
    page.open(heist / "page.html")
    assert page.texts("#source h3") == ["main.cc", "heist.hpp", "thief/plan.cc", "guard/plan.cc"]
    story = "\n".join(whole_story(page))
    for words in ['yielded WhenAny(Sleep(), Event "noise")', "Sleep #3, a part of the WhenAny of Guard #2,",
                  "Crack #5 began at line 6, yielded WaitForSeconds(0.5)", "yielded Return(1234)",
                  "Crack #5 has ended, and its result is 1234.", 'Channel "loot" now holds [1234].',
                  'it lost its race, since Event "noise" ended first in WhenAny. It entered the finally block',
                  'Event "noise" was raised by Thief #4, with "crash".', "The item 1234 was sent by Thief #4.",
                  'threw std::runtime_error("tripped"). It entered the catch block',
                  'Channel "loot" was closed by Thief #4.', "AsyncOperation was completed by Guard #2, with 911.",
                  "Fence #1 was stopped at the yield on line 20: its scheduler was shutting down."]:
        assert words in story, story
    assert "?" not in story and "Dispose()" not in story
    page.open(heist / "page.html")
    go_to(page, "Crack #5 has ended")
    assert page.marked("left") == [[], [], []]


def test_a_file_that_is_not_named_keeps_its_steps(page: Page, heist: Path) -> None:
    done = attempt(LOWER, "--html", "--trace", "run.trace", "-o", "part.html", "main.cc", "guard/plan.cc", cwd=heist)
    assert "the steps in thief/plan.cc have no source on the page" in done.stderr and done.returncode == 0
    page.open(heist / "part.html")
    story = "\n".join(whole_story(page))
    assert "Its file, plan.cc, is not on this page." in story and "Crack #5, nested in Thief #4," in story


def test_no_output_replaces_an_input_and_no_old_page_passes_for_new(heist: Path) -> None:
    for name in "run.trace", "heist.hpp", "main.cc":
        before = (heist / name).read_bytes()
        done = attempt(LOWER, "--html", "--trace", "run.trace", "-o", f"./{name}", "main.cc", cwd=heist)
        assert "would replace the input" in done.stderr
        assert (done.returncode, (heist / name).read_bytes()) == (2, before)
    done = attempt(LOWER, "--html", "-o", "old.html", write(heist / "none.cpp", "int none;"), cwd=heist)
    assert "no page is written" in done.stderr and done.returncode == 2


def test_a_long_value_leaves_the_others_in_sight(page: Page, tmp_path: Path) -> None:
    page.open(recorded_page(write(tmp_path / "a.cpp", """
        #include <string>
        movenext::Enumerator<int> Wordy(std::string text, double large) {
            CO_BEGIN(int, text, large)
            CO_YIELD(static_cast<int>(++large) + text[0]);
            CO_END
        }
        int main() { Wordy(std::string(190, 'x'), 1234567.891).MoveNext(); }
    """)), step=2, size=PHONE)
    assert page.is_in_view("#values div:last-child") and "large" in page.texts("#values .changed dt")
    assert not page.one("#more").is_displayed()
    page.one("#values div:nth-child(3)").click()
    assert page.one("#more").is_displayed()


def test_a_recording_of_the_first_format_opens(page: Page, tmp_path: Path) -> None:
    lower("--html", "--trace", SAMPLES / "format1/run.trace", "-o", tmp_path / "page.html", SAMPLES / "format1/door.cc")
    page.open(tmp_path / "page.html")
    story = whole_story(page)
    assert len(story) == len((SAMPLES / "format1/run.trace").read_text().splitlines()) - 1
    assert "Frame 2, 0.5 s Blink #3, nested in Door #1, has run none of its body" in "\n".join(story)


def test_a_recording_of_the_second_format_opens(page: Page, tmp_path: Path) -> None:
    lower("--html", "--trace", SAMPLES / "format2/run.trace", "-o", tmp_path / "page.html", SAMPLES / "format2/bell.cc")
    page.open(tmp_path / "page.html")
    story = whole_story(page)
    assert len(story) == len((SAMPLES / "format2/run.trace").read_text().splitlines()) - 1
    for words in ('Event "bell" was raised by Ringer', "The item 7 was sent by", "it lost its race"):
        assert words in "\n".join(story)


def recorded_page(source: Path) -> Path:
    folder = source.parent
    run(build(source, folder / "program", "-include", "movenext/record_all.hpp"), env={"MOVENEXT_TRACE": "run.trace"},
        cwd=folder)
    lower("--html", "--trace", folder / "run.trace", "-o", folder / "page.html", source)
    return folder / "page.html"


def test_a_deep_recursion_that_throws(page: Page, tmp_path: Path) -> None:
    source = write(tmp_path / "a.cpp", """
        movenext::Enumerator<const char*> Down(int depth) {
            CO_BEGIN(const char*, depth)
            if (depth == 3000) CO_YIELD("守卫看见了英雄，于是离开巡逻路线开始追赶");
            if (depth == 3000) throw 1;
            CO_YIELD_FROM(Down(depth + 1));
            CO_END
        }
        int main() try { for (auto text : Down(1)) (void)text; } catch (int) {}
    """)
    page.open(recorded_page(source), step=6000)
    rows = page.texts("#tree > *")
    assert len(rows) < 10 and rows[-1].startswith("└ nests Down #3000 line 4:") and rows[0].startswith("… 29")
    assert len(page.texts("#machine option")) < 60 and page.texts("#timeline span") == ["Down ×3000"]
    assert page.one(".node.now text:last-child").rect["width"] < page.one(".node.now rect").rect["width"] - 10
    page.press(Keys.RIGHT)
    assert page.story() == ("Down #3000 resumed at line 4, and threw int. "
                            "The exception left Down #3000, which has ended.")
    assert page.marked("now")[0] == [] and "CO_YIELD(" in page.marked("left")[0][0]


def test_a_trace_from_before_a_yield_was_added_is_refused(tmp_path: Path) -> None:
    code = """
        movenext::Enumerator<int> Two() {
            CO_BEGIN(int)
            // first
            CO_YIELD(1);
            // last
            CO_END
        }
        int main() { for (int each : Two()) (void)each; }
    """
    recorded_page(write(tmp_path / "a.cpp", code))
    for comment, message in (("// first", "state 1 of 'Two' was on line 5, and is now on line 4"),
                             ("// last", "'Two' no longer ends as it did after state 1")):
        write(tmp_path / "a.cpp", code.replace(comment, "CO_YIELD(0);"))
        done = attempt(LOWER, "--html", "--trace", "run.trace", "a.cpp", cwd=tmp_path)
        assert f"{message}: record the trace again" in done.stderr
        assert (done.returncode, done.stdout) == (2, "")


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
    page.open(recorded_page(source))
    page.press(Keys.RIGHT * 2)
    assert page.texts("#source .line") == source.read_text().splitlines()
    assert page.texts("#lowered .line") == lower(source).replace(f"{tmp_path}/", "").splitlines()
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
    assert page.texts(".node .heading") == ["state 0, line 2", "state 1, line 2", "state -1"]
    assert not page.one("#stepper").is_displayed()

    (tmp_path / "run.trace").write_text(HEADER + "\n" + STEP + STEP[:30], encoding="utf-8-sig", newline="\r")
    lower("--html", "--trace", "run.trace", "-o", "page.html", "a.cpp", cwd=tmp_path)
    page.open(tmp_path / "page.html")
    assert page.values() == "state=1 current=1"
    assert page.story() == "One #1 ran, yielded 1 at line 2, and returned true. The recording was cut short here."


@pytest.mark.parametrize("trace, message", [
    (HEADER.replace("1", "3") + STEP, "run.trace:1: error: this is not the first line of a MoveNext trace"),
    (HEADER + "{]\n" + STEP, "run.trace:2: error: this is not a step of a trace: bad JSON"),
    (HEADER + STEP.replace('"state": 1', '"state": 2'), "no 'One' on line 2 with a state 2: record the trace again"),
    (HEADER + STEP + STEP, "run.trace:3: error: 'One' can no longer go from state 1 to state 1"),
    (HEADER + STEP.replace("a.cpp", "b.cpp"), "'run.trace' has no step of a coroutine in a.cpp"),
], ids=["version", "damaged", "stale", "stale, with no lines", "another file"])
def test_a_wrong_trace_is_refused(trace: str, message: str, tmp_path: Path) -> None:
    write(tmp_path / "a.cpp", ONE)
    (tmp_path / "run.trace").write_text(trace)
    done = attempt(LOWER, "--html", "--trace", "run.trace", "a.cpp", cwd=tmp_path)
    assert message in done.stderr
    assert (done.returncode, done.stdout) == (2, "")
