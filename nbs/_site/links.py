"""Links between notebooks, and what they become on the site.

A notebook names a section as Jupyter does, `#The-critic's-target`, and Quarto names it
`#the-critics-target`.
"""

import posixpath
import re
from functools import cache

from nbs._site import notebooks
from nbs._site.notebooks import NBS


@cache
def sections(name: str) -> dict[str, str]:
    """For each heading of the notebook `name`, from its id in Jupyter to its id on the site."""
    path, found = NBS / f"{name}.ipynb", {}
    for cell in notebooks.read(path).cells if path.exists() else []:
        prose = "" if cell.is_code else re.sub(r"(?s)```.*?```", "", cell.text)
        for heading in re.findall(r"(?m)^#+ (.+)", prose.replace("`", "")):
            words = re.sub(r"[^\w\s.-]", "", heading.lower()).split()
            found[heading.replace(" ", "-")] = "-".join(words)
    return found


def destination(target: str, here: str) -> tuple[str, str]:
    """Where a link on the page named `here` leads: a path under nbs/, and an anchor if any."""
    path, _, anchor = target.partition("#")
    path = posixpath.join(posixpath.dirname(here), path) if path else f"{here}.ipynb"
    return posixpath.normpath(path), anchor


def on_site(target: str, here: str) -> str:
    """A link on the page named `here`, with a notebook made its page."""
    path, anchor = destination(target, here)
    anchor = sections(path.removesuffix(".ipynb")).get(anchor, anchor)
    file, mark, _ = target.partition("#")
    return re.sub(r"\.ipynb$", ".html", file) + mark + anchor
