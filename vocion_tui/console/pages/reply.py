"""The reply pane: every call exactly as it would run, and how its text has changed."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, chain

from rich.text import Text

from engine.domain.call import CallState, ProposedCall, Verdict
from engine.domain.flag import Flag
from engine.domain.item import Item
from engine.domain.mail import MAIL_HEADERS, Mail
from engine.domain.review import Fields, Origin, Revision
from engine.domain.run import StepType
from engine.text import Json, one_line, plural
from vocion_tui.console import diff
from vocion_tui.console.main.state import DiffMode, State, edited_from
from vocion_tui.console.pages import status
from vocion_tui.console.pages.ticket import ROOMY, fields
from vocion_tui.console.text import as_json, hang, heading, line, paragraphs, to_width

KEPT_FOR_TEXT = 7  # Lines of the pane that notes and flags leave to the headers and the text.


def title(state: State) -> str:
    item, shown = state.item, state.revision
    if span := state.streaming:
        return f"Writing: {span.name}"
    if not (item and shown and item.review):
        return "Reply"
    name = _baseline(state, item, shown)[1]
    if state.diff_mode is DiffMode.FINAL or not name:
        kinds = {StepType.ASK: "Question", StepType.ACTION: "Action"}
        name = "Reply" if item.mail else kinds.get(item.review.step_type, "For review")
        name += ", edited" if shown.edit else ""
    else:
        name = f"Diff: {name}"
    count = len(item.revisions)
    return f"{name} · {shown.number}/{count}" if count > 1 else name


def page(state: State, width: int, height: int) -> Iterator[Text]:
    item, shown = state.item, state.revision
    if item is None:
        return
    if span := state.streaming:
        yield from paragraphs(span.answer + "▌")
        return
    notes = list(status.lines(state, item, width))
    if not (shown and item.review):
        yield from notes
        for call in item.calls:
            yield Text()
            yield from _call(item, call, width)
        return
    above, below = notes, list[Text]()
    if item.is_open:
        room = min(height // 2, height - KEPT_FOR_TEXT)
        above, below = _share_out(notes, shown.flags, width, room)
    yield from above
    if above and width > ROOMY:
        yield line(("─" * width, "line"))
    yield from _proposal(state, item, shown, width)
    yield from below
    if (offer := state.offer) and not state.back:
        yield from (Text(), heading(offer.name, width))
        yield from _compare(state, shown.body, offer.text, width, [])
    if item.typing and not item.is_open:
        yield from (Text(), heading("Your typing", width))
        yield from fields(item.typing, width)


def _share_out(
    notes: list[Text], flags: list[Flag], width: int, room: int
) -> tuple[list[Text], list[Text]]:
    """The lines for above the reply, which fit in `room`, and those for below it."""
    blocks = [notes, *(list(flagged([flag], width)) for flag in flags)]
    if sum(map(len, blocks)) <= room:
        return list(chain(*blocks)), []
    fitting = sum(used < room for used in accumulate(map(len, blocks)))
    if fitting:
        moved = plural(len(blocks) - fitting, "more flag" if fitting > 1 else "flag")
    else:
        moved = f"A note and {plural(len(flags), 'flag')}" if flags else "A note"
    pointer = line((f"{'⚑' if flags else '→'} {moved} below the reply", "warn"))
    below = [Text(), heading(moved, width), *chain(*blocks[fitting:])]
    return [*chain(*blocks[:fitting]), pointer], below


def flagged(flags: list[Flag], width: int) -> Iterator[Text]:
    for flag in flags:
        quoted = (
            line((one_line(flag.text, max(32, width // 2)), "flag"), " ")
            if flag.text.strip()
            else Text()
        )
        said = line(quoted, (one_line(flag.note or flag.kind, 300), "warn"))
        yield from hang(("⚑ ", "warn"), said, width)


def _baseline(state: State, item: Item, shown: Revision) -> tuple[str, str]:
    """The text that this revision is compared with, and the name of that comparison."""
    if state.typed and "body" in state.typed:
        return shown.draft, "agent → your edit" if shown.draft else ""
    if shown.body != shown.draft and shown.draft:
        return edited_from(item, shown), "agent → your edit"
    if shown.origin is Origin.REDRAFT and (item.is_open or state.back):
        before = item.revisions[shown.number - 2].draft
        if before and before != shown.draft:
            return before, "before → after"
    return shown.body, ""


def _proposal(state: State, item: Item, shown: Revision, width: int) -> Iterator[Text]:
    calls, typed = shown.calls if state.back else item.calls, state.typed or {}
    reply = next((call for call in calls if call.mail), None)
    before, named = _baseline(state, item, shown)
    after = typed.get("body", shown.body)
    before = before if named else after
    marks = [flag.text for flag in shown.flags] if item.is_open else []
    if reply is None and item.run and item.review:
        step = next(each for each in item.run.plan.steps if each.name == item.review.step)
        if step.prompt:
            yield from (*paragraphs(step.prompt.strip(), "strong"), Text())
        if step.type is StepType.ASK and not after:
            yield line(("e", "key"), (" types your answer.", "muted"))
        elif step.type is not StepType.ACTION and after:
            yield from _compare(state, before, after, width, marks)
            yield Text()
    for index, call in enumerate(calls):
        if index:
            yield from (Text(), heading("Then", width))
        if call is not reply:
            proposed = next((c for c in item.revisions[0].calls if c.step == call.step), call)
            is_edited = item.review and item.review.step == call.step
            now = _with_typed_arguments(call, typed) if is_edited else call
            yield from _call(item, now, width, was=proposed.input)
            continue
        yield from _effect(item, call, width)
        mail = Mail.of(call.input | typed)
        yield from headers(mail, item.revisions[0].mail, width, _lead(item, call))
        yield Text()
        # A workflow may wrap the reviewed text in words of its own, which go out too.
        outgoing = Mail.of(call.input).body
        head, found, tail = outgoing.partition(shown.body) if shown.body else ("", "", "")
        if found or not outgoing:
            old, new = head + before + tail, head + after + tail
        else:
            old, new = before if named else outgoing, after if "body" in typed else outgoing
        yield from _compare(state, old, new, width, marks)


def _with_typed_arguments(call: ProposedCall, typed: Fields) -> ProposedCall:
    """The call with the editor's arguments, while they are valid."""
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(typed.get("arguments", "")), dict):
            return replace(call, input=value)
    return call


def _compare(state: State, old: str, new: str, width: int, marks: list[str]) -> Iterator[Text]:
    old, new = old.rstrip("\n"), new.rstrip("\n")
    if old != new and state.diff_mode is DiffMode.SIDE_BY_SIDE:
        return diff.side_by_side(old, new, width, marks)
    return diff.inline(new if state.diff_mode is DiffMode.FINAL else old, new, marks)


def _is_done(item: Item, call: ProposedCall) -> bool:
    return call.step in item.made and item.made[call.step].outcome is CallState.DONE


def _lead(item: Item, call: ProposedCall) -> Text | None:
    """The words before the recipients, which say that this is only a draft."""
    if call.mail and call.mail.draft and (item.is_open or _is_done(item, call)):
        verb = "Creates a " if item.is_open else "Made a "
        return line((verb, "muted"), ("DRAFT", "good"), (" to ", "muted"))
    return None


def headers(
    mail: Mail, proposed: Mail | None, width: int, lead: Text | None = None
) -> Iterator[Text]:
    for key in MAIL_HEADERS:
        for text in diff.inline(getattr(proposed or mail, key), getattr(mail, key)):
            if key == "to" and lead:
                yield line(lead, text)
            else:
                yield from hang((f"{key.capitalize()} ", "muted"), text, width)


def _call(item: Item, call: ProposedCall, width: int, was: Json | None = None) -> Iterator[Text]:
    yield from _effect(item, call, width)
    for key in {**(was or {}), **call.input}:
        if was is None or was.get(key) == call.input.get(key):
            yield from fields({key: call.input.get(key)}, width)
            continue
        for text in diff.inline(_as_text(was.get(key, "")), _as_text(call.input.get(key, ""))):
            yield from hang((f"{one_line(key, 30)}: ", "muted"), text, width)
    if (made := item.made.get(call.step)) and made.result and not call.mail:
        yield from (Text(), heading("Result", width))
        yield from fields(made.result, width)


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else as_json(value)


def _effect(item: Item, call: ProposedCall, width: int) -> Iterator[Text]:
    """What approving does, in words. A live send must never pass for a draft."""
    live, done = call.mail and not call.mail.draft, _is_done(item, call)
    if not call.mail:
        verb = "Runs " if item.is_open else "Ran " if done else ""
        yield line((verb, "muted"), (call.action, "accent"))
    elif live and item.is_open:
        yield to_width(line(" LIVE SEND: this is mailed, not drafted", style="alarm"), width)
    elif live and done:
        yield line(("Sent", "good"))
    if item.is_open and call.verdict is Verdict.BLOCK:
        said = f"{'Cannot run' if call.invalid else 'Blocked'}: {one_line(call.reason, 600)}"
        yield from hang(("✗ ", "bad"), line((said, "bad")), width)
