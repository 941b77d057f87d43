"""The book's Sphinx extension, for `boosting build` and stock `jupyter-book build` alike."""

import os
import re
import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

from boosting_course.browser.building.pages import mode
from boosting_course.browser.building.sphinx_pages import site_root
from boosting_course.browser.building.strings import search_strings, site_strings
from boosting_course.browser.building.vendor import BROWSER, fetch_scripts
from boosting_course.course_files.contents import chapters, pages
from boosting_course.course_files.wheel import wheel
from boosting_course.display.outputs import SITE_BUILD_VARIABLE, STYLESHEET
from boosting_course.language import tr, use_language
from boosting_course.paths import WHEEL_NAME

HERE = Path(__file__).parent
EDITIONS = {"en": ("en", "English"), "pt": ("pt-BR", "Português")}
LISTS = {"book/glossary": "course-terms", "book/exercises": "course-exercises"}
INLINE_FORMULA = r'<span class="math notranslate nohighlight">[^<]*</span>'
PUNCTUATED_FORMULA = re.compile(rf"\({INLINE_FORMULA}[.,;:?!)]*|{INLINE_FORMULA}[.,;:?!)]+")


def setup(app: Sphinx) -> dict[str, Any]:
    os.environ[SITE_BUILD_VARIABLE] = "1"  # for the kernels that `jupyter-book build` starts
    app.add_config_value("course_editions", ["en"], "html")
    app.add_config_value("course_cache", "", "html")
    app.setup_extension("boosting_course.browser.building.sphinx_pages")
    for name in ("anchors", "manual", "search", "sidebar", "solution_links", "theme_words"):
        app.setup_extension(f"boosting_course.site.{name}")
    app.add_css_file("outputs.css")
    app.add_css_file("vendor/course/site.css")
    app.add_js_file("vendor/course/site.js")  # not deferred, so that an explorer shows as the parser meets it
    app.connect("config-inited", _configure, priority=100)
    app.connect("builder-inited", _move_notebook_outputs, priority=900)
    app.connect("builder-inited", _copy_scripts)
    app.connect("doctree-read", _explain_english_reference)
    app.connect("doctree-read", _name_lists)
    app.connect("html-page-context", _add_language_switch)
    app.connect("html-page-context", _offer_wheel, priority=800)  # after the theme has made its menus
    app.connect("html-page-context", _mend_body)
    app.connect("html-page-context", _drop_thebe, priority=900)
    app.connect("build-finished", _write_wheel)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _configure(app: Sphinx, config: Config) -> None:
    use_language(_language(config))
    config.html_static_path = [*config.html_static_path, str(STYLESHEET), str(HERE / "static")]
    config.templates_path = [*config.templates_path, str(HERE / "templates")]
    config.html_context.update(
        default_mode="auto", site_strings=site_strings(), search_strings=search_strings()
    )
    # An exercise that needs JupyterLab leaves no trace in the browser, so it could never be done.
    exercises = [name for name in pages() if name.startswith("exercises/") and mode(name)]
    config.html_context["tracked"] = [name.rpartition(".")[0] for name in (*chapters(), *exercises)]
    config.html_favicon = str(BROWSER / "styles/favicon.svg")
    config.mathjax_path = "vendor/mathjax/es5/tex-chtml-full.js"
    config.mathjax3_config = {
        # Its menu loads parts that the site lacks, and makes a tab stop of every formula.
        "options": {"enableMenu": False, "renderActions": {"addMenu": []}},
        "tex": {"macros": {"sin": r"\operatorname{sen}"} if _language(config) == "pt" else {}},
    }
    config.nb_code_prompt_show = tr("Show the code")
    config.nb_code_prompt_hide = tr("Hide the code")
    has_repository = bool(config.html_theme_options.get("repository_url"))
    config.html_theme_options.update(
        navbar_persistent=[],  # or else the phone menu is dead and the search box doubled
        article_header_end=["language-switch.html", "article-header-buttons.html"],
        search_bar_text=tr("Search the book"),
        back_to_top_button=False,  # it floats over whatever is there, sliders too
        use_fullscreen_button=False,
        use_repository_button=has_repository,
        use_issues_button=has_repository,
        launch_buttons={},
    )


def _language(config: Config) -> str:
    return config.language[:2]


def _move_notebook_outputs(app: Sphinx) -> None:
    """MyST-NB writes them beside the edition's folder: outside `--out`, or else inside the published site."""
    if app.config.course_cache:
        environment: Any = app.env
        folder = Path(app.doctreedir, "outputs")
        environment.mystnb_config = environment.mystnb_config.copy(output_folder=str(folder))


def _explain_english_reference(app: Sphinx, document: nodes.document) -> None:
    if app.env.docname == "book/api" and _language(app.config) != "en":
        text = tr(
            "This page is in English because it is made from the code's own documentation, the same text "
            "that help() shows in Python. The glossary gives each term in both languages."
        )
        title = next(document.findall(nodes.title))
        title.parent.insert(
            title.parent.index(title) + 1, nodes.paragraph("", text, classes=["course-notice"])
        )


def _name_lists(app: Sphinx, document: nodes.document) -> None:
    """These tables are too wide for a phone, where the style sheet folds their rows."""
    if app.env.docname in LISTS:
        for table in document.findall(nodes.table):
            table["classes"].append(LISTS[app.env.docname])


def _add_language_switch(app: Sphinx, page: str, _: str, context: dict[str, Any], __: Any) -> None:
    editions, root = app.config.course_editions, site_root(app, page)
    context["other_editions"] = [
        (f"{root}{'' if other == editions[0] else other + '/'}{page}.html", *EDITIONS[other])
        for other in editions
        if other != _language(app.config) and len(editions) > 1
    ]


def _offer_wheel(app: Sphinx, page: str, _: str, context: dict[str, Any], __: Any) -> None:
    for menu in context.get("header_buttons", []):
        if menu.get("label") == "download-buttons":
            link = {
                "type": "link",
                "url": site_root(app, page) + WHEEL_NAME,
                "text": ".whl",
                "icon": "fas fa-cube",
            }
            tooltip = tr("Download the course's Python package")
            menu["buttons"].append(link | {"tooltip": tooltip, "label": "download-wheel-button"})


def _mend_body(app: Sphinx, page: str, _: str, context: dict[str, Any], __: Any) -> None:
    if "body" in context:
        # A screen reader should say a folded cell's visible prompt, not MyST-NB's fixed English label.
        body = context["body"].replace(' aria-label="Toggle hidden content"', "")
        # A browser would break the line between a formula and the comma after it.
        context["body"] = PUNCTUATED_FORMULA.sub(r'<span class="punctuated">\g<0></span>', body)


def _drop_thebe(app: Sphinx, page: str, _: str, context: dict[str, Any], __: Any) -> None:
    """Jupyter Book adds thebe's scripts twice, and they throw. The book has no use for them."""
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if "thebe" not in f"{script.filename}{script.attributes}".lower()
    ]


def _copy_scripts(app: Sphinx) -> None:
    """Before the pages are written, which name each script with its checksum."""
    if app.builder.format == "html":
        cache = Path(app.config.course_cache or app.doctreedir) / "vendor"
        fetch_scripts(cache)
        shutil.copytree(cache, app.outdir / "_static" / "vendor", dirs_exist_ok=True)


def _write_wheel(app: Sphinx, error: Exception | None) -> None:
    """For stock `jupyter-book build`. `boosting build` writes it once for both editions."""
    if error is None and app.builder.format == "html" and not app.config.course_cache:
        (app.outdir / WHEEL_NAME).write_bytes(wheel())
