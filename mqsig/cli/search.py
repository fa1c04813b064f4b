"""`mqsig search`."""

from collections.abc import Callable
from contextlib import suppress

from mqsig.cli.common import NO, YES, Arguments, Commands, add_command
from mqsig.cli.estimate import add_shared_options, cost_models, output
from mqsig.display.progress import progress
from mqsig.estimators.search.fronts import OBJECTIVES, SearchResult
from mqsig.estimators.search.searching import LEVELS, required_bits, search
from mqsig.estimators.search.spaces import read_space
from mqsig.estimators.search.sweeps import Sweep, sweep, swept_values
from mqsig.params.problems import resolve
from mqsig.runtime.checks import quoted
from mqsig.runtime.limits import Budget


def add_commands(commands: Commands) -> None:
    example = "mqsig search uov:q=16/256,variant=pkc --level 1 --margin 2 --plot front.pdf"
    parser = add_command(commands, "search", run, example, "timeout", "force")
    add = parser.add_argument
    add("family", metavar="FAMILY", help="such as uov or mq; constrain it as uov:q=16/256,m=40..60")
    level = parser.add_mutually_exclusive_group().add_argument
    level("--bits", type=float, metavar="B", help="the log2 cost that every attack must reach")
    level("--level", type=int, choices=LEVELS, help="NIST's: 143, 207 or 272 bits")
    add(
        "--margin", type=float, default=0, metavar="BITS", help="so many more for algebraic attacks"
    )
    add("--minimise", "--minimize", choices=OBJECTIVES, default="public-key")
    add("--max-public-key", type=int, metavar="BYTES")
    add("--max-signature", type=int, metavar="BYTES")
    add(
        "--sweep",
        metavar="KEY=A..B",
        help="vary a parameter, omega or max-memory: for the best set, or one named as FAMILY",
    )
    add_shared_options(parser)


def run(arguments: Arguments) -> int:
    """Find the smallest parameters of a family that reach a level."""
    put, budget = output(arguments), Budget(arguments.timeout)
    with progress("trying parameters", None) as show, budget.enforced():

        def tick(done: int) -> None:
            budget.check()
            show(done)

        result = _compute(arguments, tick)
    put(result)
    return NO if isinstance(result, SearchResult) and not result.front else YES


def _is_one_set(text: str) -> bool:
    with suppress(ValueError):
        return bool(resolve(text))
    return False


def _compute(arguments: Arguments, tick: Callable[[int], None]) -> SearchResult | Sweep:
    model, *others = cost_models(arguments)
    if others:
        raise ValueError("a search has one --model; `mqsig estimate` compares several")
    key, equals, values = (part.strip() for part in (arguments.sweep or "").partition("="))
    if arguments.sweep is not None and not equals:
        raise ValueError(f"--sweep takes KEY=A..B, as in n=100..130, not {quoted(arguments.sweep)}")
    key, attacks, bits = key.replace("-", "_"), arguments.attack, None
    limited = (arguments.max_public_key, arguments.max_signature) != (None, None)
    if (arguments.bits, arguments.level) != (None, None):
        bits = required_bits(arguments.bits, arguments.level, arguments.margin, model)
    elif not equals or limited or arguments.margin:
        raise ValueError("give --level or --bits B, or sweep a whole set with --sweep alone")
    if equals and not limited and (bits is None or _is_one_set(arguments.family)):
        return sweep(
            arguments.family, key, values, model, bits=bits, attacks=attacks, progress=tick
        )
    if equals:  # before the search's work is spent
        swept_values(read_space(arguments.family, {})[0], model, key, values)
    result = search(
        arguments.family,
        arguments.bits,
        model,
        level=arguments.level,
        margin=arguments.margin,
        minimise=arguments.minimise,
        max_public_key=arguments.max_public_key,
        max_signature=arguments.max_signature,
        attacks=attacks,
        progress=tick,
    )
    return result.sweep(key, values, progress=tick) if equals and result.front else result
