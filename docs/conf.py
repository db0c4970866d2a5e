"""The site: sphinx-build -W docs build/html"""

import re
from pathlib import Path

project = "pydcg"
html_theme = "furo"
html_title = "pydcg"
html_show_copyright = False
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
exclude_patterns = ["search.md"]  # Sphinx keeps that name for itself; sampler.md includes it
myst_heading_anchors = 3
default_role = "literal"
autodoc_default_options = {"members": True}
autodoc_typehints = "none"
napoleon_custom_sections = ["Source"]
napoleon_use_ivar = True

TOOLBOX = Path(__file__).parents[1] / "matlab/+pydcg"


def add_matlab_help(app, page, source):
    for file in sorted(TOOLBOX.glob("*.m")) if page == "toolbox" else ():
        comment = re.search(r"(^%.*\n)+", file.read_text("utf-8"), re.MULTILINE)[0]
        text = re.sub("^%", "   ", comment, flags=re.MULTILINE)
        source[0] += f"\n{file.stem}\n{'-' * len(file.stem)}\n\n.. code-block:: text\n\n{text}"


def relink(app, *arguments):
    source = arguments[-1]
    text = source[0].replace("](../README.md", "](index.md")
    source[0] = re.sub(r"search\.md(?=[#)])", "sampler.md", text)


def escape_patterns(app, what, name, member, options, lines):
    """The star of a file pattern, as in *.txt or phone/*:, would begin an emphasis."""
    lines[:] = [re.sub(r"\*(?=[.:])", r"\\*", line) for line in lines]


def skip_field_aliases(app, what, name, member, skip, options):
    return skip or (member.__doc__ or "").startswith("Alias for field")


def setup(app):
    app.connect("source-read", add_matlab_help)
    app.connect("source-read", relink)
    app.connect("include-read", relink)
    app.connect("autodoc-process-docstring", escape_patterns)
    app.connect("autodoc-skip-member", skip_field_aliases)
