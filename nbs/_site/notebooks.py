"""Reads the notebooks as data. Nothing here runs one."""

import json
import re
from configparser import ConfigParser
from dataclasses import dataclass
from pathlib import Path
from typing import Any

NBS = Path(__file__).resolve().parents[1]
ROOT = NBS.parent

_PARTS = {"foundations": "I.", "course": "II.", "experiments": "III.", "hunts": ""}
_DIRECTIVE = re.compile(r"#\s?\|\s*([\w-]+):?\s*(.*)")
# Code comes first, so that what looks like a link inside it is passed over.
CODE_OR_LINK = re.compile(r"(?P<ticks>`+).+?(?P=ticks)|\]\((?P<target>[^\s()]+)\)", re.DOTALL)


@dataclass(frozen=True)
class Cell:
    """A cell, with its leading `#|` lines split off."""

    is_code: bool
    text: str
    directives: dict[str, str]
    outputs: list[dict[str, Any]]


@dataclass(frozen=True)
class Notebook:
    """A notebook. `name` is its path under nbs/ without the suffix, such as `pitfalls/dropout`."""

    name: str
    title: str
    summary: str
    cells: list[Cell]

    @property
    def url(self) -> str:
        """Its page's path within the site."""
        return f"{self.name}.html"

    @property
    def is_private(self) -> bool:
        """Whether it exports a private module. Links lead to such a page, and the menu does not."""
        modules = (cell.directives.get("default_exp") for cell in self.cells)
        return any("._" in f".{module}" for module in modules)

    @property
    def checks(self) -> dict[str, str]:
        """For each exercise, the name of its answer and the code that checks it."""
        found = (re.search(r"^@check\((\w+)\)", c.text, re.M) for c in self.cells if c.is_code)
        return {match[1]: match.string for match in found if match}

    @property
    def number(self) -> str:
        """`II.11` for chapter 11 of part II, `3` for the third hunt, and otherwise nothing."""
        match = re.match(r"(\w+)/(\d+)_", self.name)
        return f"{_PARTS[match[1]]}{int(match[2])}" if match else ""

    @property
    def heading(self) -> str:
        """The title, with what tells it from a like title elsewhere in the site."""
        if self.name.startswith("reference/") and self.name != "reference/index":
            return f"{self.title} (source)"
        if self.name.startswith("hunts/") and self.number:
            return f"Hunt {self.number}: {self.title}"
        return f"{self.number} {self.title}".strip()


def repository(settings: Path = ROOT / "settings.ini") -> str:
    """The project's public address, which is empty until it has one."""
    config = ConfigParser(interpolation=None)
    config.read_string(settings.read_text("utf-8"))
    address = config["site"]["repository"].removesuffix("/").removesuffix(".git")
    if address and not re.fullmatch(r"https://github\.com/[\w.-]+/[\w.-]+", address):
        raise ValueError(
            f"Expected the repository in {settings.name} to be empty or "
            f"https://github.com/OWNER/NAME, which Colab can open, but it is {address!r}"
        )
    return address


def paths() -> list[Path]:
    """Every notebook that is a page."""
    return sorted(path for path in NBS.rglob("*.ipynb") if is_public(path))


def is_public(path: Path) -> bool:
    """Like nbdev and Quarto, skip whatever starts with a dot or an underscore."""
    return not any(part[0] in "._" for part in path.relative_to(NBS).parts)


def name_of(path: Path) -> str:
    """The name of the notebook at `path`."""
    return path.resolve().relative_to(NBS).with_suffix("").as_posix()


def is_relative(target: str) -> bool:
    """Whether a link leads to another file of the project."""
    return not re.match(r"#|[a-z]+:", target)


def _cell(raw: dict[str, Any]) -> Cell:
    lines, directives = "".join(raw["source"]).splitlines(), {}
    while lines and (match := _DIRECTIVE.fullmatch(lines[0])):
        directives[match[1]] = re.sub(r"""^(["'])(.*)\1$""", r"\2", match[2].strip())
        del lines[0]
    # JupyterLab shows a collapsed cell's first line, so a comment there is its label everywhere.
    is_collapsed = raw["metadata"].get("jupyter", {}).get("source_hidden")
    if is_collapsed and not directives and lines and lines[0].startswith("# "):
        directives = {"code-fold": "true", "code-summary": lines.pop(0).removeprefix("# ")}
    text = "\n".join(lines).strip("\n")
    return Cell(raw["cell_type"] == "code", text, directives, raw.get("outputs", []))


def read(path: Path) -> Notebook:
    """Read a notebook, taking its title and summary out of the first cell."""
    first, *cells = map(_cell, json.loads(path.read_text("utf-8"))["cells"])
    head = re.fullmatch(r"# ([^\n]+)\s+((?:>[^\n]*\n?)+)(.*)", first.text, re.DOTALL)
    if first.is_code or not head:
        raise ValueError(f"{path} should open with '# Title' and '> Summary', not {first.text!r}")
    summary = " ".join(line.lstrip("> ") for line in head[2].splitlines())
    return Notebook(name_of(path), head[1], summary, [Cell(False, head[3].strip(), {}, []), *cells])
