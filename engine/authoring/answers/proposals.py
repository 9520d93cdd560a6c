"""Listing, merging, dismissing and accepting proposed answers. Only `accept` writes a file."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from importlib import import_module

from engine.agents.job import Toolkit
from engine.authoring import files
from engine.authoring.answers import saved, statements
from engine.authoring.answers.saved import Answer
from engine.context import Context
from engine.domain.answer import Example
from engine.domain.exchange import Exchange
from engine.domain.proposal import OnProgress, ProposedAnswer, Told
from engine.domain.version import FileChange
from engine.errors import BadInput, Conflict, NotFound
from engine.knowledge import versions
from engine.store import audit, examples, exchanges, proposals
from engine.store.rows import Db
from engine.text import digest
from engine.workspace.version import Workspace

MAX_REPLIES = 20_000  # The newest, which are learned from.
MAX_EXAMPLES = 40  # The newest questions of a group, which its answer gets at one time.


def quietly(done: int, total: int) -> None:
    """The default for `on_progress`."""


async def listing(toolkit: Toolkit, on_progress: OnProgress = quietly) -> list[ProposedAnswer]:
    """Changes first, then the most used. They are worked out only if something is new."""
    context, workspace = toolkit.context, toolkit.context.workspace
    past = await context.store.read(exchanges.newest, MAX_REPLIES)
    stamp = await asyncio.to_thread(_stamp, toolkit, workspace, past)
    if stamp != await context.store.read(proposals.stamp):
        if past:
            await _work_out(toolkit, workspace, past, stamp, on_progress)
        else:
            await context.store.write(proposals.replace, [], {})
    return await waiting(context)


async def waiting(context: Context) -> list[ProposedAnswer]:
    """As they were last worked out."""
    found = await context.store.read(proposals.waiting)
    return sorted(found, key=lambda each: (not each.changes, -len(each.evidence), each.id))


def is_id(id: str) -> bool:
    """Whether this is the kind of id that a proposed answer or change has, and no rule."""
    return id.startswith(("a", "c"))


def find(proposed: Iterable[ProposedAnswer], id: str) -> ProposedAnswer:
    for each in proposed:
        if each.id == id:
            return each
    raise NotFound(f"No answer {id!r} is proposed. See `vocion learn`.")


def worded(proposal: ProposedAnswer, title: str | None, text: str | None) -> ProposedAnswer:
    title = proposal.title if title is None else title
    title, text = saved.checked(title, proposal.text if text is None else text)
    return replace(proposal, title=title, text=text)


async def dismiss(context: Context, proposal: ProposedAnswer) -> None:
    await context.store.write(proposals.settle, proposal.id)


async def restore(context: Context, proposal: ProposedAnswer) -> None:
    """Undo its dismissal, or its merge into another proposal."""
    await context.store.write(proposals.unsettle, proposal.id)


async def merge(context: Context, into: str, others: Sequence[ProposedAnswer]) -> None:
    """`into` is a proposal or an accepted answer. It keeps its wording, and gains the evidence."""
    is_accepted = into in saved.answers(context.workspace)
    target = [] if is_accepted else [find(await waiting(context), into)]
    if any(each.changes for each in (*target, *others)):
        raise BadInput("A change to an answer cannot be merged. Accept it or dismiss it.")
    if any(each.id == into for each in others):
        raise BadInput("A proposal cannot be merged with itself.")

    def write(db: Db) -> None:
        for each in others:
            proposals.settle(db, each.id, into)
        if is_accepted:
            _teach(db, {into: [told for each in others for told in each.evidence]})

    await context.store.write(write)


def changes(context: Context, chosen: Sequence[ProposedAnswer]) -> list[FileChange]:
    """One for each proposal, in order, and then any that make the agent read the answers."""
    root, workspace = context.root, context.workspace
    (folder, wiring), answers = saved.folder(root, workspace), saved.answers(workspace)
    by_words = {tuple(each.text.split()): each for each in answers.values()}
    found: list[FileChange] = []
    for each in chosen:
        title, text = saved.checked(each.title, each.text)
        if same := answers.get(each.id) or (not each.changes and by_words.get(tuple(text.split()))):
            raise Conflict(f"That is already an answer: {same.file}.")
        if not each.changes:
            taken = [change.file for change in found]
            found.append(saved.new_file(root, folder, each.id, title, text, taken))
        elif each.changes in answers:
            found.append(saved.rewritten(workspace, answers[each.changes], title, text))
        else:
            raise Conflict("The answer that this would change is gone.")
    return found + wiring * any(not each.changes for each in chosen)


async def accept(toolkit: Toolkit, chosen: Sequence[ProposedAnswer]) -> list[Answer]:
    """Write the files, unless they would break the workspace, and keep the example questions."""
    context, before = toolkit.context, toolkit.context.workspace
    shown = changes(context, chosen)
    after = await files.check(context, *shown)
    now = saved.answers(after)
    if unread := [
        c.file for c, p in zip(shown, chosen, strict=False) if (p.changes or p.id) not in now
    ]:
        raise Conflict(f"No source would read {unread[0]}. See `vocion check`.")
    written = [now[each.changes or each.id] for each in chosen]

    def record(db: Db) -> None:
        _teach(db, {a.id: p.evidence for a, p in zip(written, chosen, strict=True)})
        for answer, each in zip(written, chosen, strict=True):
            newest = max((told.at for told in each.evidence), default=0)
            proposals.set_date(db, answer.id, answer.text_hash, newest)
            audit.record(db, "answer.accepted", context.actor, answer=answer.id, file=answer.file)
        # What is left still holds, unless a newer reply now has an answer to contradict.
        is_current = proposals.stamp(db).endswith(_knowledge_stamp(toolkit, before))
        were_proposed = proposals.remove(db, [each.id for each in chosen])
        if were_proposed and is_current and not any(each.doubt for each in chosen):
            replies = proposals.stamp(db).partition(" ")[0]
            proposals.set_stamp(db, f"{replies} {_knowledge_stamp(toolkit, after)}")

    for change in shown:
        await asyncio.to_thread(files.write, context.root, change)
    await context.store.write(record)
    return written


async def _work_out(
    toolkit: Toolkit,
    workspace: Workspace,
    past: list[Exchange],
    stamp: str,
    on_progress: OnProgress,
) -> None:
    await asyncio.to_thread(import_module, f"{__package__}.mining")  # numpy is slow to import.
    from engine.authoring.answers import mining

    context, template = toolkit.context, statements.template_of(workspace)
    found = await mining.mine(context, toolkit.knowledge, workspace, past, template, on_progress)

    def write(db: Db) -> None:
        accepted = saved.answers(context.workspace)  # One may have been accepted meanwhile.
        proposed = [each for each in found.proposed if each.id not in accepted]
        proposals.replace(db, proposed, found.groups)
        proposals.set_stamp(db, stamp)
        _teach(db, found.agreeing)

    await context.store.write(write)


def _teach(db: Db, evidence: Mapping[str, list[Told]]) -> None:
    """What an approval or a rejection has taught about a ticket stays as it is."""
    known = {(each.answer, each.ticket_id) for each in examples.listing(db)}
    for answer, told in evidence.items():
        asked = [each for each in told if each.is_example][:MAX_EXAMPLES]
        new = (each for each in reversed(asked) if (answer, each.ticket_id) not in known)
        examples.add(db, (Example(answer, each.ticket_id, each.question) for each in new))


def _stamp(toolkit: Toolkit, workspace: Workspace, past: list[Exchange]) -> str:
    replies = digest([(each.ticket_id, each.message_id, len(each.reply)) for each in past])
    return f"{replies} {_knowledge_stamp(toolkit, workspace)}"


def _knowledge_stamp(toolkit: Toolkit, workspace: Workspace) -> str:
    template, model = sorted(statements.template_of(workspace)), toolkit.knowledge.model.status()
    wired = [agent.connector_sources for agent in workspace.agents.values()]
    return digest(versions.stamp(workspace), wired, template, model.model)
