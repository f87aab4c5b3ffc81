"""Extracts the state names from the R, Python or MATLAB source of a matrix."""

import re
from typing import NamedTuple

STRING = r"""(?:"[^"\\\n]+"|'[^'\\\n]+')"""
STRING_LIST = rf"(?:c\(|[\[{{])\s*+{STRING}(?:\s*+,\s*+{STRING})*+[\s,]*+[)\]}}]"
NAMES = rf"(?:{STRING_LIST}|\w++)"
ASSIGN = r" *+(?:=|<-)\s*+"
LIST_ASSIGNMENT = re.compile(rf"(?m)^(?P<variable>\w+){ASSIGN}(?P<names>{STRING_LIST})")
# list(to = …, from = …) would describe a transposed matrix, so it is left to be rejected.
DIMNAMES = re.compile(
    rf"(?m)(?:,\s*+\.?[dD]imnames|^dimnames\(\w+\)){ASSIGN}list\(\s*+"
    rf"(?:(?!to\b)\w+ *= *)?(?P<rows>{NAMES})\s*,\s*(?:\w+ *= *)?(?P<columns>{NAMES})\s*\)"
)
AXIS_NAMES = re.compile(
    rf"(?m)^(?P<axes>(?:(?:row|col)names\(\w+\){ASSIGN}){{1,2}})(?P<names>{NAMES})"
)
STATE_VARIABLES = ("states", "state_names", "statenames", "statesnames", "names", "labels", "s")


class AxisNames(NamedTuple):
    """The names of a matrix's rows and columns. Both are empty if the source gives none."""

    rows: list[str]
    columns: list[str]


def extract_axis_names(text: str) -> tuple[str, AxisNames]:
    """Return `text` without the code that names the states, and those names.

    Code that is not understood stays in `text`, where the parser rejects it.
    """
    lists = {match["variable"]: match for match in LIST_ASSIGNMENT.finditer(text)}
    names: dict[str, list[str]] = {}
    used_matches: list[re.Match[str]] = []

    def resolve_names(expression: str) -> list[str]:
        if assignment := lists.get(expression):
            used_matches.append(assignment)
            expression = assignment["names"]
        return [string[1:-1] for string in re.findall(STRING, expression)]

    if match := DIMNAMES.search(text):
        names = {"row": resolve_names(match["rows"]), "col": resolve_names(match["columns"])}
        used_matches += [match] * any(names.values())
    for match in AXIS_NAMES.finditer(text):
        axes = re.findall(r"(row|col)names", match["axes"])
        if names.keys().isdisjoint(axes) and (axis_names := resolve_names(match["names"])):
            names |= dict.fromkeys(axes, axis_names)
            used_matches.append(match)
    if not names and (variable := next((v for v in lists if v.lower() in STATE_VARIABLES), None)):
        names["row"] = resolve_names(variable)
    for start, end in sorted({match.span() for match in used_matches}, reverse=True):
        text = text[:start] + "\n" * text.count("\n", start, end) + text[end:]
    rows, columns = names.get("row", []), names.get("col", [])
    return text, AxisNames(rows or columns, columns or rows)
