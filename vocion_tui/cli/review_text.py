"""A review as `reviews show` prints it."""

import json
from typing import TYPE_CHECKING

from engine.domain.attachment import ATTACHMENTS
from engine.domain.call import Call, ProposedCall
from engine.domain.evidence import Basis
from engine.domain.flag import MergedFlag, merged
from engine.domain.item import Item
from engine.domain.knowledge import Passage
from engine.domain.labels import described
from engine.domain.mail import MAILBOX_DRAFT, QUOTE
from engine.domain.review import Revision
from engine.text import iso, one_line
from vocion_tui import json_shapes
from vocion_tui.cli.output import quoted

if TYPE_CHECKING:
    from engine.reviews.mailbox_drafts import ShownDraft


def describe(item: Item) -> str:
    assert item.review and item.run
    review, shown, plan = item.review, item.revisions[-1], item.run.plan
    head = (
        f"Review {review.id} ({review.kind}, {review.state}): {review.title}\n"
        f"Hash: {review.hash}\nVersion: {plan.version}\nExpires: {iso(review.expires_at)}"
    )
    if item.ticket and item.ticket.labels:
        head += f"\nLabels: {described(item.ticket.labels)}"
    head += "".join(f"\nRouted by: {each.name}" for each in item.spans if each.kind == "route")
    flags = "\n".join(map(_flag, merged(shown.flags)))
    calls = [_call(*each) for each in json_shapes.calls_of(item)] or [shown.body]
    sections = [head, json_shapes.prompt_of(item), plan.summary, flags, *calls]
    sections += [_evidence(shown), *map(_suggestion, plan.suggestions), _typing(item)]
    return "\n\n".join(filter(None, sections))


def describe_draft(shown: "ShownDraft") -> str:
    """A mailbox draft as it now stands."""
    state = "is not the one that was approved" if shown.is_changed else "is as it was approved"
    sections = [f"The draft in the mailbox {state}.\nHash: {shown.hash}"]
    sections += ["\n".join(map(_flag, merged(shown.flags))), _call(shown.call, None)]
    if shown.other_text:
        sections.append(f"Its HTML part, which most people see, says:\n{quoted(shown.other_text)}")
    return "\n\n".join(filter(None, sections))


def _flag(flag: MergedFlag) -> str:
    texts = ", ".join(f"“{' '.join(text.split())}”" for text in flag.texts)
    return " ".join(filter(None, [f"Flag ({flag.kind}):", texts, flag.note]))


def _evidence(shown: Revision) -> str:
    """Each sentence that states something, with its source below it."""
    lines = []
    for each in shown.evidence:
        if each.basis is not Basis.COURTESY:
            sentence = " ".join(each.text(shown.body).split())
            lines.append(f"  {each.basis:<12}{sentence}")
            if each.source:
                nearest = "Nearest is " if each.basis is Basis.UNSUPPORTED else ""
                quote = "word for word" if each.quote == sentence else f"“{each.quote}”"
                lines.append(f"  {'':<12}↳ {nearest}{each.source}: {quote}")
    return "\n".join(["Evidence:", *lines]) if lines else ""


def _suggestion(passage: Passage) -> str:
    return f"Might fit: {one_line(passage.title)} ({passage.document})\n{quoted(passage.text)}"


def _call(call: ProposedCall, made: Call | None) -> str:
    arguments, kind = dict(call.input), ""
    body = arguments.pop("body") if isinstance(arguments.get("body"), str) else ""
    if call.mail and not call.invalid:
        body = call.mail.text
        arguments = {k: v for k, v in arguments.items() if k not in (QUOTE, MAILBOX_DRAFT)}
    if call.mail and isinstance(arguments.get("draft"), bool):
        kind = " creates a DRAFT" if arguments.pop("draft") else " SENDS AT ONCE"
    lines = [f"{call.action}{kind} [{(made and made.outcome) or call.verdict}: {call.reason}]"]
    if call.mail and call.mail.attachments:
        arguments[ATTACHMENTS] = list(map(str, call.mail.attachments))
    lines += [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in arguments.items()]
    return "\n".join([*lines, quoted(body)] if body else lines)


def _typing(item: Item) -> str:
    if item.typing is None:
        return ""
    typed = (f"{field}:\n{quoted(text)}" for field, text in item.typing.items())
    return "\n".join(
        ["This typing is not yet part of it. A console is editing it, or must correct it.", *typed]
    )
