"""A change to the policy, to trust or to outside access waits until a person accepts it."""

import asyncio
from dataclasses import dataclass, field

from engine.config import ACCEPTED
from engine.config.records import accepted_hash
from engine.context import Context
from engine.decoding import decode
from engine.domain.file_names import POLICY_FILES, TRUST
from engine.errors import BadInput, Stale
from engine.events import SettingsChanged
from engine.policy import grants
from engine.policy.enforcer import Policy, releases
from engine.policy.verdicts import judge
from engine.store import audit, recent
from engine.store.recent import RecentCall
from engine.store.rows import Db
from engine.text import one_line
from engine.workspace.models import Source, ToolServer
from engine.workspace.policy import PolicyFile, TrustFile

RECENT = 200  # How many calls, and how many waiting reviews, a change is tried on.


@dataclass(frozen=True, slots=True)
class PolicyChange:
    title: str  # A file such as policy.yaml, "source SLUG" or "tool server SLUG".
    before: str
    after: str
    stored: str  # What accepting keeps. For a file, that is its exact bytes, a character each.
    affected: list[str] = field(default_factory=list, compare=False)  # Verdicts that it changes.

    @property
    def is_file(self) -> bool:
        return self.title in (*POLICY_FILES, TRUST)


class Acceptance:
    def __init__(self, context: Context, policy: Policy) -> None:
        self._context, self._policy = context, policy

    async def pending(self) -> list[PolicyChange]:
        """An invalid file is not offered. It is a problem to fix, and calls wait meanwhile."""
        if self._context.config.displaced:  # There is nothing to compare the files with yet.
            return []
        changes = await asyncio.to_thread(self._changes)
        for change in changes:
            if change.is_file:
                calls = await self._context.store.read(recent.calls, RECENT)
                change.affected.extend(await asyncio.to_thread(self._affected, change, calls))
        return changes

    async def accept(self, shown: list[PolicyChange] | None = None) -> list[PolicyChange]:
        """Accept the changes that were shown, or with None all that there are."""
        accepted = await self._context.store.write(self._accept, shown)
        if accepted:
            self._context.events.emit(SettingsChanged())
        return accepted

    def _accept(self, db: Db, shown: list[PolicyChange] | None) -> list[PolicyChange]:
        """The transaction also keeps two processes from writing the accepted file at once."""
        context = self._context
        if shown is None and (error := self._policy.fault_on_disk):
            raise BadInput(error)
        current, kept = self._changes(), context.config.read(ACCEPTED)
        changes = [
            change
            for change in (current if shown is None else shown)
            if kept.get(change.title, "") != change.stored  # Else someone has just accepted it.
        ]
        for change in changes:
            if change not in current:
                raise Stale(f"{change.title} changed again after it was shown. Read it again.")
            replaced = POLICY_FILES if change.title in POLICY_FILES else (change.title,)
            before = "".join(kept.pop(title, "") for title in replaced)
            kept[change.title] = change.stored
            audit.record(
                db,
                "gate.accepted",
                context.actor,
                what=change.title,
                version=context.workspace.version,
                before=accepted_hash(before),
                after=accepted_hash(change.stored),
            )
        if changes:
            context.config.write(ACCEPTED, kept)
        return changes

    def _changes(self) -> list[PolicyChange]:
        context, changes = self._context, []
        for file in (self._policy.policy, self._policy.trust):
            new, old = file.on_disk(), file.accepted()
            if not new.error and new.data != old.data:
                title, stored = new.name if new.data else old.name, new.data.decode("latin-1")
                changes.append(PolicyChange(title, decode(old.data), decode(new.data), stored))
        sources = (each for each in context.workspace.sources.values() if each.enabled)
        items: list[Source | ToolServer] = [*sources, *context.workspace.tools.values()]
        for item in items:
            if not grants.granted(context, item):
                before = grants.accepted(context.config, item)
                after = grants.reach(context.root, item)
                changes.append(PolicyChange(grants.key(item), before, after, stored=after))
        return changes

    def _affected(self, change: PolicyChange, calls: list[RecentCall]) -> list[str]:
        policy, trust = self._policy.policy, self._policy.trust
        old = policy.accepted().rules, trust.accepted().rules
        is_trust = change.title == TRUST
        new = (old[0], trust.on_disk().rules) if is_trust else (policy.on_disk().rules, old[1])
        lines = []
        for call in calls:
            if (before := _verdict(*old, call)) != (after := _verdict(*new, call)):
                to = f" to {call.input['to']}" if call.input.get("to") else ""
                lines.append(f"{call.place}, {one_line(call.action + to, 80)}: {before} → {after}")
        return lines


def _verdict(policy: PolicyFile, trust: TrustFile, call: RecentCall) -> str:
    """The policy's verdict, or "trusted" where a trust rule would release the hold."""
    judged = judge(policy, call.action, call.input, call.risk)
    score = call.confidence if judged.by_risk else None
    is_trusted = score is not None and releases(trust.rules, call.action, score)
    return "trusted" if is_trusted else judged.verdict
