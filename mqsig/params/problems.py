"""The two hard problems, `mq:q,n,m` and `minrank:q,rows,cols,k,r`. They are not schemes."""

from dataclasses import dataclass

from mqsig.params import catalogue
from mqsig.params.family import Family
from mqsig.params.record import Entry, Parameters
from mqsig.params.sizes import element_bits, packed_bytes, triangle
from mqsig.params.space import Space
from mqsig.runtime.checks import prime_power, quoted


@dataclass(frozen=True, kw_only=True)
class Problem(Parameters):
    """An instance counts as a public key, and its solution as a secret key and a signature."""

    custom_status = "a problem: random instances, with no trapdoor"

    q: int

    def __post_init__(self) -> None:
        super().__post_init__()
        prime_power(self.q)

    @property
    def secret_key_bytes(self) -> int:
        return self.signature_bytes

    def _bytes(self, elements: int) -> int:
        return packed_bytes(elements, element_bits(self.q))


@dataclass(frozen=True, kw_only=True)
class MQProblem(Problem):
    """Find any solution of m quadratic equations in n unknowns over GF(q)."""

    family = "mq"

    n: int
    m: int

    @property
    def public_key_bytes(self) -> int:
        return self._bytes(self.m * triangle(self.n + 1))

    @property
    def signature_bytes(self) -> int:
        return self._bytes(self.n)


@dataclass(frozen=True, kw_only=True)
class MinRankProblem(Problem):
    """Find a combination of rank at most r of k + 1 matrices of size rows x cols over GF(q)."""

    family = "minrank"

    rows: int
    cols: int
    k: int
    r: int

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.r >= min(self.rows, self.cols):
            raise ValueError(f"every {self.rows} x {self.cols} matrix has rank at most {self.r}")
        if self.k >= self.rows * self.cols:
            raise ValueError(f"k + 1 = {self.k + 1} matrices of that size are linearly dependent")

    @property
    def public_key_bytes(self) -> int:
        return self._bytes((self.k + 1) * self.rows * self.cols)

    @property
    def signature_bytes(self) -> int:
        return self._bytes(self.k)


PROBLEMS = {
    "mq": Family(
        MQProblem,
        costs="mqsig.estimators.generic.direct:solutions",
        search=Space(
            {"q": (2, 16, 31, 256)}, "n", lambda _: range(1, 600), {"m": lambda p, _: p["n"]}
        ),
    ),
    "minrank": Family(
        MinRankProblem,
        costs="mqsig.estimators.generic.minrank:attacks",
        search=Space(
            {"q": (16,), "r": range(1, 17)},
            "rows",
            lambda p: range(p["r"] + 2, 65),
            {
                "cols": lambda p, _: p["rows"],
                # The most matrices for which the planted solution is expected to be the only one.
                "k": lambda p, _: (p["rows"] - p["r"]) * (p["cols"] - p["r"]) - 1,
            },
        ),
    ),
}


def family_of(params: Parameters | type[Parameters]) -> Family:
    """Return the declaration of a problem or a scheme. One that was never registered is bare."""
    bare = params if isinstance(params, type) else type(params)
    return PROBLEMS.get(params.family) or catalogue.family(params.family) or Family(bare)


def resolve(target: object) -> Entry:
    """Return the entry of a set's or a problem's name, a scheme, a key or a parameter record.

    >>> resolve("MQ: q=2^4, n=9, m=12").name
    'mq:q=16,n=9,m=12'
    """
    if isinstance(target, str):
        head, _, arguments = target.partition(":")
        problem = PROBLEMS.get(head.strip().lower())
        if problem and len(target) <= catalogue.MAX_NAME_LENGTH:
            return Entry.custom(catalogue.parse(problem.parameters, arguments))
        return catalogue.lookup(target)
    if isinstance(target, Parameters):
        return Entry.custom(target)
    scheme = getattr(target, "scheme", target)  # a key stands for its set
    entry = getattr(scheme, "entry", scheme)
    if not isinstance(entry, Entry):
        raise TypeError(f"expected a set's name, a scheme or its parameters, not {quoted(target)}")
    return entry
