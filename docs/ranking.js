// Ranks the pages in search-index.js. MiniSearch indexes and scores them, and `stemmer` stems.
// Our part is what a reader's words mean (words.toml), and what to make of a name or a pasted error.
"use strict";

const NEGATION = /\b(cannot|can['’]?t|won['’]?t|(do|does|did|is|are|was|has|have)nt|never|no|unable)\b|n['’]t\b/g;
const wordsOf = (text) => text.toLowerCase().replace(NEGATION, " not ").match(/[\p{L}\p{N}]+/gu) ?? [];

const IGNORED = new Set(wordsOf(WORDS.ignored));
const STEMS = new Map();
function stem(word) { // The stemmer knows "-ize" but not "-ise".
  if (!STEMS.has(word)) STEMS.set(word, stemmer(word.replace(/(?<=.{4})is(?=e|ing|at)/, "iz")));
  return STEMS.get(word);
}
const stemsOf = (text) => wordsOf(text).filter((word) => !IGNORED.has(word)).map(stem).join(" ");

// A synonym becomes the first of its line. That is done twice, since a phrase may hold a synonym.
const MEANINGS = new Map(WORDS.synonyms.flatMap((line) => {
  const phrases = line.split(",").map(stemsOf);
  return phrases.map((phrase) => [phrase, phrases[0].replaceAll(" ", "_")]);
}));
const SYNONYM = new RegExp(`\\b(${[...MEANINGS.keys()].sort((a, b) => b.length - a.length).join("|")})\\b`, "g");
const merge = (stems) => stems.replace(SYNONYM, (phrase) => MEANINGS.get(phrase));
const termsOf = (text) => merge(merge(stemsOf(text))).match(/\S+/g) ?? [];

const nameOf = ({ url }) => url.split(".html")[0];
for (const section of SECTIONS) {
  section.terms = termsOf(`${section.heading} ${section.text}`);
  section.inOrder = ` ${wordsOf(`${section.heading} ${section.text} ${section.code}`).join(" ")} `;
}
const PAGES = [...new Set(SECTIONS.map(nameOf))].map((name) => {
  const sections = SECTIONS.filter((section) => nameOf(section) === name);
  const { title, text } = sections.at(-1); // the page's opening, which starts with its summary
  const headings = sections.map((it) => (it.heading === "Symptom" ? it.text : it.heading));
  const asked = WORDS.asked[name] ?? [];
  return { name, title, sections, asked, subject: [title, title, text.slice(0, 200), ...headings, ...asked].join() };
});
const PHRASES = PAGES.flatMap((page) => [page.title, ...page.asked].map((phrase) => ({ page, phrase })));
const SPELLINGS = [...new Set(wordsOf([WORDS.synonyms, PAGES.map(({ subject }) => subject)].join()))];

const byScore = (a, b) => b.score - a.score;

// `fieldsOf` gives an item's lists of terms. The result searches for terms, and its best score is 1.
function searcher(items, fieldsOf) {
  const index = new MiniSearch({ fields: Object.keys(fieldsOf(items[0])), tokenize: (terms) => terms.split(",") });
  index.addAll(items.map((item, id) => ({ id, ...fieldsOf(item) })));
  return (terms, options) => {
    // MiniSearch multiplies a score by the number of terms found, which favours long pages.
    const found = index.search(terms.join(), options)
      .map(({ id, score, queryTerms: { length } }) => ({ item: items[id], score: score / length, count: length }));
    return found.sort(byScore).map((it) => ({ ...it, score: it.score / found[0].score }));
  };
}
const findPages = searcher(PAGES, ({ subject, sections }) => (
  { subject: termsOf(subject), text: sections.flatMap(({ terms }) => terms) }
));
const findPhrases = searcher(PHRASES, ({ phrase }) => ({ phrase: termsOf(phrase) }));
const findSpellings = searcher(SPELLINGS, (word) => ({ word }));

// A word that no page holds may be mistyped or half typed. A short one may also be just another
// word, so its correction must keep every letter: "shakes" is not "shares".
function corrected(word, i, words) {
  const isKnown = IGNORED.has(word) || MEANINGS.has(stem(word)) || findPages(termsOf(word)).length;
  if (isKnown || SECTIONS.some((it) => it.inOrder.includes(` ${word} `))) return word;
  const near = findSpellings([word], { fuzzy: word.length > 4 && 0.28, maxFuzzy: 2, prefix: i === words.length - 1 });
  const fits = ({ item }) => item[0] === word[0] && (word.length > 8 || [...word].every((letter) => item.includes(letter)));
  return near.find(fits)?.item ?? word;
}

// A traceback ends with its message, and a message begins with what matters: tensors and advice follow.
function gist(query) {
  const message = query.match(/^.*\b(\w+(?:Error|Exception|Warning): .*)/s)?.[1];
  if (!message) return wordsOf(query.replace(/^\s*(\[[\w ]+\]\W*)+(?=\w)/, "")).slice(-60);
  return wordsOf(message).filter((word) => !/^\d/.test(word)).slice(0, 30);
}

// The public name that `PPO`, `minirl.PPO`, `agent.learn()` or `--learning-rate` is, whatever the capitals.
function publicName(query) {
  const typed = query.trim().replace(/^--|`|\(\)$|=$/g, "").replaceAll("-", "_");
  const forms = [typed, typed.replace(/^[\w.]+\./, "")];
  return forms.find((form) => Object.hasOwn(NAMES, form))
    ?? Object.keys(NAMES).find((name) => forms.some((form) => form.toLowerCase() === name.toLowerCase()));
}

// The share that is found, held down for a short list, since one or two words match by chance.
const shareOf = (things, isFound) => things.filter(isFound).length / (things.length + 2);
const SUBJECTS = new Set(MEANINGS.values()); // Other words are more often incidental.

function rank(query) {
  const words = gist(query).map(corrected);
  const terms = [...new Set(termsOf(words.join(" ")))];
  const pairs = [...new Set(words.map((_, i) => ` ${words.slice(i, i + 2).join(" ")} `))];
  const name = publicName(query);
  const named = query.match(/\b(?:pitfalls|guides)\/[\w-]+/)?.[0]; // as minirl's own messages end
  const options = { boostTerm: (term) => (SUBJECTS.has(term) ? 1.4 : 1) };
  const [wholes, phrases] = [findPages(terms, options), findPhrases(terms, options)];

  function result(page) {
    const [section] = page.sections.map((it) => {
      // Many words in the query's order are a quotation, and a pitfall's symptom is the best place for one.
      const quoted = shareOf(pairs, (pair) => it.inOrder.includes(pair)) ** 3 * (it.heading === "Symptom" ? 1.5 : 1);
      const headStart = it.heading === "Symptom" ? 0.4 : 0.15 * !it.heading;
      return { ...it, quoted, score: 3 * quoted + shareOf(terms, (term) => it.terms.includes(term)) + headStart };
    }).sort(byScore);
    if (NAMES[name]?.startsWith(`${page.name}.html`)) {
      return { ...section, url: NAMES[name], heading: name, score: Infinity, isStrong: true };
    }
    const whole = wholes.find(({ item }) => item === page);
    const [phrase, second] = phrases.filter(({ item }) => item.page === page);
    // A page that answers many questions is the likelier answer to a vague one.
    const breadth = 1 + 0.2 * Math.log(1 + page.asked.length);
    const meant = breadth * ((whole?.score ?? 0) + 0.8 * (phrase?.score ?? 0) + 0.3 * (second?.score ?? 0));
    const isAsked = phrase?.count > Math.min(terms.length / 2, 2); // It holds most of the terms, or three.
    const isQuoted = section.quoted > 0.25 || section.inOrder.includes(` ${words.join(" ")} `);
    return {
      ...section,
      score: meant + 0.4 * isAsked + 8 * section.quoted + 100 * (page.name === named),
      covers: isAsked && phrase.item.phrase !== page.title && phrase.item.phrase,
      isStrong: isAsked || isQuoted || page.name === named,
    };
  }
  const results = PAGES.map(result).filter(({ score }) => score > 0.25).sort(byScore).slice(0, 20);
  return { words, results, isWeak: !results.slice(0, 3).some(({ isStrong }) => isStrong) };
}
