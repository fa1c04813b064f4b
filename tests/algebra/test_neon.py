"""The kernels for 64-bit ARM, cross-compiled and emulated, against the portable ones here."""

import os
import shutil
import subprocess

import pytest

from tests.helpers import ROOT

pytestmark = pytest.mark.slow

COMPILER, EMULATOR = "aarch64-linux-gnu-gcc", "qemu-aarch64"
FOLDERS = sorted(path for path in (ROOT / "native").iterdir() if path.is_dir())
FLAGS = ["-std=gnu11", "-pthread", *(f"-I{x}" for x in FOLDERS)]


def build(folder, levels, *compiler):
    """Compile all of native/ but the bindings, and link it with levels.c."""
    sources = [path for x in FOLDERS for path in x.glob("*.c")]
    levelled = [path for path in sources if ".level." in path.name]
    for level in levels:
        (folder / level).mkdir()
        command = [*compiler, *FLAGS, f"-DMQ_FOR_{level}", "-c", *levelled]
        subprocess.run(command, cwd=folder / level, check=True)
    rest = [*set(sources) - set(levelled), ROOT / "tests/algebra/levels.c", *folder.glob("*/*.o")]
    subprocess.run([*compiler, *FLAGS, *rest, "-o", folder / "levels"], check=True)
    return folder / "levels"


def digests(level, *command):
    environment = os.environ | {"MQSIG_CPU": level}
    return subprocess.check_output(command, env=environment, text=True, timeout=300).splitlines()


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    if not (shutil.which(COMPILER) and shutil.which(EMULATOR)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {COMPILER} and {EMULATOR}")
    levels = "portable", "avx2", "avx512", "neon"
    return digests("portable", build(tmp_path_factory.mktemp("here"), levels, "gcc", "-O0"))


@pytest.mark.parametrize("processor", ["armv8-a", "armv8.2-a+dotprod"])
def test_arm_gives_the_same_results(expected, processor, tmp_path):
    options = "-O3", "-Wall", "-Wextra", "-Werror", "-static", f"-march={processor}"
    program = build(tmp_path, ["portable", "neon"], COMPILER, *options)
    assert len(set(expected)) > 600
    for level in "portable", "neon":
        assert digests(level, EMULATOR, program) == expected
