"""The built site, served on loopback, and headless Chromium. SITE= names another than docs/."""

import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.browsers import chromium
from tests.helpers import ROOT

SITE = Path(os.environ.get("SITE", ROOT / "docs")).resolve()
PHONE = {"width": 360, "height": 740}
LAPTOP = {"width": 1280 - 15, "height": 800}  # less a scroll bar, which this browser does not draw
# Makes an open page into another, in a fraction of the time that loading it takes, but without
# running its scripts again. What matches `omit` is left out. Returns the other page's scripts.
BECOME = """async ([url, omit]) => {
  const page = new DOMParser().parseFromString(await (await fetch(url)).text(), "text/html");
  for (const part of omit ? page.querySelectorAll(omit) : []) part.remove();
  for (const details of page.querySelectorAll("main details")) details.open = true;
  const code = page.querySelectorAll("script:not([type='application/json']), link[href]");
  const loads = [...code].map((tag) => tag.text
    || new URL(tag.getAttribute("src") ?? tag.getAttribute("href"), url).href);
  history.replaceState(null, "", url);
  document.title = page.title;
  document.body.replaceChildren(...page.body.children);
  document.body.getBoundingClientRect();  // Laying the page out starts the fonts' loading.
  while (document.fonts.status === "loading") await new Promise(requestAnimationFrame);
  await Promise.allSettled([...document.images].map((image) => image.decode()));
  layOut();
  return loads.join("\\n");
}"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def end_headers(self):
        self.send_header("Cache-Control", "max-age=3600")  # so that pages share what they load
        super().end_headers()


@pytest.fixture(scope="module")
def origin():
    assert (SITE / "search.html").exists(), "run `make docs`"
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=SITE)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser(origin):
    with chromium() as browser:
        yield browser


@pytest.fixture
def tab(browser):
    with browser.new_context(viewport=PHONE) as context:
        yield context.new_page()


@pytest.fixture(params=["served", "file"])
def root(request, origin):
    return origin if request.param == "served" else f"{SITE.as_uri()}/"


def page_names():
    names = (path.relative_to(SITE).with_suffix("").as_posix() for path in SITE.rglob("*.html"))
    return sorted(names)
