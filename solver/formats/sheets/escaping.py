"""Escapes text that a spreadsheet would evaluate (=1+1) or convert (007 to 7, 1/2 to a date).

Such text is prefixed with an apostrophe. Text that cell normalization would change, such as a line
break or a trailing space, follows the apostrophe as a JSON string.
"""

import json
import re
import unicodedata
from contextlib import suppress
from functools import lru_cache

MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
WHOLE_NUMBER = re.compile(r"0|[1-9][0-9]{0,10}")
AUTO_CONVERTED = re.compile(
    rf"[-=+@'#:`＝＋－＠]|[$€£(.]?\d(?!.*, )|(true|false)$|({MONTHS})[a-z]*[-/ .]*\d", re.IGNORECASE
)


@lru_cache(maxsize=4096)
def escape_cell(text: str) -> str:
    """Escape `text` so that a spreadsheet preserves it.

    >>> [escape_cell(name) for name in ("high", "7", "007", "=1+1")]
    ['high', '7', "'007", "'=1+1"]
    """
    if not text.isprintable() or text != unicodedata.normalize("NFC", text).strip():
        return "'" + json.dumps(text)
    return "'" + text if AUTO_CONVERTED.match(text) and not WHOLE_NUMBER.fullmatch(text) else text


def unescape_cell(cell: str) -> str:
    """Invert `escape_cell`. An apostrophe that it would not have added is part of the text."""
    if not cell.startswith("'"):
        return cell
    text = cell[1:]
    if text.startswith('"'):
        with suppress(ValueError):
            text = json.loads(text).encode().decode()  # Rejects unpaired surrogates.
    return text if escape_cell(text) == cell else cell
