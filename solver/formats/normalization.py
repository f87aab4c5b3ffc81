"""Rewrites notation that several formats share in its plain form."""

import re
import unicodedata

FULL_WIDTH_CHARACTER = re.compile(r"[！-～\u3000]")
NUMPY_SCALAR = re.compile(r"np\.(?:(?:float|int|str_)\d*\(([^()]*)\)|(True|False)_)")


def normalize_width(text: str) -> str:
    """Replace full-width characters by ASCII. Unlike NFKC, this keeps the subscript of s₁."""
    return FULL_WIDTH_CHARACTER.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)


def unwrap_numpy_scalars(text: str) -> str:
    """Replace the repr of each NumPy scalar in `text` by the Python literal.

    >>> unwrap_numpy_scalars("(np.float64(0.5), np.True_)")
    '(0.5, True)'
    """
    return NUMPY_SCALAR.sub(lambda match: match[1] or match[2] or "", text)
