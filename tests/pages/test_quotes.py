"""What part II quotes from part I is still there.

A quotation is a `python` fence directly after a line that links to a page of nbs/foundations/. Its
lines must follow one another in a code cell of that page, whatever their common indentation. A
line of `...` stands for lines that are left out.
"""

import re
from textwrap import dedent

import nbformat
import pytest

from nbs._site.notebooks import NBS

QUOTATION = re.compile(r"^([^\n]*\.\./foundations/[^\n]*)\n+```python\n(.*?)\n```", re.M | re.S)
PAGE = re.compile(r"\]\(\.\./(foundations/\w+\.ipynb)")
CHAPTERS = sorted(NBS.glob("course/*.ipynb"))


def sources(path, kind):
    return [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


def missing(quotation, cells):
    """The stretches of `quotation` that no cell holds."""

    def found(stretch):
        n = len(stretch.splitlines())
        return any(
            dedent("\n".join(lines[i : i + n])) == stretch
            for lines in map(str.splitlines, cells)
            for i in range(len(lines))
        )

    stretches = re.split(r"^ *\.\.\.$", quotation, flags=re.M)
    return [s for s in (dedent(s).strip("\n") for s in stretches) if s and not found(s)]


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_a_quotation_is_still_in_the_page_that_it_links_to(chapter):
    for line, quotation in QUOTATION.findall("\n\n".join(sources(chapter, "markdown"))):
        cells = [cell for page in PAGE.findall(line) for cell in sources(NBS / page, "code")]
        assert not missing(quotation, cells), line


def test_a_changed_or_partial_line_is_noticed():
    text = "As in [part I](../foundations/a.ipynb):\n\n```python\na = 1\n...\nc = 3\n```\n"
    ((_, quotation),) = QUOTATION.findall(text)
    assert not missing(quotation, ["def f():\n    a = 1\n    b = 2\n    c = 3"])
    assert missing(quotation, ["a = 1\nc = 30"]) == ["c = 3"]
    assert missing("a = 1\nc = 3", ["a = 1\nb = 2\nc = 3"])
