"""Long recordings: when they change, and where else something happens."""

from cbdtw_core.analyses.recordings.cutting import Change, Changes, changes
from cbdtw_core.analyses.recordings.findings import Finding

__all__ = ["Change", "Changes", "Finding", "changes"]
