"""Imports run one way, and what runs in a browser needs only NumPy."""

import subprocess
import sys

import pytest

from boosting_course.paths import CONTENT


def loaded_by(module):
    code = f"import sys; before = set(sys.modules); import {module}; print(*set(sys.modules) - before)"
    return set(
        subprocess.run(
            [sys.executable, "-c", code], capture_output=True, text=True, check=True
        ).stdout.split()
    )


@pytest.mark.parametrize(
    "module", ["boosting_course.assignments", "boosting_course.explorers.playground", "boosting_course.cli"]
)
def test_it_needs_only_numpy(module):
    packages = {name.partition(".")[0] for name in loaded_by(module)} - set(sys.stdlib_module_names)
    assert {name for name in packages if not name.startswith(("_", "cython"))} <= {
        "numpy",
        "boosting_core",
        "boosting_course",
    }


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("boosting_core", ["boosting_course"]),
        ("boosting_course/grading", ["matplotlib", "boosting_course.figures", "boosting_course.explorers"]),
    ],
)
def test_a_layer_does_not_reach_above_itself(folder, forbidden):
    lines = [
        line.strip()
        for path in (CONTENT / folder).rglob("*.py")
        for line in path.read_text("utf-8").splitlines()
    ]
    assert [
        line for line in lines for name in forbidden if line.startswith((f"import {name}", f"from {name}"))
    ] == []
