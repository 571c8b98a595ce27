// The panes of code.

const TOKENS = new RegExp(
  /(\/\/.*|\/\*[^]*?\*\/)|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'|\b\d[\w.]*)|/.source +
  "\\b(CO_\\w+|MOVENEXT_\\w+|break|case|catch|class|continue|default|do|else|finally|for|foreach|goto|if|return|" +
  "struct|switch|template|throw|try|using|while|yield)\\b", "g");

// A class is indented deeply, and a pane is narrow.
function narrowIndentation(line) {
  const text = [...line.childNodes].find((node) => node.textContent !== "");
  const spaces = text?.nodeType === Node.TEXT_NODE ? text.data.match(/^ */)[0].length : 0;
  line.style.setProperty("--indent", spaces);
  if (spaces === 0) return;
  line.prepend(add(line, "span", {class: "indent"}, text.data.slice(0, spaces)));
  text.deleteData(0, spaces);
}

function showCode(pane, text) {
  const newLine = () => add(pane, "div", {class: "line", "data-line": ++lines});
  let lines = 0, line = newLine(), done = 0;
  const write = (part, kind) => part.split("\n").forEach((piece, i) => {
    if (i > 0) line = newLine();
    kind ? add(line, "span", {class: kind}, piece) : line.append(piece);
  });
  for (const match of text.matchAll(TOKENS)) {
    write(text.slice(done, match.index));
    write(match[0], match[1] ? "comment" : match[2] ? "literal" : "keyword");
    done = match.index + match[0].length;
  }
  write(text.slice(done).replace(/\n$/, ""));
  for (const each of pane.children) narrowIndentation(each);
}

// A line may belong to several parts.
function tagLines(lines, pane, coroutine, index) {
  for (const [kind, parts] of [["states", partsIn(coroutine)], ["handlers", coroutine.handlers]]) {
    for (const part of parts) {
      for (const line of part[pane].flatMap(([first, last]) => lines.slice(first - 1, last))) {
        line.dataset[kind] = `${line.dataset[kind] ?? ""} ${keyOf(index, part.number)}`.trim();
      }
    }
  }
}

// One file after another, each with its own line numbers.
function showFiles(pane) {
  const lines = data.files.map((file) => {
    const listing = add(byId(pane), "div");
    if (data.files.length > 1) add(listing, "h3", {class: "file"}, file.name);
    showCode(add(listing, "div"), file[pane]);
    return [...listing.lastChild.children];
  });
  data.coroutines.forEach((coroutine, index) => tagLines(lines[coroutine.file], pane, coroutine, index));
}
