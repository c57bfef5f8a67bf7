"""Gives the words in a formula the thin spaces that TeX would, and Pandoc's MathML does not."""

import re

from bs4 import BeautifulSoup, Tag

_APPLIED, _TIMES = "\N{FUNCTION APPLICATION}", "\N{INVISIBLE TIMES}"
_SCRIPTED = {"msub", "msup", "msubsup", "munder", "mover", "munderover"}
_ROWS = {"mrow", "mtd", "msqrt", "mstyle"}


def _is_word(node: Tag) -> bool:
    """`log`, a `\\text`, or a `\\mathrm{KL}`, which is a row of upright letters."""
    parts = node.find_all(recursive=False) if node.name == "mrow" else [node]
    is_upright = all(p.name in ("mi", "mtext") and p.get("mathvariant") == "normal" for p in parts)
    return is_upright and bool(re.search("[A-Za-z]{2}", node.text))


def _with_scripts(node: Tag) -> Tag:
    """The word with its subscript or its limits, and with any row that holds nothing else."""
    while (parent := node.parent) and not node.find_previous_sibling():
        is_alone = parent.name == "mrow" and not node.find_next_sibling()
        if parent.name not in _SCRIPTED and not is_alone:
            break
        node = parent
    return node


def _touches(neighbour: Tag | None, side: int) -> bool:
    """Whether the neighbour has no space of its own at its start (`side` 0) or its end (-1)."""
    while neighbour and (inside := neighbour.find_all(recursive=False)):
        if neighbour.name not in {"mrow", *_SCRIPTED}:
            return True  # a fraction or a root
        neighbour = inside[side if neighbour.name == "mrow" else 0]
    if neighbour is None or not neighbour.text or neighbour.text[side].isspace():
        return False
    return neighbour.name != "mo" or (side == -1 and neighbour.text in ")]}")


def space_words(page: BeautifulSoup) -> None:
    """Part "CmaxKL" into "C max KL". A bracket still follows its function closely."""

    def space(sign: str) -> Tag:
        return page.new_tag("mo", lspace="0", rspace="0.167em", string=sign)

    for math in page.find_all("math"):
        for sign in math.find_all("mo"):  # Pandoc's own stands before a subscript, or is missing.
            if sign.text == _APPLIED:
                sign.decompose()
        for word in map(_with_scripts, filter(_is_word, math.find_all(["mi", "mtext", "mrow"]))):
            if word.parent and word.parent.name in _ROWS:
                if _touches(word, 0) and _touches(word.find_previous_sibling(), -1):
                    word.insert_before(space(_TIMES))
                if _touches(word, -1) and _touches(word.find_next_sibling(), 0):
                    word.insert_after(space(_APPLIED))
