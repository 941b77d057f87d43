"""`boosting build`: run the notebooks that changed, then have Jupyter Book render each edition."""

import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from boosting_course.browser.pages import runs_python
from boosting_course.browser.publishing import publish_runtime
from boosting_course.errors import CourseError
from boosting_course.language import LANGUAGES
from boosting_course.site.staging import Edition
from boosting_course.site.vendor import fetch_scripts

MOST_KERNELS = 8


def build(out: Path, work: Path, languages: Sequence[str] = LANGUAGES, only: Sequence[str] = ()) -> None:
    """Write the site into `out`, keeping in `work` what makes the next build quick."""
    editions = [Edition(language, work.resolve(), only) for language in languages]
    fetch_scripts(work / "vendor")
    if any(runs_python(name) for edition in editions for name in edition.pages):
        publish_runtime(out, work)
    for edition in editions:
        edition.write_settings()
    stale = [
        (edition, name) for edition in editions for name in edition.pages if not edition.is_current(name)
    ]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_KERNELS)) as pool:
        try:
            jobs = {pool.submit(edition.stage, name): f"{edition.language} {name}" for edition, name in stale}
            for count, job in enumerate(as_completed(jobs), start=1):
                job.result()
                print(f"[{count}/{len(jobs)}] {jobs[job]}", flush=True)
        except BaseException:
            pool.shutdown(cancel_futures=True)
            raise
        print("Rendering the pages", flush=True)
        list(pool.map(lambda edition: _render(edition, edition_folder(out, edition.language)), editions))


def edition_folder(out: Path, language: str) -> Path:
    return out if language == "en" else out / language


def _render(edition: Edition, out: Path) -> None:
    # Sphinx keeps global state, so each edition gets a process.
    command = [sys.executable, "-m", "boosting_course.site.render", str(edition.folder), str(out.resolve())]
    if subprocess.run(command, check=False).returncode:
        (edition.folder / ".doctrees" / "environment.pickle").unlink(
            missing_ok=True
        )  # or it would not warn again
        raise CourseError(f"The {edition.language} edition has the warnings or errors above.")
    for name in edition.pages:  # the download button should give the notebook, not megabytes of its outputs
        (out / "_sources" / name).write_text(edition.source(name), "utf-8")
