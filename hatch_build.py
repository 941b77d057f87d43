"""Packs the course's content into the wheel, so that `boosting` works outside a checkout."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

CONTENT = ["_config.yml", "_toc.yml", "index.ipynb", "book", "solutions", "exercises", "translations"]


class ContentHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # reads the checkout itself; a copy would go stale
            return
        for name in CONTENT:
            build_data["force_include"][str(Path(self.root, name))] = f"boosting_course/_content/{name}"
