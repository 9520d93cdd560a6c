"""The engine: every part by name, and what each is made from.

A part is imported and made on its first use, so that a command pays only for the parts it needs.
"""

from __future__ import annotations

import asyncio
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from engine.context import Context
from engine.views.reader import Reader

if TYPE_CHECKING:
    from engine.actions.registry import Actions
    from engine.agents.chat import Chat
    from engine.agents.drafting import Drafter
    from engine.agents.job import Toolkit
    from engine.agents.staleness import Staleness
    from engine.knowledge.search import Knowledge
    from engine.locks import Locks
    from engine.mail.mailboxes import Mailboxes
    from engine.models.asking import Models
    from engine.policy.acceptance import Acceptance
    from engine.policy.enforcer import Policy
    from engine.reviews.attaching import Attaching
    from engine.reviews.decisions import Reviews
    from engine.reviews.editing import Editors
    from engine.reviews.mailbox_drafts import MailboxDrafts
    from engine.reviews.recovery import Recovery
    from engine.runs.delivery import Delivery
    from engine.runs.gate import Gate
    from engine.sources.freshness import MailChecks
    from engine.sources.sync import Syncs
    from engine.tickets.triage import Triage


def import_parts() -> None:
    """Call this in a thread, so that no first use of a part holds up a screen that is painting."""
    for name in ("agents.drafting", "agents.staleness", "policy.acceptance", "service.worker"):
        import_module(f"engine.{name}")


class Engine(Context):
    @cached_property
    def reloading(self) -> asyncio.Lock:
        return asyncio.Lock()

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.store)

    @cached_property
    def locks(self) -> Locks:
        from engine.locks import Locks

        return Locks(self.store.folder)

    @cached_property
    def policy(self) -> Policy:
        from engine.policy.enforcer import Policy

        return Policy(self.root, self.config)

    @cached_property
    def acceptance(self) -> Acceptance:
        from engine.policy.acceptance import Acceptance

        return Acceptance(self, self.policy)

    @cached_property
    def mailboxes(self) -> Mailboxes:
        from engine.mail.mailboxes import Mailboxes

        return Mailboxes(self)

    @cached_property
    def models(self) -> Models:
        from engine.models.asking import Models

        return Models(self)

    @cached_property
    def triage(self) -> Triage:
        from engine.tickets.triage import Triage

        return Triage(self)

    @cached_property
    def syncs(self) -> Syncs:
        from engine.sources.sync import Syncs

        return Syncs(self, self.locks, self.mailboxes)

    @cached_property
    def mail_checks(self) -> MailChecks:
        from engine.sources.freshness import MailChecks

        return MailChecks(self, self.syncs, self.mailboxes)

    @cached_property
    def knowledge(self) -> Knowledge:
        from engine.knowledge.search import Knowledge

        return Knowledge(self, self.syncs, self.mailboxes)

    @cached_property
    def actions(self) -> Actions:
        from engine.actions.registry import Actions

        return Actions(self, self.mailboxes)

    @cached_property
    def gate(self) -> Gate:
        from engine.runs.gate import Gate

        return Gate(self.policy, self.actions, self.demo)

    @cached_property
    def delivery(self) -> Delivery:
        from engine.runs.delivery import Delivery

        return Delivery(self.store, self.gate, self.locks, self.syncs, self.mail_checks)

    @cached_property
    def editors(self) -> Editors:
        from engine.reviews.editing import Editors

        return Editors(self, self.gate, self.locks)

    @cached_property
    def attaching(self) -> Attaching:
        from engine.reviews.attaching import Attaching

        return Attaching(self, self.gate)

    @cached_property
    def reviews(self) -> Reviews:
        from engine.reviews.decisions import Reviews

        return Reviews(self, self.gate, self.delivery, self.editors)

    @cached_property
    def mailbox_drafts(self) -> MailboxDrafts:
        from engine.reviews.mailbox_drafts import MailboxDrafts

        return MailboxDrafts(self, self.gate, self.reviews)

    @cached_property
    def recovery(self) -> Recovery:
        from engine.reviews.recovery import Recovery

        return Recovery(self, self.gate, self.locks, self.delivery)

    @cached_property
    def toolkit(self) -> Toolkit:
        from engine.agents.job import Toolkit

        return Toolkit(self, self.models, self.knowledge, self.gate, self.delivery)

    @cached_property
    def drafter(self) -> Drafter:
        from engine.agents.drafting import Drafter

        return Drafter(self.toolkit, self.locks, self.mail_checks, self.reviews)

    @cached_property
    def staleness(self) -> Staleness:
        from engine.agents.staleness import Staleness

        return Staleness(self.toolkit)

    @cached_property
    def chat(self) -> Chat:
        from engine.agents.chat import Chat

        return Chat(self.toolkit)
