"""A group's text and title, made only of what several customers were told or asked."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from engine.authoring.answers import statements
from engine.authoring.answers.figures import disagree, figures, names, tokens
from engine.authoring.answers.grouping import CUSTOMERS, SAMPLE, Group, replies_of
from engine.authoring.answers.history import MAX_QUESTION, History, Reply, Statement
from engine.authoring.answers.titles import title
from engine.language.words import telling

ALIKE = 0.36  # The likeness from which another customer counts as told the same.
ALIKE_IN_OTHER_WORDS = 0.48  # For two sentences that share at most a figure.
SHARED_CLAUSE = 1 / 3  # The share of a clause's words that others must have been told.

_LEANS_ON_CONTEXT = re.compile(r"(?:it|its|they|that|those|these|this|then|not|failing)\b", re.I)


class Writer:
    def __init__(self, history: History) -> None:
        self._history = history
        self._told = _people_by(history.replies, lambda r: tokens(" ".join(r.statements)))
        self._asked = _people_by(history.replies, lambda r: telling(r.question[:MAX_QUESTION]))
        self._people = len({each.person for each in history.replies})

    def text(self, group: Group) -> str:
        """The best reply's shared sentences. It is empty if none can go to other customers."""
        said = sorted({each for fact in group for each in fact[-SAMPLE:]})
        told = self._told_within(said)
        usable = dict(self._usable(said, told))
        people = len(self._history.people(said))

        def worth(chosen: list[Statement]) -> float:
            text = " ".join(usable[each] for each in chosen)
            counts = [told[term] for term in _terms(text)]
            leans = bool(_LEANS_ON_CONTEXT.match(text)) + text.endswith("?")
            return sum(count / people if count > 1 else -0.25 for count in counts) - leans

        def whole(reply: int) -> list[Statement]:
            texts = self._history.replies[reply].statements
            return [each for text in texts if (each := Statement(reply, text)) in usable]

        leading = [each.reply for each in reversed(group[0]) if each in usable]
        chosen = max(map(whole, leading), key=worth, default=[])
        for fact in group[1:]:
            others = [[each] for each in fact if each in usable]
            is_usual = len(replies_of([fact])) > len(replies_of(group)) / 2
            if chosen and others and is_usual and set(chosen).isdisjoint(fact):
                chosen += max(others, key=worth)
        return " ".join(dict.fromkeys(usable[each] for each in chosen))

    def title(self, group: Group, text: str) -> str:
        replies = [self._history.replies[at] for at in sorted(replies_of(group))[-SAMPLE:]]
        questions = {each.person: each.question[:MAX_QUESTION] for each in replies}
        private = {word for each in replies for word in telling(each.exchange.customer_name)}

        def rarity(stem: str) -> float:
            return math.log(1 + self._people / (1 + self._asked[stem] + self._told[stem] / 2))

        told = {each.person: " ".join(each.statements) for each in replies}
        return title(text, list(questions.values()), list(told.values()), private, rarity)

    def _told_within(self, said: list[Statement]) -> Counter[object]:
        terms = defaultdict[str, set[object]](set)
        for each in said:
            terms[self._history.replies[each.reply].person] |= _terms(each.text)
        return Counter(term for found in terms.values() for term in found)

    def _usable(
        self, said: list[Statement], told: Counter[object]
    ) -> Iterator[tuple[Statement, str]]:
        """The statements that several were told, each without what only its own customer was."""
        texts = [each.text for each in said]
        in_other_words = ALIKE_IN_OTHER_WORDS if self._history.space.by_meaning else math.inf
        for each, likeness in zip(said, self._history.space.alike(texts, texts), strict=True):
            about = statements.subject(each.text)
            alike = (
                other
                for other, how in zip(said, likeness, strict=True)
                if how >= (ALIKE if about & statements.subject(other.text) else in_other_words)
            )
            agreeing = {self._history.replies[each.reply].person}
            for other in alike:
                if len(agreeing) < CUSTOMERS and not disagree(each.text, other.text):
                    agreeing.add(self._history.replies[other.reply].person)
            if len(agreeing) < CUSTOMERS:
                continue
            asked = set(telling(self._history.replies[each.reply].question))
            parts = statements.clauses(each.text)
            kept = [part for part in parts if self._is_shared(part, asked, told)]
            if kept and (kept[0] == parts[0] or not kept[0].startswith(", but")):
                text = each.text if kept == parts else statements.joined(kept)
                yield each, statements.without_opener(text)

    def _is_shared(self, clause: str, asked: set[str], told: Counter[object]) -> bool:
        stems = set(telling(clause))
        shared = sum(told[stem] > 1 for stem in stems) + len(figures(clause))
        echoes = (stem for stem in stems & asked if self._told[stem] + self._asked[stem] < 3)
        return (
            shared >= max(1, SHARED_CLAUSE * len(stems))
            and all(self._told[name] >= CUSTOMERS for name in names(clause))
            # A bare number may be a code. A price or a period that two were told is a policy.
            and all(told[f] >= (CUSTOMERS if f.kind == "number" else 2) for f in figures(clause))
            and not any(echoes)
        )


@lru_cache(4096)
def _terms(text: str) -> frozenset[object]:
    return frozenset([*telling(text), *figures(text)])


def _people_by(replies: list[Reply], terms: Callable[[Reply], Iterable[str]]) -> Counter[str]:
    """How many customers each term occurs with."""
    found = defaultdict[str, set[str]](set)
    for each in replies:
        found[each.person].update(terms(each))
    return Counter(term for terms in found.values() for term in terms)
