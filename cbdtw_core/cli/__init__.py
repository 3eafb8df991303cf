"""The `cbdtw` command."""

import io
import sys
from collections.abc import Sequence

from cbdtw_core.cli.options import parser
from cbdtw_core.cli.serve import serve
from cbdtw_core.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a sub-command or, given none, the app. Bad input is one line on standard error and status 1."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if not arguments or (arguments[0].startswith("--") and "." in arguments[0]):
        return serve(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    options = parser().parse_args(arguments)
    try:
        options.command(options)
    except (InputError, OSError) as error:
        print("cbdtw:", *str(error).split(), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
