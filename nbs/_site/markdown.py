"""Writes a notebook, with its stored outputs, as a Quarto page or as the README."""

import base64
import html
import io
import json
import posixpath
import re
from collections.abc import Callable, Iterator
from functools import partial

from PIL import Image

from nbs._site import downloads, links
from nbs._site.notebooks import CODE_OR_LINK, Cell, Notebook, is_relative

_PIXELS_PER_INCH = 100
_ANSI = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_IMPORTS = re.compile(r"((import|from) [^(\n]+(\([^)]*\))?(\n+|$))+")
_PLOT_REPR = re.compile(r"\[?<(matplotlib\.|Axes|_StyledAxes|Figure)|Text\(")
_HOW_TO_EXERCISE = (
    "Code does not run on this page. To do the exercises, `{link}`{{=html}} and run it in Jupyter. "
    "Write each answer in its cell, run that cell, and then run its check."
)


def _outputs(cell: Cell) -> list[tuple[str, str]]:
    """The outputs worth showing, each in its richest form, as (MIME type, content)."""
    found = []
    for output in cell.outputs if cell.directives.get("output") != "false" else []:
        data = output.get("data") or {"text/plain": output.get("text", "")}
        kinds = ("image/png", "image/gif", "text/markdown", "text/html", "text/plain")
        kind = next((kind for kind in kinds if kind in data), None)
        if kind and (content := "".join(data[kind]).rstrip()) and not _PLOT_REPR.match(content):
            is_markdown = kind == "text/plain" and cell.directives.get("output") == "asis"
            found.append(("text/markdown" if is_markdown else kind, content))
    return list(dict.fromkeys(found))  # A cell that ends with a figure stores it twice.


def _shown(notebook: Notebook) -> Iterator[Cell]:
    for cell in notebook.cells:
        hidden = cell.directives.keys() & {"hide", "export", "exporti"}
        if cell.text and not hidden and cell.directives.get("include") != "false":
            yield cell


def _shows_code(cell: Cell) -> bool:
    return cell.directives.get("echo") != "false" and "hide_input" not in cell.directives


def figures(notebook: Notebook) -> dict[str, str]:
    """For each picture, in base64, its file's path within the site."""
    found = [out for cell in _shown(notebook) for out in _outputs(cell) if "image/" in out[0]]
    return {
        content: f"{notebook.name}-{n}.{kind.removeprefix('image/')}"
        for n, (kind, content) in enumerate(found, 1)
    }


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def _image(cell: Cell, content: str, source: str) -> str:
    image = Image.open(io.BytesIO(base64.b64decode(content)))
    scale = _PIXELS_PER_INCH / image.info.get("dpi", [_PIXELS_PER_INCH])[0]
    alt = html.escape(cell.directives.get("fig-alt", ""))
    return f'<img src="{source}" alt="{alt}" width="{round(image.width * scale)}">'


def _relink(text: str, change: Callable[[str], str]) -> str:
    def replace(match: re.Match[str]) -> str:
        target = match["target"]
        is_ours = target and (is_relative(target) or target.startswith("#"))
        return f"]({change(target)})" if is_ours else match[0]

    return CODE_OR_LINK.sub(replace, text)


def _output(cell: Cell, kind: str, content: str, files: dict[str, str]) -> str:
    if kind.startswith("image/"):
        return _image(cell, content, files[content])
    if kind == "text/plain":  # Of a line that was drawn over, keep what was drawn last.
        return _fenced(re.sub(r"[^\n]*\r(?!\n)", "", _ANSI.sub("", content)), "text")
    return content


def _code(cell: Cell, module: str) -> str:
    label = module if "exports" in cell.directives else ""
    if "slow" in cell.directives:
        label = "slow cell, with stored output"
    kind = ".exported" if "exports" in cell.directives else ""
    code = f'::: {{.source {kind} data-note="{label}"}}\n{_fenced(cell.text, "python")}\n:::'
    is_imports = cell.text.count("\n") > 2 and _IMPORTS.fullmatch(cell.text)
    if cell.directives.get("code-fold", "true" if is_imports else "false") != "true":
        return code
    summary = html.escape(cell.directives.get("code-summary", "Imports" if is_imports else "Code"))
    return f"<details><summary>{summary}</summary>\n\n{code}\n\n</details>"


def _page_outputs(cell: Cell, files: dict[str, str]) -> Iterator[str]:
    for kind, content in _outputs(cell):
        text = _output(cell, kind, content, files)
        is_html = kind not in ("text/plain", "text/markdown")
        aligned = ".aligned" if re.search(r"\S  +\S", text) else ""  # Columns must not wrap.
        yield f"::: {{.output {aligned}}}\n{_fenced(text, '{=html}') if is_html else text}\n:::"
    if caption := cell.directives.get("fig-cap"):
        yield f"::: {{.figure-caption}}\n{caption}\n:::"


def _prose(cell: Cell, notebook: Notebook) -> str:
    note = _HOW_TO_EXERCISE.format(link=downloads.link(notebook, "download the notebook"))
    return re.sub(r"(?m)^## Exercises$", rf"\g<0>\n\n::: {{.needs}}\n{note}\n:::\n", cell.text)


def _with_clone(front_page: str, repository: str) -> str:
    """The front page's first commands begin with the clone, once there is an address."""
    clone = f"git clone {repository} && cd {posixpath.basename(repository)}\n"
    return front_page.replace("```sh\n", f"```sh\n{clone}", 1) if repository else front_page


def page(notebook: Notebook, repository: str = "") -> str:
    """The notebook as a Quarto page, which expects its `figures` beside it."""
    files = {content: posixpath.basename(file) for content, file in figures(notebook).items()}
    module = ""
    for cell in notebook.cells:
        if name := cell.directives.get("default_exp"):
            module = f"minirl/{name.replace('.', '/')}.py"
    on_site = partial(links.on_site, here=notebook.name)
    summary = _relink(notebook.summary, on_site)
    head = json.dumps({"title": notebook.heading, "subtitle": summary}, ensure_ascii=False)
    blocks = []
    if downloads.is_offered(notebook) and (notice := downloads.notice(notebook)):
        blocks.append(f"::: {{.needs}}\n{notice}\n:::")
    checks = notebook.checks.values()
    for cell in _shown(notebook):
        if _shows_code(cell):
            blocks.append(_code(cell, module) if cell.is_code else _prose(cell, notebook))
        if cell.text not in checks:  # A check's stored verdict is on an answer not yet written.
            blocks += _page_outputs(cell, files)
        if notebook.name.startswith("pitfalls/") and "Damage: " in str(_outputs(cell)):
            link = "[How to read the damage line](index.ipynb#what-they-cost)"
            blocks.append(f"::: {{.figure-caption}}\n{link}\n:::")
    body = _relink("\n\n".join(blocks), on_site)
    if notebook.name == "index":
        body = _with_clone(body, repository)
    return f"---\n{head}\n---\n\n{body}\n"


def readme(index: Notebook, repository: str) -> str:
    """The front page for the repository's root: links lead into nbs/, pictures into docs/."""
    files = {content: f"docs/{file}" for content, file in figures(index).items()}
    blocks = [f"# {index.title}", f"> {index.summary}"]
    for cell in _shown(index):
        if _shows_code(cell):
            blocks.append(_fenced(cell.text, "python") if cell.is_code else cell.text)
        blocks += [_output(cell, kind, content, files) for kind, content in _outputs(cell)]

    def from_root(to: str) -> str:  # GitHub names a README's sections as the site does.
        return links.on_site(to, index.name) if to[0] == "#" else posixpath.normpath(f"nbs/{to}")

    body = _relink("\n\n".join(blocks), from_root)
    return (
        f"<!-- Made from nbs/index.ipynb by `make docs`. -->\n\n{_with_clone(body, repository)}\n"
    )
