"""A text's sentences."""

import re

MAX_READ = 20_000  # Characters of a message that the rules look at.

_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n\s*\n|\n(?=\s*(?:[-*•]|\d+[.)])\s)")


def sentences(text: str) -> list[str]:
    """Each on one line. A list's item counts as a sentence, and a wrapped line does not."""
    return [line for part in _END.split(text[:MAX_READ]) if (line := " ".join(part.split()))]


def locate(sentence: str, text: str, start: int = 0) -> re.Match[str] | None:
    """Where a sentence stands in a text, however its lines are wrapped there."""
    return re.compile(r"\s+".join(map(re.escape, sentence.split()))).search(text, start)
