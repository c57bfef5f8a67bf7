"""The built site in headless Chromium."""

import json
from collections import Counter
from urllib.parse import unquote, urldefrag, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from nbs._site.notebooks import repository
from tests.site.conftest import LAPTOP, PHONE, SITE

SAMPLE = """index search foundations/04_ppo course/13_pg hunts/04_never_hops pitfalls/index
pitfalls/shuffled-time""".split()

UNFOLD = """async () => {
  for (const details of document.querySelectorAll("main details")) details.open = true;
  document.body.getBoundingClientRect();  // Laying the page out starts the fonts' loading.
  await document.fonts.ready;
  layOut();
}"""
CUT_FORMULAS = """() => [...document.querySelectorAll("main math")].filter((math) => {
  const box = math.nextElementSibling?.matches(".wrapped") ? math.nextElementSibling : math;
  if (!math.querySelector("annotation")) return false;  // a piece of another
  const holder = box.closest("td, th, p, li, div").getBoundingClientRect();
  const pieces = [box, ...box.querySelectorAll("math")].map((m) => m.getBoundingClientRect());
  return box.scrollWidth > (box.clientWidth || Infinity) + 1
    || pieces.some(({ right }) => right > holder.right + 1);
}).map((math) => math.querySelector("annotation").textContent)"""
WIDE_CODE = """() => [
  ...[...document.querySelectorAll("div.sourceCode")].filter((b) => b.scrollWidth > b.clientWidth),
  ...[...document.querySelectorAll("code.sourceCode > span")]
    .filter((line) => line.textContent.length <= 100 && line.offsetHeight > 28),
].map((code) => code.textContent.slice(0, 100))"""
SURVEY = r"""() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const splitWords = (table) => {
    const [texts, found] = [document.createTreeWalker(table, NodeFilter.SHOW_TEXT), []];
    while (texts.nextNode()) {
      for (const word of texts.currentNode.data.matchAll(/\w{6,}/g)) {
        const range = new Range();
        range.setStart(texts.currentNode, word.index);
        range.setEnd(texts.currentNode, word.index + word[0].length);
        if (range.getClientRects().length > 1) found.push(word[0]);
      }
    }
    return found;
  };
  const prose = document.querySelector("main").cloneNode(true);
  for (const literal of prose.querySelectorAll("pre, code, annotation, script, style")) {
    literal.remove();
  }
  const root = document.documentElement;
  const widest = Math.max(root.scrollWidth, document.body.scrollWidth);
  return {
    title: document.title,
    "words split in a table": all("main table").flatMap(splitWords),
    links: all("a[href], link[href]").map((a) => a.href),
    ids: all("[id]").map((element) => element.id),
    "missing images": all("img").filter((img) => !img.naturalWidth).map((img) => img.src),
    "images without alt text": all("img").filter((img) => !img.alt.trim()).map((img) => img.src),
    "raw TeX": prose.textContent.match(/\$\$.{0,30}|\\[a-zA-Z]{2,}|\$\S[^$\n]*\S\$|\$\w\$/g) ?? [],
    "raw markup": prose.textContent.match(/:::.{0,30}|\]\((?!\d\))\S+\)/g) ?? [],
    "overflow at phone width": widest > root.clientWidth ? [widest] : [],
  };
}"""


def page_names():
    names = (path.relative_to(SITE).with_suffix("").as_posix() for path in SITE.rglob("*.html"))
    return sorted(names)


@pytest.fixture(scope="module")
def surveys(browser, origin):
    """What each page holds and asks for, from one visit."""
    requests, errors, found = [], [], {}
    tab = browser.new_page(viewport=PHONE)
    tab.on("request", lambda request: requests.append(request.url))
    tab.on("pageerror", lambda error: errors.append(str(error)))
    for name in page_names():
        path = SITE / f"{name}.html"
        tab.set_viewport_size(LAPTOP)
        tab.goto(f"{origin}{name}.html")
        tab.evaluate(UNFOLD)
        wide_code, cut = tab.evaluate(WIDE_CODE), tab.evaluate(CUT_FORMULAS)
        tab.set_viewport_size(PHONE)
        tab.evaluate(UNFOLD)
        ours = [url for url in requests if url.startswith(origin)]
        found[path] = tab.evaluate(SURVEY) | {
            "outside requests": [url for url in requests if not url.startswith((origin, "data:"))],
            "missing files": [url for url in ours if not file_of(url).exists()],
            "script errors": errors.copy(),
            "code that scrolls or wraps on a laptop": wide_code,
            "formulas that are cut off": cut + tab.evaluate(CUT_FORMULAS),
        }
        requests.clear()
        errors.clear()
    tab.close()
    return found


def file_of(url):
    path = SITE / unquote(urlsplit(url).path).lstrip("/")
    return path / "index.html" if path.is_dir() else path


@pytest.mark.parametrize(
    "fault",
    [
        "missing images",
        "images without alt text",
        "missing files",
        "raw TeX",
        "raw markup",
        "outside requests",
        "script errors",
        "overflow at phone width",
        "words split in a table",
        "code that scrolls or wraps on a laptop",
        "formulas that are cut off",
    ],
)
def test_no_page_has(surveys, fault):
    found = [f"{path.relative_to(SITE)}: {s[fault]}" for path, s in surveys.items() if s[fault]]
    assert not found, "\n".join(found)


def test_no_link_or_anchor_is_dead(surveys, origin):
    dead = []
    for path, survey in surveys.items():
        for url in {url for url in survey["links"] if url.startswith(origin)}:
            target, anchor = file_of(url), unquote(urldefrag(url).fragment)
            if not target.exists() or (anchor and anchor not in surveys[target]["ids"]):
                dead.append(f"{path.relative_to(SITE)}: {url.removeprefix(origin)}")
    assert not dead, "\n".join(sorted(dead))


def test_no_two_pages_have_one_title(surveys):
    titles = Counter(survey["title"] for survey in surveys.values())
    assert not [title for title, count in titles.items() if count > 1]


def test_chapters_are_numbered_by_part(tab, origin):
    tab.goto(f"{origin}course/11_sequences.html")
    for place, number in {
        "h1": 11,
        "[aria-current]": 11,
        "a[rel=prev]": 10,
        "a[rel=next]": 12,
    }.items():
        assert f"II.{number} " in tab.text_content(place)


def test_a_wrapped_formula_keeps_every_symbol_and_is_whole_again_on_a_wide_screen(tab, origin):
    tab.goto(f"{origin}course/10_advantages.html")
    terms = "<mo>+</mo>".join(f"<msub><mi>r</mi><mn>{n}</mn></msub>" for n in range(14))
    formula = f'<p id="long"><math display="block"><mi>G</mi><mo>=</mo>{terms}</math></p>'
    tab.evaluate(
        "(p) => document.querySelector('main').insertAdjacentHTML('beforeend', p)", formula
    )
    tab.evaluate(UNFOLD)
    assert tab.text_content("#long .wrapped") == "G=" + "+".join(f"r{n}" for n in range(14))
    assert tab.is_hidden("#long > math")
    tab.set_viewport_size(LAPTOP)
    tab.wait_for_selector("#long .wrapped", state="detached")
    assert tab.is_visible("#long > math")


def test_the_theme_follows_the_system(tab, origin):
    tab.goto(f"{origin}index.html")
    red = "+getComputedStyle(document.body).backgroundColor.match(/\\d+/)"
    light = tab.evaluate(red)
    tab.emulate_media(color_scheme="dark")
    assert tab.evaluate(red) < 50 < 200 < light


def test_a_keyboard_skips_to_the_text_and_opens_each_section_of_the_menu(tab, root):
    focused = tab.locator(":focus")
    tab.set_viewport_size(LAPTOP)
    tab.goto(f"{root}index.html")
    tab.keyboard.press("Tab")
    assert focused.text_content() == "Skip to the text" and focused.bounding_box()["y"] >= 0
    tab.keyboard.press("Enter")
    tab.keyboard.press("Tab")
    assert tab.locator("main :focus").count() == 1

    tab.focus("#quarto-sidebar input")
    reached = []
    for _ in range(tab.locator("#quarto-sidebar > ul > li").count()):
        tab.keyboard.press("Tab")
        assert focused.evaluate("(e) => getComputedStyle(e).outlineStyle") == "solid"
        reached.append(focused.text_content())
    assert {"II. Building the library", "Field guide", "Guides"} <= set(reached)
    tab.press("summary:text-is('Guides')", "Enter")
    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    tab.wait_for_url(f"{root}guides/own-env.html")


def test_a_phone_has_on_this_page(tab, root):
    tab.goto(f"{root}pitfalls/dropout.html")
    tab.click("summary:text-is('On this page')")
    tab.click(".on-this-page a:text-is('The test')")
    assert tab.url.endswith("#the-test")


def test_on_this_page_never_marks_another_section(tab, root):
    tab.set_viewport_size(LAPTOP)
    tab.goto(f"{root}foundations/04_ppo.html#the-whole-algorithm")
    marked = [] if root.startswith("file:") else ["The whole algorithm"]
    expect(tab.locator("#TOC a.active")).to_have_text(marked)


def violations(tab, origin, name, scheme, size):
    tab.set_viewport_size(size)
    tab.emulate_media(color_scheme=scheme)
    tab.goto(f"{origin}{name}.html?q=nan")
    tab.evaluate(UNFOLD)
    found = Axe().run(tab).response["violations"]
    return [f"{name}: {v['id']}: {v['nodes'][0]['html'][:120]}" for v in found]


@pytest.mark.parametrize("name", SAMPLE)
def test_axe_finds_nothing(tab, origin, name):
    assert not violations(tab, origin, name, "dark", LAPTOP)
    assert not violations(tab, origin, name, "light", PHONE)


@pytest.mark.slow
def test_axe_finds_nothing_on_any_page(tab, origin):
    found = [v for name in page_names() for v in violations(tab, origin, name, "dark", PHONE)]
    assert not found, "\n".join(found)


def test_a_notebook_downloads_with_links_to_the_server_that_it_came_from(tab, root):
    tab.goto(f"{root}pitfalls/non-finite.html")
    with tab.expect_download() as started:
        tab.click("text=Download the notebook")
    assert started.value.suggested_filename == "non-finite.ipynb"
    cells = json.loads(started.value.path().read_text("utf-8"))["cells"]
    prose = "".join(cell["source"] for cell in cells if cell["cell_type"] == "markdown")
    if repository():
        assert f"]({repository()}/blob/main/nbs/pitfalls/log-std.ipynb)" in prose
    elif root.startswith("http"):
        assert f"]({root}pitfalls/log-std.html)" in prose and "<span" not in prose
    else:
        assert '<span title="docs/pitfalls/log-std.html">' in prose


MOVING = {"01_mdps": 1, "03_baselines_and_gae": 1, "04_ppo": 3}  # each chapter's controls


@pytest.mark.parametrize("chapter", MOVING)
def test_each_control_changes_its_figure_by_keyboard_on_a_phone(tab, root, chapter):
    tab.goto(f"{root}foundations/{chapter}.html")
    controls = tab.locator(".interactive :is(input, select)")
    expect(controls).to_have_count(MOVING[chapter])
    for control in controls.all():
        figure = control.locator("xpath=../..")
        picture, seen = figure.locator("img"), set()
        for key in "Home", "End":
            control.press(key)
            picture.evaluate("img => img.decode()")  # which fails for a broken picture
            seen |= {picture.get_attribute("src"), figure.locator("p").inner_text()}
        assert len(seen) == 4
        box = control.bounding_box()
        assert box["height"] >= 24 and box["x"] + box["width"] <= PHONE["width"]
