"""Gives Numba kernels a type for one CPU register of floats.

The compiler vectorises simple loops by itself, but it cannot keep a block of sums in registers.
Arrays must be contiguous float32, and are read by a flat index, whose bounds are not checked.
"""

import operator
from collections.abc import Callable, Iterator
from typing import Any

import torch
from llvmlite import ir
from numba import extending, types
from numba.extending import lower_builtin, models, register_model, type_callable

LANES = 16 if torch.cpu.get_capabilities().get("avx512_f") else 8

# Callers leave out the first parameter of such a function.
_intrinsic: Callable[[Callable[..., Any]], Any] = extending.intrinsic
_REGISTER = ir.VectorType(ir.FloatType(), LANES)


class _VectorType(types.Type):
    pass


_VECTOR = _VectorType("Vector")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _REGISTER)  # type: ignore[no-untyped-call]


def _address(context: Any, builder: Any, array_type: Any, array: Any, at: Any) -> Any:
    if (array_type.dtype, array_type.layout) != (types.float32, "C"):
        raise TypeError(f"Vectors cannot be read from an {array_type}.")
    floats = context.make_array(array_type)(context, builder, array).data
    return builder.gep(floats, [at], inbounds=True)


def _vector_address(context: Any, builder: Any, *place: Any) -> Any:
    return builder.bitcast(_address(context, builder, *place), _REGISTER.as_pointer())


def _shuffled(builder: Any, left: Any, right: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(left, right, ir.VectorType(ir.IntType(32), LANES)(lanes))


@_intrinsic
def zeros(_: Any) -> Any:
    return _VECTOR(), lambda *_: _REGISTER(None)


@_intrinsic
def load(_: Any, array: Any, at: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_vector_address(context, builder, array, *values), align=4)

    return _VECTOR(array, types.intp), code


@_intrinsic
def repeat(_: Any, array: Any, at: Any) -> Any:
    """Read one float into every lane."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        number = builder.load(_address(context, builder, array, *values))
        first = builder.insert_element(_REGISTER(None), number, ir.IntType(32)(0))
        return _shuffled(builder, first, first, [0] * LANES)

    return _VECTOR(array, types.intp), code


@_intrinsic
def store(_: Any, array: Any, at: Any, vector: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _vector_address(context, builder, array, *values[:2]), align=4)

    return types.void(array, types.intp, _VECTOR), code


@_intrinsic
def transpose(_: Any, source: Any, at: Any, step: Any, out: Any, out_at: Any, out_step: Any) -> Any:
    """Copy a square of `LANES` vectors, `step` floats apart, with its rows as columns."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> None:
        def addresses(array_type: Any, array: Any, at: Any, step: Any) -> Iterator[Any]:
            for _ in range(LANES):
                yield _vector_address(context, builder, array_type, array, at)
                at = builder.add(at, step)

        rows = [builder.load(address, align=4) for address in addresses(source, *values[:3])]
        half = LANES // 2
        riffle = [lane // 2 + lane % 2 * LANES for lane in range(2 * LANES)]
        for _ in range(half.bit_length()):
            rows = [
                _shuffled(builder, upper, lower, lanes)
                for upper, lower in zip(rows[:half], rows[half:], strict=True)
                for lanes in (riffle[:LANES], riffle[LANES:])
            ]
        for row, address in zip(rows, addresses(out, *values[3:]), strict=True):
            builder.store(row, address, align=4)

    return types.void(source, types.intp, types.intp, out, types.intp, types.intp), code


@_intrinsic
def larger(_: Any, left: Any, right: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *values), *values)

    return _VECTOR(_VECTOR, _VECTOR), code


def _define(operation: Any, instruction: str) -> None:
    @type_callable(operation)
    def result_type(context: Any) -> Any:
        return lambda left, right: _VECTOR if left == right == _VECTOR else None

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return getattr(builder, instruction)(*values, flags=["contract"])

    lower_builtin(operation, _VectorType, _VectorType)(code)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
