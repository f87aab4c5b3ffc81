"""Splits a printed line into groups of names and numbers. Brackets and arrows only separate."""

import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from solver.formats.episodes.table import Role, get_heading_role
from solver.formats.normalization import unwrap_numpy_scalars

ARROW = re.compile(r"[-–—]{0,3}[→⟶⇒⟹⇝↝➝➔↦]|[-–—]{1,3}>|={1,2}>|~>")
QUOTED = r"""(?<!\\)"(?:[^"\\]|\\.)*+"|(?<![\w)])'[^',]*+'(?!\w)|“[^”]{0,200}”"""
# Quoted text, and a state such as (2, 3), are replaced by an index between these characters.
PLACEHOLDER = re.compile("\ue000(\\d+)\ue001")
COORDINATES = r"[(\[]\s*(-?\d+)\s*,\s*(-?\d+)\s*[)\]]"
# A tuple of integers and Booleans that is one field of a larger tuple, as in Blackjack's states.
INNER_TUPLE = r"\((?:\d+|True|False)(?:, ?(?:\d+|True|False))+\)"
FIRST_FIELD = rf"(?<=[(\[]){INNER_TUPLE}(?=, ?[^\s(\[])"
LATER_FIELD = rf"""(?<=[\w'"], ){INNER_TUPLE}(?=[,)])"""
# An arrow that is a whole field names an action.
ARROW_FIELD = r"(?:(?<=[,\t])|(?<=, ))→(?=[,\t])"
ATOM = re.compile(rf"{QUOTED}|(?P<name>{COORDINATES}|{FIRST_FIELD}|{LATER_FIELD}|{ARROW_FIELD})")
# In order of application.
TEX_REPLACEMENTS = [
    (r"\\(?:text\w*|math\w+|operatorname)\{([^{}]*)\}", r"\1"),
    (r"_\{(\w+)\}", r"_\1"),
    (r"\\x(?:right)?arrow(?:\[([^\[\]]*)\])?\{([^{}]*)\}", r" → \2, \1 → "),
    (r"\\(?:to|(?:long)?[rR]ightarrow|leadsto)\b", "→"),
    (r"\\(?:[lc]?dots)\b", "…"),
    (r"\\[lr]angle\b|\\(?:left|right|hline|q?quad|(?:begin|end)\{\w+\*?\}(?:\{[|lcr ]*\})?)", " "),
    (r"\\\\|\\[,;! ]|\$(?!\d)|(?<=\S)\$", " "),
    (r" *& *", "\t"),
]
# The reward of a state as a subscript, as in (1,1)₋.₀₄.
REWARD_SUBSCRIPT = re.compile(r"(?:(?<=\ue001)|(?=[₊₋]|_\{[-+−]))(?:_\{([-+−\d.]+)\}|([₊₋₀-₉.]+))")
# The dashes that begin a labelled arrow, as in A --go--> B and A -(go, 1)-> B.
ARROW_TAIL = re.compile(
    rf"(?:-{{2,3}}|—+|(?<=\s)[-–](?=[^\W\d]|[(\[])|[-–](?=[(\[]))(?=[^>→]{{1,80}}?(?:{ARROW.pattern}))"
)
SPACED_SIGN = re.compile(r"(?<![^\s,(])([-+−–]) (?=\.?\d)")
LIST_MARKER = re.compile(
    r"^\s*(?:[*•◦▪]\s*|[-–] +(?=\D)|\(?\d+[.)] +(?=[^-=→+])|\d+: +|(?i:step|time|t) ?=? ?\d+ ?: *)"
)
LABEL = re.compile(r"(.{1,30}?)[=:](.+)")
TIME_SUBSCRIPT = re.compile(r"_?\{?\d+\}?$")
OPENING, CLOSING = "([{⟨<", ")]}⟩>"
BRACKET = re.compile(r"([(\[{⟨<)\]}⟩>;])")
# Full-width punctuation. Other compatibility characters, such as subscripts, belong to names.
PUNCTUATION = str.maketrans("，、；：（）［］＝〈〉\u3000\u00a0", ",,;:()[]=⟨⟩  ", "\ufeff\u200b\0")
ELLIPSIS = "…"


class Token(NamedTuple):
    """A name or a number, and the role that its label gives it, as in `r=2`."""

    text: str
    role: Role | None = None


class TokenizedLine(NamedTuple):
    """The groups of a line. An empty group marks the end of a list of groups.

    `is_continued` is True if the line ends with a separator, and `has_arrows` if arrows separate.
    """

    groups: list[list[Token]]
    is_continued: bool
    has_arrows: bool


def tokenize_line(line: str) -> TokenizedLine:
    """Split `line`. A group is a tuple in brackets, or the text between semicolons."""
    atoms: list[str] = []
    line = _protect_atoms(_normalize_notation(line), atoms)
    line = REWARD_SUBSCRIPT.sub(lambda m: f",{m[1] or unicodedata.normalize('NFKC', m[2])}", line)
    has_arrows = bool(ARROW.search(line))
    if has_arrows:
        line = ARROW.sub("→", ARROW_TAIL.sub("→", line))
    line = re.sub(r" ?([=:]) ?", r"\1", SPACED_SIGN.sub(r"\1", line)).strip()
    line = re.sub(r"\.{3}|⋯", ELLIPSIS, line).removesuffix(".")
    # In "A;go;B;1,5" the comma is a decimal separator.
    has_decimal_commas = bool(re.search(r"[;\t|]", line)) and not re.search(r"\D,|,\D", line)
    if has_decimal_commas or ("," not in line and not BRACKET.search(line.replace(";", ""))):
        line = line if has_arrows else line.replace(";", "\t")
    elif re.match(r"[^,;]*;", line):
        line = line.replace(";", ",")  # As in "s₀; a₁, r₁, s₁; a₂, r₂, s₂".
    separators = "\t|→" if has_decimal_commas else ",\t|→"
    if not any(separator in line.strip(",") for separator in separators):
        separators += " "
    groups = [
        [_create_token(field, atoms) for text in texts for field in _split_fields(text, separators)]
        if texts
        else []
        for texts in _iter_group_texts(line, is_chain=has_arrows)
    ]
    return TokenizedLine(groups, line.endswith((",", "→")), has_arrows)


def _normalize_notation(line: str) -> str:
    line = LIST_MARKER.sub("", re.sub(" {2,}", " ", line.translate(PUNCTUATION)))
    if ("\\" in line.replace('\\"', "") and '"' not in line) or re.search(r"_\{\w|\$.*\$", line):
        for pattern, replacement in TEX_REPLACEMENTS:
            line = re.sub(pattern, replacement, line)
    return unwrap_numpy_scalars(line)


def _protect_atoms(line: str, atoms: list[str]) -> str:
    """Append the quoted texts and coordinates of `line` to `atoms`, and leave placeholders."""

    def replace_atom(match: re.Match[str]) -> str:
        text = match[0].replace(" ", "") if match["name"] else match[0][1:-1]
        if match[0].startswith('"'):
            with suppress(ValueError):
                text = json.loads(match[0]).encode().decode()  # Rejects unpaired surrogates.
        atoms.append(text)
        return f"\ue000{len(atoms) - 1}\ue001"

    return ATOM.sub(replace_atom, re.sub("[\ue000\ue001]", "", line))


def _iter_group_texts(line: str, *, is_chain: bool) -> Iterator[list[str]]:
    """Yield the texts of each group, and [] after a list of groups."""
    pieces = BRACKET.split(line)
    texts, delimiters = pieces[::2], pieces[1::2]
    has_content = [bool(text.strip(" \t,|→")) for text in texts]
    # Brackets only decorate in "A (go, 1) B", where fields lie outside them too.
    is_decorated = ";" not in delimiters and any(
        is_filled and not (before in OPENING and after in CLOSING)
        for is_filled, before, after in zip(
            has_content, ["-", *delimiters], [*delimiters, "-"], strict=True
        )
    )
    is_one_step = is_chain and sum(has_content) == 2 and line.count(",") <= 2
    if is_decorated or is_one_step:
        yield [text.replace("/", ",") if is_chain and _is_slashed(text) else text for text in texts]
        return
    previous_delimiter = ""
    for text, is_filled, delimiter in zip(texts, has_content, [*delimiters, ""], strict=True):
        if is_filled:
            yield [text]
        elif (
            previous_delimiter
            and previous_delimiter in CLOSING
            and delimiter
            and delimiter in CLOSING + ";"
        ):
            yield []
        previous_delimiter = delimiter


def _is_slashed(text: str) -> bool:
    """Return True if `text` has an arrow label such as "go/2", and no fraction."""
    return bool(re.search(r"[^\W\d]\w* ?/", text)) and not re.search(r"(?<!\w)\d+/\d", text)


def _split_fields(text: str, separators: str) -> Iterator[str]:
    for cell in re.split(f"[{separators}]", text):
        # A signed number, a label or coordinates begin a field, even after a mere space.
        for field in re.split(r" +(?=[-+−–]\.?\d|\w+'?=)|(?<=\ue001) *(?=[-+−–.\w])| *(?=…)", cell):
            signed_number, _, rest = field.strip().partition(" ")
            if rest and re.fullmatch(r"[-+−–][\d.]+", signed_number):
                yield from (signed_number, rest.strip())
            elif field.strip():
                yield field.strip()


def _create_token(field: str, atoms: list[str]) -> Token:
    def restore_atoms(text: str) -> str:
        return PLACEHOLDER.sub(lambda match: atoms[int(match[1])], text) if atoms else text

    if match := LABEL.fullmatch(field):
        label = unicodedata.normalize("NFKC", restore_atoms(match[1]))
        if role := get_heading_role(TIME_SUBSCRIPT.sub("", label)):
            return Token(restore_atoms(match[2].strip()), role)
    return Token(restore_atoms(field))
