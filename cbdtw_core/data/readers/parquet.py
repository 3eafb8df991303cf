"""Parquet tables."""

import io

import pyarrow.parquet

from cbdtw_core.base import limits
from cbdtw_core.data.readers.delimited import read_text
from cbdtw_core.data.readers.files import File
from cbdtw_core.data.readers.options import Choices
from cbdtw_core.data.series import Series
from cbdtw_core.data.tables import from_frame


def read(file: File, choices: Choices) -> list[Series]:
    """The series in a Parquet table."""
    metadata = pyarrow.parquet.read_metadata(io.BytesIO(file.data))
    groups = [metadata.row_group(group) for group in range(metadata.num_row_groups)]
    chunks = [group.column(column) for group in groups for column in range(group.num_columns)]
    # Runs and dictionaries are counted at their stored size, so the count of values is a second measure.
    stored, values = (
        sum(chunk.total_uncompressed_size for chunk in chunks),
        sum(chunk.num_values for chunk in chunks),
    )
    limits.check_unpacked(file.name, max(stored, 8 * values))
    # A long text that repeats stays one copy.
    texts = {chunk.path_in_schema for chunk in chunks if chunk.physical_type == "BYTE_ARRAY"}
    table = pyarrow.parquet.ParquetFile(io.BytesIO(file.data), read_dictionary=list(texts))
    frame = table.read().to_pandas()
    if choices.transpose:
        return read_text(
            frame.to_csv(index=frame.index.dtype.kind == "O", header=False), file.name, choices, ","
        )
    return from_frame(frame, file.name, choices.roles, decimal=choices.decimal or ".")
