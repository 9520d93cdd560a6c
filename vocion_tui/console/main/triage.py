"""Putting things aside and bringing them back, and a person's choice for a stuck delivery."""

from collections.abc import Awaitable, Callable
from functools import partial

from engine.domain.item import REVIEW, TICKET
from engine.domain.run import Run, RunState
from engine.domain.ticket import Reason, Ticket, TicketState
from engine.text import one_line, plural
from vocion_tui.console.bindings import in_turn
from vocion_tui.console.main.deciding import NOT_PENDING
from vocion_tui.console.main.intent import Intent
from vocion_tui.console.pages.approval import name
from vocion_tui.console.pages.status import ANSWER_ELSEWHERE
from vocion_tui.console.screens.dialogs import Choose, Confirm, Prompt
from vocion_tui.console.text import ago, clock

SNOOZES = ("in 1 hour", "in 4 hours", "tomorrow", "in 3 days", "next week")
NOTHING_LAPSED = "No review has expired, and no ticket has failed."


def _about(ticket: Ticket) -> str:
    return one_line(ticket.explanation or ticket.body, 30)


class Triaging(Intent):
    @in_turn(lambda screen: screen.state.is_pending, NOT_PENDING)
    async def action_snooze(self) -> None:
        from vocion_tui.console.screens.when import When

        item, review = self.item, self.review
        if until := await self.app.ask(When(f"Snooze: {review.title}", SNOOZES)):
            await self.engine.reviews.snooze(review.id, until, extend=True)
            self.state.undo.append(partial(self._wake, review.id))
            self.say(f"Snoozed {name(item)} until {clock(until)}.", advice="`z` undoes it.")
            await self.listing.refresh()

    async def _wake(self, review_id: int) -> str:
        await self.engine.reviews.snooze(review_id, None)
        await self.listing.refresh(f"{REVIEW}{review_id}")
        return "It is waiting again."

    @in_turn(lambda screen: screen.state.is_set_aside, "This is already in the queue.")
    async def action_bring_back(self) -> None:
        if self.item.is_pending:
            self.say(await self._wake(self.review.id))
        elif self.item.is_open:
            await self.engine.reviews.requeue(self.review.id)
            self.say("It is waiting again, with a new deadline.")
            await self.listing.refresh()
        else:
            self.say(await self._reopen(self.ticket.id))

    @in_turn(lambda screen: screen.state.is_dispute_notice)
    async def action_explain_dispute(self) -> None:
        self.say("No reply is drafted to a dispute notice.", advice=ANSWER_ELSEWHERE)

    @in_turn(lambda screen: screen.state.is_answered)
    async def action_reply_again(self) -> None:
        ticket_id = self.ticket.id
        body = "This ticket has had its answer. The agent will draft a second one for review."
        if await self.app.ask(Confirm("Draft another reply?", body, "draft")):
            self.say(await self._reopen(ticket_id))

    async def _reopen(self, ticket_id: str) -> str:
        ticket = await self.engine.triage.reopen(ticket_id)
        await self.listing.refresh(f"{TICKET}{ticket_id}")
        if ticket.reason in (Reason.RUN_OPEN, Reason.DISPUTE_NOTICE):
            return "It is waiting again."
        return "It is back in the queue, and the agent is drafting."

    @in_turn(
        lambda screen: screen.state.counts.expired or screen.state.counts.failed, NOTHING_LAPSED
    )
    async def action_bring_all_back(self) -> None:
        counts = {
            "expired review": await self.engine.reviews.requeue(),
            "failed ticket": await self.engine.triage.retry_failed(),
        }
        back = " and ".join(plural(count, noun) for noun, count in counts.items() if count)
        self.say(f"Brought back {back or 'nothing'}.", "good")
        await self.listing.refresh()

    @in_turn(lambda screen: screen.state.is_undrafted)
    async def action_skip(self) -> None:
        item, ticket = self.item, self.ticket
        reason = await self.app.ask(Prompt(f"Skip: {ticket.subject}", "Why? (optional)", "skip it"))
        if reason is not None:
            await self.engine.triage.skip(ticket.id, reason)
            self.state.undo.append(partial(self._reopen, ticket.id))
            self.say(f"Skipped {name(item)}.", advice="`z` undoes it.")
            await self.listing.refresh()

    @in_turn(lambda screen: screen.state.is_archivable)
    async def action_archive(self) -> None:
        from engine.service import tidying

        ticket = self.ticket
        tidying.require_tidy(self.engine)
        options = [("Archive it", "its mail"), ("Archive all", "the mail of every skipped ticket")]
        options = options if ticket.state is TicketState.SKIPPED else options[:1]
        body = "The mail is marked as read, and leaves the inbox. The ticket stays here."
        if answer := await self.app.ask(Choose(ticket.subject, options, body)):
            begun = await tidying.put_away(self.engine, None if answer[0] else ticket.id)
            self.say(f"Archiving the mail of {plural(len(begun), 'ticket')}.", "good")
            await self.listing.refresh()

    @in_turn(
        lambda screen: screen.state.ticket and screen.ticket.requester, "There is no sender here."
    )
    async def action_mute(self) -> None:
        ticket_id = self.ticket.id
        if not self.is_meant(shown_for=self.app.rhythm.at - self.selected_at):
            return
        muted = await self.engine.triage.mute(ticket_id)
        sender, skipped = one_line(muted.sender, 60), plural(len(muted.skipped), "ticket")

        async def unmute() -> str:
            await self.engine.triage.unmute(muted)
            await self.listing.refresh(f"{TICKET}{ticket_id}")
            return f"Undone: {sender} is support again."

        self.state.undo.append(unmute)
        self.app.rhythm.decided(unmute)
        said = f"{sender} is not support: skipped {skipped}, and any to come."
        self.say(said, advice="`z` undoes it.")
        await self.listing.refresh()

    @in_turn(lambda screen: screen.state.ticket, "There is no ticket here.")
    async def action_merge(self) -> None:
        ticket = self.ticket
        if not (others := await self.engine.triage.mergeable(ticket.id)):
            self.say("This customer has no other ticket that could be merged into this one.")
            return
        options = [
            (
                one_line(each.subject, 36) or "(no subject)",
                f"{ago(each.received_at)}, {_about(each)}",
            )
            for each in others
        ]
        body = (
            "Its messages move here, and one new draft replaces those that wait. There is no undo."
        )
        if answer := await self.app.ask(Choose("Merge which ticket into this one?", options, body)):
            await self.engine.triage.merge(ticket.id, others[answer[0]].id)
            await self.listing.refresh(f"{TICKET}{ticket.id}")
            self.say(f"Merged {others[answer[0]].id} into {ticket.id}.", "good")

    @in_turn(lambda screen: screen.state.is_stuck, "Nothing here needs mending.")
    async def action_recover(self) -> None:
        stuck, recovery = self.item.run, self.engine.recovery
        assert stuck
        choices: dict[tuple[str, str], Callable[[int], Awaitable[Run | None]]]
        if self.item.has_unknown_outcome:
            title = "Did it happen? Look in the mailbox first"
            retry_anyway = partial(recovery.retry, even_if_unknown=True)
            choices = {
                ("It happened", "I have looked, and it is there"): recovery.mark_done,
                ("Try again", "I have looked; this may still make a duplicate"): retry_anyway,
            }
        else:
            title = "It did not happen"
            choices = {
                ("Try again", "the same call, which needs no new approval"): recovery.retry,
                ("Edit it", "back to the queue, for a new approval"): recovery.review_again,
            }
        choices["Give up", "close the run; its ticket, if any, moves to Skipped"] = recovery.drop
        answer = await self.app.ask(Choose(title, list(choices), one_line(stuck.error, 600)))
        if answer is None:
            return
        self.app.free_keys()
        self.say("Working…")
        run = await list(choices.values())[answer[0]](stuck.id)
        if run and run.error:
            self.say(run.error, "bad")
        elif run and run.state is RunState.PAUSED:
            self.say("It is waiting again.", advice="`e` edits it.")
            await self.show_waiting(f"{REVIEW}{run.progress.review_id}")
        else:
            self.say("Done." if run else "Given up.", "good")
        await self.listing.refresh()
