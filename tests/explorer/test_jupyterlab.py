"""Nothing that JupyterLab offers is dead or stale: kernels, links, progress and the explorer."""

import importlib.util
import json
import os
import re
import shutil

import psutil
import pytest

import mqsig
from tests.helpers import ROOT
from tests.jupyterlab import HEIGHT, Lab, code, markdown, serve, wait_for

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("jupyterlab")]


@pytest.fixture(scope="module")
def shared_lab(tmp_path_factory):
    missing = [name for name in ("jupyterlab", "playwright") if not importlib.util.find_spec(name)]
    missing += [name for name in ("chromium", "make") if not shutil.which(name)]
    if missing:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {missing}")
    from playwright.sync_api import sync_playwright

    with serve(tmp_path_factory.mktemp("jupyter")) as server, sync_playwright() as playwright:
        yield Lab(playwright.chromium.launch(executable_path=shutil.which("chromium")), server)


@pytest.fixture
def lab(shared_lab, tmp_path):
    """JupyterLab, of which a last picture is left in the test's folder."""
    yield shared_lab
    shared_lab.page.screenshot(path=tmp_path / "last.png")
    shared_lab.close_all()


def sources(pattern):
    for path in sorted((ROOT / "notebooks").glob(pattern)):
        for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]:
            yield cell["cell_type"], "".join(cell["source"])


def test_it_opens_on_the_course_and_each_kernel_that_it_offers_imports_mqsig(lab):
    lab.page.locator(".jp-DirListing-item", has_text="1-mq-problem.ipynb").wait_for()
    kernels = lab.document.locator(".jp-LauncherCard[data-category=Notebook]")
    kernels.first.wait_for()
    for i in range(kernels.count()):
        kernels.nth(i).click()
        lab.wait_for_kernel()
        output = lab.run("import mqsig; print('version', mqsig.__version__)")
        output.get_by_text(f"version {mqsig.__version__}").wait_for()
        lab.choose("File", "New Launcher")


def test_each_link_to_the_docs_opens_its_page_at_its_heading(lab):
    text = "\n".join(source for _, source in sources("*.ipynb"))
    links = sorted(set(re.findall(r"\]\((\.\./[^)]+)\)", text)))
    assert len(links) > 8
    lab.open("links.ipynb", [markdown("\n\n".join(f"[{link}]({link})" for link in links))])
    for link in links:
        lab.document.get_by_role("link", name=link, exact=True).click()
        path, _, anchor = link.partition("#")
        page = (ROOT / "notebooks" / path).read_text(encoding="utf-8")
        titles = re.findall(r"^#+ (.*)", page.replace("`", ""), re.MULTILINE)
        title = next(x for x in titles if anchor.lower() in ("", x.lower().replace(" ", "-")))
        heading = lab.document.locator(".jp-MarkdownViewer").get_by_role("heading", name=title)
        wait_for(lambda heading=heading: 0 < heading.first.bounding_box()["y"] < HEIGHT)
        lab.page.keyboard.press("Alt+w")


def test_a_long_solve_shows_its_steps_and_stops_in_one_line(lab):
    lab.open("solve.ipynb", [code("")])
    hard = "mqsig.QuadraticMap.random(31, n=24, m=24, seed=1)"
    output = lab.run(f"import mqsig; mqsig.solve({hard}, threads=1, memory=4)")
    output.get_by_text(re.compile(r"\d+ +3 +[\d,]+ x [\d,]+")).wait_for()
    lab.choose("Kernel", "Interrupt Kernel")
    error = output.locator("[data-mime-type='application/vnd.jupyter.stderr']").inner_text()
    assert re.fullmatch(r"KeyboardInterrupt: interrupted, after finishing degree \d", error.strip())
    easy = lab.run("mqsig.solve(mqsig.QuadraticMap.random(31, n=3, m=3, seed=1))")
    easy.get_by_text("solution over GF(31)").wait_for()


class Explorer:
    """The explorer of notebook 8, started by that notebook's own cells."""

    def __init__(self, lab, name):
        wanted = re.compile(r"\bExplorer\b|^FAMILIES =", re.MULTILINE)
        cells = [text for kind, text in sources("8-*") if kind == "code" and wanted.search(text)]
        lab.open(name, [code("\n".join(cells)), code("")])
        self.root = lab.document
        lab.choose("Run", "Run All Cells")
        self.shows("uov:q=256,n=112,m=44")

    def control(self, name):
        label = self.root.page.get_by_text(name, exact=True)
        return self.root.locator(".widget-inline-hbox", has=label)

    def type(self, name, value):
        box = self.control(name).locator(".widget-readout")
        box.fill(str(value))
        box.press("Enter")

    def select(self, name, value):
        self.control(name).locator("select").select_option(label=str(value))

    def shows(self, *texts):
        """Wait for findings that are not marked as stale, and return their pictures."""
        fresh = self.root.locator(".mqsig-findings:not(.mqsig-stale)")
        for text in texts:
            fresh = fresh.filter(has_text=text)
        fresh.wait_for()
        return [image.get_attribute("src") for image in fresh.locator("img").all()]


def best(name, **model):
    return str(mqsig.estimate(name, **model).best)


def test_the_explorer_follows_each_control_whatever_else_the_notebook_does(lab):
    explorer = Explorer(lab, "controls.ipynb")
    names = "level = memory = family = quantum = knobs = mqsig = FAMILIES = 143"
    lab.run(f"{names}; print('over' + 'written')").get_by_text("overwritten").wait_for()
    first = explorer.shows(best("uov-Ip"))

    explorer.select("q", 16)
    assert explorer.shows(best("uov:q=16,n=112,m=44")) != first
    explorer.type("n", 120)
    explorer.shows(best("uov:q=16,n=120,m=44"))
    explorer.control("n").get_by_role("slider").press("ArrowRight")
    explorer.shows("n=121")
    explorer.select("memory", 30)
    explorer.shows(best("uov:q=16,n=121,m=44", max_memory=30), "beyond the bound")
    explorer.select("level", "80 bits")
    explorer.type("margin", 3)
    explorer.control("model peer").get_by_role("checkbox").check()
    assert len(explorer.shows("80 bits with a margin of 3", "Model peer")) == 3
    explorer.select("memory", "any")
    explorer.root.get_by_role("button", name="Find smallest sets").click()
    explorer.shows("The smallest uov sets that reach 2^83", "uov:q=16")
    explorer.type("n", 20)
    assert explorer.shows("No result: UOV needs vinegar variables") == []

    # Only a slider that takes every number has a box to type in.
    explorer.select("family", "mqq")
    explorer.select("n", 64)
    explorer.shows("mqq:n=64", "broken")
    assert explorer.control("n").locator("[contenteditable]").count() == 0


STUCK_AT_113 = """
import os, signal, mqsig.explorer.controls as controls
def stuck(setting, costs=controls.costs):
    if setting.parameters["n"] == 113:
        open(f"{os.getpid()}.stuck", "w")
        signal.pause()
    return costs(setting)
controls.costs = stuck
print("pat" + "ched")
"""


def test_a_chart_that_is_out_of_date_is_marked_and_a_newer_move_cancels_its_work(lab):
    explorer = Explorer(lab, "stale.ipynb")
    lab.run(STUCK_AT_113).get_by_text("patched").wait_for()
    explorer.type("n", 113)
    (stuck,) = wait_for(lambda: list(lab.notebooks.glob("*.stuck")))
    explorer.root.get_by_text("out of date").wait_for()
    stale = explorer.root.locator(".mqsig-stale")
    assert float(stale.evaluate("x => getComputedStyle(x).opacity")) < 0.5
    explorer.type("n", 114)
    explorer.shows("n=114")
    explorer.root.get_by_text("out of date").wait_for(state="detached")
    assert not psutil.pid_exists(int(stuck.stem))


def test_a_saved_explorer_opens_as_a_line_that_says_to_run_its_cell(lab):
    Explorer(lab, "saved.ipynb")
    lab.choose("File", "Save Notebook")
    wait_for(lambda: "Run this cell" in (lab.notebooks / "saved.ipynb").read_text())
    lab.close_all()
    lab.open("saved.ipynb")
    output = lab.document.locator(".jp-OutputArea-output")
    output.get_by_text("Run this cell to start the explorer.").wait_for()
    assert output.count() == 1
