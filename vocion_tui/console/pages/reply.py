"""The reply pane: every call exactly as it would run, and how its text has changed."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, chain

from rich.text import Text

from engine.gate.reviews import Revision
from engine.records import Flag
from engine.text import Json, one_line, plural
from engine.views.item import Item, first_mail, is_mail
from vocion_tui.console import diff
from vocion_tui.console.pages import standing
from vocion_tui.console.pages.ticket import ROOMY, fields
from vocion_tui.console.state import State, edited_from
from vocion_tui.console.text import as_json, fit, hang, heading, line, paragraphs

HEADERS = {"to": "To", "cc": "Cc", "subject": "Subject"}
KEPT_FOR_TEXT = 7  # Lines of the pane that notes and flags leave to the headers and the text.


def title(state: State) -> str:
    item, shown = state.item, state.revision
    if span := state.streaming:
        return f"Writing: {span.name}"
    if not (item and shown and item.review):
        return "Reply"
    name = _baseline(state, item, shown)[1]
    if state.diff_mode == "final text" or not name:
        kinds = {"ask": "Question", "action": "Action"}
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
    notes = list(standing.lines(state, item, width))
    if not (shown and item.review):
        yield from notes
        for call in item.calls:
            yield Text()
            yield from _call(call, width, settled=True)
        return
    above, below = notes, list[Text]()
    if item.open:
        room = min(height // 2, height - KEPT_FOR_TEXT)
        above, below = _share_out(notes, shown.flags, width, room)
    yield from above
    if above and width > ROOMY:
        yield line(("─" * width, "line"))
    yield from _proposal(state, item, shown, width)
    yield from below
    if (offer := state.offer) and not state.back:
        yield from (Text(), heading(offer[0], width))
        yield from _compare(state, shown.body, offer[1], width, [])
    if item.typing and not item.open:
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
    if shown.origin == "redraft" and (item.open or state.back):
        before = item.revisions[shown.number - 2].draft
        if before and before != shown.draft:
            return before, "before → after"
    return shown.body, ""


def _proposal(state: State, item: Item, shown: Revision, width: int) -> Iterator[Text]:
    calls = shown.calls if state.back else item.calls
    mail, typed = first_mail(calls), state.typed or {}
    before, named = _baseline(state, item, shown)
    after = typed.get("body", shown.body)
    before = before if named else after
    marks = [flag.text for flag in shown.flags] if item.open else []
    if mail is None and item.run and item.review:
        step = next(each for each in item.run.plan.steps if each["name"] == item.review.step)
        if step.get("prompt"):
            yield from (*paragraphs(step["prompt"].strip(), "strong"), Text())
        if step["type"] == "ask" and not after:
            yield line(("e", "key"), (" types your answer.", "muted"))
        elif step["type"] != "action" and after:
            yield from _compare(state, before, after, width, marks)
            yield Text()
    for index, call in enumerate(calls):
        if index:
            yield from (Text(), heading("Then", width))
        if call["input"] is not mail:
            proposed = next((c for c in item.revisions[0].calls if c["step"] == call["step"]), call)
            now = (
                call | _typed_arguments(typed)
                if item.review and item.review.step == call["step"]
                else call
            )
            yield from _call(now, width, settled=not item.open, was=proposed["input"])
            continue
        sent: Json = calls[index]["input"]
        yield from _effect(call, width, settled=not item.open)
        yield from headers(
            sent | typed, first_mail(item.revisions[0].calls), width, _lead(call, item)
        )
        yield Text()
        # A workflow may wrap the reviewed text in words of its own, which go out too.
        outgoing = str(sent.get("body") or "")
        head, found, tail = outgoing.partition(shown.body) if shown.body else ("", "", "")
        if found or not outgoing:
            old, new = head + before + tail, head + after + tail
        else:
            old, new = before if named else outgoing, after if typed else outgoing
        yield from _compare(state, old, new, width, marks)


def _typed_arguments(typed: Json) -> Json:
    """The editor's arguments, while they are valid."""
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(typed.get("arguments", "")), dict):
            return {"input": value}
    return {}


def _compare(state: State, old: str, new: str, width: int, marks: list[str]) -> Iterator[Text]:
    old, new = old.rstrip("\n"), new.rstrip("\n")
    if old != new and state.diff_mode == "side by side":
        return diff.side_by_side(old, new, width, marks)
    return diff.inline(new if state.diff_mode == "final text" else old, new, marks)


def _lead(call: Json, item: Item) -> Text | None:
    """The words before the recipients, which say that this is only a draft."""
    if call["input"].get("draft") is False:
        return None
    done = "Made a " if call.get("outcome") == "done" else None
    verb = "Creates a " if item.open else done
    return line((verb, "muted"), ("DRAFT", "good"), (" to ", "muted")) if verb else None


def headers(
    mail: Json, proposed: Json | None, width: int, lead: Text | None = None
) -> Iterator[Text]:
    for key, name in HEADERS.items():
        new = str(mail.get(key) or "")
        old = str((proposed or mail).get(key) or "")
        for text in diff.inline(old, new):
            if key == "to" and lead:
                yield line(lead, text)
            else:
                yield from hang((f"{name} ", "muted"), text, width)


def _call(call: Json, width: int, *, settled: bool, was: Json | None = None) -> Iterator[Text]:
    yield from _effect(call, width, settled=settled)
    arguments = call["input"]
    for key in {**(was or {}), **arguments}:
        if was is None or was.get(key) == arguments.get(key):
            yield from fields({key: arguments.get(key)}, width)
            continue
        old, new = (_spelled(each, key) for each in (was, arguments))
        for text in diff.inline(old, new):
            yield from hang((f"{one_line(key, 30)}: ", "muted"), text, width)
    if call.get("result") and not is_mail(call):
        yield from (Text(), heading("Result", width))
        yield from fields(call["result"], width)


def _spelled(arguments: Json, key: str) -> str:
    value = arguments.get(key, "")
    return value if isinstance(value, str) else as_json(value)


def _effect(call: Json, width: int, *, settled: bool) -> Iterator[Text]:
    """What approving does, in words. A live send must never pass for a draft."""
    live = is_mail(call) and call["input"].get("draft") is False
    if settled:
        done = call.get("outcome") == "done"
        if live and done:
            yield line(("Sent", "good"))
        elif not is_mail(call):
            yield line(("Ran " if done else "", "muted"), (call["action"], "accent"))
    elif live:
        yield fit(line(" LIVE SEND: this is mailed, not drafted", style="alarm"), width)
    elif not is_mail(call):
        yield line(("Runs ", "muted"), (call["action"], "accent"))
    if not settled and call.get("verdict") == "block":
        lead = "Cannot run" if call.get("invalid") else "Blocked"
        yield from hang(
            ("✗ ", "bad"), line((f"{lead}: {one_line(call['reason'], 600)}", "bad")), width
        )
