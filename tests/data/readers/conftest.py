import io
import zipfile

import pytest


@pytest.fixture
def upload():
    """Make a file object like those that Streamlit hands over."""

    def make(content, name="table.csv"):
        stream = io.BytesIO(content.encode() if isinstance(content, str) else content)
        stream.name = name
        return stream

    return make


@pytest.fixture
def zipped(upload):
    """Make an uploaded zip file from a mapping of paths to contents."""

    def make(files, name="data.zip"):
        stream = upload(b"", name)
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            for path, content in files.items():
                archive.writestr(path, content)
        return stream

    return make
