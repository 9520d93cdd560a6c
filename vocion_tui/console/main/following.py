"""Following a ticket up: notes, reminders, a forward, and a new mail.

The engine's modules are imported where they are used, because the first frame does without them.
"""

from functools import partial

from engine.domain.item import REMINDER, REVIEW
from engine.domain.reminder import ReminderKind
from engine.domain.run import Run
from engine.text import plural
from engine.views import reminders as views
from vocion_tui.console.bindings import in_turn
from vocion_tui.console.main.editing import Editing
from vocion_tui.console.main.state import Mode
from vocion_tui.console.pages.approval import name
from vocion_tui.console.screens.dialogs import Choose, Prompt
from vocion_tui.console.text import clock

NO_TICKET = "There is no ticket here."
LATER = ("in 3 days", "tomorrow", "in a week", "in 2 weeks")


class Following(Editing):
    @in_turn(lambda screen: screen.state.ticket, NO_TICKET)
    async def action_note(self) -> None:
        from engine.service import notes

        ticket_id = self.ticket.id
        question = Prompt(f"Note: {self.ticket.subject}", "It is never mailed", "add it")
        if not (text := await self.app.ask(question)):
            return
        note_id = await notes.add(self.engine, ticket_id, text)

        async def remove() -> str:
            await notes.remove(self.engine, ticket_id, note_id)
            await self.listing.refresh()
            return "The note is removed."

        self.state.undo.append(remove)
        self.say("Noted.", advice="`z` undoes it.")
        await self.listing.refresh()

    @in_turn(lambda screen: screen.state.ticket and screen.ticket.requester, NO_TICKET)
    async def action_remind(self) -> None:
        from engine.service import reminders
        from vocion_tui.console.screens.when import When

        ticket_id, who = self.ticket.id, name(self.item)
        if at := await self.app.ask(When(f"Remind me if {who} has not replied", LATER)):
            id = await reminders.remind(self.engine, ticket_id, at)

            async def cancel() -> str:
                await reminders.end(self.engine, id)
                await self.listing.refresh()
                return "The reminder is off."

            self.state.undo.append(cancel)
            self.say(f"A nudge is drafted {clock(at)}, unless they reply.", advice="`z` undoes it.")
            await self.listing.refresh()

    @in_turn(lambda screen: screen.state.item and screen.item.reminder)
    async def action_move_reminder(self) -> None:
        from engine.service import reminders
        from vocion_tui.console.screens.when import When

        reminder = self.item.reminder
        assert reminder

        async def move(at: float) -> str:
            await reminders.move(self.engine, reminder.id, at)
            await self.listing.refresh()
            return f"It is due {clock(at)}."

        if at := await self.app.ask(When(f"Put off: {self.ticket.subject}", LATER)):
            self.say(await move(at), advice="`z` undoes it.")
            self.state.undo.append(partial(move, reminder.due_at))

    @in_turn(lambda screen: screen.state.item and screen.item.reminder)
    async def action_end_reminder(self) -> None:
        """It always asks, because a stray letter must not make a promise vanish."""
        reminder = self.item.reminder
        assert reminder
        first = {
            ReminderKind.PROMISE: ("Done", "it is kept, or was no promise"),
            ReminderKind.NO_REPLY: ("Stop waiting", "no nudge is drafted"),
        }.get(reminder.kind, ("Dismiss", "leave the draft where it is"))
        choices = {first: partial(self._end_reminders, [reminder.id])}
        if reminder.kind is ReminderKind.UNSENT:
            sent = partial(self._mark_sent, reminder.ticket_id)
            choices["I have sent it", "its promises become reminders"] = sent
            overdue = [each.id for each in await views.due(self.reader, ReminderKind.UNSENT)]
            if overdue[1:]:
                everything = partial(self._end_reminders, overdue)
                choices["Dismiss all", plural(len(overdue), "unsent draft")] = everything
        if reminder.is_of_draft:
            discard = partial(self._discard, reminder.id)
            choices["Delete the draft", "from the mailbox, with no undo"] = discard
        if answer := await self.app.ask(Choose(self.ticket.subject, list(choices), reminder.text)):
            await list(choices.values())[answer[0]]()
            await self.listing.refresh()

    async def _end_reminders(self, ids: list[int]) -> None:
        from engine.service import reminders

        await reminders.end(self.engine, *ids)
        self.state.undo.append(partial(self._reopen_reminders, ids))
        self.say("Done.", "good", "`z` undoes it.")

    async def _mark_sent(self, ticket_id: str) -> None:
        from engine.service import reminders

        await reminders.mark_sent(self.engine, ticket_id)
        self.say("It counts as sent.", "good")

    async def _discard(self, reminder_id: int) -> None:
        from engine.service.discarding import discard_draft

        self.app.free_keys()
        self.say("Working…")
        await discard_draft(self.engine, reminder_id)
        self.say("The draft is deleted.", "good")

    async def _reopen_reminders(self, ids: list[int]) -> str:
        from engine.service import reminders

        await reminders.reopen(self.engine, *ids)
        await self.listing.refresh(f"{REMINDER}{ids[0]}")
        return f"Undone: {plural(len(ids), 'reminder')} back."

    @in_turn(lambda screen: screen.state.ticket, NO_TICKET)
    async def action_forward(self) -> None:
        from engine.service import own_mail

        await self._edit_own(await own_mail.forward(self.engine, self.ticket.id), "Forward")

    @in_turn()
    async def action_new_mail(self) -> None:
        from engine.service import own_mail

        await self._edit_own(await own_mail.write(self.engine), "New mail")

    async def close_editor_pane(self) -> None:
        item, was_mail = self.state.item, self.state.mode is Mode.REPLY
        if was_mail and item and item.review and item.run and item.run.plan.is_opening:
            from engine.service import own_mail

            if await own_mail.drop_if_untouched(self.engine, item.review.id):
                self.say("Nothing was typed, so no mail is kept.")
        await super().close_editor_pane()

    async def _edit_own(self, run: Run, title: str) -> None:
        """Open the run's review in the editor, with the cursor in its first field."""
        assert run.progress.review_id
        await self.show_waiting(f"{REVIEW}{run.progress.review_id}")
        await self.edit_in_place(await self.engine.editors.open(run.progress.review_id), title)
        if self.editor_pane:
            self.set_focus(self.editor_pane.query("Input").first())
