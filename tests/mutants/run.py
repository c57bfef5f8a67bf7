"""Put each known bug back into a copy of the library, and check that a test fails.

The TOML files beside this one list the bugs:

    [[mutant]]
    pitfall = "truncation"           # the page in nbs/pitfalls
    name = "truncation treated as termination"
    file = "minirl/advantages.py"
    old = "text that occurs once in that module"
    new = "the bug"
    more = [{file = "...", old = "...", new = "..."}]  # optional: further edits
    tests = ["tests/core/test_x.py::test_y"]                # optional: tried before the page

    [[exempt]]
    pitfall = "..."
    reason = "why this page's bug cannot live in the library"

A mutant meets its own tests, its page, the notebooks that define what it edits, and then the rest
of the suite, until one fails. Each of those must first pass on the copy without the mutant.
"""

import argparse
import importlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
REST = "the rest of the suite"
# These read the source and the site. They would notice an edit without noticing the bug.
ABOUT_TEXT = ["tests/mutants", "tests/project", "tests/site"]
# A mutant that dies of one of these was written carelessly, and proves nothing.
CARELESS = ("NameError", "UnboundLocalError", "SyntaxError", "ImportError", "ModuleNotFoundError")


class Edit(NamedTuple):
    """One replacement in one exported module."""

    file: str
    old: str
    new: str


class Mutant(NamedTuple):
    """A bug from a pitfall page, as edits to the library."""

    pitfall: str
    name: str
    edits: list[Edit]
    tests: list[str]


def tables(kind: str) -> list[dict[str, Any]]:
    """Every `[[kind]]` table of the TOML files."""
    files = [tomllib.loads(path.read_text("utf-8")) for path in sorted(HERE.glob("*.toml"))]
    return [table for file in files for table in file.get(kind, [])]


def load() -> list[Mutant]:
    """Every mutant."""
    mutants = []
    for table in tables("mutant"):
        pitfall, name = table.pop("pitfall"), table.pop("name")
        more, tests = table.pop("more", []), table.pop("tests", [])
        mutants.append(Mutant(pitfall, name, [Edit(**edit) for edit in [table, *more]], tests))
    return mutants


def notebook_of(root: Path, file: str) -> str | None:
    """The notebook that exports a module, relative to `root`."""
    found = re.search(r"File to edit: [./]*(nbs/\S+\.ipynb)", (root / file).read_text("utf-8"))
    return found[1] if found else None


def _edit_notebook(text: str, edit: Edit) -> str:
    notebook = json.loads(text)
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        if re.search(r"^#\| *export", source, re.MULTILINE):
            cell["source"] = source.replace(edit.old, edit.new)
    return json.dumps(notebook)


def mutate(root: Path, edits: Sequence[Edit]) -> dict[str, str]:
    """The new text of each file. A notebook tests its own cells, so it gets the edit too."""
    texts: dict[str, str] = {}

    def read(file: str) -> str:
        return texts.get(file) or (root / file).read_text("utf-8")

    for edit in edits:
        if (n := read(edit.file).count(edit.old)) != 1:
            raise ValueError(f"expected {edit.old!r} once in {edit.file}, found it {n} times")
        texts[edit.file] = read(edit.file).replace(edit.old, edit.new)
        if notebook := notebook_of(root, edit.file):
            texts[notebook] = _edit_notebook(read(notebook), edit)
    return texts


@contextmanager
def written(root: Path, texts: dict[str, str]) -> Iterator[None]:
    """Give files these `texts` for a while."""
    before = {file: (root / file).read_bytes() for file in texts}
    try:
        for file, text in texts.items():
            (root / file).write_text(text, "utf-8")
        yield
    finally:
        for file, content in before.items():
            (root / file).write_bytes(content)


def last_error(output: str) -> str:
    """The line of a failed run's `output` that names what was raised."""
    plain = re.sub(r"\x1b\[[0-9;]*m", "", output)
    pattern = r"^(?:E +)?(?:\w+\.)*((?:\w*(?:Error|Exception|Warning)|Failed)(?::.*)?|assert .*)$"
    found: list[str] = re.findall(pattern, plain, re.MULTILINE) or plain.strip().splitlines()
    return found[-1][:160] if found else "no output"


class Copy:
    """A copy of the project. From here on this process and its children import from it."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.root = folder, folder / "project"
        self.unmutated: dict[str, str | None] = {}
        self.root.mkdir()
        for path in ROOT.iterdir():
            if path.is_file():
                shutil.copy(path, self.root)
            elif path.name in ("minirl", "nbs", "tests"):
                skip = shutil.ignore_patterns("__pycache__", ".*")
                shutil.copytree(path, self.root / path.name, ignore=skip)
        os.chdir(self.root)
        sys.path[:0] = [str(self.root), str(self.root / "tests")]
        sys.dont_write_bytecode = True  # cached bytecode could outlive a mutant of the same length
        os.environ.update(PYTHONPATH=str(self.root), PYTHONDONTWRITEBYTECODE="1")
        importlib.import_module("conftest")  # sets the suite's environment variables

    def run(self, check: str) -> str | None:
        """Why `check` fails, or None. It is a notebook's path, a pytest node id or `REST`."""
        if check.endswith(".ipynb"):  # called directly, so that torch is imported only once
            test = importlib.import_module("tests.pages.test_notebooks").test_notebook
            try:
                test(self.root / check, self.folder)
            except pytest.skip.Exception:
                return None
            except pytest.fail.Exception as failure:
                return last_error(str(failure))
            return None
        rest = ["-n2", "--dist=loadgroup", *(f"--ignore={file}" for file in ABOUT_TEXT)]
        command = [sys.executable, "-m", "pytest", "-xq", "--tb=short", "-pno:cacheprovider"]
        command += rest if check == REST else [check]
        done = subprocess.run(command, capture_output=True, text=True)
        return last_error(done.stdout + done.stderr) if done.returncode else None

    def is_imported(self, page: str) -> bool:
        """Do a notebook and a new process both get this copy's minirl, and not an installed one?"""
        with written(self.root, {"minirl/__init__.py": "raise ImportError('the copy')"}):
            command = [sys.executable, "-c", "import minirl"]
            child = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
            return self.run(page) == last_error(child.stderr) == "ImportError: the copy"

    def judge(self, mutant: Mutant, quick: bool) -> tuple[str, str]:
        """The verdict (caught, SURVIVED or INVALID) and the reason for it."""
        try:
            texts = mutate(self.root, mutant.edits)
        except ValueError as error:
            return "INVALID", str(error)
        chapters = [file for file in texts if file.endswith(".ipynb")]
        checks = [*mutant.tests, page_of(mutant), *chapters, *([] if quick else [REST])]
        for check in checks:
            if check not in self.unmutated:
                self.unmutated[check] = self.run(check)
            if failure := self.unmutated[check]:
                return "INVALID", f"{check} fails without the mutant: {failure}"
            with written(self.root, texts):
                failure = self.run(check)
            if failure:
                verdict = "INVALID" if failure.startswith(CARELESS) else "caught"
                return verdict, f"{check}: {failure}"
        return "SURVIVED", f"passed {', '.join(checks)}"


def page_of(mutant: Mutant) -> str:
    """The path of a mutant's pitfall page."""
    return f"nbs/pitfalls/{mutant.pitfall}.ipynb"


def main() -> int:
    """Judge the mutants. The exit status is 0 only if every one is caught."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("pitfalls", nargs="*", help="pages whose mutants to run (default: all)")
    parser.add_argument("-k", default="", metavar="TEXT", help="only mutants with this in the name")
    parser.add_argument("--quick", action="store_true", help="leave out the rest of the suite")
    args = parser.parse_args()
    mutants = [
        m for m in load() if m.pitfall in (args.pitfalls or [m.pitfall]) and args.k in m.name
    ]
    known = {m.pitfall for m in mutants} | {table["pitfall"] for table in tables("exempt")}
    if (unknown := set(args.pitfalls) - known) or not mutants:
        parser.error(f"no mutant matches {' '.join(sorted(unknown) or sys.argv[1:])}")
    caught = 0
    with tempfile.TemporaryDirectory() as folder:
        copy = Copy(Path(folder).resolve())
        if not copy.is_imported(page := page_of(mutants[0])):
            sys.exit(f"{page} did not get as far as importing the copy's minirl")
        for mutant in mutants:
            verdict, reason = copy.judge(mutant, args.quick)
            print(f"{verdict:9}{mutant.pitfall}: {mutant.name}\n{'':9}{reason}", flush=True)
            caught += verdict == "caught"
        os.chdir(ROOT)
    print(f"{caught} of {len(mutants)} mutants caught")
    return int(caught < len(mutants))


if __name__ == "__main__":
    sys.exit(main())
