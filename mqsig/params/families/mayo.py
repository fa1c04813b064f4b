"""MAYO's parameters and named sets."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod

from mqsig.params.families.uov import ASANUMA, PUBLIC_SEED_BYTES
from mqsig.params.family import Family
from mqsig.params.record import Entry, OilShape, Parameters, Uncosted
from mqsig.params.signing import retrying
from mqsig.params.sizes import check_level, element_bits, element_bytes, packed_bytes, triangle
from mqsig.params.space import Space, least_level
from mqsig.runtime.checks import prime_power

TAILS = {
    64: (8, 0, 2, 8),
    78: (8, 1, 1),
    80: (2, 0, 4, 2),
    108: (8, 0, 1, 7),
    142: (4, 0, 8, 1),
}
"""By m, the low terms of the submission's irreducible polynomials over GF(16)."""

# By k, round 3's exponents: each row of the symmetric table, from its diagonal entry on.
_EXPONENTS = {
    5: "11 13 3 4 6 / 0 14 10 2 / 8 1 5 / 12 9 / 7",
    10: "10 25 7 44 40 24 12 32 5 27 / 6 45 50 19 0 11 14 37 52 / 51 16 42 30 53 8 21 4 / "
    "15 39 26 48 54 23 34 / 22 33 1 35 41 18 / 13 46 17 2 47 / 36 20 49 43 / 38 29 9 / 3 31 / 28",
    11: "35 13 39 32 4 7 40 14 43 62 64 / 55 42 11 63 19 58 49 36 12 20 / "
    "6 15 57 47 16 34 44 46 50 / 18 5 21 28 10 51 24 31 / 38 0 56 29 54 60 23 / "
    "22 27 61 3 48 8 / 37 45 30 1 17 / 26 52 59 41 / 25 9 2 / 53 65 / 33",
    12: "62 30 52 53 24 0 25 12 71 20 57 32 / 7 37 55 43 70 31 47 35 9 69 15 / "
    "64 26 76 45 54 10 40 34 11 19 / 61 16 60 5 18 42 17 8 75 / 41 27 6 2 4 51 68 38 / "
    "63 22 49 23 1 21 48 / 14 29 44 65 77 72 / 58 67 59 39 56 / 33 73 36 74 / 28 46 3 / 50 13 / 66",
}


@dataclass(frozen=True, kw_only=True)
class MAYOParameters(Parameters):
    """m forms in n variables over GF(q) with an oil space of dimension o, whipped k times."""

    family = "mayo"
    custom_status = "unanalysed: no security is claimed, and small MAYO is easily broken"

    q: int
    n: int
    m: int
    o: int
    k: int
    level: int = 1
    """NIST's level whose lengths of seed, salt and digest are used. It claims no security."""
    round: int = 3
    """Round 2 has no linear term, and other exponents."""

    def __post_init__(self) -> None:
        super().__post_init__()
        prime_power(self.q)
        check_level(self.level)
        if self.round not in (2, 3):
            raise ValueError(f"round must be 2 or 3, not {self.round}")
        if self.v < 1:
            raise ValueError(f"MAYO needs vinegar variables: n = {self.n} must exceed o = {self.o}")
        if self.k * self.o < self.m:
            raise ValueError(f"to sign, ko = {self.k * self.o} must be at least m = {self.m}")
        if triangle(self.k) > self.m:
            raise ValueError(
                f"k(k + 1)/2 = {triangle(self.k)} may not exceed m = {self.m}, "
                "or the powers of z that whip the map are linearly dependent"
            )

    @property
    def v(self) -> int:
        """The number of vinegar variables of the base map."""
        return self.n - self.o

    @property
    def w(self) -> int:
        """The number of variables of the whipped map."""
        return self.k * self.n

    @property
    def exponents(self) -> list[list[int]]:
        """The symmetric k x k table Z. Its upper triangle counts from 0, in some order."""
        k = self.k
        if self.round == 3 and k in _EXPONENTS:
            rows = [list(map(int, row.split())) for row in _EXPONENTS[k].split("/")]
        else:
            rows = [
                [triangle(k) - triangle(d - 1) - 1 - j for j in range(d)] for d in range(k, 0, -1)
            ]
        return [[rows[min(i, j)][abs(i - j)] for j in range(k)] for i in range(k)]

    @property
    def salt_bytes(self) -> int:
        return 20 + 4 * self.level

    @property
    def digest_bytes(self) -> int:
        return 24 + 8 * self.level

    @property
    def public_key_bytes(self) -> int:
        return PUBLIC_SEED_BYTES + packed_bytes(self.m * triangle(self.o), element_bits(self.q))

    @property
    def secret_key_bytes(self) -> int:
        return self.salt_bytes

    @property
    def signature_bytes(self) -> int:
        return packed_bytes(self.w, element_bits(self.q)) + self.salt_bytes

    @property
    def expanded_bytes(self) -> int:
        # The base map, or the matrices that whip it. Only `quadratic_map` writes the result out.
        return (
            self.m * max(triangle(self.n), self.k**2 * max(self.m, self.o)) * element_bytes(self.q)
        )

    @property
    def oil_shape(self) -> OilShape:
        return OilShape(self.q, self.n, self.m, self.o)

    def signing_attempts(self) -> float:
        spare = self.k * self.o - self.m
        return retrying(
            prod(1 - 1 / self.q**i for i in range(spare + 1, min(spare + self.m, 64) + 1))
        )

    def uncosted_attacks(self) -> Iterator[Uncosted]:
        if self.w >= 3 * self.m:
            yield Uncosted(*ASANUMA, ("w / m",))
        if self.q % 2:
            yield Uncosted("geometric-forgery", "Ostuzzi 2026, for odd q", ("q",))
        elif (
            self.round == 3 and self.n < self.m + 3
        ):  # its source gives the whole attack only above
            yield Uncosted("geometric-forgery", "Ostuzzi 2026, for n < m + 3", ("n - m",))


_UNBROKEN = "unbroken: no attack below its level is known to this project"
_BORDERLINE = (
    "unbroken: it is on the border of its level. The geometric-forgery of Ostuzzi 2026 takes "
    "2^140 to 2^146 gates, depending on what is charged; in our model it is below by 1.8 bits, "
    "and the collision attack, given 2^132 bits of free memory, by 0.3"
)
_GEOMETRIC = (
    "weakened: a forgery in about 2^128 gates (Ostuzzi 2026) is below its level; "
    "superseded by MAYO-1"
)
_BARELY = (
    "unbroken: only the geometric-forgery of Ostuzzi 2026 is below its level, by 0.3 bits; "
    "superseded by MAYO-3"
)
_WEDGE = (
    "weakened: key recovery in about 2^113 gates (Ran 2025) is below its level; "
    "superseded by MAYO-2"
)


def _entry(number: int, round: int, n: int, m: int, o: int, k: int, status: str) -> Entry:
    level = 1 if number == 2 else number
    return Entry(
        name=f"MAYO-{number}" + "-r2" * (round == 2),
        params=MAYOParameters(q=16, n=n, m=m, o=o, k=k, level=level, round=round),
        status=status,
        source="the MAYO submission to NIST's additional signatures",
        version=f"NIST round {round}",
        claimed_level=f"NIST {level}",
        kat_title=f"MAYO_{number}",
    )


SETS = (
    _entry(1, 3, 88, 80, 8, 10, _UNBROKEN),
    _entry(2, 3, 86, 64, 13, 5, _BORDERLINE),
    _entry(3, 3, 118, 108, 10, 11, _UNBROKEN),
    _entry(5, 3, 154, 142, 12, 12, _UNBROKEN),
    _entry(1, 2, 86, 78, 8, 10, _GEOMETRIC),
    _entry(2, 2, 81, 64, 17, 4, _WEDGE),
    _entry(3, 2, 118, 108, 10, 11, _BARELY),
    _entry(5, 2, 154, 142, 12, 12, f"{_UNBROKEN}; superseded by MAYO-5"),
)


FAMILY = Family(
    MAYOParameters,
    SETS,
    scheme="mqsig.schemes.mayo.scheme:MAYO",
    fast="mqsig.schemes.mayo.fast:FastMAYO",
    costs="mqsig.estimators.families.mayo:attacks",
    search=Space(
        {"q": (16,), "m": range(2, 201, 2), "k": range(1, 17)},
        "n",
        lambda p: range(2, 4 * p["m"] + 50),
        derived={"o": lambda p, _: -(-p["m"] // max(p["k"], 1)), "level": least_level},
    ),
    bench="MAYO-1",
)
