"""Finishes what Quarto rendered: the menu, links for names, and what a keyboard or phone needs."""

import copy
import re

from bs4 import BeautifulSoup, Tag

from nbs._site import formulas, names, navigation
from nbs._site.navigation import Entries, href

SEARCH_BOX = """<form class="search-box" role="search" aria-label="{label}" action="{action}">
<input type="search" name="q" aria-label="Search" placeholder="Search, or paste an error">
</form>"""
_MENU_BUTTON = """<button type="button" class="quarto-btn-toggle btn" aria-controls="quarto-sidebar"
aria-expanded="false">☰ Menu</button>"""
_THEME_SWITCH = """<button type="button" class="theme-switch" role="switch"
aria-checked="false">Dark theme</button>"""
# Pandoc gives each line of code an address. Nothing uses them, and they are a sixth of the site.
_LINE_ANCHOR = re.compile(r'<span id="cb\d+-\d+"><a href="#cb[^>]*></a>')


def _parse(text: str) -> BeautifulSoup:
    return BeautifulSoup(text, "html.parser")


def _one(page: Tag, selector: str) -> Tag:
    if (found := page.select_one(selector)) is None:
        raise ValueError(f"Expected {selector} in Quarto's page. Is it another version of Quarto?")
    return found


def _replace_inside(tag: Tag, text: str) -> None:
    tag.clear()
    tag.append(_parse(text))


def _add_navigation(page: Tag, name: str, contents: Entries) -> None:
    home, search = href("index.html", name), href("search.html", name)
    brand = f'<a class="brand" href="{home}">minirl</a>'
    sidebar = _one(page, "#quarto-sidebar")
    sidebar["aria-label"] = "Contents"
    box = SEARCH_BOX.format(label="From the menu", action=search)
    top = f'<div class="menu-top">{brand}{_THEME_SWITCH}</div>'
    _replace_inside(sidebar, top + box + navigation.menu(contents, name))
    _one(page, "#quarto-sidebar-glass").attrs = {"id": "quarto-sidebar-glass"}  # menu.js has it

    bar = _one(page, ".quarto-secondary-nav")
    bar["aria-label"] = "Top bar"
    _replace_inside(_one(bar, "div"), f'{_MENU_BUTTON}{brand}<a href="{search}">Search</a>')

    header = _one(page, "#title-block-header")
    if trail := navigation.trail(contents, name):
        header.insert(0, _parse(f'<p class="trail">{" › ".join(trail)}</p>'))
    _one(page, "main").append(_parse(navigation.neighbours(contents, name)))
    _one(page, "body").insert(
        0, _parse('<a class="skip" href="#quarto-document-content">Skip to the text</a>')
    )


def _fold_contents(page: Tag) -> None:
    """A narrow screen has no margin, so "On this page" is also folded under the title."""
    if headings := page.select_one("#TOC > ul"):
        del headings["class"]
        _one(page, "#TOC")["aria-labelledby"] = "toc-title"
        again = copy.copy(headings)
        for link in again.select("a"):
            link.attrs = {"href": link["href"]}
        folded = f'<details class="on-this-page"><summary>On this page</summary>{again}</details>'
        _one(page, "#title-block-header").insert_after(_parse(folded))


def _unmark_contents(page: Tag) -> None:
    """Quarto marks the first section. From file://, its script cannot load to move the mark."""
    for link in page.select("#TOC a.active"):
        link["class"] = "nav-link"


def _link_names(page: BeautifulSoup, name: str) -> None:
    for code in _one(page, "main").find_all("code"):
        is_free = not code.find_parent(["pre", "a", "summary", "h1", "h2", "h3", "h4"])
        if is_free and (target := names.link(code.get_text(), name)):
            code.wrap(page.new_tag("a", attrs={"class": "name", "href": href(target, name)}))


def finish(text: str, name: str, contents: Entries, actions: str) -> BeautifulSoup:
    """The page named `name`, as Quarto wrote it in `text`, made ready to publish."""
    page = _parse(_LINE_ANCHOR.sub("<span>", text))
    _add_navigation(page, name, contents)
    _one(page, "#title-block-header").append(_parse(actions))
    _fold_contents(page)
    _unmark_contents(page)
    _link_names(page, name)
    formulas.space_words(page)
    for empty in page.select("th:empty"):  # A screen reader would announce a blank heading.
        empty.name = "td"
    for when, script in ("", "_site/theme.js"), ("defer", "_site/menu.js"), ("defer", "page.js"):
        _one(page, "head").append(_parse(f'<script {when} src="{href(script, name)}"></script>'))
    return page
