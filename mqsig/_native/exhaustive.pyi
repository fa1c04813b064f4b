from typing import Any, final

from numpy.typing import NDArray

MAX_INNER: int

class _Searcher:
    def search(
        self, start: int, width: int, capacity: int, threads: int = 1
    ) -> tuple[int, NDArray[Any]]: ...

@final
class Gray(_Searcher):
    def __new__(cls, forms: NDArray[Any], inner: int) -> Gray: ...

@final
class Sieve(_Searcher):
    def __new__(
        cls,
        monomials: NDArray[Any],
        coefficients: NDArray[Any],
        forms: NDArray[Any],
        searched: int,
    ) -> Sieve: ...

@final
class TruthTables(_Searcher):
    def __new__(cls, monomials: NDArray[Any], ends: NDArray[Any]) -> TruthTables: ...

@final
class Odometer(_Searcher):
    def __new__(
        cls,
        q: int,
        base: int,
        tables: NDArray[Any] | None,
        exponents: NDArray[Any],
        coefficients: NDArray[Any],
        ends: NDArray[Any],
    ) -> Odometer: ...
