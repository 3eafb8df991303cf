"""A table as one or more Series: every tabular format, and every caller's DataFrame, ends here."""

from cbdtw_core.data.tables.columns import Table
from cbdtw_core.data.tables.frames import from_frame
from cbdtw_core.data.tables.members import from_table

__all__ = ["Table", "from_frame", "from_table"]
