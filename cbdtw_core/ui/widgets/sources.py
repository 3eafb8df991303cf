"""Where series come from: samples, uploads, and the options that settle how an upload is read."""

from typing import Any

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from cbdtw_core.base.errors import InputError
from cbdtw_core.data.dataset import Dataset
from cbdtw_core.data.samples import SAMPLES
from cbdtw_core.data.series import ROLES
from cbdtw_core.ui.state.workspace import Upload, Workspace
from cbdtw_core.ui.widgets import controls, show

_FORMATS = (
    "SVC2004 and .svc pen files, CSV and other text tables, Excel, Parquet, NumPy, MATLAB, UEA .ts and .arff"
)


def upload_series(workspace: Workspace, side: int) -> None:
    _uploader(
        workspace, side, f"Upload {'AB'[side]}", f"One series, with a row for each sample: {_FORMATS}.", False
    )


def upload_collection(workspace: Workspace, *, folder: bool = False) -> None:
    help = f"An archive, several files, or one long table with id and label columns. {_FORMATS}."
    _uploader(
        workspace,
        None,
        "Upload a folder" if folder else "Upload a collection",
        help,
        "directory" if folder else True,
    )


def _uploader(workspace: Workspace, slot: int | None, label: str, help: str, several: Any) -> None:
    # The workspace keeps what was read, so each upload gets an empty widget after it.
    turn = st.session_state.setdefault("upload_turns", {}).setdefault(label, 0)
    key = f"{label} {turn}"

    def read() -> None:
        files = st.session_state[key] if several else [st.session_state[key]]
        if any(files):
            workspace.read(slot, Upload([(file.name, file.getvalue()) for file in files]))
            st.session_state.upload_turns[label] += 1
            _release(files)

    st.file_uploader(label, accept_multiple_files=several, key=key, help=help, on_change=read)
    if (upload := workspace.uploads.get(slot)) and upload.error:
        show.problem(upload.error)


def _release(files: list[UploadedFile]) -> None:
    """Streamlit would hold every file that a visitor ever uploaded, until they leave."""
    if (context := get_script_run_ctx()) and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        for file in files:
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)


def pick_collection(workspace: Workspace) -> None:
    """The samples and the visitor's own collection. One that needs a download is only fetched on request."""
    own = workspace.uploads.get(None)
    titles = {
        name: sample.title + ("" if sample.is_available else " (download)")
        for name, sample in SAMPLES.items()
    }
    if workspace.sample is None:
        titles = {"current": f"{workspace.collection.name} (yours)"} | titles
    elif own and own.result is not None:
        titles = {"upload": f"{own.result.name} (yours)"} | titles

    def pick(name: str) -> None:
        st.session_state.wanted = None
        if name == "upload" and own:
            workspace.read(None, own)
        elif name in SAMPLES and SAMPLES[name].is_available:
            workspace.use_sample(name)
        elif name in SAMPLES:
            st.session_state.wanted = name

    st.selectbox(
        "Collection",
        list(titles),
        format_func=titles.__getitem__,
        help="Many series, usually with labels. Choosing a sample also applies the settings that suit it.",
        **controls.bound("collection", workspace.sample or "current", pick),
    )


@st.dialog("Download a public data set", on_dismiss=lambda: st.session_state.update(wanted=None))
def _download(workspace: Workspace, name: str) -> None:
    sample = SAMPLES[name]
    st.markdown(
        f"**{sample.title}**. {sample.description}\n\n"
        f"It is fetched once from `{sample.url}`. If you have that file, upload it instead."
    )
    st.caption(sample.credit)
    if st.button("Download", type="primary", help="Fetch it into your cache folder."):
        try:
            workspace.use_sample(name)
        except InputError as error:
            show.problem(error)
        else:
            st.session_state.wanted = None
            st.rerun()


def about_collection(workspace: Workspace) -> None:
    """What the collection holds and whose it is."""
    if wanted := st.session_state.get("wanted"):
        _download(workspace, wanted)
    collection = workspace.collection
    if workspace.sample:
        st.caption(f"{SAMPLES[workspace.sample].description} {SAMPLES[workspace.sample].credit}")
    else:
        classes = len(set(collection.labels) - {None})
        labels = {0: "without labels", 1: "in one class"}.get(classes, f"in {classes:,} classes")
        st.caption(f"{show.literal(collection.name)}: {len(collection):,} series {labels}.")
    show.notes(collection.notes)


def reading_options(workspace: Workspace) -> None:
    """For each upload: its columns' roles, and the choices that an ambiguous file needs."""
    for (slot, upload), column in zip(
        workspace.uploads.items(), st.columns(len(workspace.uploads)), strict=True
    ):
        with column:
            _options(workspace, slot, upload)


def _options(workspace: Workspace, slot: int | None, upload: Upload) -> None:
    def option(name: str, default: Any = None) -> dict[str, Any]:
        return controls.bound(
            f"{name} {slot}", upload.options.get(name, default), lambda value: choose(name, value, default)
        )

    def choose(name: str, value: Any, default: Any) -> None:
        # Roles go by the columns' names, which every other option can change.
        chosen = {key: each for key, each in upload.options.items() if key != "roles"} | {name: value}
        upload.options = {key: each for key, each in chosen.items() if key != name or each != default}
        workspace.read(slot, upload)

    st.text(f"{'Collection' if slot is None else 'AB'[slot]}: {upload.files[0][0]}")
    example = upload.result[0] if isinstance(upload.result, Dataset) else upload.result
    if example is not None and example.columns:
        roles = upload.options.get("roles", {})
        rows = [
            {"Column": column.name, "Role": roles.get(column.name, column.role)} for column in example.columns
        ]
        key = f"roles {slot} {id(upload.result)} {upload.error}"

        def edited() -> None:
            edits = st.session_state[key]["edited_rows"].items()
            choose("roles", roles | {rows[int(row)]["Column"]: edit["Role"] for row, edit in edits}, {})

        role = st.column_config.SelectboxColumn(
            options=ROLES, required=True, help="Only channels are compared. Double-click to change."
        )
        st.data_editor(
            rows,
            hide_index=True,
            disabled=["Column"],
            column_config={"Role": role},
            key=key,
            on_change=edited,
        )
    st.toggle("Transpose", help="For a table with one row a channel.", **option("transpose", False))
    with st.container(horizontal=True):
        marks, headers = (
            {"": "Automatic", ".": "Point", ",": "Comma"},
            {"": "Automatic", True: "Names", False: "Data"},
        )
        st.selectbox(
            "Decimal mark",
            list(marks),
            format_func=marks.__getitem__,
            help="Settles numbers such as 1,234.",
            **option("decimal", ""),
        )
        st.selectbox(
            "First row",
            list(headers),
            format_func=headers.__getitem__,
            help="Whether it names the columns.",
            **option("header", ""),
        )
        st.text_input(
            "Sheet or variable", help="Which one to read, where a file holds several.", **option("sheet", "")
        )
