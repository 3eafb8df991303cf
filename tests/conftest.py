import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def real_data():
    """The folder of public data sets that are not part of the project."""
    folder = Path(os.environ.get("CBDTW_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the real data sets are absent: set CBDTW_DATA to their folder")
    return folder
