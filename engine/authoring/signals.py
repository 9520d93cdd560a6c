"""What a reviewer keeps doing: the same edit, the same reason, the same note."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import lru_cache
from typing import TYPE_CHECKING

from engine.authoring import facts, points
from engine.authoring.edits import changes, core, is_rewording, sentences, words
from engine.authoring.past import PastReply
from engine.authoring.points import Remark
from engine.domain.flag import FlagKind
from engine.domain.ticket import Ticket
from engine.flags.relevance import put_off
from engine.language.names import first_name
from engine.text import plain

if TYPE_CHECKING:
    from engine.models.search.encoders import Encoder

MIN_TICKETS = 2
MAX_PHRASE = 200  # Characters.
RUN = 3  # So many words in a row that a ticket has too may have come from it.


class SignalKind(StrEnum):
    EDIT = auto()
    REJECTION = auto()
    NOTE = auto()
    REPLY = auto()  # One that the operator wrote, which shows their voice.


@dataclass(frozen=True, slots=True)
class Written:
    """Where a reply of the operator's is. One from imported history has no review."""

    ticket: Ticket
    review_id: int | None


@dataclass(frozen=True, slots=True)
class Signal:
    past: PastReply | Written
    kind: SignalKind
    removed: str
    said: str  # What the reviewer typed: in the reply, as a reason or as a note.


def recurring(
    pasts: Sequence[PastReply], own: str, load: Callable[[], Encoder | None]
) -> Iterator[tuple[Signal, list[Signal]]]:
    """Each habit's wording and its evidence. `own` is the text of the agent's own files.

    A habit needs tickets that do not hold its words themselves, so no customer can dictate one.
    """
    found = [(signal, _remark(signal)) for past in pasts for signal in _signals(past)]
    firsts = points.group([remark for _, remark in found if remark.text], load)
    groups: dict[Hashable, dict[str, Signal]] = {}
    for signal, remark in found:
        groups.setdefault(firsts.get(remark, remark), {}).setdefault(signal.past.ticket.id, signal)
    habits = [list(group.values()) for group in groups.values() if len(group) >= MIN_TICKETS]
    explained = {  # A recurring replacement explains both its halves.
        (each.past.ticket.id, *half)
        for habit in habits
        for each in habit
        if each.removed and each.said
        for half in ((each.removed, ""), ("", each.said))
    }
    for habit in habits:
        left = [s for s in habit if (s.past.ticket.id, s.removed, s.said) not in explained]
        clean = [
            each
            for each in left
            if not any(borrowed(text, each.past.ticket, own) for text in (each.removed, each.said))
        ]
        if len(clean) >= MIN_TICKETS:
            uses = Counter(map(_sides, clean))
            yield min(clean, key=lambda s: (-uses[_sides(s)], len(s.said), s.said)), left


def borrowed(text: str, ticket: Ticket, own: str) -> bool:
    """Whether a text has a run of words, a name or a code from the ticket, and not from `own`."""
    theirs = spaced(f"{ticket.whole_text} {ticket.sender_name} {ticket.sender}")
    found, ours = words(text), spaced(own)
    runs = [" ".join(found[at : at + RUN]) for at in range(max(1, len(found) - RUN + 1))]
    ordinary = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
    runs += [
        word
        for at, word in enumerate(found)
        if not ordinary.fullmatch(word) or (word[at == 0 :] != word[at == 0 :].lower() and word[1:])
    ]
    return any(run in theirs and run not in ours for run in map(spaced, filter(None, runs)))


@lru_cache(64)
def spaced(text: str) -> str:
    """Words alone, each between spaces, so that `in` finds whole words."""
    return f" {' '.join(words(plain(text)))} "


def _signals(past: PastReply) -> Iterator[Signal]:
    unanswered = any(flag.kind is FlagKind.UNANSWERED for flag in past.plan.flags)
    unanswered = unanswered or any(put_off(sentences(past.draft)))  # As a language model does.
    for removed, added in _rewordings(past, unanswered):
        if max(len(removed), len(added)) <= MAX_PHRASE:
            yield Signal(past, SignalKind.EDIT, removed, added)
        for half in ((removed, ""), ("", added)) if removed and added else ():
            if len(words(text := "".join(half))) > RUN and len(text) <= MAX_PHRASE:
                yield Signal(past, SignalKind.EDIT, *half)
    notes = ((SignalKind.NOTE, note) for note in past.notes)
    for kind, text in ((SignalKind.REJECTION, past.reason), *notes):
        for part in re.split(r"[;\n]|(?<=[.!?])\s", general(text, past)):
            # A draft that had no answer is rejected for that, unless the reason is its style.
            if kind is SignalKind.REJECTION and unanswered and not points.is_only_leaning(part):
                continue
            if words(part := part.strip(" .")) and len(part) <= MAX_PHRASE:
                yield Signal(past, kind, "", part)


def _rewordings(past: PastReply, unanswered: bool) -> list[tuple[str, str]]:
    """The phrases that an edit took out and put in, without facts and what made way for them."""
    if past.approved is None or not past.edited_from:
        return []
    knowledge = plain(" ".join(each.text for each in past.plan.passages))
    changed = list(changes(general(past.edited_from, past), general(past.approved, past)))
    kept = [
        (old, new)
        for old, new in changed
        if not facts.is_new_fact(old, new, knowledge=knowledge, unanswered=unanswered)
    ]
    if len(kept) < len(changed):
        polite = [(old, new) for old, new in kept if facts.is_manner(new)]
        kept = [
            (old if facts.is_manner(old) or is_rewording(old, new) else "", new)
            for old, new in polite
            if new
        ]
    return [core(old, new) for old, new in kept]


def _remark(signal: Signal) -> Remark:
    """What to compare it by. With no text, only its kind must be the same."""
    if signal.kind is not SignalKind.EDIT:
        leaning = points.leaning(signal.said, is_complaint=signal.kind is SignalKind.REJECTION)
        if points.is_only_leaning(signal.said):
            return Remark("", leaning)
        return Remark(signal.said, (signal.kind, leaning))
    removed, said = _sides(signal)
    if len(words(said or removed)) < RUN:  # The very words are the point of so small an edit.
        return Remark("", (removed, said))
    return Remark(signal.said, ("put for", removed)) if said else Remark(signal.removed, "cut")


def _sides(signal: Signal) -> tuple[str, str]:
    return plain(signal.removed).rstrip(".!,"), plain(signal.said).rstrip(".!,")


def general(text: str, past: PastReply) -> str:
    """With the customer's name and numbers taken out, so that like edits look alike."""
    if name := first_name(past.ticket.sender_name):
        text = re.sub(rf"\b{re.escape(name)}\b", "[name]", text)
    number = re.compile(r"#?(\d[\d.,-]{1,30}\d)")
    theirs = set(number.findall(past.ticket.whole_text))
    return number.sub(lambda found: "[number]" if found[1] in theirs else found[0], text)
