"""The widgets that change the workspace. It holds the truth, so they agree on every page."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import streamlit as st

from cbdtw_core.errors import InputError
from cbdtw_core.segmentation import SEGMENTERS
from cbdtw_core.segmentation.suggest import MOST_SEGMENTS
from cbdtw_core.series import Series
from cbdtw_core.settings import CHOICES, FIELDS
from cbdtw_core.ui.workspace import Workspace

_LABELS = {
    "local": "Local distance",
    "learn": "Learn from the labels",
    "derived": "Derived channels",
    "states": "Hidden states",
}


def bound(key: str, value: Any, store: Callable[[Any], object]) -> dict[str, Any]:
    """The arguments that make a widget show `value`, and hand any change to `store`."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: store(st.session_state[key])}


def _field(workspace: Workspace, name: str, value: Any = ...) -> dict[str, Any]:
    """Label, help and binding for the widget of one setting."""
    choices = (f"**{choice.title}**: {choice.help}" for choice in CHOICES.get(name, {}).values())
    shown = getattr(workspace.settings, name) if value is ... else value
    return {
        "label": _LABELS.get(name, name.replace("_", " ").capitalize()),
        "help": "\n\n".join([FIELDS[name].metadata["help"], *choices]),
        **bound(f"set_{name}", shown, lambda new: workspace.change(**{name: None if new == [] else new})),
    }


def choice(workspace: Workspace, name: str) -> None:
    table = CHOICES[name]
    st.selectbox(options=list(table), format_func=lambda key: table[key].title, **_field(workspace, name))


def switch(workspace: Workspace, name: str) -> None:
    st.toggle(**_field(workspace, name))


def segments(workspace: Workspace) -> None:
    """How many segments; or how many states, for the segmenter that finds the count by itself."""
    if SEGMENTERS[workspace.settings.segmenter].takes_count:
        st.slider(
            min_value=1,
            max_value=max(MOST_SEGMENTS, workspace.settings.segments),
            **_field(workspace, "segments"),
        )
    else:
        st.slider(min_value=2, max_value=max(8, workspace.settings.states), **_field(workspace, "states"))


def components(workspace: Workspace) -> None:
    most = 2
    with suppress(InputError):
        most = workspace.fit(measure="cbdtw").most_components
    value = workspace.settings.components or min(most, 2)
    st.slider(
        min_value=1,
        max_value=max(min(most, 20), value, 2),
        disabled=most == value == 1,
        **_field(workspace, "components", value),
    )


def channels(workspace: Workspace) -> None:
    chosen = list(workspace.settings.channels or ())
    options = dict.fromkeys([*(channel for series in workspace.pair for channel in series.channels), *chosen])
    st.multiselect(options=list(options), placeholder="All", **_field(workspace, "channels", chosen))


def preparation(workspace: Workspace) -> None:
    """The steps between choosing channels and scaling them."""
    derived = list(workspace.settings.derived)
    options = list(CHOICES["derived"]) if workspace.is_pen else list(dict.fromkeys(["velocity", *derived]))
    st.multiselect(
        options=options,
        format_func=str.capitalize,
        placeholder="None",
        **_field(workspace, "derived", derived),
    )
    choice(workspace, "smoothing")
    if workspace.settings.smoothing != "none":
        st.slider(min_value=1, max_value=max(50, workspace.settings.span), **_field(workspace, "span"))
    choice(workspace, "difference")


def series(workspace: Workspace, side: int) -> None:
    """Pick A or B among the visitor's own series and the collection's."""
    options = named([*reversed(workspace.own), *workspace.collection], workspace)
    current = next(name for name, each in options.items() if each is workspace.pair[side])
    st.selectbox(
        f"Series {'AB'[side]}",
        list(options),
        help="One of your own series, or one from the collection. Type to search. The Data page takes uploads.",
        **bound(f"series_{side}", current, lambda name: workspace.use_series(side, options[name])),
    )


def named(members: list[Series], workspace: Workspace) -> dict[str, Series]:
    """Each series under a name of its own that says what it is."""
    options: dict[str, Series] = {}
    for each in members:
        kind = (
            "yours"
            if each in workspace.own
            else "forgery"
            if each.writer and each.label is None
            else each.label
        )
        name = each.name if kind is None or each.name.startswith(kind) else f"{each.name} ({kind})"
        while name in options:
            name += "′"
        options[name] = each
    return options


def more(workspace: Workspace, *, cuts: bool = True) -> None:
    """The settings that are not in view, folded away. `cuts` includes those that the Segments page shows."""
    popover = st.popover(
        "Settings",
        icon=":material/tune:",
        width="stretch",
        key="more",
        on_change="rerun",
        help="Scaling, similarity, warping and more.",
    )
    if not popover.open:
        return
    with popover:
        first, second = st.columns(2)
        with first:
            channels(workspace)
            choice(workspace, "scaling")
            if cuts:
                choice(workspace, "cost")
                choice(workspace, "segmenter")
                components(workspace)
        with second:
            if not cuts:
                preparation(workspace)
                return
            choice(workspace, "similarity")
            choice(workspace, "local")
            _warping(workspace)


def _warping(workspace: Workspace) -> None:
    choice(workspace, "step")
    choice(workspace, "window")
    if workspace.settings.window == "band":
        st.number_input(
            min_value=0,
            max_value=FIELDS["radius"].metadata["between"][1],
            value=None,
            placeholder="A tenth",
            **_field(workspace, "radius"),
        )
    switch(workspace, "open_ends")
