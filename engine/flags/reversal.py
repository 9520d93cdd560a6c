"""Whether a statement says the opposite of the source whose words it uses."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from engine.flags import prose
from engine.flags.sources import Line
from engine.flags.vocabulary import term, terms, with_prefixes

_NEGATION = re.compile(
    r"n?['’]t\b|\b(?:not(?! only| just)|no|non|never|cannot|unable|none|nobody|nothing|neither|nor"
    r"|avoid|un(?=available)|in(?=eligible|valid)|impossible|prohibited|forbidden)",
    re.I,
)
_URGES = re.compile(r"\b(?:do not|don['’]t|never) (?:forget|hesitate|worry|panic)\b", re.I)
_WHOLE_NEGATION = re.compile(rf"(?:{_NEGATION.pattern})(?:\b|(?<=un)|(?<=in))", re.I)
# With one of these, a denial and a permission can both be true: "not after 30 days".
_LIMITS = re.compile(
    r"\b(?:only|unless|except|after|once|until|outside|beyond|other|if|without|free|more than"
    r"|later|over|longer|older|past|already)\b",
    re.I,
)
# These deny without a "not", as "keep it out of the sun" does.
_DENIES_SOFTLY = re.compile(
    r"\b(?:without|lost|loses?|lacks?|missing|out of|away from|clear of|skip)\b|-free\b", re.I
)
_EXCEPT = re.compile(r"\b(?:except|excluding|(?:apart|aside) from|other than)\b", re.I)
_MODAL = re.compile(r"\b(?:can|may|will|is|are)\b", re.I)
_REFUSES = re.compile(r"(?:not|n['’]t) (?:accept|allow|offer|possible|permit|available)", re.I)
_CONDITION = re.compile(r"(?:if|unless|once|when|as long as|rather than|instead of)\b", re.I)


class Clause(NamedTuple):
    terms: frozenset[str]
    is_denied: bool
    denied: frozenset[str]  # The words that follow the denial.
    denies_softly: bool


def reversed_line(sentence: str, claims: Sequence[str], near: Sequence[Line]) -> Line | None:
    """The source's sentence that one of these clauses reverses, if there is one."""
    for claim in claims:
        own = _read(claim)
        if not own.terms or _CONDITION.match(claim):
            continue
        if not is_denial(sentence) and (line := _drops_a_prefix(sentence, claim, near)):
            return line
        if line := _drops_an_exception(sentence, own, near):
            return line
        matches = [
            (len(own.terms & clause.terms), clause.is_denied == own.is_denied, clause, line)
            for line in near
            for clause in _readings(line.text)
            # A denial that is about something else, such as sale items, settles nothing.
            if not (own.is_denied and clause.is_denied) or _is_about(clause, sentence)
        ]
        if not matches:
            continue
        _, agrees, clause, line = max(matches, key=lambda each: each[:2])
        is_same = _is_same(own, clause) or _refuses_outright(claim, sentence, clause)
        agrees = agrees or (clause if own.is_denied else own).denies_softly
        if is_same and not agrees and not _is_narrow(line, own, sentence):
            return line
    return None


def is_denial(text: str) -> bool:
    return _read(text).is_denied


@lru_cache(256)
def _readings(text: str) -> list[Clause]:
    """Its clauses and, unless it denies anything, the whole of it, which may be one long list."""
    whole, clauses = _read(text), list(map(_read, prose.clauses(text)))
    before, *is_split = _MODAL.split(text, maxsplit=1)
    subject = clauses[0].terms.intersection(terms(before)) if clauses and is_split else frozenset()
    # In "guests can view but not edit", the denial has no subject of its own.
    clauses = [x._replace(terms=x.terms | subject) if x.terms == x.denied else x for x in clauses]
    return [*clauses, *([] if whole.is_denied else [whole])]


def _is_about(denial: Clause, sentence: str) -> bool:
    said = set(terms(sentence))
    return (
        denial.terms - denial.denied <= said or len(denial.terms & said) > len(denial.terms) * 0.7
    )


def _is_same(own: Clause, theirs: Clause) -> bool:
    """Whether two clauses speak of one thing, and the denial in one of them is about that."""
    shared = len(own.terms & theirs.terms)
    denied, other = (own.denied, theirs) if own.is_denied else (theirs.denied, own)
    is_about_it = 2 * len(denied & other.terms) >= max(1, len(denied))
    is_enough = shared >= max(2, 0.75 * len(own.terms)) or own.terms == theirs.terms
    return is_enough and is_about_it


def _refuses_outright(claim: str, sentence: str, theirs: Clause) -> bool:
    """As in "we do not accept returns", which has only one telling word."""
    return bool(_REFUSES.search(claim)) and theirs.terms.issuperset(terms(sentence))


def _read(clause: str) -> Clause:
    clause = _URGES.sub("", with_prefixes(clause))
    plain = _WHOLE_NEGATION.sub(" ", clause)
    denied = _WHOLE_NEGATION.split(clause, maxsplit=1)[1:]
    own, after = frozenset(terms(plain)), frozenset(terms("".join(denied)))
    return Clause(own, bool(denied), after, bool(_DENIES_SOFTLY.search(clause)))


def _limits(text: str) -> set[str]:
    return set(_LIMITS.findall(text.lower()))


def _is_narrow(line: Line, own: Clause, sentence: str) -> bool:
    """Whether the source has a case, or a word, that makes both of them true."""
    is_limited = {"only", "unless", "except", "free"} & (_limits(line.text) - _limits(sentence))
    is_limited |= _limits(sentence) - _limits(line.text)
    # "The minutes that you do not use" are the source's "unused minutes".
    undone = re.findall(r"\bun(\w+)ed\b", line.text.lower())
    if any(re.search(rf"\byou (?:do not|don['’]t) {each}", sentence) for each in undone):
        return True
    return bool(is_limited) or (own.is_denied and not own.terms <= line.terms)


def _drops_a_prefix(sentence: str, claim: str, near: Sequence[Line]) -> Line | None:
    """As in "a used item" for "an unused item"."""
    said = set(re.findall(r"\w+", with_prefixes(claim).lower()))
    for line in near:
        theirs = set(re.findall(r"\w+", line.text.lower()))
        opposed = any(f"un{word}" in theirs - said for word in said - theirs if term(word))
        if opposed and len(line.terms.intersection(terms(sentence))) >= 2:
            return line
    return None


def _drops_an_exception(sentence: str, own: Clause, near: Sequence[Line]) -> Line | None:
    """As in "we open on Sundays" for "we open every day except Sunday"."""
    if is_denial(sentence) or _EXCEPT.search(sentence) or " but " in sentence:
        return None
    for line in near:
        rule, *rest = _EXCEPT.split(line.text, maxsplit=1)
        excepted = {word for each in prose.clauses("".join(rest))[:1] for word in terms(each)}
        is_about_it = own.terms & excepted and own.terms - excepted and own.terms <= line.terms
        if is_about_it and not is_denial(rule) and own.terms & excepted - set(terms(rule)):
            return line
    return None
