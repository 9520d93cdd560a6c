"""Proposed answers on the command line."""

import sys
from collections.abc import Sequence

import click

from engine.authoring.answers import proposals, rewording
from engine.domain.proposal import ProposedAnswer
from engine.models.request import ModelError
from engine.service import answering
from engine.service.engine import Engine
from engine.text import Json, iso, one_line, plural
from vocion_tui.cli.learn.changes import EXAMPLES, show_change
from vocion_tui.cli.output import show, show_table, tell

KIND = "answer"


async def listing(engine: Engine) -> list[ProposedAnswer]:
    def report(done: int, total: int) -> None:
        if total > 100 and sys.stderr.isatty():
            click.echo(f"Reading past replies: {done:,} of {total:,}\r", nl=False, err=True)

    found = await answering.refresh(engine, report)
    if sys.stderr.isatty():
        click.echo("\x1b[K", nl=False, err=True)
    return found


async def worded(
    engine: Engine, id: str, title: str | None, text: str | None, *, reword: bool, ask: bool
) -> ProposedAnswer:
    found = proposals.worded(proposals.find(await listing(engine), id), title, text)
    return (await reworded(engine, [found], ask=ask))[0] if reword else found


async def reworded(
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


async def accept(engine: Engine, answers: list[ProposedAnswer], *, ask: bool) -> None:
    changes = proposals.changes(engine, answers)
    if ask and len(answers) == 1:
        present(engine, answers[0])
    elif ask:
        for change in changes:
            show_change(change)
    if ask:
        named = changes[0].file if len(changes) == 1 else plural(len(changes), "file")
        click.confirm(f"Write {named}?", abort=True, err=True)
    written = await answering.write(engine, answers)
    for each, change in zip(answers, changes, strict=False):
        if each.changes and not ask:
            show_change(change)
    show(str(await answering.redraft(engine, written)))
    if estimate := await answering.estimate(engine):
        show(str(estimate))


def table(answers: Sequence[ProposedAnswer]) -> None:
    rows = (
        (each.id, len(each.evidence), "Change: " * bool(each.changes) + each.title, each.text)
        for each in answers
    )
    show_table(("id", "replies", "title", "answer"), rows, "")


def present(engine: Engine, answer: ProposedAnswer) -> None:
    for change in proposals.changes(engine, [answer]):
        show_change(change)
    show(f"\nTold to {plural(answer.customers, 'customer')}:")
    for each in answer.evidence[:EXAMPLES]:
        show(f"  {one_line(each.ticket_id, 30)} asked: {one_line(each.question)}")
        show(f"    We said: {one_line(each.said, 400)}")
    if answer.doubt:
        show(f"A newer reply says otherwise: {one_line(answer.doubt, 400)}")


def as_json(answer: ProposedAnswer) -> Json:
    evidence = [
        {"ticketId": each.ticket_id, "at": iso(each.at), "said": each.said}
        for each in answer.evidence
    ]
    about: Json = {"id": answer.id, "kind": KIND, "title": answer.title, "text": answer.text}
    about |= {"changes": answer.changes or None, "doubt": answer.doubt or None}
    return about | {"customers": answer.customers, "evidence": evidence}
