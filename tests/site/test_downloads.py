"""The notebooks that the site offers, and what the project's address turns on."""

import json
import re
import sys

import nbformat
import pytest

from nbs._site import downloads, markdown, notebooks
from nbs._site.notebooks import CODE_OR_LINK, NBS, ROOT, Cell, Notebook

ADDRESS = "https://github.com/OWNER/NAME"  # a placeholder, which no test requests
# What the `notebooks` extra brings, and for the rest the package that a page must ask for.
INSTALLED = {
    *"minirl torch gymnasium numpy cloudpickle matplotlib PIL scipy tqdm".split(),
    *"IPython ipywidgets pygame pytest".split(),
    *sys.stdlib_module_names,
}


@pytest.fixture(scope="module")
def offered():
    return list(filter(downloads.is_offered, map(notebooks.read, notebooks.paths())))


def sources(text, kind):
    return "\n".join(c["source"] for c in json.loads(text)["cells"] if c["cell_type"] == kind)


def test_every_page_with_an_exercise_or_a_pitfall_is_offered(offered):
    wanted = [NBS / "quick_start.ipynb", *NBS.glob("*/[0-9]*.ipynb"), *NBS.glob("pitfalls/*.ipynb")]
    missing = set(map(notebooks.name_of, wanted)) - {page.name for page in offered}
    assert missing == {"pitfalls/index"}


def test_each_download_has_a_name_of_its_own(offered):
    names = {re.search(r' download="(.+?)"', downloads.actions(page, ""))[1] for page in offered}
    assert len(names) == len(offered)


def test_a_page_shows_no_verdict_and_says_once_how_to_do_its_exercises(offered):
    for page in offered:
        text = markdown.page(page)
        assert not re.search(r"```text\nNot (started|yet)\.", text), page.name
        assert text.count("To do the exercises") == bool(page.checks), page.name


@pytest.mark.parametrize("address", ["", ADDRESS])
def test_a_download_has_all_the_code_no_outputs_and_no_dead_link(offered, address):
    for page in offered:
        text = downloads.notebook(page, address)
        nbformat.validate(whole := json.loads(text))
        assert not any(cell.get("outputs") for cell in whole["cells"])
        code, prose = sources(text, "code"), sources(text, "markdown")
        assert all(cell.text in code for cell in page.cells if cell.is_code)
        targets = [link["target"] for link in CODE_OR_LINK.finditer(prose) if link["target"]]
        assert not list(filter(notebooks.is_relative, targets)), page.name
        for path in re.findall(rf"{ADDRESS}/blob/main/([^#)]+)", prose):
            assert (ROOT / path).exists(), page.name


def test_a_download_needs_no_checkout_and_no_package_that_it_does_not_name(offered):
    lacking = []
    for page in offered:
        code = sources(downloads.notebook(page, ""), "code")
        asked = {re.split(r"\[", p)[0] for each in downloads.needs(page).values() for p in each}
        imports = re.findall(
            r"(?m)^ *(?:import (\w+)[\w.]*(?: as \w+)?(?:  #.*)?$|from (\w+)\S* import)", code
        )
        modules = {plain or source for plain, source in imports} - INSTALLED
        lacking += [(page.name, m) for m in modules if m.replace("_", "-") not in asked]
        unguarded = "\n".join(c.text for c in page.cells if c.is_code and ".exists()" not in c.text)
        lacking += [(page.name, path) for path in re.findall(r"""["']\.\./[^"'\n]*""", unguarded)]
    assert not lacking


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ('PPO("CartPole-v1")', ""),
        ('PPO("Hopper-v5")', 'This page also needs MuJoCo: `pip install "gymnasium[mujoco]"`.'),
        (
            'import stable_baselines3\nPPO("CartPole-v1", workers=2)',
            "This page also needs Ray and Stable-Baselines3: "
            '`pip install "ray[tune]" stable-baselines3`.',
        ),
    ],
)
def test_a_page_says_at_its_top_what_more_it_needs(code, words):
    page = Notebook("guides/x", "Title", "Summary.", [Cell(True, code, {}, [])])
    assert downloads.notice(page) == words
    assert words in markdown.page(page).partition(code)[0]
    assert words in json.loads(downloads.notebook(page, ""))["cells"][0]["source"]


@pytest.mark.parametrize("address", ["", ADDRESS])
def test_the_address_turns_on_the_clone_line_colab_and_editing(address):
    index = notebooks.read(NBS / "index.ipynb")
    hunt = notebooks.read(NBS / "hunts/04_never_hops.ipynb")
    colab = "https://colab.research.google.com/github/OWNER/NAME"
    for text, words in [
        (markdown.readme(index, address), f"```sh\ngit clone {ADDRESS} && cd NAME\nmake demo"),
        (markdown.page(index, address), f"```sh\ngit clone {ADDRESS} && cd NAME\nmake demo"),
        (downloads.actions(hunt, address), f"{colab}/blob/main/docs/hunts/04_never_hops.ipynb"),
        (downloads.actions(index, address), f"{ADDRESS}/edit/main/nbs/index.ipynb"),
        (
            sources(downloads.notebook(hunt, address), "code"),
            f'%pip install --quiet "minirl[notebooks] @ git+{ADDRESS}" "gymnasium[mujoco]"',
        ),
    ]:
        assert words in text if address else not re.search("git clone|(?i:colab)|/edit/|%pip", text)


@pytest.mark.parametrize(
    ("written", "read"),
    [("", ""), (ADDRESS, ADDRESS), (f"{ADDRESS}.git", ADDRESS), ("OWNER/NAME", None)],
)
def test_the_address_is_read_from_the_settings(tmp_path, written, read):
    (path := tmp_path / "settings.ini").write_text(f"[site]\nrepository = {written}\n")
    if read is None:
        with pytest.raises(ValueError, match="but it is 'OWNER/NAME'"):
            notebooks.repository(path)
    else:
        assert notebooks.repository(path) == read
