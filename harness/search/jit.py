"""Compiling with Numba, and three processor instructions that it does not offer by itself."""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils, serialize
from numba.core.caching import FunctionCache
from numba.extending import intrinsic

from harness.search.cache import cache_folder, read_code, write_code

Function = TypeVar("Function", bound=Callable[..., Any])

#: A NumPy record of one of the types in `layout`. Compiled code receives it as a bare pointer.
Record = Any
Array = Any


class _CodeFiles:
    """One function's code, in a file for each signature. Numba's own index and data files fail if damaged."""

    def __init__(self, stem: Path) -> None:
        self._stem = stem

    def _path(self, key: object) -> Path:
        return Path(f"{self._stem}.{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.nbc")

    def load(self, key: object) -> object:
        if not (code := read_code(self._path(key))):
            return None
        stored_key, data = pickle.loads(code)
        return data if stored_key == key else None

    def save(self, key: object, data: object) -> None:
        write_code(self._path(key), serialize.dumps((key, data)))


class _Cache(FunctionCache):  # type: ignore[misc]
    """Whatever is wrong with the disk, the function is at worst compiled again."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_DIR = before
        self._cache_file = _CodeFiles(Path(self.cache_path, self._impl.filename_base))

    def save_overload(self, signature: object, result: object) -> None:
        with suppress(OSError):
            super().save_overload(signature, result)


def _kept_on_disk(function: Function, **options: object) -> Function:
    dispatcher = numba.njit(**options)(function)
    if folder := cache_folder():
        with suppress(RuntimeError):  # Numba's word for a folder that cannot be written.
            dispatcher._cache = _Cache(function, folder)
    return cast(Function, dispatcher)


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
