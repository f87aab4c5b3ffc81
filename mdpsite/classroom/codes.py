"""Short room codes, designed to be read from a projector and typed on a phone."""

import re
import unicodedata

from django.utils.crypto import get_random_string

CODE_LENGTH = 6
# ALPHABET has one character from each group of homoglyphs; HOMOGLYPH_TABLE maps the others to it.
ALPHABET = "0123456789ACDEFGHJKMNPQRTVWXY"
HOMOGLYPH_TABLE = str.maketrans("OILZSBU", "011258V")


def generate_code() -> str:
    return get_random_string(CODE_LENGTH, ALPHABET)


def normalize_code(raw_code: str) -> str:
    """Convert `raw_code` to upper case, remove separators and replace homoglyphs."""
    uppercase_code = unicodedata.normalize("NFKC", raw_code).upper()
    return re.sub(r"[\W_]", "", uppercase_code).translate(HOMOGLYPH_TABLE)
