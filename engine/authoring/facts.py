"""Telling an edit that changes what a reply states from one that changes how it is put.

The first kind shows that the knowledge lacks a fact. That needs an answer, and no rule mends it.
"""

import re

from engine.authoring.edits import core, is_rewording, words
from engine.language.courtesy import POLITE
from engine.language.letters import is_sign_off, parts
from engine.text import plain

# What opens an apology, a thank-you, a good wish, an offer of help or a request for details.
_MANNER = re.compile(
    r"\b(?:thank|sorry|apolog|hope|appreciat|grateful|glad|happy to|understand|enjoy|cheers|regards"
    r"|let (?:me|us) know|feel free|hesitate|in touch|forward to|get back to|look(?:ing)? into"
    r"|we (?:\w+ )?value|here (?:for you|to help)|welcome|patience|pleasure|congratulations"
    r"|anything (?:else|more|is)|(?:other|more|further) questions|have an? \w+ (?:day|week|eve)"
    r"|(?:please|(?:can|could|would) you) (?:send|attach|tell|share|confirm|quote))"
)
_CLAUSE_END = re.compile(r"[,;:] | [-–—] |\b(?:but|however|because|that|which)\b", re.I)
_STATES = re.compile(
    r"\b(?:is|are|was|has|can|cannot|will|do|does|we|our|please)\b|n't|'ll|'re|it's"
)
_FIGURE = re.compile(
    r"\d|\w[@/]\w|\w\.\w\w|\b(?:two|three|four|five|six|seven|eight|nine|ten|twelve|fourteen|thirty"
    r"|sixty|ninety|half|free(?! to))\b"
)
_REVERSES = re.compile(r"\b(?:not?|never|cannot|only|hours?|days?|weeks?|months?|years?)\b|n't")
_REFUSES = re.compile(r"\bwe (?:(?:do|can|are)(?:n?'t| ?not)|no longer|only)\b")
_PLACEHOLDER = re.compile(r"\[\w+\]")


def is_new_fact(old: str, new: str, *, knowledge: str, unanswered: bool) -> bool:
    """Whether the sentence `new`, typed in the place of `old`, states something that it did not.

    `knowledge` is the plain text of the draft's passages. An `unanswered` draft had no answer.
    """
    if not new or _is_formula(new):
        return False
    if not is_rewording(old, new):
        return any(_states(each, unanswered) for each in _CLAUSE_END.split(new))
    removed, added = core(old, new)
    if words(plain(old)) == words(plain(new)):
        return False
    if particulars(old) != particulars(new):
        return True
    if is_manner(new):
        return _states(added, False) and len(_telling(added)) > len(_telling(removed)) + 1
    is_reversed = len(_REVERSES.findall(plain(old))) != len(_REVERSES.findall(plain(new)))
    is_timed = any(_REVERSES.fullmatch(each) for each in words(plain(removed)) if each != "not")
    has_grown = len(_telling(added)) > len(_telling(removed)) + 1
    return unanswered or is_reversed or is_timed or has_grown or plain(old) in knowledge


def is_manner(sentence: str) -> bool:
    """Whether it greets, thanks, apologises or asks."""
    return _is_formula(sentence) or sentence.endswith("?") or bool(_MANNER.search(plain(sentence)))


def particulars(text: str) -> frozenset[str]:
    """Its figures, addresses and proper names."""
    found = words(_PLACEHOLDER.sub("x", text))
    names = (each for each in found[1:] if each[0].isupper() and not re.match(r"I\b", each))
    figures = (each for each in found if _FIGURE.search(plain(each)) and each.lower() != "free")
    return frozenset(map(plain, (*names, *figures))) - POLITE


def _is_formula(line: str) -> bool:
    """Whether it is a greeting or a sign-off."""
    named = _PLACEHOLDER.sub("Jo", line)
    is_short = len(words(line)) <= 4 and line.endswith(",")
    return is_short or not parts(named).body or is_sign_off(named)


def _states(clause: str, unanswered: bool) -> bool:
    text, telling = plain(clause), _telling(clause)
    if _FIGURE.search(text) or _REFUSES.search(text) or words(text) in (["yes"], ["no"]):
        return True
    if is_manner(clause) or not words(_PLACEHOLDER.sub("", text)):
        return False
    if unanswered or particulars(clause):
        return True
    return len(telling) > 2 or bool(telling and _STATES.search(text))


def _telling(text: str) -> set[str]:
    return set(re.findall(r"\w+", _PLACEHOLDER.sub("", plain(text)))) - POLITE
