"""`learn`: answers proposed from past replies, and rules from what the reviewer keeps doing."""

import click

from engine.authoring import learning
from engine.authoring.answers import proposals, rewording, saved
from engine.errors import BadInput
from engine.service import answering
from engine.service.engine import Engine
from engine.text import plural
from vocion_tui.cli import replay
from vocion_tui.cli.common import list_by_default, with_engine, yes_option
from vocion_tui.cli.learn import answers, rules
from vocion_tui.cli.learn.changes import file_json
from vocion_tui.cli.output import json_option, quoted, show, show_json, tell

ANSWER, RULE = answers.KIND, rules.KIND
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
    proposed = [] if kind == RULE else await answers.listing(engine)
    proposed_rules = [] if kind == ANSWER else await learning.proposals(engine)
    if as_json:
        of_rules = (rules.as_json(engine, each) for each in proposed_rules)
        return show_json([*map(answers.as_json, proposed), *of_rules])
    if not (proposed or proposed_rules):
        return tell(EMPTY[kind] if kind else "\n".join(EMPTY.values()))
    if proposed:
        answers.table(proposed)
    if proposed and proposed_rules:
        show()
    if proposed_rules:
        rules.table(proposed_rules)
    tell("`vocion learn show ID` gives the evidence. `accept ID` or `accept --all` writes files.")
    if proposed and (model := rewording.model_of(engine.toolkit)):
        tell(f"With `--reword`, {model} words the answers and their titles.")
    if not all(learning.is_read(engine, each) for each in proposed_rules):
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
        answer = await answers.worded(engine, id, title, text, reword=reword, ask=not yes)
        if not as_json:
            return answers.present(engine, answer)
        file = file_json(proposals.changes(engine, [answer])[0])
        return show_json(answers.as_json(answer) | file)
    rule = await rules.worded(engine, id, text, reword)
    if not as_json:
        return await rules.present(engine, rule, ask=not yes)
    results = await replay.run(engine, await learning.trial(engine, rule), ask=not yes)
    file = file_json(learning.change(engine, rule))
    return show_json(rules.as_json(engine, rule) | file | {"replay": replay.as_report(results)})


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
    proposed = await answers.listing(engine) if answer_ids or (everything and kind != RULE) else []
    proposed = [proposals.find(proposed, id) for id in answer_ids] or proposed
    if everything and kind != ANSWER:
        rule_ids = [each.id for each in await learning.proposals(engine)]
    if not (proposed or rule_ids):
        tell(EMPTY[kind] if kind else "\n".join(EMPTY.values()))
    for id in rule_ids:  # They come first, so that the answers' redrafts follow them.
        await rules.accept(engine, await rules.worded(engine, id, text, reword), ask=not yes)
    if proposed:
        proposed = [proposals.worded(each, title, text) for each in proposed]
        proposed = await answers.reworded(engine, proposed, ask=not yes) if reword else proposed
        await answers.accept(engine, proposed, ask=not yes)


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
    proposed = await answers.listing(engine)
    await proposals.merge(engine, into, [proposals.find(proposed, id) for id in ids])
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
        await proposals.dismiss(engine, proposals.find(await answers.listing(engine), id))
    else:
        await learning.dismiss(engine, await learning.find(engine, id))
    show(f"Dismissed {id}.")
