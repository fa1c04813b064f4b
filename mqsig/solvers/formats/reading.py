"""From a file, pasted text or a Sage object to a System."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from mqsig.runtime.checks import quoted
from mqsig.runtime.files import decoded, read_bytes
from mqsig.runtime.limits import Budget
from mqsig.solvers.formats import anf, challenge, listed
from mqsig.solvers.formats.options import Options
from mqsig.solvers.formats.pasted import Pasted
from mqsig.solvers.formats.source import Source
from mqsig.solvers.system import System

MAX_BYTES = 2**26


def read_system(
    source: Any,
    *,
    format: str = "auto",
    field: Any = None,
    modulus: Any = None,
    generator: str | None = None,
    variables: Any = None,
    integers: str | None = None,
    lines: str | None = None,
) -> list[Any]:
    """Return the non-zero polynomials of a file, or of pasted text, as Sage polynomials.

    Text that declares no field needs `field`: a size, or a Sage field. An extension has the Conway
    polynomial unless `modulus` is given. `generator` is what the text calls its generator.
    Text that has two readings is refused, and an option picks one: `variables` lists the unknowns,
    `integers` is "codes" or "multiples" of 1, and `lines` that start with a sign are "separate"
    polynomials or "joined" to the one above.

    >>> read_system("(x + y)^2 + y**2, 0*y + x*x - 1/2", field=7)
    [x^2 + 2*x*y + 2*y^2, x^2 + 3]
    """
    options = {"format": format, "field": field, "modulus": modulus, "generator": generator}
    system = load(source, Budget(), **options, variables=variables, integers=integers, lines=lines)
    if system.order == "?":  # the polynomials are the same under any
        system = replace(system, order="degrevlex")
    return system.to_sage(system.polynomials)


def load(given: Any, budget: Budget, **options: Any) -> System:
    """Return the system in a file, in text, or in whatever `System.of` takes."""
    if not isinstance(given, os.PathLike | str | bytes):
        if named := [name for name, value in options.items() if value not in (None, "auto")]:
            raise ValueError(f"{named[0]} is an option only for files and text")
        return System.of(given)
    data: Any = given
    name = ""
    if isinstance(given, os.PathLike) or (isinstance(given, str) and _is_path(given)):
        data, name = read_bytes(given, MAX_BYTES, "a system"), os.fspath(given)
    try:
        return parse(data, name, budget, **options)
    except ValueError as error:
        if options or "`" not in str(error):
            raise
        cause = f"{error}. Give that keyword to mqsig.solvers.read_system, and pass its result here"
        raise ValueError(cause) from None


def _is_path(text: str) -> bool:
    if "\n" in text or not 0 < len(text) < 256:
        return False
    if not (exists := Path(text).exists()) and not re.search(r"[+*^=,\[]| - ", text):
        raise FileNotFoundError(
            f"{quoted(text)} was taken for a file's name, and there is no such file; "
            "if it is a polynomial, put it in square brackets"
        )
    return exists


def parse(data: str | bytes, name: str, budget: Budget, **given: Any) -> System:
    if len(data) > MAX_BYTES:
        raise ValueError(f"the text is too long for a system: the limit is {MAX_BYTES} bytes")
    text = data if isinstance(data, str) else decoded(data)
    source, options = Source(text, name), Options(**given)
    format = _recognise(source, options) if options.format == "auto" else options.format
    source.position = 0
    if format == "mq-challenge":
        return challenge.read(source, options, budget)
    if format == "anf":
        return anf.read(source, options, budget)
    if format == "libfes" or (format == "msolve" and not source.take(r"(?=\[)")):  # [ opens a basis
        return listed.read(source, options, budget, msolve=format == "msolve")
    return Pasted(source, options, budget).read()


def _recognise(source: Source, options: Options) -> str:
    """Return the format, or "auto" for the one reader of Sage's, Magma's and Singular's text."""
    if source.take("(?=-----BEGIN MQSIG)"):
        raise source.fault("this is a key or a signature: use mqsig.load_key", source.position)
    if source.take(challenge.START):
        return "mq-challenge"
    if anf.is_anf(source):
        return "anf"
    return listed.recognise(source, options) or "auto"
