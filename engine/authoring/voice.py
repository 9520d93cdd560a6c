"""The operator's voice, measured from the replies that they wrote or edited."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from engine.authoring import formulas, past
from engine.authoring.edits import distance, words
from engine.authoring.formulas import Frame
from engine.authoring.signals import Signal, SignalKind, Written
from engine.language.sentences import MAX_READ
from engine.store import exchanges, past_replies, tickets
from engine.store.rows import Db
from engine.text import plain, plural

RECENT = 200  # Replies that are looked through.
MIN_CUSTOMERS = 3  # Who were sent a greeting or a sign-off, before it counts as a habit.
MIN_TEXTS = 5  # Different replies in the operator's own words, for their length and tone.
USUAL = 1 / 5  # The share of the replies that the commonest greeting or sign-off needs.
INERTIA = 1.25  # How much commoner a form must be than the noted one, to take its place.

_CONTRACTED = r"(?i)n't\b|'(?:ll|re|ve|m|d)\b|\b(?:it|that|there|here)'s"
_SPELT_OUT = (
    r"(?i)\b(?:cannot|(?:do|does|did|is|are|will) not|(?:I|we|you) (?:am|are|will)|it is)\b"
)
# A habit, its opposite, and what the note says when the first prevails.
_EITHER = (
    (_CONTRACTED, _SPELT_OUT, "Use contractions."),
    (_SPELT_OUT, _CONTRACTED, "Use no contractions."),
    (r"\bI(?:'| (?:am|have|will|can)\b)", r"\b[Ww]e\b", "Say “I” rather than “we”."),
    (r"\b[Ww]e(?:'| (?:are|have|will|can|do)\b)", r"\bI\b", "Say “we” rather than “I”."),
)
_EMOJI = "[\u2600-\u27bf\U0001f300-\U0001faff]"


@dataclass(frozen=True, slots=True)
class Sample:
    """A reply that is not an agent's draft as it stood."""

    source: Written
    customer: str
    sent: Frame
    drafted: Frame  # It is empty if no agent drafted the reply.

    @property
    def is_own_text(self) -> bool:
        """Whether the operator typed most of its body."""
        sent, drafted = self.sent.body, self.drafted.body
        kept = (distance(sent, "") + distance(drafted, "") - distance(sent, drafted)) / 2
        return kept < distance(sent, "") / 2


@dataclass(frozen=True, slots=True)
class Voice:
    greeting: str  # Each of these three is empty if the replies show no habit.
    sign_off: str
    length: int  # The usual number of words between the two.
    tone: list[str]
    evidence: list[Signal]

    @property
    def essence(self) -> tuple[str, str, int]:
        """It stays the same while the length wavers, so that a note is not proposed every day."""
        return self.greeting, self.sign_off, self.length and round(math.log2(self.length))

    @property
    def note(self) -> str:
        said = (
            self.greeting and f"Open with “{self.greeting}”.",
            self.length and f"Write about {self.length} words, unless the answer needs more.",
            *self.tone,
            self.sign_off and f"Close with “{self.sign_off}”.",
        )
        return " ".join(["Write in our voice.", *(str(each) for each in said if each)])


def samples(db: Db) -> list[Sample]:
    """The newest reply of each ticket, the newest first."""
    found, seen = [], set[str]()
    for each in exchanges.newest(db, RECENT):
        if each.ticket_id in seen:
            continue
        reply = each.reply[:MAX_READ]
        drafts = past.load(db, past_replies.of_ticket(db, each.ticket_id))
        texts = [(text, one.review_id) for one in drafts for text in _drafted(one)]
        draft, review = min(texts, key=lambda one: distance(one[0], reply), default=("", None))
        if plain(draft) != plain(reply):
            seen.add(each.ticket_id)
            source, name = Written(tickets.get(db, each.ticket_id), review), each.customer_name
            frames = formulas.frame(reply, name), formulas.frame(draft, name)
            found.append(Sample(source, each.customer.lower() or each.ticket_id, *frames))
    return found


def measure(replies: Sequence[Sample], earlier_note: str) -> Voice | None:
    greeting = _habit(replies, lambda frame: frame.greeting, earlier_note)
    sign_off = _habit(replies, lambda frame: frame.sign_off, earlier_note)
    own = {each.source.ticket.id: each.sent.body for each in replies if each.is_own_text}
    bodies = [each.replace("’", "'") for each in own.values()]
    if len(set(bodies)) < MIN_TEXTS:
        own, bodies = {}, []
    if not (greeting or sign_off or bodies):
        return None
    evidence = [
        Signal(each.source, SignalKind.REPLY, "", _outline(each.sent))
        for each in replies
        if each.source.ticket.id in own
        or each.drafted.greeting != each.sent.greeting == greeting != ""
        or each.drafted.sign_off != each.sent.sign_off == sign_off != ""
    ]
    length = max(10, round(median(len(words(each)) for each in bodies) / 10) * 10) if bodies else 0
    tone = list(_tone(bodies)) if bodies else []
    return Voice(greeting, sign_off, length, tone, evidence) if evidence else None


def _drafted(reply: past.PastReply) -> Iterator[str]:
    """The texts that an agent may have written for a reply, after a note too."""
    yield reply.draft
    if later := reply.edited_from or reply.approved:
        yield later


def _habit(replies: Sequence[Sample], part: Callable[[Frame], str], earlier_note: str) -> str:
    """The commonest form, if the operator typed it. Leaving a draft's own shows no preference."""
    forms = Counter(form for each in replies if (form := part(each.sent)))
    families = Counter(formulas.family(form) for form in forms.elements())
    noted = {formulas.family(form) for form in forms if f"“{form}”" in earlier_note}
    family = max(families, key=lambda f: families[f] * (INERTIA if f in noted else 1), default="")
    if families[family] < USUAL * len(replies) or not forms:
        return ""
    form = next(each for each, _ in forms.most_common() if formulas.family(each) == family)
    typed = {each.customer for each in replies if part(each.drafted) != part(each.sent) == form}
    return form if len(typed) >= MIN_CUSTOMERS or family in noted else ""


def _tone(bodies: list[str]) -> Iterator[str]:
    def share(pattern: str) -> float:
        return fmean(bool(re.search(pattern, each)) for each in bodies)

    yield from (said for one, other, said in _EITHER if share(one) >= max(0.3, 3 * share(other)))
    if share("!") >= 0.5:
        yield "Be cheerful: an exclamation mark is fine."
    elif share("!") <= 0.05:
        yield "Use no exclamation marks."
    if share(_EMOJI) >= 0.3:
        yield "An emoji is fine."


def _outline(frame: Frame) -> str:
    said = frame.greeting, f"({plural(len(words(frame.body)), 'word')})", frame.sign_off
    return " ".join(filter(None, said))
