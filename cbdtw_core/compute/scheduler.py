"""A Dask cluster as an executor."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from cbdtw_core.base.errors import InputError


@contextmanager
def executor(scheduler: str | None) -> Iterator[Executor | None]:
    """The executor of the cluster whose scheduler is at this address, or None for this machine's threads."""
    if scheduler is None:
        yield None
        return
    try:
        from distributed import Client

        client = Client(scheduler, timeout=10)
    except ImportError as error:
        raise InputError(
            'A scheduler needs Dask. Install it with: pip install "dask[distributed]"'
        ) from error
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler} ({error}). Check the address.") from error
    with client:
        yield client.get_executor(pure=False)
