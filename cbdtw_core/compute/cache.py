"""A bounded store of recent results."""

import gc
import sys
from collections import OrderedDict
from collections.abc import Callable, Container, Hashable
from threading import Lock
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")


class Cache:
    """Keeps the results that were last asked for, up to a total `size`. A size of 0 keeps nothing.

    `weigh` gives the size of a key and its result. The latest stays even if it alone is too large: it is in use.
    """

    def __init__(self, size: int, weigh: Callable[[Any], int] = lambda _: 1) -> None:
        self._size, self._weigh = size, weigh
        self._results: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = Lock()
        self.weight = 0

    def __contains__(self, key: Hashable) -> bool:
        return key in self._results

    def __reduce__(self) -> tuple[type, tuple[int]]:
        return Cache, (0,)

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            if key in self._results:
                self._results.move_to_end(key)
                return self._results[key][0]
        result = compute()
        if self._size:
            weight = self._weigh((key, result))
            with self._lock:
                self._put(key, result, weight)
        return result

    def reweigh(self) -> None:
        """Take account of results that have grown, by working out more on demand."""
        with self._lock:
            for key, (result, _) in list(self._results.items()):
                if key in self._results:
                    self._put(key, result, self._weigh((key, result)))

    def clear(self) -> None:
        with self._lock:
            self._results.clear()
            self.weight = 0

    def _put(self, key: Hashable, result: Any, weight: int) -> None:
        self.weight += weight - self._results.get(key, (None, 0))[1]
        self._results[key] = result, weight
        while self.weight > self._size and len(self._results) > 1:
            self.weight -= self._results.popitem(last=False)[1][1]


_SHARED = (Cache, type, ModuleType, FunctionType, BuiltinFunctionType)


def bytes_in(value: object, besides: Container[int] = ()) -> int:
    """The memory that a value keeps alive, but for code, caches and the objects whose id is in `besides`.

    >>> values = np.zeros(1000)
    >>> 8000 < bytes_in({"all": values, "some": values[:10]}) < 9000
    True
    """
    total, seen, waiting = 0, set(), [value]
    while waiting:
        each = waiting.pop()
        if id(each) in seen or id(each) in besides or isinstance(each, _SHARED):
            continue
        seen.add(id(each))
        if not isinstance(each, np.ndarray):
            total += sys.getsizeof(each)
            waiting += gc.get_referents(each)
        elif isinstance(each.base, np.ndarray):
            waiting.append(each.base)
        else:
            total += each.nbytes
    return total
