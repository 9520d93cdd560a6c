"""A title for an answer: a phrase in the words of its own text, or of several customers."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from heapq import nlargest

from engine.authoring.answers.figures import figures
from engine.language.words import COMMON, stem, telling

MAX_WORDS = 4  # Of a phrase.
MAX_CHARS = 60
SHORTLIST = 12  # The phrases that are also judged by their meaning.
BY_WORDS = 0.14  # What the best choice of words adds to a similarity.
ASKED = 0.78  # How much the questions count in choosing words, against the replies.
NEEDED = 0.19  # A word that a smaller share of them has makes a phrase worse.
# What a second phrase must add to a title of one word: in similarity, or else as a share of worth.
SECOND_MEANS, SECOND_SAYS = 0.04, 0.35

_PLAIN = """
able afraid ago always anywhere away back come comes could else even ever every everything get gets
getting give go goes going got keep know like long look made make many may might must need needs
next normally off often one ones out over per possible put right see seem send sorry sure take
takes tell thing things think tried try trying under up use used using usually want wanted way well
went within without work works yes
choose click soon start starts today
ask appears beside last lasts least mean means mostly offer provide reply stay stays
"""
_WEAK = COMMON | frozenset(_PLAIN.split())
_JOINING = frozenset({"of", "to", "for", "a", "the", "my", "in", "on", "up", "by", "not"})


def title(
    text: str,
    questions: list[str],
    wordings: Collection[str] = (),
    *,
    is_shared: Callable[[str], bool] = lambda _: False,
    rarity: Callable[[str], float] = lambda _: 1,
    fit: Callable[[list[str]], Sequence[float]] | None = None,
) -> str:
    """`questions` and `wordings` have one for each customer.

    A stem that the text lacks is used only if it `is_shared`. `fit` says how near in meaning each
    phrase is to the answer.
    """
    used = Counter(
        each for question in questions for each in {p.lower() for p in _phrases(question)}
    )
    own = set(telling(text))
    theirs = (each for one in (*wordings, *questions) for each in _phrases(one))
    spellings: dict[str, str] = {}
    for each in (*_phrases(text), *theirs):
        stems = set(telling(each))
        if stems & own and all(map(is_shared, stems - own)):
            spellings.setdefault(each.lower(), each)
    phrases = list(spellings.values())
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
    best, *_ = shortlist = sorted(phrases, key=worth, reverse=True)[:SHORTLIST]
    if fit:
        scale = BY_WORDS / max(1, worth(best))
        scores = [a + scale * worth(b) for a, b in zip(fit(shortlist), shortlist, strict=True)]
        best = shortlist[scores.index(max(scores))]
    adding = {each: worth(each, telling(best)) for each in _phrases(text) if " " not in best}
    seconds = [
        each for each in nlargest(SHORTLIST // 2, adding, adding.__getitem__) if adding[each] > 0
    ]
    both = [f"{best}, {each.lower() if text.startswith(each) else each}" for each in seconds]
    if both and fit:
        alone, *scores = fit([best, *both])
        best = both[scores.index(max(scores))] if max(scores) > alone + SECOND_MEANS else best
    elif both and adding[seconds[0]] > SECOND_SAYS * worth(best):
        best = both[0]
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
                is_whole = last not in _WEAK or (last == "up" and end == start + 2)
                if is_whole and not _is_cut_off(found[start:end], found[end:]):
                    yield " ".join(found[start:end])


def _is_cut_off(phrase: list[str], rest: list[str]) -> bool:
    """ "Link in the confirmation" is, if "email" follows."""
    goes_on = bool(rest) and (rest[0].lower() not in _WEAK or rest[0] == "up")
    return goes_on and any(each.lower() in _JOINING for each in phrase[:-1])
