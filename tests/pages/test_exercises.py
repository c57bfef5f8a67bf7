"""Each check accepts its folded solution, and refuses the blank and every known wrong answer.

An exercise is three things in a row: a cell that defines NAME, a cell with `@check(NAME)`, and
Markdown whose last `<details>` block holds the solution. tests/exercises/PAGE.toml (for part I,
tests/exercises/foundations/PAGE.toml) makes wrong answers by editing the solution:

    [[NAME]]
    old = "text that the solution holds once"
    new = "what stands there instead"
    says = "words that the check must print"
"""

import re
import tomllib

import nbformat
import pytest

from nbs._site import notebooks, refresh
from tests.helpers import ROOT
from tests.pages.test_notebooks import WITH_EXERCISES, run

SOLUTION = re.compile(r"<details>(?:(?!<details>).)*?```python\n(.*?)```", re.DOTALL)
JUDGE = """
import contextlib, io
for _answer, _start, _says in {cases!r}:
    with contextlib.redirect_stdout(io.StringIO()) as _printed:
        exec(_answer, globals())
        exec({check!r}, globals())
    _verdict = _printed.getvalue()
    assert _start in _verdict and _says in _verdict, f"{{_answer}}\\ngot: {{_verdict}}"
"""


def exercises(cells):
    """For each exercise: the place of its check, its name and its solution."""
    for i, cell in enumerate(cells):
        if cell.cell_type == "code" and (name := re.search(r"^@check\((\w+)\)", cell.source, re.M)):
            solutions = SOLUTION.findall(cells[i + 1].source)
            assert solutions, f"no folded solution follows the check of {name[1]}"
            yield i, name[1], solutions[-1]


def cases(blank, solution, wrong_answers):
    yield blank, "Not ", ""
    for wrong in wrong_answers:
        assert solution.count(wrong["old"]) == 1 and wrong["says"], wrong
        yield solution.replace(wrong["old"], wrong["new"]), "Not yet.", wrong["says"]
    yield solution, "Right.", ""


@pytest.mark.parametrize("page", WITH_EXERCISES, ids=notebooks.name_of)
def test_the_checks_tell_right_from_wrong(page, tmp_path):
    notebook = nbformat.read(page, 4)
    cells, found = notebook.cells, list(exercises(notebook.cells))
    assert 1 <= len(found) <= 3
    folder = "exercises/foundations" if page.parent.name == "foundations" else "exercises"
    wrong = tomllib.loads((ROOT / "tests" / folder / f"{page.stem}.toml").read_text("utf-8"))
    assert set(wrong) == {name for _, name, _ in found}
    for i, name, solution in found:
        assert cells[i].metadata["jupyter"]["source_hidden"], "collapse the check in JupyterLab"
        tried = list(cases(cells[i - 1].source, solution, wrong[name]))
        cells[i].source = JUDGE.format(cases=tried, check=cells[i].source)
    notebook.cells = [cell for cell in cells if not re.search(r"^#\| slow", cell.source, re.M)]
    nbformat.write(notebook, tmp_path / page.name)
    offline = refresh.may_start_ray(page, slow=False)
    if offline and not refresh.can_go_offline():
        pytest.skip(refresh.NO_NAMESPACE)
    run(tmp_path / page.name, tmp_path / "log", offline)
