"""Machine code kept on disk. Numba's own cache goes by one file's date, and misses a change to what that calls."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from numba.core import caching

_PACKAGE = Path(__file__).parents[1]


@cache
def fingerprint() -> str:
    """A digest of every source file that has compiled code. A constant that a kernel reads lives in such a file."""
    sources = (path.read_bytes() for path in sorted(_PACKAGE.rglob("*.py")))
    compiled = (source for source in sources if b"compute.jit" in source or b"from numba" in source)
    return sha256(b"".join(compiled)).hexdigest()[:12]


class _Naming(caching.CompileResultCacheImpl):
    def get_filename_base(self, fullname: str, abiflags: str) -> str:
        self.function = fullname
        return f"{super().get_filename_base(fullname, abiflags)}-{fingerprint()}"


class KeptCode(caching.FunctionCache):
    """A kernel's code for exactly these sources. Whatever is wrong with the disk, it is only compiled again."""

    _impl_class = _Naming
    _impl: _Naming

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:
            # Unpickling a damaged file can raise anything.
            self._remove(lambda name: True)
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        self._remove(lambda name: fingerprint() not in name)
        with suppress(Exception):
            super().save_overload(sig, data)

    def _remove(self, is_unwanted: Callable[[str], bool]) -> None:
        with suppress(OSError):
            for path in Path(self.cache_path).glob(f"{self._impl.function}-*.nb[ic]"):
                if is_unwanted(path.name):
                    path.unlink()
