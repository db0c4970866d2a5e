"""How hot loops are compiled: cached and serial."""

import contextlib
import sys
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import is_jitted
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a short function that Python calls.

    It keeps the GIL: waiting to get that back would take longer than the function does.
    Long results are best passed in, because NumPy's fresh memory is quicker to touch than Numba's.
    """
    return _cached(_compile(function, _nrt=True))


def lean_kernel(function: Function) -> Function:
    """Compile a long-running function that Python calls. It frees the GIL and allocates nothing.

    Without Numba's reference counts, passing arrays between functions costs nothing.
    """
    return _cached(_compile(function, nogil=True, _nrt=False))


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call and that allocates nothing."""
    return _compile(function, no_cpython_wrapper=True, forceinline=True, _nrt=False)


def _compile(function: Function, **options: bool) -> Function:
    # Numba's cache notices edits to a kernel's own file only, not to the files that it calls.
    function.__qualname__ += f"_{_fingerprint(function.__module__):08x}"
    compiler = numba.njit(error_model="numpy", no_cfunc_wrapper=True, **options)
    return cast(Function, compiler(function))


class _QuickCache(FunctionCache):  # type: ignore[misc]
    """Loads machine code without first importing Numba's whole compiler, which takes 0.4 s."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with contextlib.suppress(OSError):  # a full disk costs the next run time, and no more
            super().save_overload(sig, data)


def _cached(dispatcher: Function) -> Function:
    # Numba raises where no folder is writable. Each run then compiles anew.
    with contextlib.suppress(RuntimeError):
        vars(dispatcher)["_cache"] = _QuickCache(vars(dispatcher)["py_func"])
    return dispatcher


@cache
def _fingerprint(module_name: str) -> int:
    """Checksum of a module's source and of the modules whose kernels it imports."""
    module = sys.modules[module_name]
    checksum = zlib.crc32(Path(str(module.__file__)).read_bytes())
    imported = {value.__module__ for value in vars(module).values() if is_jitted(value)}
    for name in sorted(imported - {module_name}):
        checksum = zlib.crc32(_fingerprint(name).to_bytes(4), checksum)
    return checksum


_memmove = numba.types.ExternalFunction(
    "memmove", numba.uintp(numba.uintp, numba.uintp, numba.uintp)
)


@subroutine
def copy(target: NDArray[Any], source: NDArray[Any]) -> None:
    """`target[: source.size] = source` on contiguous arrays, without Numba's temporary copy."""
    _memmove(target.ctypes.data, source.ctypes.data, source.size * source.itemsize)
