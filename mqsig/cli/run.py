"""`mqsig run`, and what `mqsig reproduce` shares with it."""

from collections import Counter
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mqsig.cli.common import LIMIT, NO, YES, Arguments, Commands, Parser, add_command, note
from mqsig.display.report import report_paths
from mqsig.runtime.checks import unknown
from mqsig.runtime.limits import positive

if TYPE_CHECKING:
    from mqsig.lab import Results


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "run", run, "mqsig run grid.toml --out results/grid")
    parser.add_argument("file", type=Path, metavar="FILE.toml")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the same folder again resumes"
    )
    add_runner_options(parser)


def add_runner_options(parser: Parser) -> None:
    add = parser.add_argument
    add("--jobs", type=int, metavar="N", help="worker processes (default: one a core)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler's workers")
    add("--timeout", type=float, metavar="SECONDS", help="stop after this long, and report so far")
    add("--run-timeout", type=float, metavar="SECONDS", help="give up one trial, and record that")
    add("--cpu-timeout", type=float, metavar="SECONDS", help="the same, by CPU time")
    add("--cell-budget", type=float, metavar="SECONDS", help="the CPU time that a cell may spend")
    add("--memory", type=float, metavar="GB", help="one trial's limit (default: a share of free)")
    add("--retry", action="store_true", help="run the trials that crashed or raised an error again")
    add("--force", action="store_true", help="overwrite edited reports; trials are always kept")


def settings(arguments: Arguments) -> dict[str, Any]:
    """Return the runner's keywords."""
    names = "jobs", "scheduler", "timeout", "retry"
    return {name: getattr(arguments, name) for name in names}


def limits(arguments: Arguments) -> dict[str, float | None]:
    """Return the limits of one trial that the command line replaces."""
    given: dict[str, float | None] = {}
    if arguments.run_timeout is not None:
        given |= {"timeout": positive("--run-timeout", arguments.run_timeout), "cpu_timeout": None}
    if arguments.cpu_timeout is not None:
        given["cpu_timeout"] = positive("--cpu-timeout", arguments.cpu_timeout)
    if arguments.memory is not None:
        given["memory"] = positive("--memory", arguments.memory)
    return given


def show(arguments: Arguments, text: str, rows: list[dict[str, Any]]) -> None:
    """Print a table, whose values may be infinite."""
    from mqsig.lab.grids.trials import strict_json

    print(strict_json(rows, indent=2) if arguments.json else text)


def conclude(arguments: Arguments, results: "Results") -> int:
    """Say how the trials ended, and return the exit status."""
    ended = Counter(trial["outcome"] for trial in results.trials)
    ended["not run, as over budget"] = sum(s.counts()["over_budget"] for s in results.samples)
    note("trials: " + ", ".join(f"{count} {outcome}" for outcome, count in (+ended).items()))
    known = results.numbers()
    for name in chain(*results.layout.panels) if ended["finished"] else ():
        if name not in known:  # which only the trials could show
            note(f"not plotted: {unknown('value', name, known)}")
    for trial in results.trials:
        if trial["outcome"] in ("crash", "error"):
            note(f"the first {trial['outcome']}: {trial.get('reason')!r}; --retry runs these again")
            return NO
    return LIMIT if arguments.memory is not None and ended["memory-limit"] else YES


def run(arguments: Arguments) -> int:
    """Run an experiment grid of your own, or resume it."""
    from mqsig.lab import Experiment  # other commands should not pay for these
    from mqsig.lab.execution import runner, store
    from mqsig.lab.execution.reports import Ledger

    experiment, out = Experiment.load(arguments.file), arguments.out
    experiment.limits = replace(experiment.limits, **limits(arguments))
    how = runner.Settings(**settings(arguments))
    if arguments.cell_budget is not None:
        experiment.budget = positive("--cell-budget", arguments.cell_budget)
    Ledger(out).check([*report_paths(out), out / "summary.pdf"], force=arguments.force)

    def save(results: "Results") -> None:
        try:
            files = results.files(out)
        except ValueError as error:  # such as a column that only the trials show to be unknown
            raise ValueError(
                f"{error}. The trials are kept: correct the file, and run it again"
            ) from None
        Ledger(out).write(files, force=arguments.force)

    results = runner.run_and_report(experiment, out, how, save)
    show(arguments, repr(results), results.summary())
    if results.outside:
        note(f"{results.outside} more trials lie outside this grid: kept, but not reported")
    note(f"wrote {out / store.TRIALS} and {out / 'summary'}.csv, .md, .tex, .png and .pdf")
    return conclude(arguments, results)
