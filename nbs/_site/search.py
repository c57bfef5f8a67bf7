"""The search page, and the scripts that it loads."""

import json
import posixpath
import shutil
import tomllib
from collections.abc import Iterator
from pathlib import Path

from bs4 import BeautifulSoup, Tag

from nbs._site import names
from nbs._site.finishing import SEARCH_BOX

_HERE = Path(__file__).parent
_SETTINGS = "guides/settings.html"

# Quarto makes room for a phone's top bar late. With scroll anchoring, Back would miss by that much.
PAGE = f"""---
title: Search
subtitle: Say what you see in your own words, paste an error, or give a name.
toc: false
---

```{{=html}}
{SEARCH_BOX.format(label="On this page", action="search.html")}
<p id="search-count" role="status"></p>
<details id="search-help"><summary>Not what you meant? See the table of symptoms</summary>
<div id="symptoms" role="region" aria-label="Symptoms and their causes" tabindex="0"></div>
</details>
<ol id="search-results"></ol>
<style>body {{ overflow-anchor: none; }}</style>
<script src="search-libraries.js"></script>
<script src="search-index.js"></script>
<script src="ranking.js"></script>
<script src="search.js"></script>
```
"""


def anchor_settings(page: Tag, url: str) -> None:
    """Give each row of the table of settings an address, so that a search can lead to it."""
    if url == _SETTINGS:
        for row in page.select("main table")[0].select("tbody tr"):
            row["id"] = row.select("code")[0].text


def add_symptoms(page: Tag, site: Path) -> None:
    """Copy the field guide's tables of symptoms to the search page. A partial build has none."""
    (box,) = page.select("#symptoms")
    for path in site.glob("pitfalls/index.html"):
        guide = BeautifulSoup(path.read_text("utf-8"), "html.parser")
        box.extend(reversed(guide.select("#from-symptom-to-cause table")))  # error messages last
    for link in box.select("a"):
        link["href"] = posixpath.normpath(f"pitfalls/{link['href']}")


def _take(*tags: Tag) -> str:
    """Remove these from the page, and return their text."""
    return " ".join(word for tag in tags for word in tag.extract().get_text().split())


def sections(page: Tag, url: str) -> Iterator[dict[str, str]]:
    """Each section of a finished page, then its opening. This takes the page apart."""
    (main,) = page.select("main")
    _take(*main.select("annotation, nav, style, script, summary"))
    _take(*main.select(".trail, .actions, .needs, .on-this-page"))
    title = _take(*main.select("h1"))
    for part in *main.select("section.level2"), main:
        yield {
            "url": url if part is main else f"{url}#{part['id']}",
            "title": title,
            "heading": _take(*part.select("h2")),
            "code": _take(*part.select("pre")),
            "text": _take(part),
        }


def _libraries() -> Iterator[str]:
    """The files in vendor/ are as npm has them. A page at file:// cannot import a module."""
    for path in sorted((_HERE / "vendor").glob("*.js")):
        licence = path.with_name(f"{path.name.partition('-')[0]}-LICENSE.txt").read_text("utf-8")
        code = path.read_text("utf-8").replace("\nexport function", "\nfunction")
        yield f"/* {path.stem}\n\n{licence}*/\n{code.partition('//# sourceMappingURL')[0]}"


def write(found: list[dict[str, str]], site: Path) -> None:
    """Write the scripts. The index is one too, because a page at file:// cannot fetch data."""
    tables = {
        "WORDS": tomllib.loads((_HERE / "words.toml").read_text("utf-8")),
        "NAMES": {k: f"{v}#{k}" if v == _SETTINGS else v for k, v in names.entries().items()},
        "SECTIONS": found,
    }
    index = "".join(f"const {k} = {json.dumps(v, indent=0)};\n" for k, v in tables.items())
    (site / "search-index.js").write_text(index, "utf-8")
    (site / "search-libraries.js").write_text("\n".join(_libraries()), "utf-8")
    for script in "ranking.js", "search.js":
        shutil.copy(_HERE / script, site)
