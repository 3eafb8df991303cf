"""The first run compiles. The command says so, and has a second core compile ahead of it."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from subprocess import DEVNULL, Popen
from threading import Timer

from numba.core import event

from cbdtw_core.compute.parallel import THREADS

_WAITING = "Compiling for this computer. That takes some seconds, the first time only."
# Numba compiles one function at a time in a process. Warping comes last, so it is on disk when it is wanted.
_AHEAD = sys.executable, "-P", "-c", "from cbdtw_core.analyses import warming; warming.warp()"


class _Compiling(event.Listener):
    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup, self._has_begun = cleanup, False

    def on_start(self, _: event.Event) -> None:
        if self._has_begun:
            return
        self._has_begun = True
        timer = Timer(1, lambda: print(_WAITING, file=sys.stderr, flush=True))
        timer.start()
        self._cleanup.callback(timer.cancel)
        if THREADS > 1:
            self._cleanup.enter_context(Popen(_AHEAD, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL))

    def on_end(self, _: event.Event) -> None:
        pass


@contextmanager
def explained_wait() -> Iterator[None]:
    with ExitStack() as cleanup, event.install_listener("numba:compile", _Compiling(cleanup)):
        yield
