"""Compiling with Numba, and three processor instructions that it does not offer by itself."""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from filelock import FileLock
from llvmlite import ir
from numba.core import cgutils, serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import intrinsic

from harness.search.cache import cache_folder, file_stem, read_code, write_code

Function = TypeVar("Function", bound=Callable[..., Any])

#: A NumPy record of one of the types in `layout`. Compiled code receives it as a bare pointer.
Record = Any
Array = Any

MAX_WAIT_SECONDS = 120


class _DiskCache(NullCache):  # type: ignore[misc]
    """One function's code, in a file for each signature and processor.

    Numba's own cache goes by path and time, overlooks a change to a callee, and fails if it is damaged.
    """

    def __init__(self, stem: Path) -> None:
        self._stem = stem

    def _path(self, signature: object, codegen: Any) -> Path:
        key = repr((signature, codegen.magic_tuple()))
        return Path(f"{self._stem}.{hashlib.sha256(key.encode()).hexdigest()[:16]}.nbc")

    def load_overload(self, signature: object, context: Any) -> object:
        context.refresh()
        code = read_code(self._path(signature, context.codegen()))
        return CompileResult._rebuild(context, *pickle.loads(code)) if code else None

    def save_overload(self, signature: object, result: Any) -> None:
        # Numba refers to a constant array of over a megabyte by its address in this process.
        if not result.library.has_dynamic_globals:
            write_code(self._path(signature, result.codegen), serialize.dumps(result._reduce()))


def _kept_on_disk(function: Function, **options: object) -> Function:
    dispatcher = numba.njit(**options)(function)
    if folder := cache_folder():
        stem = folder / file_stem(f"{function.__module__}.{function.__name__}")
        dispatcher._cache = _DiskCache(stem)
        dispatcher.compile = partial(_in_turn, Path(f"{stem}.lock"), dispatcher.compile)
    return cast(Function, dispatcher)


def _in_turn(lock: Path, load_or_compile: Callable[[object], object], signature: object) -> object:
    """Wait for a process that is compiling the same function. Where locks fail, both just compile it."""
    with global_compiler_lock, ExitStack() as held:
        with suppress(OSError, NotImplementedError):
            held.enter_context(FileLock(lock, timeout=MAX_WAIT_SECONDS, fallback_to_soft=False))
        return load_or_compile(signature)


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
