"""Whether a sentence is borne out, judged by the words that it shares with its sources."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from engine.domain.evidence import Basis
from engine.flags import prose, reversal
from engine.flags.sources import Line, Role, Source, lines, vocabulary
from engine.flags.vocabulary import term, terms
from engine.language.courtesy import is_courtesy
from engine.language.words import words

# A sentence's doubt is the weight of its words that no source has, less a credit for each that one
# has. The weights were chosen on the sets that docs/flags.md names.
CREDIT = 0.5
LIMIT = 1.5  # From this much doubt on, a sentence is unsupported.
STRICT_LIMIT = 1.0  # This is the limit in a reply that has no well supported sentence.
NAME_WEIGHT = 1.5  # For a name or a number.
ECHO_WEIGHT = 0.5  # For a word that only the customer used.
POLITE_WEIGHT = 0.25  # For a word in an apology, a wish or a condition.

_POLITE = re.compile(
    r"\b(?:thanks?|sorry|apolog\w+|hop(?:e|ing)|appreciate\w*|grateful|gratitude|congratulations"
    r"|(?:glad|happy|delighted|pleased|thrilled|sad|love) (?:to|that|you)|forward to|luck|enjoy\w*"
    r"|(?:I|we)(?: \w+ly| do| can)? (?:understand|reali[sz]e|know how|know it|value|wish|regret)"
    r"|frustrat\w+|stressful|annoying|disappoint\w+|upset\w*|worr(?:y|ies|ying)|panic|patience"
    r"|inconvenien\w+|hesitate|feel free|feedback|seriously|experience|(?:in|keep \w+) touch"
    r"|let (?:me|us) know|let['’]s|let me|(?:tell|send|give) (?:me|us)|keep (?:me|us)|reach out"
    r"|(?:get|write|come) back to|write back|reply (?:here|to this)|look(?:ing)? into|closer look"
    r"|(?:we|I)(?:['’](?:re|m)| are| am) (?:always )?here|(?:can|could) (?:help|do)|assist\w*"
    r"|(?:make|put) (?:this|it|things) right|sort (?:it|this) out|investigate|you(?:['’]re| are)"
    r" (?:\w+ly )?right|(?:good|great|fair) (?:question|suggestion|idea|point)|can['’]t wait"
    r"|fingers crossed|the trick|heads-up|no (?:problem|trouble)|see you|bear\w* with)\b"
    r"|^(?:if|should (?:you|they|it)|have an? |happy|stay|take care|welcome|here(?:['’]s| is"
    r"| are))",
    re.I,
)
# These tell the customer's story back to them, so the customer's words bear them out.
_RETELLS = re.compile(
    r"\byou(?:['’]ve| have| had)? (?:\w+ly |just |only |already )?"
    r"(?:\w{2,}ed|been|said|told|wrote|got|bought|sent|paid|lost|were|had|made)\b"
    r"|\b(?:sounds|seems|looks) (?:like|as)|\bI (?:can )?see\b|^(?:since|as|given) you"
    r"|^your\b.{0,60}\b(?:was|were|\w{2,}ed|has|hasn|isn)\b",
    re.I,
)
_NAME_OR_NUMBER = re.compile(r"(?<=[\w,] )[A-Z]\w+|\b\d\w*")
_QUESTION = re.compile(r"[?？][\"'”’)*]?$")


class Judgement(NamedTuple):
    basis: Basis
    line: Line | None = None
    doubt: float = 0


class Support:
    """One reply's sources."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._given = [s for s in sources if s.role not in (Role.BACKGROUND, Role.CUSTOMER)]
        self._background = [s for s in sources if s.role is Role.BACKGROUND]
        self._customer = [s for s in sources if s.role is Role.CUSTOMER]
        self._ours = frozenset[str]().union(*map(vocabulary, self._given))
        self._theirs = frozenset[str]().union(*map(vocabulary, self._customer))

    def judge(self, sentences: Sequence[str]) -> list[Judgement]:
        """Loose wording is forgiven beside a sentence that keeps close to its source."""
        judged = [self._judge(each) for each in sentences]
        is_anchored = any(each.doubt <= -2 * CREDIT for each in judged)
        limit = LIMIT if is_anchored else STRICT_LIMIT
        return [
            each._replace(basis=Basis.UNSUPPORTED) if each.doubt >= limit else each
            for each in judged
        ]

    def copied_from(self, sentence: str) -> Line | None:
        ours = (line for each in (*self._given, *self._background) for line in lines(each))
        return next((line for line in ours if line.text == sentence), None)

    def _judge(self, sentence: str) -> Judgement:
        if is_courtesy(sentence):
            return Judgement(Basis.COURTESY)
        if line := self.copied_from(sentence):
            return Judgement(Basis.SUPPORTED, line, -CREDIT * len(line.terms))
        if _QUESTION.search(sentence):
            return Judgement(Basis.COURTESY)
        stated, retold, polite = set[str](), set[str](), set[str]()
        claims = []
        for clause in prose.clauses(sentence):
            kind = (
                polite if _POLITE.search(clause) else retold if _RETELLS.search(clause) else stated
            )
            kind.update(terms(clause))
            claims += [clause] if kind is stated else []
        said = stated | retold | polite
        # Instructions speak of many things, so only a sentence that says much the same counts.
        close = [line for line in _nearest(said, self._background, 2) if _is_close(said, line)]
        known = self._ours.union(*(line.terms for line in close))
        near = sorted([*_nearest(said, self._given, 3), *close], key=lambda x: -len(said & x.terms))
        if opposite := reversal.reversed_line(sentence, claims, near):
            return Judgement(Basis.REVERSED, opposite)
        names = {term(word) for word in words(" ".join(_NAME_OR_NUMBER.findall(sentence)))}
        doubt = POLITE_WEIGHT * len(polite - stated - retold - known - self._theirs)
        for word in (stated | retold) - known:
            weight = NAME_WEIGHT if word in names else 1
            if word in self._theirs:
                weight *= ECHO_WEIGHT if word in stated else 0
            doubt += weight
        doubt -= CREDIT * len((stated | retold) & known)
        if near and _swaps_a_number(stated, known, near[0]):
            doubt = max(doubt, LIMIT)
        if near and (stated & known or len(said & near[0].terms) >= 3):
            return Judgement(Basis.SUPPORTED, near[0], doubt)
        if retold and (told := _nearest(retold, self._customer, 1)):
            return Judgement(Basis.SUPPORTED, told[0], doubt)
        return Judgement(Basis.COURTESY, None, doubt)


def _nearest(said: set[str], sources: Iterable[Source], count: int) -> list[Line]:
    sharing = (line for each in sources for line in lines(each) if not said.isdisjoint(line.terms))
    return sorted(sharing, key=lambda line: (-len(said & line.terms), len(line.terms)))[:count]


def _is_close(said: set[str], line: Line) -> bool:
    shared = len(said & line.terms)
    return shared >= min(2, len(said)) and shared >= min(len(said), len(line.terms)) / 3


def _swaps_a_number(stated: set[str], known: frozenset[str], line: Line) -> bool:
    """Whether it says what a source says, but with a number that none of ours gives."""
    numbers, given = ({word for word in each if word.isdigit()} for each in (stated, line.terms))
    return bool(numbers and given) and numbers.isdisjoint(known) and len(stated & line.terms) >= 2
