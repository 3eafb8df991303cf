"""Series as a zip of files that `read_dataset` opens again."""

import re
from collections.abc import Iterable
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from cbdtw_core.data import pens
from cbdtw_core.data.readers import write_svc2004
from cbdtw_core.data.series import Series
from cbdtw_core.export.tables import table_csv


def file_name(text: str) -> str:
    """
    >>> file_name("../a/b: c")
    '___a_b_ c'
    """
    return re.sub(r"[^\w -]", "_", text)


def _path(series: Series) -> str:
    """Where `read_dataset` finds the series' label and writer again."""
    name, owner = file_name(series.name.rpartition("/")[2]), file_name(series.label or series.writer or "")
    if owner and series.is_pen and not name.startswith(owner):
        # A signature's name, like U2S1, may say whose it is, whatever its folder.
        name = f"{owner} {name}"
    return "/".join(filter(None, [owner, "forged" if owner and series.label is None else "", name]))


def archive(members: Iterable[Series]) -> bytes:
    """A folder for each label, with signatures as SVC2004 files and other series as CSV."""
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as zipped:
        taken = set()
        for number, series in enumerate(members, 1):
            stem = _path(series)
            if stem.lower() in taken:
                stem += f" {number}"
            taken.add(stem.lower())
            if series.is_pen and set(series.channels) <= set(pens.CHANNELS):
                zipped.writestr(f"{stem}.TXT", write_svc2004(series))
            else:
                frame = series.to_frame().reset_index(drop=series.time is None)
                zipped.writestr(f"{stem}.csv", table_csv(frame.to_dict("records")))
    return file.getvalue()
