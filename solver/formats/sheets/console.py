"""Removes what the consoles of R, Python, MATLAB and Octave print around a matrix."""

import re

SAMPLE_LENGTH = 2000
# knitr prefixes every line of R's output.
KNITR_OUTPUT = re.compile(r"(?:#[#>] .*(?:\n|\Z))++\s*")
KNITR_PREFIX = re.compile(r"(?m)^#[#>] ")
R_MATRIX = re.compile(r"(?m)^ *(?:\[ *1,\] |\[,1\])")
# The column and row indices that R prints: [,1] and [1,].
R_INDICES = re.compile(r"(?m)\[, ?\d+\]|^ *\[ *\d+,\](?= +[-.\d])")
# The lines before the values. With spaces as separators, "P =" would be a header of two states.
PREAMBLE = re.compile(
    r"(?:\s*+(?:"
    r"(?:>{1,3}|In \[\d+\]:) *(?:print\(\w+\)|[A-Za-z_][\w.$@]*)|Out\[\d+\]:"
    r"|\w+ =(?=\s++[\d./]++ +[\d.])"
    r"|# (?:Created by Octave.*|(?:name|type|rows|columns): \w+)"
    # The description that R's markovchain package prints.
    r"|(?:.*\n){0,4}? *The transition matrix +\(by rows\) +is defined as follows:"
    r") *(?=\r?\n))*+"
)
FINAL_PROMPT = re.compile(r"\n>{1,3}\s*\Z")


def strip_console_output(text: str) -> str:
    """Return `text` without prompts, variable names and R's indices. Line numbers are kept."""
    if KNITR_OUTPUT.fullmatch(text):
        text = KNITR_PREFIX.sub("", text)
    if preamble := PREAMBLE.match(text[:SAMPLE_LENGTH]):
        text = "\n" * preamble[0].count("\n") + text[preamble.end() :]
    text = FINAL_PROMPT.sub("\n", text)
    return R_INDICES.sub("", text) if R_MATRIX.search(text, 0, SAMPLE_LENGTH) else text
