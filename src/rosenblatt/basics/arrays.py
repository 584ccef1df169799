"""Names for the arrays that pass between layers."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

# A C-ordered float32 or float64 array, or a SciPy CSR matrix of either without duplicate entries.
# SciPy ships no types, and is imported only where data is sparse.
Matrix: TypeAlias = Any
