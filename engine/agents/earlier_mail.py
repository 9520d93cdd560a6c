"""What this customer asked in other tickets, and what we replied. It reaches only their own."""

import re
from collections.abc import Sequence
from dataclasses import replace

from engine.agents import dates
from engine.domain.exchange import Exchange
from engine.domain.knowledge import Passage
from engine.domain.run import HISTORY
from engine.domain.ticket import Ticket
from engine.language import letters
from engine.store import exchanges
from engine.store.rows import Db
from engine.text import one_line

LOOKED_AT = 50  # The newest exchanges, of which those that fit the room are chosen.
LOCAL_ROOM, HOSTED_ROOM = 3_000, 10_000  # Characters.
MAX_QUESTION, MAX_REPLY = 300, 1_000
MAX_PROMISES = 3  # In a summary that `builtin` wrote.

_PROMISE = re.compile(
    r"\b(?:(?:i|we|you)(?:['’]ll| will| shall| won['’]t|(?:['’]re| are|['’]m| am) going to)"
    r"|will be|promise|guarantee|next (?:order|time|purchase|invoice|month)|on us|on the house"
    r"|free of charge|for free|no (?:extra )?(?:charge|cost)|waive|exception|goodwill)",
    re.I,
)


def of(db: Db, ticket: Ticket, *, room: int, before: float | None = None) -> list[Exchange]:
    """The oldest comes first. Replies that promise something get the room before newer ones."""
    found = exchanges.of_customer(db, ticket.customers, but_ticket=ticket.id, limit=LOOKED_AT)
    found = [each for each in found if before is None or each.at < before]
    chosen = []
    for each in found[:1] + sorted(found[1:], key=lambda each: not _promises(each.reply)):
        short = replace(each, question=_gist(each.question), reply=_trimmed(each.reply))
        if (size := len(short.question) + len(short.reply) + len(_title(short))) <= room:
            chosen.append(short)
            room -= size
    return sorted(chosen, key=lambda each: each.at)


def inputs(earlier: Sequence[Exchange], *, with_questions: bool) -> dict[str, str]:
    """A skill that writes from the summary gets only our own words."""
    told = (
        f"{_title(each)}\nThey wrote: {each.question}\nWe replied: {each.reply}"
        if with_questions
        else f"On {dates.day(each.at)} we wrote: {each.reply}"
        for each in earlier
    )
    name = "earlier mail with this customer" if with_questions else "our earlier replies to them"
    return {f"{name}, in other tickets": "\n\n".join(told)} if earlier else {}


def evidence(earlier: Sequence[Exchange]) -> list[Passage]:
    return [
        Passage(HISTORY, each.ticket_id, f"Our reply of {_title(each)}", each.reply)
        for each in earlier
    ]


def reminder(earlier: Sequence[Exchange]) -> str:
    """Lines for the summary, where no language model can work a promise into the reply."""
    said = [(each, " ".join(_promises(each.reply))) for each in reversed(earlier)]
    lines = [f"Promised on {dates.day(e.at)}: {one_line(text, 400)}" for e, text in said if text]
    if said and not said[0][1]:  # The rule for promises knows only the usual English wordings.
        last = earlier[-1]
        lines.insert(
            MAX_PROMISES - 1, f"We last wrote on {dates.day(last.at)}: {_gist(last.reply)}"
        )
    return "\n".join(lines[:MAX_PROMISES])


def _title(exchange: Exchange) -> str:
    return f"{dates.day(exchange.at)}, about “{one_line(exchange.subject, 80)}”"


def _promises(reply: str) -> list[str]:
    return list(filter(_PROMISE.search, letters.substance(reply)))


def _gist(text: str) -> str:
    return one_line(" ".join(letters.substance(text)) or text, MAX_QUESTION)


def _trimmed(reply: str) -> str:
    """Without its greeting and its closing. A long one keeps its promises and its start."""
    body = letters.parts(reply).body or reply
    if len(body) <= MAX_REPLY:
        return body
    promises = one_line(" ".join(_promises(reply)), MAX_REPLY * 2 // 3)
    return f"{one_line(body, MAX_REPLY - len(promises))} {promises}".strip()
