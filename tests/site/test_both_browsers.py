"""What Chromium and Firefox each do in their own way: formulas, downloads and controls."""

import json

import pytest

from nbs._site.notebooks import repository
from tests.browsers import chromium, firefox
from tests.site.conftest import BECOME, LAPTOP, PHONE, SITE, page_names

CUT = """() => [...document.querySelectorAll("main math")].filter((math) => {
  const box = math.nextElementSibling?.matches(".wrapped") ? math.nextElementSibling : math;
  if (!math.querySelector("annotation")) return false;  // a piece of another
  const holder = box.closest("td, th, p, li, div").getBoundingClientRect();
  const pieces = [box, ...box.querySelectorAll("math")].map((m) => m.getBoundingClientRect());
  return box.scrollWidth > (box.clientWidth || Infinity) + 1
    || pieces.some(({ right }) => right > holder.right + 1);
}).map((math) => math.querySelector("annotation").textContent)"""
# A word, such as "max" or "KL", that is drawn hard against a letter or digit of its own size.
RUN_TOGETHER = """() => [...document.querySelectorAll("main math")].flatMap((math) => {
  const symbols = (node) => {
    const inside = [...node.children];
    if (inside.some((part) => !part.matches("mi[mathvariant]"))) return inside.flatMap(symbols);
    if (!node.matches("mrow, mi, mn, mo, mtext") && inside.length) return inside.flatMap(symbols);
    const [{ left, right, top, bottom }, text] = [node.getBoundingClientRect(), node.textContent];
    const size = parseFloat(getComputedStyle(node).fontSize);
    return right > left && /[^\\u2061\\u2062]/.test(text)
      ? [{ left, right, top, bottom, text, size }] : [];
  };
  return symbols(math).flatMap((b, i, all) => {
    const place = all.slice(0, i).findLastIndex(({ size }) => size >= b.size);
    const a = all[place];
    if (a?.size !== b.size || a.bottom <= b.top || b.bottom <= a.top) return [];
    const gap = b.left - Math.max(...all.slice(place, i).map(({ right }) => right));
    const areLetters = /[\\p{L}\\d]$/u.test(a.text) && /^[\\p{L}\\d]/u.test(b.text);
    const hasWord = [a, b].some(({ text }) => /[a-z]{2}/i.test(text));
    return areLetters && hasWord && Math.abs(gap) < 0.1 * b.size ? [a.text + b.text] : [];
  });
})"""
# A page hears of a new size just before its next frame.
SHOWN = """async () => {
  await new Promise(requestAnimationFrame);
  const shown = [...document.querySelectorAll("main p > *")].filter((x) => x.checkVisibility());
  return shown.map((part) => [part.localName, part.textContent]);
}"""
# Numbers the controls, and gives each one's height and right edge.
CONTROLS = """() => [...document.querySelectorAll(".interactive :is(input, select)")]
  .map((control, n) => Object.assign(control, { id: `control-${n}` }).getBoundingClientRect())
  .map(({ height, right }) => [height, right])"""
FIGURE = """async (control) => {
  const figure = document.querySelector(control).closest(".interactive");
  await figure.querySelector("img").decode();  // which fails for a broken picture
  return [figure.querySelector("img").src, figure.querySelector("p").innerText];
}"""


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request, tmp_path_factory):
    if request.param == "firefox":
        with firefox(tmp_path_factory.mktemp("downloads")) as tab:
            yield tab
        return

    def download(selector):
        with tab.expect_download() as started:
            tab.click(selector)
        return started.value.suggested_filename, started.value.path().read_bytes()

    with chromium() as browser:
        tab = browser.new_page()
        tab.download = download
        yield tab


def test_no_formula_is_cut_off_or_runs_symbols_together(tab, origin):
    names = [name for name in page_names() if b"<math" in (SITE / f"{name}.html").read_bytes()]
    omit, faults = "img, .source, .interactive, nav ul", []
    for size, checks in (PHONE, [CUT]), (LAPTOP, [CUT, RUN_TOGETHER]):
        tab.set_viewport_size(size)
        tab.goto(f"{origin}teaching.html")
        for name in names:
            tab.evaluate(BECOME, [f"{origin}{name}.html", omit])
            faults += [f"{name}: {fault}" for check in checks for fault in tab.evaluate(check)]
    assert names and not faults, "\n".join(faults)


def test_a_wrapped_formula_keeps_every_symbol_and_is_whole_again_on_a_wide_screen(tab, origin):
    tab.set_viewport_size(PHONE)
    tab.goto(f"{origin}teaching.html")
    terms = "<mo>+</mo>".join(f"<msub><mi>r</mi><mn>{n}</mn></msub>" for n in range(14))
    formula = f'<p><math display="block"><mrow><mi>G</mi><mo>=</mo>{terms}</mrow></math></p>'
    tab.evaluate("(p) => { document.querySelector('main').innerHTML = p; layOut() }", formula)
    text = "G=" + "+".join(f"r{n}" for n in range(14))
    assert tab.evaluate(SHOWN) == [["span", text]]
    tab.set_viewport_size(LAPTOP)
    assert tab.evaluate(SHOWN) == [["math", text]]


def test_a_notebook_downloads_with_links_to_the_server_that_it_came_from(tab, root):
    tab.goto(f"{root}pitfalls/non-finite.html")
    name, content = tab.download(".actions [download]")
    assert name == "pitfalls-non-finite.ipynb"
    cells = json.loads(content)["cells"]
    prose = "".join(cell["source"] for cell in cells if cell["cell_type"] == "markdown")
    if repository():
        assert f"]({repository()}/blob/main/nbs/pitfalls/log-std.ipynb)" in prose
    elif root.startswith("http"):
        assert f"]({root}pitfalls/log-std.html)" in prose and "<span" not in prose
    else:
        assert '<span title="docs/pitfalls/log-std.html">' in prose


MOVING = {"01_mdps": 1, "03_baselines_and_gae": 1, "04_ppo": 3}  # each chapter's controls


@pytest.mark.parametrize("chapter", MOVING)
def test_each_control_changes_its_figure_by_keyboard_on_a_phone(tab, chapter):
    tab.set_viewport_size(PHONE)
    tab.goto(f"{SITE.as_uri()}/foundations/{chapter}.html")
    controls = tab.evaluate(CONTROLS)
    assert len(controls) == MOVING[chapter]
    for n, (height, right) in enumerate(controls):
        seen = set()
        for key in "Home", "End":
            tab.press(f"#control-{n}", key)
            seen |= set(tab.evaluate(FIGURE, f"#control-{n}"))
        assert len(seen) == 4 and height >= 24 and right <= PHONE["width"]
