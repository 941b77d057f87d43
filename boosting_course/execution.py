"""Runs a notebook in a fresh kernel of this Python."""

import os
import tempfile

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from boosting_course.errors import CourseError


def execute(notebook: NotebookNode, name: str, **environment: str) -> None:
    """Fill in the notebook's outputs. An error or a warning in any cell is a failure."""
    # With no folders to search, "python3" is this interpreter and never a kernel that the user installed.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        notebook,
        km=manager,
        timeout=900,
        startup_timeout=180,
        record_timing=False,
        coalesce_streams=True,
        shutdown_kernel="immediate",
        extra_arguments=["--log-level=ERROR"],
    )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            client.execute(cwd=folder, env=os.environ | environment, cleanup_kc=True)
        except CellExecutionError as error:
            raise CourseError(f"{name} failed.\n{error}") from None
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                raise CourseError(f"{name} gave a warning in cell {cell.id}:\n{output.text}")
