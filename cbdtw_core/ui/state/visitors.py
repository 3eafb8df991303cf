"""Every visitor's workspace, in the server's memory, under a secret that only their tab holds."""

import os
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from threading import RLock, Thread
from time import monotonic

from cbdtw_core.base.errors import InputError
from cbdtw_core.ui.state.workspace import Workspace

SERVER_BYTES = int(os.environ.get("CBDTW_MEMORY_MB", 4096)) * 2**20
REST_SECONDS = 10
"""After so long away, a visitor holds only their files and choices. A reload is back sooner."""
KEEP_HOURS = 24
_LULL_SECONDS = 3


@dataclass
class _Visitor:
    """`seen` is when the tab was last there, and `acted` when it last ran a page whose results are unweighed."""

    workspace: Workspace
    session: str
    seen: float
    acted: float | None
    is_resting: bool = False


class Visitors:
    """Hands out the workspaces, and keeps them within the server's memory.

    Args:
        is_connected: whether a session's tab is still there.
        close: lets go of a session whose tab is not.
        room: the bytes that all workspaces may take together.
    """

    def __init__(
        self,
        is_connected: Callable[[str], bool],
        close: Callable[[str], object],
        room: int = SERVER_BYTES,
        clock: Callable[[], float] = monotonic,
    ) -> None:
        self._is_connected, self._close, self._room, self._clock = is_connected, close, room, clock
        self._visitors: dict[str, _Visitor] = {}
        self._lock = RLock()

    def admit(self, secret: str, session: str) -> tuple[str, Workspace]:
        """The workspace of the tab that holds this secret, and the secret that it is to hold from now on."""
        with self._lock:
            known = self._visitors.get(secret)
            if known and (known.session == session or not self._is_connected(known.session)):
                if known.session != session:
                    self._close(known.session)
                workspace = known.workspace
                workspace.shelf.wake()
            else:
                # A duplicated tab has its original's secret, and must not move the original's picks.
                secret, workspace = (
                    secrets.token_urlsafe(32),
                    known.workspace.copy() if known else Workspace(),
                )
                workspace.shelf.claim = self.claim
            self._visitors[secret] = _Visitor(workspace, session, self._clock(), self._clock())
            return secret, workspace

    @property
    def nbytes(self) -> int:
        return sum(each.workspace.nbytes for each in list(self._visitors.values()))

    def claim(self, more: int) -> None:
        """Make room for more bytes, at the cost of results only. Nobody's files go to make room."""
        if more > 0 and not self._make_room(more):
            raise InputError(
                "The server's memory is full. Remove something on the Data page, try again later, "
                "or start the app with a larger CBDTW_MEMORY_MB."
            )

    def sweep(self) -> None:
        """Stop the work of those who have left, and take back their memory."""
        now = self._clock()
        with self._lock:
            for secret, visitor in list(self._visitors.items()):
                if self._is_connected(visitor.session):
                    visitor.seen = now
                    if visitor.acted is not None and now - visitor.acted > _LULL_SECONDS:
                        visitor.workspace.results.reweigh()
                        visitor.acted = None
                elif now - visitor.seen > KEEP_HOURS * 3600:
                    del self._visitors[secret]
                elif not visitor.is_resting:
                    visitor.workspace.jobs.clear()
                    if now - visitor.seen > REST_SECONDS:
                        self._close(visitor.session)
                        visitor.workspace.rest()
                        Thread(target=visitor.workspace.shelf.pack, daemon=True).start()
                        visitor.is_resting = True
            self._make_room(0)

    def _make_room(self, more: int) -> bool:
        with self._lock:
            for visitor in sorted(self._visitors.values(), key=lambda each: -each.workspace.results.weight):
                if self.nbytes + more <= self._room or not visitor.workspace.results.weight:
                    break
                visitor.workspace.results.clear()
            return self.nbytes + more <= self._room
