"""Runs the named benchmarks and prints each as a Markdown table."""

import sys
from collections.abc import Iterable
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import benchmarks
from cbdtw_core.analyses import warming

NAMES = sorted({module.name for module in iter_modules(benchmarks.__path__)} - {"__main__", "common"})


def show(rows: Iterable[dict[str, Any]]) -> None:
    headings = None
    for row in rows:
        if list(row) != headings:
            headings = list(row)
            print("\n|", " | ".join(headings), "|\n|" + "---|" * len(headings))
        print(
            "|",
            " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row.values()),
            "|",
            flush=True,
        )


if __name__ == "__main__":
    if not sys.argv[1:] or set(sys.argv[1:]) - set(NAMES):
        sys.exit(f"Name one or more of: {' '.join(NAMES)}")
    warming.everything()
    for name in sys.argv[1:]:
        print(f"\n## {name}")
        show(import_module(f"benchmarks.{name}").rows())
