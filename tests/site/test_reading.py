import nbformat
import numpy as np
import pytest
from browsing import CHAPTER, PHONE, drawn_line, feedback, readouts, slide, stored
from page_checks import SETTLE, check_width
from playwright.sync_api import expect

from boosting_core import XGBoostRegressor
from boosting_course.explorers.playground import wave_tables
from boosting_course.paths import WHEEL_NAME

EXERCISE = "exercises/robust_losses.html"


def test_the_playground_draws_the_engines_numbers_from_a_file(site, visit):
    page = visit(site.as_uri()).open((site / "book/playground.html").as_uri())
    explorer = page.locator(".explorer").first
    moves = {"learning rate ν": -1, "depth": 1, "regularization λ": 1, "minimum gain γ": 1, "trees M": 6}
    assert [slide(explorer, *move) for move in moves.items()] == ["0.1", "4", "5", "0.2", "25"]

    (X, y), (X_test, y_test) = wave_tables()
    model = XGBoostRegressor(learning_rate=0.1, max_depth=4, reg_lambda=5, gamma=0.2, n_estimators=60).fit(
        X, y
    )
    fit = list(model.staged_predict(X))[24]
    test_losses = [np.mean((stage - y_test) ** 2) for stage in model.staged_predict(X_test)]
    order = np.argsort(X[:, 0])
    np.testing.assert_allclose(drawn_line(explorer, 0, "model"), [X[order, 0], fit[order]], atol=0.01)
    np.testing.assert_allclose(drawn_line(explorer, 1, "test")[1], test_losses, atol=0.002)
    assert readouts(explorer) == pytest.approx(
        {
            "training loss": np.mean((fit - y) ** 2),
            "test loss": test_losses[24],
            "leaves in all": sum(tree.n_leaves for tree in model.trees_[:25]),
        },
        rel=1e-3,
    )


def test_dragging_a_slider_gives_the_figure_worked_by_hand(address, visit):
    page = visit(address).open(f"{address}pt/book/07_regression_by_hand.html")
    explorer = page.locator(".explorer")
    assert 72.85 in readouts(explorer).values()
    slider = explorer.locator(".explorer-slider").first
    expect(slider.locator(".explorer-value")).to_have_value("0,1")
    slider.get_by_role("slider").drag_to(slider.locator(".explorer-value"))
    expect(slider.locator(".explorer-value")).to_have_value("1")
    assert 88 in readouts(explorer).values()


def test_a_quiz_explains_each_choice_by_keyboard(address, visit):
    question = visit(address).open(address + CHAPTER).locator(".course-quiz fieldset").first
    shown = question.locator(".explanation:visible")
    question.locator("input").first.press("ArrowDown")
    expect(question.locator("input").nth(1)).to_be_focused()
    expect(shown).to_have_count(0)
    assert [key for key in stored(question.page) if "/quiz/" in key] == []
    question.locator(".choice:not(.right) input").first.press("Space")
    expect(shown).to_contain_text("Not quite.")
    question.locator(".right input").press("Space")
    expect(shown).to_contain_text("Right.")


def test_a_printer_gets_the_folded_answers(address, visit):
    page = visit(address).open(address + CHAPTER)
    shown = "fold => fold.offsetHeight > 1.5 * fold.querySelector('summary').offsetHeight"
    fold = page.locator("article details:not(.hide)").first
    assert not fold.evaluate(shown)
    page.emulate_media(media="print")
    assert fold.evaluate(shown)


def test_a_phones_drawers_open_and_close_on_a_tap(address, visit):
    page = visit(address, viewport=PHONE).open(f"{address}index.html")
    page.locator("button.primary-toggle:visible").click()
    page.locator(f'dialog a[href="{CHAPTER}"]').click()
    page.wait_for_url(address + CHAPTER)
    page.locator("button.secondary-toggle:visible").click()
    link = page.locator("dialog[open] a.nav-link").nth(3)
    heading = page.locator(f"{link.get_attribute('href')} > :is(h2, h3)")
    link.click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(heading).to_be_in_viewport()


def test_only_what_scrolls_is_a_tab_stop_and_it_shows_that_it_does(address, visit):
    page = visit(address, viewport=PHONE).open(f"{address}book/notation.html")
    page.locator(".math[data-more]").first.wait_for(state="attached")
    assert page.locator("mjx-container").count() > 20
    assert page.locator(":is(mjx-container, span.math)[tabindex='0']").count() == 0
    box = page.locator(".pst-scrollable-table-container").first
    box.locator("table").evaluate(
        "table => Object.assign(table.style, { minWidth: '900px', marginBottom: '99px' })"
    )
    expect(box).to_have_attribute("data-more", "right")
    assert "scroll sideways" in box.evaluate("box => getComputedStyle(box, '::after').content")
    expect(box).to_have_attribute("tabindex", "0")
    box.evaluate("box => (box.scrollLeft = 900)")
    expect(box).to_have_attribute("data-more", "left")


def test_a_long_formula_inside_a_line_can_be_scrolled(address, visit):
    page = visit(address, viewport=PHONE).open(f"{address}book/notation.html")
    page.locator("article h1").evaluate("""(heading) => {
      const tex = `\\\\(${"x + ".repeat(20)}x\\\\)`;
      heading.insertAdjacentHTML("afterend", `<p id="long"><span class="math">${tex}</span> ${tex}</p>`);
      return MathJax.typesetPromise([heading.nextElementSibling]);
    }""")
    expect(page.locator("#long > [data-more=right]")).to_have_count(2)
    for formula in page.locator("#long > *").all():
        expect(formula).to_have_css("overflow-x", "auto")
    check_width(page, [PHONE])


@pytest.mark.parametrize("name", ["genindex", "pt/book/exercises", "pt/book/glossary"])
def test_an_index_fits_a_phone(name, address, visit):
    page = visit(address, viewport=PHONE).open(f"{address}{name}.html")
    check_width(page, [PHONE])
    widths = page.locator("main table").evaluate_all("tables => tables.map((table) => table.scrollWidth)")
    assert (
        widths and max(widths) <= page.locator("main h1").last.evaluate("heading => heading.clientWidth") + 2
    )


def test_paired_panels_sit_side_by_side_on_a_laptop_and_stack_on_a_phone(address, visit):
    page = visit(address, viewport={"width": 1280, "height": 720}).open(f"{address}book/notation.html")
    tops = """() => {
      const panels = Object.assign(document.createElement("div"), { className: "course-panels" });
      panels.innerHTML = '<img width="346" height="278" src="../_static/favicon.svg">'.repeat(2);
      document.querySelector("article").append(panels);
      return new Set([...panels.children].map((image) => image.offsetTop)).size;
    }"""
    assert page.evaluate(tops) == 1
    page.set_viewport_size(PHONE)
    assert page.evaluate(tops) == 2


def test_a_chapters_example_loads_on_use_and_keeps_an_edit(address, visit):
    watched = visit(address)
    page = watched.open(address + CHAPTER)
    printed = page.locator(".tag_try-it .cell_output pre").inner_text()
    assert [url for url in watched.requests if "/in-page/" in url] == []
    page.get_by_role("button", name="Edit and run").click()
    box = page.locator(".in-page-example")
    expect(box.locator("[data-kind=output]")).to_have_text(printed)
    box.get_by_role("textbox").press("ControlOrMeta+a")
    page.keyboard.insert_text("print(6 * 7)")
    assert feedback(box) == [("output", "42")]
    page.reload()
    expect(box.get_by_role("textbox")).to_have_text("print(6 * 7)")
    assert feedback(box) == [("output", "42")]
    box.get_by_role("button", name="Reset").click()
    expect(box.get_by_role("textbox")).to_contain_text("import")
    expect(box.locator(".in-page-block")).to_have_count(0)


@pytest.mark.parametrize(("name", "label"), [(CHAPTER, "Edit and run"), (EXERCISE, "Try again")])
def test_after_a_failed_load_the_button_tries_again(name, label, address, visit):
    watched = visit(address)
    page = watched.page
    page.route("**/code-editor.js", lambda route: route.fulfill(status=503))
    page.goto(address + name)
    if name == CHAPTER:
        page.get_by_role("button", name=label).click()
    expect(page.locator(".in-page-start p")).to_contain_text("could not be loaded")
    page.get_by_role("button", name=label).click()
    expect(page.locator(".cm-editor").first).to_be_visible()
    watched.faults[:] = [fault for fault in watched.faults if "503" not in fault]


def test_nothing_floats_over_a_phones_sliders(address, visit):
    page = visit(address, viewport=PHONE).open(f"{address}book/10_xgboost_gain.html")
    page.evaluate("scrollTo({ top: document.body.scrollHeight, behavior: 'instant' })")
    page.locator(".explorer").first.evaluate("e => e.scrollIntoView({ block: 'end', behavior: 'instant' })")
    page.evaluate(SETTLE)
    covered = """(controls) => controls.filter((control) => {
      const { x, y, width, height } = control.getBoundingClientRect();
      return !control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }).length"""
    assert page.locator(".explorer").first.locator("input, button").evaluate_all(covered) == 0


def test_a_downloaded_chapter_installs_the_course_from_the_site(address, visit):
    page = visit(address).open(f"{address}pt/{CHAPTER}")
    with page.expect_download() as started:
        page.locator(".btn-download-source-button").dispatch_event("click")
    code = next(
        cell.source for cell in nbformat.read(started.value.path(), 4).cells if cell.cell_type == "code"
    )
    assert f'%pip install "boosting-course[notebooks] @ {address}{WHEEL_NAME}"' in code
    assert page.request.get(address + WHEEL_NAME).body().startswith(b"PK")


def test_icons_come_from_a_font_and_cover_no_text(address, visit, site):
    page = visit(address, viewport=PHONE).open(address + CHAPTER)
    loaded = "(await document.fonts.ready).values().filter((f) => f.status === 'loaded').map((f) => f.family)"
    assert "Awesome" in page.evaluate(f"async () => [...{loaded}].join()")
    assert (site / "_static/scripts/fontawesome.js").stat().st_size < 1000
    page.keyboard.press("Control+k")
    form = page.locator("form.bd-search:focus-within")
    icon, field = form.locator("i").bounding_box(), form.locator("input").bounding_box()
    assert icon["width"] > 0 and icon["x"] + icon["width"] <= field["x"]
