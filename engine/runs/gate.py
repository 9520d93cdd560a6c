"""What a transaction needs to judge a call and to flag a draft."""

from dataclasses import dataclass, replace

from engine.actions.registry import Actions
from engine.domain.call import ProposedCall, Verdict
from engine.domain.flag import Flag, FlagKind
from engine.domain.run import Run, Step, StepType
from engine.errors import BadInput
from engine.policy.enforcer import Policy
from engine.store import tickets
from engine.store.rows import Db
from engine.text import Json

APPROVAL_EXPIRED = Flag(
    FlagKind.APPROVAL_EXPIRED, "", "This was approved, but could not leave before its deadline."
)


@dataclass(frozen=True, slots=True)
class Proposal:
    """What a paused run would do if it were approved."""

    draft: str  # The text under review, as it was proposed.
    body: str  # The same text with the reviewer's edit.
    calls: list[ProposedCall]


@dataclass(frozen=True, slots=True)
class Gate:
    policy: Policy
    actions: Actions
    demo: bool

    def propose(self, run: Run, step: Step, arguments: Json) -> ProposedCall:
        """A call that cannot run as it stands is shown as invalid, so that an edit can mend it."""
        try:
            action = self.actions.get(step.action)
            arguments = action.prepare(arguments, reply=run.plan.ticket_id is not None)
        except BadInput as error:
            return ProposedCall(step.name, step.action, arguments, Verdict.BLOCK, str(error), True)
        judged = self.policy.judge(step.action, arguments, action.risk)
        return ProposedCall(step.name, step.action, arguments, judged.verdict, judged.reason)

    def judge(self, call: ProposedCall) -> ProposedCall:
        """The call with the verdict that the policy gives it now."""
        if call.invalid:
            return call
        try:
            risk = self.actions.get(call.action).risk
        except BadInput as error:
            return replace(call, verdict=Verdict.BLOCK, reason=str(error))
        judged = self.policy.judge(call.action, call.input, risk)
        return replace(call, verdict=judged.verdict, reason=judged.reason)

    def flags(self, db: Db, run: Run, proposal: Proposal) -> list[Flag]:
        from engine.flags import checks  # Its patterns are slow to compile, so only this waits.

        plan, sender = run.plan, ""
        if plan.ticket_id:
            ticket = tickets.get(db, plan.ticket_id)
            sender, texts = ticket.sender, [ticket.whole_text]
        else:  # What the caller gave besides the text itself stands in for a ticket.
            texts = [str(value) for value in plan.input.values() if value != proposal.draft]
        is_edited = proposal.body != proposal.draft
        raised = [f for f in plan.flags if not (is_edited and f.kind is FlagKind.UNANSWERED)]
        if run.step.type is StepType.ACTION and run.step.name in run.progress.approved:
            raised.append(APPROVAL_EXPIRED)
        mails = [mail for call in proposal.calls if (mail := call.mail)]
        return raised + checks.find(
            "\n".join(mail.body for mail in mails) if mails else proposal.body,
            ticket="\n".join(texts),
            sender=sender,
            mails=mails,
            passages=plan.passages,
            known=plan.known,
            demo=self.demo,
        )
