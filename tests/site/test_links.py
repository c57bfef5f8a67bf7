"""A link to a section works in JupyterLab, and on the site."""

from urllib.parse import quote

import pytest

from nbs._site import links, notebooks
from nbs._site.notebooks import CODE_OR_LINK


def test_every_link_to_a_section_names_it_as_jupyter_does():
    """That is the heading with hyphens for its spaces. JupyterLab finds none that a URL escapes."""
    wrong = []
    for page in map(notebooks.read, notebooks.paths()):
        shown = [out.get("data", {}) for cell in page.cells for out in cell.outputs]
        texts = ["".join(data.get("text/markdown", "")) for data in shown]
        texts += [page.summary, *(cell.text for cell in page.cells if not cell.is_code)]
        for target in (link["target"] for text in texts for link in CODE_OR_LINK.finditer(text)):
            if target and "#" in target and "://" not in target:
                path, anchor = links.destination(target, page.name)
                is_entry = path == "reference/index.ipynb" and any(
                    [anchor.startswith("minirl."), *(f'id="{anchor}"' in text for text in texts)]
                )
                is_section = anchor in links.sections(path.removesuffix(".ipynb"))
                if not (is_entry or is_section) or quote(anchor, "',:?") != anchor:
                    wrong.append(f"{page.name}: {target}")
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize(
    ("written", "on_site"),
    [
        ("../guides/metrics.ipynb#Is-it-learning?", "../guides/metrics.html#is-it-learning"),
        ("../guides/metrics.ipynb", "../guides/metrics.html"),
        ("#The-course's-modules", "#the-courses-modules"),
        ("#Evaluation", "#Evaluation"),  # an entry, not a section
        ("index.ipynb#minirl.PPO", "index.html#minirl.PPO"),
    ],
)
def test_the_site_has_its_own_name_for_a_section(written, on_site):
    assert links.on_site(written, "reference/index") == on_site
