"""Builds the sidebar from the folders, so that a new page appears by itself."""

import posixpath
import tomllib
from typing import Any

from nbs._site.notebooks import NBS, Notebook

_SECTIONS = {
    "course": "Course",
    "hunts": "Bug hunts",
    "pitfalls": "Field guide",
    "guides": "Guides",
    "benchmarks": "Benchmarks",
    "reference": "Reference",
}

Entry = dict[str, Any]


def _link(notebook: Notebook) -> Entry:
    number = posixpath.basename(notebook.name).partition("_")[0]
    prefix = f"[{int(number)}]{{.chapter}} " if number.isdigit() else ""
    return {"text": prefix + notebook.title, "href": f"{notebook.name}.qmd"}


def _take(left: dict[str, Notebook], folder: str, stems: list[str]) -> list[Entry]:
    return [_link(left.pop(f"{folder}/{stem}")) for stem in stems if f"{folder}/{stem}" in left]


def _section(title: str, contents: list[Entry]) -> list[Entry]:
    return [{"section": title, "contents": contents}] if contents else []


def _folder(left: dict[str, Notebook], folder: str, order: Any) -> list[Entry]:
    """Take a folder's pages out of `left`: its index, those in `order`, the rest, subfolders."""
    entries = _take(left, folder, ["index"])
    if isinstance(order, dict):
        for title, stems in order.items():
            entries += _section(title, _take(left, folder, stems))
    else:
        entries += _take(left, folder, order)
    rest = sorted(name.removeprefix(f"{folder}/") for name in left if name.startswith(f"{folder}/"))
    entries += _take(left, folder, [stem for stem in rest if "/" not in stem])
    for child in sorted({stem.partition("/")[0] for stem in rest if "/" in stem}):
        entries += _section(child.capitalize(), _folder(left, f"{folder}/{child}", []))
    return entries


def sidebar(notebooks: list[Notebook]) -> list[Entry]:
    """The sidebar's contents, in Quarto's form."""
    orders = tomllib.loads((NBS / "_site/contents.toml").read_text("utf-8"))
    left = {notebook.name: notebook for notebook in notebooks}
    entries = [{**_link(left.pop("index")), "text": "Home"}] if "index" in left else []
    for folder, title in _SECTIONS.items():
        entries += _section(title, _folder(left, folder, orders.get(folder, [])))
    return entries + [_link(notebook) for notebook in left.values()]
