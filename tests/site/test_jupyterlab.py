import os
import secrets
import socket
import subprocess
import sys
import time

import nbformat
import numpy as np
import pytest
from browsing import drawn_line, slide
from playwright.sync_api import expect

from boosting_core import XGBoostRegressor
from boosting_course.explorers.playground import split_rows

OWN_TABLE = "import numpy as np\nX = np.arange(40.0)[:, None]\ny = np.sqrt(X[:, 0]) + X[:, 0] % 3\n"


@pytest.fixture
def lab(tmp_path):
    """The address and token of a JupyterLab with one notebook and none of the user's settings."""
    code = OWN_TABLE + "from boosting_course.explorers.playground import playground\nplayground(X, y)"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "own.ipynb")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    token = secrets.token_hex()
    folders = {name: str(tmp_path / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR")}
    options = [f"--port={port}", "--ip=127.0.0.1", "--no-browser", "--allow-root", "--LabApp.news_url=None"]
    options += [
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(
        command, cwd=tmp_path, env=os.environ | folders | {"JUPYTER_TOKEN": token}
    ) as server:
        try:
            while server.poll() is None and not list(tmp_path.rglob("jpserver-*-open.html")):
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/", token
        finally:
            server.terminate()


def test_the_playground_refits_the_readers_own_table(lab, visit):
    root, token = lab
    session = visit(root)
    page = session.page
    page.goto(f"{root}lab/tree/own.ipynb?token={token}")
    expect(page.get_by_text("(ipykernel) | Idle")).to_be_visible()
    page.locator(".jp-CodeCell .cm-content").click()
    session.faults.clear()  # JupyterLab's own start-up is not under test
    page.keyboard.press("Control+Enter")
    explorer = page.locator(".explorer")
    expect(explorer.locator(".explorer-panel")).to_have_count(2)
    assert slide(explorer, "depth", -2) == "1"

    table = {}
    exec(OWN_TABLE, table)
    (X, y), _ = split_rows(table["X"], table["y"])
    model = XGBoostRegressor(learning_rate=0.3, max_depth=1, n_estimators=10).fit(X, y)
    expect(explorer.locator(".explorer-readouts")).to_contain_text("leaves in all 20")
    np.testing.assert_allclose(drawn_line(explorer, 0, "model")[1], model.predict(X), atol=0.01)
