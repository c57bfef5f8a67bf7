"""The quick start as a reader uses it, also in the real JupyterLab. Screenshots go to tmp_path."""

import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

import nbformat
import pytest
from playwright.sync_api import expect

from minirl import PPO
from nbs._site.notebooks import NBS, ROOT
from tests.browsers import chromium
from tests.pages.test_exercises import exercises

PATIENCE = 90  # seconds
# JupyterLab would otherwise ask the internet for news, updates and extensions.
OFFLINE = """--LabApp.news_url=None --LabApp.extension_manager=readonly
--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate""".split()


@pytest.mark.filterwarnings("ignore:LivePlot draws only")
@pytest.mark.parametrize("name", ["agent", "second"])
def test_stopping_a_training_keeps_the_agent_and_the_checks(name, monkeypatch, capsys):
    """An interrupt ends "Run all" at that cell. The reader then goes on to the exercises."""
    iterate = PPO.iterate

    def iterate_once(agent):
        iterate(agent)
        raise KeyboardInterrupt

    monkeypatch.setattr(PPO, "iterate", iterate_once)
    cells = nbformat.read(NBS / "quick_start.ipynb", 4).cells
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    making = next(i for i, source in enumerate(code) if source.startswith(f"{name} = PPO("))
    training = next(source for source in code[making:] if ".learn(" in source)
    names, steps = {}, []
    exec(code[0], names)
    exec(code[making], names)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            exec(training, names)
        steps.append(names[name].num_timesteps)
    assert 0 < steps[0] < steps[1], "running the cell again must continue with the same agent"

    for place, _, solution in exercises(cells):
        capsys.readouterr()
        exec(solution, names)
        exec(cells[place].source, names)
        assert capsys.readouterr().out == "Right.\n"


@pytest.fixture
def lab(tmp_path):
    """A server on a copy of the course, with no settings of the user's: its origin and token."""
    shutil.copytree(NBS, tmp_path / "nbs")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    env = {k: v for k, v in os.environ.items() if not k.startswith(("MPLBACKEND", "JUPYTER"))}
    for name in "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR":
        env[name] = str(tmp_path / name.lower())
    env["JUPYTER_TOKEN"] = token = secrets.token_hex()
    args = ["--no-browser", "--allow-root", f"--port={port}", "--port-retries=0", *OFFLINE]
    command = ["make", "-f", ROOT / "Makefile", "lab", f"VENV={sys.prefix}"]
    command += [f"--old-file={sys.prefix}/.tools-installed", f"ARGS={' '.join(args)}"]
    log = tmp_path / "lab.log"
    with log.open("w") as file:
        server = subprocess.Popen(
            command, cwd=tmp_path, env=env, stdout=file, stderr=file, start_new_session=True
        )
    try:
        deadline = time.monotonic() + PATIENCE
        while "is running at" not in log.read_text():
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}", token
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGTERM)  # the server ends its kernels
        server.wait(PATIENCE)


@pytest.fixture
def tab(lab, tmp_path):
    origin, token = lab
    expect.set_options(timeout=1000 * PATIENCE)
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1200, "height": 900})
        page.set_default_timeout(1000 * PATIENCE)
        page.goto(f"{origin}/lab/tree/quick_start.ipynb?token={token}")
        page.get_by_role("button", name="No", exact=True).click()  # to Jupyter's news
        yield page
        page.screenshot(path=tmp_path / "last.png")


class Reader:
    """Works the notebook in front with mouse and keyboard. A cell is named by words in it."""

    def __init__(self, tab, folder, name):
        self.tab, self.folder = tab, folder
        self.cells = nbformat.read(folder / f"nbs/{name}.ipynb", 4).cells
        front = tab.locator(f".lm-TabBar-tab.jp-mod-current[title*='Path: {name}.ipynb']")
        self.panel = tab.locator(f"[id='{front.get_attribute('data-id')}']")
        expect(self.panel.locator(".jp-Toolbar-kernelName")).to_contain_text("Python")
        expect(self.panel.locator(".jp-Notebook-ExecutionIndicator")).to_have_attribute(
            "data-status", "idle"
        )

    def find(self, words):
        index = next(i for i, cell in enumerate(self.cells) if words in cell.source)
        cell = self.panel.locator(f".jp-Cell[data-windowed-list-index='{index}']")
        cell.evaluate("cell => cell.scrollIntoView({block: 'center'})")
        return cell

    def start(self, words, source=None):
        cell = self.find(words)
        if (collapsed := cell.locator(".jp-InputPlaceholder")).count():  # a click opens it
            collapsed.locator(".jp-Placeholder-prompt").click()
        else:
            cell.locator(".cm-content").click()
        if source:
            self.tab.keyboard.press("ControlOrMeta+a")
            self.tab.keyboard.insert_text(source)
        self.tab.keyboard.press("ControlOrMeta+Enter")
        return cell

    def run(self, words, source=None):
        prompt = self.find(words).locator(".jp-InputPrompt")
        before = prompt.text_content()
        cell = self.start(words, source)
        expect(prompt).to_have_text(re.compile(rf"^(?!{re.escape(before)})\[\d+\]"))
        assert not cell.locator("[data-mime-type$='stderr']").all_text_contents()
        return cell.locator(".jp-OutputArea")

    def shoot(self, name):
        self.tab.screenshot(path=self.folder / f"{name}.png")


def moves(picture):
    """Whether it shows four different frames: two could come from loading alone."""
    frames = set()
    for _ in range(40):
        frames.add(picture.screenshot())
        if len(frames) == 4:
            return True
    return False


@pytest.mark.slow
def test_a_reader_works_through_the_quick_start(tab, tmp_path):
    reader = Reader(tab, tmp_path, "quick_start")
    reader.shoot("opened")
    stored = reader.find("minirl.play(").locator(".jp-OutputArea img")
    assert moves(stored), "the stored animation must play before the notebook is trusted"

    for words in "import minirl", "total, done = 0", "agent = PPO(", "agent.learn(":
        reader.run(words)
    expect(reader.run("history.plot()").locator("img")).to_have_count(1)
    reader.shoot("curve")
    assert moves(reader.run("minirl.play(").locator("img"))
    reader.shoot("animation")

    reader.run("second = PPO(")
    live = reader.start("second.learn(")
    curve, bar = live.locator(".jp-OutputArea img"), live.locator(".progress-bar")
    for _ in range(2):
        expect(curve).not_to_have_attribute("src", curve.get_attribute("src"))
    expect(curve).to_have_count(1)
    expect(live.locator(".widget-hbox")).to_contain_text(re.compile(r"PPO.*%.*return\s\d"))
    reader.shoot("learning")

    reader.panel.locator("[data-command='notebook:interrupt-kernel']").click()
    expect(live).to_contain_text("KeyboardInterrupt")
    expect(live.locator(".jp-InputPrompt")).to_have_text(re.compile(r"\d"))
    expect(curve).to_have_count(1)
    expect(bar).to_have_class(re.compile("danger"))
    reader.shoot("stopped")

    again = "n = second.num_timesteps; second.learn(1e6, LivePlot(), stop_reward=1)"
    again += "; 0 < n < second.num_timesteps < 1e6"
    expect(reader.run("second.learn(", again)).to_contain_text("True")
    expect(curve).to_have_count(1)
    reader.shoot("went-on")
    expect(bar).to_have_class(re.compile("success"))  # early, but no failure

    _, name, solution = next(exercises(reader.cells))
    reader.run(f"def {name}(")
    expect(reader.find(f"@check({name})").locator(".jp-InputPlaceholder")).to_be_visible()
    expect(reader.start(f"@check({name})")).to_contain_text("Not started.")
    reader.run(f"def {name}(", f"def {name}(obs): return 0")
    expect(reader.start(f"@check({name})")).to_contain_text("Not yet.")
    folded = reader.find("<details>")
    expect(folded.locator("details pre")).to_be_hidden()
    reader.shoot("folded")
    folded.locator("summary").click()
    expect(folded.locator("details pre")).to_be_visible()
    reader.run(f"def {name}(", solution)
    expect(reader.start(f"@check({name})")).to_contain_text("Right.")
    reader.shoot("solved")

    reader.find("Next: ").get_by_role("link").click()
    reader = Reader(tab, tmp_path, "foundations/01_mdps")
    for place, words in {"table": "| initial state |", "formula": "**Bellman equation**"}.items():
        cell = reader.find(words).locator(".jp-RenderedMarkdown")
        expect(cell.locator("mjx-container").last).to_be_visible()
        expect(cell.locator("mjx-merror")).to_have_count(0)
        expect(cell).not_to_contain_text("$")
        reader.shoot(f"maths-{place}")

    reader.run("import torch")
    for words in "MAP = ", "def solve(", "def draw(", "def interactive(":
        reader.run(words)
    figure = reader.run("def optimal(")
    still = figure.locator("img").get_attribute("src")
    figure.get_by_role("slider").press("Home")
    expect(figure).to_contain_text("The start is worth -1.00.")
    expect(figure.locator("img")).not_to_have_attribute("src", still)
    reader.shoot("slider")


@pytest.mark.slow
def test_a_link_opens_a_notebook_at_its_section(tab, lab, tmp_path):
    """Into a closed notebook and an open one, with capitals and punctuation, and within one."""
    for page, anchor, heading in [
        ("teaching", "#Run-the-notebooks", "Run the notebooks"),
        ("reference/index", "#The-course's-modules", "The course's modules"),
        ("reference/index", "#Defaults-that-move", "Defaults that move"),
        ("reference/index", "#PG,-A2C-and-PPO", "PG, A2C and PPO"),
        ("teaching", "#Run-the-notebooks", "Run the notebooks"),
    ]:
        tab.get_by_role("menuitem", name="File").click()
        tab.get_by_role("menuitem", name="Open from Path").click()
        tab.get_by_role("dialog").get_by_role("textbox").fill(f"{page}.ipynb")
        tab.keyboard.press("Enter")
        Reader(tab, tmp_path, page).panel.locator(f'a[href$="{anchor}"]').first.click()
        expect(tab.locator(".jp-Notebook h2:visible", has_text=heading)).to_be_in_viewport()
        tab.screenshot(path=tmp_path / f"{anchor[1:]}.png")
