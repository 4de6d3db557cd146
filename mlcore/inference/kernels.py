"""Does all that lies between an encoder's matrix products, in one pass over each token's row.

Numba compiles these on first use, and keeps the result on disk. No row affects another, except
within one sequence's attention, so a text's result does not depend on its batch.
"""

import math
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.extending import register_jitable

from mlcore.inference.vectors import LANES, larger, load, repeat, store, transpose, zeros

F = np.float32
MOST_MIXED = 16  # Columns that share their outliers. More gain little.
SUMS_AT_ONCE = 8  # Enough to keep a core's multipliers busy.
GELU_REACH = 5  # Beyond this, the GELU is a ReLU.
_GELU_GAP = (
    np.polynomial.Chebyshev.interpolate(
        np.vectorize(lambda size: size * math.erfc(size / 2**0.5) / 2), 12, (0, GELU_REACH)
    )
    .convert((0, GELU_REACH), np.polynomial.Polynomial)
    .coef[::-1]
    .astype(F)
)
_MATH = {"nnan", "ninf", "nsz", "arcp", "contract", "reassoc"}
_kernel = numba.njit(nogil=True, cache=True, fastmath=_MATH, error_model="numpy")
_part = numba.njit(inline="always")


class Rows(NamedTuple):
    """Holds a product's input. Each row stands for `values * scale + offset`."""

    values: np.ndarray  # In int8, or in float32 with a scale of 1 and no offset.
    scales: np.ndarray
    offsets: np.ndarray
    balance: np.ndarray  # In int8, each column is multiplied by this, and then they are mixed.


class Product(NamedTuple):
    """Holds a product's raw output, and what turns it into real numbers."""

    sums: np.ndarray
    row_scales: np.ndarray
    row_offsets: np.ndarray
    scales: np.ndarray  # The rest have one number for each column.
    weight_sums: np.ndarray
    bias: np.ndarray


@_part
def _aligned(count: int) -> np.ndarray:
    """Return zeros that start a cache line, so that no vector lies across two."""
    room = np.zeros(count + 16, F)
    start = 16 - np.intp(room.ctypes.data) % 64 // 4
    return room[start : start + count]


@_part
def _read(product: Product, row: int, out: np.ndarray) -> None:
    sums, scale, offset = product.sums[row], product.row_scales[row], product.row_offsets[row]
    scales, weight_sums, bias = product.scales, product.weight_sums, product.bias
    for at in range(len(out)):
        out[at] = F(sums[at]) * scale * scales[at] + offset * weight_sums[at] + bias[at]


@_part
def _ordered(bits: np.int32) -> np.int32:
    """Map a float's bits to an integer of the same order, or back. Only these are vectorised."""
    return np.int32(bits ^ ((bits >> 31) & 0x7FFFFFFF))


@_part
def _range(values: np.ndarray) -> tuple[F, F]:
    low, high = np.int32(2**31 - 1), np.int32(-(2**31))
    for at in range(len(values)):
        key = _ordered(F(values[at]).view(np.int32))
        low, high = min(low, key), max(high, key)
    return np.int32(_ordered(low)).view(F), np.int32(_ordered(high)).view(F)


@register_jitable
def mixed_columns(width: int) -> int:
    """Return how many columns are mixed with each other. They lie whole vectors apart."""
    return 1 if width % LANES else math.gcd(width // LANES, MOST_MIXED)


@_part
def _mix(values: np.ndarray) -> None:
    """Apply a Hadamard transform, which spreads an outlier over several columns."""
    width = span = len(values)
    narrowest = width // mixed_columns(width)
    while span > narrowest:
        half = span // 2
        for start in range(0, width, span):
            for at in range(start, start + half, LANES):
                first, second = load(values, at), load(values, at + half)
                store(values, at, first + second)
                store(values, at + half, first - second)
        span = half


@_kernel
def mix(rows: np.ndarray) -> None:
    for row in range(len(rows)):
        _mix(rows[row])


@_part
def _write(values: np.ndarray, rows: Rows, row: int) -> None:
    """Write one row. This uses up `values`."""
    out, balance = rows.values[row], rows.balance
    if out.itemsize > 1:
        for at in range(len(values)):
            out[at] = values[at]
        rows.scales[row], rows.offsets[row] = 1, 0
        return
    for at in range(len(values)):
        values[at] *= balance[at]
    _mix(values)
    low, high = _range(values)
    offset, scale = (high + low) * F(0.5), max((high - low) / F(254), F(1e-12))
    rows.scales[row], rows.offsets[row] = scale, offset
    inverse = F(1) / scale
    for at in range(len(values)):
        out[at] = np.int32(np.rint((values[at] - offset) * inverse))


@_part
def _exp(value: F) -> F:
    """Give e to a power of at most 0, to seven digits. The C library's is not vectorised."""
    power = (value if value > F(-60) else F(-60)) * F(1.44269504)
    whole = np.rint(power)
    x = power - whole
    tail = F(0.05550711) + x * (F(0.00967604) + x * F(0.00133335))
    series = F(1) + x * (F(0.69314718) + x * (F(0.24022120) + x * tail))
    return F(series * np.int32((np.int32(whole) + 127) << 23).view(F))


@_part
def _gelu(value: F) -> F:
    """Give it to within 0.00001, by how far it lies below the ReLU."""
    size, gap = abs(value), F(0)
    x = (size if size < F(GELU_REACH) else F(GELU_REACH)) * F(2 / GELU_REACH) - F(1)
    for power in range(len(_GELU_GAP)):
        gap = gap * x + _GELU_GAP[power]
    return (value if value > F(0) else F(0)) - gap


@_part
def _normalise(hidden: np.ndarray, norm: np.ndarray, epsilon: float, plain: np.ndarray) -> None:
    """`plain` gets the row without the norm's gain and shift, which hold most outliers."""
    mean, variance, width = F(0), F(0), len(hidden)
    for at in range(width):
        mean += hidden[at]
    mean /= F(width)
    for at in range(width):
        variance += (hidden[at] - mean) * (hidden[at] - mean)
    inverse = F(1 / np.sqrt(variance / width + epsilon))
    for at in range(width):
        plain[at] = (hidden[at] - mean) * inverse
        hidden[at] = plain[at] * norm[0, at] + norm[1, at]


@_kernel
def normalise(hidden: np.ndarray, norm: np.ndarray, epsilon: float, out: Rows) -> None:
    values = _aligned(hidden.shape[1])
    for row in range(len(hidden)):
        _normalise(hidden[row], norm, epsilon, values)
        _write(values, out, row)


@_kernel
def add_and_normalise(
    product: Product, hidden: np.ndarray, norm: np.ndarray, epsilon: float, out: Rows
) -> None:
    values = _aligned(hidden.shape[1])
    for row in range(len(hidden)):
        _read(product, row, values)
        own = hidden[row]
        for at in range(len(own)):
            own[at] += values[at]
        _normalise(own, norm, epsilon, values)
        _write(values, out, row)


@_kernel
def activate(product: Product, out: Rows) -> None:
    values = _aligned(len(product.bias))
    for row in range(len(product.sums)):
        _read(product, row, values)
        for at in range(len(values)):
            values[at] = _gelu(values[at])
        _write(values, out, row)


@_kernel
def attend(product: Product, lengths: np.ndarray, heads: int, askers: int, out: Rows) -> None:
    """Only the first `askers` tokens of each sequence get a row. The queries come scaled.

    Each lane of a vector belongs to one query, so a softmax never has to look across lanes.
    """
    width, start, longest = len(product.bias) // 3, 0, lengths.max() + LANES
    # Blocks run past the ends of rows and sequences, into these margins.
    size, step, mixed_step = width // heads, 3 * width + LANES, width + LANES
    tokens = _aligned(longest * step).reshape(longest, step)  # Each has a query, a key and a value.
    mixed = np.empty((longest, mixed_step), F)
    lanes, weights = _aligned((size + LANES) * LANES), _aligned(longest * LANES)
    written = 0
    for length in lengths:
        asking = min(length, askers)
        for token in range(length):
            _read(product, start + token, tokens[token, : 3 * width])
        for column in range(0, width, size):
            for first in range(0, asking, LANES):
                for at in range(0, size, LANES):
                    transpose(tokens, first * step + column + at, step, lanes, at * LANES, LANES)
                _multiply(tokens, width + column, step, 1, length, size, lanes, weights)
                total = _exponentiate(weights, length)
                _multiply(tokens, 2 * width + column, 1, step, size, length, weights, lanes)
                for at in range(0, size * LANES, LANES):
                    store(lanes, at, load(lanes, at) / total)
                for at in range(0, size, LANES):
                    corner = first * mixed_step + column + at
                    transpose(lanes, at * LANES, LANES, mixed, corner, mixed_step)
        for token in range(asking):
            _write(mixed[token, :width], out, written + token)
        start, written = start + length, written + asking


@_part
def _multiply(
    table: np.ndarray,
    corner: int,
    row_step: int,
    term_step: int,
    rows: int,
    terms: int,
    vectors: np.ndarray,
    out: np.ndarray,
) -> None:
    """Multiply a part of `table` by a column of vectors. Rows are rounded up to `SUMS_AT_ONCE`."""
    for row in range(0, rows, SUMS_AT_ONCE):
        a = b = c = d = e = f = g = h = zeros()
        for term in range(terms):
            vector, at = load(vectors, term * LANES), corner + row * row_step + term * term_step
            a = a + vector * repeat(table, at)
            b = b + vector * repeat(table, at + row_step)
            c = c + vector * repeat(table, at + 2 * row_step)
            d = d + vector * repeat(table, at + 3 * row_step)
            e = e + vector * repeat(table, at + 4 * row_step)
            f = f + vector * repeat(table, at + 5 * row_step)
            g = g + vector * repeat(table, at + 6 * row_step)
            h = h + vector * repeat(table, at + 7 * row_step)
        sums = (a, b, c, d, e, f, g, h)
        for at in range(SUMS_AT_ONCE):
            store(out, (row + at) * LANES, sums[at])


@_part
def _exponentiate(scores: np.ndarray, keys: int) -> Any:
    """Do a softmax over the keys, but for the division, and return the divisors."""
    most, total = load(scores, 0), zeros()
    for at in range(0, keys * LANES, LANES):
        most = larger(most, load(scores, at))
    for at in range(0, keys * LANES, LANES):
        store(scores, at, load(scores, at) - most)
    for at in range(keys * LANES):
        scores[at] = _exp(scores[at])
    for at in range(0, keys * LANES, LANES):
        total = total + load(scores, at)
    return total
