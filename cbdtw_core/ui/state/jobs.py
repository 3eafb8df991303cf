"""Long work, on a thread of its own."""

from collections.abc import Callable, Hashable
from threading import Event, Thread
from time import monotonic
from typing import Any

from cbdtw_core.compute.parallel import Cancelled, Progress, checkpoint, until
from cbdtw_core.data.options import worded_for


class Job:
    """Starts at once.

    Attributes:
        key: what it computes.
        is_wanted: whether what it was started for is still what the visitor has chosen.
        stage, share: how far it has got.
    """

    def __init__(
        self, key: Hashable, compute: Callable[[Progress], Any], is_wanted: Callable[[], bool] = lambda: True
    ) -> None:
        self.key, self.is_wanted, self.started = key, is_wanted, monotonic()
        self.stage, self.share = "", 0.0
        self.ended, self._stop = Event(), Event()
        self._value: Any = None
        self._error: BaseException | None = None
        Thread(target=self._run, args=[compute], daemon=True).start()

    @property
    def is_cancelled(self) -> bool:
        return self._stop.is_set()

    @property
    def is_running(self) -> bool:
        return not self.ended.is_set() and not self.is_cancelled

    def cancel(self) -> None:
        if not self.ended.is_set():
            self._stop.set()

    def result(self) -> Any:
        """What it gave, or raised. It must have ended."""
        if self._error:
            raise self._error
        return self._value

    def _run(self, compute: Callable[[Progress], Any]) -> None:
        try:
            with until(self._stop), worded_for("app"):
                self._value = compute(self._progress)
        except Cancelled:
            pass
        except Exception as error:
            self._error = error
        finally:
            self.ended.set()

    def _progress(self, stage: str, share: float) -> None:
        checkpoint()
        self.stage, self.share = stage, min(max(share, 0.0), 1.0)


class Jobs:
    """A visitor's jobs, one under each name."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}

    def __getitem__(self, name: str) -> Job | None:
        return self._jobs.get(name)

    def ensure(
        self, name: str, key: Hashable, compute: Callable[[Progress], Any], is_wanted: Callable[[], bool]
    ) -> Job:
        """The job for this key, which replaces one of the same name for any other."""
        if (job := self[name]) is None or job.key != key:
            self.drop(name)
            job = self._jobs[name] = Job(key, compute)
        job.is_wanted = is_wanted
        return job

    def running(self) -> dict[str, Job]:
        return {name: job for name, job in self._jobs.copy().items() if job.is_running}

    def drop(self, name: str) -> None:
        if job := self._jobs.pop(name, None):
            job.cancel()

    def tidy(self, shown: set[str]) -> None:
        """Of the jobs out of sight, stop those that are out of date, and forget those that have finished."""
        for name, job in self._jobs.copy().items():
            if name not in shown and not ((job.is_running or job.is_cancelled) and job.is_wanted()):
                self.drop(name)

    def clear(self) -> None:
        for name in list(self._jobs):
            self.drop(name)
