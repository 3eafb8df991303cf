"""Bringing data in: reading uploads, fetching samples, and the panel in which a reading is checked and mended."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from cbdtw_core.base.errors import InputError
from cbdtw_core.data.options import OPTIONS, ROLES, Option, worded_for
from cbdtw_core.data.readers.previews import Preview, preview
from cbdtw_core.data.samples import SAMPLES
from cbdtw_core.ui.state.picks import COLLECTION
from cbdtw_core.ui.state.sources import File, Ref, Source, sample_source
from cbdtw_core.ui.state.workspace import Workspace
from cbdtw_core.ui.widgets import show, sources, work
from cbdtw_core.ui.widgets.binding import bound

_ROWS = 100
_AUTOMATIC = "Automatic"
_INSTEAD = "Upload it instead"


def catch_up(workspace: Workspace) -> None:
    """Read what has been brought and not yet read. The page waits for that."""
    for source in workspace.shelf:
        if source.is_unread:
            _read(workspace, source)


def _read(workspace: Workspace, source: Source) -> None:
    key, name = ("reading", source.id, repr(source.options)), f"Reading {source.name}"
    if (job := workspace.jobs[name]) and job.is_cancelled:
        reading = source.unfinished()
    else:
        reading = work.needed(workspace, key, name, lambda _: source.read(), keep=False)
    workspace.settle(source.id, reading)
    workspace.jobs.drop(name)


def fetch_samples(workspace: Workspace) -> None:
    """Load the samples that the page needs. One that is not on this computer is only downloaded on request."""
    for name in workspace.missing:
        with st.container(border=True), show.errors():
            _fetch(workspace, name)
            st.rerun()
        raise show.Unfinished


def _fetch(workspace: Workspace, name: str) -> None:
    from cbdtw_core.data.downloads import NotFetched

    sample = SAMPLES[name]
    st.markdown(f"**{sample.title}**. {sample.description}")
    if not sample.is_available:
        st.markdown(
            f"It is not on this computer yet. It can be downloaded, once, from <{sample.url}>. "
            "If you have that file, upload it instead."
        )
    st.caption(sample.credit)
    with st.container(horizontal=True, vertical_alignment="center"):
        if not sample.is_available:
            help = "Fetch it into your cache folder."
            st.button("Download", None, help, _download, [workspace, name], type="primary")
        st.button("Do without it", None, "Go on with other data.", _do_without, [workspace, name])
        with st.container(width=190, key="labelled_upload"):
            sources.uploader(_INSTEAD, False, lambda files: _replace(workspace, name, files))
    if not sample.is_available and st.session_state.get("downloading") != name:
        raise show.Unfinished
    try:
        work.needed(workspace, ("sample", name), sample.title, lambda _: sample_source(name), keep=False)
    except NotFetched as error:
        raise InputError(
            f"{error.cause} Get it by the link above, or from any mirror, and press “{_INSTEAD}”."
        ) from error


def _replace(workspace: Workspace, name: str, files: list[File]) -> None:
    workspace.bring_instead(name, files)
    _do_without(workspace, name)


def _download(workspace: Workspace, name: str) -> None:
    st.session_state.downloading = name
    if (job := workspace.jobs[SAMPLES[name].title]) and not job.is_running:
        workspace.jobs.drop(SAMPLES[name].title)


def _do_without(workspace: Workspace, name: str) -> None:
    st.session_state.downloading = None
    workspace.jobs.drop(SAMPLES[name].title)
    workspace.do_without(name)


def panel(workspace: Workspace) -> None:
    """The inspected source: its rows as read, its columns' roles, and every way to read it otherwise."""
    if workspace.inspected is None:
        return
    source = workspace.shelf[workspace.inspected]
    with st.container(border=True, key="reading"):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.markdown(
                f"**{show.literal(source.name)}**"
                + (f": {sources.summary(source)}" if source.is_usable else ""),
                width="stretch",
            )
            st.button(
                "Remove",
                "remove_inspected",
                "Take it off the shelf.",
                workspace.remove,
                [source.id],
                type="tertiary",
            )
            st.button(
                "Close", "close_inspected", "It stays on the Data page's shelf.", workspace.inspect, [None]
            )
        if source.error:
            show.problem(source.error)
            if source.good:
                st.caption("Its earlier reading stays in use.")
            if source.last and source.last.is_unfinished:
                st.button("Read it again", on_click=workspace.reread, args=[source.id, source.options])
                return
        with show.errors():
            key = "preview", source.id, source.name, repr(source.options), len(source.added)
            seen = work.needed(workspace, key, "Looking at the rows", lambda _: _preview(source))
            if source.is_usable and len(source.members) > 1:
                _one_or_all(workspace, source, seen)
            _tables(workspace, source, seen)
            if source.files:
                _options(workspace, source, seen)
        if source.is_usable:
            show.notes(source.data.notes if source.is_collection else source.data[0].notes)


def _preview(source: Source) -> Preview:
    if source.files:
        with worded_for("app"):
            return preview(source.open(), rows=_ROWS, **source.options)
    first = source.data[0]
    frame = first[: max(_ROWS, 3)].to_frame().reset_index(drop=first.time is None)
    rows = tuple(map(tuple, frame.astype(str).to_numpy()))
    return Preview(first.name, (), tuple(frame.columns), rows, len(first))


def _one_or_all(workspace: Workspace, source: Source, seen: Preview) -> None:
    """The other things that a file of several series may have been meant as."""
    holders = [pick for pick in workspace.picks if pick.kind == "series" and workspace.source(pick) is source]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if holders:
            pick = min(holders, key=lambda each: workspace.picking.chosen(each) is None)
            current = workspace.picking.refs(pick)[0].member
            chosen = bound(
                "inspected_member", current, lambda name: workspace.use(pick, Ref(source.id, name))
            )
            st.selectbox(f"The one to use as {pick.noun}", [*source.members], width=260, **chosen)
        if workspace.source(COLLECTION) is not source:
            help = "Compare its series with each other."
            st.button("Use all as the collection", None, help, workspace.use, [COLLECTION, Ref(source.id)])
        if ids := {column.name: "ignore" for column in seen.columns if column.role == "id"}:
            options = {**source.options, "roles": source.options.get("roles", {}) | ids}
            help = f"Ignore {show.literal(', '.join(ids))}, which tells the series apart."
            st.button("Read as one series", None, help, workspace.reread, [source.id, options])


def _tables(workspace: Workspace, source: Source, seen: Preview) -> None:
    rows, roles = st.columns([3, 1]) if seen.columns else (st.container(), None)
    if seen.rows:
        # Headings may repeat, and a table's columns need names of their own.
        cells = [{str(place): cell for place, cell in enumerate(row)} for row in seen.rows]
        headings = {str(place): st.column_config.TextColumn(text) for place, text in enumerate(seen.headings)}
        rows.container(key="rows_read").dataframe(cells, height=250, column_config=headings, hide_index=True)
        part = (
            f"The first {len(seen.rows):,} of {seen.length:,}"
            if seen.length > len(seen.rows)
            else f"All {seen.length:,}"
        )
        rows.caption(f"{part} rows of {show.literal(seen.name)}, as read.")
    if roles is None:
        return
    label, chosen = OPTIONS["roles"].label, source.options.get("roles", {})
    listed = [{"Column": column.name, label: chosen.get(column.name, column.role)} for column in seen.columns]
    key = f"roles {source.id} {source.options!r}"

    def edited() -> None:
        if source.id not in workspace.shelf or workspace.shelf[source.id].options != source.options:
            return
        edits = st.session_state[key]["edited_rows"].items()
        changed = {listed[int(row)]["Column"]: edit[label] for row, edit in edits}
        workspace.reread(source.id, {**source.options, "roles": chosen | changed})

    with roles, st.container(key="roles"):
        st.data_editor(
            listed,
            height=250,
            hide_index=True,
            disabled=["Column"],
            column_config={label: st.column_config.SelectboxColumn(options=ROLES, required=True)},
            key=key,
            on_change=edited,
        )
        st.caption("Double-click a role to change it. Only channels are compared.")


def _options(workspace: Workspace, source: Source, seen: Preview) -> None:
    asked = source.last.asks if source.last else ""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for option in sorted(OPTIONS.values(), key=lambda each: each.keyword != asked):
            if option.keyword == "sheet":
                if seen.sheets or "sheet" in source.options:
                    _option(workspace, source, option, {name: name for name in seen.sheets})
            elif option.keyword != "roles":
                _option(workspace, source, option, option.values)
        if source.options:
            st.button("Reset", None, "Let the file decide everything.", workspace.reread, [source.id, {}])


def _option(workspace: Workspace, source: Source, option: Option, values: Mapping[Any, str]) -> None:
    current, meant = source.options.get(option.keyword), {shown: value for value, shown in values.items()}

    def choose(shown: str) -> None:
        value = meant.get(shown) if values else shown.strip() or None
        # Roles go by the columns' names, which some options change.
        stale = {
            option.keyword,
            *(["roles"] if option.keyword in ("layout", "header", "sheet", "encoding") else []),
        }
        options = {name: each for name, each in source.options.items() if name not in stale}
        workspace.reread(source.id, options if value is None else options | {option.keyword: value})

    key, help = f"{option.keyword} {source.id}", f"{option.help[0].upper()}{option.help[1:]}."
    if values:
        width = 230 if option.keyword == "layout" else 150
        shown = values.get(current, _AUTOMATIC)
        st.selectbox(option.label, [_AUTOMATIC, *meant], help=help, width=width, **bound(key, shown, choose))
    else:
        st.text_input(
            option.label, placeholder=_AUTOMATIC, help=help, width=150, **bound(key, current or "", choose)
        )
