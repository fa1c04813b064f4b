"""SNOVA's parameters and named sets."""

from collections.abc import Iterator
from dataclasses import dataclass

from mqsig.params.family import Family
from mqsig.params.record import Entry, OilShape, Parameters, Uncosted
from mqsig.params.signing import regular, retrying
from mqsig.params.sizes import element_bits, element_bytes, packed_bytes, triangle
from mqsig.params.space import Space
from mqsig.runtime.checks import choice, prime_power

PUBLIC_SEED_BYTES, SECRET_SEED_BYTES, SALT_BYTES, KEY_HASH_BYTES = 16, 32, 16, 48
EXPANSIONS = ("shake", "aes")


@dataclass(frozen=True, kw_only=True)
class SNOVAParameters(Parameters):
    """m1 bilinear forms on v + o blocks of size ell. A signature is r vectors."""

    family = "snova"
    custom_status = "unanalysed: no security is claimed, and small SNOVA is easily broken"

    q: int
    v: int
    o: int
    ell: int
    r: int = None  # type: ignore[assignment]  # becomes ell
    m1: int = None  # type: ignore[assignment]  # becomes ceil(o r / ell)
    round: int = 3
    expansion: str = "shake"

    def __post_init__(self) -> None:
        given_m1 = self.m1 is not None
        object.__setattr__(self, "r", self.ell if self.r is None else self.r)
        object.__setattr__(self, "m1", self.m1 if given_m1 else 1)
        super().__post_init__()
        if not given_m1:
            object.__setattr__(self, "m1", self._usual_m1)
        prime_power(self.q)
        choice("expansion", self.expansion, EXPANSIONS)
        if self.ell < 2:
            raise ValueError("SNOVA needs blocks of size ell >= 2; without blocks, use UOV")
        if self.round not in (2, 3):
            raise ValueError(f"round must be 2 or 3, not {self.round}")
        if self.round == 2 and (self.q, self.r, self.m1) != (16, self.ell, self.o):
            raise ValueError("round 2 has q = 16, r = ell and m1 = o")
        if self.o > self.m1 * self.ell * self.r:
            raise ValueError("o may be at most m1 ell r, or the forms' values miss most targets")

    @property
    def _usual_m1(self) -> int:
        return -(-self.o * self.r // self.ell)

    @property
    def rows(self) -> int:
        """The size of a public matrix over the field, and the height of a signature."""
        return (self.v + self.o) * self.ell

    @property
    def n(self) -> int:
        """The number of the public map's variables."""
        return self.rows * self.r

    @property
    def m(self) -> int:
        """The number of its equations."""
        return self.o * self.ell * self.r

    @property
    def N(self) -> int:
        """The number of terms in each of its o outputs."""
        return (self.ell + self.round - 1) * self.r

    @property
    def public_key_bytes(self) -> int:
        entries = self.m1 * (self.o * self.ell) ** 2
        return PUBLIC_SEED_BYTES + packed_bytes(entries, element_bits(self.q))

    @property
    def secret_key_bytes(self) -> int:
        return PUBLIC_SEED_BYTES + SECRET_SEED_BYTES + KEY_HASH_BYTES * (self.round == 3)

    @property
    def signature_bytes(self) -> int:
        return packed_bytes(self.n, element_bits(self.q)) + SALT_BYTES

    @property
    def expanded_bytes(self) -> int:
        forms = self.m1 * self.ell**2
        mixing = max(forms * self.r**2 * self.m, self.N * forms * self.r**2)
        # Only an attack builds the public map, which may take twice the limit: SNOVA-V-K's does.
        public_map = self.m * triangle(self.n) // 2
        return max(forms * self.rows**2, mixing, public_map) * element_bytes(self.q)

    def arguments(self) -> dict[str, int | str]:
        implied = {"r": self.ell, "m1": self._usual_m1}
        return {key: x for key, x in super().arguments().items() if implied.get(key) != x}

    @property
    def oil_shape(self) -> OilShape:
        return OilShape(self.q, self.rows, self.m1 * self.ell**2, self.o * self.ell)

    def signing_attempts(self) -> float:
        return retrying(regular(self.q, self.m))

    def uncosted_attacks(self) -> Iterator[Uncosted]:
        yield Uncosted("block-forgery", "Cabarcas et al. 2024", ("o", "ell", "r"))
        yield Uncosted("block-intersection", "Furue et al. 2025", ("v / o", "ell"))
        if self.q % 2:
            yield Uncosted("odd-wedge", "Jin et al. 2025", ("q",))


# name: NIST level, v, o, ell, r, m1
_ROUND_3 = {
    "I-K": (1, 29, 3, 4, 8, 5),
    "I-B": (1, 27, 4, 4, 6, 5),
    "I-S": (1, 27, 5, 4, 4, 5),
    "III-K": (3, 38, 4, 4, 8, 7),
    "III-B": (3, 38, 5, 4, 6, 7),
    "III-S": (3, 38, 6, 4, 5, 7),
    "V-K": (5, 40, 4, 5, 8, 6),
    "V-B": (5, 40, 5, 5, 6, 6),
    "V-S": (5, 40, 6, 5, 5, 6),
}
_WEDGE = "key recovery in about 2^{} gates (Bros et al. 2026)"
_ROUND_2 = {
    (24, 5, 4): "unbroken: no attack below its level is known to this project, but "
    f"{_WEDGE.format(155)} took most of its margin; superseded by SNOVA-I-S",
    (25, 8, 3): f"broken: {_WEDGE.format(110)} is far below its level",
    (37, 17, 2): f"broken: {_WEDGE.format(103)} is far below its level",
}
_SOURCE = "the SNOVA submission to NIST's additional signatures"


def _sets() -> Iterator[Entry]:
    for name, (level, v, o, ell, r, m1) in _ROUND_3.items():
        for suffix, expansion in (("", "shake"), ("-aes", "aes"))[: 1 + (level == 1)]:
            yield Entry(
                name=f"SNOVA-{name}{suffix}",
                params=SNOVAParameters(q=16, v=v, o=o, ell=ell, r=r, m1=m1, expansion=expansion),
                status="unbroken: no attack below its level is known to this project",
                source=_SOURCE,
                version="NIST round 3",
                claimed_level=f"NIST {level}",
                kat_title=f"SNOVA-{name}{suffix}".upper().replace("-", "_"),
            )
    for (v, o, ell), status in _ROUND_2.items():
        yield Entry(
            name=f"SNOVA-{v}-{o}-16-{ell}",
            params=SNOVAParameters(q=16, v=v, o=o, ell=ell, round=2, expansion="aes"),
            status=status,
            source=_SOURCE,
            version="NIST round 2",
            claimed_level="NIST 1",
            kat_title=f"SNOVA_{v}_{o}_{ell}",
        )


FAMILY = Family(
    SNOVAParameters,
    tuple(_sets()),
    scheme="mqsig.schemes.snova.scheme:SNOVA",
    fast="mqsig.schemes.snova.fast:FastSNOVA",
    costs="mqsig.estimators.families.snova:attacks",
    search=Space(
        {"q": (16,), "ell": (4, 5), "r": range(4, 9), "o": range(1, 10)},
        "v",
        lambda p: range(p["o"] + 1, 100),
    ),
    bench="SNOVA-I-S",
)
