// Ranks the sections in search-index.js, for two kinds of query. A pasted error is found by words
// that stand in its order, even when its numbers and names differ. A symptom in the reader's own
// words is found by its rarer words, in any order.
"use strict";

const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const FILLER = new Set(wordsOf("a an and are but do does for i in is it its my of on the to why"));

// One form for "normalizer" and "normalisers", and for "doesn't" and "does not".
const stem = (word) => word.replace(/iz/g, "is").replace(/(?<=\p{L}{4})(ing|ed|es|e|s)$/u, "");
const stemsOf = (text) => wordsOf(text.replace(/n['’]t\b/gi, " not")).map(stem);
const spaced = (text) => ` ${stemsOf(text).join(" ")}`;
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

const PREPARED = SECTIONS.map((section) => {
  const head = spaced(`${section.title} ${section.heading}`);
  return { ...section, head, body: head + spaced(section.text) };
});

// A traceback ends with its message, and a message begins with what matters: tensors and advice follow.
function gist(query) {
  const message = query.match(/^.*\b(\w+(?:Error|Exception|Warning): .*)/s)?.[1];
  if (!message) return wordsOf(query).slice(-60);
  return wordsOf(message).filter((word) => !/^\d/.test(word)).slice(0, 30);
}

// The field guide and the guides explain. The reference pages only hold the code that raised.
function standing({ url, heading }) {
  if (url.startsWith("reference/")) return -2;
  if (url.startsWith("guides/")) return 0.75;
  if (!url.startsWith("pitfalls/")) return 0;
  if (!/symptom/i.test(heading)) return 0.5;
  return url.startsWith("pitfalls/index") ? 1.8 : 2; // The cause itself, before a list of causes.
}

function rank(query) {
  const stems = stemsOf(gist(query.replace(/n['’]t\b/gi, " not")).join(" "));
  const holding = (part) => PREPARED.filter(({ body }) => body.includes(` ${part}`)).length;
  const weigh = (parts) =>
    [...new Set(parts)].map((part) => [` ${part}`, Math.log(PREPARED.length / (holding(part) + 3) + 1)]);
  const share = (weighed, text) =>
    sum(weighed.map(([part, weight]) => weight * text.includes(part))) / sum(weighed.map(([, w]) => w)) || 0;
  const telling = stems.filter((word) => !FILLER.has(word));
  const words = weigh(telling.length ? telling : stems);
  const pairs = weigh(stems.slice(1).map((word, i) => `${stems[i]} ${word}`));
  const named = query.match(/\b(?:pitfalls|guides)\/[\w-]+/)?.[0]; // as minirl's own messages end

  function score(section) {
    const { url, head, body } = section;
    const [found, inOrder] = [share(words, body), share(pairs, body)];
    const isNamed = url.startsWith(`${named}.html`);
    if (!isNamed && found < 0.5 && inOrder < 0.2) return -Infinity;
    const repeats = body.split(` ${stems.join(" ")}`).length - 1;
    const bulk = Math.log(Math.max(1, body.length / 3000)); // A long section holds words by chance.
    return (
      100 * isNamed + 4 * found + 6 * inOrder + 2 * share(words, head) + Math.min(repeats, 5) / 10 +
      standing(section) - 2 * bulk
    );
  }
  return PREPARED.map((section) => ({ ...section, score: score(section) }))
    .filter((section) => section.score > -Infinity)
    .sort((a, b) => b.score - a.score);
}

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

// The text around the longest run of the query's words that the section holds.
function excerpt(text, words) {
  for (let n = Math.min(words.length, 12); n > 0; n--) {
    for (let i = 0; i + n <= words.length; i++) {
      const match = new RegExp(words.slice(i, i + n).join("[^\\p{L}\\p{N}]+"), "iu").exec(text);
      if (!match) continue;
      const end = match.index + match[0].length;
      const before = text.slice(0, match.index).replace(/^.+\s(.{60,})$/s, "… $1");
      const after = text.slice(end).replace(/^(.{120}\S*)\s.+$/s, "$1 …");
      return element("p", before, element("mark", match[0]), after);
    }
  }
  return element("p", text.slice(0, 180));
}

function show(query) {
  const words = gist(query);
  const best = new Map();
  for (const section of rank(query)) {
    const page = section.url.split("#")[0];
    if (!best.has(page)) best.set(page, section);
  }
  const items = [...best.values()].map(({ url, title, heading, text }) => {
    const link = Object.assign(element("a", title), { href: url });
    const place = [url.split(".html")[0], heading].filter(Boolean).join(" › ");
    return element("li", link, element("small", place), excerpt(text, words));
  });
  document.getElementById("search-results").replaceChildren(...items);
  const count = ["No page matches. Try fewer words.", "1 page"][best.size] ?? `${best.size} pages`;
  document.getElementById("search-count").textContent = words.length ? count : "";
}

const box = document.querySelector("main input[name=q]");
box.value = new URLSearchParams(location.search).get("q") ?? "";
box.addEventListener("input", () => {
  history.replaceState(null, "", `?${new URLSearchParams({ q: box.value })}`);
  show(box.value);
});
box.focus();
show(box.value);
