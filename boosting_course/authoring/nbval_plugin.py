"""A pytest plugin: nbval compares each output's text, and not the HTML that notebooks do not store."""

import pytest


def pytest_collectstart(collector: pytest.Collector) -> None:
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)
