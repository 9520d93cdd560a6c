"""Running every check on what a run proposes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from engine.domain.call import ProposedCall
from engine.domain.evidence import Basis, Findings
from engine.domain.flag import Flag, FlagKind
from engine.domain.knowledge import Passage
from engine.domain.mail import Mail
from engine.domain.run import Plan
from engine.domain.ticket import Ticket
from engine.flags import carried, checks, prose, relevance, replies, thread
from engine.models.builtin.backend import BUILTIN
from engine.runs import addressing, grounds
from engine.store import tickets
from engine.store.rows import Db
from engine.workspace.version import Workspace

FACTS = {
    FlagKind.AMOUNT,
    FlagKind.DATE,
    FlagKind.LINK,
    FlagKind.ADDRESS,
    FlagKind.ORDER,
    FlagKind.PHONE,
}
# A plan's flags of these kinds are about its draft's wording, so an edit clears them.
ON_WORDING = {FlagKind.UNANSWERED, FlagKind.UNSUPPORTED, FlagKind.NOT_DONE, FlagKind.QUESTION}


def check(
    db: Db,
    workspace: Workspace,
    plan: Plan,
    versions: Sequence[tuple[str, str]],
    calls: Sequence[ProposedCall],
    *,
    demo: bool,
    made_up: Ticket | None = None,
) -> Findings:
    """Each version is a draft and the same text with its edit. The last one is checked.

    `made_up` is the ticket of a plan that has none in the store, as in an eval.
    """
    draft, body = versions[-1]
    ticket = tickets.get(db, plan.ticket_id) if plan.ticket_id else made_up
    mails = [mail for call in calls if (mail := call.mail)]
    # What the caller gave besides the text itself stands in for a ticket.
    given = (str(value) for value in plan.input.values() if value != draft)
    find = partial(
        checks.find,
        "\n".join(mail.body for mail in mails) if mails else body,
        ticket=f"{ticket.whole_text}\n{plan.attached_text}" if ticket else "\n".join(given),
        sender=ticket.sender if ticket else "",
        mails=mails,
        known=[*plan.known, *(fact for each in plan.evidence for fact in checks.facts(each.text))],
        demo=demo,
        copied=addressing.copied(plan),
    )
    flags, found = find(passages=plan.passages), Findings([], [])
    if ticket and (mails or plan.is_reply):
        reply = replies.ReplyToCheck(
            body,
            ticket,
            grounds.of(workspace, plan, calls),
            typed=replies.typed_sentences(versions) if versions[1:] or body != draft else (),
            is_edited=body != draft,
            is_to_customer=not mails or any(_goes_to(x, ticket.customers, body) for x in mails),
            is_quoted=not plan.rewrite
            and any(x.model == BUILTIN for x in plan.dependencies.searches),
        )
        found, cited = _check_reply(db, workspace, plan, reply, _facts(flags))
        if cited := [*cited, *_inserted(db, workspace, plan, reply)]:
            flags = find(passages=[*plan.passages, *cited])
    own = (flag for flag in plan.flags if not carried.is_carried(flag))
    flags = [*(f for f in own if body == draft or f.kind not in ON_WORDING), *flags]
    flags = [addressing.explained(plan, flag) for flag in flags]
    for call in calls:
        if call.mail and not call.mail.attachments:
            said = islice(relevance.attachments(call.mail.body), 1)
            flags += [Flag(FlagKind.ATTACHMENT, text, "Nothing is attached.") for text in said]
    if ticket and plan.is_reply:
        flags += thread.check(ticket, mails)
    raised = {flag.kind for flag in flags} & {FlagKind.UNANSWERED}
    unattached = [f.text for f in flags if f.kind is FlagKind.ATTACHMENT and f.text]
    evidence = replies.doubt(found.evidence, body, [*_facts(flags), *unattached])
    for kind in dict.fromkeys(flag.kind for flag in found.flags if flag.kind not in raised):
        of_kind = [flag for flag in dict.fromkeys(found.flags) if flag.kind is kind]
        flags += of_kind[: checks.MAX_OF_A_KIND]
    return Findings([*carried.still_due(plan, draft, body, flags), *flags], evidence)


def _check_reply(
    db: Db, workspace: Workspace, plan: Plan, reply: replies.ReplyToCheck, unfounded: Sequence[str]
) -> tuple[Findings, list[Passage]]:
    """A doubtful sentence gets a search of its own. This also gives what that search bore out."""
    first = replies.check(reply)
    doubted = replies.doubt(first.evidence, reply.body, unfounded)
    query = " ".join(each.text(reply.body) for each in doubted if each.is_doubtful)
    if not (more := query and grounds.look_up(db, workspace, plan, query)):
        return first, []
    second = replies.check(replace(reply, sources=[*reply.sources, *map(grounds.found, more)]))
    names = {each.source for each in second.evidence if each.basis is Basis.SUPPORTED}
    return second, [each for each in more if grounds.found(each).name in names]


def _inserted(
    db: Db, workspace: Workspace, plan: Plan, reply: replies.ReplyToCheck
) -> list[Passage]:
    """The passages from which the reviewer has put a whole sentence into the reply."""
    typed = [each for each in prose.sentences(reply.body) if each in reply.typed]
    found = grounds.look_up(db, workspace, plan, " ".join(typed)) if typed else []
    return [each for each in found if not set(prose.sentences(each.text)).isdisjoint(typed)]


def _facts(flags: Sequence[Flag]) -> list[str]:
    return [flag.text for flag in flags if flag.kind in FACTS]


def _goes_to(mail: Mail, customers: Sequence[str], body: str) -> bool:
    recipients = {each.lower() for each in mail.recipients}
    return body.strip() in mail.body and any(each.lower() in recipients for each in customers)
