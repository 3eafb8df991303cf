"""Independent tasks on threads, or on any executor, with progress and cancellation."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar, copy_context
from threading import Event
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

Progress = Callable[[str, float], None]
"""Called on the caller's thread with a stage's name and the share of it that is done. Raise to cancel."""

THREADS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_AHEAD = 256
_STOPS: ContextVar[tuple[Event, ...]] = ContextVar("stops", default=())


class Cancelled(BaseException):
    """The work is no longer wanted. Like KeyboardInterrupt, it passes through `except Exception`."""


def checkpoint() -> None:
    """Raise Cancelled if the work that this thread is doing has been called off. Long loops call it often."""
    for stop in _STOPS.get():
        if stop.is_set():
            raise Cancelled


@contextmanager
def until(stop: Event) -> Iterator[None]:
    """Within this block, and on the threads that it starts by `run`, setting `stop` cancels the work."""
    token = _STOPS.set((*_STOPS.get(), stop))
    try:
        yield
    finally:
        _STOPS.reset(token)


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
        checkpoint()
        yield function(tasks[0])
        progress(stage, 1.0)
        return
    ahead, abandoned = _AHEAD if executor else 4 * THREADS, Event()

    def attempt(task: T) -> R:
        with until(abandoned):
            checkpoint()
            return function(task)

    def submit(task: T) -> Future[R]:
        # A caller's executor may be another process, where this one's context means nothing.
        return pool.submit(function, task) if executor else pool.submit(copy_context().run, attempt, task)

    with nullcontext(executor) if executor else ThreadPoolExecutor(THREADS) as pool:
        waiting = deque(map(submit, tasks[:ahead]))
        try:
            for done in range(len(tasks)):
                result = waiting.popleft().result()
                checkpoint()
                waiting.extend(map(submit, tasks[done + ahead : done + ahead + 1]))
                progress(stage, (done + 1) / len(tasks))
                yield result
        finally:
            # After Ctrl-C or an error, the tasks that are under way end at their next checkpoint.
            abandoned.set()
            for future in waiting:
                future.cancel()


def each(function: Callable[[T], R], items: Iterable[T], stage: str, progress: Progress = quietly) -> list[R]:
    """[function(item) for item in items] on threads."""

    def one(item: T) -> R:
        checkpoint()
        return function(item)

    return batched(lambda batch: [one(item) for item in batch], list(items), stage, progress)


def batched(
    function: Callable[[Sequence[T]], list[R]], items: Sequence[T], stage: str, progress: Progress = quietly
) -> list[R]:
    """function(items) on threads, in batches that outweigh the cost of handing them over."""
    size = min(64, 1 + len(items) // (8 * THREADS))
    batches = [items[start : start + size] for start in range(0, len(items), size)]
    return [result for batch in run(function, batches, stage, progress) for result in batch]


def within(progress: Progress, start: float, stop: float) -> Progress:
    """The Progress of a part of the work that runs from share `start` to share `stop` of it."""
    return lambda stage, share: progress(stage, start + share * (stop - start))
