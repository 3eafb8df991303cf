"""Arrays in .npy, .npz and .mat files. Pickles are never opened."""

import io
import math
from collections.abc import Mapping
from dataclasses import replace
from typing import IO

import numpy as np

from cbdtw_core.base import limits
from cbdtw_core.base.errors import InputError
from cbdtw_core.data.readers.files import File, open_zip
from cbdtw_core.data.readers.options import Choices
from cbdtw_core.data.readers.parts import choose, noted, read_parts
from cbdtw_core.data.series import Column, Series

_LABELS = ("y", "label", "labels", "class", "classes", "target", "targets")
_MATLAB_NUMBERS = ("double", "single", "logical", "int", "uint")


def read_npy(file: File, choices: Choices) -> list[Series]:
    """One series, or a collection if the array has three axes."""
    return _from_array(_load(io.BytesIO(file.data), file.name), file.name, choices)


def read_npz(file: File, choices: Choices) -> list[Series]:
    """The series in each of the archive's arrays."""
    with open_zip(file.name, io.BytesIO(file.data)) as archive:
        members = {member.removesuffix(".npy"): member for member in archive.namelist()}
        wanted = {
            *choose(file, list(members), choices.sheet),
            *(key for key in members if key.lower() in _LABELS),
        }
        arrays, notes = {}, []
        for key in filter(wanted.__contains__, members):
            try:
                arrays[key] = _load(archive.open(members[key]), f"{key} in {file.name}")
            except InputError as error:
                if len(wanted) == 1:
                    raise
                notes.append(f"Left out: {error}")
    return noted(_from_variables(arrays, file, choices), *notes)


def read_mat(file: File, choices: Choices) -> list[Series]:
    """The series in each numeric variable."""
    from scipy.io import loadmat, whosmat

    if file.data.startswith(b"MATLAB 7.3"):
        raise InputError(f"{file.name} is a version 7.3 MATLAB file, which is not read. Save it with -v7.")
    listed = whosmat(io.BytesIO(file.data))
    sizes = {key: math.prod(shape) for key, shape, kind in listed if kind.startswith(_MATLAB_NUMBERS)}
    if not sizes:
        raise InputError(f"{file.name} has no numeric matrix. Save one outside any struct, cell or table.")
    wanted = [*choose(file, list(sizes), choices.sheet), *(key for key in sizes if key.lower() in _LABELS)]
    limits.check_unpacked(file.name, 8 * sum(sizes[key] for key in set(wanted)))
    loaded = loadmat(io.BytesIO(file.data), variable_names=wanted)
    # MATLAB has no vectors, only matrices of one row or column.
    arrays = {key: loaded[key].squeeze() if loaded[key].ndim == 2 else loaded[key] for key in wanted}
    others = [key for key, _, _ in listed if key not in sizes]
    notes = [f"Variables that are not numeric were left out: {', '.join(others)}."] if others else []
    return noted(_from_variables(arrays, file, choices), *notes)


def _load(stream: IO[bytes], name: str) -> np.ndarray:
    npy = np.lib.format
    read_header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = read_header(stream)
    if dtype.hasobject:
        raise InputError(f"{name} holds pickled objects, which are unsafe to open. Save arrays of numbers.")
    limits.check_unpacked(name, math.prod(shape) * max(dtype.itemsize, 8))
    stream.seek(0)
    return npy.read_array(stream, allow_pickle=False)


def _from_variables(arrays: Mapping[str, np.ndarray], file: File, choices: Choices) -> list[Series]:
    """Matrices are series. Without any, vectors of one length are the columns of a table."""
    matrices = [key for key, array in arrays.items() if array.ndim > 1 or array.dtype.names]
    vectors = {key: array for key, array in arrays.items() if array.ndim == 1 and key not in matrices}
    if choices.sheet is not None:
        matrices = [choices.sheet]
    used = set(matrices)

    def read_matrix(key: str, name: str) -> list[Series]:
        members = _from_array(arrays[key], name, choices)
        # X goes with y, and X_train with y_train.
        names = [label + key.lower().removeprefix("x") for label in _LABELS] + list(_LABELS) * (
            len(matrices) == 1
        )
        for other, labels in vectors.items():
            if other.lower() in names and arrays[key].ndim == 3 and len(labels) == len(members):
                used.add(other)
                texts = [text.removesuffix(".0") for text in labels.astype(str).tolist()]
                return [replace(member, label=text) for member, text in zip(members, texts, strict=True)]
        return members

    if matrices:
        members = read_parts(file, matrices, None, read_matrix)
    else:
        longest = max(map(len, vectors.values()), default=0)
        columns = {key: vector for key, vector in vectors.items() if len(vector) == longest}
        members = _from_table(columns, file.name, choices)
        used = set(columns)
    unused = [key for key in arrays if key not in used]
    return noted(members, f"Variables that were left out: {', '.join(unused)}.") if unused else members


def _from_array(array: np.ndarray, name: str, choices: Choices) -> list[Series]:
    if array.dtype.names:
        return _from_table({key: array[key] for key in array.dtype.names}, name, choices)
    if array.ndim == 3:
        limits.check_count(name, len(array))
        stem = name.removesuffix(".npy").removesuffix(".npz").removesuffix(".mat")
        members = [
            member
            for number, item in enumerate(array, 1)
            for member in _from_array(item, f"{stem} {number}", choices)
        ]
        axes = "channels × samples" if choices.transpose else "samples × channels"
        return noted(
            members,
            f"The array of shape {array.shape} was read as series × {axes}. Transpose swaps the last two.",
        )
    array = array.T if choices.transpose else array
    if choices.roles:
        return _from_table(array, name, choices)
    series = Series(array, name=name)
    columns = tuple(Column(f"column {number}", "channel") for number in range(1, len(series.channels) + 1))
    return [replace(series, columns=columns)]


def _from_table(columns: Mapping[str, np.ndarray] | np.ndarray, name: str, choices: Choices) -> list[Series]:
    import pandas as pd

    from cbdtw_core.data.tables import from_frame

    return from_frame(pd.DataFrame(columns), name, choices.roles)
