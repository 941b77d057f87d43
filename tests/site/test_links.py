import re
from functools import cache
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from page_checks import PAGES

from boosting_course.course_files.contents import read_yaml

HIGHLIGHTED_TOKEN = re.compile(r'<span class="\w{1,3}">([^<]*)</span>')  # most of a page's elements


@cache
def parse(path):
    return BeautifulSoup(HIGHLIGHTED_TOKEN.sub(r"\1", path.read_text("utf-8")), "html.parser")


@cache
def anchors(path):
    return {element["id"] for element in parse(path).find_all(id=True)}


@pytest.mark.parametrize("edition", ["", "pt"])
def test_every_link_leads_to_a_file_and_an_anchor_in_the_site(site, edition):
    broken = []
    for name in PAGES:
        path = site / edition / name
        for element in parse(path).find_all(["a", "link", "script", "img"]):
            link = urlsplit(element.get("href") or element.get("src", ""))
            if link.scheme:
                assert element.name == "a" or link.scheme == "data"
                continue
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            inside = target.is_file() and target.is_relative_to(site)
            if not inside or (link.fragment and unquote(link.fragment) not in anchors(target)):
                broken.append((name, link.geturl()))
    assert broken == []


@pytest.mark.parametrize(("edition", "other"), [("", "pt"), ("pt", "")])
def test_the_language_switch_leads_to_the_same_page(site, edition, other):
    for name in PAGES:
        path = site / edition / name
        (switch,) = parse(path).find_all("a", class_="language-switch")
        assert (path.parent / switch["href"]).resolve() == site / other / name


def test_the_download_is_a_portuguese_notebook_without_images(site):
    path = site / "pt/book/07_regression_by_hand.html"
    text = (path.parent / parse(path).select_one("a.btn-download-source-button")["href"]).read_text("utf-8")
    advice, opening, *_ = nbformat.reads(text, 4).cells
    assert "JupyterLab" in advice.source and "Regressão" in opening.source
    assert "image/png" not in text


def test_no_link_needs_the_repository_until_its_address_is_set(site):
    buttons = parse(site / "index.html").select("a.btn-source-repository-button")
    assert bool(buttons) == bool(read_yaml("_config.yml")["repository"]["url"])


@pytest.mark.parametrize("name", ["book/07_regression_by_hand.html", "search.html"])
def test_the_theme_leaves_no_english_around_a_portuguese_page(site, name):
    def words(path):
        page = BeautifulSoup(path.read_text("utf-8"), "html.parser")
        for element in page.select("script, style, article section, .bd-sidenav"):
            element.decompose()
        labels = (
            e.get(key, "") for e in page.find_all(True) for key in ("title", "aria-label", "placeholder")
        )
        return {text for text in (*page.stripped_strings, *labels) if re.search("[a-z]{3}", text)}

    same_in_both = {"boosting serve", ".ipynb", ".pdf", ".whl", "Ctrl", "II. Boosting", "© Copyright 2026."}
    assert words(site / name) & words(site / "pt" / name) <= same_in_both


@pytest.mark.parametrize("edition", ["", "pt"])
def test_an_exercise_and_its_solution_link_to_each_other_and_only_one_speaks_of_dots(site, edition):
    for name in (name.removeprefix("solutions/") for name in PAGES if name.startswith("solutions/")):
        exercise, solution = (parse(site / edition / folder / name) for folder in ("exercises", "solutions"))
        assert exercise.select_one(".course-counterpart a")["href"] == f"../solutions/{name}"
        assert solution.select_one(".course-counterpart a")["href"] == f"../exercises/{name}"
        for steps in exercise.select(".notebook-steps"):
            assert steps.text not in solution.article.text
        assert "replace the dots" not in solution.article.text


def test_both_editions_number_the_same_sections(site):
    for name in PAGES:
        english, portuguese = (
            {a for a in anchors(root / name) if a.startswith("part-")} for root in (site, site / "pt")
        )
        assert english and english == portuguese, name


def test_only_the_portuguese_reference_says_why_it_is_in_english(site):
    assert "em inglês" in parse(site / "pt/book/api.html").select_one(".course-notice").text
    assert not parse(site / "book/api.html").select(".course-notice")
