"""`learn`: rules proposed from what the reviewer keeps doing."""

import click

from engine.authoring import files, learning
from engine.authoring.learning import ProposedRule
from engine.authoring.signals import SignalKind
from engine.service.engine import Engine
from engine.text import Json, one_line, plural
from vocion_tui.cli import replay
from vocion_tui.cli.common import list_by_default, with_engine, yes_option
from vocion_tui.cli.output import json_option, show, show_json, show_table, tell
from vocion_tui.cli.versions import show_diff

EXAMPLES = 5
EMPTY = "No rule is proposed. One is when two tickets get the same edit, rejection reason or note."

text_option = click.option("--text", help="Word the rule yourself.")
reword_option = click.option("--reword", is_flag=True, help="Have the language model word it.")


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def learn(ctx: click.Context, as_json: bool) -> None:
    """Turn repeated edits, rejection reasons and notes into rules."""
    list_by_default(ctx, listing, as_json)


@learn.command("list")
@json_option
@with_engine()
async def listing(engine: Engine, as_json: bool) -> None:
    """The proposed rules, the best supported first."""
    found = await learning.proposals(engine)
    if as_json:
        return show_json([_as_json(engine, each) for each in found])
    rows = ((each.id, len(each.evidence), each.agent, each.text) for each in found)
    show_table(("id", "tickets", "agent", "rule"), rows, EMPTY)
    if found:
        tell("`vocion learn show ID` gives a rule's evidence and replay; `accept ID` writes it.")
    if not all(learning.is_read(engine, each) for each in found):
        tell(learning.UNREAD)
    return None


@learn.command("show")
@click.argument("id")
@text_option
@reword_option
@yes_option
@json_option
@with_engine()
async def show_rule(
    engine: Engine, id: str, text: str | None, reword: bool, yes: bool, as_json: bool
) -> None:
    """A rule's diff, its evidence and its replay result. Nothing is written."""
    proposal = await _worded(engine, id, text, reword)
    if not as_json:
        return await _present(engine, proposal, ask=not yes)
    results = await replay.run(engine, await learning.trial(engine, proposal), ask=not yes)
    change = learning.change(engine, proposal)
    file = {"file": change.file, "after": files.text_of(change.after)}
    return show_json(_as_json(engine, proposal) | file | {"replay": replay.as_report(results)})


@learn.command()
@click.argument("id")
@text_option
@reword_option
@yes_option
@with_engine()
async def accept(engine: Engine, id: str, text: str | None, reword: bool, yes: bool) -> None:
    """Show a rule, ask, and write it to learnings/. With --yes there is no replay."""
    proposal = await _worded(engine, id, text, reword)
    change = learning.change(engine, proposal)
    if not yes:
        await _present(engine, proposal, ask=True)
        click.confirm(f"Write it to {change.file}?", abort=True, err=True)
    await learning.accept(engine, proposal, change)
    show(f"Added to {change.file}: {proposal.text}")
    if yes and not learning.is_read(engine, proposal):
        tell(learning.UNREAD)


@learn.command()
@click.argument("id")
@with_engine()
async def dismiss(engine: Engine, id: str) -> None:
    """Never propose this rule again."""
    await learning.dismiss(engine, await learning.find(engine, id))
    show(f"Dismissed {id}.")


async def _worded(engine: Engine, id: str, text: str | None, reword: bool) -> ProposedRule:
    proposal = await learning.find(engine, id)
    proposal = proposal if text is None else learning.worded(proposal, text)
    return await learning.reworded(engine.toolkit, proposal) if reword else proposal


async def _present(engine: Engine, proposal: ProposedRule, *, ask: bool) -> None:
    change = learning.change(engine, proposal)
    before = None if change.before is None else files.text_of(change.before)
    show_diff(change.file, before, files.text_of(change.after))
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


def _as_json(engine: Engine, proposal: ProposedRule) -> Json:
    evidence = [
        {"reviewId": each.past.review_id, "ticketId": each.past.ticket.id, "kind": each.kind}
        | {"removed": each.removed, "said": each.said}
        for each in proposal.evidence
    ]
    about = {"id": proposal.id, "agent": proposal.agent, "text": proposal.text}
    return about | {"read": learning.is_read(engine, proposal), "evidence": evidence}
