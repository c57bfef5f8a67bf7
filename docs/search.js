// The search page: shows what ranking.js finds. The query is only ever put in as text.
"use strict";

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

// The text around the longest run of the query's words that the section holds.
function excerpt(text, words) {
  for (let n = Math.min(words.length, 12); n > 0; n--) {
    for (let i = 0; i + n <= words.length; i++) {
      const run = words.slice(i, i + n);
      const match = stemsOf(run.join(" ")) && new RegExp(`\\b${run.join("[\\W_]+")}`, "i").exec(text);
      if (!match) continue;
      const before = text.slice(0, match.index).replace(/^.+\s(.{60,})$/s, "… $1");
      const after = text.slice(match.index + match[0].length).replace(/^(.{120}\S*)\s.+$/s, "$1 …");
      return element("p", before, element("mark", match[0]), after);
    }
  }
  return element("p", text.slice(0, 180));
}

const [count, help, list] = ["count", "help", "results"].map((id) => document.getElementById(`search-${id}`));

function show(query) {
  const { words, results, isWeak } = rank(query);
  list.replaceChildren(...results.map(({ url, title, heading, text, code, covers }) => element(
    "li",
    Object.assign(element("a", title), { href: url }),
    element("small", [nameOf({ url }), heading].filter(Boolean).join(" › ")),
    covers ? element("p", "Covers: ", element("mark", covers)) : excerpt(`${text} ${code}`, words),
  )));
  if (!words.length) count.textContent = "";
  else if (!results.length) count.textContent = "No page matches.";
  else if (isWeak) count.textContent = "Only weak matches: these pages share some of your words, but may not answer.";
  else count.textContent = results.length > 1 ? `The best ${results.length} pages` : "1 page";
  list[isWeak ? "before" : "after"](help);
  help.open = words.length > 0 && (isWeak || !results.length);
}

const box = document.querySelector("main input[name=q]");
box.value = new URLSearchParams(location.search).get("q") ?? "";
box.addEventListener("input", () => {
  history.replaceState(null, "", `?${new URLSearchParams({ q: box.value })}`);
  show(box.value);
});
box.focus({ preventScroll: true }); // Back from a result returns to its place in the list.
show(box.value);
