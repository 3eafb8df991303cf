"""The page's address as a record of the view, so that a link restores it. Only samples are recorded."""

from contextlib import suppress
from typing import Any

import streamlit as st

from cbdtw_core.base.settings import FIELDS, LISTS
from cbdtw_core.data.samples import SAMPLES
from cbdtw_core.ui.state.workspace import FIRST_SAMPLE, Workspace, suited

_NAMES = ("sample", "a", "b", "cell", *FIELDS)


def restore() -> Workspace:
    """The workspace that the address describes. What it gets wrong keeps its default."""
    query = st.query_params
    name = query.get("sample", FIRST_SAMPLE)
    workspace = Workspace(name if name in SAMPLES and SAMPLES[name].is_available else FIRST_SAMPLE)
    named = {series.name: series for series in workspace.collection}
    workspace.pair = [
        named.get(query.get(side, ""), each) for side, each in zip("ab", workspace.pair, strict=True)
    ]
    for field in FIELDS.keys() & query.keys():
        with suppress(ValueError):
            workspace.change(**{field: query.get_all(field) if field in LISTS else _parsed(query[field])})
    with suppress(ValueError):
        i, j = (int(number) - 1 for number in query.get("cell", "").split("-"))
        workspace.cell = i, j
    return workspace


def record(workspace: Workspace) -> None:
    wanted = _describe(workspace)
    for name in _NAMES:
        if name in st.query_params and name not in wanted:
            del st.query_params[name]
    if changed := {
        name: values for name, values in wanted.items() if st.query_params.get_all(name) != values
    }:
        st.query_params.update(changed)


def _describe(workspace: Workspace) -> dict[str, list[str]]:
    """What differs from a first visit."""
    if workspace.sample is None or not workspace.pair_is_stored:
        return {}
    (a, b), base = SAMPLES[workspace.sample].pair, suited(workspace.sample)
    cell = workspace.cell and "{}-{}".format(*(number + 1 for number in workspace.cell))
    now = {"sample": workspace.sample, "a": workspace.pair[0].name, "b": workspace.pair[1].name, "cell": cell}
    first = {"sample": FIRST_SAMPLE, "a": a, "b": b, "cell": None} | vars(base)
    changed = {
        name: value for name, value in (now | vars(workspace.settings)).items() if value != first[name]
    }
    return {
        name: list(value) if isinstance(value, tuple) else [str(value)] for name, value in changed.items()
    }


def _parsed(text: str) -> Any:
    return int(text) if text.isdigit() else {"true": True, "false": False}.get(text.lower(), text)
