"""The two ways in: one series, or a collection of them."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from copy import copy
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any

from cbdtw_core.base import limits
from cbdtw_core.base.errors import InputError, UnknownColumns
from cbdtw_core.compute.parallel import checkpoint
from cbdtw_core.data.dataset import Dataset
from cbdtw_core.data.gathering import LEFT_OUT
from cbdtw_core.data.options import OPTIONS, Question, ReadOptions, named, setting
from cbdtw_core.data.readers import naming
from cbdtw_core.data.readers.files import File, Source, files_in, is_hidden, source_path
from cbdtw_core.data.readers.formats import BY_EXTENSION, read_file
from cbdtw_core.data.series import Series
from cbdtw_core.data.tables.frames import from_frame, is_frame

_PROSE = re.compile(r"(read_?me|licen[cs]e|copying|notice|changelog|citation)\b", re.IGNORECASE)
_MOST_LISTED = 10


def read_series(
    source: Source, *, roles: Mapping[str, str] | None = None, transpose: bool = False, **options: Any
) -> Series:
    """Read the one series in a file.

    Args:
        source: a path, a binary file object whose `.name` gives the format, or a DataFrame.
        roles: a role, such as "time", for any column of a table that should not be left to its name and contents.
        transpose: short for `layout="channels,samples"`: one row a channel.
        options: `layout`, `header`, `decimal`, `dayfirst`, `encoding`, `sheet` and `padded`; see docs/files.md.

    Raises:
        InputError: the file cannot be read, is ambiguous, or holds several series.

    >>> from io import BytesIO
    >>> series = read_series(BytesIO(b"time;x;y\\n0;1,5;2\\n1;2,5;3\\n2;4;1"))
    >>> series.channels, series.values[0].tolist()
    (('x', 'y'), [1.5, 2.0])
    """
    data = read_dataset(source if is_frame(source) else [source], roles=roles, transpose=transpose, **options)
    if len(data) > 1:
        ids = {column.name: "ignore" for column in data[0].columns if column.role == "id"}
        remedy = f", or set {setting('roles', ids)} to read them as one" if ids else ""
        if not ids and data[0].name.startswith(f"{PurePosixPath(data.name).stem}: "):
            remedy = f", or set {named('sheet')} to one of its parts"
        raise InputError(
            f"{data.name} holds {len(data):,} series ({_listed([member.name for member in data], 3)}). "
            f"Open it as a collection{remedy}."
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
    if unknown := [keyword for keyword in options if keyword not in OPTIONS]:
        raise InputError(f"There is no option called {unknown[0]}. Choose among {', '.join(OPTIONS)}.")
    if transpose and not options.get("layout"):
        options["layout"] = "channels,samples"
    chosen = ReadOptions(roles=dict(roles or {}), **options)
    if is_frame(source):
        members = from_frame(source, "the table", chosen)
        _check_roles(members, "the table", chosen)
        return Dataset(tuple(members), "the table", tuple(_shared_notes(members)))
    sources = listed_sources(source)
    name = source_path(sources[0]).name if len(sources) == 1 else "the collection"
    collector = _Collector(name, chosen)
    with ExitStack() as opened:
        collector.read(
            [file for each in sources for file in collector.files(each, len(sources) == 1, opened)]
        )
    if not collector.found:
        raise _nothing_read(name, list(collector.failed.values()))
    found = naming.join_dimensions(collector.found)
    members, strangers = _without_strangers(naming.identify(found), list(found.values()))
    _check_roles(members, name, chosen)
    return Dataset(tuple(members), name, (*collector.notes(strangers), *_shared_notes(members)))


def listed_sources(source: Source | Iterable[Source]) -> list[Any]:
    """One source or several, as a list."""
    is_one = isinstance(source, str | bytes | os.PathLike) or hasattr(source, "read")
    return list(source) if isinstance(source, Iterable) and not is_one else [source]


def is_data(file: File) -> bool:
    """Whether a file among others is to be read."""
    return file.extension in BY_EXTENSION and not _PROSE.match(file.name)


@dataclass
class _Collector:
    """What the files of a collection have given so far."""

    name: str
    options: ReadOptions
    found: dict[PurePosixPath, list[Series]] = field(default_factory=dict)
    failed: dict[PurePosixPath, InputError] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    repeated: list[str] = field(default_factory=list)
    count: int = 0
    values: int = 0

    def files(self, source: Source, is_alone: bool, opened: ExitStack) -> list[File]:
        """A source's data files. A file that is given alone is one, whatever it is called."""
        path = source_path(source)
        # Only uploads have relative paths, and a folder's upload brings its hidden files along.
        if not is_alone and not path.is_absolute() and is_hidden(path):
            return []
        try:
            files = opened.enter_context(files_in(source, self.options.encoding))
        except InputError as error:
            self.failed[path] = error
            return []
        if is_alone and len(files) == 1 and files[0].path.parent == path.parent:
            return files
        self.skipped += [file.name for file in files if not is_data(file)]
        return list(filter(is_data, files))

    def read(self, files: list[File]) -> None:
        """Read each file, but for those that repeat in another format what has been read."""
        present = {(file.path.parent, file.name.lower()) for file in files}
        ranks = [len(naming.originals(file.path) & present) for file in files]
        # Each file holds a series or more, so too many files are refused before any is read.
        limits.check_count(self.name, ranks.count(0))
        read: set[tuple[PurePosixPath, str]] = set()
        for rank, file in sorted(zip(ranks, files, strict=True), key=lambda pair: pair[0]):
            checkpoint()
            if rank and naming.originals(file.path) & read:
                self.repeated.append(file.name)
            # A copy keeps the contents only for as long as they are being read.
            elif self._read(replace(file)):
                read.add((file.path.parent, file.name.lower()))

    def notes(self, strangers: list[str]) -> list[str]:
        """A note on all that was left out."""
        unread = sorted(self.failed, key=naming.natural)
        others = {
            "also unreadable": [path.name for path in unread[_MOST_LISTED:]],
            "not data files": self.skipped,
            "copies in another format": self.repeated,
            "sharing no channel with the rest": strangers,
        }
        return [f"{LEFT_OUT}{self.failed[path]}" for path in unread[:_MOST_LISTED]] + [
            f"Left out, as {what}: {_listed(sorted(names, key=naming.natural))}."
            for what, names in others.items()
            if names
        ]

    def _read(self, file: File) -> bool:
        # Uploads from different folders may share a name.
        path, copies = file.path, 1
        while path in self.found:
            copies += 1
            path = file.path.with_stem(f"{file.path.stem} ({copies})")
        try:
            members = read_file(file, self.options)
        except InputError as error:
            if isinstance(error, Question) and error.concerns_all:
                raise
            # An error's traceback and cause would keep the file's contents alive.
            self.failed[path] = copy(error)
            return False
        self.found[path] = [
            replace(member, name=path.name) if copies > 1 and member.name == file.name else member
            for member in members
        ]
        # UEA's .arff files of one channel each are joined, so their series are not counted until the end.
        self.count += 0 if file.extension == ".arff" else len(members)
        self.values += sum(member.values.size for member in members)
        limits.check_count(self.name, self.count)
        limits.check_memory(f"Reading {self.name}", self.values, "Use a part of it.")
        return True


def _without_strangers(members: list[Series], files: list[list[Series]]) -> tuple[list[Series], list[str]]:
    """The series but those of the odd file or sheet, such as a table of subjects, with none of the usual channels."""
    parts = files if len(files) > 1 else [[member] for member in members]
    counts = Counter(channels for part in parts for channels in {member.channels for member in part})
    [(channels, most)] = counts.most_common(1)
    if len(counts) == 1 or most == 1:
        return members, []
    model = next(member for member in members if member.channels == channels)

    def belongs(member: Series) -> bool:
        if 2 * counts[member.channels] > most:
            return True
        if member.is_named and model.is_named:
            return not set(member.channels).isdisjoint(channels)
        return len(member.channels) == len(channels)

    return list(filter(belongs, members)), [member.name for member in members if not belongs(member)]


def _nothing_read(name: str, errors: list[InputError]) -> InputError:
    if len(errors) == 1:
        return errors[0]
    if errors:
        return InputError(f"None of the {len(errors):,} files in {name} can be read. The first: {errors[0]}")
    return InputError(f"There are no data files in {name}. Give files that end in {', '.join(BY_EXTENSION)}.")


def _check_roles(members: list[Series], name: str, options: ReadOptions) -> None:
    columns = dict.fromkeys(column.name for member in members for column in member.columns)
    if unknown := [column for column in options.roles if column not in columns]:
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
