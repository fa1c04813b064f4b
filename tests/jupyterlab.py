"""JupyterLab as `make notebooks` starts it, and what a user does there."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from tests.helpers import ROOT

PATIENCE = 180
"""Seconds after which a wait has failed."""
WIDTH, HEIGHT = 1280, 720
FLAGS = (
    "--no-browser --allow-root --port 0 --expose-app-in-browser --log-level WARN "
    "--LabApp.extension_manager=readonly --LabApp.news_url=None "  # so it calls no other host
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"
)


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "the wait was in vain"
        time.sleep(0.05)
    return result


@contextmanager
def serve(folder):
    """Run the Makefile's own command in a copy of the checkout, and yield the server's details."""
    for name in "docs", "experiments", "notebooks":
        shutil.copytree(ROOT / name, folder / "checkout" / name)
    variables = f"BIN={Path(sys.executable).parent}", "INSTALLED=", "PIP=true"
    dry_run = "make", "-n", "--no-print-directory", "notebooks", f"JUPYTER_FLAGS={FLAGS}"
    script = subprocess.check_output([*dry_run, *variables], cwd=ROOT, text=True)
    homes = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"
    environment = os.environ | dict.fromkeys(homes, str(folder))
    where = {"cwd": folder / "checkout", "env": environment, "process_group": 0}
    with subprocess.Popen(script, shell=True, **where) as shell:
        try:
            # The server writes this page after the file of its details.
            wait_for(lambda: list(folder.glob("jpserver-*-open.html")) or shell.poll() is not None)
            (details,) = folder.glob("jpserver-*.json")
            yield json.loads(details.read_text())
        finally:
            os.killpg(shell.pid, signal.SIGTERM)
    wait_for(lambda: not details.exists())


def code(source):
    unrun = {"outputs": [], "execution_count": None}
    return {"cell_type": "code", "source": source, "metadata": {}} | unrun


def markdown(source):
    return {"cell_type": "markdown", "source": source, "metadata": {}}


class Lab:
    """JupyterLab in a browser. It is slow to load, so the tests share it."""

    def __init__(self, browser, server):
        self.page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        self.notebooks = Path(server["root_dir"]) / "notebooks"
        self.document = self.page.locator(".jp-MainAreaWidget:visible")
        self.page.set_default_timeout(1000 * PATIENCE)
        self.page.goto(f"{server['url']}lab?token={server['token']}")
        self.page.get_by_role("button", name="No", exact=True).click()  # to Jupyter's news

    def open(self, name, cells=None):
        """Open a notebook, or a new one of these cells."""
        if cells:
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            notebook = {"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 4}
            (self.notebooks / name).write_text(json.dumps(notebook))
        opening = "async path => { await jupyterapp.commands.execute('docmanager:open', {path}) }"
        self.page.evaluate(opening, f"notebooks/{name}")
        self.wait_for_kernel()

    def wait_for_kernel(self):
        # Until then, JupyterLab passes over a cell that it is told to run.
        self.page.wait_for_function(
            "() => { const context = jupyterapp.shell.currentWidget?.sessionContext;"
            "return context?.isReady && context.kernelDisplayStatus == 'idle' }"
        )

    def restart_kernel(self):
        self.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        self.wait_for_kernel()

    def choose_theme(self, name):
        change = "theme => { jupyterapp.commands.execute('apputils:change-theme', {theme}) }"
        self.page.evaluate(change, f"JupyterLab {name}")
        self.page.locator(f"body[data-jp-theme-name='JupyterLab {name}']").wait_for(
            state="attached"
        )
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def choose(self, menu, item):
        self.page.get_by_role("menuitem", name=menu, exact=True).click()
        self.page.locator(".lm-Menu").get_by_text(item, exact=True).click()

    def run(self, source):
        """Type into the last cell, run it, and return its output area."""
        cells = self.document.locator(".jp-CodeCell")
        cell = cells.nth(cells.count() - 1)
        cell.get_by_role("textbox").fill(source)
        self.page.keyboard.press("Shift+Enter")
        return cell.locator(".jp-OutputArea")

    def close_all(self):
        """Shut each kernel down, and close each tab unsaved."""
        self.page.evaluate(
            "async () => { await jupyterapp.serviceManager.sessions.shutdownAll();"
            "for (const tab of [...jupyterapp.shell.widgets('main')]) tab.dispose() }"
        )
