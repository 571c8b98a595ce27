// Fills the page, and connects what does not depend on a trace.

function point({target}) {
  const keys = target.closest?.("[data-states]")?.dataset.states.split(" ") ?? [];
  const elements = keys.flatMap((key) => elementsOf(key));
  const pane = target.closest?.(".pane");
  const wasPointing = document.querySelector(".lit") !== null;
  mark("lit", [...elements, ...keys.flatMap((key) => [...document.querySelectorAll(`[data-from="${key}"]`)])]);
  if (keys.length > 0) reveal(elementsOf(keys[0]), pane);
  else if (wasPointing) revealStep(pane);
}

// A narrow screen has room for one section at a time.
function showTabs() {
  const sections = [...document.querySelectorAll("main section:not([hidden])")];
  const tabs = sections.map((section) => add(byId("tabs"), "button", {}, section.dataset.tab));
  function choose(index) {
    mark("chosen", [sections[index]]);
    tabs.forEach((tab, i) => tab.setAttribute("aria-pressed", i === index));
    reveal(elementsOf(keyOf(byId("coroutine").value, 0)));
    revealStep();
  }
  tabs.forEach((tab, index) => tab.addEventListener("click", () => choose(index)));
  choose(0);
}

// In a lesson's text, `backticks` mark code.
function showLesson({title, paragraphs, csharp}) {
  document.title = byId("file").textContent = title;
  for (const paragraph of paragraphs) {
    const element = add(byId("lesson"), "p");
    paragraph.split("`").forEach((piece, i) => add(element, i % 2 ? "code" : "span", {}, piece));
  }
  showCode(byId("csharp"), csharp);
  for (const id of ["lesson", "csharp"]) byId(id).closest("section").hidden = false;
  document.body.classList.add("lesson");
}

byId("file").textContent = data.files.map(({name}) => name).join(", ");
document.title = `${byId("file").textContent}: MoveNext`;
for (const [text, href] of lesson?.links ?? []) add(byId("links"), "a", {href}, text);
if (lesson?.title) showLesson(lesson);
["source", "lowered"].forEach(showFiles);
showGraphs();
data.coroutines.forEach((coroutine, index) => add(byId("coroutine"), "option", {value: index}, coroutine.title));
byId("coroutine").onchange = ({target}) => reveal(elementsOf(keyOf(target.value, 0)));
document.addEventListener("mouseover", point);
document.addEventListener("focusin", point);
document.addEventListener("keydown", ({key}) => (byId("key").open &&= key !== "Escape"));
byId("stepper").hidden = byId("tree").closest("section").hidden = !data.trace;
if (data.trace) new Stepper(data.trace);
showTabs();
