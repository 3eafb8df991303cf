"""The number format shows what differs, at any scale."""

import numpy as np
import pytest

from cbdtw_core.base.numbers import column_format, d3_format, number, numbers


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([101323, 101317], ["101,323", "101,317"]),
        ([0.0004, 1200], ["0.0004", "1,200"]),
        ([0.99991, 0.99994], ["0.99991", "0.99994"]),
        ([0.1 + 0.2, 0.3], ["0.3", "0.3"]),
        ([9999.7], ["10,000"]),
        ([-0.0, np.nan, np.inf], ["0", "nan", "inf"]),
        ([1.23456e-9], ["1.235e-09"]),
        ([6.02214e23], ["6.022e+23"]),
        ([], []),
    ],
)
def test_numbers_read_as_a_person_would_write_them(values, expected):
    assert numbers(values) == expected


def test_two_values_read_differently_at_any_level_and_gap():
    random = np.random.default_rng(0)
    for _ in range(500):
        level = random.normal() * 10.0 ** random.integers(-9, 9)
        other = level * (1 + 10.0 ** -random.uniform(0, 9))
        assert number(level, among=[other]) != number(other, among=[level])


def test_a_crowd_of_values_asks_for_no_more_digits_than_its_range():
    noise = np.random.default_rng(0).uniform(size=5000)
    assert d3_format(noise) == ",.4~g"
    assert d3_format(101320 + 5 * noise) == ",.8~g"


@pytest.mark.parametrize(
    ("values", "expected"),
    [([0.5, 0.4831], "%,.4f"), ([3, 1200, np.nan], "%,.0f"), ([0.0004, 12.5], "%.4g"), ([], "%,.0f")],
)
def test_a_column_lines_up_unless_that_blanks_a_value(values, expected):
    assert column_format(values) == expected
