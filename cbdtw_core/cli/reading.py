"""The options for reading files, and reading by them."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cbdtw_core as cb
from cbdtw_core.base.errors import UnknownColumns
from cbdtw_core.data.options import OPTIONS, ROLES, worded_for
from cbdtw_core.data.samples import SAMPLES

COLLECTION = f"a file, a folder, an archive, or a sample: {', '.join(SAMPLES)}"


def add(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading files")
    roles, *others = OPTIONS.values()
    help = f"{roles.help}: {', '.join(ROLES)}. May be repeated"
    group.add_argument(roles.flag, metavar="COLUMN=ROLE", action="append", default=[], help=help)
    group.add_argument("--transpose", action="store_true", help="the tables have one row a channel")
    for option in others:
        if True in option.values:
            group.add_argument(option.flag, action=BooleanOptionalAction, help=option.help)
        else:
            group.add_argument(option.flag, help=option.help)


@worded_for("command")
def read(options: Namespace, *inputs: tuple[Callable[..., Any], str]) -> list[Any]:
    """Read each path with its reader. A role needs its column in only one of them."""
    if bad := [text for text in options.role if "=" not in text]:
        raise cb.InputError(f"--role {bad[0]} names no role. Write it as COLUMN=ROLE.")
    roles = dict(text.rsplit("=", 1) for text in options.role)
    others = {name: getattr(options, name) for name in ("transpose", *OPTIONS) if name != "roles"}
    found, unmatched = [], set(roles)
    for reader, path in inputs:
        try:
            found.append(reader(path, roles=roles, **others))
            unmatched.clear()
        except UnknownColumns as error:
            unmatched &= set(error.columns)
            if unmatched and len(found) == len(inputs) - 1:
                raise
            own = {column: role for column, role in roles.items() if column not in error.columns}
            found.append(reader(path, roles=own, **others))
    return found


def collection(name: str, **reading: Any) -> "cb.Dataset":
    if name not in SAMPLES and not Path(name).expanduser().exists():
        raise cb.InputError(f"{name} cannot be opened: it does not exist. Give {COLLECTION}.")
    if name not in SAMPLES or Path(name).exists():
        return cb.read_dataset(name, **reading)
    if any(reading.values()):
        return cb.read_dataset(SAMPLES[name].path, **reading)
    return cb.load_sample(name)
