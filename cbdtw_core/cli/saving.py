"""Where a sub-command may write."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from cbdtw_core.base.errors import InputError


def destination(name: str | None, suffixes: Sequence[str], inputs: Iterable[str]) -> Path | None:
    """The file to write, checked before the work begins. It is never an input, or in a folder that is one."""
    if name is None:
        return None
    path = Path(name)
    if path.suffix.lower() not in suffixes or not path.parent.is_dir() or path.is_dir():
        raise InputError(f"Cannot write {path}. Name a {' or '.join(suffixes)} file in a folder that exists.")
    for source in filter(Path.exists, map(Path, inputs)):
        if path.resolve().is_relative_to(source.resolve()) or (path.exists() and path.samefile(source)):
            raise InputError(f"{path} is read as input, or is in a folder that is. Write it elsewhere.")
    return path
