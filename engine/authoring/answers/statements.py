"""The sentences of a reply that could be said to any customer."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, lru_cache

from engine.authoring.answers.customers import Names
from engine.authoring.answers.figures import figures
from engine.domain.exchange import Exchange
from engine.language import letters
from engine.language.sentences import sentences
from engine.language.words import telling, words
from engine.models.builtin.template import blocks
from engine.workspace.starter import STARTER
from engine.workspace.version import Workspace

MAX_STATEMENTS = 20  # Of one reply.
MAX_CHARS = 600  # Of one sentence.
# The share of a sentence's words that a text must have to say the same.
SAME_WORDS, SAME_WORDS_AND_FIGURES = 0.7, 0.5


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(text.strip().splitlines())})", re.I)


_FAVOUR = _pattern(r"""
one[- ](?:off|time) (?:gesture|favou?r|courtesy|exception|credit|discount)|as a one[- ]off
just this once|this (?:one )?time(?! of)|on this occasion|in your case
(?:just|only|specially) for you
goodwill|good will|as a (?:courtesy|gesture|favou?r|thank|token|special|loyal|valued|long)
(?:make|made|making|as) an exception|exceptionally|(?:bend|bent|bending) the rules|on the house
between (?:us|you and me)|(?:don't|do not) tell any|to make (?:it )?up (?:for|to)
by way of (?:an )?apolog
(?:i|we)(?:'ll| will|'ve| have) waive|i can waive|mates?'?s? rates?|^for you\b
(?:i|we)(?:'ll| will| can) (?:also |even )?(?:throw|chuck|knock|let you (?:have|off))\b
i(?:'ll| will| can| could) (?:do (?:it|that|yours|you)|make it|call it) (?:for )?\W?\d
(?:as|since|because) (?:you(?:'re| are) (?:such )?an? |it's you|you(?:'ve| have) been)
(?:i|we)(?: would not| wouldn't| don't| do not) (?:normally|usually)
ausnahmsweise|kulanz|exceptionnellement|geste commercial|excepcionalmente
""")
_DONE = (
    r"(?:\w{2,}(?<!e)ed|sent|made|put|set|taken|given|left|found|had|spoken|paid|told|got|reset)\b"
)
# What was done or found in one customer's case.
_THEIR_CASE = _pattern(rf"""
i(?:'ve| have)? (?:just |now |already |also |gone ahead and )?{_DONE}
we(?:'ve| have) (?:just |now |already |also )?(?!got|stopped|changed|moved|raised|limited){_DONE}
i (?:can see|see (?:that|you)|have (?:you|your))|looking at your|for your records|on your file
(?:your|the \w+) (?:\S+ ){{1,3}}(?:has|have) (?:now |just |already )?been {_DONE}(?<!changed)
your (?:\S+ ){{1,3}}(?:was|went|left|shipped|is now|is on its way)\b|yours is\b
(?:your|the) (?:\w+ )?(?:reference|tracking number|order number|balance|password|pin) is:? \W?\w*\d
your (?:new |temporary |home |delivery )?(?:password|pin|code|address|username) is\b
(?:that's|that is|it's|it is) (?:now |all |been )?(?:done|sorted|cancell?ed|refunded)
""")
_NO_ANSWER = _pattern(r"""
(?:i|we|me)\b[^.]{0,30}\b(?:look(?:ing)? into|check(?:ing)? (?:with|on)|find out|investigat)
(?:get|come|be) back to you|keep you (?:posted|updated)|bear with|(?:i'm|i am) not sure|i don't know
(?:pass|forward|escalat)(?:e|ed|ing)? (?:this|that|it|your \w+) (?:on|to|along)
(?:received|got) your (?:message|e?-?mail|request|enquiry)|out of (?:the )?office
""")
_PLEASANTRY = re.compile(
    r"(?:(?:i|we)(?:'m|'re| am| are| do)? )?(?:so |very |really |many )?"
    r"(?:thank|sorry (?!but)|apolog|hope|glad|good luck|congrat|enjoy|see you|get well"
    r"|have a (?:good|great|nice|lovely|wonderful)|fingers crossed|what an? |let (?:me|us) know if"
    r"|you(?:'re| are) (?:very |most )?welcome|no (?:problem|worries)(?: at all)?\W*$|my pleasure)",
    re.I,
)
_THEIR_ORDER = re.compile(r" (?:about|for|on|regarding) (?:your )?order #?\w*\d{3}[\w-]*", re.I)
# These answer one customer's way of asking, and may be the wrong reply to another's.
_OPENER = re.compile(
    r"(?:yes|no|nope|sure|absolutely|of course|certainly|no need|no problem|no worries|good news"
    r"|there is|we do|also|and|so|well|oh)(?:[,:!]| [-–—]) (?=\S+ \S+ \S)",
    re.I,
)
_CLAUSE = re.compile(r"((?:, (?:and|but|so) |; | [-–—] |—| and (?=[Ii](?:['’]?(?:ll|ve))? )))")
_NEWS = frozenset(
    telling("new changed updated longer anymore unfortunately sadly afraid sorry recently stopped")
)
# What adds to a sentence without narrowing what it says.
_ASIDE = re.compile(
    r"(?=( \([^()]*\)|^\w+(?: \w+)?, |, \w+(?=[.!]?$)"
    r"|,? (?:and|so(?! long)|like|including|because|since|plus|which) .*?(?=[.!]?$)))",
    re.I,
)
_JOINTS = frozenset(telling("like including since plus"))
_NO_APOSTROPHE = re.compile(r"\b(i(?=ve\b|ll\b|m\b)|we(?=ve\b)|you(?=re\b|ve\b)|don(?=t\b))", re.I)


def of_reply(exchange: Exchange, body: str, names: Names, template: Collection[str]) -> list[str]:
    found = general(letters.substance_of(body), exchange, names, template)
    return list(dict.fromkeys(each for each in found if _says_enough(each)))[:MAX_STATEMENTS]


def general(
    said: Iterable[str], exchange: Exchange, names: Names, template: Collection[str]
) -> Iterator[str]:
    """Each sentence without what concerns only this customer, which may leave nothing."""
    addresses = [each for each in exchange.customer.lower().split(", ") if each]
    asked = set(sentences(exchange.question))  # A reply may quote them with no mark.
    for sentence in said:
        if len(sentence) > MAX_CHARS or sentence in asked or _is_from(template, sentence):
            yield ""
            continue
        bare = names.unaddressed(plain := _THEIR_ORDER.sub("", sentence))
        rest = _general_part(plain if bare == plain else joined([bare]))
        yield "" if names.are_in(rest) or any(each in rest.lower() for each in addresses) else rest


def template_of(workspace: Workspace) -> frozenset[str]:
    """The fixed wording that our own drafts have, whatever the question."""
    texts = [block for each in workspace.skills.values() for block in blocks(each.body)]
    texts.append(workspace.manifest.mail.signature)
    texts += _sample_articles()  # An approved draft may have quoted one, and they are made up.
    pieces = (piece for text in texts for piece in re.split(r"\{\{[^{}]*\}\}", text))
    fixed = (words(each) for piece in pieces for each in sentences(piece))
    return frozenset(" ".join(each) for each in fixed if len(each) > 2)


@cache
def _sample_articles() -> list[str]:
    articles = (path.read_text("utf-8") for path in (STARTER / "knowledge").glob("*.md"))
    return [re.sub("(?m)^#.*", "", each) for each in articles]


def _says_enough(sentence: str) -> bool:
    """ "That's worrying" has one telling word, and so has the number of a list's item."""
    return len(subject(sentence)) + len(figures(sentence)) > 1


def _is_from(template: Collection[str], sentence: str) -> bool:
    plain = " ".join(words(sentence))
    return any(each in plain and len(each) >= len(plain) / 2 for each in template)


@lru_cache(4096)
def subject(text: str) -> frozenset[str]:
    """The stems that tell what a text is about, whatever its figures and whether it is news."""
    for figure in figures(text).values():
        text = text.replace(figure, " ")
    return frozenset(telling(text)) - _NEWS


def worded_in(text: str, sentence: str) -> bool:
    """Whether a text has a sentence's figures, and most of its words."""
    stems = subject(sentence)
    has_figures = figures(sentence).keys() <= figures(text).keys()
    needed = SAME_WORDS_AND_FIGURES if figures(sentence) else SAME_WORDS
    return has_figures and len(stems & subject(text)) >= needed * len(stems)


def is_personal(text: str) -> bool:
    """Whether it grants a favour, reports on one customer's case, or only puts them off."""
    text = _with_apostrophes(text)
    return any(each.search(text) for each in (_FAVOUR, _THEIR_CASE, _NO_ANSWER))


def _with_apostrophes(text: str) -> str:
    return _NO_APOSTROPHE.sub(r"\1'", text.replace("’", "'"))


def clauses(sentence: str) -> list[str]:
    """Each but the first begins with what joins it to the one before."""
    first, *rest = _CLAUSE.split(sentence)
    return [first, *(joint + text for joint, text in zip(rest[::2], rest[1::2], strict=True))]


def joined(parts: list[str]) -> str:
    """Some of a sentence's clauses, as a sentence."""
    text = "".join(parts)
    if joint := _CLAUSE.match(text):
        text = text[joint.end() :]
    return text and text[0].upper() + text[1:] + "." * (text[-1] not in ".!?。:")


def without_opener(sentence: str) -> str:
    opener = _OPENER.match(sentence)
    return joined([sentence[opener.end() :]]) if opener else sentence


def without_asides(sentence: str, is_known: Callable[[str], bool]) -> str:
    """An aside goes if none of its stems is known. That is how a name with no capital is caught."""
    for aside in _ASIDE.finditer(sentence):
        stems = set(telling(aside[1])) - _JOINTS
        if stems and not figures(aside[1]) and not any(map(is_known, stems)):
            rest = sentence[: aside.start()] + sentence[aside.end(1) :]
            return without_asides(joined([rest]), is_known)
    return sentence


def _general_part(sentence: str) -> str:
    """All that follows a favour is part of the favour."""
    parts, kept = clauses(sentence), []
    for part in parts:
        if _FAVOUR.search(_with_apostrophes(part)):
            break
        if not (is_personal(part) or _is_pleasantry(joined([part]))):
            kept.append(part)
    if kept == parts:
        return sentence
    return joined(kept) if len(telling("".join(kept))) >= 3 else ""


def _is_pleasantry(text: str) -> bool:
    goes_on = re.search(r"\d|, (?:we|you|our|it|the)\b", text)
    return bool(_PLEASANTRY.match(text.replace("’", "'"))) and not goes_on
