"""What a person can do with a ticket, apart from deciding its review."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from engine.context import Context
from engine.domain.actor import ENGINE, Actor
from engine.domain.review import ReviewState
from engine.domain.ticket import OPEN, Reason, Ticket, TicketState, Urgency
from engine.errors import BadInput, Conflict
from engine.events import TicketsReopened
from engine.store import audit, exclusions, places, reviews, runs, tickets
from engine.store.rows import Db
from engine.tickets import merging, withdrawal

# The config folder has the muted senders too, so that the list outlives a store. In that file each
# address is in lower case, with true, or with false once it has been unmuted.
MUTED_FILE = "muted"


class Muted(NamedTuple):
    sender: str
    skipped: list[str]  # The ids of the tickets that this skipped.


class Triage:
    def __init__(self, context: Context) -> None:
        self._context, self._store, self._config = context, context.store, context.config

    async def reopen(self, ticket_id: str) -> Ticket:
        """Retry a failed ticket, restore a skipped one, or answer one that is done again.

        A review that a skip withdrew comes back as it was. Otherwise the agent drafts anew.
        """
        await self._store.write(self._reopen, ticket_id)
        self._context.events.emit(TicketsReopened())
        return await self._store.read(tickets.get, ticket_id)

    async def retry_failed(self) -> int:
        """Reopen every ticket that got no draft, and return how many they were."""

        def retry(db: Db) -> int:
            for ticket_id in (failed := tickets.without_draft(db)):
                self._reopen(db, ticket_id)
            return len(failed)

        count = await self._store.write(retry)
        self._context.events.emit(TicketsReopened())
        return count

    async def skip(self, ticket_id: str, why: str = "") -> None:
        await self._store.write(set_aside, ticket_id, self._context.actor, Reason.SET_ASIDE, why)

    async def mergeable(self, ticket_id: str) -> list[Ticket]:
        return await self._store.read(merging.candidates, ticket_id)

    async def merge(self, ticket_id: str, other_id: str) -> None:
        """Move the other ticket's messages into this one, which the agent then drafts anew."""

        def merge(db: Db) -> None:
            merging.merge(db, ticket_id, other_id, self._context.actor)
            places.doubt(db, ticket_id)

        await self._store.write(merge)
        self._context.events.emit(TicketsReopened())

    async def mute(self, ticket_id: str) -> Muted:
        """Mark a ticket's sender as not support, now and later."""

        def mute(db: Db) -> Muted:
            if not (sender := tickets.get(db, ticket_id).requester):
                raise BadInput(f"Ticket {ticket_id} has no sender to mark.")
            withdrawal.require_settled(db, ticket_id)
            return self._mute(db, sender, self._context.actor, ticket_id)

        return await self._store.write(mute)

    async def unmute(self, muted: Muted) -> None:
        """Take a `mute` back. Its tickets return as they were."""

        def unmute(db: Db) -> None:
            skipped = filter(None, (tickets.find(db, each) for each in muted.skipped))
            still_skipped = [each.id for each in skipped if each.reason is Reason.NOT_SUPPORT]
            self._unmute(db, muted.sender, self._context.actor, next(iter(still_skipped), None))
            for ticket_id in still_skipped:
                self._reopen(db, ticket_id, insist=False)

        await self._store.write(unmute)
        self._context.events.emit(TicketsReopened())

    async def reapply_mutes(self) -> None:
        """Bring the store and the config folder's list into agreement, as after a restore."""

        def differences(db: Db) -> dict[str, bool]:
            stored = dict.fromkeys(map(str.lower, exclusions.muted(db)), True)
            kept = self._config.read(MUTED_FILE)
            both = (stored | kept).items()
            return {who: on for who, on in both if who not in kept or on != (who in stored)}

        def reapply(db: Db) -> None:
            for sender, is_muted in differences(db).items():
                (self._mute if is_muted else self._unmute)(db, sender, ENGINE, None)

        if await self._store.read(differences):
            await self._store.write(reapply)

    def _reopen(self, db: Db, ticket_id: str, *, insist: bool = True) -> None:
        ticket, by = tickets.get(db, ticket_id), self._context.actor
        merging.require_unmerged(ticket)
        if ticket.state is TicketState.IN_REVIEW:
            raise Conflict(f"Ticket {ticket_id} is in review. Redraft its review instead.")
        withdrawal.require_settled(db, ticket_id)
        if ticket.reason is Reason.NOT_SUPPORT:
            self._unmute(db, ticket.requester, by, ticket_id)
        places.doubt(db, ticket_id)
        bring_back(db, ticket, by, insist=insist)

    def _mute(self, db: Db, sender: str, by: Actor, ticket_id: str | None) -> Muted:
        skipped = []
        if not exclusions.is_muted(db, sender):
            exclusions.mute(db, sender)
            audit.record(db, "sender.muted", by, ticket_id=ticket_id, note=sender)
        for ticket in tickets.open_of_customer(db, sender):
            with suppress(Conflict):  # Its reply may have left, which a person must settle first.
                set_aside(db, ticket.id, by, Reason.NOT_SUPPORT)
                skipped.append(ticket.id)
        self._config.write(MUTED_FILE, self._config.read(MUTED_FILE) | {sender.lower(): True})
        return Muted(sender, skipped)

    def _unmute(self, db: Db, sender: str, by: Actor, ticket_id: str | None) -> None:
        if exclusions.is_muted(db, sender):
            exclusions.unmute(db, sender)
            audit.record(db, "sender.unmuted", by, ticket_id=ticket_id, note=sender)
            self._config.write(MUTED_FILE, self._config.read(MUTED_FILE) | {sender.lower(): False})


def follow_records(db: Db, source: str, statuses: Mapping[str, str]) -> int:
    """Skip the tickets of records that their own help desk closed, and restore reopened ones.

    A status says why its record needs no reply, or is empty. Returns how many tickets it skips.
    """
    skipped = 0
    for record_id, why in statuses.items():
        for ticket in tickets.of_record(db, source, record_id):
            if ticket.forced or has_approval_under_way(db, ticket.id):
                continue  # What a person chose goes on.
            if why and ticket.state in OPEN:
                with suppress(Conflict):  # A reply may have left already.
                    set_aside(db, ticket.id, ENGINE, Reason.CLOSED_AT_SOURCE, why)
                    skipped += 1
            elif not why and ticket.reason is Reason.CLOSED_AT_SOURCE:
                tickets.move(db, ticket.id, Reason.REOPENED)
                audit.record(db, "ticket.reopened", ticket_id=ticket.id, was=ticket.state)
    return skipped


def bring_back(db: Db, ticket: Ticket, by: Actor, *, insist: bool) -> None:
    """With `insist`, the agent must reply to a ticket that was skipped or done."""
    by_a_person = ticket.reason in (Reason.SET_ASIDE, Reason.NOT_SUPPORT, Reason.LEFT_INBOX)
    if not (by_a_person and withdrawal.reinstate(db, ticket, by)):
        if ticket.is_unanswered_opening and not by_a_person:
            raise Conflict(
                f"Nobody has written in ticket {ticket.id}, so there is no reply to draft."
            )
        withdrawal.withdraw(db, ticket.id, "drafted again", by)
        tickets.move(db, ticket.id, Reason.REOPENED)
        if ticket.is_unanswered_opening:
            tickets.move(db, ticket.id, Reason.DRAFTED if ticket.drafted_at else Reason.SENT)
        elif by_a_person and ticket.forward_of:  # No model is to read it.
            tickets.move(db, ticket.id, Reason.FORWARD_ANSWERED)
        elif by_a_person and ticket.urgency is Urgency.DISPUTE:  # Nor this.
            tickets.move(db, ticket.id, Reason.DISPUTE_NOTICE)
        elif insist and ticket.state not in OPEN:
            tickets.force_reply(db, ticket.id)
    audit.record(db, "ticket.reopened", by, ticket_id=ticket.id, was=ticket.state)


def set_aside(db: Db, ticket_id: str, by: Actor, reason: Reason, why: str = "") -> None:
    """The ticket moves first, so that `reinstate` can tell which runs this stopped."""
    withdrawal.require_settled(db, ticket_id)
    tickets.move(db, ticket_id, reason, why)
    why = tickets.get(db, ticket_id).explanation
    withdrawal.withdraw(db, ticket_id, why, by)
    audit.record(db, "ticket.skipped", by, ticket_id=ticket_id, why=why)


def has_approval_under_way(db: Db, ticket_id: str) -> bool:
    open_runs = runs.open_of_ticket(db, ticket_id)
    decided = (review for run in open_runs for review in reviews.of_run(db, run.id))
    return any(review.state is ReviewState.APPROVED for review in decided)
