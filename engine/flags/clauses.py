"""Which clauses of a sentence state something, retell the ticket, or are only polite."""

import re
from typing import NamedTuple

from engine.flags import prose

_POLITE = re.compile(
    r"\b(?:thanks?(?! to (?!you))|sorry|apolog\w+|hop(?:e|ing)|appreciate\w*|grateful|gratitude"
    r"|congratulations"
    r"|(?:glad|happy|delighted|pleased|thrilled|sad|love) (?:to(?! (?:offer|give|provide"
    r"|include))|that|you)"
    r"|pleasure|satisfaction|priority|committed|valued|loyalty|hear you|make sure you"
    r"|rest assured|forward to|luck|enjoy\w*"
    r"|(?:I|we)(?: \w+ly| do| can)? (?:understand|reali[sz]e|know how|know it|value|wish|regret)"
    r"|frustrat\w+|stressful|annoying|disappoint\w+|upset\w*|worr(?:y|ies|ying)|panic|patience"
    r"|inconvenien\w+|hesitate|feel free to (?:ask|contact|reach|get|reply|write|let|send|e?mail"
    r"|call|message)|feedback|seriously|experience|(?:in|keep \w+) touch|anything else|(?:other"
    r"|more|further) questions"
    r"|let (?:me|us) know|let['’]s|let me|(?:tell|send|give) (?:me|us)|keep (?:me|us)|reach out"
    r"|(?:get|write|come) back to|write back|reply (?:here|to this)|look(?:ing)? into|closer look"
    r"|(?:we|I)(?:['’](?:re|m)| are| am) (?:always )?here|(?:can|could) (?:help|do)|assist\w*"
    r"|(?:make|put) (?:this|it|things) right|sort (?:it|this) out|investigate|you(?:['’]re| are)"
    r" (?:\w+ly )?right|(?:good|great|fair) (?:question|suggestion|idea|point)|can['’]t wait"
    r"|means (?:a|the|so)|good news|fingers crossed|the trick|heads-up|no (?:problem|trouble)"
    r"|see you|bear\w* with)\b"
    r"|^(?:have an? |happy|stay|take care|welcome|here(?:['’]s| is"
    r"| are))",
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
_CONDITION = re.compile(r"(?:if|should (?:you|they|it|anything|there|both))\b", re.I)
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


def sort(sentence: str) -> Clauses:
    found = Clauses([], [], [], [])
    for clause in prose.clauses(sentence):
        if _CONDITION.match(clause):
            found.conditions.append(clause)
        elif _POLITE.search(clause) or (found.niceties and _GOES_ON.match(clause)):
            found.niceties.append(_POLITE.sub(" ", clause))
        else:
            (found.retelling if _RETELLS.search(clause) else found.claims).append(clause)
    return found
