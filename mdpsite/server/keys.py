"""Cryptographically random ids and keys."""

import hashlib
import hmac
import re
from typing import Protocol

from django.utils.crypto import get_random_string

# 22 alphanumeric characters give 131 bits. Without punctuation, chat clients do not truncate links.
TOKEN_LENGTH = 22
CLIENT_KEY_PATTERN = re.compile(rf"^[A-Za-z0-9]{{{TOKEN_LENGTH},64}}$")


class KeyedRow(Protocol):
    """A database row that the holder of one key may change."""

    key_digest: str

    def save(self, *, update_fields: list[str]) -> None: ...


def generate_token() -> str:
    return get_random_string(TOKEN_LENGTH)


def hash_key(key: str) -> str:
    """A random key needs no salt or slow hash. No secret is used, so backups are self-contained."""
    return hashlib.sha256(key.encode()).hexdigest()


def verify_key(key: str, digest: str) -> bool:
    return hmac.compare_digest(hash_key(key), digest)


def issue_key(row: KeyedRow, new_key: str | None = None) -> str:
    """Set `new_key` or a generated key on `row`, and revoke the old one without verifying it."""
    key = new_key or generate_token()
    row.key_digest = hash_key(key)
    row.save(update_fields=["key_digest"])
    return key
