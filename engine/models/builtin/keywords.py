"""Labelling by the words that a SKILL.md lists for each value."""

import re
from collections.abc import Sequence

from engine.domain.labels import Labels
from engine.language.sentences import MAX_READ
from engine.text import plain
from engine.workspace.models import Skill

_LETTER = r"[^\W\u2e80-\uffff]"  # Chinese and Japanese put no space between words.


def label(skill: Skill, texts: Sequence[str]) -> Labels:
    """Each label's first value with a word in the first text that has any, or else its fallback."""
    said = [plain(text[:MAX_READ]) for text in texts]
    labels = {}
    for name, values in skill.labels.items():
        if isinstance(values, dict):
            found = [v for text in said for v, words in values.items() if _has(text, words)]
            if chosen := found or [value for value, words in values.items() if not words]:
                labels[name] = chosen[0]
    return labels


def _has(text: str, words: Sequence[str]) -> bool:
    """A word must stand whole, unless it ends in `*`."""
    for word in map(plain, words):
        end = "" if word.endswith("*") else f"(?!{_LETTER})"
        stem = re.escape(word.rstrip("*"))
        if stem and re.search(f"(?<!{_LETTER}){stem}{end}", text):
            return True
    return False
