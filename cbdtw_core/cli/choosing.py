"""The options for the settings, which come from Settings itself."""

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any

import cbdtw_core as cb
from cbdtw_core.base.settings import CHOICES, FIELDS, LISTS


def add(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("settings")
    group.add_argument("--paper", action="store_true", help="start from the paper's settings: no scaling")
    for name, field in FIELDS.items():
        help = field.metadata["help"] + (
            "" if field.default in (None, (), False) else f" Default: {field.default}."
        )
        kind: dict[str, Any] = {"choices": list(CHOICES.get(name, ()))}
        if name in LISTS:
            kind = {"type": names, "metavar": ",".join(CHOICES.get(name, ("NAME", "NAME")))}
        elif field.metadata["between"]:
            kind = {"type": int, "metavar": "N"}
        elif isinstance(field.default, bool):
            kind = {"action": BooleanOptionalAction}
        group.add_argument(f"--{name.replace('_', '-')}", default=SUPPRESS, help=help, **kind)


def settings(options: Namespace) -> cb.Settings:
    given = {name: value for name, value in vars(options).items() if name in FIELDS}
    return cb.Settings.paper(**given) if options.paper else cb.Settings(**given)


def names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(","))
