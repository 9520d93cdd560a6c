"""Outliving a terminal that has closed, for as long as quitting takes."""

import io
import sys
from typing import Any


class _Terminal(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


def drop_failed_writes() -> None:
    """A failed write would end Textual's output thread, and the next frames would wait for it."""
    terminal = io.BufferedWriter(_Terminal(sys.stderr.fileno(), "w", closefd=False))
    stream = io.TextIOWrapper(terminal, sys.stderr.encoding, sys.stderr.errors, line_buffering=True)
    sys.stderr = sys.__stderr__ = stream  # type: ignore[misc]
