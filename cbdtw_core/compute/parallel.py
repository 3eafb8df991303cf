"""Independent tasks on threads, or on any executor, with progress and cancellation."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import nullcontext
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

Progress = Callable[[str, float], None]
"""Called on the caller's thread with a stage's name and the share of it that is done. Raise to cancel."""

THREADS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_AHEAD = 256


def quietly(stage: str, share: float) -> None:
    """The Progress that shows nothing."""


def run(
    function: Callable[[T], R],
    tasks: Sequence[T],
    stage: str,
    progress: Progress = quietly,
    executor: Executor | None = None,
) -> Iterator[R]:
    """Yield function(task) for each task in order. Only a bounded number of results wait in memory."""
    if len(tasks) == 1 and executor is None:
        yield function(tasks[0])
        progress(stage, 1.0)
        return
    ahead = _AHEAD if executor else 4 * THREADS
    with nullcontext(executor) if executor else ThreadPoolExecutor(THREADS) as pool:
        waiting: deque[Future[R]] = deque(pool.submit(function, task) for task in tasks[:ahead])
        try:
            for done in range(len(tasks)):
                result = waiting.popleft().result()
                waiting.extend(pool.submit(function, task) for task in tasks[done + ahead : done + ahead + 1])
                progress(stage, (done + 1) / len(tasks))
                yield result
        finally:
            for future in waiting:
                future.cancel()


def each(function: Callable[[T], R], items: Iterable[T], stage: str, progress: Progress = quietly) -> list[R]:
    """[function(item) for item in items] on threads, in batches that outweigh the cost of handing them over."""
    items = list(items)
    size = min(32, 1 + len(items) // (8 * THREADS))
    batches = [items[start : start + size] for start in range(0, len(items), size)]
    results = run(lambda batch: [function(item) for item in batch], batches, stage, progress)
    return [result for batch in results for result in batch]


def within(progress: Progress, start: float, stop: float) -> Progress:
    """The Progress of a part of the work that runs from share `start` to share `stop` of it."""
    return lambda stage, share: progress(stage, start + share * (stop - start))
