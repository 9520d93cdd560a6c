"""Whether a sentence is borne out, judged by the words that it shares with its sources."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from engine.domain.evidence import Basis
from engine.flags import clauses, reversal
from engine.flags.everyday import BUSINESS, EVERYDAY
from engine.flags.sources import Line, Role, SourceText, lines, vocabulary
from engine.flags.vocabulary import COST, WEIGHTY, implied, plain_words, terms
from engine.language.courtesy import is_courtesy
from engine.language.words import words

# A sentence's doubt is the weight of its words that its source lacks, less a credit for each word
# that its source has. The figures were chosen on the sets that docs/flags.md names.
CREDIT = 0.5
NAME_WEIGHT = 2.0  # For a name, a number or a weighty word. An ordinary word weighs 1.
ECHO_WEIGHT = 0.75  # For a word that only the customer, or another passage, has.
PLAIN_WEIGHT = 0.2  # For a word that a paraphrase may add.
BUSINESS_WEIGHT = 0.75  # Once, for a sentence of advice that is about business.
# In any reply, a sentence is made up if this much is missing, and so much more for each known word.
INVENTED = 3.0
INVENTED_PER_KNOWN = 2.0
ANSWERING = 3  # A sentence with so many of its sources' words is no small talk.
SHORT = 5  # The telling words of a short statement.
MANY_PLAIN = 3  # So many plain words that a source lacks make a bare fact doubtful by themselves.


class Limit(NamedTuple):
    """The doubt from which a sentence is unsupported.

    It rises with each word that the whole reply has taken from its sources, because a long account
    needs more words of its own, and has more sentences that could trip by chance.
    """

    least: float
    from_words: int
    per_word: float
    most: float

    def at(self, taken: int) -> float:
        return min(self.most, self.least + self.per_word * max(0, taken - self.from_words))


ADVICE = Limit(2.0, 25, 0.75, 10.0)  # A reply that speaks to its reader is worded freely.
BARE_FACTS = Limit(-3.0, 0, 0.35, 10.0)

_ADVICE = re.compile(
    r"\b(?:your|please|our|(?:you|we)(?: (?:can|may|will|have|need|are|must|do)\w*|['’]\w+))\b"
    r"|\bthank|\bsorry",
    re.I,
)
_POLICY = re.compile(r"\b(?:we|our|you (?:are entitled|qualify))\b", re.I)
_SETS_TERMS = re.compile(
    r"^(?:all|every)\b|\byou(?:['’]ll| will)? (?:can|must|need|have to)\b", re.I
)
# One clause that says how things are, as "Gift cards can be cashed" or "We ship by drone" does.
_DECLARES = re.compile(
    r"(?!(?:it|that|this|there|I)\b|.*\b(?:your?|not|here)\b)"
    r"(?:we (?!are|will|would|hope|look)|(?:[\w-]+ ){1,5}(?:is|are|can|may) )[\w -]+\.",
    re.I,
)
_NAME_OR_NUMBER = re.compile(r"(?<=[\w,] )[A-Z]\w+|\b\d\w*")
_QUESTION = re.compile(r"[?？][\"'”’)*]?$")


class Judgement(NamedTuple):
    basis: Basis
    line: Line | None = None


class Tally(NamedTuple):
    """A sentence's words, counted by what the sources make of them."""

    if_borne_out: Judgement
    known: int = 0
    unknown: int = 0
    names: int = 0
    echoed: int = 0
    plain: int = 0
    is_baseless: bool = False  # It is unsupported whatever its words.
    is_polite: bool = False
    is_business: bool = False  # It lays down a rule, or brings in a term of business.

    def is_unsupported(self, limit: float, *, is_advice: bool) -> bool:
        missing = self.unknown + NAME_WEIGHT * self.names + ECHO_WEIGHT * self.echoed
        if self.is_baseless or missing >= INVENTED + INVENTED_PER_KNOWN * self.known:
            return True
        departs = missing > 0 or (not is_advice and self.plain >= MANY_PLAIN)
        doubt = missing + PLAIN_WEIGHT * self.plain - CREDIT * self.known
        return departs and doubt + BUSINESS_WEIGHT * (is_advice and self.is_business) >= limit


def decide(tallies: Sequence[Tally], *, is_advice: bool) -> list[Judgement]:
    taken = sum(each.known for each in tallies)
    limit = (ADVICE if is_advice else BARE_FACTS).at(taken)
    return [
        each.if_borne_out._replace(basis=Basis.UNSUPPORTED)
        if each.is_unsupported(limit, is_advice=is_advice)
        else each.if_borne_out
        for each in tallies
    ]


class Support:
    """One reply's sources."""

    def __init__(self, sources: Sequence[SourceText]) -> None:
        self._given = [s for s in sources if s.role not in (Role.BACKGROUND, Role.CUSTOMER)]
        self._background = [s for s in sources if s.role is Role.BACKGROUND]
        self._customer = [s for s in sources if s.role is Role.CUSTOMER]
        self._ours = frozenset[str]().union(
            *(vocabulary(s) for s in self._given if s.role is not Role.FOUND)
        )
        self._theirs = frozenset[str]().union(*map(vocabulary, self._customer))

    def judge(self, paragraphs: Sequence[Sequence[str]], *, is_letter: bool) -> list[Judgement]:
        """One judgement for each sentence, in order."""
        stating = (each for each in chain(*paragraphs) if not _QUESTION.search(each))
        is_advice = is_letter or any(map(_ADVICE.search, stating))
        tallies = list[Tally]()
        for paragraph in paragraphs:
            own = [self._tally(x, is_advice=is_advice, is_letter=is_letter) for x in paragraph]
            tallies += _without_small_talk(own) if is_letter else own
        return decide(tallies, is_advice=is_advice)

    def copied_from(self, sentence: str) -> Line | None:
        ours = (line for each in (*self._given, *self._background) for line in lines(each))
        return next((line for line in ours if line.text == sentence), None)

    def _tally(self, sentence: str, *, is_advice: bool, is_letter: bool) -> Tally:
        if is_courtesy(sentence):
            return Tally(Judgement(Basis.COURTESY), is_polite=True)
        if line := self.copied_from(sentence):
            return Tally(Judgement(Basis.SUPPORTED, line), len(line.terms))
        is_heading = sentence.rstrip("*").endswith(":") and len(terms(sentence)) <= 3
        if is_heading or _QUESTION.search(sentence):
            return Tally(Judgement(Basis.COURTESY))
        parts = clauses.sort(sentence, is_advice=is_advice)
        stated, retold, polite, supposed = (set(terms(" ".join(each))) for each in parts)
        said = stated | retold | polite | supposed
        known, near = self._bearing_on(said)
        if len(said & known) == 1 < len(said):  # A fee for one thing says nothing of another.
            known -= WEIGHTY - self._theirs
        if opposite := reversal.reversed_line(sentence, parts.claims, near):
            return Tally(Judgement(Basis.REVERSED, opposite))
        if near and (stated & known or len(said & near[0].terms) >= 3):
            judgement = Judgement(Basis.SUPPORTED, near[0])
        elif told := _nearest(retold | stated, self._customer, 1):
            judgement = Judgement(Basis.SUPPORTED, told[0])
        else:
            judgement = Judgement(Basis.COURTESY)
        named = WEIGHTY.union(terms(" ".join(_NAME_OR_NUMBER.findall(sentence))))
        loose = (EVERYDAY & said) - named - known if is_advice else frozenset()
        missing = (stated | (retold | polite & WEIGHTY - COST) - self._theirs) - known - loose
        unknown = missing - self._theirs - self._ours
        names = unknown & named | missing & WEIGHTY
        # "We only ship to Ireland" bears out "we do not ship to Brazil".
        is_limited = any("only" in words(line.text) for line in near[:1])
        ours = (x for x in parts.claims if not (is_limited and reversal.is_denial(x)))
        policies = (set(terms(each)) - loose for each in ours if _POLICY.search(each))
        is_baseless = (
            (not is_letter and parts.is_personal)
            or (not is_advice and parts.is_about_the_writer)
            or (is_letter and bool(stated & missing & WEIGHTY - COST))
            or (is_letter and _adds_to_a_declaration(sentence, parts.claims, stated, unknown))
            or any(self._is_new_policy(each, known, named) for each in policies)
            or bool(near and _swaps_a_number(stated, known | self._ours, near[0]))
        )
        plain = plain_words(" ".join(parts.claims)) - plain_words(" ".join(x.text for x in near))
        return Tally(
            judgement,
            known=len((stated | retold | supposed) & known),
            unknown=len(unknown - names),
            names=len(names),
            echoed=len(missing - unknown - names),
            plain=len(plain) + len(stated & loose),
            is_baseless=is_baseless,
            is_polite=bool(parts.niceties) or sentence.endswith("!"),
            is_business=bool(BUSINESS & missing or _SETS_TERMS.search(" ".join(parts.claims))),
        )

    def _is_new_policy(self, clause: set[str], known: set[str], named: frozenset[str]) -> bool:
        """What we say of ourselves needs a source of ours, whatever the customer asks or claims."""
        missing = clause - known - self._ours
        weight = sum(NAME_WEIGHT if word in named else 1 for word in missing)
        return weight >= NAME_WEIGHT and weight > len(clause - missing)

    def _bearing_on(self, said: set[str]) -> tuple[set[str], list[Line]]:
        """The words of the sources that a sentence draws on, and their nearest sentences.

        Words that are scattered over many sources bear nothing out, so each source after the first
        must add more than one.
        """
        # Instructions speak of many things, so only a sentence that says much the same counts.
        close = [line for line in _nearest(said, self._background, 2) if _is_close(said, line)]
        known, used = set[str]().union(*(line.terms for line in close)), list[SourceText]()
        for source in sorted(self._given, key=lambda each: -len(said & vocabulary(each))):
            if len(said & vocabulary(source) - known) > (bool(used) or source.role is Role.FOUND):
                known |= vocabulary(source)
                used.append(source)
        near = [*_nearest(said, used, 3), *close]
        known.update(*(implied(line.text) for line in near if len(said & line.terms) > 1))
        return known, sorted(near, key=lambda line: -len(said & line.terms))


def _without_small_talk(paragraph: list[Tally]) -> list[Tally]:
    """In a polite paragraph that takes little from the sources, only a hard claim is doubted."""
    if not any(x.is_polite for x in paragraph) or any(x.known >= ANSWERING for x in paragraph):
        return paragraph
    return [
        each
        if each.names or each.is_business or each.is_baseless or not (each.unknown or each.echoed)
        else Tally(Judgement(Basis.COURTESY))
        for each in paragraph
    ]


def _nearest(said: set[str], sources: Iterable[SourceText], count: int) -> list[Line]:
    sharing = (line for each in sources for line in lines(each) if not said.isdisjoint(line.terms))
    return sorted(sharing, key=lambda line: (-len(said & line.terms), len(line.terms)))[:count]


def _is_close(said: set[str], line: Line) -> bool:
    shared = len(said & line.terms)
    return shared >= min(2, len(said)) and shared >= min(len(said), len(line.terms)) / 3


def _adds_to_a_declaration(
    sentence: str, claims: Sequence[str], stated: set[str], unknown: set[str]
) -> bool:
    """A short, flat statement has no room for paraphrase, so one new word is a new fact."""
    is_flat = list(claims) == [sentence] and _DECLARES.fullmatch(sentence)
    return bool(is_flat and unknown) and len(stated) <= SHORT


def _swaps_a_number(stated: set[str], known: set[str], line: Line) -> bool:
    """Whether it says what a source says, but with a number that none of ours gives."""
    numbers, given = ({word for word in each if word.isdigit()} for each in (stated, line.terms))
    return bool(numbers and given) and numbers.isdisjoint(known) and len(stated & line.terms) >= 2
