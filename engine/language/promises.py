"""Which sentences of our own mail promise something by a date. These are rules for English."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.language import dates, letters
from engine.language.sentences import MAX_READ, sentences

_COMMITS = re.compile(
    r"\b(?:will|shall|(?:am|are|is|'m|'re|'s) going to)\b|'ll\b|\b(?:i|we) (?:promise|guarantee)"
    r"|\b(?:i|we)(?: am| are|'m|'re) (?:\w+ing)\b(?<!looking)(?<!hoping)(?<!waiting)(?<!writing)"
    r"|\b(?:you can|^|please )expect\b|\blet me\b(?! know)|\bgive (?:me|us) until\b"
)
_NO_PROMISE = re.compile(
    r"\b(?:not|never|unable|usually|normally|typically|generally|always|probably"
    r"|may(?! \d)(?<!\d may)|might|hopefully|every|each|automatically)\b|n't\b|\bcannot\b"
)
# What the customer is to do, and what happens by itself or is merely announced.
_NO_DEED = re.compile(
    r"\b(?:you(?: will|'ll) (?:\w+ )?(?:need|have to|want|be (?:asked|charged|billed|required))"
    r"|(?:will|'ll|'re|'m|am|are) (?:then |still |only )?(?:appear|show|take \w*\d|expire|renew|end"
    r"|last|remain|stay|start|begin|run out|clos(?:e|ing)|reopen|be (?:closed|open|away|out|off|on"
    r"|back in the office|valid|charged|billed|unavailable|down|busy|in effect))\b)"
)
_CONDITION = re.compile(r"\b(?:if|unless|provided|as long as|should you|in case)\b")
_LATER_START = re.compile(r"\b(?:once|when|after|as soon as|upon|on receipt)\b")
_CLAUSE_END = re.compile(
    r"[;:] |, (?:but|so|which|as|and|since)\b| (?:but|because|so|although|though|which)\b| [-–—] "
)
_DEADLINE = re.compile(r"\b(?:by|on|before|until|within|in|than|for|inside)(?: the)?(?: next)? $")
_PLAIN_DAY = re.compile(r"day\b|morrow|night|this |next |end of")
# A date that describes something else, as in "the order that you placed on Monday".
_OF_SOMETHING_ELSE = re.compile(
    r"(?:\b(?:last|since|from|of|dated|every|you (?:\w+ ){0,2}\w+ed(?: \w+)?(?: on| for)?"
    r"|(?:you|we|i) (?:sent|made|paid|got|bought|wrote|spoke)(?: \w+)?(?: on)?"
    r"|(?<!be )(?<!it )(?:placed|made|taken|charged|ordered|dated|due)(?: on)?)) (?:the )?$"
)


class Promise(NamedTuple):
    text: str
    due_at: float


def find(text: str, sent_at: float) -> Iterator[Promise]:
    """`text` has no history below it, but may quote lines in order to answer between them."""
    text = re.sub(r"(?m)^[ \t]*>.*", "", text[:MAX_READ])
    for sentence in sentences(letters.parts(text).body or text):
        plain = re.sub(r'["“][^"“”]*["”]', "…", sentence.lower().replace("’", "'"))
        if not plain.endswith("?") and (times := list(_deadlines(plain[:1000], sent_at))):
            yield Promise(sentence, max(min(times), sent_at))


def _deadlines(sentence: str, sent_at: float) -> Iterator[float]:
    start = 0
    for clause in _CLAUSE_END.split(sentence):
        start = sentence.index(clause, start)
        verb = _COMMITS.search(clause)
        if not verb or _NO_PROMISE.search(clause) or _NO_DEED.search(clause):
            continue
        if _CONDITION.search(sentence, 0, start + verb.start()):
            continue
        for each in dates.mentions(clause, sent_at):
            if _is_deadline(clause, each, verb) and not (
                each.is_period and _LATER_START.search(sentence)
            ):
                # A day that was over when the mail was sent is no deadline.
                yield from [at for at in each.readings if at > sent_at - 12 * 3600][:1]


def _is_deadline(clause: str, date: dates.Mention, verb: re.Match[str]) -> bool:
    before, words, after = clause[: date.start], clause[date.start : date.end], clause[date.end :]
    if date.start < verb.start():  # As in "On Monday I will", and unlike "Monday's order will".
        if before.strip() not in ("", "on", "by", "within", "in") or after.startswith("'"):
            return False
    elif _CONDITION.search(before) or _OF_SOMETHING_ELSE.search(before) or after.startswith("'"):
        return False
    if date.is_period:
        is_counted = re.search(
            r"\b(?:within|in|inside|than|by)(?: the)?(?: next| about)? $", before
        )
        return bool(is_counted) and not re.match(r" (?:of|from|after)\b(?! now| today)", after)
    return bool(_DEADLINE.search(before) or _PLAIN_DAY.search(words))
