"""The one place that tunes Python's garbage collector."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def large_import() -> Iterator[None]:
    """Use this around the import of a large library, such as litellm.

    A full collection holds up every thread, for 70 ms and more once such a library is loaded. Its
    objects live as long as the process does, so no collection needs to look at them.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
