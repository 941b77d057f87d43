"""The figures that the book works by hand, and its two simulations."""

import numpy as np
import pytest
from pytest import approx

from boosting_core import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    XGBoostClassifier,
    XGBoostRegressor,
)
from boosting_core.criteria import similarity

PEOPLE = {
    "altura": [1.6, 1.6, 1.5, 1.8, 1.5, 1.4],
    "cor": ["Azul", "Verde", "Azul", "Vermelho", "Verde", "Azul"],
    "gênero": ["M", "F", "F", "M", "M", "F"],
}
WEIGHTS = [88, 76, 56, 73, 77, 57]
VIEWERS = {
    "pipoca": ["Sim", "Sim", "Não", "Sim", "Não", "Não"],
    "idade": [12, 87, 44, 19, 32, 14],
    "cor": ["Azul", "Verde", "Azul", "Vermelho", "Verde", "Azul"],
}
LIKES = ["Sim", "Sim", "Não", "Não", "Sim", "Sim"]


def six_places(expected):
    return approx(expected, abs=1e-6)


def test_weight_tree():
    model = GradientBoostingRegressor(n_estimators=1, max_leaf_nodes=4).fit(PEOPLE, WEIGHTS)
    tree = model.trees_[0]
    assert model.initial_margin_ == six_places(71.166667)
    assert tree.feature[:3].tolist() == [2, 0, 1]  # colour ties with height among the women, and loses
    assert tree.threshold[1] == approx(1.55)
    assert tree.subsets[tree.subset_start[2] :].tolist() == [True, False, False]  # blue goes left
    assert sorted(tree.value[tree.is_leaf]) == six_places([-14.666667, 3.833333, 4.833333, 16.833333])


@pytest.mark.parametrize(
    ("rate", "expected"),
    [(1, [88, 76, 56.5, 75, 75, 56.5]), (0.1, [72.85, 71.65, 69.70, 71.55, 71.55, 69.70])],
)
def test_weight_predictions(rate, expected):
    model = GradientBoostingRegressor(n_estimators=1, max_leaf_nodes=4, learning_rate=rate)
    assert model.fit(PEOPLE, WEIGHTS).predict(PEOPLE) == six_places(expected)


def test_animation():
    model = GradientBoostingClassifier(n_estimators=2, max_leaf_nodes=3, learning_rate=0.8).fit(
        VIEWERS, LIKES
    )
    first, second = model.estimators_[:, 0]
    assert model.initial_margin_ == six_places(0.693147)
    assert first.predict(VIEWERS) == six_places([1.5, -0.75, -0.75, -3, 1.5, 1.5])
    assert first.tree_.threshold[2] == 38
    after_one = next(model.staged_predict_proba(VIEWERS))[:, 1]
    assert after_one == six_places([0.869114, 0.523270, 0.523270, 0.153572, 0.869114, 0.869114])
    assert second.tree_.threshold[:2].tolist() == [65.5, 38]
    assert second.predict(VIEWERS) == six_places(
        [0.507341, 1.911059, -2.097623, 0.507341, 0.507341, 0.507341]
    )

    newcomer = {"pipoca": ["Sim"], "idade": [25], "cor": ["Verde"]}
    assert model.decision_function(newcomer) == six_places([2.299020])
    assert model.predict_proba(newcomer)[0, 1] == six_places(0.908796)
    assert model.predict(newcomer).tolist() == ["Sim"]


def test_default_min_child_weight_never_splits_the_animation_table():
    assert {tree.n_leaves for tree in XGBoostClassifier(n_estimators=3).fit(VIEWERS, LIKES).trees_} == {1}


def test_similarity_of_the_three_groups():
    groups = np.array([(5, 6, 4), (5, -6, 1), (-5, -6, -4)])
    assert similarity(groups.sum(axis=1), 3, 0).tolist() == [75, 0, 75]


@pytest.mark.parametrize("method", ["exact", "hist"])
@pytest.mark.parametrize(
    ("column", "gains"),
    [
        (PEOPLE["gênero"], [400.1667, 300.1250]),
        (PEOPLE["altura"], [368.1667, 276.1250]),
        (np.less(PEOPLE["altura"], 1.45), [240.8333, 133.7963]),
        ([colour == "Azul" for colour in PEOPLE["cor"]], [104.1667, 78.1250]),
        ([colour == "Verde" for colour in PEOPLE["cor"]], [85.3333, 60.6815]),
    ],
)
def test_root_gains(column, gains, method):
    for reg_lambda, gain in enumerate(gains):
        model = XGBoostRegressor(n_estimators=1, max_depth=1, reg_lambda=reg_lambda, tree_method=method)
        assert model.fit({"only": column}, WEIGHTS).trees_[0].gain[0] == approx(gain, abs=1e-4)


@pytest.mark.parametrize(("reg_lambda", "leaf"), [(0, -8.166667), (1, -6.125)])
def test_the_womens_leaf(reg_lambda, leaf):
    model = XGBoostRegressor(n_estimators=1, max_depth=1, reg_lambda=reg_lambda).fit(PEOPLE, WEIGHTS)
    assert model.estimators_[0, 0].predict(PEOPLE)[1] == six_places(leaf)


@pytest.mark.parametrize(("reg_lambda", "n_leaves"), [(1.80, 2), (1.81, 1)])
def test_where_gamma_prunes(reg_lambda, n_leaves):
    model = XGBoostRegressor(n_estimators=1, max_depth=1, reg_lambda=reg_lambda, gamma=250)
    assert model.fit(PEOPLE, WEIGHTS).trees_[0].n_leaves == n_leaves


@pytest.mark.parametrize("method", ["exact", "hist"])
def test_a_weak_split_survives_gamma_if_a_strong_one_hangs_from_it(method):
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 10, 10, 1]  # the root gains 0.25; its children 50 and 40.5
    for gamma, n_leaves in [(40, 4), (45, 3), (51, 1)]:
        model = XGBoostRegressor(n_estimators=1, reg_lambda=0, gamma=gamma, tree_method=method)
        assert model.fit(X, y).trees_[0].n_leaves == n_leaves


@pytest.mark.parametrize(("n_leaves", "low", "high"), [(2, -1, 0.05), (3, 0.05, 0.762), (4, 0.85, 1)])
def test_interaction_order(n_leaves, low, high):
    X = np.random.default_rng(0).uniform(-1, 1, (6000, 3)) * [1, np.pi, 1]
    y = X[:, 0] * np.sin(X[:, 1]) * np.exp(X[:, 2])
    model = GradientBoostingRegressor(
        n_estimators=1000,
        learning_rate=0.2,
        subsample=0.5,
        max_leaf_nodes=n_leaves,
        max_depth=None,
        random_state=0,
    )
    assert low < model.fit(X[:3000], y[:3000]).score(X[3000:], y[3000:]) < high


def test_nested_spheres_with_real_valued_stumps():
    X = np.random.default_rng(0).normal(size=(12_000, 10))
    y = (X**2).sum(axis=1) > 9.34
    model = GradientBoostingClassifier(loss="exponential", n_estimators=400, learning_rate=1, max_depth=1)
    assert 0.045 < 1 - model.fit(X[:2000], y[:2000]).score(X[2000:], y[2000:]) < 0.07
