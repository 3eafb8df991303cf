"""Paths, uploads, folders and archives, as a stream of files in memory. Nothing is written to disk."""

import gzip
import io
import os
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO

from bs4.dammit import UnicodeDammit

from cbdtw_core.base import limits
from cbdtw_core.base.errors import InputError

Source = str | os.PathLike[str] | IO[bytes]
"""A path, or a binary file object with a `.name`."""

TARS = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
ARCHIVES = (".zip", *TARS)


@dataclass
class File:
    """A file whose bytes are fetched on first use, which must come before the next file is asked for."""

    path: PurePosixPath
    fetch: Callable[[], bytes]

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def extension(self) -> str:
        return self.path.suffix.lower()

    @cached_property
    def data(self) -> bytes:
        if not (data := self.fetch()):
            raise InputError(f"{self.name} is empty. Save or download it again.")
        return data

    @cached_property
    def text(self) -> str:
        """The contents with every line ending in a line feed."""
        text = UnicodeDammit(self.data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
        if "\0" in text:
            raise InputError(f"{self.name} is binary, or text in an unknown encoding. Save it as UTF-8 text.")
        return io.StringIO(text, newline=None).read() if "\r" in text else text


@contextmanager
def parsing(name: str, kind: str) -> Iterator[None]:
    """Turn whatever a parser raises on a damaged file into an InputError."""
    try:
        yield
    except (InputError, ImportError):
        raise
    except Exception as error:
        reason = " ".join(str(error).split())[:160].rstrip(".") or type(error).__name__
        raise InputError(
            f"{name} cannot be read as {kind} ({reason}). "
            "It may be damaged or cut short: save or download it again."
        ) from error


def source_path(source: Source) -> PurePosixPath:
    """What a source is called, with any folders that it names."""
    if isinstance(source, str | os.PathLike):
        return _portable(os.path.abspath(Path(source).expanduser()))  # noqa: PTH100 (links keep their names)
    if not hasattr(source, "read") or isinstance(source, io.TextIOBase):
        raise InputError(
            f"A {type(source).__name__} cannot be read. Give a path, or a file opened in binary mode."
        )
    return _portable(str(getattr(source, "name", "data")))


def files_in(source: Source) -> Iterator[File]:
    """The file itself, or the visible files of a folder or an archive."""
    path = source_path(source)
    if not isinstance(source, str | os.PathLike):
        yield from _unpack(path, source)
        return
    try:
        if Path(source).expanduser().is_dir():
            yield from _walk(Path(path))
        else:
            with Path(source).expanduser().open("rb") as stream:
                yield from _unpack(path, stream)
    except OSError as error:
        raise InputError(f"{source} cannot be opened ({error.strerror}). Check the path.") from error


def is_hidden(path: PurePosixPath) -> bool:
    """Whether a path is one that operating systems and editors leave beside the data."""
    return path.name.lower() in ("thumbs.db", "desktop.ini") or any(
        part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in path.parts
    )


def _portable(name: str) -> PurePosixPath:
    return PurePosixPath(name.replace("\\", "/"))


def _walk(folder: Path) -> Iterator[File]:
    for count, path in enumerate(folder.rglob("*"), 1):
        limits.check_files(folder.name, count)
        if path.is_file() and not is_hidden(PurePosixPath(path.relative_to(folder).as_posix())):
            yield _file(_portable(str(path)), partial(_read_path, path))


def _read_path(path: Path) -> bytes:
    limits.check_unpacked(path.name, path.stat().st_size)
    return path.read_bytes()


def _unpack(path: PurePosixPath, stream: IO[bytes]) -> Iterator[File]:
    # A pipe cannot be rewound; an upload must be, since the app reads it again when an option changes.
    if not stream.seekable():
        stream = io.BytesIO(_read_within_limit(path.name, stream))
    size = stream.seek(0, os.SEEK_END)
    stream.seek(0)
    if not path.name.lower().endswith(ARCHIVES):
        limits.check_unpacked(path.name, size)
        yield _file(path, stream.read)
        return
    with parsing(path.name, "an archive"):
        members = _zip_members if path.suffix.lower() == ".zip" else _tar_members
        for name, fetch in members(path.name, stream):
            if not is_hidden(inner := _portable(name.lstrip("/"))):
                yield File(path / inner, fetch)


def _file(path: PurePosixPath, fetch: Callable[[], bytes]) -> File:
    if path.suffix.lower() != ".gz" or path.name.lower().endswith(TARS):
        return File(path, fetch)
    return File(path.with_suffix(""), lambda: _gunzip(path.name, fetch()))


def _gunzip(name: str, data: bytes) -> bytes:
    with gzip.open(io.BytesIO(data)) as stream:
        # Seeking unpacks without keeping, so the size is known before the memory is taken.
        limits.check_unpacked(name, stream.seek(limits.MAX_UNPACKED_BYTES + 1))
    return gzip.decompress(data)


def _read_within_limit(name: str, stream: IO[bytes]) -> bytes:
    data = stream.read(limits.MAX_UNPACKED_BYTES + 1)
    limits.check_unpacked(name, len(data))
    return data


def open_zip(name: str, stream: IO[bytes]) -> zipfile.ZipFile:
    """A zip file (.xlsx and .npz are too) whose contents are within the limits."""
    archive = zipfile.ZipFile(stream)
    limits.check_files(name, len(archive.infolist()))
    limits.check_unpacked(name, sum(member.file_size for member in archive.infolist()))
    return archive


def _zip_members(name: str, stream: IO[bytes]) -> Iterator[tuple[str, Callable[[], bytes]]]:
    def read(member: zipfile.ZipInfo) -> bytes:
        # Asking for the stated size keeps a member that understates it from filling the memory.
        with archive.open(member) as opened:
            return opened.read(member.file_size + 1)

    with open_zip(name, stream) as archive:
        for member in archive.infolist():
            if not member.is_dir():
                yield member.filename, partial(read, member)


def _tar_members(name: str, stream: IO[bytes]) -> Iterator[tuple[str, Callable[[], bytes]]]:
    with tarfile.open(fileobj=stream) as archive:
        size = 0
        for count, member in enumerate(archive, 1):
            size += member.size
            limits.check_files(name, count)
            limits.check_unpacked(name, size)
        for member in archive:
            if member.isfile() and (opened := archive.extractfile(member)):
                yield member.name, opened.read
