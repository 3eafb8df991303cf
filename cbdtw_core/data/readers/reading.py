"""The two ways in: one series, or a collection of them."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any

from cbdtw_core.base import limits
from cbdtw_core.base.errors import InputError, UnknownColumns
from cbdtw_core.data.dataset import Dataset
from cbdtw_core.data.readers import naming
from cbdtw_core.data.readers.files import File, Source, files_in, is_hidden, source_path
from cbdtw_core.data.readers.formats import BY_EXTENSION, read_file
from cbdtw_core.data.readers.options import Choices
from cbdtw_core.data.series import Series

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
            f"{data.name} holds {len(data):,} series ({_listed([member.name for member in data], 3)}). "
            "Open it as a collection, set sheet to one of its parts, or give an id column the role ignore."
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
    haul = _Haul(name, choices)
    for each in sources:
        haul.add(each, is_alone=len(sources) == 1)
    notes = haul.settle()
    members = naming.identify(naming.join_dimensions(haul.found))
    _check_roles(members, name, choices)
    return Dataset(tuple(members), name, (*notes, *_shared_notes(members)))


@dataclass
class _Haul:
    """What the files of a collection have given so far."""

    name: str
    choices: Choices
    found: dict[PurePosixPath, list[Series]] = field(default_factory=dict)
    failed: dict[PurePosixPath, InputError] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    count: int = 0
    values: int = 0

    def add(self, source: Source, is_alone: bool) -> None:
        """Read a source's files. A file that is given alone is read whatever it is called."""
        path = source_path(source)
        # Only uploads have relative paths, and a folder's upload brings its hidden files along.
        if not is_alone and not path.is_absolute() and is_hidden(path):
            return
        for file in self._files(source):
            if _is_data(file) or (is_alone and file.path.parent == path.parent):
                self._read(file)
            else:
                self.skipped.append(file.name)

    def settle(self) -> list[str]:
        """Drop the files that repeat others, and give a note on all that was left out."""
        if not self.found:
            raise _nothing_read(self.name, list(self.failed.values()))
        repeated = naming.repeats(self.found)
        self.found = {path: members for path, members in self.found.items() if path not in repeated}
        unread = sorted(self.failed, key=naming.natural)
        notes = [f"Left out: {self.failed[path]}" for path in unread[:_MOST_LISTED]]
        others = {
            "also unreadable": [path.name for path in unread[_MOST_LISTED:]],
            "not data files": self.skipped,
            "copies in another format": [path.name for path in repeated],
        }
        return notes + [
            f"Left out, as {what}: {_listed(sorted(names, key=naming.natural))}."
            for what, names in others.items()
            if names
        ]

    def _files(self, source: Source) -> Iterator[File]:
        try:
            yield from files_in(source)
        except InputError as error:
            self.failed[source_path(source)] = error

    def _read(self, file: File) -> None:
        # Uploads from different folders may share a name.
        path, copies = file.path, 1
        while path in self.found:
            copies += 1
            path = file.path.with_stem(f"{file.path.stem} ({copies})")
        try:
            members = read_file(file, self.choices)
        except InputError as error:
            # An error's traceback would keep the file's contents alive.
            self.failed[path] = InputError(str(error))
            return
        self.found[path] = [
            replace(member, name=path.name) if copies > 1 and member.name == file.name else member
            for member in members
        ]
        # An .arff file may turn out to repeat a .ts file, so its series are not counted until the end.
        self.count += 0 if file.extension == ".arff" else len(members)
        self.values += sum(member.values.size for member in members)
        limits.check_count(self.name, self.count)
        limits.check_memory(f"Reading {self.name}", self.values, "Use a part of it.")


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
        error = UnknownColumns(f"{name} has no column called {', '.join(map(str, unknown))}. {remedy}")
        error.columns = tuple(unknown)
        raise error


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
