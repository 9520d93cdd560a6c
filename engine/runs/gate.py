"""What a transaction needs to judge a call and to flag a draft."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.actions.registry import Actions
from engine.domain.call import ProposedCall, Verdict
from engine.domain.evidence import Findings
from engine.domain.flag import Flag, FlagKind
from engine.domain.mail import Mail
from engine.domain.review import Revision
from engine.domain.run import Run, Step, StepType
from engine.errors import BadInput
from engine.mail import sizes
from engine.policy.enforcer import Policy
from engine.runs import addressing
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

    def prepare(self, run: Run, step: Step, arguments: Json, *, keep_cc: bool = False) -> Json:
        """A call's arguments as they will run. `keep_cc` means that its Cc is already chosen."""
        action, plan = self.actions.get(step.action), run.plan
        if step.is_mail and not keep_cc:
            arguments = addressing.with_others(plan, arguments)
        prepared = action.prepare(arguments, reply=plan.ticket_id is not None)
        if not step.is_mail:
            return prepared
        mailboxes = self.actions.mailboxes
        aliases = mailboxes.aliases() if plan.addressing.sent_to else ()
        prepared = addressing.completed(plan, prepared, aliases)
        if (mail := Mail.of(prepared)).attachments and mail.quote:
            sizes.check(mail.attachments, mail.text, mailboxes.size_limit())
        return prepared

    def propose(
        self, run: Run, step: Step, arguments: Json, *, keep_cc: bool = False
    ) -> ProposedCall:
        """A call that cannot run as it stands is shown as invalid, so that an edit can mend it."""
        try:
            action = self.actions.get(step.action)
            arguments = self.prepare(run, step, arguments, keep_cc=keep_cc)
        except BadInput as error:
            if step.is_mail and not keep_cc:
                arguments = addressing.with_others(run.plan, arguments)
            return ProposedCall(step.name, step.action, arguments, Verdict.BLOCK, str(error), True)
        judged = self.policy.judge(step.action, arguments, action.risk)
        return ProposedCall(step.name, step.action, arguments, judged.verdict, judged.reason)

    def judge(self, call: ProposedCall) -> ProposedCall:
        """The call with the verdict that the policy gives it now."""
        if call.invalid:
            return call
        try:
            risk = self.actions.get(call.action).risk
            if (mail := call.mail) and mail.attachments:  # The mailbox may be another by now.
                sizes.check(mail.attachments, mail.text, self.actions.mailboxes.size_limit())
        except BadInput as error:
            return replace(call, verdict=Verdict.BLOCK, reason=str(error))
        judged = self.policy.judge(call.action, call.input, risk)
        return replace(call, verdict=judged.verdict, reason=judged.reason)

    def check(
        self, db: Db, run: Run, proposal: Proposal, earlier: Sequence[Revision] = ()
    ) -> Findings:
        """The flags and the evidence of a proposal, which follows these revisions of its review."""
        from engine.runs import checking  # Its patterns are slow to compile, so only this waits.

        versions = [*((each.draft, each.body) for each in earlier), (proposal.draft, proposal.body)]
        found = checking.check(
            db, self.actions.workspace, run.plan, versions, proposal.calls, demo=self.demo
        )
        if run.step.type is StepType.ACTION and run.step.name in run.progress.approved:
            found.flags.insert(0, APPROVAL_EXPIRED)
        return found

    def flags(self, db: Db, run: Run, proposal: Proposal) -> list[Flag]:
        return self.check(db, run, proposal).flags
