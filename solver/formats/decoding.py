"""Decodes the bytes of an input file to text."""

import re

from solver import limits

ZIP_MAGIC_NUMBER = b"PK\x03\x04"
# Unicode, and the encodings in which Excel saves Western European and Chinese text. A short file
# has too few letters to decide among more.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252", "gb18030")


def decode_text(data: bytes) -> str:
    """Decode `data` in the most likely of ENCODINGS. An invalid byte becomes an escape sequence."""
    import chardet

    # By default only a prefix is examined, and the first non-ASCII name may come after it.
    detection = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS)
    return data.decode(detection["encoding"] or "utf-8", "backslashreplace")


def decode_source_text(data: bytes) -> str:
    """Decode a file that has a grammar, such as DOT, and convert its line breaks to LF.

    Raises:
        TooLargeError: The text exceeds `limits.TEXT_CHARACTERS`.
    """
    text = decode_text(data)
    limits.TEXT_CHARACTERS.check_count(len(text), "The file has {} characters")
    return re.sub(r"\r\n?", "\n", text)
