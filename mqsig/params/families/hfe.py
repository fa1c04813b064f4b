"""The parameters of HFE as the textbooks have it. It has no named sets."""

from dataclasses import dataclass
from itertools import count

from mqsig.params.families.hfev import BROKEN
from mqsig.params.family import Family
from mqsig.params.signing import ROOT
from mqsig.params.trapdoor import TrapdoorParameters, map_shape
from mqsig.runtime.checks import MAX_FIELD_BITS

MAX_DEGREE = 2**16


@dataclass(frozen=True, kw_only=True)
class HFEParameters(TrapdoorParameters):
    """A polynomial of degree at most D over GF(q^n), with v vinegars and `minus` equations cut."""

    family = "hfe"
    custom_status = BROKEN
    may_be_zero = ("minus", "v")

    q: int
    n: int
    D: int
    minus: int = 0
    v: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 2 <= self.n < MAX_FIELD_BITS or (self.q**self.n).bit_length() > MAX_FIELD_BITS:
            raise ValueError(f"n must be at least 2, and q^n must be below 2^{MAX_FIELD_BITS}")
        least = 3 if self.q == 2 else 2  # the first exponent that is not linear
        if not least <= self.D <= min(MAX_DEGREE, self.q**self.n - 1):
            raise ValueError(f"D must be from {least} to {MAX_DEGREE}, and below q^n, not {self.D}")

    @property
    def m(self) -> int:  # type: ignore[override]
        """The number of public equations."""
        if self.minus >= self.n:
            raise ValueError(f"minus = {self.minus} leaves none of the {self.n} equations")
        return self.n - self.minus

    @property
    def w(self) -> int:
        """The number of public variables."""
        return self.n + self.v

    @property
    def conjugates(self) -> int:
        """The number of the powers X, X^q, X^(q^2), ... whose degree is at most D."""
        return next(i for i in count() if self.q**i > self.D)

    def signing_attempts(self) -> float:
        return 1 / ROOT


@map_shape.register
def _(params: HFEParameters) -> tuple[int, int, int]:
    return params.q, params.w, params.m


FAMILY = Family(
    HFEParameters,
    scheme="mqsig.schemes.hfe.scheme:HFE",
    costs="mqsig.estimators.families.hfev:textbook_attacks",
)
