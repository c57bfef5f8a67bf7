"""The site's search in headless Chromium. QUERIES= names another file than queries.toml."""

import os
import tomllib
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
from bs4 import BeautifulSoup

from tests.site.conftest import SITE

QUERIES = Path(os.environ.get("QUERIES", Path(__file__).with_name("queries.toml")))
BATCHES = tomllib.loads(QUERIES.read_text("utf-8"))
TYPE = """(query) => {
  const box = document.querySelector("main input");
  box.value = query;
  box.dispatchEvent(new Event("input"));
  return [...document.querySelectorAll("#search-results a")].map((a) => a.getAttribute("href"));
}"""
COLLAPSE = {"guides/failed-runs", "guides/metrics"}


@pytest.fixture(scope="module")
def page(browser, origin):
    """One search page for many queries, since it builds its index as it loads."""
    with browser.new_page() as page:
        page.goto(f"{origin}search.html")
        yield page


def search(page, query):
    return [link.partition(".html")[0] for link in page.evaluate(TYPE, query)]


@pytest.mark.parametrize(
    ("query", "entry"),
    [
        ("PPO", "reference/index.html#minirl.PPO"),
        ("ppo", "reference/index.html#minirl.PPO"),
        ("Learn", "reference/index.html#minirl.Agent.learn"),
        ("agent.LEARN()", "reference/index.html#minirl.Agent.learn"),
        ("GAE", "reference/index.html#minirl.advantages.gae"),
        ("minirl.evaluate()", "reference/index.html#minirl.evaluate"),
        ("learning_rate", "guides/settings.html#learning_rate"),
        ("--gae-lambda", "guides/settings.html#gae_lambda"),
    ],
)
def test_a_name_leads_to_its_entry(page, query, entry):
    assert page.evaluate(TYPE, query)[0] == entry


def test_every_name_has_an_anchor_of_its_own(page):
    entries = {tuple(url.split("#")) for url in page.evaluate("Object.values(NAMES)")}
    texts = {file: (SITE / file).read_text("utf-8") for file in {file for file, _ in entries}}
    assert not [name for file, name in entries if texts[file].count(f' id="{name}"') != 1]


def test_ppo_has_its_two_chapters_after_its_entry(page):
    assert {*search(page, "PPO")[1:3]} == {"foundations/04_ppo", "course/15_ppo"}


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("has no attribute 'shape'", "pitfalls/recurrent-bootstrap"),
        (
            "ValueError: operands could not be broadcast together with shapes (913,) (914,)",
            "pitfalls/ragged-rollout",
        ),
        ("cudnn RNN backward can only be called in training mode", "pitfalls/train-mode"),
        ("ValueError: a message of minirl's. See pitfalls/dtypes.", "pitfalls/dtypes"),
        ("reward goes down", "guides/metrics"),
        ("reward decreases", "guides/metrics"),
        ("loaded model performs worse than during training", "pitfalls/normalizer-not-saved"),
        ("reproducible", "pitfalls/seeding"),
        ("nan loss", "pitfalls/non-finite"),
        ("entorpy colapse", "pitfalls/entropy"),
        ("entro", "pitfalls/entropy"),
    ],
)
def test_search_puts_first(page, query, first):
    assert search(page, query)[0] == first


@pytest.mark.parametrize(
    ("query", "right"),
    [
        ("performance suddenly crashes mid training", COLLAPSE),
        ("catastrophic forgetting", COLLAPSE),
        ("reward not going up", {"guides/failed-runs", "guides/doctor"}),
        ("agent stands still and does nothing", {"guides/failed-runs", "foundations/07_rewards"}),
    ],
)
def test_everyday_words_are_a_strong_match_for_a_right_page(page, query, right):
    assert right & {*search(page, query)[:3]}
    assert page.text_content("#search-count").startswith("The best")


@pytest.mark.parametrize("batch", BATCHES)
def test_a_batch_finds_a_right_page_in_the_top_three(page, batch):
    queries = BATCHES[batch]
    found = {query: search(page, query)[:3] for query in queries}
    missed = [f"{query}: {top}" for query, top in found.items() if not {*queries[query]} & {*top}]
    print(f"\n{batch}: {len(found) - len(missed)} of {len(found)}", *missed, sep="\n")
    assert len(missed) <= 0.15 * len(found)


def test_every_message_in_the_table_of_symptoms_finds_a_cause_that_the_table_gives(page):
    table = BeautifulSoup((SITE / "pitfalls/index.html").read_text("utf-8"), "html.parser")
    missed, rows = [], table.select("#it-raises-an-error tbody tr")
    for row in rows:
        causes = {f"pitfalls/{a['href'].partition('.html')[0]}" for a in row.select("td + td a")}
        messages = [code.text for code in row.td.select("code")]
        missed += [message for message in messages if not causes & {*search(page, message)[:2]}]
    assert len(rows) > 10 and not missed


def test_each_synonym_means_what_its_line_does(page):
    """A word may be on two lines, or be ignored, or share its stem with another line's word."""
    lines = page.evaluate(
        "WORDS.synonyms.map((line) => line.split(',').map((it) => [it, termsOf(it).join()]))"
    )
    assert not [it for line in lines for it, term in line if not term or term != line[0][1]]


@pytest.mark.parametrize(
    ("query", "says", "is_above"),
    [
        ("CUDA out of memory", "Only weak matches", True),
        ("torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2 GiB", "Only weak", True),
        ("monte carlo tree search", "Only weak matches", True),
        ("nan loss", "The best", False),
    ],
)
def test_a_weak_match_says_so_and_puts_the_table_of_symptoms_first(page, query, says, is_above):
    assert search(page, query)
    assert page.text_content("#search-count").startswith(says)
    table, results = (page.locator(f"#search-{x}").bounding_box() for x in ("help", "results"))
    assert (table["y"] < results["y"]) == is_above == page.is_visible("#symptoms table >> nth=0")
    assert results["y"] < page.viewport_size["height"]


def test_a_search_that_finds_nothing_leads_to_the_table_of_symptoms(tab, origin):
    tab.goto(f"{origin}search.html?q=marmalade+giraffe")
    assert tab.text_content("#search-count") == "No page matches."
    tab.click("#symptoms >> text=train mode")
    tab.wait_for_url("**/pitfalls/train-mode.html")


def test_a_query_stays_text(tab, origin):
    query = '"><b id="typed">entropy</b> (.*[ __proto__'
    tab.goto(f"{origin}search.html?{urlencode({'q': query})}")
    assert tab.input_value("main input") == query
    assert tab.locator("#search-results mark").count() and not tab.locator("#typed").count()


def test_a_setting_lands_on_its_row_even_when_a_font_comes_late(tab, origin):
    """The browser then jumps a second time, after Quarto has made room for the bar."""
    tab.goto(f"{origin}search.html?q=clip_range")
    held = []
    tab.route("**/*.woff2", lambda route: held.append(route))
    with tab.expect_navigation(wait_until="domcontentloaded"):
        tab.click("#search-results a >> nth=0")
    tab.wait_for_function("document.body.style.paddingTop && document.fonts.status === 'loading'")
    assert tab.text_content("tr:target code") == "clip_range" and held
    tab.unroute("**/*.woff2")  # which lets the held requests go on
    tab.wait_for_load_state()
    tab.wait_for_function("""() => {
      const { left, top } = document.querySelector("tr:target code").getBoundingClientRect();
      const isUncovered = document.elementFromPoint(left + 2, top + 2)?.closest(":target");
      return document.fonts.status === "loaded" && top < innerHeight / 3 && isUncovered;
    }""")


def test_the_menus_box_leads_to_a_page(tab, root):
    tab.goto(f"{root}reference/errors.html")
    tab.click(".quarto-btn-toggle")
    tab.fill("#quarto-sidebar input[name=q]", "operands could not be broadcast")
    tab.keyboard.press("Enter")
    tab.click("#search-results a >> nth=0")
    assert urlsplit(tab.url).path.endswith("/pitfalls/ragged-rollout.html")


def test_back_from_a_result_returns_to_its_place_in_the_list(tab, root):
    tab.goto(f"{root}search.html")
    tab.fill("main input", "reward not going up")
    link = tab.locator("#search-results a").nth(12)
    link.evaluate("(a) => a.scrollIntoView({ block: 'center', behavior: 'instant' })")
    place = tab.evaluate("scrollY")
    with tab.expect_navigation():
        link.click()
    tab.go_back()
    assert place > 500 and tab.input_value("main input") == "reward not going up"
    tab.wait_for_function("(place) => Math.abs(scrollY - place) < 2", arg=place)
