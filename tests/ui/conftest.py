import pytest

from cbdtw_core.ui.state.workspace import Workspace


@pytest.fixture
def workspace():
    workspace = Workspace()
    workspace.enter("alignment")
    return workspace
