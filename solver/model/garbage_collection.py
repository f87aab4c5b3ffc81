"""Pauses Python's cyclic garbage collector while a document or its graph is built.

A large one has millions of live objects, so each collection is slow and frees nothing.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def pause_garbage_collection() -> Iterator[None]:
    """Disable the collector. Only the call that disabled it enables it, so calls may overlap."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
