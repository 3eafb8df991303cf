"""Public archives, fetched on request into the user's cache."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from cbdtw_core.base.errors import InputError
from cbdtw_core.data.dataset import Dataset
from cbdtw_core.data.readers.reading import read_dataset

_TIMEOUT_SECONDS = 30


def cache_folder() -> Path:
    """Where downloads are kept: CBDTW_CACHE, or the system's place for caches."""
    return Path(os.environ.get("CBDTW_CACHE") or user_cache_path("cbdtw"))


def fetch(url: str, path: Path, count: int) -> Dataset:
    """The archive at `path`, downloaded from `url` if it is absent. Only a complete one enters the cache."""
    try:
        return _checked(path, count) if path.is_file() else _download(url, path, count)
    except (OSError, InputError) as error:
        reason = str(error).split(". ")[0] if isinstance(error, InputError) else type(error).__name__
        raise InputError(
            f"{path.name} could not be fetched ({reason}). Get it from {url} and open it as a collection, "
            f"or save it as {path}."
        ) from error


def _download(url: str, path: Path, count: int) -> Dataset:
    import pooch

    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as folder:
        download = Path(folder, path.name)
        pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)(url, str(download), None)
        data = _checked(download, count)
        download.replace(path)
    return data


def _checked(path: Path, count: int) -> Dataset:
    # The publishers give no checksum, so the contents are the check.
    data = read_dataset(path)
    if len(data) != count:
        raise InputError(f"it holds {len(data):,} series, not {count:,}")
    return data
