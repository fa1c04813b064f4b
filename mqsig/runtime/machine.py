"""This machine, and the share of its memory and cores that a container or Slurm leaves us."""

import os
import platform
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

import psutil

from mqsig import __version__, sage

ROOT = Path("/")
_CGROUPS = {
    "": ("sys/fs/cgroup", "memory.max", "anon"),
    "memory": ("sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss"),
}
"""For versions 2 and 1: the mount, the limit's file, and the count of what cannot be reclaimed."""


@cache
def hardware() -> str:
    """Return the processor, its cores and the system. The first call takes a second."""
    import cpuinfo

    processor = cpuinfo.get_cpu_info().get("brand_raw", platform.machine())
    return f"{processor}, {os.cpu_count()} cores, {platform.system()}"


def software(*, with_sage: bool) -> str:
    sage_version = f"Sage {sage.VERSION}, " if with_sage else ""
    return f"mqsig {__version__}, {sage_version}Python {platform.python_version()}"


def describe(*, with_sage: bool = True) -> str:
    """Return what a timing depends on besides its experiment, in one line."""
    return f"{hardware()}; {software(with_sage=with_sage)}"


def free_bytes() -> int:
    """Return the least that the machine, a control group or the Slurm job has left."""
    left = [psutil.virtual_memory().available]
    for folder, limit, counted in _limited_groups(ROOT):
        used = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
        left.append(limit - int(used.get(counted, 0)))
    if allocated := _slurm_bytes():  # where Slurm sets no control group, it watches and kills
        left.append(allocated - psutil.Process().memory_info().rss)
    return max(min(left), 1)


def memory_owner() -> str:
    """Return whose memory that is. Processes of a machine that give one answer share it."""
    if _slurm_bytes():
        return f"Slurm job {_variable('SLURM_JOB_ID')}"
    if groups := _limited_groups(ROOT):
        folder, _, _ = min(reversed(groups), key=lambda group: group[1])
        return f"control group {folder.stat().st_ino}"  # in a container, its path is always /
    return "the machine"


def resident_bytes() -> int:
    """Return the memory that this process holds. Linux also tells which of it is only files."""
    held = _process(os.getpid()).memory_info()
    return held.rss - getattr(held, "shared", 0)


_process = lru_cache(maxsize=1)(psutil.Process)


def cores() -> int:
    """Return the cores that the affinity mask, a container's quota and the Slurm job allow."""
    import loky  # slow to import, and often not needed

    count = loky.cpu_count()
    return min(count, _variable("SLURM_CPUS_PER_TASK") or _variable("SLURM_CPUS_ON_NODE") or count)


def _slurm_bytes() -> int:
    per_cpu = _variable("SLURM_MEM_PER_CPU") * _variable("SLURM_CPUS_ON_NODE")
    return (_variable("SLURM_MEM_PER_NODE") or per_cpu) << 20


def _variable(name: str) -> int:
    value = os.environ.get(name, "")
    return int(value) if value.isdecimal() else 0


@cache
def _limited_groups(root: Path) -> list[tuple[Path, int, str]]:
    return [group for group in _groups(root) if group[1] < psutil.virtual_memory().total]


def _groups(root: Path) -> Iterator[tuple[Path, int, str]]:
    """Yield this process's control groups and their ancestors: Slurm limits the job, not a step."""
    listing = root / "proc/self/cgroup"
    for line in listing.read_text().splitlines() if listing.exists() else ():
        _, controller, path = line.split(":", 2)
        if controller in _CGROUPS:
            mount, name, counted = _CGROUPS[controller]
            group = Path(path.lstrip("/"))
            for folder in (root / mount / member for member in (group, *group.parents)):
                limit = (folder / name).read_text() if os.access(folder / name, os.R_OK) else "max"
                if limit.strip() != "max":
                    yield folder, int(limit), counted
