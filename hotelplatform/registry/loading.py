"""Keeps the garbage collector away from a model's libraries, which make half a million objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """Never search what is made in this block. Searching it would add a tenth to the start."""
    gc.disable()
    try:
        yield
        gc.freeze()
    finally:
        gc.enable()
