"""Time the engine against its peers in one run: `python -m benchmarks.speed [ROW ...]`.

Prints Markdown: the versions and hardware, then a line for each row asked for (by default, all).
Exits with 1 if a target is missed.
"""

import argparse
import multiprocessing
import os
import platform
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

REPEATS = 3
TEST_ROWS = 50_000
LOSS_ALLOWANCE = 1.02
SETTINGS = {"n_estimators": 100, "max_depth": 6, "learning_rate": 0.1}
HIST = {"tree_method": "hist", **SETTINGS}

# Module, class and parameters. They are imported on use, so that a memory run loads only its own.
MODELS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "small": ("boosting_core", "GradientBoostingRegressor", {}),
    "exact": ("boosting_core", "GradientBoostingClassifier", SETTINGS),
    "numpy": ("boosting_core", "XGBoostClassifier", HIST),
    "numba": ("boosting_core", "XGBoostClassifier", {"backend": "numba", "n_jobs": 2, **HIST}),
    "scikit-learn regressor": ("sklearn.ensemble", "GradientBoostingRegressor", {"random_state": 0}),
    "scikit-learn classifier": (
        "sklearn.ensemble",
        "GradientBoostingClassifier",
        {"random_state": 0, **SETTINGS},
    ),
    "XGBoost, 1 thread": ("xgboost", "XGBClassifier", {"n_jobs": 1, **HIST}),
    "XGBoost": ("xgboost", "XGBClassifier", {"n_jobs": 2, **HIST}),
    "LightGBM": ("lightgbm", "LGBMClassifier", {"n_jobs": 2, "num_leaves": 64, "verbose": -1, **SETTINGS}),
    "HistGradientBoosting": (
        "sklearn.ensemble",
        "HistGradientBoostingClassifier",
        {"max_iter": 100, "max_depth": 6, "max_leaf_nodes": None, "early_stopping": False},
    ),
}
THREADED_PEERS = ("XGBoost", "LightGBM", "HistGradientBoosting")


@dataclass
class Result:
    """One line of the table. `measure` is what `limit` bounds: a ratio, unless `unit` says otherwise."""

    path: str
    n_rows: int | None
    ours: str
    against: str
    measure: float
    limit: float
    unit: str = "×"
    loss_ratio: float | None = None

    @property
    def met(self) -> bool:
        return self.measure <= self.limit and (self.loss_ratio or 1) <= LOSS_ALLOWANCE

    def __str__(self) -> str:
        cells = [
            self.path,
            f"{self.n_rows:,}" if self.n_rows else "",
            self.ours,
            self.against,
            f"{self.measure:.2f}{self.unit}",
            f"≤ {self.limit:g}{self.unit}",
            f"{self.loss_ratio - 1:+.1%}" if self.loss_ratio else "",
            "yes" if self.met else "no",
        ]
        return f"| {' | '.join(cells)} |"


def build(name: str) -> Any:
    module, estimator, parameters = MODELS[name]
    return getattr(import_module(module), estimator)(**parameters)


def make_table(n_rows: int, seed: int, regression: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """Normal columns, and a noisy target with curves, interactions and many weak effects."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n_rows, 5 if regression else 20))
    signal = X[:, 0] * X[:, 1] + 2 * np.sin(2 * X[:, 2]) + np.abs(X[:, 3]) - X[:, 4] ** 2
    if regression:
        return X, signal + rng.standard_normal(n_rows)
    signal += X[:, 5:15] @ np.linspace(1, 0.1, 10)
    return X, (signal + rng.logistic(size=n_rows) > 0).astype(int)


def best_times(jobs: dict[str, Callable[[], Any]]) -> dict[str, float]:
    """The jobs take turns, so that a slow spell of the machine does not fall on only one."""
    best = dict.fromkeys(jobs, np.inf)
    for _ in range(REPEATS):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            best[name] = min(best[name], time.perf_counter() - start)
    return best


@cache
def race(names: tuple[str, ...], n_rows: int) -> tuple[dict[str, float], dict[str, Any]]:
    """Each model's best time for a whole fit, and the fitted models."""
    from threadpoolctl import threadpool_limits

    X, y = make_table(n_rows, seed=0, regression="small" in names)
    models = {name: build(name) for name in names}
    with threadpool_limits(2, "openmp"):  # HistGradientBoosting has no n_jobs
        for model in models.values():
            model.fit(X[:1000], y[:1000])  # loads or compiles whatever it needs
        return best_times({name: partial(model.fit, X, y) for name, model in models.items()}), models


def held_out_loss(model: Any) -> float:
    classifies = hasattr(model, "predict_proba")
    X, y = make_table(TEST_ROWS, seed=1, regression=not classifies)
    if classifies:
        return float(-np.log(model.predict_proba(X)[np.arange(len(y)), y]).mean())
    return float(np.mean((model.predict(X) - y) ** 2))


def fit_row(path: str, ours: str, peers: tuple[str, ...], n_rows: int, limit: float) -> Result:
    seconds, models = race((ours, *peers), n_rows)
    fastest = min(peers, key=seconds.__getitem__)
    against = "; ".join(f"{name} {seconds[name]:.3g} s" for name in sorted(peers, key=seconds.__getitem__))
    loss_ratio = held_out_loss(models[ours]) / held_out_loss(models[fastest])
    ratio = seconds[ours] / seconds[fastest]
    return Result(path, n_rows, f"{seconds[ours]:.3g} s", against, ratio, limit, loss_ratio=loss_ratio)


def predict_row() -> Result:
    X, _ = make_table(1_000_000, seed=1)
    models = {name: build(name).fit(*make_table(100_000, seed=0)) for name in ("numba", "XGBoost")}
    for model in models.values():
        model.predict_proba(X[:1000])
    ours, peer = best_times(
        {name: partial(model.predict_proba, X) for name, model in models.items()}
    ).values()
    return Result(
        "predict, Numba, 2 threads", len(X), f"{ours:.3g} s", f"XGBoost {peer:.3g} s", ours / peer, 1.5
    )


def scaling_row() -> Result:
    small, large = (race(("numba", *THREADED_PEERS), n_rows)[0]["numba"] for n_rows in (100_000, 1_000_000))
    against = f"itself on 100,000 rows, {small:.3g} s"
    return Result("scaling, Numba", 1_000_000, f"{large:.3g} s", against, large / small, 12)


def peak_megabytes(name: str, n_rows: int) -> float:
    """The most memory that this process ever holds, the table and the imports included."""
    build(name).fit(*make_table(n_rows, seed=0))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6


def memory_row(ours: str, path: str) -> Result:
    # A fork server's children do not inherit this process's high-water mark.
    context = multiprocessing.get_context("forkserver")
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        pool.submit(peak_megabytes, ours, 1000).result()  # compiling is done, and cached, beforehand
        own, peer = pool.map(peak_megabytes, [ours, "XGBoost"], [1_000_000] * 2)
    return Result(path, 1_000_000, f"{own:.0f} MB", f"XGBoost {peer:.0f} MB", own / peer, 1)


def import_row() -> Result:
    program = """
import sys, time
sys.dont_write_bytecode = False
start = time.perf_counter()
import numpy
middle = time.perf_counter()
import boosting_core
print(middle - start, time.perf_counter() - middle)
"""
    runs = [subprocess.check_output([sys.executable, "-c", program]).split() for _ in range(1 + REPEATS)]
    numpy_time, own = 1000 * np.array(runs[1:], dtype=float).min(axis=0)  # the first writes the bytecode
    return Result("import, after NumPy", None, f"{own:.0f} ms", f"NumPy {numpy_time:.0f} ms", own, 50, " ms")


ROWS: dict[str, Callable[[], Result]] = {
    "exact-small": partial(
        fit_row, "exact, NumPy, squared error", "small", ("scikit-learn regressor",), 200, 1
    ),
    "exact": partial(fit_row, "exact, NumPy", "exact", ("scikit-learn classifier",), 10_000, 0.33),
    "hist": partial(fit_row, "hist, NumPy", "numpy", ("XGBoost, 1 thread",), 100_000, 2),
    "numba": partial(fit_row, "hist, Numba, 2 threads", "numba", THREADED_PEERS, 100_000, 1),
    "numba-million": partial(fit_row, "hist, Numba, 2 threads", "numba", THREADED_PEERS, 1_000_000, 1),
    "predict": predict_row,
    "scaling": scaling_row,
    "memory": partial(memory_row, "numba", "peak memory, Numba"),
    "memory-numpy": partial(memory_row, "numpy", "peak memory, NumPy"),
    "import": import_row,
}


def describe_machine() -> str:
    processor = platform.processor() or platform.machine()
    if sys.platform == "linux":
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        processor = next((line.split(": ")[1] for line in lines if line.startswith("model name")), processor)
    libraries = ("numpy", "numba", "sklearn", "xgboost", "lightgbm")
    versions = ", ".join(f"{name} {import_module(name).__version__}" for name in libraries)
    hardware = f"{processor}, {os.cpu_count()} cores, {platform.system()}"
    return f"{hardware}. Python {platform.python_version()}, {versions}."


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of: {', '.join(ROWS)}")
    names = parser.parse_args().rows or list(ROWS)
    if unknown := set(names) - set(ROWS):
        parser.error(f"unknown rows {sorted(unknown)}; choose from {', '.join(ROWS)}")
    print(describe_machine(), end="\n\n")
    print("| Path | Rows | Engine | Against | Result | Target | Test loss | Met |")
    print("|---|--:|--:|---|--:|--:|--:|---|")
    results = []
    for name in names:
        results.append(ROWS[name]())
        print(results[-1], flush=True)
    return 0 if all(result.met for result in results) else 1


if __name__ == "__main__":
    sys.exit(main())
