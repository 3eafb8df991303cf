"""All that the app takes from Streamlit beyond its public API. Check this file before allowing a newer Streamlit."""

from collections.abc import Iterable

from streamlit.runtime import get_instance
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import ScriptRunContext, get_script_run_ctx
from streamlit.runtime.state import SessionState
from streamlit.runtime.uploaded_file_manager import UploadedFile

__all__ = [
    "UploadedFile",
    "browser_holds",
    "came_by_history",
    "close",
    "is_connected",
    "release",
    "session_id",
]


def session_id() -> str:
    return _context().session_id


def came_by_history() -> bool:
    """Whether Back or Forward caused this run."""
    return _context().is_history_navigation


def browser_holds(key: str) -> bool:
    """Whether the browser's last message gave a value for the widget with this key."""
    state = _context().session_state._state
    return state._get_widget_id(key) in state._new_widget_state.states


def is_connected(session: str) -> bool:
    return get_instance().is_active_session(session)


def close(session: str) -> None:
    """Let go of a dropped session, from any thread. Streamlit keeps all that its widgets refer to until others come."""
    runtime = get_instance()

    def on_its_loop() -> None:
        if not is_connected(session) and (info := runtime._session_mgr.get_session_info(session)):
            runtime.close_session(session)
            # Its own `clear` would keep the widgets' callbacks.
            SessionState.__init__(info.session.session_state)
            info.session._fragment_storage.clear()

    runtime._get_async_objs().eventloop.call_soon_threadsafe(on_its_loop)


def release(files: Iterable[UploadedFile]) -> None:
    """Streamlit would hold every file that a visitor ever uploaded, until they leave."""
    if isinstance(manager := _context().uploaded_file_mgr, MemoryUploadedFileManager):
        for file in files:
            manager.remove_file(session_id(), file.file_id)


def _context() -> ScriptRunContext:
    context = get_script_run_ctx()
    assert context
    return context
