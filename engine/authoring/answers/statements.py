"""The sentences of a reply that could be said to any customer."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache, lru_cache

from engine.authoring.answers.figures import figures
from engine.domain.exchange import Exchange, stands_for_many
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
(?:i|we)(?:'ll| will|'ve| have) waive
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
_CLAUSE = re.compile(r"((?:, (?:and|but|so) |; | [-–—] |—))")
_NEWS = frozenset(
    telling("new changed updated longer anymore unfortunately sadly afraid sorry recently stopped")
)
_TITLES = frozenset({"mr", "mrs", "ms", "dr", "the", "customer", "team", "support", "info"})


def person(exchange: Exchange) -> str:
    """What tells one customer from another. A tag after a plus sign makes no new one."""
    address = exchange.customer.lower().split(", ")[0]
    if stands_for_many(address):
        return exchange.customer_name.casefold() or exchange.ticket_id
    return re.sub(r"\+[^@]*", "", address)


def of_reply(exchange: Exchange, template: Collection[str]) -> list[str]:
    found = general(letters.substance(exchange.reply), exchange, template)
    return list(dict.fromkeys(each for each in found if _says_enough(each)))[:MAX_STATEMENTS]


def general(said: Iterable[str], exchange: Exchange, template: Collection[str]) -> Iterator[str]:
    """Each sentence without what concerns only this customer, which may leave nothing."""
    called = _called(exchange)
    addresses = (re.escape(each) for each in exchange.customer.split(", ") if each)
    theirs = "|".join([*(f"(?i:{each})" for each in addresses), *filter(None, [called])])
    for sentence in said:
        if len(sentence) > MAX_CHARS or _is_from(template, sentence):
            yield ""
            continue
        rest = _general_part(_without_address(_THEIR_ORDER.sub("", sentence), called))
        yield "" if theirs and re.search(rf"\b(?:{theirs})\b", rest) else rest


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
    text = text.replace("’", "'")
    return any(each.search(text) for each in (_FAVOUR, _THEIR_CASE, _NO_ANSWER))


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


def _general_part(sentence: str) -> str:
    """All that follows a favour is part of the favour."""
    parts, kept = clauses(sentence), []
    for part in parts:
        if _FAVOUR.search(part.replace("’", "'")):
            break
        if not (is_personal(part) or _is_pleasantry(joined([part]))):
            kept.append(part)
    if kept == parts:
        return sentence
    return joined(kept) if len(telling("".join(kept))) >= 3 else ""


def _is_pleasantry(text: str) -> bool:
    goes_on = re.search(r"\d|, (?:we|you|our|it|the)\b", text)
    return bool(_PLEASANTRY.match(text.replace("’", "'"))) and not goes_on


def _called(exchange: Exchange) -> str:
    """A pattern for the names that this customer goes by, in the header and in our greeting."""
    greeted = re.findall(r"[^\W\d]{2,}", letters.parts(exchange.reply).greeting)
    greeted = greeted[1:] if len(greeted) > 1 else []
    found = {*re.findall(r"[^\W\d]{2,}", exchange.customer_name.title())}
    found |= {each for each in greeted if each[0].isupper()}
    return "|".join(sorted(each for each in found if each.lower() not in _TITLES))


def _without_address(sentence: str, called: str) -> str:
    """ "No need, Gus, it is safe" becomes "No need, it is safe"."""
    if not called:
        return sentence
    name = rf"(?:{called})(?: (?:{called}))?"
    bare = re.sub(rf"^{name}, |(?:,|(?<=^Yes)|(?<=^No)) {name}(?=[,.!?]|$)", "", sentence)
    return sentence if bare == sentence else joined([bare])
