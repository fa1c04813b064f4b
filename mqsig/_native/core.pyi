from typing import Any, final

import numpy as np
from numpy.typing import NDArray

LEVELS: tuple[str, ...]

@final
class Field:
    def __new__(cls, p: int, modulus: int = 2) -> Field: ...
    @property
    def dtype(self) -> np.dtype[Any]: ...
    @property
    def cpu(self) -> str: ...
    def add_scaled(
        self, summand: NDArray[Any], factors: NDArray[Any], scaled: NDArray[Any]
    ) -> NDArray[Any]: ...
    def echelon(
        self, matrix: NDArray[Any], modulus: NDArray[Any] | None = None
    ) -> tuple[NDArray[Any], list[int]]: ...
    def add_triangle_product(
        self, start: NDArray[Any], upper: NDArray[Any], right: NDArray[Any], transposed: bool
    ) -> NDArray[Any]: ...

@final
class Packed:
    def __new__(cls, field: Field, matrix: NDArray[Any]) -> Packed: ...
    def multiply(self, left: NDArray[Any]) -> NDArray[Any]: ...
    def evaluate(
        self, points: NDArray[Any], others: NDArray[Any] | None = None
    ) -> NDArray[Any]: ...
