"""Processor instructions that Numba has no name for. Only kernels can call these."""

import math
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic as _intrinsic

intrinsic: Any = _intrinsic
LANES = 64


def _element(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(array.data, [arguments[1]])


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    """`prefetch(array, index)`: start loading an element that will be needed soon."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        word, pointer = ir.IntType(32), ir.IntType(8).as_pointer()
        kind = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        address = builder.bitcast(_element(context, builder, signature, arguments), pointer)
        builder.call(function, [address, word(0), word(3), word(1)])

    return types.void(array, types.int64), generate


def _smaller(_: Any, x: Any, y: Any) -> Any:
    """`smaller(x, y)`: the minimum of two numbers that are not NaN, in a form that vectorises."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.DoubleType(), [ir.DoubleType()] * 2)
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.minnum.f64")
        return builder.call(function, arguments, fastmath=("nnan", "nsz"))

    return types.float64(types.float64, types.float64), generate


def _live_lanes(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """The `LANES` values from `values[at]`, with infinity for the dead and the first `skip`."""
    _, at, _, slot, skip = arguments

    def load(which: int, index: Any, kind: Any) -> Any:
        array = context.make_array(signature.args[which])(context, builder, arguments[which])
        pointer = ir.VectorType(kind, LANES).as_pointer()
        return builder.load(builder.bitcast(builder.gep(array.data, [index]), pointer), align=1)

    flags, values = load(2, slot, ir.IntType(8)), load(0, at, ir.DoubleType())
    alive = builder.icmp_unsigned("!=", flags, flags.type([0] * LANES))
    wanted = builder.bitcast(builder.shl(skip.type(-1), skip), alive.type)
    return builder.select(builder.and_(alive, wanted), values, values.type([math.inf] * LANES))


def _least_lane(_: Any, values: Any, at: Any, alive: Any, slot: Any, skip: Any) -> Any:
    """`least_lane(values, at, alive, slot, skip)`: the least of `LANES` values, and its first lane.

    Lane `i` holds `values[at + i]`, and counts if `alive[slot + i]` and `i >= skip`.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = least = _live_lanes(context, builder, signature, arguments)

        def pick(vector: Any, indices: Any) -> Any:
            mask = ir.VectorType(ir.IntType(32), len(indices))(list(indices))
            return builder.shuffle_vector(vector, vector, mask)

        while (half := least.type.count // 2) > 0:
            low, high = pick(least, range(half)), pick(least, range(half, 2 * half))
            least = builder.select(builder.fcmp_ordered("<", low, high), low, high)
        equal = builder.fcmp_ordered("==", lanes, pick(least, [0] * LANES))
        first = builder.cttz(builder.bitcast(equal, ir.IntType(LANES)), ir.IntType(1)(0))
        value = builder.extract_element(least, ir.IntType(32)(0))
        return context.make_tuple(builder, signature.return_type, [value, first])

    result = types.Tuple([types.float64, types.int64])
    return result(values, types.int64, alive, types.int64, types.int64), generate


def _multiply_add(_: Any, x: Any, y: Any, z: Any) -> Any:
    """`multiply_add(x, y, z)`: `x * y + z` with a single rounding."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fma(*arguments)

    return types.float64(types.float64, types.float64, types.float64), generate


def _observe(_: Any, array: Any, index: Any) -> Any:
    """`observe(array, index)`: read an int64, and all that was written before its `publish`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load_atomic(_element(context, builder, signature, arguments), "acquire", 8)

    return types.int64(array, types.int64), generate


def _publish(_: Any, array: Any, index: Any, value: Any) -> Any:
    """`publish(array, index, value)`: write an int64 for other threads to `observe`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _element(context, builder, signature, arguments)
        builder.store_atomic(arguments[2], address, "release", 8)

    return types.void(array, types.int64, types.int64), generate


def _exchange_if(_: Any, array: Any, index: Any, old: Any, new: Any) -> Any:
    """`exchange_if(array, index, old, new)`: atomically replace `old`; say whether it was there."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _element(context, builder, signature, arguments)
        return builder.extract_value(builder.cmpxchg(address, *arguments[2:], "seq_cst"), 1)

    return types.boolean(array, types.int64, types.int64, types.int64), generate


prefetch = intrinsic(_prefetch)
smaller = intrinsic(_smaller)
least_lane = intrinsic(_least_lane)
multiply_add = intrinsic(_multiply_add)
observe = intrinsic(_observe)
publish = intrinsic(_publish)
exchange_if = intrinsic(_exchange_if)
