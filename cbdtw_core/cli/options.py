"""The command's arguments. Those for the settings come from Settings itself."""

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction
from collections.abc import Callable
from typing import Any, NoReturn

from cbdtw_core import __version__
from cbdtw_core.cli import commands
from cbdtw_core.readers import ROLES, SAMPLES
from cbdtw_core.retrieval.sweeps import COUNTS
from cbdtw_core.settings import CHOICES, FIELDS, LISTS

_DATA = f"a file, a folder, an archive, or a sample: {', '.join(SAMPLES)}"


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"cbdtw: {message}. See '{self.prog} --help'.\n")


def parser() -> ArgumentParser:
    main = _Parser(
        prog="cbdtw",
        description="Correlation Based Dynamic Time Warping. With no command, it starts the app and passes "
        "Streamlit's flags on, as in: cbdtw --server.port 8600",
    )
    main.add_argument("--version", action="version", version=f"cbdtw {__version__}")
    choices = main.add_subparsers(required=True, metavar="COMMAND")

    def command(function: Callable[..., None], *, tiled: bool = False, **positionals: str) -> ArgumentParser:
        each = choices.add_parser(function.__name__, help=function.__doc__, description=function.__doc__)
        each.set_defaults(command=function)
        for name, help in positionals.items():
            each.add_argument(name, metavar=name.upper(), help=help)
        each.add_argument("--json", action="store_true", help="print the result as JSON")
        if tiled:
            each.add_argument("--scheduler", metavar="ADDRESS", help="compute on this Dask cluster")
        _add_settings(each.add_argument_group("settings"))
        _add_reading(each.add_argument_group("reading files"))
        return each

    command(commands.align, a="a file with one series", b="another")
    search = command(commands.search, query="a file with one series", data=_DATA)
    search.add_argument("-k", type=int, default=5, help="how many neighbours (default: 5)")
    pairwise = command(commands.pairwise, tiled=True, data=_DATA)
    pairwise.add_argument(
        "-o", "--output", metavar="FILE", required=True, help="a .csv or .npy file to write"
    )
    command(commands.evaluate, tiled=True, data=_DATA)
    sweep = command(commands.sweep, data=_DATA)
    sweep.add_argument(
        "--counts", type=_counts, default=COUNTS, metavar="N,N", help="the segment counts to try"
    )
    sweep.add_argument("--most", type=int, metavar="N", help="use only about so many of the series")
    return main


def _add_settings(group: Any) -> None:
    group.add_argument("--paper", action="store_true", help="start from the paper's settings: no scaling")
    for name, field in FIELDS.items():
        help = field.metadata["help"] + (
            "" if field.default in (None, (), False) else f" Default: {field.default}."
        )
        kind: dict[str, Any] = {"choices": list(CHOICES.get(name, ()))}
        if name in LISTS:
            kind = {"type": _names, "metavar": ",".join(CHOICES.get(name, ("NAME", "NAME")))}
        elif field.metadata["between"]:
            kind = {"type": int, "metavar": "N"}
        elif isinstance(field.default, bool):
            kind = {"action": BooleanOptionalAction}
        group.add_argument(f"--{name.replace('_', '-')}", default=SUPPRESS, help=help, **kind)


def _add_reading(group: Any) -> None:
    help = f"what a table's column is: {', '.join(ROLES)}. May be repeated"
    group.add_argument("--role", metavar="COLUMN=ROLE", action="append", default=[], help=help)
    group.add_argument("--transpose", action="store_true", help="the tables have one row a channel")
    group.add_argument("--decimal", choices=".,", metavar="MARK", help="the decimal mark, . or ,")
    group.add_argument(
        "--header", action=BooleanOptionalAction, help="whether the first row names the columns"
    )
    group.add_argument(
        "--sheet", metavar="NAME", help="the sheet of a workbook, or the variable of an array file"
    )


def _counts(text: str) -> tuple[int, ...]:
    return tuple(map(int, _names(text)))


def _names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(","))
