"""Making an answer of one reply. No other customer vouches for it, so a person must read it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from engine.authoring.answers import customers, own_words, saved, statements, titles
from engine.authoring.answers.figures import figures, names, tokens
from engine.authoring.answers.statements import subject, without_opener, worded_in
from engine.domain.exchange import Exchange
from engine.domain.flag import FlagKind
from engine.domain.proposal import ProposedAnswer, Told
from engine.domain.ticket import Ticket
from engine.errors import BadInput
from engine.flags import facts
from engine.language import letters
from engine.language.courtesy import is_courtesy
from engine.language.sentences import locate, sentences
from engine.language.words import COMMON, words
from engine.text import digest
from engine.workspace.version import Workspace

NEW_WORDS = 3  # The fewest telling words of a sentence that is worth offering as an answer.

_SOMEONE = re.compile(
    r"\b(?i:my|our|your|his|her) (?:\w+ )?(?:wife|husband|partner|son|daughter|child|mum|mom|mother"
    r"|dad|father|sister|brother|friend|colleague|boss|neighbou?r|dog|cat|name is),? "
    r"([A-Z]\w+|[a-z]+(?<!ed)(?<!s)\b)|\b(?:called|named|Mrs?|Ms|Dr)\.? ([A-Z]\w+)"
    r"|\b(?:mrs?|ms|dr|you and|(?:hi|hello|love) to)\.? (\w+)"
)
# The checks on a draft know these only by their capitals.
_IN_LOWER_CASE = re.compile(
    r"\b\d+\w? (?:[a-z]+ ){1,2}(?:road|rd|street|st|lane|avenue|ave|close|drive|way|row|terrace)\b"
    rf"|(?<=\bcode )(?!(?:{'|'.join(sorted(COMMON))})\b)\w+"
)
_CODE = re.compile(r"[^\W\d]-?\d|\d{4}")
_PLAIN_LINK = re.compile(r"[^\d?=]*")


@dataclass(frozen=True, slots=True)
class Prepared:
    proposal: ProposedAnswer
    left_out: list[str]  # Sentences that went, or were cut, as they concern only this customer.


def prepare(workspace: Workspace, ticket: Ticket, reply: str, at: float) -> Prepared:
    """The reply's body keeps its paragraphs and lists."""
    body = own_words.parts(reply).body
    text, left_out, end = "", [], 0
    for sentence, kept in _cleaned(workspace, ticket, reply):
        place = locate(sentence, body, end)
        gap, end = (body[end : place.start()], place.end()) if place else (" ", end)
        text += gap + (kept if text.strip() else without_opener(kept))
        left_out += [sentence] * (kept != sentence and not is_courtesy(sentence))
    text = re.sub(r"\n{3,}", "\n\n", re.sub(r" *\n *", "\n", re.sub(" +", " ", text))).strip()
    if not subject(text):
        raise BadInput("This reply holds nothing that could be said to another customer.")
    question = letters.question(ticket.subject, ticket.body)
    told = Told(ticket.id, ticket.requester, at, question, text)
    id, title = "a" + digest(text.split())[:7], titles.title(text, [question])
    return Prepared(ProposedAnswer(id, title, text, [told]), left_out)


def is_new(workspace: Workspace, ticket: Ticket, reply: str, known: Iterable[str]) -> bool:
    """Whether it states something general that neither these texts nor an answer has."""
    texts = [*known, *(each.text for each in saved.answers(workspace).values())]
    stated = (kept for _, kept in _cleaned(workspace, ticket, reply) if not kept.endswith("?"))
    return any(
        len(subject(each)) + len(figures(each)) >= NEW_WORDS
        and not any(worded_in(text, each) for text in texts)
        for each in stated
    )


def _cleaned(workspace: Workspace, ticket: Ticket, reply: str) -> Iterator[tuple[str, str]]:
    """Each sentence of the body, and what may be kept of it."""
    who = ticket.requester, ticket.sender_name
    exchange = Exchange(ticket.id, 0, *who, ticket.subject, ticket.body, reply, 0)
    theirs = [ticket.subject, ticket.body, *(m.body for m in ticket.messages if not m.outgoing)]
    signed = " ".join(letters.parts(each).closing for each in theirs)
    mentioned = ("".join(each) for text in (*theirs, reply) for each in _SOMEONE.findall(text))
    people = set(words(" ".join(mentioned))) - COMMON
    private, written = tokens(signed), "\n".join(theirs)
    sums = {each for each in figures(written) if each.kind in ("price", "number")}

    def is_theirs(clause: str) -> bool:
        details = [*_details(clause), *(text for f, text in figures(clause).items() if f in sums)]
        is_named = private & names(f"and {clause}") or people.intersection(words(clause))
        is_own_sum = clause.lower().startswith("your ") and "price" in (
            f.kind for f in figures(clause)
        )
        is_told = any(each in written or not _is_known(workspace, each) for each in details)
        return bool(is_named or is_own_sum or is_told)

    greeting, body, _ = own_words.parts(reply)
    said, called = sentences(body), customers.names_of(exchange, greeting)
    general = statements.general(said, exchange, called, statements.template_of(workspace))
    for sentence, rest in zip(said, general, strict=True):
        parts = [] if is_courtesy(sentence) else statements.clauses(rest)
        kept = [part for part in parts if not is_theirs(part)]
        if kept != parts:
            rest = statements.joined(kept) if len(subject("".join(kept))) >= NEW_WORDS else ""
        yield sentence, rest if parts else ""


def _details(clause: str) -> Iterator[str]:
    """Codes, phone numbers, addresses, days of the calendar, and links made for one person."""
    for fact in facts.scan(clause):
        is_day = fact.kind is FlagKind.DATE and fact.needs[0].startswith(("date", "day"))
        is_link = fact.kind is FlagKind.LINK and not _PLAIN_LINK.fullmatch(fact.text)
        if is_day or is_link or fact.kind in (FlagKind.ORDER, FlagKind.PHONE, FlagKind.ADDRESS):
            yield fact.text
    yield from _IN_LOWER_CASE.findall(clause)
    yield from (word.strip(".,;:!?()") for word in clause.split() if _CODE.search(word))


def _is_known(workspace: Workspace, detail: str) -> bool:
    """Whether the business publishes it: in its knowledge, or in its own settings."""
    paths = ["workspace.yaml", *(p for paths in workspace.knowledge.values() for p in paths)]
    whole = re.compile(rb"(?<!\w)%s(?!\w)" % re.escape(detail.encode(errors="replace")))
    return any(whole.search(workspace.files.get(path, b"")) for path in paths)
