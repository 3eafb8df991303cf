"""The parts of the Changes page."""

import streamlit as st

from cbdtw_core.analyses.recordings import Changes, changes
from cbdtw_core.data.series import Series
from cbdtw_core.export import recordings as export
from cbdtw_core.figures.recordings.changes import CAPTION, change_lanes, changes_figure
from cbdtw_core.ui.state.workspace import Workspace
from cbdtw_core.ui.views import recordings
from cbdtw_core.ui.widgets import controls, show, take_away, work

_SENSITIVITIES = (0.25, 0.35, 0.5, 0.7, 1.0, 1.4, 2.0, 2.8, 4.0)
_MOST_LISTED = 100


def sensitivity() -> float:
    help = "Higher finds more changes, and lower fewer. At 1, a steady recording seldom gets any."
    chosen = controls.view("sensitivity", 1.0, _SENSITIVITIES)
    return float(
        st.select_slider("Sensitivity", _SENSITIVITIES, format_func="{:g}".format, help=help, **chosen)
    )


def found(workspace: Workspace, recording: Series, channels: tuple[str, ...] | None, level: float) -> Changes:
    return work.needed(
        workspace,
        ("changes", recording, channels, level),
        "Looking for changes",
        lambda progress: changes(recording, channels=channels, sensitivity=level, progress=progress),
    )


def answer(workspace: Workspace, result: Changes) -> None:
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.subheader(show.literal(result.summary), anchor=False, width="content")
        if result.changes:
            recordings.keep(workspace, "Keep the stretches", result.stretches)
    lanes = change_lanes(result)
    caption = (
        f"{CAPTION} Point at a mark to read what changed."
        if result.changes
        else "Raise the sensitivity to see weaker changes."
    )
    recordings.chart(lanes, lambda window: changes_figure(result, lanes, window), caption)


def what_changed(result: Changes) -> None:
    """Unlike a data frame, a plain table wraps its sentences."""
    strongest = sorted(result.changes, key=lambda change: -change.strength)[:_MOST_LISTED]
    rows = [
        {
            "When": show.literal(result.series.when(change.sample)),
            "Strength": f"{change.strength:.1f}",
            "What changed": show.literal(change.text),
        }
        for change in sorted(strongest, key=lambda change: change.sample)
    ]
    with st.container(key="findings"):
        st.table(rows, border="horizontal", hide_index=True, height=420 if len(rows) > 8 else "content")
    some = f" These are the {_MOST_LISTED} strongest; the file has all." * (len(rows) < len(result.changes))
    st.caption(f"A strength of 1 is the least evidence that counts as a change by default.{some}")
    show.download("CSV", lambda: export.changes_csv(result), "changes.csv", type="tertiary")


def stretches(result: Changes) -> None:
    show.table(export.stretches_table(result), "stretches")


def take_it_away(workspace: Workspace, result: Changes) -> None:
    given = {
        "channels": result.settings.channels,
        "sensitivity": result.sensitivity != 1 and result.sensitivity,
    }
    options = "".join(f", {name}={value!r}" for name, value in given.items() if value)
    code = take_away.script(workspace, f"result = cb.changes(recording{options})", recording=result.series)
    show.download("Report", lambda: export.changes_report(result, code), "changes.html", type="primary")
    take_away.code(workspace, code)
