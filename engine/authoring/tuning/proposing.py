"""Asking a model for small edits to a skill, and making one in the skill's file."""

import codecs
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.authoring.edits import sentences
from engine.authoring.past import PastReply
from engine.authoring.replay import SEED, TEMPERATURE
from engine.authoring.signals import general
from engine.errors import BadInput
from engine.models.llm import skills
from engine.models.request import Request, object_schema
from engine.text import one_line
from engine.workspace import syntax
from engine.workspace.models import Skill

MAX_EDITS = 5  # In one answer.
MAX_EDIT = 300  # Characters.
MAX_SHOWN = 1_200  # Characters of each draft and reply.

_PROPOSE = (
    "You improve a skill: the instructions by which an assistant drafts replies to customers. Each"
    " example shows a draft, and the reply that a person sent in its place or their reason for"
    " rejecting it. Find what that person does again and again, and that the skill does not ask"
    " for yet. Ignore what happens only once. Propose one small edit for each habit, the commonest"
    " first, and none if there is no habit. Do not repeat an edit that was tried.\n\n"
    f"`instruction` is one general sentence of at most {MAX_EDIT} characters, in the skill's"
    " language. `replaces` is empty, or the exact sentence of the skill that it contradicts. Never"
    " copy a name, a figure, a fact or anything else about one customer."
)
_TEXT = {"type": "string"}
_EDIT = object_schema(habit=_TEXT, replaces=_TEXT, instruction=_TEXT)
_EDITS = object_schema(edits={"type": "array", "items": _EDIT, "maxItems": MAX_EDITS})
_MARKUP = re.compile(r"\{\{|```|~~~|<!--|^[#<=>|-]")


class SkillEdit(NamedTuple):
    instruction: str
    replaces: str = ""


def lesson(past: PastReply, draft: str) -> str:
    """It leaves out the customer's own message, and hides their first name and their numbers."""
    parts = {
        "Draft": draft,
        "Sent": past.approved or "",
        "Rejected because": past.reason,
        "Asked for": "\n".join(past.notes),
    }
    shown = (f"{name}:\n{general(text, past)[:MAX_SHOWN]}" for name, text in parts.items() if text)
    return "\n\n".join(shown)


def request(
    model: str, skill: Skill, lessons: Sequence[str], tried: Mapping[SkillEdit, str]
) -> Request:
    inputs = {"skill": skills.instructions(skill.body)}
    inputs |= {f"example {number}": text for number, text in enumerate(lessons, 1)}
    inputs["tried"] = "\n".join(f"{edit.instruction} ({fate})" for edit, fate in tried.items())
    asked = Request("propose", model, _PROPOSE, inputs=inputs, schema=_EDITS)
    return replace(asked, own_inputs=("skill",), temperature=TEMPERATURE, seed=SEED)


def edits_in(answer: str) -> list[SkillEdit]:
    def tidy(text: str) -> str:
        return one_line(text, 2 * MAX_EDIT).removeprefix("- ")

    said = json.loads(answer)["edits"]
    return [SkillEdit(tidy(each["instruction"]), tidy(each["replaces"])) for each in said]


def applied(edit: SkillEdit, file: bytes) -> bytes:
    """Only the prose that a language model reads can change. `BadInput` says why an edit cannot."""
    if not edit.instruction or max(map(len, edit)) > MAX_EDIT or _MARKUP.search(edit.instruction):
        raise BadInput("it is not one short sentence")
    text = syntax.decode(file)
    body = syntax.split_frontmatter(text)[1]
    prose = skills.opening(body).rstrip()
    head, rest = text[: len(text) - len(body)], body[len(prose) :]
    if edit.instruction in prose:
        raise BadInput("the skill says that already")
    if old := _sentence_named(edit.replaces, prose):
        prose = prose[: old.start()] + edit.instruction + prose[old.end() :]
    else:
        last_line = prose.rpartition("\n")[2]
        marker = re.match(r"[-*+] ", last_line)
        prose += f"\n{marker[0]}{edit.instruction}" if marker else f"\n\n- {edit.instruction}"
    text = head + prose + (rest if rest[:1].isspace() else f"\n{rest}")
    mark = codecs.BOM_UTF8 * file.startswith(codecs.BOM_UTF8)
    return mark + text.replace("\n", "\r\n" if b"\r\n" in file else "\n").encode()


def _sentence_named(named: str, prose: str) -> re.Match[str] | None:
    """One whole sentence. A model that replaces nothing often writes "none" or a draft's words."""
    if len(sentences(named)) != 1:
        return None
    quoted = r"\s+".join(map(re.escape, named.rstrip(".").split()))
    whole = rf"(?:^|(?<=^[-*+] )|(?<=[.!?] )){quoted}(?:\.|(?<=[!?])|$)(?!\S)"
    return re.search(whole, prose, re.M)
