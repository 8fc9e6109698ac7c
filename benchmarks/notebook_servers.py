"""JupyterLab and marimo on this computer, for the benchmarks, pictures and browser tests."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playwright.sync_api import Page

PATIENCE = 90_000  # ms, for a server and its kernel to start

_QUIET_LAB = (
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--ServerApp.port_retries=0",
    "--LabApp.news_url=",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
)
_SETTINGS = {
    "apputils-extension/themes": {"adaptive-theme": True},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


@contextmanager
def jupyterlab(folder: Path) -> Iterator[Callable[[str], str]]:
    """Serve a folder, with settings of its own. Yields a way to get a file's URL."""
    for name, values in _SETTINGS.items():
        path = folder / f".config/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    token = secrets.token_hex()
    own = {"JUPYTER_CONFIG_DIR": folder / ".config", "JUPYTER_DATA_DIR": folder / ".data"}
    with _serving(["jupyterlab", *_QUIET_LAB], folder, {**own, "JUPYTER_TOKEN": token}) as url:
        yield lambda name: f"{url}/lab/tree/{name}?reset&token={token}"


@contextmanager
def marimo(notebook: Path) -> Iterator[str]:
    """Run a marimo notebook, with settings of its own. Yields its URL."""
    folder = notebook.parent
    own = {"XDG_CONFIG_HOME": folder, "XDG_STATE_HOME": folder, "MARIMO_SKIP_UPDATE_CHECK": "1"}
    with _serving(["marimo", "run", notebook.name, "--headless"], folder, own) as url:
        yield url


def write_notebook(path: Path, sources: Sequence[str]) -> None:
    empty: dict[str, object] = {"cell_type": "code", "metadata": {}, "outputs": []}
    cells = [{**empty, "execution_count": None, "source": source} for source in sources]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = {"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 4}
    path.write_text(json.dumps(notebook))


def run_all(page: "Page") -> None:
    """Run every cell of the notebook that JupyterLab is opening."""
    page.get_by_text("| Idle").wait_for()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator('.lm-Menu [data-command="runmenu:run-all"]').click()


@contextmanager
def _serving(module: list[str], folder: Path, variables: Mapping[str, object]) -> Iterator[str]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", *module, f"--port={port}"]
    environment = {**os.environ, **{name: str(value) for name, value in variables.items()}}
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=folder, env=environment, stderr=quiet) as server:
        try:
            for _ in range(PATIENCE // 100):
                assert server.poll() is None, f"{module[0]} stopped while starting"
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()  # which, unlike a kill, lets it stop its kernels
            with suppress(subprocess.TimeoutExpired):
                server.wait(15)
            server.kill()
