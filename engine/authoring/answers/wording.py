"""A group's text and title, made only of what several customers were told or asked."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from operator import attrgetter

import numpy as np

from engine.authoring.answers import statements
from engine.authoring.answers.figures import disagree, figures, has_code, names, tokens
from engine.authoring.answers.grouping import (
    ALIKE,
    CUSTOMERS,
    SAMPLE,
    Group,
    mean_question,
    replies_of,
)
from engine.authoring.answers.history import MAX_QUESTION, History, Reply, Statement
from engine.authoring.answers.titles import title
from engine.language.words import telling
from engine.models.search.encoders import Encoder, unit

ALIKE_IN_OTHER_WORDS = 0.48  # For two sentences that share at most a figure.
REWORDED = 0.6  # The likeness from which a second sentence would only repeat the first.
UNSHARED = 0.05  # What a word that only one was told costs a wording. The best word adds 1.
USUAL = 0.75  # The share of a group that must have been told a word for the answer to need it.
SHARED_CLAUSE = 1 / 3  # The share of a clause's words that others must have been told.

# An answer that begins so points back at a question or a sentence that its reader has not seen.
_LEANS_ON_CONTEXT = re.compile(
    r"(?:it|its|they|then|not|otherwise|instead|if so|\w+ it|(?:\w+ )?(?:that|those|these|this))\b"
    r"|[^.,]*\bthem\b",
    re.I,
)
# A rare word of the customer's own may be their story, unless it only names what is to be done.
_VERB = re.compile(r"\b(?:[Yy]ou|[Ww]e)(?:'ll| can| will)? ([a-z]+)")


class Writer:
    def __init__(self, history: History) -> None:
        self._history = history
        self._told = _people_by(history.replies, lambda r: tokens(" ".join(r.statements)))
        self._asked = _people_by(history.replies, lambda r: telling(r.question[:MAX_QUESTION]))
        self._people = len({each.person for each in history.replies})
        self._any_question = mean_question(history)

    def text(self, group: Group) -> str:
        """The best reply's shared sentences. It is empty if none can go to other customers."""
        said = sorted({each for fact in group for each in fact[-SAMPLE:]})
        told = self._told_within(said)
        usable = dict(self._usable(said, told))
        people = len(self._history.people(said))

        def weight(term: object) -> float:
            """A word counts most if all of this group were told it, and nobody else."""
            anywhere = max(told[term], self._told[str(term)])
            return told[term] ** 2 / people / anywhere if told[term] > 1 else -UNSHARED

        def worth(chosen: list[Statement]) -> float:
            text = " ".join(usable[each] for each in chosen)
            leans = bool(_LEANS_ON_CONTEXT.match(text)) + text.endswith("?")
            return sum(map(weight, _terms(text))) - leans

        def whole(reply: int) -> list[Statement]:
            texts = self._history.replies[reply].statements
            return [each for text in texts if (each := Statement(reply, text)) in usable]

        is_wordable = not usable.keys().isdisjoint(group[0])
        replies = dict.fromkeys(each.reply for each in reversed(usable) if is_wordable)
        chosen = max(map(whole, replies), key=worth, default=[])
        usual = {term for term, count in told.items() if count >= max(CUSTOMERS, people * USUAL)}
        for each in sorted(usable, key=lambda each: -worth([each])) if chosen else ():
            terms, have = _terms(usable[each]), _terms(" ".join(usable[s] for s in chosen))
            is_new = bool(terms & usual - have) and len(terms & have) <= len(terms) / 2
            if is_new and not _LEANS_ON_CONTEXT.match(usable[each]) and self._adds(each, chosen):
                chosen.append(each)
        return " ".join(dict.fromkeys(usable[each] for each in chosen))

    def title(self, group: Group, text: str, encoder: Encoder | None) -> str:
        replies = [self._history.replies[at] for at in sorted(replies_of(group))[-SAMPLE:]]
        questions = {each.person: each.question[:MAX_QUESTION] for each in replies}
        private = {word for each in replies for word in telling(each.exchange.customer_name)}

        def rarity(stem: str) -> float:
            return math.log(1 + self._people / (1 + self._asked[stem] + self._told[stem] / 2))

        told = {each.person: " ".join(each.statements) for each in replies}
        used = _people_by(replies, lambda r: telling(f"{questions[r.person]} {told[r.person]}"))

        def is_shared(stem: str) -> bool:
            customers = max(used[stem], self._asked[stem])
            return stem not in private and used[stem] > 1 and customers >= CUSTOMERS

        def fit(by: Encoder, phrases: list[str]) -> list[float]:
            meaning = self._history.space.meaning
            parts = list(questions.values()), [each.text for f in group for each in f[-SAMPLE:]]
            about = unit(np.array([meaning(each).mean(axis=0) for each in parts])).mean(axis=0)
            vectors = by.encode([each.lower() for each in phrases])
            return list(vectors @ (about - self._any_question / 2))

        return title(
            text,
            list(questions.values()),
            list(told.values()),
            is_shared=is_shared,
            rarity=rarity,
            fit=partial(fit, encoder) if encoder else None,
        )

    def _adds(self, statement: Statement, chosen: list[Statement]) -> bool:
        """Whether it neither rewords nor contradicts what is chosen."""
        texts = [each.text for each in chosen]
        repeats = self._history.space.alike([statement.text], texts).max() >= REWORDED
        return not (repeats or any(disagree(statement.text, each) for each in texts))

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
        wholes = defaultdict[int, set[object]](set)
        for each in said:
            wholes[each.reply] |= _terms(each.text)
        in_other_words = ALIKE_IN_OTHER_WORDS if self._history.space.by_meaning else math.inf
        for each, likeness in zip(said, self._history.space.alike(texts, texts), strict=True):
            about, terms = statements.subject(each.text), _terms(each.text)
            alike = (
                other
                for other, how in zip(said, likeness, strict=True)
                if how >= (ALIKE if about & statements.subject(other.text) else in_other_words)
                or _is_spread_over(terms, other.text, wholes[other.reply])
            )
            # One person may write from addresses that nothing else ties together.
            who = attrgetter("called" if has_code(each.text) else "person")
            first = self._history.replies[each.reply]
            agreeing = {who(first): first.person}
            for other in alike:
                reply = self._history.replies[other.reply]
                is_new = len(agreeing) < CUSTOMERS and reply.person not in agreeing.values()
                if is_new and not disagree(each.text, other.text):
                    agreeing.setdefault(who(reply), reply.person)
            if len(agreeing) < CUSTOMERS:
                continue
            asked = set(telling(first.question))
            parts = statements.clauses(each.text)
            kept = [part for part in parts if self._is_shared(part, asked, told)]
            if kept and (kept[0] == parts[0] or not kept[0].startswith(", but")):
                text = each.text if kept == parts else statements.joined(kept)
                text = statements.without_asides(text, lambda stem: told[stem] > 1)
                yield each, statements.without_opener(text)

    def _is_shared(self, clause: str, asked: set[str], told: Counter[object]) -> bool:
        stems = set(telling(clause))
        shared = sum(told[stem] > 1 for stem in stems) + len(figures(clause))
        repeated = stems & asked - set(telling(" ".join(_VERB.findall(clause))))
        echoes = (stem for stem in repeated if self._told[stem] + self._asked[stem] < 3)
        return (
            shared >= max(1, SHARED_CLAUSE * len(stems))
            and all(self._told[name] >= CUSTOMERS for name in names(clause))
            # A bare number may be a code. A price or a period that two were told is a policy.
            and all(told[f] >= (CUSTOMERS if f.kind == "number" else 2) for f in figures(clause))
            and not any(echoes)
        )


def _is_spread_over(terms: frozenset[object], sentence: str, its_reply: set[object]) -> bool:
    """Whether a reply says in this sentence and others what one sentence with these terms does."""
    return len(terms & _terms(sentence)) > 1 and len(terms & its_reply) >= len(terms) / 2


@lru_cache(4096)
def _terms(text: str) -> frozenset[object]:
    return frozenset([*telling(text), *figures(text)])


def _people_by(replies: list[Reply], terms: Callable[[Reply], Iterable[str]]) -> Counter[str]:
    """How many customers each term occurs with."""
    found = defaultdict[str, set[str]](set)
    for each in replies:
        found[each.person].update(terms(each))
    return Counter(term for terms in found.values() for term in terms)
