"""Which sentences of our own mail promise something by a date. These are rules for English."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.language import dates, letters
from engine.language.sentences import MAX_READ, sentences

_WILL = r"(?:'ll| ?\bwill| shall|(?: am| are| is|'m|'re|'s) going to)"
_US = r"(?:i|we|someone|somebody|(?:our|my|the) (?:\w+ )?(?:team|colleague|\w+(?:er|ian))(?: \w+)?)"
_COMMITS = re.compile(
    rf"(?:\b{_US}(?: (?:from|in) (?:\w+ )?\w+)?|^|\b(?:and|but)){_WILL}\b"
    # With any other subject, it must be something that we do for them.
    rf"|{_WILL} (?:\w+ly |then |also )?(?:be (?:\w+ed|sent|paid|made|done|with you|in touch|back"
    r"|ready|live|on its way)|ship|go out|leave|arrive|reach|follow|call|phone|contact|email"
    r"|hear|receive|get|have)\b"
    r"|\b(?:i|we) (?:promise|guarantee|(?:aim|plan|intend|expect) to|should have)\b"
    r"|\b(?:i|we)(?: am| are|'m|'re) (?:(?:re)?send|ship|post|dispatch|refund|issu|deliver)p?ing\b"
    r"|(?:^|you can |please )expect\b|\blet me\b(?! know)|\bgive (?:me|us) (?=until)"
    r"|\b(?:ships|goes out|to follow)\b"
)
_NO_PROMISE = re.compile(
    r"\b(?:not|never|unable|cannot|usually|normally|typically|generally|always|probably|might"
    r"|hope|hopefully|every|each|automatically)\b|n't\b"
)
# What the customer is to do, and what is merely announced.
_NO_DEED = re.compile(
    r"\byou(?: will|'ll) (?:\w+ )?(?:have to|be (?:asked|required))"
    r"|(?:will|'ll) (?:still )?(?:reopen|expire|be (?:closed|open|away|out of|off|at an?|valid"
    r"|on (?:holiday|leave|vacation)|back in the office|charged|billed|renewed|unavailable"
    r"|happy|glad))\b|^(?:please )?(?:make sure|ensure|check|confirm)\b"
)
_CONDITION = re.compile(r"\b(?:if|unless|provided|as long as|should you|in case)\b")
_LATER_START = re.compile(r"\b(?:once|when|after|as soon as|upon|on receipt)\b")
_CLAUSE_END = re.compile(
    r"[;:] |, (?:but|so|which|as|and|since)\b| (?:but|because|so|although|though|which)\b| [-–—] "
)
_DEADLINE = re.compile(r"\b(?:by|on|at|before|until|than)(?: the)? $")
_PLAIN_DAY = re.compile(r"day\b|morrow|night|this |next |end of")
# A date that describes something else, as in "the order that you placed on Monday".
_OF_SOMETHING_ELSE = re.compile(
    r"(?:\b(?:last|since|from|of|about|regarding|dated|every|your \w+ for|(?:was|were)(?: \w+){1,3}"
    r"|you (?:\w+ ){0,2}\w+ed(?: \w+)?(?: on| for)?"
    r"|(?:you|we|i) (?:sent|made|paid|got|bought|wrote|spoke)(?: \w+)?(?: on)?"
    r"|(?<!be )(?<!it )(?:placed|made|taken|charged|ordered|dated|due)(?: on)?)) (?:the )?$"
)


class Promise(NamedTuple):
    text: str
    due_at: float


def find(text: str, sent_at: float) -> Iterator[Promise]:
    """`text` holds only our own words."""
    text = text[:MAX_READ]
    for sentence in sentences(letters.parts(text).body or text):
        plain = re.sub(r'["“][^"“”]*["”]', "…", sentence.lower().replace("’", "'"))
        if not plain.endswith("?") and (times := list(_deadlines(plain[:1000], sent_at))):
            yield Promise(sentence, max(min(times), sent_at))


def _deadlines(sentence: str, sent_at: float) -> Iterator[float]:
    start = 0
    for clause in _CLAUSE_END.split(sentence):
        start = sentence.index(clause, start)
        verb = _COMMITS.search(clause)
        if not verb or _NO_DEED.search(clause):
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
    from_subject = clause[clause.rfind(",", 0, verb.start()) + 1 :]
    if _NO_PROMISE.search(from_subject.removesuffix(after) if date.end > verb.end() else clause):
        return False
    if date.start < verb.start():  # As in "On Monday I will", and unlike "Monday's order will".
        if before.strip() not in ("", "on", "by", "within", "in") or after.startswith("'"):
            return False
    elif _CONDITION.search(before) or _OF_SOMETHING_ELSE.search(before) or after.startswith("'"):
        return False
    if date.is_period:
        is_counted = re.search(
            r"\b(?:within|in|inside|than|over)(?: the)?(?: next| about)? $", before
        )
        return bool(is_counted) and not re.match(r" (?:of|from|after)\b(?! now| today)", after)
    return bool(_DEADLINE.search(before) or _PLAIN_DAY.search(words))
