"""Django's SECRET_KEY, generated on the first start and stored in the data directory."""

import secrets
import tempfile
from pathlib import Path


def load_or_create_secret_key(data_directory: Path) -> str:
    key_file = data_directory / "secret-key"
    if not key_file.exists():
        # The rename is atomic, so no process reads a partial key. A temporary file is readable by
        # its owner only.
        with tempfile.NamedTemporaryFile("w", dir=data_directory, delete=False) as temporary_file:
            temporary_file.write(secrets.token_urlsafe(48))
        Path(temporary_file.name).replace(key_file)
    return key_file.read_text()
