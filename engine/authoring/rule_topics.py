"""Naming the topic of a rule's evidence, in words that are no customer's own."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import TYPE_CHECKING

from engine.agents.topics import FITS, closeness
from engine.domain.ticket import Ticket
from engine.language.courtesy import POLITE
from engine.language.letters import VAGUE, question
from engine.language.words import stem, telling, words

if TYPE_CHECKING:
    from engine.models.search.encoders import Encoder

COMPARED = 20  # Tickets of the evidence, and as many others.
MIN_OTHERS = 2  # With fewer, nothing shows that the evidence is special.
COVERED = 0.8  # The share of the evidence that a subject must fit,
STRAY = 0.3  # and the share of the other tickets that the topic may.
CENTRAL = 0.4  # A subject's mean similarity to the evidence.
MIN_CUSTOMERS = 3  # Who have used a word that the workspace's own files lack.
MAX_SUBJECTS = 3
MAX_CANDIDATES = 30

_SAYS_LITTLE = frozenset(
    telling(
        "ago check come days going last like make month never new next number order ordered put"
        " right said say see seems send since take tell think three today told tried two use want"
        " went work yesterday"
    )
)


def name(
    evidence: Sequence[Ticket],
    others: Sequence[Ticket],
    vocabulary: set[str],
    load: Callable[[], Encoder | None],
) -> str:
    """It is empty unless some word fits these tickets and few others.

    `vocabulary` holds the stems of the workspace's own files.
    """
    evidence, others = _spread(evidence), _spread(others)
    if len(others) < MIN_OTHERS or not (candidates := _candidates(evidence, vocabulary)):
        return ""
    encoder = load()
    ours = closeness(encoder, candidates, [_asked(each) for each in evidence])
    mean = {each: fmean(row[each] for row in ours) for each in candidates}
    fit = [each for each in candidates if fmean(row[each] >= FITS for row in ours) >= COVERED]
    if encoder:
        fit = sorted((each for each in fit if mean[each] >= CENTRAL), key=lambda each: -mean[each])
    elif len(evidence) < MIN_CUSTOMERS:  # Any two tickets may share a word in passing.
        titled = {each for ticket in evidence for each in telling(ticket.subject)}
        fit = [each for each in fit if stem(each) in titled]
    theirs = closeness(encoder, fit, [_asked(each) for each in others]) if fit else []
    chosen: list[str] = []
    for subject in fit:
        if fmean(any(row[each] >= FITS for each in (*chosen, subject)) for row in theirs) <= STRAY:
            chosen.append(subject)
    return ", ".join(chosen[:MAX_SUBJECTS])


def _candidates(tickets: Sequence[Ticket], vocabulary: set[str]) -> list[str]:
    """Ordinary words, the most used first. One that is written like a name is none."""
    users: dict[str, set[str]] = {}
    forms: dict[str, str] = {}
    uses, names = Counter[str](), set[str]()
    for ticket in tickets:
        names.update(words(f"{ticket.sender_name} {ticket.sender}"))
        text = re.sub(r"\S+", lambda w: "" if re.search(r"[\d@/]", w[0]) else w[0], _asked(ticket))
        body = text.rpartition("\n")[2]  # A subject line may capitalise every word.
        names.update(words(" ".join(re.findall(r"(?<=[\w,] )[^\W\da-z]\w+", body, re.A))))
        for word in dict.fromkeys(words(text)):
            if word not in POLITE and word not in VAGUE and stem(word) not in _SAYS_LITTLE:
                forms.setdefault(stem(word), word)
                users.setdefault(stem(word), set()).add(ticket.requester)
                uses[stem(word)] += 1 + (stem(word) in telling(ticket.subject))
    shared = (k for k, _ in uses.most_common() if k in vocabulary or len(users[k]) >= MIN_CUSTOMERS)
    return [forms[each] for each in shared if forms[each] not in names][:MAX_CANDIDATES]


def _asked(ticket: Ticket) -> str:
    return question(ticket.subject, ticket.body)


def _spread(tickets: Sequence[Ticket]) -> Sequence[Ticket]:
    return tickets[:: 1 + len(tickets) // (COMPARED + 1)]
