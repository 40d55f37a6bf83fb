"""Declaring the records on which compiled code works. This much needs no Numba."""

from typing import Any

import numpy as np

#: A NumPy record of such a type. Compiled code receives it as a bare pointer.
Record = Any
Array = Any


def record(**fields: Any) -> np.dtype[np.void]:
    """Each field is a type, or a type with the shape of an array of it. They are aligned as in C."""
    return np.dtype(list(fields.items()), align=True)
