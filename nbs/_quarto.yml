# `make docs` copies this beside the pages that nbs/_site/ makes from the notebooks.
project:
  type: website
  output-dir: _out
  resources: [_site/fonts/OFL.txt, _site/menu.js, _site/theme.js]

lang: en-GB

website:
  title: minirl
  # Quarto's search needs a server. Ours (_site/ranking.js) works from file:// too.
  search: false
  favicon: _site/favicon.svg
  # _site/navigation.py fills the sidebar.
  sidebar:
    style: docked
    contents: [search.qmd]

format:
  html:
    # Read Markdown as Jupyter does.
    from: markdown+lists_without_preceding_blankline+autolink_bare_uris-citations
    theme: [default, _site/theme.scss]
    css: _site/fonts/math.css
    highlight-style: a11y
    html-math-method: mathml
    toc: true
    toc-depth: 2
    tbl-colwidths: false
    # No page has any of these, and each would add a script to every page.
    citations-hover: false
    crossrefs-hover: false
    footnotes-hover: false
    code-annotations: false
