"""The widgets that change the workspace. It holds the truth, so they agree on every page."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

import streamlit as st

from cbdtw_core.base.errors import InputError
from cbdtw_core.base.settings import CHOICES, FIELDS, Settings
from cbdtw_core.data.series import Series
from cbdtw_core.pipeline.measures import MEASURES
from cbdtw_core.pipeline.segment import SEGMENTERS
from cbdtw_core.pipeline.segment.suggest import MOST_SEGMENTS
from cbdtw_core.pipeline.stages import most_components
from cbdtw_core.ui.state.workspace import Workspace

_LABELS = {
    "local": "Local distance",
    "learn": "Learn from the labels",
    "derived": "Derived channels",
    "states": "Hidden states",
}
_SLIDER_TOPS = {"segments": MOST_SEGMENTS, "states": 8, "span": 50}
_MOST_COMPONENTS = 20
_FOLDED = (
    ("channels", "derived", "scaling", "cost", "segmenter"),
    ("components", "similarity", "local", "step", "window", "radius", "open_ends", "learn"),
)


def bound(key: str, value: Any, store: Callable[[Any], object]) -> dict[str, Any]:
    """The arguments that make a widget show `value`, and hand any change to `store`."""
    # A key outlives its page, but the next page's widget starts at its default unless it is set again.
    pages, page = st.session_state.setdefault("bound_on", {}), st.session_state.get("page")
    if key not in st.session_state or st.session_state[key] != value or pages.get(key) != page:
        st.session_state[key], pages[key] = value, page
    return {"key": key, "on_change": lambda: store(st.session_state[key])}


def setting(workspace: Workspace, name: str, *, under: Settings | None = None) -> None:
    """The widget for one field of Settings, greyed out if the measure of `under` has no use for it."""
    settings, field, table = workspace.settings, FIELDS[name], CHOICES.get(name, {})
    idle = under is not None and not MEASURES[under.measure].uses(name)

    current = getattr(settings, name)

    def arguments(value: Any = current) -> dict[str, Any]:
        return {
            "label": _LABELS.get(name, name.replace("_", " ").capitalize()),
            "help": "\n\n".join(
                [field.metadata["help"], *(f"**{each.title}**: {each.help}" for each in table.values())]
            ),
            "disabled": idle,
            **bound(f"set_{name}", value, lambda new: workspace.change(**{name: None if new == [] else new})),
        }

    if (name == "span" and settings.smoothing == "none") or (name == "radius" and settings.window != "band"):
        return
    if name in _SLIDER_TOPS:
        st.slider(
            min_value=field.metadata["between"][0],
            max_value=max(_SLIDER_TOPS[name], current),
            **arguments(),
        )
    elif name == "components":
        most = _most_components(workspace)
        value = settings.components or min(most, 2)
        idle = idle or most == value == 1
        st.slider(min_value=1, max_value=max(most, value, 2), **arguments(value))
    elif name == "radius":
        st.number_input(
            min_value=0,
            max_value=field.metadata["between"][1],
            value=None,
            placeholder="A tenth",
            **arguments(),
        )
    elif name == "channels":
        chosen = list(settings.channels or ())
        options = dict.fromkeys([*(channel for each in workspace.pair for channel in each.channels), *chosen])
        st.multiselect(options=list(options), placeholder="All", **arguments(chosen))
    elif name == "derived":
        options = dict.fromkeys([*(table if workspace.is_pen else ["velocity"]), *settings.derived])
        st.multiselect(
            options=list(options),
            format_func=str.capitalize,
            placeholder="None",
            **arguments(list(settings.derived)),
        )
    elif table:
        st.selectbox(options=list(table), format_func=lambda key: table[key].title, **arguments())
    else:
        st.toggle(**arguments())


def _most_components(workspace: Workspace) -> int:
    with suppress(InputError):
        return min(most_components(workspace.pieces(measure="cbdtw").preparation), _MOST_COMPONENTS)
    return 2


def count(workspace: Workspace, under: Settings | None = None) -> None:
    """How many segments; or how many states, for the segmenter that finds the count by itself."""
    segmenter = (under and MEASURES[under.measure].segmenter) or workspace.settings.segmenter
    setting(workspace, "segments" if SEGMENTERS[segmenter].takes_count else "states", under=under)


def more(workspace: Workspace, measures: Sequence[Settings], besides: Iterable[str] = ()) -> None:
    """The settings that these measures use, folded away, `besides` those that the page has in view."""
    help = "Channels, scaling, and the other choices that matter here."
    popover = st.popover(
        "Settings", icon=":material/tune:", width="stretch", key="more", on_change="rerun", help=help
    )
    if not popover.open:
        return
    used = {name for name in FIELDS if any(MEASURES[each.measure].uses(name) for each in measures)} - set(
        besides
    )
    groups = [names for group in _FOLDED if (names := [name for name in group if name in used])]
    with popover:
        for column, names in zip(st.columns(len(groups) or 1), groups, strict=False):
            with column:
                for name in names:
                    setting(workspace, name)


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


def named(members: Iterable[Series], workspace: Workspace) -> dict[str, Series]:
    """Each series under a name of its own that says what it is."""
    options: dict[str, Series] = {}
    for each in members:
        is_forgery = each.writer is not None and each.label is None
        kind = "yours" if each in workspace.own else "forgery" if is_forgery else each.label
        stem = each.name.rpartition("/")[2]
        name = (
            each.name
            if kind is None or each.name.startswith(kind) or stem.startswith(kind)
            else f"{each.name} ({kind})"
        )
        while name in options:
            name += "′"
        options[name] = each
    return options
