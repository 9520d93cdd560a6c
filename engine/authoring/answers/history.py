"""Past replies, cut into statements, with the vectors by which they are compared."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.authoring.answers import customers, own_words, statements
from engine.authoring.answers.figures import figures
from engine.domain.exchange import Exchange
from engine.language import letters
from engine.models.search.encoders import Vectors, column_of, unit, weighted_terms

WORD_DIMENSIONS = 1_024
# A word that no other text has would count most by its rarity, and would hide a rewording.
UNSHARED_WEIGHT = 0.4
FIGURE_WEIGHT = 1.3  # Against one word.
MAX_QUESTION = 600  # Characters of a question that are compared.


class Reply(NamedTuple):
    exchange: Exchange
    person: str
    called: str  # Their first name or, if that is not known, the same as `person`.
    question: str
    statements: list[str]


class Statement(NamedTuple):
    reply: int  # Its place among the replies, of which the oldest comes first.
    text: str


def read(exchanges: Iterable[Exchange], template: Collection[str]) -> list[Reply]:
    """The replies that state anything, oldest first."""
    found, in_order = [], sorted(exchanges, key=lambda each: (each.at, each.ticket_id))
    for each, person in zip(in_order, customers.people(in_order), strict=True):
        greeting, body, _ = own_words.parts(each.reply)
        names = customers.names_of(each, greeting)
        if said := statements.of_reply(each, body, names, template):
            question = letters.question(each.subject, each.question)
            found.append(Reply(each, person, next(iter(names.given), person), question, said))
    return found


class Space:
    """Texts as vectors: by their words, and by their meaning if there is a search model."""

    def __init__(self, texts: Iterable[str], meanings: Mapping[str, Vectors] | None) -> None:
        self._rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        self._meanings, self.by_meaning = meanings, meanings is not None
        counts = Counter(term for text in self._rows for term in _terms(text))
        self._words = np.zeros((len(self._rows), WORD_DIMENSIONS), np.int8)
        for text, row in self._rows.items():
            vector, unshared = np.zeros(WORD_DIMENSIONS, np.float32), 1e-9
            for term, weight in _terms(text).items():
                weight *= math.log(1 + len(self._rows) / counts[term])
                if counts[term] == 1:
                    unshared += (UNSHARED_WEIGHT * weight) ** 2
                else:
                    column, sign = column_of(term, WORD_DIMENSIONS)
                    vector[column] += weight * sign
            self._words[row] = np.rint(127 * vector / math.sqrt(vector @ vector + unshared))

    def words(self, texts: Sequence[str]) -> Vectors:
        return np.asarray(self._words[[self._rows[t] for t in texts]] / np.float32(127), np.float32)

    def meaning(self, texts: Sequence[str]) -> Vectors:
        """With no model, the words stand for it."""
        if self._meanings is None:
            return self.words(texts)
        return np.array([self._meanings[text] for text in texts], np.float32)

    def alike(self, these: Sequence[str], those: Sequence[str]) -> Vectors:
        """How nearly each of these sentences says what each of those does, from 0 to 1."""
        words = self.words(these) @ self.words(those).T
        if not self.by_meaning:
            return np.asarray(np.sqrt(np.maximum(words, 0)))  # This puts both on one scale.
        return np.asarray(0.75 * self.meaning(these) @ self.meaning(those).T + 0.35 * words)


class History:
    def __init__(self, replies: list[Reply], space: Space) -> None:
        self.replies, self.space = replies, space
        self.statements = [Statement(at, t) for at, r in enumerate(replies) for t in r.statements]

    @cached_property
    def wholes(self) -> Vectors:
        """The meaning of each reply, in half precision."""
        sums = (self.space.meaning(each.statements).sum(axis=0) for each in self.replies)
        return np.array([unit(each[None])[0] for each in sums], np.float16)

    def people(self, found: Iterable[Statement]) -> set[str]:
        return {self.replies[each.reply].person for each in found}

    def questions(self, found: Iterable[Statement]) -> list[str]:
        return [self.replies[each.reply].question[:MAX_QUESTION] for each in found]


def texts_by_ticket(replies: Iterable[Reply]) -> dict[str, list[str]]:
    """All that needs a vector."""
    found = defaultdict[str, list[str]](list)
    for each in replies:
        found[each.exchange.ticket_id] += [each.question[:MAX_QUESTION], *each.statements]
    return found


def _terms(text: str) -> dict[str, float]:
    return weighted_terms(text) | dict.fromkeys(map(str, figures(text)), FIGURE_WEIGHT)
