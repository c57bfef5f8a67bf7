"""Imports go one way, as the contributor page's diagram says, and the public names are listed."""

import ast
import re
from importlib import import_module
from importlib.util import resolve_name

import pytest

from nbs._site import notebooks
from nbs._site.notebooks import NBS, ROOT

MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "minirl").rglob("*.py")
}
PUBLIC = {name: getattr(import_module(name), "__all__", []) for name in MODULES if "._" not in name}


def layers():
    """For each module or folder in the diagram, its row."""
    cells = notebooks.read(NBS / "contributing.ipynb").cells
    diagram = next(cell.text for cell in cells if "```text" in cell.text).split("```")[1]
    rows = re.sub(r"\(.*?\)", "", diagram).splitlines()[3:]
    return {name: i for i, row in enumerate(rows) for name in re.findall(r"\w+", row)}


def part(module):
    """The name under which the diagram has a module."""
    return module.replace("._support", "").split(".")[1]


def imports(module):
    """The modules of minirl that `module` imports when it is loaded."""
    for node in ast.parse(MODULES[module].read_text("utf-8")).body:
        if isinstance(node, ast.ImportFrom):
            yield resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_a_module_imports_only_from_its_folder_and_the_rows_above():
    row = layers()
    exported = [name for name, path in MODULES.items() if "File to edit" in path.read_text("utf-8")]
    pairs = {(part(a), part(b)) for a in exported for b in imports(a) if b.startswith("minirl.")}
    assert set(map(part, exported)) == set(row)
    assert ("ppo", "agent") in pairs
    assert not [(a, b) for a, b in pairs if a != b and row[b] >= row[a]]


def test_the_api_reference_lists_the_public_names_and_no_others():
    outputs = [o for c in notebooks.read(NBS / "reference/index.ipynb").cells for o in c.outputs]
    text = "".join("".join(output["data"]["text/markdown"]) for output in outputs)
    listed = {}
    for title, body in re.findall(r"### \[?([\w.]+)(.*?)(?=### |\Z)", text, re.DOTALL):
        constants = re.findall(r"`(\w+)`", body.partition("- Constants and type aliases:")[2])
        listed[title] = {*re.findall(r"^- `(\w+)", body, re.MULTILINE), *constants}
    public = {module: set(names) for module, names in PUBLIC.items() if names}
    assert listed == public, "run `make refresh NB=nbs/reference/index.ipynb`"


@pytest.mark.parametrize("folder", ["course", "hunts", "guides", "pitfalls"])
def test_what_a_reader_may_copy_imports_only_public_names(folder):
    pages = [notebooks.read(path) for path in (NBS / folder).glob("*.ipynb")]
    shown = [(page.name, cell) for page in pages for cell in page.cells]
    used = {
        (name, module)
        for name, cell in shown
        if not cell.directives.keys() & {"exports", "hide"}
        for module in re.findall(r"(?:from|import) (minirl[\w.]*)", cell.text)
    }
    assert used
    assert not sorted((name, module) for name, module in used if module not in PUBLIC)
