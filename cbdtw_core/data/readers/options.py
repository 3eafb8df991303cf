"""The choices that settle what a file leaves open."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cbdtw_core.base.errors import InputError


@dataclass(frozen=True)
class ReadOptions:
    """The keywords of `read_series` and `read_dataset` for ambiguous files. None lets the file decide.

    Attributes:
        decimal: the decimal mark, "." or ",".
        header: whether the first row of a table names its columns.
        sheet: the one sheet of a workbook, or variable of a .mat or .npz file, to read.
    """

    decimal: str | None = None
    header: bool | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"The decimal mark cannot be {self.decimal!r}. Set decimal to '.' or ','.")
        if self.header not in (None, True, False):
            raise InputError(f"The header option cannot be {self.header!r}. Set header to true or false.")


@dataclass(frozen=True)
class Choices(ReadOptions):
    """Everything that the user chose, as a format's reader receives it."""

    roles: Mapping[str, str] = field(default_factory=dict)
    transpose: bool = False
