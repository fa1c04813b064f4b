"""UOV's parameters and named sets."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod
from typing import Any, ClassVar

from mqsig.params.family import Family
from mqsig.params.record import Entry, OilShape, Parameters
from mqsig.params.signing import CannotSign, regular, retrying
from mqsig.params.sizes import element_bits, element_bytes, packed_bytes, triangle
from mqsig.params.space import Point, Space, Values
from mqsig.runtime.checks import choice, integer, prime_power

VARIANTS = ("classic", "pkc", "pkc-skc")
SECRET_SEED_BYTES, PUBLIC_SEED_BYTES, SALT_BYTES = 32, 16, 16
ASANUMA = "asanuma", "Asanuma et al. 2026 count less than we do for many spare unknowns"


@dataclass(frozen=True, kw_only=True)
class UOVParameters(Parameters):
    """m quadratic forms in n variables over GF(q) that vanish on a space of dimension o."""

    family = "uov"
    custom_status = "unanalysed: no security is claimed, and small or balanced UOV is easily broken"
    other_keys: ClassVar[dict[str, str]] = {"v": "n"}

    q: int
    n: int
    m: int
    o: int = None  # type: ignore[assignment]  # becomes m
    variant: str = "classic"

    def __post_init__(self) -> None:
        if self.o is None:
            object.__setattr__(self, "o", self.m)
        super().__post_init__()
        prime_power(self.q)
        choice("variant", self.variant, VARIANTS)
        if self.o > self.m:
            raise ValueError(f"the oil dimension o = {self.o} may not exceed m = {self.m}")
        if self.v < 1:
            raise ValueError(
                f"UOV needs vinegar variables: n = {self.n} must exceed the oil dimension {self.o}"
            )

    @classmethod
    def fields_from(cls, given: dict[str, Any]) -> dict[str, Any]:
        """Papers give v and o. Then n = v + o, and m is o unless it is given too."""
        fields = {key: value for key, value in given.items() if value is not None}
        if (o := fields.get("o", fields.get("m"))) is None:
            return fields
        fields.setdefault("m", o)
        if "v" in fields:
            n = integer("v", fields.pop("v"), minimum=1) + integer("o", o, minimum=1)
            if fields.setdefault("n", n) != n:
                raise ValueError(f"n = {fields['n']} is not v + o = {n}; give only one of n and v")
        return fields

    @property
    def v(self) -> int:
        """The number of vinegar variables."""
        return self.n - self.o

    @property
    def oil_shape(self) -> OilShape:
        return OilShape(self.q, self.n, self.m, self.o)

    def shapes(self) -> dict[str, tuple[int, ...]]:
        """Return the shape in which each part of a key is stored."""
        v, o, m = self.v, self.o, self.m
        return {
            "O": (o, v),  # column by column
            "P1": (triangle(v), m),
            "P2": (v, o, m),
            "P3": (triangle(o), m),
            "S": (v, o, m),
        }

    def _bytes(self, *parts: str) -> int:
        shapes = self.shapes()
        return sum(packed_bytes(prod(shapes[part]), element_bits(self.q)) for part in parts)

    @property
    def public_key_bytes(self) -> int:
        if self.variant == "classic":
            return self._bytes("P1", "P2", "P3")
        return PUBLIC_SEED_BYTES + self._bytes("P3")

    @property
    def secret_key_bytes(self) -> int:
        if self.variant == "pkc-skc":
            return SECRET_SEED_BYTES
        return SECRET_SEED_BYTES + self._bytes("O", "P1", "S")

    @property
    def signature_bytes(self) -> int:
        return packed_bytes(self.n, element_bits(self.q)) + SALT_BYTES

    @property
    def expanded_bytes(self) -> int:
        return self.m * triangle(self.n) * element_bytes(self.q)

    def arguments(self) -> dict[str, int | str]:
        arguments = super().arguments()
        if self.o == self.m:
            del arguments["o"]
        return arguments

    def signing_attempts(self) -> float:
        if self.o < self.m:
            raise CannotSign("keys with o < m cannot sign")
        return retrying(regular(self.q, self.m))


# name: NIST level, q, (n, m) in round 2, (n, m) in round 3, and the published log2 gates of
# Furue and Ikematsu's attack on the former, where it is below the level.
_NIST = {
    "Is": (1, 16, (160, 64), (160, 64), None),
    "Ip": (1, 256, (112, 44), (119, 45), 128),
    "III": (3, 256, (184, 72), (193, 72), 182),
    "V": (5, 256, (244, 96), (259, 96), 223),
}
_STANDING = "unbroken: no attack below its level is known to this project"
_BARELY = {
    "Is": "unbroken: only the collision attack, given 2^130 bits of free memory, is below its "
    "level, by 2.3 bits",
    "Ip": "unbroken: several-targets is below its level by 1.1 bits; given over 2^100 bits of free "
    "memory, it is below by "
    "7.4 bits, and pxl and partitions by 3.5; divided-powers, which is unconfirmed, is by 1.0",
    "V": "unbroken: only divided-powers, which is unconfirmed and needs 2^124 bits of free memory, "
    "is below its level, by 1.0 bits",
}


def _nist_sets() -> Iterator[Entry]:
    for name, (level, q, (n, m), (n3, m3), attack) in _NIST.items():
        for variant in VARIANTS:
            suffix = "" if variant == "classic" else f"-{variant}"
            weakened = (
                f"weakened: key recovery in 2^{attack} gates (Furue and Ikematsu 2026) is below "
                f"its level; superseded by uov-{name}-r3"
            )
            yield Entry(
                name=f"uov-{name}{suffix}",
                params=UOVParameters(q=q, n=n, m=m, variant=variant),
                status=weakened if attack else _BARELY[name],
                source="the UOV submission to NIST's additional signatures",
                version="NIST round 2",
                claimed_level=f"NIST {level}",
                kat_title=f"OV({q},{n},{m})-{variant}",
            )
            yield Entry(
                name=f"uov-{name}-r3{suffix}",
                params=UOVParameters(q=q, n=n3, m=m3, variant=variant),
                status=_BARELY.get(name, _STANDING) + "; not checked against vectors" * (level > 1),
                source="the UOV submission's third round, with sizes as liboqs reports them",
                version="NIST round 3",
                claimed_level=f"NIST {level}",
                kat_title=f"OV({q},{n3},{m3})-{variant}",
            )


def _paper_sets() -> Iterator[Entry]:
    for bits, m in (128, 53), (192, 82), (256, 112):
        for row, variant in ("Plain", "classic"), ("PCT", "pkc"):
            yield Entry(
                name=f"uov-{row.lower()}-{bits}",
                params=UOVParameters(q=256, n=3 * m, m=m, variant=variant),
                status="unanalysed: a row for comparison, whose level predates the newer attacks",
                source=f"Szepieniec and Preneel 2019, Table 1, {row}",
                version="SAC 2019",
                claimed_level=f"{bits} bits, quantum",
            )


SETS = (*_nist_sets(), *_paper_sets())


def _variables(p: Point) -> Values:
    m = p.get("m") or p["o"]
    return range(m + 1, 5 * m + 50)


FAMILY = Family(
    UOVParameters,
    SETS,
    scheme="mqsig.schemes.uov.scheme:UOV",
    fast="mqsig.schemes.uov.fast:FastUOV",
    costs="mqsig.estimators.families.uov:attacks",
    search=Space(
        {"q": (4, 16, 256), "m": range(1, 400)}, "n", _variables, stand_ins={"v": "n", "o": "m"}
    ),
    bench="uov-Ip",
)
