"""The site's Python gives what CPython gives. One worker serves every test here."""

import json
from itertools import cycle

import numpy as np
import pytest

from boosting_course.browser.boxes import assignment_of, boxes
from boosting_course.browser.building.pages import EXAMPLE_TAG, mode
from boosting_course.course_files.contents import pages
from boosting_course.language import LANGUAGES, speaking, tr
from boosting_course.notebook.cells import read_notebook, source, tags
from boosting_course.notebook.solutions import bundled
from boosting_course.translation.editions import page as edition

EXERCISES = [name for name in bundled() if mode(f"exercises/{name}")]
START = """() => { window.worker = new Worker("worker.js", { type: "module" }); }"""
CALL = """([action, parameters, language]) => new Promise((resolve, reject) => {
  worker.onmessage = ({ data: { reply, failure, detail } }) => {
    if (failure) reject(new Error(detail));
    if (reply) resolve(JSON.parse(reply).result);
  };
  worker.postMessage({ action, parameters, language });
})"""


@pytest.fixture(scope="module")
def call(browser, address):
    page = browser.new_page()
    page.goto(f"{address}in-page/manifest.json")
    page.evaluate(START)
    yield lambda action, language="en", **parameters: page.evaluate(CALL, [action, parameters, language])
    page.close()


@pytest.mark.parametrize(("name", "language"), list(zip(EXERCISES, cycle(LANGUAGES))))
def test_every_solution_earns_all_its_points(name, language, call):
    cells = json.loads(json.dumps(edition(f"exercises/{name}.ipynb", language).cells))
    worked = {cell["id"]: cell for cell in read_notebook(bundled()[name])["cells"] if "answer" in tags(cell)}
    coded = [box for box in boxes(cells) if not box.written]
    answers = {box.key: source(worked[cells[box.cell]["id"]]) for box in coded}
    results = [call("check", language, cells=cells, answers=answers, cell=box.cell) for box in coded]
    with speaking(language):
        passes = [["right", f"✓ {tr(q.title)}\n  {tr('Right.')}"] for q in assignment_of(cells).questions]
    assert [block for result in results for block in result["blocks"] if block[0] != "output"] == passes
    assert sum(result["points"] for result in results) == pytest.approx(assignment_of(cells).max_points)

    for index in range(coded[0].cell, len(cells)):  # the cells that put the answers to work
        if cells[index]["cell_type"] == "code" and not {"answer", "check"} & set(tags(cells[index])):
            shown = call("check", language, cells=cells, answers=answers, cell=index)["blocks"]
            assert [kind for kind, _ in shown] == ["output"]


@pytest.mark.parametrize("name", [name for name in pages() if mode(name) == "example"])
def test_a_chapters_example_prints_what_the_book_does(name, call):
    (cell,) = (cell for cell in edition(name, "en").cells if EXAMPLE_TAG in tags(cell))
    stored = "".join(output.get("text") or output["data"]["text/plain"] for output in cell.outputs)
    assert call("example", code=cell.source) == [["output", stored.rstrip()]]


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("import js", "unrun"),
        ("def f(y: List[float]): pass", "traceback"),
        ("def f(y: list[float], *rest: int) -> 'Later': pass", "notice"),
    ],
)
def test_what_only_the_pages_newer_python_would_run_fails_here_too(code, kind, call):
    assert [found for found, _ in call("example", code=code)] == [kind]


def checked(call, exercise, name, code, language="en"):
    cells = json.loads(json.dumps(edition(f"exercises/{exercise}.ipynb", language).cells))
    (cell,) = (box.cell for box in boxes(cells) if box.key == name)
    return call("check", language, cells=cells, answers={name: code}, cell=cell)["blocks"]


@pytest.mark.parametrize("code", ['d = {"a": 1}\nx = f"{d["a"]}"', "def f[T](x): pass"])
def test_newer_syntax_is_refused_in_an_answer_and_not_in_an_example(code, call):
    assert [kind for kind, _ in checked(call, "robust_losses", "absolute_leaf_value", code)] == ["unrun"]
    assert call("example", code=f"{code}\n1") == [["output", "1"]]


def test_feedback_fits_the_page(call):
    ((kind, text),) = call("example", code="dict(depth=2, rate=0,1)")
    assert kind == "hint" and "decimal comma" in text
    (_, text), *_ = checked(call, "regression_by_hand", "three_steps", "three_steps = [7.8, 5.88, 1]", "pt")
    assert "7,8; 5,88; 1" in text


def test_a_forgotten_edge_case_names_its_line(call):
    """Without its last test, grow_tree tries to split rows that are all the same, as in the third example."""
    cells = read_notebook(bundled()["build_a_tree"])["cells"]
    worked = "\n".join(source(cell) for cell in cells if "answer" in tags(cell))
    forgetful = worked.replace(" or len(np.unique(X, axis=0)) == 1", "")
    kind, text = checked(call, "build_a_tree", "grow_tree", forgetful)[-1]
    assert kind == "traceback" and text.endswith(": left = X[:, column] <= threshold")


TABLE = """
import numpy as np
from boosting_core import *
from boosting_course.assignments.data import penguins
birds = penguins()
X = {name: birds[name] for name in ["island", "bill_length_mm", "bill_depth_mm", "sex"]}
X["bill_depth_mm"][::9] = np.nan
mass, species = birds["body_mass_g"] / 1000, birds["species"]
"""


@pytest.mark.parametrize(
    "model",
    [
        "C45Classifier()",
        "CARTClassifier(max_depth=4)",
        "CARTRegressor(max_depth=4)",
        "BaggingRegressor(n_estimators=5, random_state=0)",
        "RandomForestClassifier(n_estimators=5, random_state=0)",
        "AdaBoostClassifier(n_estimators=20)",
        "GradientBoostingRegressor(loss='huber', n_estimators=20, subsample=0.7, random_state=0)",
        "GradientBoostingClassifier(n_estimators=10)",
        "XGBoostRegressor(n_estimators=30, gamma=0.1, colsample_bytree=0.5, random_state=0)",
        "XGBoostClassifier(n_estimators=10, tree_method='hist', max_bin=16)",
        "EBMRegressor(n_estimators=20, smoothing_rounds=10, random_state=0)",
    ],
)
def test_the_engine_agrees_with_cpython(model, call):
    target, method = ("species", "predict_proba") if "Classifier" in model else ("mass", "predict")
    code = f"{TABLE}result = {model}.fit(X, {target}).{method}(X)[::2].tolist()"
    here = {}
    exec(code, here)
    ((kind, text),) = call("example", code=f"{code}\nresult")
    assert kind == "output", text
    np.testing.assert_allclose(json.loads(text), here["result"], rtol=0, atol=1e-9)


def test_deep_recursion_and_input_are_errors_of_the_students_code(call):
    for code, error in [("def f(): return f()\nf()", "RecursionError"), ("input()", "Error")]:
        assert error in call("example", code=code)[-1][1]


def test_the_libraries_come_compiled_and_keep_their_source(call):
    code = """
import colorsys, inspect, json, numpy
loader = numpy.__spec__.loader
loader.source_to_code = None  # so that only bytecode will do
print(json.__file__[-4:], loader.get_code("numpy").co_name, colorsys.__file__[-3:])
print(inspect.getsource(json.loads)[:9], "def linspace" in inspect.getsource(numpy.linspace))
"""
    assert call("example", code=code) == [["output", ".pyc <module> .py\ndef loads True"]]
