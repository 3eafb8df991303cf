"""Marking, and the sheet that a student saves."""

import pytest

from cbdtw_core import InputError
from cbdtw_core.lessons.dtw import arithmetic as dtw
from cbdtw_core.lessons.dtw import questions
from cbdtw_core.lessons.questions import Question, Sheet, yes_or_no

QUARTER = Question("How much?", 0.25, "1 − 0.75.", within=0.01)
SHEET = Sheet(
    "Lesson", "Set 1.", (QUARTER, yes_or_no("Is it?", True, "It is."), Question("And?", 7, "Secret."))
)


@pytest.mark.parametrize("given", ["0.25", " .25 ", "0,25", "1/4", "0.26", "0.24", "2.5e-1", "25%"])
def test_a_right_answer_is_right_however_it_is_typed(given):
    assert QUARTER.is_right(given)


@pytest.mark.parametrize("given", ["0.261", "−0.25", "25", "0", "1e99"])
def test_a_wrong_answer_is_wrong(given):
    assert not QUARTER.is_right(given)


@pytest.mark.parametrize("given", ["", "a quarter", "nan", "inf", "1/0", "0.2.5", "1 2", "9" * 400])
def test_what_is_no_answer_is_not_marked(given):
    for question in SHEET.questions:
        with pytest.raises(InputError, match="then press Check"):
            question.is_right(given)


def test_a_comma_may_group_thousands():
    assert Question("?", 101323.5, "").is_right("101,323.5") and Question("?", 1250, "").is_right("1,250")


def test_the_saved_sheet_holds_the_marks_and_no_open_answer():
    saved = SHEET.marked({0: "0.3", 1: "Yes"}, "<b>Ada")
    assert "1 of 3 right, 1 to go" in saved and "&lt;b&gt;Ada" in saved
    assert "Given: 0.3. ✗ The answer is 0.25." in saved and "Given: Yes. ✓ Right." in saved
    assert "Secret" not in saved.rpartition("</script>")[2]


def test_other_numbers_are_another_sheet():
    def key(texts):
        return questions.sheet(dtw.warp(*map(dtw.parse_series, texts, "AB"))).key

    assert key(["1 2 3", "1 2 4"]) == key(["1.0 2 3", "1,2,4"]) != key(["2 3 4", "2 3 5"])
    assert len({key(questions.fresh(seed)) for seed in range(10)}) == 10
