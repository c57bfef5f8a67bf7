"""Imports go one way, an agent can be traced through the course, and pages use public names."""

import ast
import json
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import minirl
from nbs._site import notebooks
from nbs._site.notebooks import NBS, ROOT

MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "minirl").rglob("*.py")
}
SOURCES = {name: path.read_text("utf-8") for name, path in MODULES.items()}
TAUGHT = {name: text for name, text in SOURCES.items() if "File to edit: ../nbs/course/" in text}
# Imports inside functions that reach down the diagram, so that these load only when used.
LATE = {
    ("minirl._agent.base", "minirl.scale._torchrun"),
    ("minirl._agent.base", "minirl.scale._workers"),
    ("minirl._agent.history", "minirl.tools._plots"),
    ("minirl.scale._workers", "minirl.scale._ray"),
}


def layers():
    """For each module or folder in the diagram, its row."""
    cells = notebooks.read(NBS / "contributing.ipynb").cells
    diagram = next(cell.text for cell in cells if "```text" in cell.text).split("```")[1]
    rows = re.sub(r"\(.*?\)", "", diagram).splitlines()[1:]
    return {name: i for i, row in enumerate(rows) for name in re.findall(r"\w+", row)}


def part(module):
    """The name under which the diagram has a module."""
    return module.replace("tools._cli", "_cli").split(".")[1]


def running(node):
    """Every node but those that only a type checker reads."""
    yield node
    if not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from running(child)


def imports(module, source=None):
    """The modules of minirl that `module` uses: at its top, in a function, or as `minirl.NAME`."""
    package = module if MODULES[module].stem == "__init__" else module.rpartition(".")[0]
    names = []
    for node in running(ast.parse(source or SOURCES[module])):
        if isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            names += [f"{base}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.Attribute):
            names.append(ast.unparse(node))
    for name in (name for name in names if name.startswith("minirl.")):
        if (short := name.removeprefix("minirl.")) in minirl.__all__:
            name = getattr(minirl, short).__module__
        while name not in MODULES:
            name = name.rpartition(".")[0]
        if name not in ("minirl", module) and (module, name) not in LATE:
            yield name


def test_an_import_is_seen_wherever_it_hides():
    source = "def f():\n    from . import ppo\n    import minirl.pg\n    return minirl.A2C"
    assert set(imports("minirl.spaces", source)) == {"minirl.ppo", "minirl.pg", "minirl.a2c"}


def test_no_imports_form_a_cycle():
    TopologicalSorter(graph := {name: set(imports(name)) for name in MODULES}).prepare()
    assert "minirl._agent.base" in graph["minirl.agent"]


def test_a_module_imports_only_from_its_folder_and_the_rows_above():
    row, exported = layers(), [name for name, text in SOURCES.items() if "File to edit" in text]
    pairs = {(part(a), part(b)) for a in exported for b in imports(a)}
    assert set(map(part, exported)) == set(row)
    assert ("ppo", "agent") in pairs
    assert not [(a, b) for a, b in pairs if a != b and row[b] >= row[a]]


def test_only_the_simulated_gpu_uses_private_torch():
    found = [name for name, text in SOURCES.items() if re.search(r"\btorch[\w.]*\._[a-zA-Z]", text)]
    assert found == ["minirl.testing._sim"]


def test_an_algorithm_is_five_classes():
    names = [cls.__name__ for cls in minirl.PPO.__mro__]
    assert names == ["PPO", "Agent", "Learner", "BaseAgent", "Settings", "object"]


RUN = """
import json, pathlib, sys, minirl
home, entered = str(pathlib.Path(minirl.__file__).parent), set()

def note(frame, event, _):
    if event == "call" and frame.f_code.co_filename.startswith(home):
        entered.add(frame.f_code.co_filename)

minirl.PPO, minirl.A3C
sys.setprofile(note)
minirl.PPO("CartPole-v1").learn(1)
sys.setprofile(None)
print(json.dumps([sorted(entered), list(sys.modules)]))
"""


def test_a_default_run_enters_few_files_and_loads_no_adapter():
    entered, loaded = json.loads(subprocess.check_output([sys.executable, "-c", RUN], cwd=ROOT))
    assert 15 < len(entered) <= 30, entered
    assert "minirl.a3c" in loaded and not [x for x in loaded if x.startswith("minirl.scale")]


def test_taught_code_uses_no_private_member_that_the_course_does_not_show():
    nodes = [node for text in TAUGHT.values() for node in ast.walk(ast.parse(text))]
    members = [node for node in nodes if isinstance(node, ast.Attribute)]
    used = {node.attr for node in members if re.match("_[a-z]", node.attr)}
    shown = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    shown |= {node.attr for node in members if isinstance(node.ctx, ast.Store)}
    shown |= {node.id for node in nodes if isinstance(node, ast.Name)}
    assert "_set_rate" in used and used - shown <= {"_replace"}  # a named tuple's


def test_no_page_for_users_imports_a_private_module_outside_its_exported_cells():
    pages = [notebooks.read(path) for path in notebooks.paths() if "reference" not in path.parts]
    cells = [(page.name, cell) for page in pages for cell in page.cells]
    used = {
        (name, module)
        for name, cell in cells
        if "exports" not in cell.directives
        for module in re.findall(r"(?:from|import) (minirl[\w.]*)", cell.text)
    }
    assert used and not sorted(pair for pair in used if "._" in pair[1])
