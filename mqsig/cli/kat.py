"""`mqsig kat`."""

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from mqsig.cli import common
from mqsig.cli.common import NO, YES, Arguments, Commands, about, add_command, report
from mqsig.display.progress import progress
from mqsig.runtime.checks import integer
from mqsig.runtime.files import write_files
from mqsig.runtime.limits import Budget
from mqsig.schemes.base import Scheme
from mqsig.schemes.files import kat
from mqsig.schemes.registry import scheme

NIST_COUNT = 100


def add_commands(commands: Commands) -> None:
    example = "mqsig kat uov-Ip-pkc-skc --check PQCsignKAT_32.rsp"
    parser = add_command(commands, "kat", run, example, "backend", "force", "timeout")
    parser.add_argument("set", metavar="SET", help=common.SET_HELP)
    parser.add_argument(
        "--count", type=int, metavar="N", help=f"cases to write (default: {NIST_COUNT})"
    )
    target = parser.add_mutually_exclusive_group()
    target.add_argument(
        "--check", type=Path, metavar="FILE.rsp", help="recompute this file's cases"
    )
    target.add_argument("--out", type=Path, metavar="FILE.rsp", help="default: standard output")


def run(arguments: Arguments) -> int:
    """Write or check a NIST known-answer file."""
    chosen, budget = scheme(arguments.set, arguments.backend), Budget(arguments.timeout)
    with budget.enforced():
        status = (_check if arguments.check else _write)(arguments, chosen, budget)
    common.warn_about(chosen)
    return status


def _paced(
    cases: Iterable[kat.Case], budget: Budget, show: Callable[[int], None]
) -> Iterator[kat.Case]:
    for done, case in enumerate(cases):
        budget.check()
        show(done)
        yield case


def _write(arguments: Arguments, chosen: Scheme[Any], budget: Budget) -> int:
    count = (
        NIST_COUNT if arguments.count is None else integer("--count", arguments.count, minimum=1)
    )
    if count > kat.MAX_CASES:
        raise ValueError(f"--count must be at most {kat.MAX_CASES}")
    cases = kat.standard_cases(chosen, count)
    if arguments.out is None:
        if arguments.json:
            raise ValueError(
                "--json needs --out or --check, or the file itself goes to standard output"
            )
        for piece in kat.write(chosen, _paced(cases, budget, lambda done: None)):
            sys.stdout.write(piece.decode())
        return YES
    with progress("writing cases", count) as show:
        pieces = kat.write(chosen, _paced(cases, budget, show))
        write_files({arguments.out: pieces}, force=arguments.force)
    report(arguments, f"wrote {count} cases to {arguments.out}", about(chosen) | {"cases": count})
    return YES


def _check(arguments: Arguments, chosen: Scheme[Any], budget: Budget) -> int:
    if arguments.count is not None:
        raise ValueError("--count is for writing; --check reads every case")
    with arguments.check.open("rb") as file, progress("checking cases", None) as show:
        checked, first_wrong = [], None
        for case in _paced(kat.read(chosen, file), budget, show):
            checked.append((case.count, fields := kat.differences(chosen, case)))
            if fields:
                first_wrong = first_wrong or case
    other_set = kat.other_set(chosen, first_wrong) if first_wrong else None
    if not checked:
        raise ValueError(f"{arguments.check} holds no known-answer case")
    wrong = [{"count": count, "fields": fields} for count, fields in checked if fields]
    lines = [f"count = {count}: {', '.join(fields)} differ" for count, fields in checked if fields]
    lines.append(f"{len(checked) - len(wrong)} of {len(checked)} cases match")
    if other_set:
        lines.append(f"{arguments.check} seems to be another set's: {other_set}")
    found = {"cases": len(checked), "mismatches": wrong, "other_set": other_set}
    report(arguments, "\n".join(lines), about(chosen) | found)
    return NO if wrong else YES
