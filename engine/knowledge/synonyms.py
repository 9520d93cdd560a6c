"""Other English words for what a query says, from the groups in `synonyms.txt`."""

from collections import defaultdict
from functools import cache
from pathlib import Path

from engine.language.words import stem

LONGEST = 3  # Words in an entry.


def of(words: list[str]) -> list[str]:
    """The words and phrases that share a group with these, and are not among them."""
    stems, groups = tuple(map(stem, words)), _groups()
    said = dict.fromkeys(
        stems[at : at + length] for at in range(len(stems)) for length in range(1, LONGEST + 1)
    )
    found = {key: text for each in said for key, text in groups.get(each, {}).items()}
    return [text for key, text in found.items() if len(key) > 1 or key not in said]


@cache
def _groups() -> dict[tuple[str, ...], dict[tuple[str, ...], str]]:
    """An entry's stems → the entries of its groups, each under its own stems."""
    groups = defaultdict[tuple[str, ...], dict[tuple[str, ...], str]](dict)
    for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            group = {tuple(map(stem, entry.split())): entry for entry in line.split(", ")}
            for key in group:
                groups[key] |= group
    return groups
