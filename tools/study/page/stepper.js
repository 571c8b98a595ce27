// The controls that step through a story, and what each step lights up.

const MOST_CHOICES = 50;

// The boxes have the names of the class's fields. Its `state` is -1 while the body runs.
function valuesOf(step) {
  const [state, current] = data.coroutines[step.coroutine]?.ownNames ?? ["state", "current"];
  return [[state, String(step.running ? ENDED : step.state)], [current, step.current ?? "none"], ...step.fields];
}

function showValues(step) {
  const before = new Map(step.last ? valuesOf(step.last) : []);
  byId("values").replaceChildren();
  valuesOf(step).forEach(([name, value], i) => {
    const box = add(byId("values"), "div");
    box.classList.toggle("own", i < 2);
    box.classList.toggle("earlier", step.running === true && i > 0);
    box.classList.toggle("changed", before.has(name) && before.get(name) !== value);
    add(box, "dt", {}, name);
    add(box, "dd", {title: value}, value);
    box.onclick = () => {
      box.classList.toggle("whole");
      showIfThereIsMore();
    };
  });
  showIfThereIsMore();
}

function showIfThereIsMore() {
  const {scrollTop, clientHeight, scrollHeight} = byId("values");
  byId("more").hidden = scrollTop + clientHeight > scrollHeight - 4;
}

// A machine that was disposed, or that threw, never reached CO_END, so only its node shows state -1. A step that a stop or
// an exception has turned aside has not taken a plain arrow, even if there is one between its states.
function markStep(step) {
  const elements = (number, root) => elementsOf(keyOf(step.coroutine, number), root);
  const from = step.before?.state, ended = step.state === ENDED;
  const isStopped = step.end === "disposed" || isNewlyStopped(step);
  const threw = "thrown" in step || "thrown_in" in step || step.end === "threw";
  const now = ended ? elements(ENDED, byId("graph")) : elements(step.state);
  for (const ending of step.endings ?? ("result" in step ? [from] : [])) now.push(...elements(ending));
  for (const handler of step.handlers ?? []) now.push(...linesOfHandler(keyOf(step.coroutine, handler)));
  if (step.end === "disposed" && "coroutine" in step) now.push(...elements(data.coroutines[step.coroutine].dispose.number));
  const move = `[data-from="${keyOf(step.coroutine, from)}"][data-to="${keyOf(step.coroutine, step.state)}"]`;
  const moves = step.running || isStopped ? [] : document.querySelectorAll(threw ? ".thrown" + move : move);
  mark("now", [...now, ...moves]);
  mark("left", (isStopped || threw) && from !== step.state ? elements(from) : []);
}

function revealStep(except) {
  reveal([...document.querySelectorAll(".left, .now:not(.move), .acting")], except);
}

class Stepper {
  constructor({steps, cut}) {
    this.story = readStory(steps);
    this.cut = cut;
    this.moveCursor = showTimeline(this.story, (step) => this.go(step));
    this.listen();
    this.restore();
  }

  listen() {
    const {steps, machines} = this.story;
    byId("back").onclick = () => this.go(this.find(-1));
    byId("forward").onclick = () => this.go(this.find(1));
    byId("change").onclick = () => this.go(this.findChange());
    byId("position").max = steps.length - 1;
    byId("position").oninput = ({target}) => this.show(steps[target.value]);
    byId("position").onchange = () => this.save();
    byId("machine").onchange = ({target}) => this.follow(machines.get(Number(target.value)));
    byId("tree").onclick = ({target}) => {
      const machine = machines.get(Number(target.closest("button")?.dataset.machine));
      if (machine) this.follow(machine === this.followed ? undefined : machine);
    };
    document.onkeydown = (event) => {
      const direction = {ArrowLeft: -1, ArrowRight: 1}[event.key];
      if (direction === undefined || event.altKey || event.target.matches?.("input, select, .pane.code")) return;
      event.preventDefault();
      this.show((event.shiftKey && direction > 0 ? this.findChange() : this.find(direction)) ?? this.now);
    };
    byId("values").onscroll = window.onresize = showIfThereIsMore;
    document.onkeyup = () => this.save();
    window.onhashchange = () => this.restore();
  }

  // The nearest step of the followed machine in a direction, or undefined.
  find(direction, isWanted = () => true) {
    const {steps} = this.story;
    for (let at = this.now.index + direction; at in steps; at += direction) {
      if ((!this.followed || steps[at].owner === this.followed) && isWanted(steps[at])) return steps[at];
    }
    return undefined;
  }

  findChange() {
    return this.find(1, (step) => step.state !== step.before?.state || (step.running && step.callee.state === 0));
  }

  follow(machine) {
    this.followed = machine;
    this.go(machine ? latestStep(machine, this.now.index) : this.now);
  }

  go(step) {
    if (step === undefined) return;
    this.show(step);
    this.save();
  }

  // The address keeps the moment. Browsers limit how often it may change, so a held key saves only when it is let go.
  save() {
    const hash = `#step=${this.now.index + 1}${this.followed ? `&follow=${this.followed.number}` : ""}`;
    if (hash !== location.hash) history.replaceState(null, "", hash);
  }

  restore() {
    const saved = new URLSearchParams(location.hash.slice(1));
    this.followed = this.story.machines.get(Number(saved.get("follow")));
    this.show(this.story.steps[Number(saved.get("step")) - 1] ?? this.story.steps[0]);
  }

  // A recursion may have thousands of machines, so the list has the first few and those that matter now.
  showChoices() {
    const machines = new Set([...this.story.machines.values()].slice(0, MOST_CHOICES)).add(this.now.owner);
    if (this.followed) machines.add(this.followed);
    const select = byId("machine");
    select.replaceChildren();
    add(select, "option", {value: ""}, "all");
    for (const {number, title} of machines) add(select, "option", {value: number}, title);
    select.value = this.followed?.number ?? "";
  }

  show(step) {
    this.now = step;
    const isLast = step.index === this.story.steps.length - 1;
    byId("position").value = step.index;
    // A button that is really disabled would lose the focus.
    byId("back").ariaDisabled = !this.find(-1);
    byId("forward").ariaDisabled = !this.find(1);
    byId("change").ariaDisabled = !this.findChange();
    byId("count").textContent = `Step ${step.index + 1} of ${this.story.steps.length}`;
    byId("time").textContent = timeOf(step);
    byId("sentence").textContent = sentenceFor(step) + (isLast && this.cut ? " The recording was cut short here." : "");
    if ("coroutine" in step) byId("coroutine").value = step.coroutine;
    this.showChoices();
    this.moveCursor(step);
    showValues(step);
    showTree(this.story, step);
    markStep(step);
    revealStep();
  }
}
