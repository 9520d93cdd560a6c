"""Reasons to look twice at a draft, found without a model."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import combinations_with_replacement, islice

from engine.domain.flag import Flag, FlagKind
from engine.domain.knowledge import Passage
from engine.domain.mail import Mail
from engine.flags import prose, wording
from engine.flags.facts import MAX_FACTS, keys, scan
from engine.flags.vocabulary import terms
from engine.policy.recipients import addresses
from engine.text import HIDDEN
from engine.workspace.starter import is_sample

MAX_OF_A_KIND = 20
NOTES = {
    FlagKind.AMOUNT: "This amount is in neither the ticket nor the knowledge used.",
    FlagKind.DATE: "This date or period is in neither the ticket nor the knowledge used.",
    FlagKind.LINK: "This link is in neither the ticket nor the knowledge used.",
    FlagKind.ADDRESS: "This address is in neither the ticket nor the knowledge used.",
    FlagKind.ORDER: "This number is in neither the ticket nor the knowledge used.",
    FlagKind.PHONE: "This phone number is in neither the ticket nor the knowledge used.",
    FlagKind.PROMISE: "This promises a refund or a credit.",
    FlagKind.PLACEHOLDER: "This looks like a placeholder that was not filled in.",
    FlagKind.RECIPIENT: "This recipient is not the ticket's sender.",
    FlagKind.INJECTION: (
        "The ticket gives the agent instructions. Check that the draft ignored them."
    ),
    FlagKind.HIDDEN: "The draft holds a character that its reader will not see.",
    FlagKind.UNCHECKED: (
        f"Only the draft's first {MAX_FACTS:,} numbers, dates and links were checked."
    ),
}
_ARITHMETIC = re.compile(
    r"\b(?:difference|total|(?:al)?together|in all|combined|remain|leav(?:es|ing)|extra|over)", re.I
)


def facts(text: str) -> list[str]:
    """What a text bears out, in the form that `find` takes as `known`."""
    return sorted(keys(text))


def find(
    draft: str,
    *,
    ticket: str,
    sender: str,
    mails: list[Mail],
    passages: list[Passage],
    known: list[str],
    demo: bool,
    copied: Collection[str] = (),
) -> list[Flag]:
    """A flag's `text` is a part of the draft, of the ticket for `injection`, or a recipient.

    `copied` holds the addresses that the workflow itself puts in cc.
    """
    sources = [ticket, *(f"{each.title}\n{each.text}\n{each.link}" for each in passages)]
    recipients = addresses([each for mail in mails for each in (mail.to, mail.cc, mail.bcc)])
    expected = {each.lower() for each in (sender, *copied)}
    blanks = islice(dict.fromkeys(wording.placeholders(draft)), 5 * MAX_OF_A_KIND)
    found: dict[FlagKind, Iterable[str]] = {
        FlagKind.INJECTION: wording.injections(ticket),
        FlagKind.RECIPIENT: [to for to in recipients if sender and to.lower() not in expected],
        FlagKind.HIDDEN: HIDDEN.findall(draft.replace("\r\n", "\n")),
        FlagKind.PROMISE: wording.promises(draft),
        FlagKind.PLACEHOLDER: [each for each in blanks if all(each not in s for s in sources)],
        **_unfounded(draft, [*sources, sender], known),
    }
    flags = [
        Flag(kind, text, NOTES[kind])
        for kind, texts in found.items()
        for text in islice(dict.fromkeys(texts), MAX_OF_A_KIND)
    ]
    return flags if demo else [*flags, *_samples(draft, passages)]


def _unfounded(draft: str, sources: list[str], known: list[str]) -> dict[FlagKind, list[str]]:
    # A line that was copied whole from a passage needs no closer look.
    copied = {line for source in sources[1:] for line in source.split("\n")}
    written = "\n".join(line for line in draft.split("\n") if line not in copied)
    scanned = list(islice(scan(written), MAX_FACTS + 1))
    open_facts = [fact for fact in dict.fromkeys(scanned[:MAX_FACTS]) if fact.kind]
    stated = set(known)
    for source in ("", *sources):
        if not open_facts:
            break
        stated |= keys(source)
        open_facts = [fact for fact in open_facts if stated.isdisjoint(fact.needs)]
    sums = any(fact.kind is FlagKind.AMOUNT for fact in open_facts) and _ARITHMETIC.search(written)
    worked_out = _worked_out(sources[0]) if sums else set()
    found = {FlagKind.UNCHECKED: [fact.text for fact in scanned[MAX_FACTS:]]}
    for fact in open_facts:
        if fact.kind and worked_out.isdisjoint(fact.needs):
            found.setdefault(fact.kind, []).append(fact.text)
    return found


def _worked_out(ticket: str) -> set[str]:
    """Sums and differences of a ticket's amounts, if they are too few to match by chance."""
    named = [re.fullmatch(r"([^\d\s%#]+)(\d+\.\d\d)", key) for key in keys(ticket)]
    amounts = [(each[1], float(each[2])) for each in named if each]
    pairs = combinations_with_replacement(amounts if len(amounts) <= 4 else [], 2)
    return {
        f"{sign}{value:.2f}"
        for (sign, a), (other, b) in pairs
        for value in (a + b, abs(a - b))
        if sign == other and value
    }


def _samples(draft: str, passages: list[Passage]) -> Iterator[Flag]:
    """One flag for each file of made-up knowledge that the draft copies or rewords."""
    flagged = set()
    for passage in passages:
        for paragraph in _sample_paragraphs(passage.text):
            if passage.document not in flagged and (text := _taken_from(paragraph, draft)):
                flagged.add(passage.document)
                note = f"This is the starter's made-up knowledge. Replace {passage.document}."
                yield Flag(FlagKind.SAMPLE, text, note)


@lru_cache(maxsize=64)
def _sample_paragraphs(text: str) -> list[str]:
    return [part.strip() for part in text.split("\n\n") if is_sample(part)]


def _taken_from(paragraph: str, draft: str) -> str:
    if paragraph in draft:
        return paragraph
    words = set(terms(paragraph))
    for start, end in prose.spans(draft):
        own = set(terms(draft[start:end]))
        if len(own & words) >= max(4, len(own) / 2):
            return draft[start:end]
    return ""
