"""The system's own Chromium and Firefox, headless, and able to reach nothing but loopback."""

import os
import shutil
import socket
import warnings
from contextlib import closing, contextmanager

import pytest
from playwright.sync_api import sync_playwright

from tests.helpers import CHROMIUM

with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # It imports telnetlib.
    from marionette_driver import Wait
    from marionette_driver.keys import Keys
    from marionette_driver.marionette import Marionette


def _find(*names):
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"no {names[0]} on PATH")


@contextmanager
def _dead_end():
    """A port that nothing answers on. As the proxy, it ends every request that would leave."""
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        yield deaf.getsockname()[1]


@contextmanager
def chromium():
    """A Playwright browser. The headless shell is much the lighter program."""
    path = _find("chromium-headless-shell", "chromium", "chromium-browser")
    with sync_playwright() as playwright, _dead_end() as port:
        flags = [*CHROMIUM, f"--proxy-server=127.0.0.1:{port}"]
        with closing(playwright.chromium.launch(executable_path=path, args=flags)) as browser:
            yield browser


class FirefoxTab:
    """A few methods of Playwright's page, and `download`. Playwright needs its own Firefox."""

    def __init__(self, driver, folder):
        self.driver, self.folder, self.goto = driver, folder, driver.navigate

    def evaluate(self, function, argument=None):
        return self.driver.execute_script(
            f"return ({function})(arguments[0])", [argument], sandbox=None
        )

    def set_viewport_size(self, size):
        with self.driver.using_context("chrome"):  # No window can be as narrow as a phone.
            style = "width: {width}px; height: {height}px".format(**size)
            self.driver.execute_script("gBrowser.selectedBrowser.style = arguments[0]", [style])
        Wait(self.driver, 90).until(lambda _: self.evaluate("() => innerWidth") == size["width"])

    def press(self, selector, key):
        self.driver.find_element("css selector", selector).send_keys(getattr(Keys, key.upper()))

    def download(self, selector):
        """Follow a link, and return the saved file's name and content."""
        self.press(selector, "Enter")
        (path,) = Wait(self.driver, 90).until(
            lambda _: [path for path in self.folder.glob("*.ipynb") if path.stat().st_size]
        )
        content = path.read_bytes()
        path.unlink()
        return path.name, content


@contextmanager
def firefox(folder):
    """One tab. Marionette's profile turns off updates, telemetry and background requests."""
    path = _find("firefox-esr", "firefox")
    with _dead_end() as port:
        prefs = {
            "network.proxy.type": 1,
            **{f"network.proxy.{kind}": "127.0.0.1" for kind in ("http", "ssl")},
            **{f"network.proxy.{kind}_port": port for kind in ("http", "ssl")},
            "network.proxy.failover_direct": False,
            "network.proxy.allow_bypass": False,
            "network.dns.disabled": True,
            "browser.download.folderList": 2,  # the folder below
            "browser.download.dir": str(folder),
            "browser.download.alwaysOpenPanel": False,
            "dom.ipc.processPrelaunch.enabled": False,  # spare processes, which only cost time
        }
        options = {"headless": True, "prefs": prefs, "gecko_log": str(folder / "firefox.log")}
        # It leaves a socket unclosed each time that it finds Firefox not yet listening.
        with warnings.catch_warnings(action="ignore", category=ResourceWarning):
            driver = Marionette(port=0, app="fxdesktop", bin=path, workspace=folder, **options)
        try:
            driver.start_session()
            driver.set_window_rect(width=1300, height=900)
            yield FirefoxTab(driver, folder)
        finally:
            driver.quit()
            driver.cleanup()
            del driver.instance  # Its profiles cannot clean up once Python is shutting down.
