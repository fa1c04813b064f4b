"""The choice among the levels of instructions that the native kernels are compiled for."""

import os

from mqsig.runtime.checks import choice

LEVELS = ("portable", "avx2", "avx512", "neon")


def cpu_setting() -> str:
    """Return MQSIG_CPU. A native object reads it when it is made, so caches are keyed by it."""
    return choice("MQSIG_CPU", os.environ.get("MQSIG_CPU") or "auto", ("auto", *LEVELS))
