// A recorded run as a story: its machines, its steps in order, and a sentence for each step.

const picked = (object, ...keys) => Object.fromEntries(Object.entries(object).filter(([key]) => keys.includes(key)));

// The trace has a step only where a body stops. So that a child does not seem to run before its caller, the story
// gives the caller a step of its own there, which is marked `running`.
function readStory(recorded) {
  const machines = new Map(), steps = [];

  function append(step) {
    if (!machines.has(step.machine)) {
      const parent = step.state === 0 ? machines.get(step.nested_in ?? step.inside) : undefined;
      machines.set(step.machine, {number: step.machine, name: step.name, title: `${step.name} #${step.machine}`,
                                  parent, isNested: "nested_in" in step, race: step.part_of, steps: []});
    }
    const owner = machines.get(step.machine), last = owner.steps.at(-1);
    Object.assign(step, {owner, index: steps.length, last, before: last?.running ? last.before : last});
    owner.steps.push(step);
    steps.push(step);
  }

  const upcoming = new Map();
  for (const step of recorded.toReversed()) {
    step.following = upcoming.get(step.machine);
    upcoming.set(step.machine, step);
  }
  for (const step of recorded) {
    const callers = new Map();
    for (let child = step; machines.has(child.inside) && !callers.has(child.inside);) {
      const last = machines.get(child.inside).steps.at(-1);
      if (last.running || last.state === ENDED) break;
      const {machine, following} = last;
      child = {...picked(last, "coroutine", "file", "at", "machine", "name", "state", "current", "fields"), running: true,
               callee: child, inside: following?.inside, frame: step.frame, seconds: step.seconds,
               ...picked(following ?? {}, "woken")};
      delete following?.woken;
      callers.set(machine, child);
    }
    [...callers.values()].reverse().forEach(append);
    append(step);
  }
  return {machines, steps};
}

function partOf(step, number) {
  const coroutine = data.coroutines[step.coroutine];
  coroutine.byNumber ??= new Map([...partsIn(coroutine), ...coroutine.handlers].map((part) => [part.number, part]));
  return coroutine.byNumber.get(number);
}

// A step in a file that is not on the page has no coroutine.
const lineOf = (step, number = step.state) =>
  ("coroutine" in step ? partOf(step, number).source[0][0] : `${step.at} of ${step.file}`);
const delegates = (step) => step.state > 0 && step.current === null;
const isNewlyStopped = (step) => "stopped" in step && step.before?.stopped === undefined;

function howItBegan({before, last}, isTurnedAside = false) {
  if (last?.running || isTurnedAside) return "went on";
  if (before === undefined) return "ran";
  return `${before.state === 0 ? "began" : "resumed"} at line ${lineOf(before)}`;
}

function howItEnded(step, isTurnedAside) {
  const {owner: {title}, before} = step;
  if (step.end === "threw" && (step.thrown ?? step.thrown_in) === undefined) {
    return `An exception left ${title}, which ${howItBegan(step)}. It has ended.`;
  }
  if (step.end === "threw") return `The exception left ${title}, which has ended.`;
  if (step.end === "disposed" && "stopped" in step) {
    return isNewlyStopped(step) ? "It has ended." : `${title} has cleaned up, and has ended.`;
  }
  if (step.end === "disposed" && before !== undefined) {
    // A trace of version 1 cannot tell a wait that fails from Dispose().
    const orFailed = data.trace.version === 1 && /^<(?!a routine>)/.test(before.current ?? "") ? ", or its wait failed" : "";
    return `Dispose() ended ${title} at the yield on line ${lineOf(before)}${orFailed}.`;
  }
  if ("result" in step) return `${title} has ended, and its result is ${step.result}.`;
  if (!step.endings?.length) return `${title} has ended.${step.end ? "" : " This trace does not say how."}`;
  const places = step.endings.map((number) => `${number === ENDED ? "CO_END" : "CO_BREAK"} on line ${lineOf(step, number)}`);
  return `${title} ${howItBegan(step, isTurnedAside)}, reached ${places.join(" or ")}, and returned false.`;
}

function whatItDid(step, isTurnedAside) {
  const began = howItBegan(step, isTurnedAside);
  const {title, parent, isNested, race} = step.owner;
  if (step.running) {
    const {state, running, end, owner} = step.callee;
    const verb = state === 0 && !running ? "starts" : end === "disposed" || isNewlyStopped(step.callee) ? "stops" : "steps";
    return `${title} ${began}, and is still running: it ${verb} ${owner.title}.`;
  }
  if (step.state === ENDED) return howItEnded(step, isTurnedAside);
  if (step.state === 0) {
    const relation = race ? `a part of the ${race} of` : isNested ? "nested in" : "started by";
    const elsewhere = "coroutine" in step ? "" : ` Its file, ${step.file}, is not on this page.`;
    const origin = parent ? `, ${relation} ${parent.title},` : "";
    return `${title}${origin} has run none of its body. Its first MoveNext() comes now.${elsewhere}`;
  }
  if (delegates(step)) return `${title} ${began}, and handed over to another sequence at line ${lineOf(step)}.`;
  if (isNewlyStopped(step)) return `It waits there for ${step.current}, at line ${lineOf(step)}.`;
  return `${title} ${began}, yielded ${step.current} at line ${lineOf(step)}, and returned true.`;
}

// Why the step was taken and what turned it aside, and then where it led.
function sentenceFor(step) {
  const {owner: {title}, before} = step, sentences = [...step.woken ?? []];
  const atItsYield = before?.state > 0 ? ` at the yield on line ${lineOf(before)}` : "";
  if (isNewlyStopped(step)) sentences.push(`${title} was stopped${atItsYield}: ${step.stopped}.`);
  if ("thrown_in" in step) sentences.push(`${step.thrown_in} was thrown into ${title}${atItsYield}.`);
  if ("thrown" in step) sentences.push(`${title} ${howItBegan(step)}, and threw ${step.thrown}.`);
  const blocks = step.handlers?.map((number) => `the ${partOf(step, number).label} block on line ${lineOf(step, number)}`);
  const isTurnedAside = sentences.length > (step.woken?.length ?? 0);
  if (blocks && isTurnedAside) sentences.push(`It entered ${blocks.join(", and then ")}.`);
  sentences.push(whatItDid(step, isTurnedAside));
  if (blocks && !isTurnedAside) sentences.push(`On the way it entered ${blocks.join(", and then ")}.`);
  return sentences.join(" ");
}

function timeOf({frame, seconds}) {
  if (frame === undefined) return "";
  return frame === 0 ? "Before the first frame" : `Frame ${frame}, ${Number(seconds.toFixed(3))} s`;
}

// What a machine is doing, given its latest step.
function activityAt(step) {
  if (step.running) return "running";
  if (step.state === ENDED && "result" in step) return `returned ${step.result}`;
  if (step.state === ENDED && step.end === "disposed" && "stopped" in step) return "stopped";
  if (step.state === ENDED) return {threw: "threw", disposed: "disposed"}[step.end] ?? "ended";
  if (step.state === 0) return "about to begin";
  if (delegates(step) || step.current === "<a routine>") return `line ${lineOf(step)}: waits for its child`;
  return `line ${lineOf(step)}: ${step.current}`;
}
