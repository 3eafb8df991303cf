"""Public archives, fetched on request into the user's cache."""

import io
from pathlib import Path
from typing import Any

import pooch

from cbdtw_core.base.errors import InputError
from cbdtw_core.compute.parallel import checkpoint
from cbdtw_core.data.dataset import Dataset
from cbdtw_core.data.readers.files import Source
from cbdtw_core.data.readers.reading import read_dataset

_TIMEOUT_SECONDS = 30


class NotFetched(InputError):
    """A download failed. `cause` is the message without its remedy."""

    cause = ""


def fetch(url: str, path: Path, count: int) -> Dataset:
    """The archive at `path`, downloaded from `url` if it is absent. Only a complete one enters the cache."""
    fresh = []

    def download(url: str, temporary: str, _: Any) -> None:
        received = _Download()
        received.name = path.name
        pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS, chunk_size=2**16)(url, received, None)
        fresh.append(_checked(received, count))
        Path(temporary).write_bytes(received.getbuffer())

    try:
        pooch.retrieve(url, None, path.name, path.parent, downloader=download)
        return fresh[0] if fresh else _checked(path, count)
    except (OSError, InputError) as error:
        cause = f"{path.name} could not be fetched ({_reason(error)})."
        failure = NotFetched(
            f"{cause} Get it from {url} in a browser, or from any mirror, and open it as a collection; "
            f"saved as {path}, it also loads by name."
        )
        failure.cause = cause
        raise failure from error


class _Download(io.BytesIO):
    """Bytes as they arrive, between which the work can be cancelled."""

    def write(self, chunk: Any) -> int:
        checkpoint()
        return super().write(chunk)


def _reason(error: OSError | InputError) -> str:
    if isinstance(error, InputError):
        return str(error).split(". ")[0]
    if (response := getattr(error, "response", None)) is not None:
        return f"the server answered {response.status_code}"
    return f"{error.filename}: {error.strerror}" if error.filename else "the connection failed or broke off"


def _checked(source: Source, count: int) -> Dataset:
    # The publishers give no checksum, so the contents are the check.
    data = read_dataset(source)
    if len(data) != count:
        raise InputError(f"it holds {len(data):,} series, not {count:,}")
    return data
