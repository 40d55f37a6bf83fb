"""Compiling with Numba, and three processor instructions that it does not offer by itself."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from harness.search.cache import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

#: A NumPy record of one of the types in `layout`. Compiled code receives it as a bare pointer.
Record = Any
Array = Any


def _kept_on_disk(function: Function, **options: object) -> Function:
    folder = cache_folder()
    before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder or "")
    try:
        return cast(Function, numba.njit(cache=folder is not None, **options)(function))
    finally:
        numba.config.CACHE_DIR = before


def compiled(function: Function) -> Function:
    """Compiled on first use, and kept on disk. Nothing allocates, so reference counting is off."""
    return _kept_on_disk(function, nogil=True, error_model="numpy", _nrt=False)


def approximate(function: Function) -> Function:
    """The same for floating point, whose sums may be taken in any order."""
    return _kept_on_disk(function, nogil=True, error_model="numpy", _nrt=False, fastmath=True)


def allocating(function: Function) -> Function:
    """The same for a function that makes arrays."""
    return _kept_on_disk(function)


def inlined(function: Function) -> Function:
    """A small function for compiled code alone, which becomes part of each caller."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return cast(Function, numba.njit(error_model="numpy", _nrt=False, **options)(function))


@intrinsic
def popcount(_: Any, bits: Any) -> Any:
    return numba.int64(numba.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The index of the lowest set bit. There must be one."""
    nonzero = ir.Constant(ir.IntType(1), 1)
    return numba.int64(numba.int64), lambda context, builder, signature, args: builder.cttz(args[0], nonzero)


@intrinsic
def prefetch(_: Any, record: Any) -> Any:
    """Start loading a record into the processor's cache."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        int32 = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, int32, int32, int32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [builder.bitcast(args[0], cgutils.voidptr_t), int32(0), int32(3), int32(1)])

    return numba.void(record), emit
