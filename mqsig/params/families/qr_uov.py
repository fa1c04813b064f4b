"""QR-UOV's parameters and named sets."""

from collections.abc import Iterator
from dataclasses import dataclass

from mqsig.params.families.uov import ASANUMA, PUBLIC_SEED_BYTES, SECRET_SEED_BYTES
from mqsig.params.family import Family
from mqsig.params.record import Entry, OilShape, Parameters, Uncosted
from mqsig.params.sizes import check_level, element_bits, element_bytes, packed_bytes, triangle
from mqsig.params.space import Point, Space, Values, least_level
from mqsig.runtime.checks import MAX_FIELD_BITS, choice, prime_power

TRINOMIALS = {
    (127, 3): (1, 1),
    (31, 3): (1, 1),
    (127, 10): (2, 3),
    (31, 10): (5, 3),
    (7, 10): (2, 1),
}
"""By (q, ell), the (c, e) of the submission's irreducible x^ell - c x^e - 1."""
MAX_DEGREE = 128


@dataclass(frozen=True, kw_only=True)
class QRUOVParameters(Parameters):
    """UOV over GF(q) with v vinegar and m oil variables, in blocks of size ell."""

    family = "qr-uov"
    custom_status = "unanalysed: no security is claimed, and small QR-UOV is easily broken"

    q: int
    v: int
    m: int
    ell: int
    level: int = 1
    """NIST's level whose length of salt is used. It claims no security."""
    variant: str = "aes"
    """What expands the public seed: aes or shake."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if prime_power(self.q)[0] == 2:
            raise ValueError("q must be odd: symmetric matrices cannot sign in characteristic 2")
        check_level(self.level)
        choice("variant", self.variant, ("aes", "shake"))
        if self.v % self.ell or self.m % self.ell:
            raise ValueError(f"ell = {self.ell} must divide v = {self.v} and m = {self.m}")
        if self.ell > MAX_DEGREE or (self.q**self.ell).bit_length() > MAX_FIELD_BITS:
            raise ValueError(
                f"ell must be at most {MAX_DEGREE}, and q^ell below 2^{MAX_FIELD_BITS}"
            )

    @property
    def n(self) -> int:
        """The number of variables over GF(q)."""
        return self.v + self.m

    @property
    def V(self) -> int:
        """The number of vinegar variables over GF(q^ell)."""
        return self.v // self.ell

    @property
    def M(self) -> int:
        """The number of oil variables over GF(q^ell)."""
        return self.m // self.ell

    @property
    def N(self) -> int:
        """The number of variables over GF(q^ell)."""
        return self.V + self.M

    @property
    def delta(self) -> int:
        """How far below m a signer's rank may fall. It then tries about q^delta salts.

        The rule gives the submission's 2, 3 and 4 for q = 127, 31 and 7.
        """
        return max(d for d in range(5) if self.q**d <= 2**15)

    @property
    def salt_bytes(self) -> int:
        return 12 + 4 * self.level

    @property
    def public_key_bytes(self) -> int:
        entries = self.m * triangle(self.M) * self.ell
        return PUBLIC_SEED_BYTES + packed_bytes(entries, element_bits(self.q))

    @property
    def secret_key_bytes(self) -> int:
        return SECRET_SEED_BYTES

    @property
    def signature_bytes(self) -> int:
        return self.salt_bytes + packed_bytes(self.n, element_bits(self.q))

    @property
    def expanded_bytes(self) -> int:
        # The matrices over the extension. Only `quadratic_map` writes their blocks out.
        return self.m * self.N * self.n * element_bytes(self.q)

    @property
    def oil_shape(self) -> OilShape:
        return OilShape(self.q**self.ell, self.N, self.m, self.M)

    def signing_attempts(self) -> float:
        return 1.0  # it is the salt that is retried

    def uncosted_attacks(self) -> Iterator[Uncosted]:
        if self.n >= 3 * self.m:
            yield Uncosted(*ASANUMA, ("n / m",))


# By (q, ell), the (v, m) of levels 1, 3 and 5. The submission's main sets have q = 127.
_SIZES = {
    (127, 3): ((156, 54), (228, 78), (306, 105)),
    (31, 3): ((165, 60), (246, 87), (324, 114)),
    (31, 10): ((600, 70), (890, 100), (1120, 120)),
    (7, 10): ((740, 100), (1100, 140), (1490, 190)),
    (127, 10): ((540, 60), (820, 90), (1040, 110)),
}
_NUMERALS = {1: "I", 3: "III", 5: "V"}


def _sets() -> Iterator[Entry]:
    for (q, ell), sizes in _SIZES.items():
        for (level, numeral), (v, m) in zip(_NUMERALS.items(), sizes, strict=True):
            name = numeral if (q, ell) == (127, 3) else f"{q}-{ell}-{v}-{m}"
            for variant in "aes", "shake":
                yield Entry(
                    name=f"QR-UOV-{name}" + "-shake" * (variant == "shake"),
                    params=QRUOVParameters(q=q, v=v, m=m, ell=ell, level=level, variant=variant),
                    status="unbroken: no attack below its level is known to this project",
                    source="the QR-UOV submission to NIST's additional signatures, "
                    f"{level}q{q}L{ell}-{variant}",
                    version="NIST round 3",
                    claimed_level=f"NIST {level}",
                )


SETS = tuple(_sets())


def _vinegar(p: Point) -> Values:
    ell = max(p["ell"], 1)
    return range(ell, 2 * ell * p["m"] + 50 * ell, ell)


FAMILY = Family(
    QRUOVParameters,
    SETS,
    scheme="mqsig.schemes.qr_uov.scheme:QRUOV",
    fast="mqsig.schemes.qr_uov.fast:FastQRUOV",
    costs="mqsig.estimators.families.qr_uov:attacks",
    search=Space(
        {"q": (7, 31, 127), "ell": (3, 10), "m": range(1, 251)},
        "v",
        _vinegar,
        derived={"level": least_level},
    ),
    bench="QR-UOV-I",
)
