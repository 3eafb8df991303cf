"""What ties a Streamlit session to its workspace: the tab's secret, the address, and noticing who has left."""

import ctypes
import gc
import sys
from contextlib import suppress
from threading import Thread
from time import sleep
from uuid import uuid4

import streamlit as st

from cbdtw_core.base.paths import STATIC
from cbdtw_core.ui import internals
from cbdtw_core.ui.state import address
from cbdtw_core.ui.state.visitors import KEEP_HOURS, Visitors
from cbdtw_core.ui.state.workspace import Workspace

_SWEEP_SECONDS = 0.5
_WORTH_TIDYING = 2**24


def workspace() -> Workspace:
    """This visitor's, once `attach` has found it."""
    return st.session_state.workspace


def attach() -> Workspace | None:
    """This visitor's workspace, or None while their tab has yet to say which that is."""
    state = st.session_state
    # A key of this session's own, since a tab that reconnects repeats what it last said under the old one.
    key = state.setdefault("tab_key", f"tab_{uuid4().hex}")
    held = state.get(key, {}).get("held")
    if "secret" in state or held:
        is_first = "secret" not in state
        secret = str(held["secret"]) if is_first else state.secret
        state.secret, state.workspace = _visitors().admit(secret, internals.session_id())
        if is_first and held["has_files"] and not state.workspace.shelf:
            state.workspace.tell(
                f"What you brought is gone: the app was restarted, or you were away for over {KEEP_HOURS} hours. "
                "Upload it again, or open its project file on the Data page."
            )
    data = {"secret": state.get("secret"), "has_files": "secret" in state and bool(state.workspace.shelf)}
    with st.container(key="unseen_tab"):
        component = st.components.v2.component("tab", js=(STATIC / "tab.js").read_text(encoding="utf-8"))
        component(key=key, data=data, default={"held": None}, on_held_change=lambda: None)
    return state.get("workspace")


def arrive(workspace: Workspace) -> None:
    """Follow the address if the visitor has just come to it: by a link, a reload, Back or Forward."""
    # At any other time the address may lag behind the workspace, by a write that is still on its way.
    if st.session_state.get("arrived_at") != workspace.page or internals.came_by_history():
        address.follow(workspace, {name: tuple(st.query_params.get_all(name)) for name in st.query_params})
        st.session_state.arrived_at = workspace.page


def record(workspace: Workspace, *, is_brief: bool) -> None:
    """Bring the address up to date, and leave alone the names in it that are not ours."""
    wanted = address.record(workspace, is_brief=is_brief)
    now = {name: tuple(st.query_params.get_all(name)) or None for name in wanted}
    for name in wanted:
        if wanted[name] is None and now[name] is not None:
            del st.query_params[name]
    if changed := {name: texts for name, texts in wanted.items() if texts and texts != now[name]}:
        st.query_params.update(changed)


@st.cache_resource(show_spinner=False)
def _visitors() -> Visitors:
    visitors = Visitors(internals.is_connected, internals.close)
    Thread(target=_keep_house, args=[visitors], daemon=True).start()
    return visitors


def _keep_house(visitors: Visitors) -> None:
    tidied_at = 0
    while True:
        visitors.sweep()
        held = visitors.nbytes
        sleep(_SWEEP_SECONDS)
        if abs(held - tidied_at) > _WORTH_TIDYING:
            _give_back_memory()
            tidied_at = held


def _give_back_memory() -> None:
    """Freed memory otherwise stays with the process: in cycles, in Arrow's pool and in glibc's arenas."""
    gc.collect()
    if arrow := sys.modules.get("pyarrow"):
        arrow.default_memory_pool().release_unused()
    with suppress(OSError, AttributeError):
        ctypes.CDLL("libc.so.6").malloc_trim(0)
