"""VOX's parameters and named sets."""

from collections.abc import Iterator
from dataclasses import dataclass

from mqsig.params.family import Family
from mqsig.params.record import Entry, Parameters, Uncosted
from mqsig.params.signing import ROOT, CannotSign, regular, retrying
from mqsig.params.sizes import element_bits, element_bytes, packed_bytes, triangle
from mqsig.params.space import Space
from mqsig.runtime.checks import prime_power

SEED_BYTES, KEY_HASH_BYTES = 32, 64
MOST_RANDOM_EQUATIONS = 10
"""The highest t at which keys sign."""

# (q, c): (b, a) for the modulus X^c + a X + b of the named sets. Each is the irreducible one with
# the least (a, b). The submission gives the first of each row; none is known for the revised sets.
TRINOMIALS = {
    **{(251, 6): (1, 1), (251, 9): (8, 1), (251, 11): (4, 1), (251, 13): (1, 1)},
    **{(1021, 7): (5, 1), (1021, 11): (20, 1), (1021, 13): (15, 1), (1021, 15): (5, 0)},
    **{(4093, 8): (2, 0), (4093, 13): (21, 1), (4093, 14): (7, 1), (4093, 17): (11, 1)},
}


@dataclass(frozen=True, kw_only=True)
class VOXParameters(Parameters):
    """o oil and v vinegar variables over K = GF(q^c), and t fully random equations over GF(q)."""

    family = "vox"
    custom_status = "broken: at most sizes the family falls to MinRank (Furue and Ikematsu 2023)"
    may_be_zero = ("t",)

    q: int
    o: int
    v: int
    c: int
    t: int

    def __post_init__(self) -> None:
        super().__post_init__()
        if prime_power(self.q) != (self.q, 1) or self.q == 2:
            raise ValueError(f"VOX needs an odd prime q, not {self.q}")
        if self.t >= self.m:
            raise ValueError(
                f"t = {self.t} must be below the number of equations, m = c o = {self.m}"
            )

    @property
    def N(self) -> int:
        """The number of variables over K."""
        return self.o + self.v

    @property
    def n(self) -> int:
        """The number of variables over GF(q)."""
        return self.c * self.N

    @property
    def m(self) -> int:
        """The number of equations, and of oil variables over GF(q)."""
        return self.c * self.o

    @property
    def stored_entries(self) -> int:
        """The number of elements of K in the public key: the oil blocks of m - t forms."""
        return (self.m - self.t) * triangle(self.o)

    @property
    def central_entries(self) -> int:
        """The number of elements of K in the central map, where those blocks are zero."""
        return self.m * triangle(self.N) - self.stored_entries

    @property
    def public_key_bytes(self) -> int:
        return SEED_BYTES + packed_bytes(self.stored_entries * self.c, element_bits(self.q))

    @property
    def secret_key_bytes(self) -> int:
        central = packed_bytes(self.central_entries * self.c, element_bits(self.q))
        return 2 * SEED_BYTES + KEY_HASH_BYTES + central

    @property
    def signature_bytes(self) -> int:
        return packed_bytes(self.n, element_bits(self.q))

    @property
    def expanded_bytes(self) -> int:
        return self.m * triangle(self.n) * element_bytes(self.q)

    def signing_attempts(self) -> float:
        if self.t > MOST_RANDOM_EQUATIONS:
            raise CannotSign(f"keys with t > {MOST_RANDOM_EQUATIONS} cannot sign")
        if self.t == 0:
            return retrying(regular(self.q, self.m))
        # The small system needs a root, and general position. That exponent is fitted to trials.
        return retrying((ROOT if self.t > 1 else 1 / 2) * (1 - 1 / self.q) ** (self.t + 4))

    def uncosted_attacks(self) -> Iterator[Uncosted]:
        if self.t:  # UOV's formulas do not hold beside random forms
            for name, source in _ON_PLAIN_FORMS.items():
                yield Uncosted(name, source, ("t", "v / o"))


_ON_PLAIN_FORMS = {
    "wedge": "Ran 2025; Jin et al. 2025",
    "truncated-rings": "Furue and Ikematsu 2026",
    "schur-macaulay": "Merz and Ran 2026",
}


# level: NIST's, q, t, the submitted (o, v, c), the published log2 cost of MinRank on it, and the
# revised (o, v, c) of the sets a, b and c.
_LEVELS = {
    "I": (1, 251, 6, (8, 9, 6), 39, ((4, 5, 13), (5, 6, 11), (6, 7, 9))),
    "III": (3, 1021, 7, (10, 11, 7), 42, ((5, 6, 15), (6, 7, 13), (7, 8, 11))),
    "V": (5, 4093, 8, (12, 13, 8), 41, ((6, 7, 17), (7, 8, 14), (8, 9, 13))),
}
_FOX = {"I": (251, 48, 72), "III": (4093, 68, 106), "V": (65521, 91, 140)}
_SUBMISSION = "the VOX submission to NIST's additional signatures"


def _sets() -> Iterator[Entry]:
    for name, (level, q, t, (o, v, c), cost, revised) in _LEVELS.items():
        yield Entry(
            name=f"VOX-{name}",
            params=VOXParameters(q=q, o=o, v=v, c=c, t=t),
            status=f"broken: key recovery in 2^{cost} operations by MinRank (Furue and Ikematsu "
            "2023), and in seconds by a direct attack over the extension (Pébereau 2024)",
            source=_SUBMISSION,
            version="NIST round 1",
            claimed_level=f"NIST {level}",
            kat_title=f"VOX-{96 + 32 * level}",
        )
        for letter, (o, v, c) in zip("abc", revised, strict=True):
            yield Entry(
                name=f"VOX-{name}{letter}",
                params=VOXParameters(q=q, o=o, v=v, c=c, t=t),
                status="broken: key recovery by stacked MinRank (Guo et al. 2024); "
                "not checked against vectors",
                source="the designers' answer to MinRank (ePrint 2023/1822), second-hand; "
                "the field's modulus is inferred",
                version="revised 2023",
                claimed_level=f"NIST {level}",
            )
    for name, (q, o, v) in _FOX.items():
        yield Entry(
            name=f"FOX-{name}",
            params=VOXParameters(q=q, o=o, v=v, c=1, t=8),
            status="unbroken: no attack below its level is known to this project",
            source=f"{_SUBMISSION}, without the quotient ring",
            version="NIST round 1",
            claimed_level=f"NIST {_LEVELS[name][0]}",
        )


SETS = tuple(_sets())


FAMILY = Family(
    VOXParameters,
    SETS,
    scheme="mqsig.schemes.vox.scheme:VOX",
    fast="mqsig.schemes.vox.fast:FastVOX",
    costs="mqsig.estimators.families.vox:attacks",
    search=Space(
        {"q": (251, 1021, 4093), "t": (6, 7, 8), "c": (1, 2, 3, 5, 7), "o": range(1, 130)},
        "v",
        lambda p: range(p["o"], 4 * p["o"] + 20),
    ),
    bench="VOX-I",
)
