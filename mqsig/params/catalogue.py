"""The named parameter sets, and the reading of `family:key=value,...`."""

import dataclasses
import difflib
import pkgutil
import re
from functools import cache

from mqsig.params import families as declarations
from mqsig.params.family import Family
from mqsig.params.record import Entry, Parameters
from mqsig.runtime.checks import MAX_FIELD_BITS, choice, quoted, unknown

MAX_NAME_LENGTH = 1000

registered: dict[str, Family] = {}
"""The families that users and plug-ins have added, by name."""


@cache
def built_in() -> dict[str, Family]:
    """Return the `FAMILY` of each module in `mqsig.params.families`, by name."""
    modules = pkgutil.iter_modules(declarations.__path__, f"{declarations.__name__}.")
    found = (pkgutil.resolve_name(f"{module.name}:FAMILY") for module in modules)
    return {family.parameters.family: family for family in found}


def add(family: Family) -> None:
    """Add a family and its named sets, or replace an earlier version of that family."""
    own = family.parameters
    name = getattr(own, "family", "")
    if not re.fullmatch(r"[a-z][a-z0-9-]*", name):
        raise ValueError(f"{own.__name__}.family must be lower-case letters, digits and hyphens")
    if name in built_in() and family.scheme != built_in()[name].scheme:  # it may gain costs
        raise ValueError(f"the family {name} is built in; choose another name")
    if name in ("mq", "minrank"):
        raise ValueError(f"{name} names a problem; choose another family name")
    taken = {entry.name.lower(): entry for entry in entries() if entry.params.family != name}
    for entry in family.sets:
        if not isinstance(entry, Entry):
            raise TypeError(f"a named set is a mqsig.schemes.Entry, not {quoted(entry)}")
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._+-]*", entry.name):
            raise ValueError(f"a set's name is letters, digits and ._+- : {quoted(entry.name)}")
        if type(entry.params) is not own:
            raise ValueError(f"the parameters of {entry.name} are not {own.__name__}")
        if taken.setdefault(entry.name.lower(), entry) is not entry:
            raise ValueError(f"the name {entry.name} is taken")
    registered[name] = family


def entries() -> list[Entry]:
    """Return every named set."""
    return [entry for family in (built_in() | registered).values() for entry in family.sets]


def families() -> dict[str, Family]:
    """Return every family by name, those of plug-ins included."""
    load_plugins()
    return built_in() | registered


def family(name: str) -> Family | None:
    """Return the family of that name, if it is built in or has been added."""
    return registered.get(name) or built_in().get(name)


def lookup(name: str | Entry) -> Entry:
    """Return the entry of a named set, in any letter case, or of a custom one.

    >>> lookup("UOV-ip").params.n
    112
    >>> lookup("uov: m=6, n=12, q=2^5-1").name
    'uov:q=31,n=12,m=6'
    """
    if isinstance(name, Entry):
        return name
    try:
        return _find(name)
    except ValueError:
        load_plugins()
        return _find(name)


@cache
def load_plugins() -> None:
    """Import the modules that installed packages announce; they register their own schemes."""
    from importlib.metadata import entry_points  # slow to import, and seldom needed

    for plugin in entry_points(group="mqsig.schemes"):
        plugin.load()


def _find(name: str) -> Entry:
    if not isinstance(name, str):
        raise TypeError(f"a parameter set is named by a string, not {quoted(name)}")
    if len(name) > MAX_NAME_LENGTH:
        raise ValueError(f"a parameter set's name has at most {MAX_NAME_LENGTH} characters")
    head, colon, arguments = name.partition(":")
    head = head.strip().lower()
    known, named = built_in() | registered, {entry.name.lower(): entry for entry in entries()}
    if colon or head in known:
        return Entry.custom(parse(known[choice("family", head, known)].parameters, arguments))
    if head not in named:
        names, hint = [entry.name for entry in entries()], "`mqsig list` shows them all"
        raise unknown("parameter set", name, names, hint, likely=_meant(head))
    return named[head]


def _meant(name: str) -> list[str]:
    """Return the sets of the NIST level that a name ends in, those that it begins, or its stem."""

    def plain(text: str) -> str:
        return re.sub(r"[^a-z0-9]|level|nist", "", text.lower())

    level = [e for e in entries() if plain(e.params.family + e.claimed_level) == plain(name)]
    begun = [e for e in entries() if plain(e.name).startswith(plain(name))]
    names = [entry.name for entry in level or begun]
    shortest = [x for x in names if not any(x.startswith(f"{other}-") for other in names)]
    return (shortest if len(shortest) <= 4 else []) or _by_stem(re.sub(r"[ _]", "-", name))


def _by_stem(name: str) -> list[str]:
    """Return the set that a name starts with, or the variant of it that the rest resembles."""
    names = [entry.name for entry in entries()]
    if not (stems := [f"{x}-" for x in names if name.startswith(f"{x.lower()}-")]):
        return []
    stem = max(stems, key=len)
    variants = {x.removeprefix(stem).lower(): x for x in names if x.startswith(stem)}
    close = difflib.get_close_matches(name[len(stem) :], variants, n=1)
    return [variants[close[0]] if close else stem[:-1]]


def parse(family: type[Parameters], text: str) -> Parameters:
    """Return the parameters that `key=value,...` gives."""
    fields = {field.name: field for field in dataclasses.fields(family)}
    values: dict[str, int | str] = {}
    for item in filter(str.strip, text.split(",")):
        key, equals, value = (part.strip() for part in item.partition("="))
        if not equals:
            raise ValueError(f"expected key=value, got {quoted(item.strip())}")
        if choice(f"{family.family} parameter", key, [*fields, *family.other_keys]) in values:
            raise ValueError(f"{key} is given twice")
        values[key] = value if key in family.text_keys() else number(key, value)
    values = family.fields_from(values)
    if missing := family.missing(values):
        pattern = ",".join(f"{key}=..." for key in family.missing())
        raise ValueError(f"missing {', '.join(missing)}: write {family.family}:{pattern}")
    return family(**values)


def number(key: str, text: str) -> int:
    """Read 251, 2^8 or 2^61-1."""
    match = re.fullmatch(r"(-?[0-9]+)|([0-9]+)(?:\^|\*\*)([0-9]+)([+-][0-9]+)?", text)
    if not match:
        raise ValueError(f"{key} must be an integer, not {quoted(text)}")
    plain, base, exponent, offset = match.groups()
    if plain:
        return int(plain)
    if (int(base).bit_length() - 1) * int(exponent) > MAX_FIELD_BITS:
        raise ValueError(f"{key} must be below 2^{MAX_FIELD_BITS}")
    return int(base) ** int(exponent) + int(offset or 0)
