"""Whether a draft heeds the reason for which another was rejected, as far as rules can tell."""

import re

from engine.authoring import points
from engine.authoring.edits import words
from engine.authoring.meaning import Meaning, points_of
from engine.language.words import telling
from engine.text import plain

OTHER_LENGTH = 0.1  # The share by which a length must change to count.
OTHER_MENTION = 0.3  # The same, for how much of a reason's subject a draft mentions.

_CASUAL = re.compile(r"\w'(?:s|t|re|ll|ve|m|d)\b|!|\b(?:hi|hey|thanks|cheers)\b")
_FORMAL = re.compile(r"\b(?:dear|sincerely|kindly|regards|hereby|regret|do not hesitate)\b")
_UNWANTED = re.compile(r"\b(?:wrong|false|incorrect|untrue|irrelevant|made up|invent\w+|promised)")
_WANTED = re.compile(r"\b(?:should|needs?|must|add|mention|ask|say|tell|include|start|offer)\b")
_ABOUT_THE_DRAFT = re.compile(
    r"\b(?:mention\w*|say\w*|said|tell|told|includ\w+|add|start|offer\w*|promis\w+|ask\w*|needs?"
    r"|must|never|stop|avoid|remove|drop|delete|skip|omit|leave out|miss\w+|lacks?|forg[eo]t\w*"
    r"|ignore[sd]|fail\w+|without|draft|reply|customer|first)\b"
)


def heeded(meaning: Meaning, reason: str, old: str, new: str) -> int:
    """It is above 0 if the new draft heeds the reason better, and below 0 if the old one does."""
    moves = [
        sign * _move(scale, old, new) for scale, sign in points.leaning(reason, is_complaint=True)
    ]
    for clause in re.split(r"[,;.\n]|\b(?:and|but)\b", plain(reason)):
        if not points.is_only_leaning(clause):
            subject = _ABOUT_THE_DRAFT.sub("", _UNWANTED.sub("", clause)).strip()
            grown = _mention(meaning, subject, new) - _mention(meaning, subject, old)
            moves.append(_direction(clause) * _sign(grown, OTHER_MENTION))
    return sum(moves)


def _direction(clause: str) -> int:
    """It is 1 if the clause asks for its subject, -1 if it objects, and 0 if that is unclear."""
    if points.FORBIDS.search(clause):
        return 1 if re.search(r"\b(?:forget|omit|skip)\b", clause) and "n't" in clause else -1
    if _UNWANTED.search(clause) or re.search(r"\b(?:we|is|are|it's) ?(?:can)?(?:not|n?'t)", clause):
        return -1
    return 1 if points.LACKS.search(clause) or _WANTED.search(clause) else 0


def _mention(meaning: Meaning, subject: str, draft: str) -> float:
    if not (stems := set(telling(subject))):
        return 0
    return max(len(stems & set(telling(draft))) / len(stems), meaning.about(subject, draft))


def _move(scale: str, old: str, new: str) -> int:
    if scale == "length":
        return _sign(len(words(new)) / (len(words(old)) or 1) - 1, OTHER_LENGTH)
    measure = _formality if scale == "formality" else _warmth
    return _sign(measure(new) - measure(old), 1)


def _formality(text: str) -> int:
    return len(_FORMAL.findall(plain(text))) - len(_CASUAL.findall(plain(text)))


def _warmth(text: str) -> int:
    return len({each.courtesy for each in points_of(text) if each.courtesy})


def _sign(change: float, least: float) -> int:
    return (change >= least) - (change <= -least)
