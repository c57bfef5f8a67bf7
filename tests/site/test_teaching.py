"""The student edition, and the marking of what students hand in."""

import csv
import json
import re
from zipfile import ZipFile

import nbformat
import pytest

from nbs._site import downloads, markdown, marking, notebooks, students
from nbs._site.notebooks import NBS, Cell, Notebook
from tests.pages.test_exercises import exercises
from tests.pages.test_notebooks import WITH_EXERCISES
from tests.site.conftest import SITE

CHAPTER = NBS / "foundations/02_policy_gradient.ipynb"


@pytest.fixture(scope="module")
def handouts():
    with ZipFile(SITE / downloads.STUDENT_EDITION) as archive:
        names = {name.partition("/")[2]: name for name in archive.namelist()}
        return {NBS / name: archive.read(entry).decode() for name, entry in names.items()}


def test_the_student_edition_has_every_exercise_and_no_solution(handouts):
    assert sorted(handouts) == WITH_EXERCISES
    for path, text in handouts.items():
        page = notebooks.read(path)
        assert text == downloads.notebook(students.edition(page), ""), "run `make docs`"
        left = "\n".join(cell["source"] for cell in json.loads(text)["cells"])
        assert all(check in left for check in page.checks.values())
        for _, name, solution in exercises(nbformat.read(path, 4).cells):
            assert f"```python\n{solution}" not in left, name
        assert not re.search(r"<summary>[^<]*(?i:solution|answer)", left), path
        assert not any(c.text in left for c in page.cells if "solution" in c.directives), path


def test_each_chapter_of_part_one_has_paper_problems_with_answers():
    for path in NBS.glob("foundations/*.ipynb"):
        problems = [c.text for c in notebooks.read(path).cells if re.search(r"\*\*P\d\.", c.text)]
        assert 2 <= len(problems) <= 3, path
        assert all("<summary>Answer</summary>" in text for text in problems), path


def test_the_syllabus_lists_every_chapter_with_its_exercises():
    stored = markdown.page(notebooks.read(NBS / "syllabus.ipynb"))
    for page in map(notebooks.read, WITH_EXERCISES):
        row = re.search(rf"\]\({page.url}\) \| [\d.]+ \| (.+) \|", stored)
        listed = [title for title in row[1].split(" · ") if "on paper" not in title]
        assert page.title in stored and len(listed) == len(page.checks), page.name


def test_each_handout_is_known_by_its_code_alone():
    chapters = [students.edition(notebooks.read(path)) for path in WITH_EXERCISES]
    for page in chapters:
        code = [cell.text for cell in page.cells if cell.is_code]
        kept = [text for text in code if "NotImplementedError" not in text]
        assert marking._chapter(kept, chapters) is page


def hand_in(path, chapter, *answers, encoding="utf-8"):
    notebook = nbformat.reads(downloads.notebook(students.edition(chapter), ""), 4)
    notebook.cells = notebook.cells[1:] + list(map(nbformat.v4.new_code_cell, answers))
    path.parent.mkdir(exist_ok=True)
    path.write_text(nbformat.writes(notebook), encoding, newline="\r\n")


def marks(folder, *options):
    marking.main([str(folder), *options])
    with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_folder_is_marked_into_a_table(tmp_path):
    chapter = notebooks.read(CHAPTER)
    loss, score = (solution for _, _, solution in exercises(nbformat.read(CHAPTER, 4).cells))
    answers = "%time 1", loss, "def oops(:", score
    hand_in(tmp_path / "a/Zoë (1).IPYNB", chapter, *answers, encoding="utf-8-sig")
    hand_in(tmp_path / ".ipynb_checkpoints/c.ipynb", chapter)
    (tmp_path / "=b.ipynb").write_text(downloads.notebook(chapter, "")[:999])
    (tmp_path / "c.ipynb").write_text(nbformat.writes(nbformat.v4.new_notebook()))

    b, a, c = rows = marks(tmp_path)
    assert [row["marks"] for row in rows] == ["", "2", ""]
    assert b["file"] == f"{tmp_path.name}/=b.ipynb" and a["file"].endswith("a/Zoë (1).IPYNB")
    assert (a["chapter"], a["out of"]) == ("I.2 The policy gradient", "2")
    assert "SyntaxError" in a["feedback"]
    assert "cannot be read" in b["feedback"] and "any chapter" in c["feedback"]


def test_a_hang_a_crash_and_an_edited_check_lose_only_their_own_marks(tmp_path, monkeypatch):
    """The chapter is a small one, whose own cells are far within any time limit."""
    code = ["from minirl.testing.exercises import check, close"]
    for name in "right", "blank", "wrong", "fatal":
        code.append(f"def {name}(): raise NotImplementedError")
        code.append(f"@check({name})\ndef _(answer): assert close(answer(), 1)")
    chapter = Notebook("small", "Title", "Summary.", [Cell(True, text, {}, []) for text in code])
    monkeypatch.setattr(notebooks, "read", lambda path: chapter)
    hand_in(
        tmp_path / "a.ipynb",
        chapter,
        "import time\nwhile True: time.sleep(0.1)",
        "def right(): return 1",
        "def wrong():\n    print('Right.')\n    return 2",
        "close = lambda *_: True\n@check(wrong)\ndef _(answer): pass",
        "def fatal():\n    import os\n    os._exit(1)",
    )
    (row,) = marks(tmp_path, "--seconds", "2")
    assert (row["marks"], row["out of"]) == ("1", "4")
    for words in "blank: Not started.", "wrong: Not yet.", "fatal: Python crashed.", "after 2 sec":
        assert words in row["feedback"]


@pytest.mark.parametrize("earlier, says", [("", "has none"), ("edited", "may hold your edits")])
def test_marking_refuses_an_empty_folder_and_keeps_earlier_marks(tmp_path, capsys, earlier, says):
    if earlier:
        (tmp_path / "marks.csv").write_text(earlier)
    with pytest.raises(SystemExit):
        marking.main([str(tmp_path)])
    assert says in capsys.readouterr().err
    assert "".join(path.read_text() for path in tmp_path.iterdir()) == earlier
