"""The sidebar lists titles. Sphinx would copy every heading of the book for each page, and then drop them."""

from functools import cache
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx


def setup(app: Sphinx) -> dict[str, Any]:
    @cache
    def titles() -> dict[str, nodes.bullet_list]:
        return {page: _without_headings(contents) for page, contents in app.env.tocs.items()}

    def list_titles(app: Sphinx, page: str, _: str, context: dict[str, Any], __: Any) -> None:
        toctree = context["toctree"]

        def of_titles(**options: Any) -> str:
            whole, app.env.tocs = app.env.tocs, titles()
            try:
                return toctree(**options)
            finally:
                app.env.tocs = whole

        context["toctree"] = of_titles

    app.connect("html-page-context", list_titles, priority=100)  # before the theme renders its sidebar
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _without_headings(contents: nodes.bullet_list) -> nodes.bullet_list:
    """A page's table of contents with only its title, and the pages under it."""
    contents = contents.deepcopy()
    for title in contents.children:
        if isinstance(title, nodes.list_item) and not any(title.findall(addnodes.toctree)):
            del title[1:]
    return contents
