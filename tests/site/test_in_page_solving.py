"""A student's whole way through an exercise, with Python running in Chromium."""

import csv
import json

import nbformat
from browsing import PHONE, answer, download, feedback, question, typed
from page_checks import check_accessibility, check_width
from playwright.sync_api import expect

from boosting_course.cli import main

EXERCISE = "exercises/robust_losses.html"
MEDIAN = "absolute_leaf_value"
MARKUP = '<img src=x onerror="window.ran = 1"></textarea></script> \\(x\\)'
# Worked out from the questions' text, with the points that their headings give.
RIGHT = {
    "squared_pseudo_residual": ("def squared_pseudo_residual(y, F):\n    return y - F", 1),
    MEDIAN: (f"def {MEDIAN}(y, F):\n    return np.median(y - F)  # não é a média", 2),
}
WRONG = {"squared_leaf_value": "def squared_leaf_value(y, F):\n    return 0"}


def load(page, path):
    with page.expect_file_chooser() as chooser:
        page.locator(".in-page-tools button").nth(1).click()
    chooser.value.set_files(path)
    return page.locator(".in-page-tools .in-page-block")


def test_check_reload_download_and_grade(address, visit, tmp_path, bubblewrap):
    page = visit(address, viewport=PHONE).open(address + EXERCISE)
    answer(page, MEDIAN, f"print({MARKUP!r})\ndef {MEDIAN}(y, F):\n    return np.mean(y - F)")
    printed, (status, hint) = feedback(question(page, MEDIAN))
    assert printed == ("output", MARKUP)
    assert status == "wrong" and "Mean for median" in hint

    answer(page, "wild_row_share", f"raise ValueError({MARKUP!r})")
    ((kind, traceback),) = feedback(question(page, "wild_row_share"))
    assert kind == "traceback" and traceback.endswith(f"ValueError: {MARKUP}")
    answer(page, "squared_argument", MARKUP)
    check_accessibility(page)
    check_width(page)

    answers = {name: code for name, (code, _) in RIGHT.items()} | WRONG
    for name, code in answers.items():
        answer(page, name, code)
        assert [kind for kind, _ in feedback(question(page, name))] == ["right" if name in RIGHT else "wrong"]
    question(page, MEDIAN).get_by_role("textbox").press("Enter")
    expect(question(page, MEDIAN).locator(".in-page-block")).to_have_count(0)  # the tick was for other text
    answer(page, MEDIAN, answers[MEDIAN])

    page.reload()
    answers["squared_argument"] = MARKUP
    assert {name: typed(page, name) for name in answers} == answers
    assert page.locator("article img").count() == 0 and page.evaluate("window.ran") is None

    handed_in = tmp_path / "ana.ipynb"
    nbformat.validate(download(page, handed_in))
    with page.expect_download() as themes_own:
        page.locator(".btn-download-source-button").dispatch_event("click")
    assert themes_own.value.path().read_bytes() == handed_in.read_bytes()
    assert not main(["grade", str(handed_in), "--out", str(tmp_path / "marks")])
    with (tmp_path / "marks/grades.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert float(row["points"]) == sum(points for _, points in RIGHT.values())


def test_a_notebook_goes_on_in_portuguese_elsewhere_and_replaces_nothing_unkept(address, visit, tmp_path):
    first = visit(address).open(address + EXERCISE)
    answers = {MEDIAN: RIGHT[MEDIAN][0], "squared_argument": "The slope is zero\n\nat the *mean*."}
    for name, text in answers.items():
        answer(first, name, text)
    download(first, tmp_path / "mine.ipynb")

    page = visit(address, color_scheme="dark").open(f"{address}pt/{EXERCISE}")
    earlier = f"def {MEDIAN}(y, F):\n    return np.mean(y - F)"
    answer(page, MEDIAN, earlier)
    answer(page, "wild_row_share", "wild_row_share = [0,05, 1, 1]")
    assert "vírgula" in feedback(question(page, "wild_row_share"))[0][1]
    ((_, hint),) = feedback(question(page, MEDIAN))
    assert "mediana" in hint and "Mean" not in hint

    (tmp_path / "cut.ipynb").write_bytes((tmp_path / "mine.ipynb").read_bytes()[:500])
    expect(load(page, tmp_path / "cut.ipynb")).to_contain_text("não é um notebook")
    assert typed(page, MEDIAN) == earlier

    expect(load(page, tmp_path / "mine.ipynb")).to_contain_text("mine.ipynb: 2.")
    assert {name: typed(page, name) for name in answers} == answers
    assert typed(page, "wild_row_share") == "wild_row_share = [0,05, 1, 1]"
    kept = page.locator(".in-page-kept textarea")
    assert kept.input_value().endswith(earlier)
    assert feedback(question(page, MEDIAN))[0][0] == "right"
    check_accessibility(page)

    again = download(page, tmp_path / "again.ipynb")
    nbformat.validate(again)
    expect(load(page, tmp_path / "again.ipynb")).to_contain_text("again.ipynb: 3.")
    assert json.dumps(download(page, tmp_path / "unchanged.ipynb")) == json.dumps(again)


def test_an_endless_loop_is_found_and_stopped(address, visit):
    page = visit(address).open(address + EXERCISE)
    answer(page, "squared_leaf_value", "while True:\n    print('again')")
    answer(page, MEDIAN, RIGHT[MEDIAN][0])
    box = question(page, MEDIAN)
    box.get_by_role("textbox").press("Shift+Enter")
    expect(box.get_by_role("progressbar")).to_be_visible()
    expect(box.get_by_role("status")).to_contain_text(
        "Running your answer to “Squared error: the leaf value”"
    )
    box.get_by_role("button", name="Stop").click()
    expect(box).to_contain_text("Stopped in your answer to “Squared error: the leaf value”")
    assert typed(page, "squared_leaf_value").startswith("while True:")

    answer(page, "squared_leaf_value", "")
    assert [kind for kind, _ in feedback(box)] == ["right"]


def test_a_failed_download_of_python_is_reported_and_tried_again(address, visit):
    watched = visit(address)
    page = watched.open(address + EXERCISE)
    attempts = []
    page.context.route("**/*.wasm", lambda route: (attempts.append(route), route.fulfill(status=503)))
    for _ in range(2):
        ((_, message),) = feedback(question(page, MEDIAN))
        assert "could not be loaded" in message
    assert len(attempts) == 2
    watched.faults[:] = [fault for fault in watched.faults if "503" not in fault]
