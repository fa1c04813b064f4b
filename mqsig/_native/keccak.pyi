from typing import Any

from numpy.typing import NDArray

def sponge_rows(rows: NDArray[Any], rate: int, suffix: int, wanted: int) -> NDArray[Any]: ...
