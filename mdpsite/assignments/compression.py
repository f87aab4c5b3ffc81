"""The storage format of JSON values. It is binary, because PostgreSQL's text types reject NUL."""

import gzip
from typing import Any

from solver.document.validation import parse_json, serialize_json


def compress_json(value: object) -> bytes:
    return gzip.compress(serialize_json(value), compresslevel=6, mtime=0)


def decompress_json(compressed: bytes | memoryview) -> Any:
    return parse_json(gzip.decompress(compressed))
