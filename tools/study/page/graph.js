// A coroutine's graph: its states in the order of the source, with moves down on the right and moves up on the left.

const NODE = {width: 236, height: 44, pitch: 66, padding: 10};
const ruler = document.createElement("canvas").getContext("2d");

// Characters differ in width, so a label is measured.
function fitted(label) {
  const fits = (text) => ruler.measureText(text).width <= NODE.width - 2 * NODE.padding;
  if (fits(label)) return label;
  const letters = [...new Intl.Segmenter().segment(label)].map(({segment}) => segment);
  while (!fits(letters.join("") + "…")) letters.pop();
  return letters.join("") + "…";
}

function showGraph({title, states, moves}, index) {
  const rowOf = new Map(states.map((state, row) => [state.number, row]));
  const reach = (rows) => 24 + 50 * (1 - 1 / Math.sqrt(Math.max(rows, 1)));
  const spans = moves.map(([from, to]) => rowOf.get(to) - rowOf.get(from));
  const left = 8 + reach(-spans.reduce((a, b) => Math.min(a, b), 0));
  const width = left + NODE.width + 8 + reach(spans.reduce((a, b) => Math.max(a, b), 0));
  const top = (row) => 4 + row * NODE.pitch;

  add(byId("graph"), "h3", {}, title);
  const graph = add(byId("graph"), "svg", {width, viewBox: `0 0 ${width} ${top(states.length) - 14}`, role: "group",
                                           "aria-label": title});
  moves.forEach(([from, to, thrown], i) => {
    const [start, end, span] = [top(rowOf.get(from)), top(rowOf.get(to)), spans[i]];
    const side = span > 0 ? left + NODE.width : left;
    const bend = side + (span > 0 ? 1.3 : -1.3) * reach(Math.abs(span));
    const [y1, y2] = span === 0 ? [start + 36, end + 8] : span > 0 ? [start + 30, end + 14] : [start + 14, end + 30];
    const d = span === 1 ? `M${left + NODE.width / 2} ${start + NODE.height}V${end}`
                         : `M${side} ${y1}C${bend} ${y1} ${bend} ${y2} ${side} ${y2}`;
    add(graph, "path", {d, class: thrown ? "move thrown" : "move", "marker-end": "url(#arrow)",
                        "data-from": keyOf(index, from), "data-to": keyOf(index, to)});
  });
  states.forEach((state, row) => {
    const node = add(graph, "g", {class: "node", tabindex: 0, "data-states": keyOf(index, state.number),
                                  transform: `translate(${left} ${top(row)})`});
    const heading = state.number === ENDED ? "state -1" : `state ${state.number}, line ${state.source[0][0]}`;
    add(node, "title", {}, state.label);
    add(node, "rect", {width: NODE.width, height: NODE.height, rx: state.number > 0 ? 5 : 14});
    add(node, "text", {x: NODE.padding, y: 18, class: "heading"}, heading);
    add(node, "text", {x: NODE.padding, y: 35}, fitted(state.label.replaceAll("movenext::", "")));
  });
}

function showGraphs() {
  const {fontSize, fontFamily} = getComputedStyle(byId("graph"));
  ruler.font = `${fontSize} ${fontFamily}`;
  data.coroutines.forEach(showGraph);
}
