from typing import Any, final

from numpy.typing import NDArray

@final
class Solver:
    def __new__(cls, p: int, n: int) -> Solver: ...
    def solve(self, forms: NDArray[Any]) -> NDArray[Any] | None: ...
