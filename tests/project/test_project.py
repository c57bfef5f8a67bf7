"""What is generated matches the notebooks, and the notebooks keep the project's rules."""

import json
import re
import shutil
import subprocess
import sys
import tomllib
from configparser import ConfigParser
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from nbs._site import markdown, navigation, notebooks
from nbs._site.notebooks import CODE_OR_LINK, NBS, ROOT

BY_HAND = {"__init__.py", "__main__.py"}
MACHINE_PATH = re.compile(
    r"(?<![\w.])/(home|Users|root|work|opt|tmp|usr|var|private)/\S*|[A-Z]:\\\\Users|site-packages"
)


@pytest.fixture(scope="module")
def pages():
    return [notebooks.read(path) for path in notebooks.paths()]


@pytest.fixture(scope="module")
def cells(pages):
    return [(page.name, cell) for page in pages for cell in page.cells]


def modules(root):
    paths = (root / "minirl").rglob("*.py")
    return {path.relative_to(root).as_posix(): path.read_text("utf-8") for path in paths}


def links(text):
    targets = (match["target"] for match in CODE_OR_LINK.finditer(text))
    return [to.partition("#")[0] for to in targets if to and notebooks.is_relative(to)]


def test_the_package_is_what_the_notebooks_export(tmp_path):
    for folder in "nbs", "minirl":
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns(".*"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    for path in (tmp_path / "minirl").rglob("*.py"):
        if path.name not in BY_HAND:
            path.unlink()
    subprocess.run([Path(sys.executable).with_name("nbdev-export")], cwd=tmp_path, check=True)
    ours, fresh = modules(ROOT), modules(tmp_path)
    stale = sorted(name for name in ours | fresh if ours.get(name) != fresh.get(name))
    assert not stale, "run `make export`, and delete any module that no notebook exports"


def test_no_stored_output_is_an_error(cells):
    assert not [name for name, c in cells for out in c.outputs if out["output_type"] == "error"]


def test_no_stored_output_holds_a_machine_path(cells):
    found = []
    for name, cell in cells:
        for output in cell.outputs:
            data = output.get("data", {})
            texts = [output.get("text"), *(data[kind] for kind in data if "image/" not in kind)]
            if match := MACHINE_PATH.search(json.dumps(texts).replace("\\n", " ")):
                found.append((name, match[0]))
    assert not found


def test_every_cell_that_draws_has_alt_text(cells):
    def draws(cell):
        return any("image/" in kind for out in cell.outputs for kind in out.get("data", {}))

    assert not [name for name, cell in cells if draws(cell) and not cell.directives.get("fig-alt")]


def test_every_pitfall_that_the_package_names_has_a_page():
    pattern = r"""(?:\bsee\(\s*["']|\bpitfall=["']|\bpitfalls/)([\w-]+)"""
    slugs = {slug for text in modules(ROOT).values() for slug in re.findall(pattern, text)}
    assert slugs
    assert not sorted(slug for slug in slugs if not (NBS / f"pitfalls/{slug}.ipynb").exists())


def test_every_relative_link_leads_to_a_file(cells):
    found = {(name, to) for name, cell in cells if not cell.is_code for to in links(cell.text)}
    assert found
    assert not sorted((name, to) for name, to in found if not ((NBS / name).parent / to).exists())


def test_importing_minirl_loads_nothing_heavy():
    code = "import sys, minirl; print(*sys.modules); minirl.PPO; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "minirl" in loaded
    assert not {"matplotlib", "ray", "nbdev", "fastcore", "IPython"} & set(loaded)


def test_every_requirement_has_a_pin_within_its_range():
    settings = ConfigParser(default_section="")
    settings.read(ROOT / "settings.ini")
    lines = "\n".join([settings["DEFAULT"]["requirements"], *settings["extras"].values()])
    pinned = (ROOT / "requirements-dev.txt").read_text().lower()
    pins = dict(re.findall(r"^([\w-]+)\S*==(\S+)", pinned, re.MULTILINE))
    for wanted in map(Requirement, filter(None, lines.splitlines())):
        assert pins[wanted.name.lower()] in wanted.specifier, wanted


def test_the_site_has_a_page_for_every_notebook_and_no_other(pages):
    docs = ROOT / "docs"
    built = {path.relative_to(docs).with_suffix("").as_posix() for path in docs.rglob("*.html")}
    assert built == {"search", *(p.name for p in pages)}, "run `make docs`"


def test_every_page_that_the_site_lists_name_exists(pages):
    names = {page.name for page in pages}
    asked = tomllib.loads((NBS / "_site/words.toml").read_text("utf-8"))["asked"]
    assert not set(asked) - names
    pitfalls = {name for name in names if name.startswith("pitfalls/")} - {"pitfalls/index"}
    assert not pitfalls - set(asked), "give its symptoms in nbs/_site/words.toml"


def test_the_menu_has_no_private_page_and_the_contributors_page_links_to_each(pages):
    menu = navigation.menu(navigation.contents(pages), "index")
    private = {page.name for page in pages if page.is_private}
    assert {page.name for page in pages if f'"{page.url}"' not in menu} == private
    assert "reference/agent/base" in private and "reference/errors" not in private
    listing = str(notebooks.read(NBS / "contributing.ipynb"))
    assert not [name for name in private if f"({name}.ipynb)" not in listing]


def test_the_readme_is_the_front_page_and_its_links_lead_to_files():
    readme = (ROOT / "README.md").read_text("utf-8")
    index = notebooks.read(NBS / "index.ipynb")
    assert readme == markdown.readme(index, notebooks.repository()), "run `make docs`"
    targets = links(readme) + re.findall(r'<img src="([^"]+)"', readme)
    assert not [target for target in targets if not (ROOT / target).exists()]
