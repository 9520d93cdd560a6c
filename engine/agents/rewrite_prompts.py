"""What a model is asked for when it rewrites or translates."""

from dataclasses import dataclass, replace

from engine.agents import signatures
from engine.agents.deciding import shortened
from engine.domain.run import REVIEWER, Plan
from engine.domain.trace import TRANSLATE
from engine.models.llm.skills import prose
from engine.models.request import Request
from engine.workspace.models import Skill

TEXT = "our text"  # The names of two inputs.
MESSAGE = "customer's message"

_REWRITE = (
    f"Rewrite `{TEXT}`, which is our reply to a customer, as the reviewer's note asks. Keep its"
    " language, and every fact, number, name, link and promise, unless the note changes them, and"
    " add none that the note or the material does not give. The reviewer may have typed some of"
    " it, and that stands even where the other material differs. Answer with the whole new reply,"
    " and add no subject line and no signature."
)
_HOUSE_STYLE = (
    "First drafts are written by the rules below. Keep to their manner, but your task is the one"
    " above, and they never undo what the reviewer has written."
)
_FAITHFULLY = (
    "Keep its meaning, its tone, its paragraphs, and every number, name and link. Add nothing and"
    " leave nothing out. Do not answer it, and do not comment on it."
)


@dataclass(frozen=True, slots=True)
class Change:
    name: str  # As the reviewer asked for it.
    instructions: str
    note: str = ""  # It is asked of later redrafts too.
    is_literal: bool = False  # Nothing but the text itself may shape the result.
    is_reviewers: bool = False  # The note is the reviewer's own, so it bears the new text out.
    is_whole_reply: bool = False  # The result is signed, even if the text was not.
    sees_message: bool = True
    cue: str = "Now write the new reply to the customer."


def noted(note: str) -> Change:
    return Change(note, _REWRITE, note, is_reviewers=True)


_GRAMMAR = Change(
    "fix the grammar",
    f"Correct the spelling, the grammar and the punctuation of `{TEXT}`, in its own language."
    " Change nothing else. Answer with the whole corrected text.",
    is_literal=True,
    sees_message=False,
    cue="Now write the corrected text.",
)
USUAL = {
    each.name: each
    for each in (
        Change(
            "shorter", _REWRITE, "Make it shorter. Cut filler and repetition, and keep all answers."
        ),
        Change("warmer", _REWRITE, "Make it warmer and more personal, without promising more."),
        Change("more formal", _REWRITE, "Make it more formal, and keep it plain."),
        _GRAMMAR,
    )
}
EXPAND = Change(
    "expand",
    "The reviewer's note is shorthand for a reply to the customer's message. Write that reply in"
    " full, in the customer's language, with a greeting and a closing line, but with no subject"
    " line and no signature. Say all that the note says. Add no fact or promise that neither it"
    " nor the material gives.",
    is_whole_reply=True,
)


def for_customer(language: str) -> Change:
    into = language or f"the language that `{MESSAGE}` is written in"
    asked = f"Translate `{TEXT}` into {into}. {_FAITHFULLY}"
    return Change(
        TRANSLATE,
        asked,
        is_literal=True,
        is_whole_reply=True,
        sees_message=not language,
        cue=f"Now translate `{TEXT}` into {into}.",
    )


def for_operator(text: str, language: str) -> Request:
    asked = f"Translate `text` into {language}. {_FAITHFULLY} Copy what is in {language} already."
    cue = f"Now translate it into {language}."
    return Request(
        "translate", instructions=asked, inputs={"text": text.strip()}, reworks="text", cue=cue
    )


def request(change: Change, text: str, ticket: dict[str, str]) -> Request:
    inputs = {MESSAGE: shortened(ticket["message"])} if change.sees_message else {}
    if not change.is_literal:
        thread = {"earlier in this thread": ticket.get("history", "")}
        inputs = {"customer's name": ticket.get("name", "")} | thread | inputs
    if change is EXPAND:  # The few words are instructions, where any other text is material.
        return Request(
            "rewrite", instructions=change.instructions, note=text, inputs=inputs, cue=change.cue
        )
    place = f" Keep the line {signatures.PLACE} where it is." if signatures.PLACE in text else ""
    return Request(
        "translate" if change.is_literal else "rewrite",
        instructions=change.instructions + place,
        note=change.note,
        inputs=inputs | {TEXT: text},
        reworks=TEXT,
        own_inputs=(TEXT,),
        cue=change.cue,
    )


def informed(bare: Request, plan: Plan, skill: Skill | None, guidance: dict[str, str]) -> Request:
    """The request with what the draft was written from, and the rules that it was written by."""
    if rules := prose(skill.body) if skill else "":
        guidance = {"House style": f"{_HOUSE_STYLE}\n\n{rules}"} | guidance
    others = (each for each in plan.evidence if each.source != REVIEWER)
    known = {f"background {at}": f"{each.title}\n{each.text}" for at, each in enumerate(others, 1)}
    return replace(bare, guidance=guidance, passages=plan.passages, inputs=known | bare.inputs)
