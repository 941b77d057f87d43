import numpy as np
import pytest
from core.real_tables import bundled, credit, penguins
from interpret.glassbox import ExplainableBoostingClassifier, ExplainableBoostingRegressor
from sklearn.model_selection import train_test_split

from boosting_core import EBMClassifier, EBMRegressor


@pytest.mark.filterwarnings("ignore:Missing values detected")
@pytest.mark.parametrize(
    ("ours", "theirs", "table"),
    [
        (EBMRegressor, ExplainableBoostingRegressor, lambda: bundled("diabetes")),
        (EBMRegressor, ExplainableBoostingRegressor, lambda: penguins("body_mass_g")),
        (EBMClassifier, ExplainableBoostingClassifier, credit),
    ],
)
def test_scores_are_close_to_interprets(ours, theirs, table):
    X, X_test, y, y_test = train_test_split(*table(), test_size=0.3, random_state=0)
    peer = theirs(interactions=0, outer_bags=4, n_jobs=1).fit(X, y)
    score = ours(random_state=0).fit(X, y).score(X_test, y_test)
    assert score == pytest.approx(peer.score(X_test, y_test), abs=0.02)


@pytest.mark.parametrize(
    ("kind", "target", "method"),
    [
        (EBMRegressor, "body_mass_g", "predict"),
        (EBMClassifier, "sex", "decision_function"),
        (EBMClassifier, "species", "decision_function"),
    ],
)
def test_centred_terms_sum_exactly_to_the_prediction(kind, target, method):
    X, y = penguins(target)
    model = kind(n_estimators=15, outer_bags=1, random_state=0).fit(X, y)
    terms = model.eval_terms(X)
    assert np.array_equal(model.intercept_ + terms.sum(axis=1), getattr(model, method)(X))
    assert terms.mean(axis=0) == pytest.approx(0, abs=1e-9)
    assert model.score(X, y) > 0.8
    island = model.shape_functions_["island"]
    assert np.array_equal(
        terms[:, list(X).index("island")], island.scores[X.island.map(island.categories.index)]
    )


def test_it_recovers_a_curve_and_a_step():
    X = np.random.default_rng(0).uniform(-1, 1, (1000, 3))
    truth = np.column_stack([X[:, 0] ** 2, X[:, 1] > 0.3, np.zeros(1000)])
    model = EBMRegressor(outer_bags=1, random_state=0).fit(X, truth.sum(axis=1))
    assert (np.abs(model.eval_terms(X) - (truth - truth.mean(axis=0))).mean(axis=0) < 0.02).all()
    assert model.feature_importances_.argsort().tolist() == [2, 0, 1]


def test_a_gap_has_its_own_score_only_if_training_had_one():
    y = [0] * 10 + [10] * 10
    learned = EBMRegressor(random_state=0).fit([[row] for row in range(10)] + [[None]] * 10, y)
    assert learned.predict([[None], [3]]) == pytest.approx([10, 0], abs=0.01)
    X = np.arange(20)[:, np.newaxis]
    unmet = EBMRegressor(n_estimators=20, random_state=0).fit(X, y)
    assert unmet.predict([[None]]) == pytest.approx([unmet.predict(X).mean()])


def test_noise_stops_it_early():
    X, y = np.split(np.random.default_rng(0).normal(size=(300, 3)), [2], axis=1)
    assert (EBMRegressor(random_state=0).fit(X, y).n_estimators_ < 100).all()
