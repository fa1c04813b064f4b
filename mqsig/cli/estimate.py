"""`mqsig estimate`, and the options that it shares with `mqsig search`."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from mqsig.cli.common import SET_HELP, YES, Arguments, Commands, Parser, add_command, note, read_set
from mqsig.display.plots.figure import FORMATS
from mqsig.display.report import FORMS, Report
from mqsig.estimators import models
from mqsig.estimators.comparing import compare
from mqsig.estimators.optimiser import Value
from mqsig.params.record import Entry
from mqsig.runtime.checks import quoted
from mqsig.runtime.files import check_writable, write_files
from mqsig.runtime.limits import Budget


def add_commands(commands: Commands) -> None:
    example = "mqsig estimate uov-Ip uov-Is --model nist --model peer --max-memory 80"
    parser = add_command(commands, "estimate", run, example, "force", "timeout")
    problems = "mq:q=,n=,m= or minrank:q=,rows=,cols=,k=,r="
    targets = f"{SET_HELP}; a key file; or a problem, {problems}. Several make one table"
    parser.add_argument("sets", nargs="+", metavar="SET|FILE", help=targets)
    parser.add_argument(
        "--pin",
        action="append",
        default=[],
        metavar="ATTACK.KEY=VALUE",
        help="fix a parameter of an attack; may be repeated",
    )
    view = parser.add_mutually_exclusive_group().add_argument
    view("--explain", metavar="ATTACK", help="show how this attack's cost is computed")
    view("--summary", action="store_true", help="a line for each set, by kind of attack")
    labels = "a set's name in the table; give one for each set, in their order"
    parser.add_argument("--label", action="append", metavar="TEXT", help=labels)
    add_shared_options(parser)


def add_shared_options(parser: Parser) -> None:
    """Add the choice of attacks, of the cost model and of the output."""
    add = parser.add_argument
    add("--attack", action="append", metavar="NAME", help="count this one only; may be repeated")
    add("--format", choices=FORMS.values(), help="default: text, or by the suffix of --out")
    add("--out", type=Path, metavar="FILE", help="write the result there")
    add("--plot", type=Path, metavar="FILE", help="draw the result as .png, .pdf or .svg")
    add = parser.add_argument_group("cost model").add_argument
    presets = "the preset (default: nist); `estimate` takes several"
    add("--model", action="append", choices=models.MODELS, help=presets)
    add("--omega", type=float, metavar="W", help="the exponent of linear algebra, from 2 to 3")
    add("--gates", choices=models.GATES, help="the cost of a product of r-bit field elements")
    add("--max-memory", type=float, metavar="LOG2_BITS", help="what an attack may store")
    add("--memory-access", choices=models.MEMORY_ACCESS, help="multiply time by this of memory")
    for name, quantum, what in ("quantum", True, "with"), ("classical", False, "without"):
        options: dict[str, Any] = {"action": "store_const", "dest": "quantum", "const": quantum}
        add(f"--{name}", **options, help=f"guess {what} Grover's algorithm")
    add("--max-depth", type=float, metavar="LOG2", help="the deepest quantum circuit")


def cost_models(arguments: Arguments) -> list[models.CostModel]:
    given: Any = {key: getattr(arguments, key, None) for key in models.Changes.__annotations__}
    changes: Any = {key: value for key, value in given.items() if value is not None}
    return [models.choose_model(x, changes) for x in dict.fromkeys(arguments.model or ["nist"])]


def output(arguments: Arguments, inputs: Iterable[Path] = ()) -> Callable[[Report], None]:
    """Check where and how the result is wanted, and return the function that puts it there."""
    path, form, plot = arguments.out, arguments.format, arguments.plot
    if arguments.json and form not in (None, "json"):
        raise ValueError(f"--json and --format {form} contradict each other")
    if path and plot and path.resolve() == plot.resolve():
        raise ValueError("--plot and --out name the same file")
    if plot and plot.suffix.lower()[1:] not in FORMATS:
        raise ValueError(f"--plot writes a .png, .pdf or .svg file, not {plot}")
    check_writable(filter(None, [path, plot]), force=arguments.force, inputs=inputs)
    by_suffix = FORMS.get(path.suffix.lower(), "text") if path else "text"
    form = "json" if arguments.json else form or by_suffix

    def put(result: Report) -> None:
        if path is None:
            print(result.render(form).decode(), end="")
        else:
            write_files({path: result.render(form)}, force=arguments.force)
        if plot:
            try:
                content = result.render(plot.suffix.lower()[1:])
            except ValueError as nothing_to_show:
                note(f"{plot} was not written: {nothing_to_show}")
            else:
                write_files({plot: content}, force=arguments.force)

    return put


def _pins(items: list[str]) -> dict[str, dict[str, Value]]:
    pins: dict[str, dict[str, Value]] = {}
    for item in items:
        name, _, value = (part.strip() for part in item.partition("="))
        attack, _, key = name.partition(".")
        if not (attack and key and value):
            raise ValueError(f"--pin takes ATTACK.KEY=VALUE, such as fxl.k=3, not {quoted(item)}")
        if key in pins.setdefault(attack, {}):
            raise ValueError(f"{quoted(name)} is pinned twice")
        try:
            pins[attack][key] = float(value)
        except ValueError:
            pins[attack][key] = value
    return pins


def run(arguments: Arguments) -> int:
    """Give the cost of every known attack on one parameter set, or on several side by side."""
    read = {text: read_set(text) for text in arguments.sets}
    put = output(arguments, [Path(text) for text, (_, kind) in read.items() if kind])
    sets, chosen = (
        _labelled(arguments, [read[x][0] for x in arguments.sets]),
        cost_models(arguments),
    )
    # The output's shape follows from the command line alone, so that scripts can rely on it.
    single, name = len(arguments.sets) == len(arguments.model or [""]) == 1, arguments.explain
    if name is not None and not single:
        raise ValueError("--explain takes one set and one model")
    options: dict[str, Any] = {"pin": _pins(arguments.pin)}
    options["attacks"] = arguments.attack if name is None else [name]
    with Budget(arguments.timeout).enforced():
        if arguments.summary:
            put(compare(sets, chosen, summary=True, **options))
        else:
            table = compare(sets, chosen, summary=False, **options)
            put(table[0][name].explain() if name is not None else table[0] if single else table)
    return YES


def _labelled(arguments: Arguments, sets: list[Entry]) -> object:
    if (labels := arguments.label) is None:
        return sets
    if not len(sets) == len(labels) == len(set(labels)):
        raise ValueError(f"give a different --label for each of the {len(sets)} sets")
    return dict(zip(labels, sets, strict=True))
