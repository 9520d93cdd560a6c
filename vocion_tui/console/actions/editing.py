"""Editing a reply, an answer or an action's arguments: in place, or in the user's editor."""

import re
from functools import partial

from engine.agents import drafting
from engine.errors import Unavailable, VocionError
from engine.views.item import Item
from engine.workflows import decisions
from vocion_tui.console import autosave, outside
from vocion_tui.console.autosave import Fields
from vocion_tui.console.desk import Desk
from vocion_tui.console.widgets.editor import Editor

MAX_IN_PLACE = 100_000  # Characters.
_HEADER = re.compile(r"(to|cc|subject):[ \t]*(.*)\n", re.IGNORECASE)


async def open_editor(desk: Desk, editor: Editor, mode: str) -> None:
    desk.editor, desk.state.mode, desk.state.back = editor, mode, 0
    with desk.app.batch_update():
        desk.remove_class("-zoomed").add_class("-editing", f"-{mode}")
        await desk.grid.mount(editor)
    desk.set_focus(editor.area)
    desk.draw(keep_place=False)


async def close_editor(desk: Desk) -> None:
    editor, desk.editor = desk.editor, None
    assert editor
    mode, desk.state.mode, desk.state.typed = desk.state.mode, "", None
    await desk.listing.refresh()
    desk.remove_class("-editing", f"-{mode}")
    desk.focus_pane("queue")
    await desk.take_away(editor)


async def edit(desk: Desk) -> None:
    item, saving = desk.item, False
    assert item.review
    review_id = item.review.id

    async def save() -> None:
        """One write at a time, each of the newest text."""
        nonlocal saving
        saving, saved = True, None
        try:
            while desk.editor is editor and (typed := desk.state.typed) and typed != saved:
                await desk.session.store.write(autosave.keep, review_id, saved := typed)
        finally:
            saving = False

    def changed() -> None:
        if (typed := _typed(desk)) != (desk.state.typed or start):
            desk.state.typed = typed
            before = desk.reply.shown
            desk.draw()
            desk.reply.reveal(before)
            if not saving:
                desk.spawn(save())

    start = _start(item)
    if sum(map(len, start.values())) > MAX_IN_PLACE:
        desk.say("This is too long to edit here.", "warn", "`E` opens it in $EDITOR.")
        return
    title = "Edit the arguments" if "arguments" in start else "Edit"
    title = "Your answer" if item.review.step_type == "ask" else title
    desk.state.typed_over = item.revisions[-1].number
    editor = Editor(title, autosave.spelled_out(start), changed)
    await open_editor(desk, editor, "reply")


async def close(desk: Desk) -> None:
    """Leave the editor, keeping the text."""
    editor, typed = desk.editor, _typed(desk)
    assert editor
    touched = desk.state.typed or desk.item.typing or editor.values != editor.opened_with
    changed = editor.changed
    desk.state.typed, editor.changed = None, lambda: None  # No autosave after the revision.
    try:
        if touched:
            await _commit(desk, desk.item, typed, desk.state.typed_over)
    except Unavailable as error:  # The editor holds the only copy.
        desk.state.typed, editor.changed = _typed(desk), changed
        desk.say(str(error), "bad", "The editor stays open.")
    else:
        await close_editor(desk)


async def next_field(desk: Desk, step: int) -> None:
    assert desk.editor
    desk.editor.next_field(step)


async def revert(desk: Desk) -> None:
    assert desk.editor
    desk.editor.fill(autosave.spelled_out(autosave.fields(desk.item, proposed=True)))
    desk.say("Back to the agent's text.", advice="`ctrl+z` brings yours back.")


async def go_outside(desk: Desk) -> None:
    assert desk.editor
    desk.editor.fill(await _outside(desk, desk.editor.values))


async def edit_outside(desk: Desk) -> None:
    item, start = desk.item, _start(desk.item)
    typed = autosave.restored(await _outside(desk, autosave.spelled_out(start)), start)
    try:
        if typed != start:
            await _commit(desk, item, typed, item.revisions[-1].number)
    except Unavailable:  # The text moves to the console's own editor, so that it is not lost.
        await edit(desk)
        if desk.editor:
            desk.editor.fill(autosave.spelled_out(typed))
        raise
    await desk.listing.refresh()


async def use_offer(desk: Desk) -> None:
    assert desk.state.offer
    await use_text(desk, desk.item, desk.state.offer[1])
    desk.say("That is now the reply.", advice="`,` steps back to the text before.")


async def use_text(desk: Desk, item: Item, body: str) -> None:
    assert item.review
    shown = item.revisions[-1]
    edit = {key: value for key, value in shown.edit.items() if key != "body"}
    edit |= {} if body == shown.draft else {"body": body}
    await decisions.save_edit(desk.engine, item.review.id, edit)
    desk.state.back = 0
    await desk.listing.refresh(item.key)


async def by_hand(desk: Desk, instead_of: Item | None = None) -> None:
    ticket = (instead_of or desk.item).ticket
    assert ticket
    run = await drafting.write_by_hand(desk.engine, ticket.id)
    desk.state.view, desk.state.search = "waiting", ""
    await desk.listing.refresh(key := f"r{run.progress.review_id}")
    if not (desk.state.item and desk.state.item.key == key):
        raise VocionError(run.error or "This ticket's workflow did not stop for a review.")
    if instead_of:
        desk.state.undo.append(partial(_bring_back, desk, key, instead_of.revisions[-1].body))
    await edit(desk)


async def _bring_back(desk: Desk, key: str, body: str) -> str:
    if item := await desk.session.store.read(desk.session.item, key):
        await use_text(desk, item, body)
    return "Undone: the rejected text is back in the reply."


def _start(item: Item) -> Fields:
    fields = autosave.fields(item)
    return {key: (item.typing or {}).get(key, text) for key, text in fields.items()}


def _typed(desk: Desk) -> Fields:
    assert desk.editor
    return autosave.restored(desk.editor.values, autosave.fields(desk.item))


async def _commit(desk: Desk, item: Item, typed: Fields, over: int) -> None:
    try:
        shown = await autosave.commit(desk.session, item, typed)
    except Unavailable:
        raise
    except VocionError as error:
        desk.say(str(error), "bad", "Your typing is kept.")
        return
    if shown.number > over + 1:
        desk.say("Edit kept, but this reply changed while you typed.", "warn", "`,` shows how.")
        return
    # Flags that the edit has raised are new to the reviewer, and get the usual time.
    if not set(shown.flags) - set(item.revisions[-1].flags):
        desk.reply.vouch(shown.hash, over=item.revisions[-1].hash)
    desk.say("Edit kept.", advice="`a` approves it.")


async def _outside(desk: Desk, values: Fields) -> Fields:
    """As a mail is written: any headers, an empty line, then the text."""
    *headers, last = values
    head = "".join(f"{key.capitalize()}: {values[key]}\n" for key in headers) + "\n" * bool(headers)
    suffix = ".json" if last == "arguments" else ".eml" if headers else ".txt"
    text, edited = await outside.edit_text(desk.app, head + values[last], suffix), dict(values)
    while headers and (found := _HEADER.match(text)):
        edited[found[1].lower()], text = found[2].strip(), text[found.end() :]
    return edited | {last: text.removeprefix("\n") if headers else text}
