"""Suggests a value and a range for a new parameter, from where the document uses its name."""

import math
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from itertools import takewhile

from flint import fmpq

from solver.diagnostics import DocumentPath, Fix
from solver.document.distributions import normalize_distribution
from solver.document.literals import find_literal_names, iter_text_literals
from solver.document.numbers import NumberError, format_number, read_number
from solver.document.parameters import ParameterScope
from solver.document.schema import Document, Parameter

Row = tuple[float | str | None, ...]

# The values to try for a name in a probability, in order of preference. The last are for 1/n.
CANDIDATES = (
    *(fmpq(1, denominator) for denominator in (2, 4, 5, 10, 3, 20, 100)),
    *(fmpq(percent, 100) for percent in range(1, 100)),
    *map(fmpq, (2, 5, 10)),
)
RANGE_STEPS = [fmpq(step, 20) for step in range(21)]
# These bound the search, which evaluates each row at each candidate.
MAX_CHECKED_ROWS = 4
MAX_SEARCHED_NAMES = 8


class ParameterSuggester:
    """Builds the fix that declares an unknown name, once for each name."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._fixes: dict[str, Fix] = {}

    def get_fix(self, name: str) -> Fix:
        if name not in self._fixes:
            self._fixes[name] = make_slider_fix(name, self._suggest_parameter(name))
        return self._fixes[name]

    @cached_property
    def _uses(self) -> dict[str, list[DocumentPath]]:
        uses = defaultdict(list)
        for path, text in iter_text_literals(self._document):
            for name in find_literal_names(text):
                uses[name].append(path)
        return uses

    @cached_property
    def _transition_rows(self) -> dict[tuple[str, str], list[float | str | None]]:
        rows = defaultdict(list)
        for entry in self._document["transitions"]:
            rows[entry["from"], entry.get("action", "")].append(entry.get("probability"))
        return rows

    @cached_property
    def _reward_bound(self) -> fmpq:
        document, rewards = self._document, [fmpq(0)]
        literals = {row.get("reward", 0) for row in (*document["states"], *document["transitions"])}
        for literal in literals:
            with suppress(NumberError):
                rewards.append(abs(read_number(literal).value))
        return compute_range_bound(max(rewards))

    def _suggest_parameter(self, name: str) -> Parameter:
        paths = self._uses.get(name, [])
        probability_paths = [path for path in paths if is_probability_path(path)]
        if not probability_paths:
            return make_parameter(fmpq(1), -self._reward_bound, self._reward_bound)
        if ["discount"] in paths:
            return make_parameter(fmpq(9, 10), fmpq(0), fmpq(1))
        if ["grid", "slip"] in paths:
            return make_parameter(fmpq(1, 5), fmpq(0), fmpq(1))
        rows = list(dict.fromkeys(map(self._get_row, probability_paths)))[:MAX_CHECKED_ROWS]
        candidates = CANDIDATES if len(self._fixes) < MAX_SEARCHED_NAMES else ()
        value = next((entry for entry in candidates if self._are_rows_valid(rows, entry)), None)
        if value is None:
            return make_parameter(CANDIDATES[0], fmpq(0), fmpq(1))
        if value > 1:
            return make_parameter(value, value, 10 * value)
        low, high = (
            [value, *takewhile(lambda step: self._are_rows_valid(rows, step), steps)][-1]
            for steps in (
                [step for step in reversed(RANGE_STEPS) if step < value],
                [step for step in RANGE_STEPS if step > value],
            )
        )
        return make_parameter(value, *((low, high) if low < high else (fmpq(0), fmpq(1))))

    def _get_row(self, path: DocumentPath) -> Row:
        """Return the literals of the distribution that contains `path`."""
        match path:
            case ["transitions", int(index), _]:
                entry = self._document["transitions"][index]
                return tuple(self._transition_rows[entry["from"], entry.get("action", "")])
            case ["policy", str(state), _]:
                return tuple(self._document["policy"][state].values())
            case ["states", _, "start"]:
                marks = (state.get("start", False) for state in self._document["states"])
                return tuple(None if mark is True else mark for mark in marks if mark is not False)
        return ()

    def _are_rows_valid(self, rows: list[Row], value: fmpq) -> bool:
        """Return True if `rows` are distributions when every unknown name equals `value`."""
        trial: dict[str, Parameter] = {
            name: {"value": str(value)}
            for row in rows
            for literal in row
            for name in find_literal_names(literal)
        }
        scope = ParameterScope(trial | self._document.get("parameters", {}))
        for row in filter(None, rows):
            try:
                numbers = [
                    None if entry is None else scope.evaluate_literal(entry) for entry in row
                ]
            except NumberError:
                return False
            has_negative = any(number and number.value < 0 for number in numbers)
            if has_negative or normalize_distribution(numbers).status != "valid":
                return False
        return True


def make_slider_fix(name: str, parameter: Parameter) -> Fix:
    """Return the fix that declares `name` as `parameter`."""
    return {
        "label": f"Add a slider for {name}",
        "changes": [
            {"path": ["parameters", name, key], "value": str(value)}
            for key, value in parameter.items()
        ],
    }


def is_probability_path(path: DocumentPath) -> bool:
    """Return True if the number at `path` must lie in [0, 1]."""
    return path[0] in ("discount", "policy") or (
        path[0] in ("transitions", "states", "grid")
        and path[-1] in ("probability", "start", "slip")
    )


def compute_range_bound(magnitude: fmpq) -> fmpq:
    """Return the least of 1, 2 or 5 times a power of 10 that is at least twice `magnitude`."""
    if float(magnitude) == 0:
        return fmpq(10)
    power = fmpq(10) ** math.floor(math.log10(float(magnitude)))
    return next(power * factor for factor in (2, 5, 10, 20, 50) if power * factor >= 2 * magnitude)


def make_parameter(value: fmpq, low: fmpq, high: fmpq) -> Parameter:
    return {"value": format_number(value), "min": format_number(low), "max": format_number(high)}
