"""Claims that something has been done, and whether a call did it."""

import re
from collections.abc import Sequence

from engine.flags import prose
from engine.flags.sources import Line, Role, SourceText, lines, vocabulary
from engine.flags.vocabulary import terms

_DONE = (
    r"(?:cancell?ed|refunded|credited|reimbursed|waived|reversed|issued|processed|updated|changed"
    r"|corrected|amended|adjusted|reset|deleted|removed|erased|closed|unlocked|unblocked|blocked"
    r"|(?:re|de)?activated|(?:en|dis)abled|restored|(?:up|down)graded|extended|renewed|paused"
    r"|escalated|forwarded|(?:re)?sent|(?:re)?shipped|dispatched|emailed|arranged|(?:re)?booked"
    r"|(?:re)?scheduled|applied|added|created|opened|raised|filed|logged|submitted|placed|ordered"
    r"|replaced|fixed|resolved|approved|unsubscribed|transferred|moved|switched|merged|initiated"
    r"|contacted|notified|passed|reported|suspended|stopped|frozen|expedited|redirected|reserved"
    r"|posted|mailed|returned|assigned|granted|registered|verified|set up|put through|sorted)"
)
_FILLER = r"(?:(?:just|now|also|already|\w+ly|gone ahead and|went ahead and) ){0,3}"
_BY_US = re.compile(
    rf"\b(?:I|we|our \w+(?: team)?)(?:['’]ve| have| has)? {_FILLER}(?P<verb>{_DONE})\b(?! to\b)"
    r"(?P<what>.{0,60})",
    re.I,
)
_PASSIVE = re.compile(
    rf"(?P<what>\b(?:your|the|an?|it|this|that)\b.{{0,60}}?)(?:(?: has| have|['’]s) {_FILLER}been"
    rf"|(?: is| are|['’]s) now) {_FILLER}(?P<verb>{_DONE})\b",
    re.I,
)
_STATE = re.compile(  # "Your order is cancelled", unlike "your order is shipped by courier".
    rf"^(?P<what>your (?:\S+ ){{1,3}})(?:is|was) {_FILLER}(?P<verb>{_DONE})"
    r"(?: today| yesterday| this morning)?[.!]?$",
    re.I,
)
_ELSEWHERE = re.compile(  # German, French, Spanish, Italian, Portuguese and Dutch.
    r"\b(?:ich habe|wir haben|habe ich|haben wir|j['’]ai|nous avons|hemos|he|ho|abbiamo|ik heb"
    r"|we hebben|wij hebben) (?P<what>(?:\S+ ){0,6}?)(?P<verb>storniert|erstattet|gekündigt"
    r"|gelöscht"
    r"|geändert|annulé|remboursé|supprimé|modifié|cancelado|reembolsado|eliminado|annullato"
    r"|rimborsato|geannuleerd|terugbetaald)\b",
    re.I,
)
_HEDGE = re.compile(
    r"\b(?:if|once|when|after|until|unless|whether|before|as soon as|as long as|though|not|never|no"
    r"|sorry|apolog\w+|said|say|says|mentioned|hear|understand|means|that)\b|n['’]t\b",
    re.I,
)
# A reviewer's "we can refund" reports nothing, and their "refund done" or "yes, refund" does.
_NOT_YET = re.compile(r"\b(?:can|could|may|will|would|if|once|not?|never|cannot)\b|n['’]t", re.I)
_ONLY_READS = re.compile(r"(?<![a-z])(?:get|list|look_?up|search|find|read|fetch|check|status)")
# The verbs that say nothing without their object, as in "issued a refund".
_VAGUE = frozenset(
    terms("issued processed initiated submitted placed created raised arranged sent")
)


def claimed(sentence: str) -> re.Match[str] | None:
    if sentence.endswith("?"):
        return None
    for clause in prose.clauses(sentence):
        found = _BY_US.search(clause) or _PASSIVE.search(clause) or _ELSEWHERE.search(clause)
        found = found or _STATE.match(sentence)
        if found and not _HEDGE.search(found.string, 0, found.end("verb")):
            return found
    return None


def proof(claim: re.Match[str], sources: Sequence[SourceText]) -> Line | None:
    """What shows that it was done: a call of that kind, or our own word for it."""
    verb, what = set(terms(claim["verb"])), set(terms(claim["what"]))
    deed = verb - _VAGUE or what | verb
    numbers = {word for word in what if word.isdigit()}
    reported = re.compile(rf"(?<!not )\b{claim['verb']}\b(?!\W{{1,4}}(?:false|null))", re.I)
    for source in sources:
        if source.role not in (Role.CALL, Role.NOTE, Role.OURS):
            continue
        told = lines(source)
        if source.role is Role.CALL and not _ONLY_READS.search(source.name.lower()):
            name = re.sub("(?<=[a-z])(?=[A-Z])", " ", source.name)
            if deed & set(terms(name)) or claim.re is _ELSEWHERE:
                return told[0] if told else Line(source, "", frozenset())
        for line in told:
            if source.role is Role.CALL:  # A look-up may report it, as in "status: cancelled".
                shows_it = bool(reported.search(line.text))
            elif source.role is Role.NOTE:
                shows_it = bool(deed & line.terms) and not _NOT_YET.search(line.text)
            else:
                is_same = deed & line.terms and numbers <= vocabulary(source)
                shows_it = bool(is_same and claimed(line.text))
            if shows_it:
                return line
    return None
