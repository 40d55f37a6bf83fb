"""Arithmetic on whole rows of 16-bit integers. LLVM picks the processor's widest instructions for it."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from harness.search.learned.weights import ONE, WIDTH

_ROW, _WIDE = (ir.VectorType(ir.IntType(bits), WIDTH) for bits in (16, 32))


def _operands(context: Any, builder: Any, signature: Any, args: Any) -> Iterator[list[Any]]:
    """For each array: pointers to the two rows of WIDTH with which it begins."""
    for kind, array in zip(signature.args, args, strict=True):
        first = builder.bitcast(context.make_array(kind)(context, builder, array).data, _ROW.as_pointer())
        yield [first, builder.gep(first, [ir.IntType(32)(1)])]


@intrinsic
def combine(_: Any, out: Any, base: Any, added: Any, left: Any, taken: Any) -> Any:
    """out = base + added - left - taken, for both views."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        for target, *sources in zip(*_operands(context, builder, signature, args), strict=True):
            a, b, c, d = (builder.load(source, align=2) for source in sources)
            builder.store(builder.sub(builder.add(a, b), builder.add(c, d)), target, align=2)

    return numba.void(out, base, added, left, taken), emit


@intrinsic
def activate(_: Any, out: Any, sums: Any, turn: Any) -> Any:
    """Clip to 0..ONE, with the view of the side to move first."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        targets, sources = islice(_operands(context, builder, signature, args), 2)
        swapped = builder.trunc(args[2], ir.IntType(1))
        for half, target in enumerate(targets):
            row = builder.load(builder.select(swapped, sources[1 - half], sources[half]), align=2)
            for comparison, bound in (("<", _ROW([0] * WIDTH)), (">", _ROW([ONE] * WIDTH))):
                row = builder.select(builder.icmp_signed(comparison, row, bound), bound, row)
            builder.store(row, target, align=2)

    return numba.void(out, sums, numba.int64), emit


@intrinsic
def dot(_: Any, one: Any, other: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        products = [
            builder.mul(*(builder.sext(builder.load(row, align=2), _WIDE) for row in rows))
            for rows in zip(*_operands(context, builder, signature, args), strict=True)
        ]
        kind = ir.FunctionType(ir.IntType(32), [_WIDE])
        total = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.add.v{WIDTH}i32")
        return builder.sext(builder.call(total, [builder.add(*products)]), ir.IntType(64))

    return numba.int64(one, other), emit
