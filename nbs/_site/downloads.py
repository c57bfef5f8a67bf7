"""The notebook that a page offers, which runs in any folder, and what it needs installed."""

import json
import posixpath
import re
from typing import Any

from nbs._site import notebooks
from nbs._site.links import on_site
from nbs._site.notebooks import Cell, Notebook

# What the `notebooks` extra leaves out: how code shows the need, and what pip is to install.
_ROBOTS = r"Ant|HalfCheetah|Hopper|Humanoid|Inverted\w+|Reacher|Swimmer|Walker2d"
_NEEDS = {
    "MuJoCo": (rf"({_ROBOTS})-v\d", "gymnasium[mujoco]"),
    "Box2D": (r"(LunarLander\w*|BipedalWalker\w*|CarRacing)-v\d", "gymnasium[box2d]"),
    "Ray": (r"(import|from) ray\b|\bworkers=|--workers|\bA3C\(", "ray[tune]"),
    "Stable-Baselines3": (r"(import|from) stable_baselines3", "stable-baselines3"),
    "sb3-contrib": (r"(import|from) sb3_contrib", "sb3-contrib"),
    "MiniGrid": (r"(import|from) minigrid", "minigrid"),
    "ALE": (r"(import|from) ale_py", "ale-py"),
    "MinAtar": (r"(import|from) minatar", "minatar"),
    "POPGym": (r"(import|from) popgym", "popgym"),
    "PettingZoo": (r"(import|from) pettingzoo", "pettingzoo pygame-ce"),
    "MPE2": (r"(import|from) mpe2", "mpe2"),
    "Optuna": (r"(import|from) optuna", "optuna"),
    "ONNX": (r"import onnx|\.onnx\b", "onnx onnxscript onnxruntime"),
    "TensorBoard": (r"TensorBoardLogger\(|--tensorboard", "tensorboard"),
}
STUDENT_EDITION = "student-edition.zip"
_FOLDERS = {"foundations", "course", "experiments", "hunts", "pitfalls", "guides"}
# A link comes first, since its text may hold code; then code, in which a link is only text.
_LINK_OR_CODE = re.compile(
    r"\[(?P<text>(?:`[^`]*`|[^][`])*)\]\((?P<target>[^\s()]+)\)|(?P<ticks>`+).+?(?P=ticks)",
    re.DOTALL,
)
_INSTALL = """\
# Installs minirl where it is missing, as on Colab.
import importlib.util

if not importlib.util.find_spec("minirl"):
    %pip install --quiet "minirl[notebooks] @ git+{repository}" {more}"""


def _code(page: Notebook) -> str:
    return "\n".join(cell.text for cell in page.cells if cell.is_code)


def is_offered(page: Notebook) -> bool:
    """Lessons, hunts, pitfalls and guides. The other pages read the checkout, or hold no code."""
    folder, stem = posixpath.split(page.name)
    is_lesson = page.name == "quick_start" or (folder in _FOLDERS and stem != "index")
    return is_lesson and bool(_code(page))


def needs(page: Notebook) -> dict[str, list[str]]:
    """For each thing that the page needs beyond the `notebooks` extra, its packages."""
    code = _code(page)
    return {name: pip.split() for name, (sign, pip) in _NEEDS.items() if re.search(sign, code)}


def _packages(page: Notebook) -> str:
    packages = [package for each in needs(page).values() for package in each]
    return " ".join(f'"{package}"' if "[" in package else package for package in packages)


def notice(page: Notebook) -> str:
    """What to install before running the page, in Markdown. Empty if the extra is enough."""
    sentences = []
    if names := list(needs(page)):
        listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
        sentences.append(f"This page also needs {listed}: `pip install {_packages(page)}`.")
    if re.search(r"\b(run|torchrun)_offline\b|\bOFFLINE\b", _code(page)):
        sentences.append("Cells that start processes offline need Linux, with `unshare` and `ip`.")
    return " ".join(sentences)


def link(page: Notebook, words: str) -> str:
    """A link that saves the page's notebook. The name has the folder: two may share a stem."""
    file, name = posixpath.basename(page.name), page.name.replace("/", "-")
    return f'<a href="{file}.ipynb" download="{name}.ipynb">{words}</a>'


def actions(page: Notebook, repository: str) -> str:
    """The row of links under a page's title, as HTML."""
    links = []
    if is_offered(page):
        links.append(link(page, "Download the notebook"))
        if repository:
            colab = repository.replace("github.com", "colab.research.google.com/github", 1)
            links.append(f'<a href="{colab}/blob/main/docs/{page.name}.ipynb">Open in Colab</a>')
        front = "../" * page.name.count("/") + "index.html"
        links.append(f'<a href="{front}#run-the-notebooks">How to run it</a>')
    if page.name in ("syllabus", "teaching"):
        links.append(f'<a href="{STUDENT_EDITION}">Download the student edition</a>')
    if repository:
        links.append(f'<a href="{repository}/edit/main/nbs/{page.name}.ipynb">Edit this page</a>')
    return f'<p class="actions">{" ".join(links)}</p>' if links else ""


def _relink(text: str, page: Notebook, repository: str) -> str:
    """A downloaded notebook has no neighbours, so its links need the repository's address.

    Without one, a link becomes text that names its page. page.js makes that a link again, to the
    server that the reader downloads from.
    """

    def replace(match: re.Match[str]) -> str:
        if not match["target"] or not notebooks.is_relative(match["target"]):
            return match[0]
        path = posixpath.normpath(posixpath.join(posixpath.dirname(page.name), match["target"]))
        if repository:
            return f"[{match['text']}]({repository}/blob/main/{posixpath.normpath(f'nbs/{path}')})"
        return f'<span title="docs/{on_site(path, "index")}">{match["text"]}</span>'

    return _LINK_OR_CODE.sub(replace, text)


def _markdown(text: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "metadata": {}, "source": text}


def _runnable(cell: Cell) -> dict[str, Any]:
    """Only the directives that the prose speaks of stay. A folded cell opens with its label."""
    lines = [f"#| {name}" for name in ("exports", "slow") if name in cell.directives]
    metadata: dict[str, Any] = {}
    if cell.directives.get("code-fold") == "true":
        lines.insert(0, f"# {cell.directives.get('code-summary', 'Code')}")
        metadata["jupyter"] = {"source_hidden": True}
    if cell.directives.get("eval") == "false":
        metadata["tags"] = ["skip-execution"]
    source = "\n".join([*lines, cell.text])
    empty: dict[str, Any] = {"execution_count": None, "outputs": []}
    return {"cell_type": "code", "metadata": metadata, "source": source, **empty}


def notebook(page: Notebook, repository: str) -> str:
    """The text of the page's .ipynb file, without outputs."""
    setup = "" if repository else 'To run this, `pip install ".[notebooks]"` in a clone of minirl.'
    is_slow = any("slow" in cell.directives for cell in page.cells)
    slow = "A cell marked `#| slow` can take minutes, and may be skipped." * is_slow
    advice = " ".join(filter(None, [setup, notice(page), slow]))
    cells = [_markdown(f"# {page.heading}\n\n> {page.summary}\n\n{advice}".strip())]
    if repository:
        install = _INSTALL.format(repository=repository, more=_packages(page)).rstrip()
        cells.append(_runnable(Cell(True, install, {}, [])))
    cells += [_runnable(c) if c.is_code else _markdown(c.text) for c in page.cells if c.text]
    for n, cell in enumerate(cells):
        cell["id"] = f"cell-{n}"
        if cell["cell_type"] == "markdown":
            cell["source"] = _relink(cell["source"], page, repository)
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    whole = {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(whole, ensure_ascii=False, indent=0) + "\n"
