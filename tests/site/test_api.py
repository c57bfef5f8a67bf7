"""The API reference has words for everything public, and takes them from beside the code."""

import ast
import contextlib
import functools
import inspect
import pkgutil
import pydoc
import re
from importlib import import_module

import pytest

import minirl
from minirl._agent.base import LiveEnvs
from minirl.settings import Settings, specs
from nbs._site import names, notebooks
from nbs._site.notebooks import NBS

MODULES = [m.name for m in pkgutil.walk_packages(minirl.__path__, "minirl.") if "._" not in m.name]
PUBLIC = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in map(import_module, ["minirl", *MODULES])
    for name in getattr(module, "__all__", [])
}
REFERENCE = notebooks.read(NBS / "reference/index.ipynb")


def is_ours(thing):
    is_defined = inspect.isclass(thing) or inspect.isfunction(thing)
    return is_defined and thing.__module__.startswith("minirl.")


def function_of(member):
    for wrapper, inside in (property, "fget"), (functools.cached_property, "func"):
        if isinstance(member, wrapper):
            return getattr(member, inside)
    return getattr(member, "__func__", member)


def members(cls):
    """Public methods and properties, but not those that only fill in a base class's."""
    for base in filter(is_ours, cls.__mro__):
        for name, member in vars(base).items():
            is_new = name == "forward" or not any(hasattr(b, name) for b in base.__mro__[1:])
            if name[0] != "_" and is_new and inspect.isfunction(function_of(member)):
                yield f"{base.__name__}.{name}", base.__module__, getattr(base, name)


def result_of(thing):
    return getattr(function_of(thing), "__annotations__", {}).get("return")


def surface():
    """What a user can reach, by the module and name under which it is defined."""
    found = {(x.__module__, x.__name__): x for x in PUBLIC.values() if is_ours(x)}
    results = [*map(result_of, found.values()), LiveEnvs]
    found |= {(x.__module__, x.__name__): x for x in results if is_ours(x)}
    classes = [x for x in found.values() if inspect.isclass(x)]
    return found | {(module, name): x for cls in classes for name, module, x in members(cls)}


SURFACE = surface()


def stored():
    outputs = (output["data"] for cell in REFERENCE.cells for output in cell.outputs)
    return "\n".join("".join(data.get("text/markdown", "")) for data in outputs)


def test_every_entry_argument_and_result_has_words():
    rows = re.findall(r"(?m)^- <span>(.*?)</span> <span>(.*)</span>$", stored())
    assert len(rows) > 600 and not [head for head, words in rows if not words]
    assert not re.findall(r"(?m)^<h[34] id=\"([\w.]+)\".*\n\n(?:- <span|<small|<h|None$)", stored())
    anchors = set(re.findall(r' id="([^"]+)"', stored()))
    for address, thing in PUBLIC.items():
        if inspect.isfunction(thing) and f'<h3 id="{address}"' in stored():
            assert {f"{address}.{x}" for x in inspect.signature(thing).parameters} <= anchors


def test_every_top_level_name_leads_to_a_section_that_teaches_it():
    entries = dict(re.findall(r'(?s)<h3 id="([\w.]+)"(.*?)(?=<h[34] |\Z)', stored()))
    for name in minirl.__all__:
        link = re.search(r"Taught in \[.*?\]\(([^#)]*)#?(.*?)\)", entries[f"minirl.{name}"])
        assert link, name
        page = notebooks.read(NBS / "reference" / link[1])
        sections = re.split(r"(?m)^## ", "\n".join(cell.text for cell in page.cells))
        named = [s for s in sections if s.replace(" ", "-").replace("`", "").startswith(link[2])]
        assert name.lower() in "".join(named).lower(), name


@pytest.mark.parametrize("name", ["PPO", "A2C", "PG"])
def test_a_setting_with_a_computed_default_says_what_it_starts_at(name):
    cls = getattr(minirl, name)
    agent = cls("CartPole-v1", seed=0)
    for setting, spec in specs(cls).items():
        value = getattr(agent, setting)
        if getattr(cls, setting) is None and type(value) in (int, float) and setting != "seed":
            assert re.search(rf"None: .*\b{value}\b", spec.help), f"{setting}={value}"


def test_a_docstring_is_the_one_in_the_source():
    for thing in map(function_of, SURFACE.values()):
        source = ast.parse(inspect.cleandoc("\n" + inspect.getsource(thing)))
        written = ast.get_docstring(source.body[0])
        assert written and inspect.getdoc(thing).split("\n\nSettings:")[0] == written, thing
    assert inspect.getdoc(minirl.Agent.envs).startswith("The live training envs")


@pytest.mark.parametrize("name", ["PPO", "A2C", "PG", "A3C"])
def test_help_gives_an_algorithms_settings_with_its_own_defaults(name):
    cls = getattr(minirl, name)
    text = " ".join(pydoc.render_doc(cls, renderer=pydoc.plaintext).replace("|", "").split())
    for setting, spec in specs(cls).items():
        assert f"{setting}={getattr(cls, setting)!r}: {spec.help}" in text


def test_the_reference_has_one_anchor_for_each_public_name_and_no_others():
    anchors = re.findall(r' id="([^"]+)"', stored())
    assert len(anchors) == len(set(anchors))
    assert set(re.findall(r'<(?:h3|span)[^>]* id="(minirl\.[^"]+)"', stored())) == set(PUBLIC)
    assert {f"minirl.PPO.{setting}" for setting in specs(minirl.PPO)} <= set(anchors)
    methods = [name for _, name in SURFACE if "." in name]
    assert len(re.findall("<h4 ", stored())) == len(methods) + len([*members(Settings)])


def test_the_stored_reference_says_what_the_code_says_now():
    def without_links(text):  # They follow the other pages, and the site's tests check them.
        return re.sub(r"(Used in|Taught in|Source:) .*", "", text)

    space, fresh = {}, []
    with contextlib.chdir(NBS / "reference"):
        for text in (cell.text for cell in REFERENCE.cells if cell.is_code):
            exec(re.sub(r"(?m)^describe\(", "shown = describe(", text), space)
            fresh += [space.pop("shown").data] if "shown" in space else []
    assert without_links(stored()).strip() == without_links("\n".join(fresh)), (
        "run `make refresh NB=nbs/reference/index.ipynb`"
    )


@pytest.mark.parametrize(
    ("span", "page", "anchor"),
    [
        ("PPO", "guides/own-env", "minirl.PPO"),
        ("minirl.ppo.PPO", "guides/own-env", "minirl.PPO"),
        ("minirl.load(path, env=env)", "guides/own-env", "minirl.load"),
        ("agent.learn(10_000)", "guides/own-env", "minirl.Agent.learn"),
        ("agent.history", "guides/own-env", "minirl.Agent.history"),
        ("learning_rate=3e-4", "guides/own-env", "minirl.PPO.learning_rate"),
        ("check_gae", "guides/own-env", "minirl.testing.check_gae"),
        ("minirl.testing", "guides/own-env", "minirl.testing"),
        ("gae", "course/12_loop", "minirl.advantages.gae"),  # That page imports it.
        ("gae", "course/10_advantages", None),  # That page defines it.
        ("step", "guides/own-env", None),  # There it is the env's.
        ("seed", "guides/own-env", None),
        ("PPO", "guides/migrating", None),  # There it may be another library's.
        ("minirl.PPO", "guides/migrating", "minirl.PPO"),
        ("minirl.no_such_name", "guides/own-env", None),
        ("a + b", "guides/own-env", None),
    ],
)
def test_a_code_span_leads_to_its_entry_only_where_it_is_our_name(span, page, anchor):
    assert names.link(span, page) == (anchor and f"reference/index.html#{anchor}")


def test_the_search_knows_every_public_name():
    known = names.entries()
    assert set(PUBLIC) | {address.rpartition(".")[2] for address in PUBLIC} <= set(known)
    assert known["compare"] == "reference/index.html#minirl.compare"
    assert known["learn"] == "reference/index.html#minirl.Agent.learn"
