"""What a reviewer keeps doing: the same edit, the same reason, the same note."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import lru_cache
from itertools import product

from engine.authoring.edits import phrases, plain, words
from engine.authoring.past import PastReply
from engine.models.builtin.extract import first_name

MIN_TICKETS = 2
MAX_PHRASE = 200  # Characters.
RUN = 3  # So many words in a row that a ticket has too may have come from it.
SAME_POINT = 0.6  # The share of their words that two reasons need in common.

_FILLER = frozenset(
    """
    a an and are be bit draft far for i is it its it's make much of on please really reply so that
    the this to too very was way we you
    """.split()  # noqa: SIM905
)
_NEGATIONS = frozenset({"no", "not", "never", "don't", "doesn't", "didn't", "less", "without"})


class SignalKind(StrEnum):
    EDIT = auto()
    REJECTION = auto()
    NOTE = auto()


@dataclass(frozen=True, slots=True)
class Signal:
    past: PastReply
    kind: SignalKind
    removed: str
    said: str  # What the reviewer typed: in the reply, as a reason or as a note.


def recurring(pasts: Sequence[PastReply], own: str) -> Iterator[tuple[Signal, list[Signal]]]:
    """Each habit's wording and its evidence. `own` is the text of the agent's own files.

    A habit needs tickets that do not hold its words themselves, so no customer can dictate one.
    """
    groups: dict[object, dict[str, Signal]] = {}
    points: dict[str, list[frozenset[str]]] = {}
    for past in pasts:
        for signal in _signals(past):
            is_edit = signal.kind is SignalKind.EDIT
            key = _sides(signal) if is_edit else _point(signal.said, points)
            if key:
                groups.setdefault(key, {}).setdefault(past.ticket.id, signal)
    for key in [key for key in groups if isinstance(key, tuple) and all(key)]:
        if len(groups[key]) >= MIN_TICKETS:  # A recurring replacement explains both its halves.
            for half, ticket in product(((key[0], ""), ("", key[1])), groups[key]):
                groups.get(half, {}).pop(ticket, None)
    for group in groups.values():
        if len(group) < MIN_TICKETS:
            continue
        clean = [
            each
            for each in group.values()
            if not any(borrowed(text, each.past, own) for text in (each.removed, each.said))
        ]
        if len(clean) >= MIN_TICKETS:
            yield min(clean, key=lambda each: (len(each.said), each.said)), list(group.values())


def borrowed(text: str, past: PastReply, own: str) -> bool:
    """Whether a text has a run of words, a name or a code from the ticket, and not from `own`."""
    theirs = spaced(f"{past.ticket.whole_text} {past.ticket.sender_name} {past.ticket.sender}")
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
    if past.approved is not None and past.edited_from:
        before, after = _general(past.edited_from, past), _general(past.approved, past)
        for removed, added in phrases(before, after):
            if max(len(removed), len(added)) <= MAX_PHRASE:
                yield Signal(past, SignalKind.EDIT, removed, added)
            for half in ((removed, ""), ("", added)) if removed and added else ():
                if len(words(text := "".join(half))) > RUN and len(text) <= MAX_PHRASE:
                    yield Signal(past, SignalKind.EDIT, *half)
    notes = ((SignalKind.NOTE, note) for note in past.notes)
    for kind, text in ((SignalKind.REJECTION, past.reason), *notes):
        for part in re.split(r"[;\n]|(?<=[.!?])\s", _general(text, past)):
            if 0 < len(part := part.strip(" .")) <= MAX_PHRASE:
                yield Signal(past, kind, "", part)


def _sides(signal: Signal) -> tuple[str, str]:
    return plain(signal.removed).rstrip(".!,"), plain(signal.said).rstrip(".!,")


def _general(text: str, past: PastReply) -> str:
    """With the customer's name and numbers taken out, so that like edits look alike."""
    if name := first_name(past.ticket.sender_name):
        text = re.sub(rf"\b{re.escape(name)}\b", "[name]", text)
    number = re.compile(r"#?(\d[\d.,-]{1,30}\d)")
    theirs = set(number.findall(past.ticket.whole_text))
    return number.sub(lambda found: "[number]" if found[1] in theirs else found[0], text)


def _point(text: str, points: dict[str, list[frozenset[str]]]) -> frozenset[str]:
    """The words of the first reason that said much the same. `points` finds those by word."""
    own = frozenset(word.removesuffix("s") for word in words(plain(text)) if word not in _FILLER)
    for other in (each for word in sorted(own) for each in points.get(word, ())):
        if len(own & other) >= SAME_POINT * len(own | other) and not (own ^ other) & _NEGATIONS:
            return other
    for word in own:
        points.setdefault(word, []).append(own)
    return own
