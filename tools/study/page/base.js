"use strict";
// What the page's scripts share. Whatever comes from the source or the trace enters the page as text, never as markup.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const lesson = JSON.parse(byId("lesson-data").textContent);

// A part of a coroutine is a state, a CO_BREAK or the Dispose method. Each element that shows one has its key.
const ENDED = -1;
const partsIn = (coroutine) => [...coroutine.states, ...coroutine.breaks, coroutine.dispose];
const keyOf = (coroutine, number) => `${coroutine}:${number}`;
const elementsOf = (key, root = document) => [...root.querySelectorAll(`[data-states~="${key}"]`)];

// A CO_CATCH or CO_FINALLY block has a key too, but is no part of a state.
const linesOfHandler = (key) => [...document.querySelectorAll(`[data-handlers~="${key}"]`)];

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// Gives a class to these elements, and takes it from all others.
function mark(kind, elements) {
  for (const element of document.querySelectorAll("." + kind)) element.classList.remove(kind);
  for (const element of elements) element.classList.add(kind);
}

// Scrolls each pane to those of the elements that it holds: to all of them or, if they are too far apart, to the last.
function reveal(elements, except) {
  for (const pane of document.querySelectorAll(".pane")) {
    const boxes = elements.filter((each) => pane.contains(each)).map((each) => each.getBoundingClientRect());
    if (pane === except || boxes.length === 0) continue;
    const view = pane.getBoundingClientRect(), last = boxes.at(-1);
    const top = last.bottom - boxes[0].top < view.height ? Math.min(boxes[0].top, last.top) : last.top;
    if (top < view.top || last.bottom > view.bottom) pane.scrollTop += (top + last.bottom - view.top - view.bottom) / 2;
  }
}
