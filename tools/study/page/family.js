// All the machines at once: a tree of those that are alive, and a timeline of the whole run.

const MOST_ROWS = 40, MOST_LEVELS = 6, MOST_LANES = 8, TIMELINE_WIDTH = 600;

function latestStep(machine, index) {
  let [low, high] = [0, machine.steps.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (machine.steps[middle].index <= index) low = middle;
    else high = middle;
  }
  return machine.steps[low];
}

// The machines that are alive at a step, each parent before its children. A loop, since a recursion may be deep.
function treeAt({machines}, now) {
  const children = new Map([[undefined, []]]);
  for (const machine of machines.values()) {
    const last = machine.steps.at(-1);
    if (machine.steps[0].index > now.index || (last.state === ENDED && last.index < now.index)) continue;
    children.get(children.has(machine.parent) ? machine.parent : undefined).push(machine);
    children.set(machine, []);
  }
  const rows = [], pending = [{level: -1}];
  while (pending.length > 0) {
    const row = pending.pop();
    if (row.machine) rows.push(row);
    for (const machine of children.get(row.machine).toReversed()) pending.push({machine, level: row.level + 1});
  }
  return rows;
}

// A large tree is shown around the machine that has just taken a step.
function showTree(story, now) {
  const tree = byId("tree"), rows = treeAt(story, now);
  const focused = tree.contains(document.activeElement) ? document.activeElement.dataset.machine : undefined;
  const own = rows.findIndex(({machine}) => machine === now.owner);
  const outermost = Math.max(0, rows[own].level - MOST_LEVELS + 2);
  const isNear = ({level}, i) => Math.abs(i - own) <= MOST_ROWS / 2 &&
                                 (level === 0 || (level >= outermost && level <= outermost + MOST_LEVELS));
  let skipped = 0;
  const sayWhatIsSkipped = () => {
    if (skipped > 0) add(tree, "div", {class: "hint"}, `… ${skipped} more`);
    skipped = 0;
  };

  tree.replaceChildren();
  rows.forEach((row, i) => {
    if (!isNear(row, i)) {
      ++skipped;
      return;
    }
    sayWhatIsSkipped();
    const {machine, level} = row;
    const button = add(tree, "button", {"data-machine": machine.number, title: "Follow this machine"});
    button.style.setProperty("--level", level === 0 ? 0 : level - Math.max(outermost - 1, 0));
    button.classList.toggle("acting", machine === now.owner);
    const relation = machine.race ? `${machine.race} part` : machine.isNested ? "nests" : "started";
    if (level > 0) add(button, "span", {class: "hint"}, `└ ${relation} `);
    add(button, "strong", {}, machine.title);
    button.append(` ${activityAt(latestStep(machine, now.index))}`);
  });
  sayWhatIsSkipped();
  if (focused) (tree.querySelector(`[data-machine="${focused}"]`) ?? tree).focus({preventScroll: true});
}

// A lane for each machine or, if there are many, for each coroutine.
function lanesOf({machines}) {
  const lanes = new Map();
  for (const machine of machines.values()) {
    const key = machines.size > MOST_LANES ? machine.steps[0].coroutine ?? machine.name : machine;
    if (!lanes.has(key)) lanes.set(key, []);
    lanes.get(key).push(machine);
  }
  return [...lanes.values()];
}

// Returns a function that moves the cursor to a step. A click calls `go` with the step under it.
function showTimeline(story, go) {
  const {steps} = story, timeline = byId("timeline");
  const byFrames = steps.at(-1).frame > steps[0].frame &&
                   steps.every((step, i) => i === 0 || step.frame >= steps[i - 1].frame);
  const when = (step) => (byFrames ? step.frame : step.index + 1);
  const [first, last] = [when(steps[0]), when(steps.at(-1))];
  // The steps of one frame share its width, in their order.
  const together = Map.groupBy(steps, when);
  const place = (step) => {
    const all = together.get(when(step));
    return when(step) - first + (step.index - all[0].index + 0.5) / all.length;
  };
  const x = (step) => Math.round(4 + (TIMELINE_WIDTH - 8) * place(step) / (last - first + 1));
  const path = (commands) => [...new Set(commands)].join("");

  byId("span").textContent = `${byFrames ? "frames" : "steps"} ${first} to ${last}`;
  const cursors = lanesOf(story).map((lane) => {
    const label = lane.length > 1 ? `${lane[0].name} ×${lane.length}` : lane[0].title;
    const all = lane.flatMap((machine) => machine.steps);
    const endOf = ({steps: own}) => (own.at(-1).state === ENDED ? own : steps).at(-1);
    add(timeline, "span", {title: label}, label);
    const strip = add(timeline, "svg", {viewBox: `0 0 ${TIMELINE_WIDTH} 16`, preserveAspectRatio: "none"});
    add(strip, "path", {class: "alive", d: path(lane.map((each) => `M${x(each.steps[0])} 8H${x(endOf(each))}`))});
    add(strip, "path", {class: "ticks", d: path(all.map((step) => `M${x(step)} 3V13`))});
    strip.onclick = ({clientX}) => {
      const box = strip.getBoundingClientRect();
      const distance = (step) => Math.abs(x(step) - (clientX - box.left) / box.width * TIMELINE_WIDTH);
      go(all.reduce((best, step) => (distance(step) < distance(best) ? step : best)));
    };
    return add(strip, "path", {class: "cursor"});
  });
  return (step) => cursors.forEach((cursor) => cursor.setAttribute("d", `M${x(step)} 0V16`));
}
