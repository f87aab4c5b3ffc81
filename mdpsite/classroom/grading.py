"""Normalises, tallies and grades the answers to a room's question."""

import math
from collections import Counter
from dataclasses import replace

from flint import fmpq

from mdpsite.classroom.schema import Poll, Tally
from solver.diagnostics import ModelError, format_list, make_diagnostic, quote_text
from solver.document.numbers import NumberError, format_number, read_number
from solver.exercises.numeric_answer import MIN_DECIMAL_PLACES, ExpectedValue, NumericAnswer

NONFINITE_ANSWERS = ("-inf", "inf", "undefined")
MAX_NUMBER_LENGTH = 100
MAX_HISTOGRAM_BINS = 50
# The error bound of a correct answer that was computed in floating point.
ANSWER_TOLERANCE = 5e-7


def normalize_answer(question: Poll, raw_answer: str) -> str:
    """Return the canonical form of `raw_answer`, so that 0,5 and 1/2 are counted together."""
    if question["kind"] == "action":
        if raw_answer in question["choices"]:
            return raw_answer
        raise _make_answer_error(
            raw_answer, f"is not among the choices, {format_list(question['choices'])}"
        )
    try:
        value = NumericAnswer.from_text(raw_answer).value
    except NumberError as error:
        raise _make_answer_error(raw_answer, str(error)) from None
    if isinstance(value, float):
        return "undefined" if math.isnan(value) else str(value)
    number = format_number(fmpq(*value.as_integer_ratio()))
    if len(number) > MAX_NUMBER_LENGTH:
        raise _make_answer_error(raw_answer, "has too many digits")
    return number


def tally_answers(question: Poll, answer_counts: Counter[str]) -> Poll:
    """Return `question` with a histogram of all choices, or of the most common values, sorted."""
    correct_answers = question["truth"]
    accepted_answers = {
        answer
        for answer in [*answer_counts, *question["choices"]]
        if correct_answers and _is_correct(question, answer, correct_answers)
    }
    frequent_answers = sorted(answer_counts, key=lambda answer: (-answer_counts[answer], answer))[
        :MAX_HISTOGRAM_BINS
    ]
    histogram: list[Tally] = [
        {
            "answer": answer,
            "value": float(read_number(answer).value) if _is_number(question, answer) else None,
            "count": answer_counts[answer],
            "right": answer in accepted_answers if correct_answers else None,
            "imprecise": answer not in accepted_answers and _is_close(question, answer),
        }
        for answer in question["choices"] or sorted(frequent_answers, key=_get_sort_key)
    ]
    return {
        **question,
        "answered": answer_counts.total(),
        "spread": histogram,
        "right": sum(answer_counts[answer] for answer in accepted_answers)
        if correct_answers
        else None,
    }


def _is_correct(question: Poll, answer: str, correct_answers: list[str]) -> bool:
    if question["kind"] == "action":
        return answer in correct_answers
    parsed_answer = NumericAnswer.from_text(answer)
    if parsed_answer.decimal_places is not None:
        # The canonical form has no trailing zeros: 7.40 is stored as 7.4.
        parsed_answer = replace(
            parsed_answer, decimal_places=max(parsed_answer.decimal_places, MIN_DECIMAL_PLACES)
        )
    return parsed_answer.is_rounding_of(_parse_expected_value(correct_answers))


def _is_close(question: Poll, answer: str) -> bool:
    """Return True if `answer` is the revealed value rounded to any number of decimal places."""
    if not question["truth"] or not _is_number(question, answer):
        return False
    return NumericAnswer.from_text(answer).is_rounding_of(_parse_expected_value(question["truth"]))


def _parse_expected_value(correct_answers: list[str]) -> ExpectedValue:
    return ExpectedValue(NumericAnswer.from_text(correct_answers[0]).value, ANSWER_TOLERANCE)


def _is_number(question: Poll, answer: str) -> bool:
    return question["kind"] == "value" and answer not in NONFINITE_ANSWERS


def _get_sort_key(answer: str) -> tuple[int, float]:
    if answer in NONFINITE_ANSWERS:
        return {"-inf": -1, "inf": 1, "undefined": 2}[answer], 0
    return 0, float(read_number(answer).value)


def _make_answer_error(raw_answer: str, reason: str) -> ModelError:
    return ModelError([make_diagnostic("bad-answer", f"{quote_text(raw_answer)} {reason}.")])
