// What every page does in the browser. Without it, a wide formula or table scrolls.
"use strict";

const SITE = new URL(".", document.currentScript.src);

// MathML does not break lines, so a formula that is too wide is cut into pieces that can wrap.
// These are the places to cut, best first. `depth` counts the brackets that are open.
const isSign = (signs) => (node) => node.matches("mo") && signs.includes(node.textContent);
const isGap = (node) => node.matches("mspace") && parseFloat(node.getAttribute("width")) >= 1;
const [opens, closes] = [isSign("([{⟨"), isSign(")]}⟩")];
const PLACES = [
  (node, last) => isGap(last) && !isGap(node),
  (node, last, depth) => !depth && isSign("=≈≤≥<>∝≡≔←→⇒⟹⇔")(node),
  (node, last, depth) => !depth && (isSign("+−±")(node) || isSign(",;")(last)),
  (node, last, depth) => depth < 3 && isSign(",;")(last),
  (node, last, depth) => depth < 2 && (isSign("+−±×⋅")(node) || last.matches("mspace")),
  (node, last) => isSign("+−±×⋅=")(node) || (closes(last) && !node.matches("mo")),
];

// A formula's parts in a row. Brackets that are cut open keep the size of the line that they are on.
function parts(node) {
  if (node.matches("semantics")) return parts(node.firstElementChild);
  return node.matches("math, mrow, mtr, mtd") ? [...node.children].flatMap(parts) : [node];
}

function cut(nodes, [isPlace, ...finer], isBlock) {
  const piece = document.createElement("span");
  if (!isPlace) {
    const math = document.createElementNS("http://www.w3.org/1998/Math/MathML", "math");
    math.setAttribute("displaystyle", isBlock);
    math.append(...nodes.map((node) => node.cloneNode(true)));
    if (nodes.length && isSign("+−±")(nodes[0])) math.firstChild.setAttribute("form", "infix");
    piece.append(math);
    return piece;
  }
  const groups = [];
  let depth = 0;
  nodes.forEach((node, i) => {
    if (!i || isPlace(node, nodes[i - 1], depth)) groups.push([]);
    groups.at(-1).push(node);
    depth += opens(node) - closes(node);
  });
  piece.append(...groups.map((group) => cut(group, finer, isBlock)));
  return piece;
}

function roomFor(node) {
  do node = node.parentElement;
  while (getComputedStyle(node).display.startsWith("inline"));
  const { paddingLeft, paddingRight } = getComputedStyle(node);
  return node.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
}

const isDisplayed = (math) => math.getAttribute("display") === "block";
const isTooWide = (math) => (isDisplayed(math) ? math.scrollWidth : math.getBoundingClientRect().width) > roomFor(math) + 1;

function fit(math) {
  const [room, isBlock] = [roomFor(math), isDisplayed(math)];
  const row = parts(math);
  const isAligned = row.length === 1 && row[0].matches("mtable");
  const wrapped = document.createElement("span");
  wrapped.className = isBlock ? "wrapped block" : "wrapped";
  math.after(wrapped);
  math.classList.add("too-wide");
  // Slightly smaller type reads better than one more kind of cut. What fits by neither scrolls.
  let scale = 0;
  for (let n = isAligned ? 0 : isBlock ? 1 : 3; n <= PLACES.length && scale < 0.85; n++) {
    const lines = isAligned && n ? [...row[0].children].map(parts) : [row];
    wrapped.replaceChildren(...lines.map((line) => cut(line, PLACES.slice(0, n), isBlock)));
    const pieces = [...wrapped.querySelectorAll("math")];
    scale = (0.98 * room) / Math.max(...pieces.map((piece) => piece.getBoundingClientRect().width));
  }
  if (scale < 1) wrapped.style.fontSize = `${Math.max(0.75, scale)}em`;
}

// Numbers are read down a column, so a table of them scrolls. Words are read along a row.
function isProse(table) {
  const texts = [...table.querySelectorAll("tbody td + td")].map((cell) => cell.textContent);
  const numbers = texts.filter((text) => /^[^a-z]*(\d|$)/i.test(text));
  return numbers.length < texts.length / 2 || texts.some((text) => text.match(/[a-z]{2,}/gi)?.length > 5);
}

// Each row becomes a block, in which each cell carries its column's heading.
function stack(table) {
  table.classList.add("stacked");
  for (const cell of table.querySelectorAll("tbody td:not(:empty)")) {
    const heading = table.tHead?.rows[0].cells[cell.cellIndex];
    if (!heading?.textContent) continue;
    cell.prepend(Object.assign(document.createElement("span"), { className: "label", innerHTML: `${heading.innerHTML} ` }));
  }
}

// Each step measures everything before it changes anything, so that the browser lays out once.
function layOut(part = document.querySelector("main")) {
  const all = (selector) => [...part.querySelectorAll(selector)];
  const scrolls = (box) => box.scrollWidth > box.clientWidth;
  for (const old of all(".wrapped, .stacked .label")) old.remove();
  for (const old of all(".too-wide, .stacked")) old.classList.remove("too-wide", "stacked");
  all("table").filter(scrolls).filter(isProse).forEach(stack);
  all("math").filter(isTooWide).forEach(fit);
  // A keyboard can scroll only what it can reach.
  const boxes = all("pre, div.sourceCode, table, .output, .wrapped, math[display=block]");
  for (const box of boxes.filter(scrolls)) box.tabIndex = 0;
}

let laidOutAt = innerWidth; // A phone also reports a resize whenever its address bar slides away.
addEventListener("resize", () => innerWidth !== laidOutAt && ((laidOutAt = innerWidth), layOut()));
document.addEventListener("toggle", ({ target }) => target.closest("main") && layOut(target), true);
document.fonts.addEventListener("loadingdone", () => layOut());
layOut();

// Quarto drops "index.html" from every link, and a link within that page would then load it again.
addEventListener("DOMContentLoaded", () => {
  for (const link of document.querySelectorAll("a[data-original-href]")) link.href = link.dataset.originalHref;
});

// From file:// a browser would show the notebook as text, and a page may read no file but a script.
// So each notebook is also a script, which calls `save`.
let download;
for (const link of document.querySelectorAll("a[download]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    download = link.download;
    const onerror = () => location.assign(link.href);
    document.head.append(Object.assign(document.createElement("script"), { src: `${link.href}.js`, onerror }));
  });
}

function save(notebook) {
  // Jupyter follows a link to a server, but not to a file: see _relink in downloads.py.
  const link = (_, page, words) => `[${words}](${new URL(page, SITE)})`;
  for (const cell of SITE.protocol === "file:" ? [] : notebook.cells) {
    cell.source = cell.source.replace(/<span title="docs\/([^"]+)">(.*?)<\/span>/gs, link);
  }
  const href = URL.createObjectURL(new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" }));
  Object.assign(document.createElement("a"), { href, download }).click();
}
