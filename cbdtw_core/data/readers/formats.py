"""The one table of file formats. A new format is a row here, a module with its reader, and a test."""

from dataclasses import dataclass
from importlib import import_module

from cbdtw_core.base.errors import InputError
from cbdtw_core.data.readers.files import File, parsing
from cbdtw_core.data.readers.options import Choices
from cbdtw_core.data.readers.pen import looks_like_pen
from cbdtw_core.data.series import Series


@dataclass(frozen=True)
class Format:
    """A kind of file.

    Attributes:
        title: what messages call it.
        extensions: in lower case.
        reader: "module.function" in this package, imported on first use. It takes a File and Choices and
            returns a list of Series, each named after the file or after its place in it.
    """

    title: str
    extensions: tuple[str, ...]
    reader: str


PEN = Format("a pen file", (".svc",), "pen.read")
TEXT = Format("a table", (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".prn", ".asc"), "delimited.read")
FORMATS = (
    PEN,
    TEXT,
    Format("an AUSLAN recording", (".tsd",), "auslan.read"),
    Format("a .ts file", (".ts",), "uea.read_ts"),
    Format("an ARFF file", (".arff",), "uea.read_arff"),
    Format("a workbook", (".xlsx", ".xlsm"), "workbook.read"),
    Format("a Parquet file", (".parquet", ".pq"), "parquet.read"),
    Format("a NumPy array", (".npy",), "arrays.read_npy"),
    Format("a NumPy archive", (".npz",), "arrays.read_npz"),
    Format("a MATLAB file", (".mat",), "arrays.read_mat"),
)
BY_EXTENSION = {extension: format for format in FORMATS for extension in format.extensions}


def read_file(file: File, choices: Choices) -> list[Series]:
    """The series in one file. An unknown extension is taken for text."""
    format = BY_EXTENSION.get(file.extension, TEXT)
    if file.extension in (".xls", ".ods", ".numbers", ".json", ".pkl", ".pickle", ".h5", ".hdf5"):
        raise InputError(f"{file.name} is in a format that is not read. Save it as .csv or .xlsx.")
    with parsing(file.name, format.title):
        format = PEN if format is TEXT and looks_like_pen(file) else format
        module, function = format.reader.split(".")
        members = getattr(import_module(f"{__package__}.{module}"), function)(file, choices)
    if not members:
        raise InputError(f"{file.name} holds no series. Choose a file with numbers in it.")
    return members
