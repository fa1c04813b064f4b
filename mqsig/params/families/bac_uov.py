"""BAC-UOV's parameters and named sets."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import gcd

from mqsig.params.family import Family
from mqsig.params.record import Entry, OilShape, Parameters, Uncosted
from mqsig.params.signing import regular, retrying
from mqsig.params.sizes import element_bits, element_bytes, packed_bytes, triangle
from mqsig.params.space import Space
from mqsig.runtime.checks import MAX_FIELD_BITS, prime_power

SEED_BYTES = 64
MAX_LIFTING_DEGREE = 128

_BROKEN = "broken: the structural attack of Furue et al. 2020 refutes the family's analysis"


@dataclass(frozen=True, kw_only=True)
class BACUOVParameters(Parameters):
    """V vinegar and O oil blocks of size ell, with keys over GF(q) and signatures over GF(q^r)."""

    family = "bac-uov"
    custom_status = "broken: the family falls to the structural attack of Furue et al. 2020"

    q: int
    V: int
    O: int
    ell: int
    r: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        prime_power(self.q)
        if self.r > MAX_LIFTING_DEGREE or (self.q**self.r).bit_length() > MAX_FIELD_BITS:
            raise ValueError(
                f"r must be at most {MAX_LIFTING_DEGREE}, and q^r below 2^{MAX_FIELD_BITS}"
            )

    @property
    def N(self) -> int:
        """The number of variables over the ring."""
        return self.V + self.O

    @property
    def n(self) -> int:
        """The number of variables over the field."""
        return self.N * self.ell

    @property
    def v(self) -> int:
        """The number of vinegar variables over the field."""
        return self.V * self.ell

    @property
    def m(self) -> int:
        """The number of equations, and of oil variables over the field."""
        return self.O * self.ell

    @property
    def oil_shape(self) -> OilShape:
        return OilShape(self.q, self.n, self.m, self.m)

    @property
    def public_key_bytes(self) -> int:
        return packed_bytes(self.m * triangle(self.O) * self.ell, element_bits(self.q)) + SEED_BYTES

    @property
    def secret_key_bytes(self) -> int:
        entries = self.m * triangle(self.V) + (self.m + 1) * self.V * self.O
        return SEED_BYTES + entries * self.ell * element_bytes(self.q)

    @property
    def signature_bytes(self) -> int:
        return packed_bytes(self.n * self.r, element_bits(self.q))

    @property
    def expanded_bytes(self) -> int:
        # The public map, or the products of a signature's blocks with one another.
        products = self.n * self.r * max(self.N, self.ell * self.r)
        return max(self.m * triangle(self.n), products) * element_bytes(self.q)

    @property
    def is_lifted(self) -> bool:
        return self.r > 1

    def signing_attempts(self) -> float:
        return retrying(regular(self.q**self.r, self.m))

    def uncosted_attacks(self) -> Iterator[Uncosted]:
        if gcd(self.ell, self.q) > 1:
            note = "Furue et al. 2020, where the characteristic divides ell"
            yield Uncosted("bac-structural", note, ("gcd(q, ell)",))
        elif self.ell > 1:
            note = "Furue et al. 2020 report less than our version"
            yield Uncosted("published-structural", note, ("ell", "V / O"))


def _entry(q: int, V: int, O: int, ell: int, r: int, table: int = 0, level: str = "") -> Entry:
    return Entry(
        name=f"bac-uov-{q}-{V}-{O}-{ell}-{r}",
        params=BACUOVParameters(q=q, V=V, O=O, ell=ell, r=r),
        status=_BROKEN if table else "toy: broken by any attack",
        source="Szepieniec and Preneel 2019" + (f", Table {table}" if table else ", at toy size"),
        version="SAC 2019",
        claimed_level=level,
    )


SETS = (
    _entry(3, 6, 2, 7, 3),
    _entry(3, 49, 7, 7, 12, table=1, level="128 bits, quantum"),
    _entry(3, 76, 10, 7, 18, table=1, level="192 bits, quantum"),
    _entry(3, 104, 14, 7, 11, table=1, level="256 bits, quantum"),
    _entry(3, 56, 8, 7, 12, table=2, level="NIST 2"),
    _entry(7, 60, 5, 13, 5, table=2, level="NIST 2"),
    _entry(3, 84, 11, 7, 16, table=2, level="NIST 4"),
    _entry(7, 76, 7, 11, 16, table=2, level="NIST 4"),
    _entry(3, 104, 14, 7, 16, table=2, level="NIST 5"),
    _entry(7, 97, 9, 11, 8, table=2, level="NIST 5"),
)


FAMILY = Family(
    BACUOVParameters,
    SETS,
    scheme="mqsig.schemes.bac_uov.scheme:BACUOV",
    fast="mqsig.schemes.bac_uov.fast:FastBACUOV",
    costs="mqsig.estimators.families.lifted:attacks",
    search=Space(
        {"q": (3, 7), "ell": (7, 11, 13), "r": (1, 5, 7, 11, 12, 16), "O": range(1, 31)},
        "V",
        lambda _: range(1, 250),
    ),
    bench="bac-uov-3-56-8-7-12",
)
