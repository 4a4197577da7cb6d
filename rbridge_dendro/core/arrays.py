"""Names for the array types in use, and read-only views of them."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
AnyArray = TypeVar("AnyArray", bound=NDArray[Any])


def read_only(array: AnyArray) -> AnyArray:
    """A view that cannot be written. Numba compiles anew for each of writable and read-only."""
    view = array.view()
    view.flags.writeable = False
    return view
