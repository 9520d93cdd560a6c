"""Which clauses of a sentence state something, retell the ticket, or are only polite."""

import re
from typing import NamedTuple

from engine.flags import prose
from engine.flags.everyday import FEELINGS
from engine.language.words import stem, words

_POLITE = re.compile(
    r"\b(?:thanks?(?! to (?!you))|sorry|apolog\w+|hop(?:e|ing)|appreciate\w*|grateful|gratitude"
    r"|congratulations|(?:glad|happy|delighted|pleased|thrilled|sad|love) (?:to(?! (?:offer|give"
    r"|provide|include))|that|you)|your (?:loyalty|satisfaction|feedback|experience|patience)"
    r"|hear you|make sure you|rest assured|forward to|see you|bear\w* with|can['’]t wait"
    r"|(?:I|we)(?: \w+ly| do| can)? (?:understand|reali[sz]e|know how|know it|value|wish|regret"
    r"|strive|aim|care|pride)|(?:do|try) (?:my|our) best|(?:top|our) priority|committed|seriously"
    r"|hesitate|feel free to (?:ask|contact|reach|get|reply|write|let|send|e?mail|call|message)"
    r"|(?:in|keep \w+) touch|anything else|(?:other|more|further) questions|assist\w*"
    r"|let (?:me|us) know|let['’]s|let me|(?:tell|send|give) (?:me|us)|keep (?:me|us)|reach out"
    r"|(?:get|write|come) back to|write back|reply (?:here|to this)|look(?:ing)? into|closer look"
    r"|(?:we|I)(?:['’](?:re|m)| are| am) (?:always )?here|(?:can|could) (?:help|do)"
    r"|(?:make|put) (?:this|it|things) right|sort (?:it|this) out|investigate|means (?:a|the|so))\b"
    r"|^(?:have an? |happy|stay|take care|welcome|here(?:['’]s| is| are))",
    re.I,
)
_GOES_ON = re.compile(
    r"(?:especially|particularly|and|or|for|when|which|that|it['’]s|these)\b", re.I
)
# These tell the customer's story back to them, so the customer's words bear them out.
_RETELLS = re.compile(
    r"\byou(?:['’]ve| have| had)? (?:\w+ly |just |only |already )?"
    r"(?:\w+[^e\W]ed|been|said|told|wrote|got|bought|sent|paid|lost|were|had|made)\b"
    r"|\b(?:sounds|seems|looks) (?:like|as)|\bI (?:can )?see\b|^(?:since|as|given) you"
    r"|^your\b.{0,60}\b(?:was|were|(?<!is )(?<!are )\w+[^e\W]ed|hasn|isn)\b",
    re.I,
)
# No source can bear out the writer's own life, taste or guess.
_PERSONAL = re.compile(
    r"\bI(?: ?['’](?:m|ve|d)| am| have| do| did| was)?(?: ?n['’]?t| not| never)? (?:\w+ly |just "
    r"|also )?"
    r"(?:think|thought|guess|believe|bet|imagine|suppose|suspect|assume|heard|hear that|remember"
    r"|love|loved|like|liked|hate|enjoy|prefer|used|use|tried|read|been|seen|saw|went|own|live|had"
    r"|say|play|grew|from|an? (?!bit|little))\b(?<!['’]d like)(?<!['’]d love)|^I (?:do|have"
    r"|did)\W*$|\bme too\b"
    r"|\bmy favou?rite",
    re.I,
)
_REMARK = re.compile(
    r"(?:that|this)(?:['’]s| is| was| sounds| must| makes| (?:\w+ly )?should)|what an? |nobody "
    r"|no one |(?:great|good|safe|well done)\b|I (?:know|trust)\b",
    re.I,
)
_BINDS = re.compile(
    r"^(?:all (?:of )?)?our\b|\b(?:we(?!['’]re| are| hope| wish| know)|you (?:can|may|must)"
    r"|to (?:offer|give|provide)|our \w+ (?:is|are|has|have))\b",
    re.I,
)
_CONDITION = re.compile(r"(?:if|provided|should (?:you|they|it|anything|there|both))\b", re.I)
_WRITER = re.compile(
    r"\b(?:I|my)\b(?! ?['’](?:ll|d|m afraid)| (?:can|will|know|see|recommend|suggest|am afraid)|$)",
    re.I,
)
_READER = re.compile(r"\byour?\b", re.I)


class Clauses(NamedTuple):
    claims: list[str]
    retelling: list[str]
    niceties: list[str]  # Without the words that made them polite.
    conditions: list[str]

    @property
    def is_personal(self) -> bool:
        return any(_PERSONAL.search(each) and not _READER.search(each) for each in self.claims)

    @property
    def is_about_the_writer(self) -> bool:
        return any(map(_WRITER.search, self.claims))


def sort(sentence: str, *, is_advice: bool) -> Clauses:
    """Where a reply advises its reader, a remark counts as a nicety."""
    found = Clauses([], [], [], [])
    for clause in prose.clauses(sentence):
        if _CONDITION.match(clause):
            found.conditions.append(clause)
        elif _POLITE.search(clause) or (found.niceties and _GOES_ON.match(clause)):
            found.niceties.append(_POLITE.sub(" ", clause))
        elif is_advice and _is_remark(clause):
            found.niceties.append(clause)
        else:
            (found.retelling if _RETELLS.search(clause) else found.claims).append(clause)
    return found


def _is_remark(clause: str) -> bool:
    is_felt = _REMARK.match(clause) or not FEELINGS.isdisjoint(map(stem, words(clause)))
    return bool(is_felt) and not _BINDS.search(clause)
