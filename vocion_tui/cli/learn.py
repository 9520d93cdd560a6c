"""`learn`: answers proposed from past replies, and rules from what the reviewer keeps doing."""

import sys
from collections.abc import Sequence

import click

from engine.authoring import files, learning
from engine.authoring.answers import proposals, rewording, saved
from engine.authoring.learning import ProposedRule
from engine.authoring.signals import SignalKind
from engine.domain.proposal import ProposedAnswer
from engine.domain.version import FileChange
from engine.errors import BadInput
from engine.models.request import ModelError
from engine.service import answering, lifecycle
from engine.service.engine import Engine
from engine.text import Json, iso, one_line, plural
from vocion_tui.cli import replay
from vocion_tui.cli.common import list_by_default, with_engine, yes_option
from vocion_tui.cli.output import json_option, quoted, show, show_json, show_table, tell
from vocion_tui.cli.versions import show_diff

ANSWER, RULE = "answer", "rule"
EXAMPLES = 5
EMPTY = {
    ANSWER: "No answer is proposed. One is when three customers have been told the same thing.",
    RULE: "No rule is proposed. One is when two tickets get the same edit, reason or note.",
}

kind_option = click.option("--kind", type=click.Choice([ANSWER, RULE]), help="Only this kind.")
text_option = click.option("--text", help="Word it yourself.")
title_option = click.option("--title", help="Give an answer this title.")
reword_option = click.option("--reword", is_flag=True, help="Have the language model word it.")


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def learn(ctx: click.Context, as_json: bool) -> None:
    """Turn past replies into answers, and repeated corrections into rules."""
    list_by_default(ctx, listing, as_json)


@learn.command("list")
@kind_option
@json_option
@with_engine()
async def listing(engine: Engine, kind: str | None, as_json: bool) -> None:
    """The proposed answers and rules, the most used first."""
    answers = [] if kind == RULE else await _answers(engine)
    rules = [] if kind == ANSWER else await learning.proposals(engine)
    if as_json:
        return show_json([*map(_answer_json, answers), *(_as_json(engine, each) for each in rules)])
    if not (answers or rules):
        return tell(EMPTY[kind] if kind else "\n".join(EMPTY.values()))
    if answers:
        rows = (
            (each.id, len(each.evidence), "Change: " * bool(each.changes) + each.title, each.text)
            for each in answers
        )
        show_table(("id", "replies", "title", "answer"), rows, "")
    if answers and rules:
        show()
    if rules:
        cells = ((each.id, len(each.evidence), each.agent, _on_topic(each)) for each in rules)
        show_table(("id", "tickets", "agent", "rule"), cells, "")
    tell("`vocion learn show ID` gives the evidence. `accept ID` or `accept --all` writes files.")
    if answers and (model := rewording.model_of(engine.toolkit)):
        tell(f"With `--reword`, {model} words the answers and their titles.")
    if not all(learning.is_read(engine, each) for each in rules):
        tell(learning.UNREAD)
    return None


@learn.command("show")
@click.argument("id")
@text_option
@title_option
@reword_option
@yes_option
@json_option
@with_engine()
async def show_proposal(
    engine: Engine,
    id: str,
    text: str | None,
    title: str | None,
    reword: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """A proposal's diff and its evidence, and a rule's replay result. Nothing is written."""
    if proposals.is_id(id):
        answer = await _worded_answer(engine, id, title, text, reword=reword, ask=not yes)
        if not as_json:
            return _present_answer(engine, answer)
        return show_json(_answer_json(answer) | _file_json(proposals.changes(engine, [answer])[0]))
    rule = await _worded(engine, id, text, reword)
    if not as_json:
        return await _present(engine, rule, ask=not yes)
    results = await replay.run(engine, await learning.trial(engine, rule), ask=not yes)
    file = _file_json(learning.change(engine, rule))
    return show_json(_as_json(engine, rule) | file | {"replay": replay.as_report(results)})


@learn.command()
@click.argument("ids", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Every proposal, or every one of a kind.")
@kind_option
@text_option
@title_option
@reword_option
@yes_option
@with_engine()
async def accept(
    engine: Engine,
    ids: tuple[str, ...],
    everything: bool,
    kind: str | None,
    text: str | None,
    title: str | None,
    reword: bool,
    yes: bool,
) -> None:
    """Show proposals, ask, and write them to the workspace. With --yes a rule has no replay."""
    if bool(ids) == everything:
        raise BadInput("Name the proposals to accept, or give --all.")
    if len(ids) != 1 and not (text is None and title is None):
        raise BadInput("--text and --title word one proposal, so name just one.")
    answer_ids = [id for id in dict.fromkeys(ids) if proposals.is_id(id)]
    rule_ids = [id for id in dict.fromkeys(ids) if id not in answer_ids]
    if (kind == RULE and answer_ids) or (rule_ids and (kind == ANSWER or title is not None)):
        raise BadInput("--kind and --title must suit the proposals that are named.")
    answers = await _answers(engine) if answer_ids or (everything and kind != RULE) else []
    answers = [proposals.find(answers, id) for id in answer_ids] or answers
    if everything and kind != ANSWER:
        rule_ids = [each.id for each in await learning.proposals(engine)]
    if not (answers or rule_ids):
        tell(EMPTY[kind] if kind else "\n".join(EMPTY.values()))
    for id in rule_ids:  # They come first, so that the answers' redrafts follow them.
        await _accept_rule(engine, await _worded(engine, id, text, reword), ask=not yes)
    if answers:
        answers = [proposals.worded(each, title, text) for each in answers]
        answers = await _reworded(engine, answers, ask=not yes) if reword else answers
        await _accept_answers(engine, answers, ask=not yes)


@learn.command()
@click.argument("review", type=int)
@text_option
@title_option
@yes_option
@with_engine()
async def answer(
    engine: Engine, review: int, text: str | None, title: str | None, yes: bool
) -> None:
    """Save one review's reply as an answer, without its customer's details."""
    prepared = await answering.prepare(engine, review)
    proposal = proposals.worded(prepared.proposal, title, text)
    show(quoted(f"{proposal.title}\n\n{proposal.text}"))
    for sentence in prepared.left_out if text is None else ():
        tell(f"Left out or shortened: {sentence}")
    if not yes:
        file = proposals.changes(engine, [proposal])[0].file
        click.confirm(f"Any customer may be told this. Write it to {file}?", abort=True, err=True)
    show(str(await answering.save(engine, prepared, title, text)))


@learn.command()
@click.argument("into")
@click.argument("ids", nargs=-1, required=True)
@with_engine()
async def merge(engine: Engine, into: str, ids: tuple[str, ...]) -> None:
    """Merge proposed answers into another, or into an accepted one, which keeps its wording."""
    found = await _answers(engine)
    await proposals.merge(engine, into, [proposals.find(found, id) for id in ids])
    show(f"Merged {', '.join(ids)} into {into}.")
    accepted = saved.answers(engine.workspace).get(into)
    if accepted and (redrafted := (await answering.redraft(engine, [accepted])).redrafted):
        show(f"Redrafted {plural(len(redrafted), 'waiting ticket')}.")


@learn.command()
@click.argument("id")
@with_engine()
async def dismiss(engine: Engine, id: str) -> None:
    """Never propose this again."""
    if proposals.is_id(id):
        await proposals.dismiss(engine, proposals.find(await _answers(engine), id))
    else:
        await learning.dismiss(engine, await learning.find(engine, id))
    show(f"Dismissed {id}.")


async def _answers(engine: Engine) -> list[ProposedAnswer]:
    def report(done: int, total: int) -> None:
        if total > 100 and sys.stderr.isatty():
            click.echo(f"Reading past replies: {done:,} of {total:,}\r", nl=False, err=True)

    found = await answering.refresh(engine, report)
    if sys.stderr.isatty():
        click.echo("\x1b[K", nl=False, err=True)
    return found


async def _worded_answer(
    engine: Engine, id: str, title: str | None, text: str | None, *, reword: bool, ask: bool
) -> ProposedAnswer:
    found = proposals.worded(proposals.find(await _answers(engine), id), title, text)
    return (await _reworded(engine, [found], ask=ask))[0] if reword else found


async def _reworded(
    engine: Engine, answers: Sequence[ProposedAnswer], *, ask: bool
) -> list[ProposedAnswer]:
    """Of several, one whose new wording is refused keeps its own."""
    if ask and (question := rewording.question(engine.toolkit)):
        click.confirm(question, abort=True, err=True)
    found = []
    for each in answers:
        try:
            found.append(await rewording.reworded(engine.toolkit, each))
        except ModelError as error:
            if len(answers) == 1:
                raise
            tell(f"{each.id}: {error}")
            found.append(each)
    return found


async def _accept_answers(engine: Engine, answers: list[ProposedAnswer], *, ask: bool) -> None:
    changes = proposals.changes(engine, answers)
    if ask and len(answers) == 1:
        _present_answer(engine, answers[0])
    elif ask:
        for change in changes:
            _show_change(change)
    if ask:
        named = changes[0].file if len(changes) == 1 else plural(len(changes), "file")
        click.confirm(f"Write {named}?", abort=True, err=True)
    written = await answering.write(engine, answers)
    for each, change in zip(answers, changes, strict=False):
        if each.changes and not ask:
            _show_change(change)
    show(str(await answering.redraft(engine, written)))
    if estimate := await answering.estimate(engine):
        show(str(estimate))


async def _accept_rule(engine: Engine, rule: ProposedRule, *, ask: bool) -> None:
    change = learning.change(engine, rule)
    if ask:
        await _present(engine, rule, ask=True)
        click.confirm(f"Write it to {change.file}?", abort=True, err=True)
    await learning.accept(engine, rule, change)
    await lifecycle.reload(engine)  # The next rule may go into the same file.
    show(f"Added to {change.file}: {rule.text}")
    if not ask and not learning.is_read(engine, rule):
        tell(learning.UNREAD)


def _on_topic(rule: ProposedRule) -> str:
    return f"On {rule.topic}: {rule.text}" if rule.topic else rule.text


def _present_answer(engine: Engine, answer: ProposedAnswer) -> None:
    for change in proposals.changes(engine, [answer]):
        _show_change(change)
    show(f"\nTold to {plural(answer.customers, 'customer')}:")
    for each in answer.evidence[:EXAMPLES]:
        show(f"  {one_line(each.ticket_id, 30)} asked: {one_line(each.question)}")
        show(f"    We said: {one_line(each.said, 400)}")
    if answer.doubt:
        show(f"A newer reply says otherwise: {one_line(answer.doubt, 400)}")


def _show_change(change: FileChange) -> None:
    before = None if change.before is None else files.text_of(change.before)
    show_diff(change.file, before, files.text_of(change.after))


def _file_json(change: FileChange) -> Json:
    return {"file": change.file, "after": files.text_of(change.after)}


def _answer_json(answer: ProposedAnswer) -> Json:
    evidence = [
        {"ticketId": each.ticket_id, "at": iso(each.at), "said": each.said}
        for each in answer.evidence
    ]
    about: Json = {"id": answer.id, "kind": ANSWER, "title": answer.title, "text": answer.text}
    about |= {"changes": answer.changes or None, "doubt": answer.doubt or None}
    return about | {"customers": answer.customers, "evidence": evidence}


async def _worded(engine: Engine, id: str, text: str | None, reword: bool) -> ProposedRule:
    proposal = await learning.find(engine, id)
    proposal = proposal if text is None else learning.worded(proposal, text)
    return await learning.reworded(engine.toolkit, proposal) if reword else proposal


async def _present(engine: Engine, proposal: ProposedRule, *, ask: bool) -> None:
    _show_change(learning.change(engine, proposal))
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
    about: Json = {"id": proposal.id, "kind": RULE, "agent": proposal.agent, "text": proposal.text}
    about |= {"topic": proposal.topic or None}
    return about | {"read": learning.is_read(engine, proposal), "evidence": evidence}
