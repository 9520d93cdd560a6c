"""Whether a text already says what a reply does, or says otherwise."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from heapq import nlargest
from itertools import chain, pairwise
from typing import NamedTuple

from engine.authoring.answers.figures import (
    Figure,
    disagree,
    figures,
    names,
    other_figures,
    other_names,
)
from engine.authoring.answers.grouping import CUSTOMERS
from engine.authoring.answers.history import History, Statement
from engine.authoring.answers.statements import subject, without_asides, without_opener, worded_in
from engine.language.sentences import sentences
from engine.language.words import stem, telling, words
from engine.models.search.encoders import Vectors

SAME_MEANING = 0.68  # The similarity from which two sentences say the same,
SAME_SUBJECT = 0.5  # and from which they may be about the same.
MAX_COMPARED = 60  # With one sentence: those that share most words. The newest join them.
KNOWN_WORDS = 0.6  # The share of a contradicting sentence's words that the answer must have.


class Contradiction(NamedTuple):
    old: str  # A sentence of the answer.
    new: str  # What it would become.
    evidence: list[Statement]


class Comparer:
    """`meanings` has a vector for each sentence that is compared, if there is a search model."""

    def __init__(self, history: History, meanings: Mapping[str, Vectors] | None) -> None:
        self._history, self._meanings = history, meanings
        self._by_stem = defaultdict[str, list[Statement]](list)
        for each in history.statements:
            for word in subject(each.text):
                self._by_stem[word].append(each)

    def says(self, text: str, sentence: str) -> bool:
        near = nearest(text, sentence)
        if not near or disagree(near[0], sentence) or other_names(near[0], sentence):
            return False
        if not figures(sentence).keys() <= figures(text).keys():
            return False
        needed = SAME_SUBJECT if figures(sentence) else SAME_MEANING
        is_reworded = any(self._similarity(each, sentence, 0) >= needed for each in near)
        return is_reworded or worded_in(" ".join(near), sentence)

    def about(self, text: str, after: int = -1) -> list[Statement]:
        """The statements that may be on the subject of this text, in the replies after that one."""
        found = set[Statement]()
        for sentence in sentences(text):
            stems = subject(sentence)
            lists = (self._by_stem.get(word, []) for word in stems)
            shared = Counter(chain.from_iterable(s[bisect_left(s, (after + 1,)) :] for s in lists))
            least = 1 if figures(sentence) or len(stems) < 3 else 2
            near = [each for each, count in shared.items() if count >= least]
            closest = nlargest(MAX_COMPARED, near, key=lambda each: (shared[each], each))
            closest += nlargest(MAX_COMPARED // 3, near)
            found |= {e for e in closest if self._similarity(sentence, e.text, 1) >= SAME_SUBJECT}
        return sorted(found)

    def contradictions(
        self, text: str, about: list[Statement], agreeing: list[Statement]
    ) -> Iterator[Contradiction]:
        """For each sentence, the replies that say otherwise and that no later reply overrules."""
        known = set(telling(" ".join([text, *{each.text for each in agreeing}])))
        for old in sentences(text):
            repeated = (each.reply for each in agreeing if _repeats(old, each.text))
            last = max(repeated, default=-1)
            against = [
                each for each in about if each.reply > last and self._denies(old, each, text, known)
            ]
            if against:
                newest = against[-1].text
                evidence = [each for each in against if not disagree(each.text, newest)]
                new = _corrected(old, newest, known)
                if len(self._history.people(evidence)) >= CUSTOMERS or _codes(new) <= _codes(old):
                    yield Contradiction(old, new, evidence)

    def _denies(self, old: str, statement: Statement, text: str, known: set[str]) -> bool:
        new, question = statement.text, self._history.replies[statement.reply].question
        if not disagree(old, new) or new.lower().startswith("your ") or self.says(text, new):
            return False
        stems, similarity = subject(new), self._similarity(old, new, SAME_SUBJECT)
        needed = KNOWN_WORDS / 2 if similarity >= SAME_MEANING else KNOWN_WORDS
        if similarity < SAME_SUBJECT or len(stems & known) < max(2, needed * len(stems)):
            return False
        # What the customer brought up makes it their case, or another one: express delivery.
        theirs = (stems - known) & set(telling(question))
        own_figures = figures(new).keys() - figures(old).keys()
        if names(new) - known or own_figures & figures(question).keys():
            return False
        if not other_figures(old, new):
            return not theirs
        narrowing = (
            (first in theirs and second in stems) or (first in ("for", "to") and second in theirs)
            for first, second in pairwise(map(stem, words(new)))
        )
        return not any(narrowing)

    def _similarity(self, one: str, other: str, on_keywords: float) -> float:
        if self._meanings is None:
            return on_keywords
        return float(self._meanings[one].astype("f4") @ self._meanings[other].astype("f4"))


def nearest(text: str, sentence: str) -> list[str]:
    """The two sentences of a text that share most with this one, if they share anything."""
    terms = {*subject(sentence), *figures(sentence)}
    shared = {each: len(terms & {*subject(each), *figures(each)}) for each in sentences(text)}
    return sorted(filter(shared.get, shared), key=lambda each: -shared[each])[:2]


def _repeats(old: str, new: str) -> bool:
    if figures(old):
        return not figures(old).keys().isdisjoint(figures(new)) and not disagree(old, new)
    return len(subject(old) & subject(new)) >= 2 and not disagree(old, new)


def _codes(text: str) -> set[Figure]:
    """A long bare number may be one customer's own, or a phone number that only they were given."""
    return {each for each, said in figures(text).items() if each.kind == "number" and said[2:]}


def _corrected(old: str, new: str, known: set[str]) -> str:
    """Where only figures differ, nothing else of the one customer's reply is taken."""
    pairs = other_figures(old, new)
    swaps = dict(pairs)
    if not pairs or not len(pairs) == len(swaps) == len(set(swaps.values())):
        return without_opener(without_asides(new, known.__contains__))
    figure = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, swaps))})(?![\w]|[.,]\d)")
    return figure.sub(lambda found: swaps[found[0]], old)
