"""Installed outside the checkout, in each way that users install, the main job runs."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.helpers import ROOT
from tests.lab_helpers import read_csv

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("install")]


def call(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """A wheel and a git URL of the files that git does not ignore."""
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    copy = tmp_path_factory.mktemp("mqsig")
    listed = call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in filter(lambda name: (ROOT / name).is_file(), listed.split("\0")):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy / name)
    identity = "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"
    for command in ["init", "-q"], ["add", "."], ["commit", "-qm", "snapshot"]:
        call("git", *identity, *command, cwd=copy)
    call(sys.executable, "-m", "build", cwd=copy)  # a source distribution, and the wheel from that
    (wheel,) = copy.glob("dist/*.whl")
    return {"wheel": wheel, "git": f"git+{copy.as_uri()}"}


@pytest.mark.parametrize(
    ("kind", "table", "column", "expected"),
    [
        ("wheel", "regularity", "V", {"16", "24"}),
        ("git", "circulancy", "q", {"2", "7", "16", "31", "251", "256"}),
    ],
)
def test_the_main_job_runs(sources, tmp_path, kind, table, column, expected):
    site = tmp_path / "site"
    call(sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, sources[kind])
    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    where = call(sys.executable, "-c", "import mqsig._native.f4 as n; print(n.__file__)", **outside)
    assert where.startswith(str(site))
    call(site / "bin" / "mqsig", "reproduce", table, "--quick", **outside)
    rows = read_csv(tmp_path / "results" / f"{table}.csv")
    assert {(row["outcome"], row["solver"]) for row in rows} == {("finished", "f4")}
    assert {row[column] for row in rows} == expected
