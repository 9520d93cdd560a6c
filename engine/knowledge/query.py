"""Any text as a query: its parts, and each part as an expression for the full-text index."""

import re
from typing import NamedTuple

from engine.language import letters
from engine.language.words import COMMON, words

MAX_QUERY_CHARS = 20_000
MAX_TERMS = 128
MAX_SENTENCES = 16  # These many are searched for by themselves, the questions first.

_ASKS = re.compile(
    r"[?？¿]|\balso\b|^(?:second(?:ly)?|separately|one more thing|another thing|how|where|why)\b"
    r"|\b(?:please|(?:can|could|would) you|(?:like|want|need) to know|wonder(?:ing|ed)?)\b",
    re.I,
)


class Part(NamedTuple):
    text: str
    asks: bool = False  # It is one sentence, which asks for something.


def parts(query: str) -> list[Part]:
    """The whole text without its greeting and signature, and then each sentence if it has several.

    A question is easily drowned by the story around it, so each sentence gets its own chance.
    """
    query = query[:MAX_QUERY_CHARS]
    said = [
        Part(each, bool(_ASKS.search(each))) for each in dict.fromkeys(letters.substance(query))
    ]
    if len(said) == 1:
        return said
    kept = sorted(said, key=lambda each: not each.asks)[:MAX_SENTENCES]
    whole = Part(" ".join(each.text for each in said) or query)
    return [whole, *(each for each in said if each in kept)]


def expression(text: str) -> str:
    """Any text as an FTS5 query for its telling words. It is empty if the text has no word."""
    said = words(text[:MAX_QUERY_CHARS])
    terms = list(dict.fromkeys(word for word in said if word not in COMMON))
    if len(terms) > MAX_TERMS:  # People ask at the start or at the end.
        terms[MAX_TERMS // 2 : -MAX_TERMS // 2] = []
    if said and not terms:
        terms = [" ".join(said[:MAX_TERMS])]
    return " OR ".join(f'"{term}"' for term in terms)
