"""Rainbow's parameters and named sets."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod

from mqsig.params.family import Family
from mqsig.params.record import Entry, OilShape, Parameters
from mqsig.params.signing import regular, retrying
from mqsig.params.sizes import element_bits, element_bytes, packed_bytes, triangle
from mqsig.params.space import Space
from mqsig.runtime.checks import choice, prime_power

SEED_BYTES, SALT_BYTES = 32, 16
VARIANTS = ("classic", "circumzenithal", "compressed")
HASHES = ("sha256", "sha384", "sha512")

# A block of a batch of forms is named by its layer, and its two groups of variables.
CENTRAL_BLOCKS = ("1VV", "1VA", "2VV", "2VA", "2VB", "2AA", "2AB")
OTHER_BLOCKS = ("1VB", "1AA", "1AB", "1BB", "2BB")
MAP_BLOCKS = ("S1", "T1", "T2", "T3")


@dataclass(frozen=True, kw_only=True)
class RainbowParameters(Parameters):
    """v1 vinegar variables V, and two layers of o1 and o2 equations and oil variables A and B."""

    family = "rainbow"
    custom_status = "broken: the family falls to the attacks of Beullens 2021 and 2022"

    q: int
    v1: int
    o1: int
    o2: int
    variant: str = "classic"
    hash: str = "sha256"

    def __post_init__(self) -> None:
        super().__post_init__()
        prime_power(self.q)
        choice("variant", self.variant, VARIANTS)
        choice("hash", self.hash, HASHES)

    @property
    def n(self) -> int:
        """The number of variables."""
        return self.v1 + self.m

    @property
    def m(self) -> int:
        """The number of equations."""
        return self.o1 + self.o2

    def shape(self, block: str) -> tuple[int, ...]:
        """Return the shape in which a block of a key is stored. S and T go column by column."""
        size = {"V": self.v1, "A": self.o1, "B": self.o2, "1": self.o1, "2": self.o2}
        groups = {"S1": "BA", "T1": "AV", "T2": "BV", "T3": "BA"}.get(block)
        if groups:
            return size[groups[0]], size[groups[1]]
        forms, rows, columns = (size[letter] for letter in block)
        return (triangle(rows), forms) if block[1] == block[2] else (rows * columns, forms)

    def _bytes(self, *blocks: str) -> int:
        return sum(packed_bytes(prod(self.shape(x)), element_bits(self.q)) for x in blocks)

    @property
    def public_key_bytes(self) -> int:
        if self.variant == "classic":
            return packed_bytes(self.m * triangle(self.n), element_bits(self.q))
        return SEED_BYTES + self._bytes(*OTHER_BLOCKS)

    @property
    def secret_key_bytes(self) -> int:
        if self.variant == "compressed":
            return 2 * SEED_BYTES
        return SEED_BYTES + self._bytes(*MAP_BLOCKS, *CENTRAL_BLOCKS)

    @property
    def signature_bytes(self) -> int:
        return packed_bytes(self.n, element_bits(self.q)) + SALT_BYTES

    @property
    def expanded_bytes(self) -> int:
        return self.m * self.n**2 * element_bytes(self.q)

    @property
    def oil_shape(self) -> OilShape:
        return OilShape(self.q, self.n, self.m, self.o2)

    def signing_attempts(self) -> float:
        return retrying(regular(self.q, self.o1)) + retrying(regular(self.q, self.o2))


# name: NIST level, q, v1, o1, o2, hash
_NIST = {
    "I": (1, 16, 36, 32, 32, "sha256"),
    "III": (3, 256, 68, 32, 48, "sha384"),
    "V": (5, 256, 96, 36, 64, "sha512"),
}


def _sets() -> Iterator[Entry]:
    for name, (level, q, v1, o1, o2, hash_name) in _NIST.items():
        for variant in VARIANTS:
            yield Entry(
                name=f"Rainbow-{name}" + ("" if variant == "classic" else f"-{variant}"),
                params=RainbowParameters(q=q, v1=v1, o1=o1, o2=o2, variant=variant, hash=hash_name),
                status="broken: key recovery (Beullens 2022) is far below its level",
                source="the Rainbow submission to NIST",
                version="NIST round 3 of the first call",
                claimed_level=f"NIST {level}",
                kat_title=f"RAINBOW({q},{v1},{o1},{o2}) - {variant}",
            )


FAMILY = Family(
    RainbowParameters,
    tuple(_sets()),
    scheme="mqsig.schemes.rainbow.scheme:Rainbow",
    fast="mqsig.schemes.rainbow.fast:FastRainbow",
    costs="mqsig.estimators.families.rainbow:attacks",
    search=Space(
        {"q": (16, 256), "o1": range(16, 49, 8), "o2": range(8, 137, 8)},
        "v1",
        lambda _: range(1, 300),
    ),
    bench="Rainbow-I",
)
