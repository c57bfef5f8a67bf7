"""The built site in headless Chromium."""

import json
from collections import Counter
from urllib.parse import unquote, urldefrag, urlsplit

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from tests.site.conftest import BECOME, LAPTOP, PHONE, SITE, page_names

SAMPLE = """index search foundations/04_ppo course/13_pg hunts/04_never_hops pitfalls/index
pitfalls/shuffled-time""".split()

UNFOLD = """async () => {
  for (const details of document.querySelectorAll("main details")) details.open = true;
  document.body.getBoundingClientRect();  // Laying the page out starts the fonts' loading.
  await document.fonts.ready;
  layOut();
}"""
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
  return JSON.stringify({
    title: document.title,
    "words split in a table": all("main table").flatMap(splitWords),
    links: all("a[href]").map((a) => a.href),
    ids: all("[id]").map((element) => element.id),
    "missing images": all("img").filter((img) => !img.naturalWidth).map((img) => img.src),
    "images without alt text": all("img").filter((img) => !img.alt.trim()).map((img) => img.src),
    "raw TeX": prose.textContent.match(/\$\$.{0,30}|\\[a-zA-Z]{2,}|\$\S[^$\n]*\S\$|\$\w\$/g) ?? [],
    "raw markup": prose.textContent.match(/:::.{0,30}|\]\((?!\d\))\S+\)/g) ?? [],
    "tables of words that hide a column": all("main table")
      .filter((table) => table.scrollWidth > table.clientWidth)
      .flatMap((table) => [...table.querySelectorAll("td + td")].map((cell) => cell.textContent))
      .filter((text) => /([a-z]{2,} ){6}/i.test(text)).slice(0, 1),
    "overflow at phone width": widest > root.clientWidth ? [widest] : [],
  });
}"""
# Colour contrast is slow to judge, so of the lines of code only those with a new colour stay.
AXE = """async () => {
  const seen = new Set();
  for (const line of document.querySelectorAll("code.sourceCode > span:not(:first-child)")) {
    const before = seen.size;
    for (const token of line.children) seen.add(token.className);
    if (seen.size === before) line.remove();
  }
  const { violations } = await axe.run({ resultTypes: ["violations"] });
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 120)}`);
}"""


def watch(tab, origin):
    """Returns a function that tells what has gone wrong in the tab since its last call."""
    requests, errors = [], []
    tab.on("request", lambda request: requests.append(request.url))
    tab.on("pageerror", lambda error: errors.append(str(error)))

    def faults():
        ours = [url for url in requests if url.startswith(origin)]
        found = {
            "outside requests": [url for url in requests if not url.startswith((origin, "data:"))],
            "missing files": [url for url in ours if not file_of(url).exists()],
            "script errors": errors.copy(),
        }
        requests.clear()
        errors.clear()
        return found

    return faults


@pytest.fixture(scope="module")
def surveys(browser, origin):
    """What each page holds and asks for. A page is loaded in full if its scripts are new."""
    found, known = {}, set()
    with browser.new_context(viewport=PHONE) as context:
        phone, laptop = context.new_page(), context.new_page()
        laptop.set_viewport_size(LAPTOP)
        faults = watch(phone, origin)
        for tab in phone, laptop:
            tab.goto(f"{origin}teaching.html")
        for name in page_names():
            url = f"{origin}{name}.html"
            laptop.evaluate(BECOME, [url, "img, table, math, .output, nav ul"])
            if (scripts := phone.evaluate(BECOME, [url, ""])) not in known:
                known.add(scripts)
                phone.goto(url)
                phone.evaluate(UNFOLD)
            found[SITE / f"{name}.html"] = json.loads(phone.evaluate(SURVEY)) | {
                "code that scrolls or wraps on a laptop": laptop.evaluate(WIDE_CODE),
                **faults(),
            }
            found[SITE / f"{name}.html"]["links"] += scripts.splitlines()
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
        "tables of words that hide a column",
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


def is_dark(tab):
    red = tab.evaluate("+getComputedStyle(document.body).backgroundColor.match(/\\d+/)")
    assert not 50 < red < 200
    expect(tab.locator(".theme-switch")).to_be_checked(checked=red < 50)
    return red < 50


def test_the_theme_follows_the_system_until_the_switch_is_used(tab, root):
    tab.set_viewport_size(LAPTOP)
    tab.goto(f"{root}teaching.html")
    assert not is_dark(tab)
    tab.emulate_media(color_scheme="dark")
    assert is_dark(tab)
    tab.get_by_role("switch", name="Dark theme").press("Space")
    assert not is_dark(tab)

    # The choice is in place before there is anything to draw.
    tab.add_init_script("""new MutationObserver(() => {
      if (document.body) window.first ??= document.documentElement.dataset.theme ?? "";
    }).observe(document, { childList: true, subtree: true })""")
    tab.goto(f"{root}hunts/index.html")
    assert tab.evaluate("first") == "light" and not is_dark(tab)
    tab.emulate_media(color_scheme="light")
    tab.get_by_role("switch").click()
    assert is_dark(tab)
    tab.go_back()
    assert is_dark(tab)


@pytest.mark.parametrize("width", [360, 390])
def test_a_phones_menu_shows_its_last_item_and_keeps_the_keyboard(tab, origin, width):
    tab.set_viewport_size({"width": width, "height": 400})
    tab.goto(f"{origin}teaching.html")
    button, menu = tab.get_by_role("button", name="Menu"), tab.locator("#quarto-sidebar")
    button.press("Enter")
    expect(button).to_have_attribute("aria-expanded", "true")
    menu.evaluate("menu => menu.scrollTo(0, menu.scrollHeight)")
    last = menu.locator("a").last
    expect(last).to_be_in_viewport(ratio=1)

    last.focus()
    for _ in range(3):
        tab.keyboard.press("Tab")
        assert not tab.locator("main :focus, .skip:focus").count()
    last.press("Escape")
    expect(menu).to_be_hidden()
    expect(button).to_be_focused()

    button.click()
    tab.mouse.click(width - 10, 300)  # beside the menu
    expect(menu).to_be_hidden()
    button.click()
    tab.set_viewport_size(LAPTOP)
    expect(tab.locator("[inert]")).to_have_count(0)


def test_a_stacked_table_names_each_column_and_is_a_table_again_on_a_wide_screen(tab, origin):
    tab.goto(f"{origin}guides/metrics.html")
    table = tab.locator("#every-metric table").nth(1)
    labels = table.locator("tbody tr").first.locator(".label")
    expect(labels).to_have_text(table.locator("th").all_text_contents())
    tab.set_viewport_size(LAPTOP)
    expect(labels).to_have_count(0)
    expect(table.locator("thead")).to_be_visible()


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


def violations(tab, origin, name, *views):
    faults, found = watch(tab, origin), []
    tab.goto(f"{origin}{name}.html?q=nan")
    tab.evaluate(AXE_SCRIPT)
    for scheme, size in views:
        tab.set_viewport_size(size)
        tab.emulate_media(color_scheme=scheme)
        tab.evaluate(UNFOLD)
        found += tab.evaluate(AXE)
    return found + [fault for kind in faults().values() for fault in kind]


@pytest.mark.parametrize("name", SAMPLE)
def test_axe_finds_nothing(tab, origin, name):
    assert not violations(tab, origin, name, ("light", PHONE), ("dark", LAPTOP))


@pytest.mark.slow
@pytest.mark.parametrize("name", page_names())
def test_axe_finds_nothing_on_any_page_loaded_in_full(tab, origin, name):
    assert not violations(tab, origin, name, ("dark", PHONE))
