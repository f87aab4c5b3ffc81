"""The seeds of a randomised test. `ORACLE_MODELS=5000 ./test` gives every such test that many."""

import os


def list_seeds(default_count):
    return range(int(os.environ.get("ORACLE_MODELS", default_count)))
