"""The built site, served on loopback, and headless Chromium. SITE= names another than docs/."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.helpers import CHROMIUM, ROOT

SITE = Path(os.environ.get("SITE", ROOT / "docs")).resolve()
PHONE = {"width": 360, "height": 740}
LAPTOP = {"width": 1280 - 15, "height": 800}  # less a scroll bar, which this browser does not draw


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@pytest.fixture(scope="module")
def origin():
    assert (SITE / "search.html").exists(), "run `make docs`"
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=SITE)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser(origin):
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("no chromium on PATH")
    # Requests for anywhere but loopback end at our own server, so a faulty page reaches nothing.
    flags = [*CHROMIUM, f"--proxy-server={origin}"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=flags)
        yield browser
        browser.close()


@pytest.fixture
def tab(browser):
    with browser.new_context(viewport=PHONE) as context:
        yield context.new_page()


@pytest.fixture(params=["served", "file"])
def root(request, origin):
    return origin if request.param == "served" else f"{SITE.as_uri()}/"
