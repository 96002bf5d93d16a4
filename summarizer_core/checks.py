"""Array types, and the checks that every argument passes once, at the door."""

import math
import numbers
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Matrix = Any
"""A 2-D NumPy array or a SciPy sparse array."""

DOUBLE_PRECISION_ITEMS = 512
"""Larger collections are held in single precision, which halves their time and memory."""
_WORTH_A_SHORTCUT = 10_000


def is_sparse(matrix: object) -> bool:
    return hasattr(matrix, "tocsr")  # spares dense users SciPy's import


def dense(matrix: Matrix) -> Floats:
    return np.asarray(matrix.toarray() if is_sparse(matrix) else matrix)


def real_array(name: str, given: ArrayLike | Matrix) -> NDArray[Any]:
    try:
        array = dense(given)
        if array.dtype == object:
            array = array.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a rectangular array of numbers") from error
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, not {array.dtype}")
    return array


def finite_range(name: str, values: NDArray[Any]) -> tuple[float, float]:
    """The least and the greatest value, widened to include zero."""
    if values.dtype in (np.float32, np.float64) and values.size > _WORTH_A_SHORTCUT:
        # Read as unsigned integers, floats keep their order, and negative ones and NaN come last of all.
        last = values.view(f"u{values.itemsize}").max().view(values.dtype)
        if math.isfinite(last) and not np.signbit(last):
            return 0.0, float(last)
    low, high = float(values.min(initial=0)), float(values.max(initial=0))
    if not (math.isfinite(low) and math.isfinite(high)):
        raise ValueError(f"{name} holds NaN or infinity")
    return low, high


def products(left: Matrix, right: Matrix) -> Floats:
    """left @ right.T, where `right` may be the whole collection."""
    if is_sparse(right):
        return dense(left @ right.T) if is_sparse(left) else dense(right @ left.T).T
    used = np.flatnonzero(left.any(axis=0))
    if len(used) * 64 < left.shape[1]:  # a query names few concepts
        left, right = left[:, used], right[:, used]
    elif len(left) <= 4 or len(left) * len(right) <= 2**15:
        # Threads gain nothing here, and BLAS would wait milliseconds for them on a busy machine.
        return np.asarray(np.vecdot(right[:, None], left)).T.copy()
    return np.asarray(left @ right.T)


class Table:
    """A checked private copy of a matrix with one row an item: C-ordered, or CSR."""

    def __init__(self, name: str, given: ArrayLike | Matrix) -> None:
        matrix: Matrix = given if is_sparse(given) else real_array(name, given)
        if matrix.ndim != 2 or 0 in matrix.shape:
            raise ValueError(f"{name} must be a matrix with one row an item, not of shape {matrix.shape}")
        if is_sparse(matrix):
            from scipy.sparse import csr_array

            matrix = csr_array(matrix, copy=True)
            matrix.sum_duplicates()
        self.low, self.high = finite_range(
            name, real_array(name, matrix.data) if is_sparse(matrix) else matrix
        )
        squares_fit_single = 1e-10 < max(self.high, -self.low) < 1e10
        single = matrix.shape[0] > DOUBLE_PRECISION_ITEMS and squares_fit_single
        self.name = name
        self.dtype: np.dtype[np.floating[Any]] = np.dtype(np.float32 if single else np.float64)
        self.matrix: Matrix = (
            matrix.astype(self.dtype) if is_sparse(matrix) else np.array(matrix, self.dtype, order="C")
        )

    @property
    def in_unit_range(self) -> bool:
        return self.low >= 0 and self.high <= 1

    @cached_property
    def mean(self) -> Floats:
        count = self.matrix.shape[0]
        return self.sum_of(np.full(count, 1 / count))

    def times(self, vector: Floats) -> Floats:
        """Each row's dot product with a vector."""
        return np.asarray(products(vector.astype(self.dtype)[None], self.matrix)[0], float)

    def take(self, items: Indices) -> Floats:
        matrix = self.matrix
        if not is_sparse(matrix):
            return np.asarray(matrix[items], float)
        rows = np.zeros((len(items), matrix.shape[1]))
        for row, item in zip(rows, items, strict=True):  # SciPy's own indexing costs 100 µs a call
            stored = slice(matrix.indptr[item], matrix.indptr[item + 1])
            row[matrix.indices[stored]] = matrix.data[stored]
        return rows

    def sum_of(self, weights: Floats) -> Floats:
        """The weighted sum of the rows."""
        weights = weights.astype(self.dtype)
        total = weights @ self.matrix if is_sparse(self.matrix) else np.einsum("i,ij", weights, self.matrix)
        return np.asarray(total, float)


def checked_rows(name: str, given: ArrayLike | Matrix | None, width: int) -> Floats:
    """An m × width matrix. One row may come alone, and None or [] is no row."""
    rows = real_array(name, [] if given is None else given)
    if rows.shape[:1] == (0,):
        return np.empty((0, width))
    if rows.ndim not in (1, 2) or rows.shape[-1] != width:
        raise ValueError(f"{name} must be rows of {width} numbers, not of shape {rows.shape}")
    finite_range(name, rows)
    return np.array(rows, float, ndmin=2, order="C")


def checked_items(name: str, given: Iterable[int] | None, count: int) -> Indices:
    """Distinct item numbers, in the order given."""
    if given is not None and not isinstance(given, Iterable):
        raise ValueError(f"{name} must be a list of item numbers, not {given!r}")
    items = [] if given is None else list(given)
    for item in items:
        if isinstance(item, bool) or not isinstance(item, int | np.integer):
            raise ValueError(f"{name} must hold item numbers, not {item!r}")
        if not 0 <= item < count:
            raise ValueError(f"{name} holds {item}, but the items are numbered 0 to {count - 1}")
    return np.array(list(dict.fromkeys(items)), np.intp)


def checked_count(name: str, given: object) -> int:
    if isinstance(given, bool) or not isinstance(given, int | np.integer) or given < 0:
        raise ValueError(f"{name} must be a whole number, 0 or more, not {given!r}")
    return int(given)


def checked_amount(name: str, given: object, *, positive: bool = False) -> float:
    amount = float(given) if isinstance(given, numbers.Real) else math.nan
    if not math.isfinite(amount) or amount < 0 or (positive and amount == 0):
        least = "above 0" if positive else "0 or more"
        raise ValueError(f"{name} must be a finite number, {least}, not {given!r}")
    return amount
