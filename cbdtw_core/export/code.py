"""The few lines of Python that reproduce a view. Users' names appear only as string literals."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from cbdtw_core.base.settings import Settings


class Origin(NamedTuple):
    """How a series or a collection is loaded: a function of the library, with its arguments."""

    function: str
    source: str | tuple[str, ...]
    options: Mapping[str, Any] = {}

    def __str__(self) -> str:
        source = self.source if isinstance(self.source, str) else list(self.source)
        arguments = [repr(source), *(f"{name}={value!r}" for name, value in self.options.items())]
        return f"cb.{self.function}({', '.join(arguments)})"


def pair_code(
    collection: Origin, pair: Sequence[str | Origin], settings: Settings, *, segments_only: bool = False
) -> str:
    """Each of the pair is a name in the collection, or has an origin of its own."""
    inside = [isinstance(each, str) for each in pair]
    lines = (
        [f"data = {collection}", "named = {series.name: series for series in data}"] if any(inside) else []
    )
    lines += [
        f"{name} = named[{each!r}]" if within else f"{name} = {each}"
        for name, each, within in zip("ab", pair, inside, strict=True)
    ]
    lines += [f"index = cb.Index({'data' if all(inside) else '[a, b]'}, cb.{settings!r})"]
    if segments_only:
        return _script([*lines, "result = [index.segment(a), index.segment(b)]"])
    return _script([*lines, "result = index.align(a, b)"])


def comparison_code(collection: Origin, contenders: Sequence[Settings]) -> str:
    listed = [f"    cb.{settings!r}," for settings in contenders]
    return _script(
        [
            f"data = {collection}",
            "measures = [",
            *listed,
            "]",
            "result = [cb.evaluate(data, each) for each in measures]",
        ]
    )


def _script(lines: list[str]) -> str:
    return "\n".join(["import cbdtw_core as cb", "", *lines, "print(result)", "figure = cb.plot(result)", ""])
