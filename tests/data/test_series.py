import numpy as np
import pandas as pd
import pytest

from cbdtw_core.base.errors import InputError
from cbdtw_core.data.dataset import Dataset, as_dataset, as_series
from cbdtw_core.data.series import Series


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (np.ones((2, 3)), "too few samples"),
        (np.ones((7, 257)), "probably transposed"),
        (np.broadcast_to(1.0, (1_000_001, 2)), "past the limit"),
        (np.ones((3, 3, 3)), "shape"),
        ([1j, 2, 3], "complex"),
        ([[1, 2], [3], [4, 5]], "not a table"),
        ([1, np.inf, 3], "infinite value in channel 1, sample 2"),
        ([np.nan] * 3, "empty"),
        ([1, *[np.nan] * 4, 2], "only 2 samples with a value in every channel"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_values_are_refused(values, cause):
    with pytest.raises(InputError, match=cause):
        Series(values)


def test_a_series_owns_its_values():
    given = np.array([1, np.nan, 3])
    series = Series(given)
    assert series.values[:, 0].tolist() == [1, 2, 3]
    assert np.isnan(given[1]) and not series.values.flags.writeable


def test_channels_are_matched_by_name():
    series = Series([[1, 2]] * 3, ("y", "x"))
    assert series.matched(("x", "y"), "A")[0].tolist() == [2, 1]
    with pytest.raises(InputError, match="A has x, z; series has y, x"):
        series.matched(("x", "z"), "A")


def test_labels_become_text_and_must_match_in_count():
    assert Dataset.from_arrays(np.ones((3, 7, 12)), [1, None, np.nan]).labels == ("1", None, None)
    with pytest.raises(InputError, match="3 series but 1 labels"):
        Dataset.from_arrays(np.ones((3, 7, 12)), [1])


@pytest.mark.parametrize(
    "labels",
    [
        [1, 1.0, pd.NA],
        pd.Series([1, 1, None], dtype="Int64"),
        np.array([[1], [1], [np.nan]]),
        pd.DataFrame({"class": [1, 1, None]}),
    ],
)
def test_a_class_is_the_same_however_it_is_held(labels):
    assert Dataset.from_arrays(np.ones((3, 7, 2)), labels).labels == ("1", "1", None)


@pytest.mark.parametrize(
    ("given", "remedy"),
    [(Series([1, 2, 3]), "list of series"), ({"a": [1, 2, 3]}, "list of series"), ("a.zip", "read_dataset")],
)
def test_what_is_no_collection_is_refused(given, remedy):
    with pytest.raises(InputError, match=remedy):
        as_dataset(given)


def test_arrays_and_generators_become_series():
    assert Dataset([np.ones((3, 2))])[0].values.shape == (3, 2)
    assert as_series([n, -n] for n in range(3)).values.tolist() == [[0, 0], [1, -1], [2, -2]]


def test_an_array_whose_axes_are_in_doubt_is_noted():
    assert "Each row" in as_dataset(np.ones((50, 3))).notes[0]
    assert "3 samples and 50 channels" in as_dataset(np.ones((4, 3, 50))).notes[0]
    assert not as_dataset(np.ones((4, 50, 3))).notes


def test_strokes_start_at_samples():
    assert Series(np.ones((5, 2)), strokes=[3]).strokes.tolist() == [0, 3]
    with pytest.raises(InputError, match="from 0 to 4"):
        Series(np.ones((5, 2)), strokes=[0, 5])
