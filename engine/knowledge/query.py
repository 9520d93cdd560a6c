"""Any text as a query for the full-text index."""

import unicodedata

from engine.knowledge import synonyms
from engine.language.words import UNSPACED, pairs
from engine.text import fold

MAX_QUERY_CHARS = 20_000
MAX_TERMS = 128

_COMMON = """
a about after again all already also am an and any anyone anything are aren as at be because been
before being both but by can cannot could couldn d dear did didn do does doesn doing don each for
from further had hadn has hasn have haven having he hello her here hers hey hi him his how i if in
into is isn it its just kind kindly let ll m me more most much my myself no nor not now of on once
only or other our ours own please re really regards s same she should shouldn sincerely so some
someone something still such t than thank thanks that the their theirs them then there these they
this those through to too until us ve very was wasn we were weren what when where which while who
whom why will with won would wouldn yet you your yours
"""
COMMON = frozenset(_COMMON.split())


def expression(query: str) -> str:
    """Any text as an FTS5 query for its telling words and their synonyms. Empty with no word."""
    text = fold(query[:MAX_QUERY_CHARS])
    text = UNSPACED.sub(lambda run: f" {' '.join(pairs(run[0]) or run[0])} ", text)
    marks = {ord(each): " " for each in set(text) if unicodedata.category(each)[0] not in "LNM"}
    words = [word for word in text.translate(marks).split() if any(map(str.isalnum, word))]
    terms = list(dict.fromkeys(word for word in words if word not in COMMON))
    if len(terms) > MAX_TERMS:  # People ask at the start or at the end.
        terms[MAX_TERMS // 2 : -MAX_TERMS // 2] = []
    if words and not terms:
        terms = [" ".join(words[:MAX_TERMS])]
    if others := synonyms.of(words)[:MAX_TERMS]:
        terms = [*terms, *terms, *others]  # BM25 adds up, so the query's own words count double.
    return " OR ".join(f'"{term}"' for term in terms)
