"""Checking a reply to a ticket: the evidence for each sentence, and the flags that follow."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from engine.domain.evidence import Basis, Evidence, Findings
from engine.domain.flag import Flag, FlagKind
from engine.domain.ticket import Ticket
from engine.flags import deeds, prose, relevance
from engine.flags.sources import Line, Role, SourceText
from engine.flags.support import Judgement, Support
from engine.language import letters
from engine.language.languages import ENGLISH, is_foreign, language_of
from engine.language.words import words
from engine.text import one_line

MAX_SENTENCES = 200  # Of one reply. No more are compared with the sources.
MAX_SENTENCE = 2_000  # Characters.
MAX_QUOTE = 400

RESTS_ON_NOTHING = "Nothing in the knowledge, a tool's result or our own mail says this."
TOO_LONG = "The text that begins here is too long to be compared with its sources."
NOT_DONE = "No call did this."
PUTS_OFF = "The draft does not answer the ticket."
PUTS_OFF_PART = "The draft leaves this for later."
STILL_PUTS_OFF = "The reply still leaves the answer for later."
LEFT_OPEN = "The draft does not seem to answer this question."
NOT_A_REPLY = "This reads as a summary or a label, and not as a reply."


@dataclass(frozen=True, slots=True)
class ReplyToCheck:
    body: str
    ticket: Ticket
    sources: Sequence[SourceText]  # Besides the ticket's own messages.
    typed: Collection[str] = ()  # The sentences that the reviewer wrote.
    is_edited: bool = False
    is_to_customer: bool = True
    is_quoted: bool = False  # `builtin` wrote it, and has itself flagged what it left unanswered.


def typed_sentences(versions: Iterable[tuple[str, str]]) -> set[str]:
    """Those that first appeared in an edit. Each version is a draft and its edited text."""
    drafted, typed = set[str](), set[str]()
    for draft, body in versions:
        drafted |= set(_sentences(draft)) - typed
        typed |= set(_sentences(body)) - drafted
    return typed


def check(reply: ReplyToCheck) -> Findings:
    sources = [*reply.sources, *_thread(reply.ticket)]
    language = language_of(reply.body)
    evidence, flags = [], []
    for span, sentence, judged in _judged(reply, sources, language):
        basis, line = judged.basis, judged.line
        text = reply.body[span.start : span.end]
        is_read = basis is not Basis.TYPED and 0 < len(sentence) <= MAX_SENTENCE
        claim = deeds.claimed(sentence) if is_read else None
        if claim and (line := deeds.proof(claim, sources)):
            basis = Basis.SUPPORTED
        elif claim:
            basis = Basis.UNSUPPORTED
            flags.append(Flag(FlagKind.NOT_DONE, text, NOT_DONE))
        elif basis is Basis.UNSUPPORTED:
            flags.append(Flag(FlagKind.UNSUPPORTED, text, RESTS_ON_NOTHING))
        elif basis is Basis.REVERSED and line:
            note = f"{line.source.name} says: “{one_line(line.text, MAX_QUOTE)}”"
            flags.append(Flag(FlagKind.UNSUPPORTED, text, note))
        elif basis is Basis.UNCHECKED and not is_read:
            flags.append(Flag(FlagKind.UNCHECKED, text[:40], TOO_LONG))
        evidence.append(Evidence(*span, basis, *_cite(line)))
    if reply.is_to_customer and evidence:
        flags += _misfits(reply, sources, evidence, language)
    return Findings(flags, evidence)


def doubt(evidence: Iterable[Evidence], body: str, facts: Collection[str]) -> list[Evidence]:
    """A sentence is unsupported if it holds one of these amounts, dates or links."""
    return [
        each._replace(basis=Basis.UNSUPPORTED)
        if each.basis not in (Basis.TYPED, Basis.REVERSED)
        and any(x in each.text(body) for x in facts)
        else each
        for each in evidence
    ]


def _sentences(text: str) -> Iterator[str]:
    return (span.on_one_line(text) for span, _ in prose.reply_spans(text))


def _thread(ticket: Ticket) -> Iterator[SourceText]:
    yield SourceText(Role.CUSTOMER, "The customer", f"{ticket.subject}\n\n{ticket.sender_name}")
    for message in ticket.messages:
        if message.outgoing:
            yield SourceText(Role.OURS, "Our earlier reply", message.body)
        else:  # What they quote of our mail may have been changed, so it is only their word.
            yield SourceText(Role.CUSTOMER, "The customer", f"{message.body}\n\n{message.quoted}")


def _judged(
    reply: ReplyToCheck, sources: Sequence[SourceText], language: str
) -> Iterator[tuple[prose.Span, str, Judgement]]:
    support, is_comparable = Support(sources), _is_comparable(language, sources)
    found = prose.reply_spans(reply.body)
    spans = list(islice(found, MAX_SENTENCES))
    texts = [span.on_one_line(reply.body) for span, _ in spans]
    settled: dict[str, Judgement] = {}
    for (_, is_frame), text in zip(spans, texts, strict=True):
        if text in reply.typed:
            settled[text] = Judgement(Basis.TYPED)
        elif len(text) > MAX_SENTENCE:
            settled[text] = Judgement(Basis.UNCHECKED)
        elif is_frame:
            settled[text] = Judgement(Basis.COURTESY)
        elif not is_comparable:
            line = support.copied_from(text)
            settled[text] = Judgement(Basis.SUPPORTED if line else Basis.UNCHECKED, line)
    is_letter = bool(prose.greeting_of(reply.body)) or _calls_by_name(texts[:1], reply.ticket)
    paragraphs, ended = [list[str]()], 0
    for ((start, end), _), text in zip(spans, texts, strict=True):
        if reply.body.count("\n", ended, start) > 1:
            paragraphs.append([])
        if text not in settled:
            paragraphs[-1].append(text)
        ended = end
    judgements = support.judge(paragraphs, is_letter=is_letter)
    for text, judged in zip(chain(*paragraphs), judgements, strict=True):
        # Only English courtesy and paraphrase are known, so another language is not doubted.
        is_unsure = language not in ("", ENGLISH) and judged.basis is not Basis.SUPPORTED
        settled[text] = Judgement(Basis.UNCHECKED) if is_unsure else judged
        is_own = judged.basis is Basis.UNSUPPORTED or _is_from_instructions(judged)
        if is_own and any(relevance.put_off([text])):
            settled[text] = Judgement(Basis.COURTESY)  # It says that we do not know yet.
    yield from ((span, text, settled[text]) for (span, _), text in zip(spans, texts, strict=True))
    if beyond := next(found, None):
        yield prose.Span(beyond[0].start, len(reply.body)), "", Judgement(Basis.UNCHECKED)


def _is_from_instructions(judged: Judgement) -> bool:
    return judged.line is not None and judged.line.source.role is Role.BACKGROUND


def _calls_by_name(sentences: Sequence[str], ticket: Ticket) -> bool:
    """As "Oh no, Dana!" does, which opens a letter with no greeting."""
    return any(name in words(each) for name in words(ticket.sender_name)[:1] for each in sentences)


def _is_comparable(language: str, sources: Sequence[SourceText]) -> bool:
    """Whether the reply shares a language with its knowledge, as far as one can tell."""
    known = {language_of(each.text) for each in sources if each.role is Role.KNOWLEDGE}
    return not known or "" in known or (language or ENGLISH) in known


def _cite(line: Line | None) -> tuple[str, str]:
    return (line.source.name, one_line(line.text, MAX_QUOTE)) if line else ("", "")


def _misfits(
    reply: ReplyToCheck, sources: Sequence[SourceText], evidence: Sequence[Evidence], language: str
) -> Iterator[Flag]:
    body, ticket = reply.body, reply.ticket
    if name := relevance.wrong_name(body, ticket):
        whose = f"is from {ticket.sender_name}" if ticket.sender_name else "does not give this name"
        yield Flag(FlagKind.NAME, name, f"The ticket {whose}.")
    # A photo or a bare number has no language, so their earlier words tell it.
    said = [ticket.body, *(m.body for m in ticket.messages[:-6:-1] if not m.outgoing)]
    found = (language_of(letters.parts(each).body) or language_of(each) for each in said)
    theirs = next(filter(None, found), "" if any(said) else language_of(ticket.subject))
    if not theirs and language == ENGLISH and is_foreign(letters.parts(ticket.body).body):
        theirs = "another language"
    if language and theirs and language != theirs:
        note = f"The customer wrote in {theirs}, and this is in {language}."
        yield Flag(FlagKind.LANGUAGE, "", note)
    if any(x.basis is Basis.TYPED for x in evidence) or (reply.is_edited and reply.is_quoted):
        # A person has answered as they saw fit, but may have overlooked what the agent put off.
        kept = {each.text(body) for each in evidence if each.basis is Basis.COURTESY}
        later = relevance.put_off([each.text(body)[:MAX_SENTENCE] for each in evidence])
        yield from (Flag(FlagKind.QUESTION, text, STILL_PUTS_OFF) for text in later if text in kept)
    elif shown := relevance.not_a_reply(body):
        yield Flag(FlagKind.NOT_A_REPLY, shown, NOT_A_REPLY)
    elif not reply.is_quoted:
        yield from _unanswered(
            reply,
            sources,
            evidence,
            is_english=language in ("", ENGLISH) and theirs in ("", ENGLISH),
        )


def _unanswered(
    reply: ReplyToCheck,
    sources: Sequence[SourceText],
    evidence: Sequence[Evidence],
    *,
    is_english: bool,
) -> Iterator[Flag]:
    cited = {each.source for each in evidence if each.basis is Basis.SUPPORTED}
    informing = [each for each in sources if each.role not in (Role.BACKGROUND, Role.CUSTOMER)]
    used = [each for each in informing if each.name in cited]
    names = {each.name for each in used}
    copied = {x.quote for x in evidence if x.basis is Basis.SUPPORTED and x.source in names}
    asked = relevance.questions(reply.ticket.body)
    # The knowledge itself may say that the team will get back to them.
    own = [
        text
        for each in evidence
        if (text := each.text(reply.body)[:MAX_SENTENCE]) not in copied
        and (each.quote not in copied or {"i", "me"} & set(words(text)))
    ]
    if later := list(relevance.put_off(own)):
        yield Flag(FlagKind.UNANSWERED, later[0], PUTS_OFF_PART if used else PUTS_OFF)
    elif not is_english:
        if not informing:
            yield Flag(FlagKind.UNANSWERED, "", "No passage of the knowledge base bears on this.")
    elif "?" in reply.body and not used:
        return  # It asks the customer for what it needs first.
    elif asked and all(each.basis is Basis.COURTESY for each in evidence):
        yield Flag(FlagKind.UNANSWERED, "", PUTS_OFF)
    else:
        stating = [each for each in evidence if each.basis is not Basis.COURTESY]
        texts = [*(each.text(reply.body) for each in stating), *copied, *(s.heading for s in used)]
        for question in relevance.left_open(asked, " ".join(texts), is_informed=bool(used)):
            yield Flag(FlagKind.QUESTION, question, LEFT_OPEN)
