"""LUOV's parameters and named sets."""

from collections.abc import Iterator
from dataclasses import dataclass

from mqsig.params.families.bac_uov import MAX_LIFTING_DEGREE
from mqsig.params.family import Family
from mqsig.params.record import Entry, OilShape, Parameters
from mqsig.params.signing import regular, retrying
from mqsig.params.sizes import packed_bytes, triangle
from mqsig.params.space import Space

SEED_BYTES, SALT_BYTES = 32, 16


@dataclass(frozen=True, kw_only=True)
class LUOVParameters(Parameters):
    """m equations in m oil and v vinegar variables: binary keys, signatures over GF(2^r)."""

    family = "luov"
    custom_status = "broken: the family falls to the subfield attack of Ding et al. 2019"

    r: int
    m: int
    v: int

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.r > MAX_LIFTING_DEGREE:
            raise ValueError(f"r must be at most {MAX_LIFTING_DEGREE}, not {self.r}")

    @property
    def q(self) -> int:
        """The size of the field that keys are over."""
        return 2

    @property
    def n(self) -> int:
        """The number of variables."""
        return self.v + self.m

    @property
    def oil_shape(self) -> OilShape:
        return OilShape(self.q, self.n, self.m, self.m)

    @property
    def public_key_bytes(self) -> int:
        return SEED_BYTES + packed_bytes(self.m * triangle(self.m), 1)

    @property
    def secret_key_bytes(self) -> int:
        return SEED_BYTES

    @property
    def signature_bytes(self) -> int:
        return packed_bytes(self.n, self.r) + SALT_BYTES

    @property
    def expanded_bytes(self) -> int:
        # The public map, or its products with the r binary vectors of a signature.
        return self.m * max(triangle(self.n + 1), (self.n + 1) * self.r)

    @property
    def is_lifted(self) -> bool:
        return self.r > 1

    def signing_attempts(self) -> float:
        return retrying(regular(self.q**self.r, self.m))


def _sets() -> Iterator[Entry]:
    table_1 = {128: (68, 40, 296), 192: (84, 60, 444), 256: (90, 82, 600)}
    table_2 = {2: (48, 43, 222), 4: (64, 61, 302), 5: (80, 76, 363)}
    rows = [(1, "SAC 2019", f"{bits} bits, quantum", *sizes) for bits, sizes in table_1.items()]
    rows += [(2, "NIST round 2", f"NIST {level}", *sizes) for level, sizes in table_2.items()]
    for table, version, level, r, m, v in rows:
        yield Entry(
            name=f"luov-{r}-{m}-{v}",
            params=LUOVParameters(r=r, m=m, v=v),
            status="broken: below its level according to Ding et al. 2019 (subfield attack); "
            "our bytes are not the authors'",
            source=f"Szepieniec and Preneel 2019, Table {table}",
            version=version,
            claimed_level=level,
        )


SETS = tuple(_sets())


FAMILY = Family(
    LUOVParameters,
    SETS,
    scheme="mqsig.schemes.luov.scheme:LUOV",
    fast="mqsig.schemes.luov.fast:FastLUOV",
    costs="mqsig.estimators.families.lifted:attacks",
    search=Space(
        {"r": (7, 8, 16, 32, 47, 48, 61, 64, 79, 80), "m": range(1, 160)},
        "v",
        lambda _: range(1, 1000),
    ),
    bench="luov-48-43-222",
)
