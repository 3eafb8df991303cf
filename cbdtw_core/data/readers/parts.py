"""Files with several named parts: a workbook's sheets, or the variables of a .mat or .npz file."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from cbdtw_core.base.errors import InputError
from cbdtw_core.data.readers.files import File
from cbdtw_core.data.series import Series


def choose(file: File, parts: Sequence[str], chosen: str | None) -> Sequence[str]:
    """The chosen part alone, or all of them."""
    if chosen is not None and chosen not in parts:
        raise InputError(f"{file.name} has nothing called {chosen}. Set sheet to one of {', '.join(parts)}.")
    return parts if chosen is None else [chosen]


def read_parts(
    file: File, parts: Sequence[str], chosen: str | None, read: Callable[[str, str], list[Series]]
) -> list[Series]:
    """What `read(part, name)` finds in each part, with a note on those that cannot be read."""
    parts = choose(file, parts, chosen)
    members: list[Series] = []
    errors = []
    for part in parts:
        try:
            members += read(part, file.name if len(parts) == 1 else f"{file.path.stem}: {part}")
        except InputError as error:
            errors.append(error)
    if errors and not members:
        raise errors[0]
    if len(members) == 1 and errors:
        members = [replace(members[0], name=file.name)]
    return noted(members, *(f"Left out: {error}" for error in errors))


def noted(members: list[Series], *notes: str) -> list[Series]:
    """The same series with more notes."""
    return [replace(member, notes=member.notes + notes) for member in members] if notes else members
