"""Compiling with Numba, and a few processor instructions that it does not offer by itself.

Left to itself, Numba optimises every function together with all that it calls, and makes machine code of it
all, so the move generator would be compiled again for each function above it. Here a function that compiled
code calls is only translated. The optimiser runs once for each function that Python calls, over all that it
needs. Compile time so goes by how many large functions Python calls: keep them few.
"""

import hashlib
import pickle
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils, serialize
from numba.core.caching import NullCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic

from harness.search.cache import file_stem, in_turn, read_code, write_code

Function = TypeVar("Function", bound=Callable[..., Any])


class _DiskCache(NullCache):  # type: ignore[misc]
    """One function's code, in a file for each signature and processor.

    Numba's own cache goes by path and time, overlooks a change to a callee, and fails if it is damaged.
    """

    def __init__(self, stem: str) -> None:
        self.stem = stem

    def _name(self, signature: object, codegen: Any) -> str:
        key = repr((signature, codegen.magic_tuple()))
        return f"{self.stem}.{hashlib.sha256(key.encode()).hexdigest()[:16]}.nbc"

    def load_overload(self, signature: object, context: Any) -> object:
        context.refresh()
        code = read_code(self._name(signature, context.codegen()))
        return CompileResult._rebuild(context, *pickle.loads(code)) if code else None

    def save_overload(self, signature: object, result: Any) -> None:
        # Numba refers to a constant array of over a megabyte by its address in this process.
        if not result.library.has_dynamic_globals:
            write_code(self._name(signature, result.codegen), serialize.dumps(result._reduce()))


class _Fragment(JITCodeLibrary):  # type: ignore[misc]
    """LLVM code that is only ever linked into a caller's. It gets no machine code, and so no environment."""

    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Program(JITCodeLibrary):  # type: ignore[misc]
    """A function with all that it calls. Those are private to it, which lets LLVM change or drop them."""

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage.name == "linkonce_odr":
                function.linkage = "internal"
        super()._optimize_final_module()


class _Compiler(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        kind = _Fragment if self.state.flags.no_cpython_wrapper else _Program
        self.state.library = kind(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        self.state.library.enable_object_caching()
        return super().define_pipelines()


class _Callee(CPUDispatcher):  # type: ignore[misc]
    """A function as compiled code sees it. Numba would translate it again for each constant argument."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template(tuple(map(numba.types.unliteral, args)), kws)


class _EntryPoint(CPUDispatcher):  # type: ignore[misc]
    """A function as Python sees it: compiled on first use, and kept on disk."""

    #: What Numba takes it for, where compiled code names it.
    _numba_type_ = property(lambda self: numba.typeof(self._callee))

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        super().__init__(function, {}, options, _Compiler)
        self._callee = _Callee(function, {}, options | {"no_cpython_wrapper": True}, _Compiler)
        self._cache = _DiskCache(file_stem(f"{function.__module__}.{function.__name__}"))

    def compile(self, signature: object) -> object:
        with global_compiler_lock, in_turn(self._cache.stem):
            return super().compile(signature)


def _decorator(**choices: object) -> Callable[[Function], Function]:
    """Every option is spelled out, since a function would inherit the others from its first caller."""
    always = {"nopython": True, "nogil": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    options = always | {"_nrt": False, "forceinline": False, "fastmath": False} | choices
    return lambda function: cast(Any, _EntryPoint(function, options))


#: For a function that allocates nothing, so that reference counting is off.
compiled = _decorator()
#: For a small one that becomes part of each caller.
inlined = _decorator(forceinline=True)
#: For floating point, whose sums may be taken in any order.
approximate = _decorator(fastmath=True)
#: For one that makes arrays.
allocating = _decorator(_nrt=True)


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


@intrinsic
def int16_at(_: Any, address: Any, index: Any) -> Any:
    """An element of the array at that address, which the caller must keep alive."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        start = builder.inttoptr(args[0], ir.IntType(16).as_pointer())
        return builder.sext(builder.load(builder.gep(start, [args[1]])), ir.IntType(64))

    return numba.int64(numba.int64, numba.int64), emit
