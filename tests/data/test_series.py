import numpy as np
import pytest

from cbdtw_core.base.errors import InputError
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


def test_strokes_start_at_samples():
    assert Series(np.ones((5, 2)), strokes=[3]).strokes.tolist() == [0, 3]
    with pytest.raises(InputError, match="from 0 to 4"):
        Series(np.ones((5, 2)), strokes=[0, 5])
