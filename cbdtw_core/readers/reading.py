"""The two ways in: one series, or a collection of them."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from cbdtw_core import limits
from cbdtw_core.dataset import Dataset
from cbdtw_core.errors import InputError
from cbdtw_core.readers import naming
from cbdtw_core.readers.files import File, Source, files_in, is_hidden, source_path
from cbdtw_core.readers.formats import BY_EXTENSION, read_file
from cbdtw_core.readers.options import Choices
from cbdtw_core.series import Series

_PROSE = re.compile(r"(read_?me|licen[cs]e|copying|notice|changelog|citation)\b", re.IGNORECASE)
_MOST_LISTED = 10


def read_series(
    source: Source, *, roles: Mapping[str, str] | None = None, transpose: bool = False, **options: Any
) -> Series:
    """Read the one series in a file.

    Args:
        source: a path, or a binary file object whose `.name` gives the format.
        roles: a role from `ROLES` for any column of a table that should not be left to its name and contents.
        transpose: whether a table or an array has one row a channel.
        options: the fields of `ReadOptions`: `decimal`, `header` and `sheet`.

    Raises:
        InputError: the file cannot be read, is ambiguous, or holds several series.

    >>> from io import BytesIO
    >>> series = read_series(BytesIO(b"time;x;y\\n0;1,5;2\\n1;2,5;3\\n2;4;1"))
    >>> series.channels, series.values[0].tolist()
    (('x', 'y'), [1.5, 2.0])
    """
    data = read_dataset([source], roles=roles, transpose=transpose, **options)
    if len(data) > 1:
        raise InputError(
            f"{data.name} holds {len(data):,} series ({_listed([member.name for member in data], 3)}). Open it "
            "as a collection; or set sheet to one sheet or variable; or give an id column the role ignore."
        )
    return replace(data[0], notes=tuple(dict.fromkeys(data[0].notes + data.notes)))


def read_dataset(
    source: Source | Iterable[Source],
    *,
    roles: Mapping[str, str] | None = None,
    transpose: bool = False,
    **options: Any,
) -> Dataset:
    """Read a collection from a file, a folder, an archive, or a list of those.

    Labels come from the files' contents, their names (SVC2004, AUSLAN) or their sub-folders. A file that
    cannot be read is named in `.notes` with its reason, and the rest load. The keywords are `read_series`'.

    >>> from io import BytesIO
    >>> rows = "".join(f"{id},{kind},{x}\\n" for id, kind in ("au", "bv") for x in (3, 1, 2))
    >>> read_dataset(BytesIO(f"id,label,x\\n{rows}".encode())).labels
    ('u', 'v')
    """
    choices = Choices(roles=dict(roles or {}), transpose=transpose, **options)
    is_one = isinstance(source, str | bytes | os.PathLike) or hasattr(source, "read")
    sources: list[Any] = list(source) if isinstance(source, Iterable) and not is_one else [source]
    name = source_path(sources[0]).name if len(sources) == 1 else "the collection"
    found, notes = _read_all(sources, name, choices)
    members = naming.identify(found)
    _check_roles(members, name, choices)
    return Dataset(tuple(members), name, (*notes, *_shared_notes(members)))


def _read_all(
    sources: list[Source], name: str, choices: Choices
) -> tuple[dict[PurePosixPath, list[Series]], list[str]]:
    """The series of each readable file, and notes on the other files."""
    found: dict[PurePosixPath, list[Series]] = {}
    failed: dict[PurePosixPath, InputError] = {}
    skipped: list[str] = []
    count = values = 0
    for source in sources:
        alone = source_path(source) if len(sources) == 1 else None
        if (
            not alone
            and hasattr(source, "read")
            and is_hidden(PurePosixPath(*source_path(source).parts[-2:]))
        ):
            continue
        try:
            for file in files_in(source):
                if file.path != alone and not _is_data(file):
                    skipped.append(file.name)
                    continue
                path = file.path
                while path in found:
                    path = path.with_name(f"{path.stem} (again){path.suffix}")
                try:
                    found[path] = read_file(File(path, file.fetch), choices)
                except InputError as error:
                    failed[path] = error
                    continue
                # Until the end it is unknown which .arff files repeat a .ts file, so they are not counted.
                count += len(found[path]) if file.extension != ".arff" else 0
                values += sum(series.values.size for series in found[path])
                if count > limits.MAX_SERIES or 8 * values > limits.MAX_WORKING_BYTES:
                    break
        except InputError as error:
            failed[source_path(source)] = error
        limits.check_count(name, count)
        limits.check_memory(f"Reading {name}", values, "Use a part of it.")

    repeated = naming.repeats([*found, *failed]) if found else set()
    found = {path: members for path, members in found.items() if path not in repeated}
    errors = [failed[path] for path in sorted(failed, key=naming.natural) if path not in repeated]
    if not found:
        raise _nothing_read(name, errors or list(failed.values()))
    notes = [f"Left out: {error}" for error in errors[:_MOST_LISTED]]
    for what, names in (
        (
            "also unreadable",
            [path.name for path in sorted(failed, key=naming.natural) if path not in repeated][_MOST_LISTED:],
        ),
        ("not data files", skipped),
        ("copies in another format", [path.name for path in repeated]),
    ):
        if names:
            notes.append(f"Left out, as {what}: {_listed(sorted(names, key=naming.natural))}.")
    return found, notes


def _is_data(file: File) -> bool:
    return file.extension in BY_EXTENSION and not _PROSE.match(file.name)


def _nothing_read(name: str, errors: list[InputError]) -> InputError:
    if len(errors) == 1:
        return errors[0]
    if errors:
        return InputError(f"None of the {len(errors):,} files in {name} can be read. The first: {errors[0]}")
    return InputError(f"There are no data files in {name}. Give files that end in {', '.join(BY_EXTENSION)}.")


def _check_roles(members: list[Series], name: str, choices: Choices) -> None:
    columns = dict.fromkeys(column.name for member in members for column in member.columns)
    if unknown := [column for column in choices.roles if column not in columns]:
        remedy = (
            f"Choose among {', '.join(columns)}." if columns else "Its format fixes the roles: give none."
        )
        raise InputError(f"{name} has no column called {', '.join(map(str, unknown))}. {remedy}")


def _shared_notes(members: list[Series]) -> list[str]:
    """The members' notes, each once, so that a collection's notes tell the whole story."""
    counts = Counter(note for member in members for note in member.notes)
    first = {note: member.name for member in reversed(members) for note in member.notes}
    notes = [
        note
        if count == len(members)
        else f"{first[note]}{f' and {count - 1:,} more' if count > 1 else ''}: {note}"
        for note, count in counts.most_common(_MOST_LISTED)
    ]
    if len(members) > 1 and len(counts) > _MOST_LISTED:
        notes.append(f"{len(counts) - _MOST_LISTED:,} more notes are on the series themselves.")
    return notes


def _listed(names: list[str], most: int = _MOST_LISTED) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
