"""Build docs/ and README.md from the notebooks' stored outputs. No notebook is run."""

import argparse
import base64
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from nbs._site import downloads, finishing, markdown, navigation, notebooks, search, students
from nbs._site.notebooks import NBS, ROOT, Notebook

_QUARTO = "quarto=1.9.38"


def _quarto() -> list[str]:
    """The command that runs Quarto, fetched from conda-forge if it is not on PATH."""
    if shutil.which("quarto"):
        return ["quarto"]
    conda = next(filter(shutil.which, ["micromamba", "mamba", "conda"]), None)
    if conda is None:
        sys.exit(
            "The site needs Quarto. Install it (https://quarto.org/docs/get-started/), "
            "or install micromamba and this command will fetch Quarto from conda-forge."
        )
    prefix = Path(os.environ.get("QUARTO_ENV", ROOT / ".quarto-env"))
    if not (prefix / "bin/quarto").exists():
        channel = ["--override-channels", "-c", "conda-forge"]
        subprocess.run([conda, "create", "-qy", "-p", prefix, *channel, _QUARTO], check=True)
    return [conda, "run", "-p", str(prefix), "quarto"]


def _stage(pages: list[Notebook], stage: Path, repository: str) -> None:
    """Write a Quarto project. Quarto takes along those other files that a page refers to."""
    shutil.copytree(NBS, stage, ignore=shutil.ignore_patterns("*.ipynb", ".*", "__pycache__"))
    for page in pages:
        (stage / f"{page.name}.qmd").write_text(markdown.page(page, repository), "utf-8")
        for content, file in markdown.figures(page).items():
            (stage / file).write_bytes(base64.b64decode(content))
    (stage / "search.qmd").write_text(search.PAGE, "utf-8")


def _finish(pages: list[Notebook], site: Path, repository: str) -> None:
    """Add to Quarto's pages the menu, the search and the downloads."""
    contents, sections = navigation.contents(pages), []
    actions = {page.name: downloads.actions(page, repository) for page in pages}
    for name in [*actions, "search"]:
        path = site / f"{name}.html"
        finished = finishing.finish(path.read_text("utf-8"), name, contents, actions.get(name, ""))
        search.anchor_settings(finished, f"{name}.html")
        if name == "search":
            search.add_symptoms(finished, site)
        path.write_text(str(finished), "utf-8")
        if name != "search":
            sections += list(search.sections(finished, f"{name}.html"))
    search.write(sections, site)
    (site / "search.json").unlink(missing_ok=True)  # Quarto writes its own index regardless.
    shutil.copy(NBS / "_site/page.js", site)
    for page in filter(downloads.is_offered, pages):
        text = downloads.notebook(page, repository)
        (site / f"{page.name}.ipynb").write_text(text, "utf-8")
        (site / f"{page.name}.ipynb.js").write_text(f"save({text});\n", "utf-8")  # for page.js
    students.write(pages, site, repository)
    (site / ".nojekyll").touch()


def build(pages: list[Notebook], out: Path, repository: str) -> None:
    """Render the pages into `out`, which is replaced only once they have all rendered."""
    if out.exists() and any(out.iterdir()) and not (out / "site_libs").exists():
        sys.exit(f"Expected {out} to be empty or an earlier build, since it would be replaced.")
    with tempfile.TemporaryDirectory() as folder:
        stage = Path(folder, "site")
        _stage(pages, stage, repository)
        if subprocess.run([*_quarto(), "render"], cwd=stage).returncode:
            sys.exit(f"Quarto failed, and {out} is as it was.")
        _finish(pages, stage / "_out", repository)
        shutil.rmtree(out, ignore_errors=True)
        shutil.copytree(stage / "_out", out)


def main() -> None:
    """The command line."""
    parser = argparse.ArgumentParser(prog="python -m nbs._site", description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, help="build only these (needs --out)")
    parser.add_argument("--out", type=Path, help="build here; leave docs/ and README.md alone")
    args = parser.parse_args()
    if args.notebooks and not args.out:
        parser.error("a partial build would replace docs/: give it a folder with --out")
    pages = [notebooks.read(path) for path in args.notebooks or notebooks.paths()]
    repository = notebooks.repository()
    build(pages, args.out or ROOT / "docs", repository)
    if not args.out:
        index = notebooks.read(NBS / "index.ipynb")
        (ROOT / "README.md").write_text(markdown.readme(index, repository), "utf-8")


if __name__ == "__main__":
    main()
