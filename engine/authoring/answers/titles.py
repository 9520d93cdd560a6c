"""A title for an answer: a phrase of its own text, or one that several customers used."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator

from engine.authoring.answers.figures import figures
from engine.language.words import COMMON, stem, telling

MAX_WORDS = 4  # Of a phrase.
MAX_CHARS = 60
SHARED_BY = 3  # Customers who must have used a phrase that the text lacks.
ASKED = 0.78  # How much the questions count in choosing words, against the replies.
NEEDED = 0.19  # A word that a smaller share of them has makes a phrase worse.
SECOND_PHRASE = 0.45  # How much a second phrase must add to a first of several words.

_PLAIN = """
able afraid ago always anywhere away back come comes could else even ever every everything get gets
getting give go goes going got keep know like long look made make many may might must need needs
next normally off often one ones out over per possible put right see seem send sorry sure take
takes tell thing things think tried try trying under up use used using usually want wanted way well
went within without work works yes
ask appears beside last lasts least mean means mostly offer provide reply stay stays
"""
_WEAK = COMMON | frozenset(_PLAIN.split())
_JOINING = frozenset({"of", "to", "for", "a", "the", "my", "in", "on", "up", "by", "not"})


def title(
    text: str,
    questions: list[str],
    wordings: Collection[str] = (),
    private: Collection[str] = (),
    rarity: Callable[[str], float] = lambda _: 1,
) -> str:
    """`questions` and `wordings` have one for each customer. `private` has their names' stems."""
    used = Counter(
        each for question in questions for each in {p.lower() for p in _phrases(question)}
    )
    shared = [each for each, count in used.items() if count >= SHARED_BY]
    phrases = [
        *_phrases(text),
        *(each for each in shared if set(private).isdisjoint(telling(each))),
    ]
    shares = defaultdict[str, float](float)
    for texts, weight in ((questions, ASKED), (wordings or [text], 1 - ASKED)):
        for each in (each for one in texts for each in set(telling(one))):
            shares[each] += weight / len(texts)

    def worth(phrase: str, besides: Collection[str] = ()) -> float:
        stems = {stem(word) for word in phrase.lower().split() if word not in _WEAK}
        if not stems.isdisjoint(besides):
            return 0
        natural = 1 + used[phrase.lower()] / len(questions) * (" " in phrase)
        return natural * sum((shares[s] - NEEDED) * rarity(s) for s in stems) - len(phrase) / 1e3

    if not phrases:
        return text[:MAX_CHARS].strip()
    best = max(phrases, key=worth)
    second = max(phrases, key=lambda each: worth(each, telling(best)))
    if worth(second, telling(best)) > SECOND_PHRASE * max(0, worth(best)) * (" " in best):
        best += ", " + (second.lower() if text.startswith(second) else second)
    return (best[0].upper() + best[1:])[:MAX_CHARS]


def _phrases(text: str) -> Iterator[str]:
    """Runs of words that begin and end with a telling one, and that hold no figure."""
    for figure in figures(text).values():
        text = text.replace(figure, ",")
    for run in re.split(r"\S*[\d@/]\S*|['’]\w*|[^\w -]| - ", text):
        found = run.split()
        for start, first in enumerate(found):
            for end in range(start + 1, min(start + MAX_WORDS, len(found)) + 1):
                last = found[end - 1].lower()
                if first.lower() in _WEAK or (last in _WEAK and last not in _JOINING):
                    break
                if last not in _WEAK or (last == "up" and end == start + 2):
                    yield " ".join(found[start:end])
