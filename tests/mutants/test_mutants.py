"""The mutants still fit the library, and the pitfall pages keep their shape."""

import json
import re

import pytest

from tests.mutants import run

MUTANTS = run.load()
PAGES = sorted(p for p in (run.ROOT / "nbs/pitfalls").glob("*.ipynb") if p.stem != "index")
HEADINGS = ["Symptom", "The bug", "The damage", "Why, and the fix", "The test", "Seen in the wild"]


@pytest.mark.parametrize("mutant", MUTANTS, ids=lambda m: f"{m.pitfall}: {m.name}")
def test_a_mutant_fits_the_library_and_compiles(mutant):
    texts = run.mutate(run.ROOT, mutant.edits)
    for edit in mutant.edits:
        assert edit.file.startswith("minirl/") and edit.old != edit.new
        compile(texts[edit.file], edit.file, "exec")
    for test in mutant.tests:
        assert (run.ROOT / test.split("::")[0]).exists()


def test_every_page_has_a_mutant_or_a_reason_why_not():
    mutated = {mutant.pitfall for mutant in MUTANTS}
    exempt = {table["pitfall"] for table in run.tables("exempt") if table["reason"].strip()}
    assert mutated | exempt == {page.stem for page in PAGES}, "see tests/mutants/run.py"
    assert not mutated & exempt


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_page_has_the_six_headings(page):
    cells = json.loads(page.read_text("utf-8"))["cells"]
    prose = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
    assert re.findall(r"^## (.*)$", prose, re.MULTILINE) == HEADINGS


@pytest.fixture
def project(tmp_path):
    """One module, and the notebook that exports and tests it."""
    cells = [{"source": ["#| exports\n", "x = 1"]}, {"source": ["x = 1  # a test's own"]}]
    (tmp_path / "nbs").mkdir()
    (tmp_path / "nbs/a.ipynb").write_text(json.dumps({"cells": cells}))
    (tmp_path / "a.py").write_text("# File to edit: ../nbs/a.ipynb.\nx = 1\ny = y = 0\n")
    return tmp_path


def test_an_edit_reaches_the_module_and_its_exported_cell_and_is_undone(project):
    with run.written(project, run.mutate(project, [run.Edit("a.py", "x = 1", "x = 2")])):
        exported, other = json.loads((project / "nbs/a.ipynb").read_text())["cells"]
        assert "x = 2" in (project / "a.py").read_text() and "x = 2" in exported["source"]
        assert other["source"] == ["x = 1  # a test's own"]
    assert "x = 2" not in (project / "a.py").read_text() + (project / "nbs/a.ipynb").read_text()


@pytest.mark.parametrize("old, times", [("z", 0), ("y =", 2)])
def test_an_edit_must_match_exactly_once(project, old, times):
    with pytest.raises(ValueError, match=f"found it {times} times"):
        run.mutate(project, [run.Edit("a.py", old, "")])


@pytest.mark.parametrize(
    "unmutated, mutated, verdict",
    [
        (None, "AssertionError: 2 is not 1", "caught"),
        (None, None, "SURVIVED"),
        (None, "NameError: name 'z' is not defined", "INVALID"),
        ("AssertionError: broken before", "AssertionError: broken before", "INVALID"),
    ],
)
def test_only_a_check_that_turns_from_pass_to_fail_catches(project, unmutated, mutated, verdict):
    class Scripted(run.Copy):
        def __init__(self):
            self.root, self.unmutated = project, {}

        def run(self, check):
            return mutated if "x = 2" in (project / "a.py").read_text() else unmutated

    mutant = run.Mutant("page", "name", [run.Edit("a.py", "x = 1", "x = 2")], [])
    assert Scripted().judge(mutant, quick=False)[0] == verdict
