"""The reply pane: every call exactly as it would run, and how its text has changed."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from rich.text import Text

from engine.domain.call import CallState, ProposedCall, Verdict
from engine.domain.flag import FlagKind
from engine.domain.item import Item
from engine.domain.knowledge import Passage
from engine.domain.mail import MAIL_HEADERS, Mail
from engine.domain.review import Fields, Origin, Revision
from engine.domain.run import StepType
from engine.domain.trace import TRANSLATE
from engine.text import Json, one_line
from vocion_tui.console import diff
from vocion_tui.console.main.state import DiffMode, Mode, State, edited_from
from vocion_tui.console.pages import evidence, flags, quotation, status, translation
from vocion_tui.console.pages.ticket import ROOMY, fields
from vocion_tui.console.text import as_json, hang, heading, keyed, line, paragraphs, to_width

KEPT_FOR_TEXT = 7  # Lines of the pane that notes and flags leave to the headers and the text.


def title(state: State) -> str:
    item, shown = state.item, state.revision
    if span := state.streaming:
        return f"Writing: {span.name}"
    if state.translation:
        return f"Reply in {state.translation.language}: not what is sent"
    if _arriving(state) and state.writing:
        return f"{state.writing.doing}…"
    if not (item and shown and item.review):
        return "Reply"
    name = _baseline(state, item, shown)[1]
    if state.diff_mode is DiffMode.FINAL or not name:
        kinds = {StepType.ASK: "Question", StepType.ACTION: "Action"}
        name = "Reply" if item.mail else kinds.get(item.review.step_type, "For review")
        name += ", translated" if _is_translated(state) else ", edited" if shown.edit else ""
    else:
        name = f"Diff: {name}"
    count = len(item.revisions)
    return f"{name} · {shown.number}/{count}" if count > 1 else name


def page(state: State, width: int, height: int) -> Iterator[Text]:
    item, shown = state.item, state.revision
    if item is None:
        return
    if arriving := _arriving(state):
        yield from paragraphs(arriving + "▌")
        return
    if state.translation:
        yield from translation.of_reply(state.translation, width)
        return
    notes = list(status.lines(state, item, width))
    if not (shown and item.review):
        yield from notes
        for call in item.calls:
            yield Text()
            if (mail := call.mail) and mail.mailbox_draft:  # A send that did not go through.
                yield from (*headers(mail, None, width), Text(), *paragraphs(mail.text))
            else:
                yield from _call(item, call, width)
        return
    above, below = notes, list[Text]()
    if item.is_open:
        room = min(height // 2, height - KEPT_FOR_TEXT)
        above, below = flags.share_out(notes, shown.flags, width, room)
    yield from above
    if above and width > ROOMY:
        yield line(("─" * width, "line"))
    yield from _proposal(state, item, shown, width)
    yield from below
    if (offer := state.offer) and not state.back:
        yield from (Text(), heading(offer.name, width))
        yield from _compare(state, shown.body, offer.text, width, diff.UNMARKED)
    if near := state.suggestions:
        yield from _suggestion(near, width)
    if item.typing and not item.is_open:
        yield from (Text(), heading("Your typing", width))
        yield from fields(item.typing, width)


def _arriving(state: State) -> str:
    """The text that a model is writing now."""
    if span := state.streaming:
        return span.answer
    return state.writing.text if state.writing and state.mode is not Mode.REPLY else ""


def _is_translated(state: State) -> bool:
    return bool(state.rewrite and state.rewrite.asked == TRANSLATE)


def _suggestion(near: list[Passage], width: int) -> Iterator[Text]:
    yield from (Text(), heading("A near miss, not in the reply", width))
    yield line((one_line(near[0].title), "strong"), "  ", (near[0].document, "muted"))
    for each in paragraphs(near[0].text.strip()):
        yield from hang(("│ ", "line"), each, width)
    others = " For others, `e` and then `ctrl+n`." if near[1:] else ""
    yield keyed(f"`u` puts it in the reply.{others}", "muted")


def _restored(item: Item, shown: Revision) -> Revision:
    """The revision that this one repeats, if it comes of undoing a rewrite."""
    earlier = item.revisions[: shown.number - 1]
    if not earlier or earlier[-1].origin is not Origin.REWRITE:
        return shown
    return next((r for r in earlier if (r.draft, r.body) == (shown.draft, shown.body)), shown)


def _is_own_mail(item: Item) -> bool:
    """No agent wrote a forward or a new mail, so there is nothing to compare it with."""
    return bool(item.run and item.run.plan.is_opening)


def _baseline(state: State, item: Item, shown: Revision) -> tuple[str, str]:
    """The text that this revision is compared with, and the name of that comparison."""
    if _is_own_mail(item):
        return shown.body, ""
    if state.typed and "body" in state.typed:
        return shown.draft, "agent → your edit" if shown.draft else ""
    shown = _restored(item, shown)
    if shown.origin is Origin.REWRITE and (item.is_open or state.back):
        # Words in two languages have nothing in common, so a translation is shown by itself.
        before = item.revisions[shown.number - 2].body
        if before != shown.body and not _is_translated(state):
            return before, "before → rewritten"
    if shown.body != shown.draft and shown.draft:
        return edited_from(item, shown), "agent → your edit"
    if shown.origin is Origin.REDRAFT and (item.is_open or state.back):
        earlier = item.revisions[shown.number - 2]
        is_first_answer = _answers_nothing(earlier) and not _answers_nothing(shown)
        if earlier.draft and earlier.draft != shown.draft and not is_first_answer:
            return earlier.draft, "before → after"
    return shown.body, ""


def _answers_nothing(revision: Revision) -> bool:
    """A diff of an answer against such a text would only garble the answer."""
    return any(flag.kind == FlagKind.UNANSWERED and not flag.text for flag in revision.flags)


def _proposal(state: State, item: Item, shown: Revision, width: int) -> Iterator[Text]:
    calls, typed = shown.calls if state.back else item.calls, state.typed or {}
    reply = next((call for call in calls if call.mail), None)
    before, named = _baseline(state, item, shown)
    after = typed.get("body", shown.body)
    before = before if named else after
    is_checked = after == shown.body and (item.is_open or state.sentence is not None)
    marks = diff.Marks(
        [flag.text for flag in shown.flags] if item.is_open else [],
        evidence.spans(state) if is_checked else [],
    )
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
        if not (call.invalid and typed):  # The typing may have mended it.
            yield from _effect(item, call, width)
        mail = Mail.of(call.input | typed)
        drafted = None if _is_own_mail(item) else item.revisions[0].mail
        yield from headers(mail, drafted, width, _lead(item, call))
        yield Text()
        # A workflow may wrap the reviewed text in words of its own, which go out too.
        outgoing = Mail.of(call.input).body
        head, found, tail = outgoing.partition(shown.body) if shown.body else ("", "", "")
        if found or not outgoing:
            old, new, marks = head + before + tail, head + after + tail, marks.moved(len(head))
        else:
            old, new = before if named else outgoing, after if "body" in typed else outgoing
            marks = diff.Marks(marks.flagged)
        yield from _compare(state, old, new, width, marks)
        yield from quotation.below(item, mail, width, unfolded=state.shows_quote)


def _with_typed_arguments(call: ProposedCall, typed: Fields) -> ProposedCall:
    """The call with the editor's arguments, while they are valid."""
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(typed.get("arguments", "")), dict):
            return replace(call, input=value)
    return call


def _compare(state: State, old: str, new: str, width: int, marks: diff.Marks) -> Iterator[Text]:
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
    for name, addresses in (
        ("Bcc ", mail.bcc),
        ("From ", mail.sender),
        ("Reply-To ", mail.reply_to),
    ):
        if addresses:
            yield from hang((name, "muted"), line(addresses), width)
    if mail.attachments:
        names = line((", ".join(map(str, mail.attachments)), "info"))
        yield from hang(("Attached ", "muted"), names, width)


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
