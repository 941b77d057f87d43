import numpy as np
import pytest
from browsing import PHONE, drawn_line, readouts, slide
from playwright.sync_api import expect

from boosting_core import XGBoostRegressor
from boosting_course.explorers.playground import wave_tables


def test_the_playground_draws_the_engines_numbers_from_a_file(site, visit):
    page = visit(site.as_uri()).open((site / "book/playground.html").as_uri())
    explorer = page.locator(".explorer").first
    moves = {"rate ν": -1, "depth": 1, "penalty λ": 1, "leaf price γ": 1, "trees M": 6}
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
    slider = explorer.locator(".widget-slider").first
    expect(slider.locator(".widget-readout")).to_have_text("0,1")
    slider.get_by_role("slider").drag_to(slider.locator(".widget-readout"))
    expect(slider.locator(".widget-readout")).to_have_text("1")
    assert 88 in readouts(explorer).values()


def test_a_quiz_explains_each_choice_by_keyboard(address, visit):
    question = (
        visit(address)
        .open(f"{address}book/07_regression_by_hand.html")
        .locator(".course-quiz fieldset")
        .first
    )
    shown = question.locator(".explanation:visible")
    expect(shown).to_have_count(0)
    question.get_by_role("radio").first.press("Space")
    expect(shown).to_contain_text("Not quite. That is the median")
    question.page.keyboard.press("ArrowDown")
    expect(shown).to_contain_text("Right.")


def test_the_menu_opens_on_a_phone(address, visit):
    page = visit(address, viewport=PHONE).open(f"{address}index.html")
    page.locator("button.primary-toggle:visible").click()
    page.locator("dialog a, .bd-sidebar-primary a").filter(has_text="AdaBoost").first.click()
    expect(page.locator("article h1")).to_contain_text("5. AdaBoost")


@pytest.mark.parametrize(
    ("query", "found"), [("arvores", "árvore"), ("árvores", "árvore"), ("regressao", "Regressão")]
)
def test_portuguese_search_ignores_accents(query, found, address, visit):
    page = visit(address).open(f"{address}pt/search.html?q={query}")
    expect(page.locator("#search-results li a").filter(has_text=found).first).to_be_visible()
