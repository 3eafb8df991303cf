"""The decorators that turn a function into machine code."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numpy.typing import NDArray

from cbdtw_core.compute.kept import KeptCode

F = TypeVar("F", bound=Callable[..., Any])

# Fast arithmetic, less the flags that assume away infinity and NaN: infinity marks a forbidden cell.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"contract", "reassoc", "nsz"}}


def kernel(function: F) -> F:
    """Compile a function that Python calls, and keep the result on disk where a folder can be written.

    Kernels are serial and release the GIL, so that threads and simultaneous visitors can share them.
    They check no bounds, and each new combination of argument types compiles again: pass them
    arrays that are `contiguous`.
    """
    dispatcher: Any = numba.njit(function, nogil=True, **_OPTIONS)
    with suppress(RuntimeError, OSError):
        dispatcher._cache = KeptCode(function)
    return cast(F, dispatcher)


def helper(function: F) -> F:
    """Compile a function that only kernels call, and that allocates nothing: it needs no reference counts."""
    options: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(F, numba.njit(function, **options, **_OPTIONS))


def interpreted(function: F) -> F:
    """A helper as plain Python, for the odd call from outside a kernel."""
    return cast(F, getattr(function, "py_func", function))


def contiguous(array: NDArray[Any]) -> NDArray[Any]:
    """The array, or a copy if it is not writable and C-contiguous."""
    return array if array.flags.carray else array.copy()
