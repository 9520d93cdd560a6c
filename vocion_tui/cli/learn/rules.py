"""Proposed rules on the command line."""

from collections.abc import Sequence

import click

from engine.authoring import learning
from engine.authoring.learning import ProposedRule
from engine.authoring.signals import SignalKind
from engine.service import lifecycle
from engine.service.engine import Engine
from engine.text import Json, one_line, plural
from vocion_tui.cli import replay
from vocion_tui.cli.learn.changes import EXAMPLES, show_change
from vocion_tui.cli.output import show, show_table, tell

KIND = "rule"


async def worded(engine: Engine, id: str, text: str | None, reword: bool) -> ProposedRule:
    proposal = await learning.find(engine, id)
    proposal = proposal if text is None else learning.worded(proposal, text)
    return await learning.reworded(engine.toolkit, proposal) if reword else proposal


async def accept(engine: Engine, rule: ProposedRule, *, ask: bool) -> None:
    change = learning.change(engine, rule)
    if ask:
        await present(engine, rule, ask=True)
        click.confirm(f"Write it to {change.file}?", abort=True, err=True)
    await learning.accept(engine, rule, change)
    await lifecycle.reload(engine)  # The next rule may go into the same file.
    show(f"Added to {change.file}: {rule.text}")
    if not ask and not learning.is_read(engine, rule):
        tell(learning.UNREAD)


def table(rules: Sequence[ProposedRule]) -> None:
    cells = ((each.id, len(each.evidence), each.agent, _on_topic(each)) for each in rules)
    show_table(("id", "tickets", "agent", "rule"), cells, "")


def _on_topic(rule: ProposedRule) -> str:
    return f"On {rule.topic}: {rule.text}" if rule.topic else rule.text


async def present(engine: Engine, proposal: ProposedRule, *, ask: bool) -> None:
    show_change(learning.change(engine, proposal))
    show(f"\nSeen on {plural(len(proposal.evidence), 'ticket')}:")
    for each in proposal.evidence[:EXAMPLES]:
        did = f"[-{each.removed}-]" if each.removed else ""
        did += f"{{+{each.said}+}}" if each.said else ""
        said = did if each.kind is SignalKind.EDIT else each.said
        show(f"  {one_line(each.past.ticket.id, 30)} {each.kind}: {one_line(said, 400)}")
    show()
    replay.show_report(await replay.run(engine, await learning.trial(engine, proposal), ask=ask))
    if not learning.is_read(engine, proposal):
        tell(learning.UNREAD)


def as_json(engine: Engine, proposal: ProposedRule) -> Json:
    evidence = [
        {"reviewId": each.past.review_id, "ticketId": each.past.ticket.id, "kind": each.kind}
        | {"removed": each.removed, "said": each.said}
        for each in proposal.evidence
    ]
    about: Json = {"id": proposal.id, "kind": KIND, "agent": proposal.agent, "text": proposal.text}
    about |= {"topic": proposal.topic or None}
    return about | {"read": learning.is_read(engine, proposal), "evidence": evidence}
