"""`vocion import`: files and folders become tickets for the workspace's lead."""

import asyncio
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from engine.context import Context
from engine.domain.message import Message
from engine.domain.problem import Problem
from engine.errors import BadInput
from engine.mail.mailboxes import Mailboxes
from engine.sources.files.columns import TICKETS, Choice, Columns
from engine.sources.files.formats import SUFFIXES, format_of, is_ticket_name, walk
from engine.sources.files.reader import Layout, batches, read_messages, reported
from engine.tickets import intake

SOURCE = "import"


async def import_paths(
    context: Context,
    mailboxes: Mailboxes,
    paths: Sequence[Path],
    *,
    mapping: Choice,
    dates: str | None,
    encoding: str | None = None,
) -> tuple[Counter[intake.Fate], list[Problem]]:
    """Each batch is one transaction, so an import that was stopped can simply be run again."""
    agent = context.workspace.lead
    if not agent:
        agents = ", ".join(context.workspace.agents) or "none yet"
        raise BadInput(
            "Imported tickets go to the workspace's lead, and it has none. Add `lead: AGENT` to"
            f" workspace.yaml (agents: {agents})."
        )
    fates: Counter[intake.Fate] = Counter()
    problems: list[Problem] = []
    pending = batches(_read(paths, Layout(mapping, dates, encoding), mailboxes.own_addresses()))
    while batch := await asyncio.to_thread(next, pending, None):
        problems += [item for item in batch if isinstance(item, Problem)]
        messages = [item for item in batch if isinstance(item, Message)]
        fates += await context.store.write(intake.take, SOURCE, agent, messages)
    return fates, problems


def _read(
    paths: Sequence[Path], layout: Layout, own: Collection[str]
) -> Iterator[Message | Problem]:
    columns = Columns(TICKETS, layout.mapping)
    for path in paths:
        for file in reported(path, _ticket_files(path, columns)):
            if isinstance(file, Problem):
                yield file
            else:
                yield from read_messages(file, layout, own)


def _ticket_files(path: Path, columns: Columns) -> Iterator[Path]:
    """A file that was named, or those in a folder that may hold tickets."""
    if path.is_file():
        yield path
        return
    if not path.is_dir():
        raise BadInput("it is not a file or a folder. Save its content to a file first.")
    for entry in walk(path):
        file = Path(entry.path)
        if entry.is_file() and is_ticket_name(entry.name):
            with suppress(BadInput, OSError):  # Reading it will say what is wrong.
                if not (file.suffix.lower() in SUFFIXES or format_of(file, columns)):
                    continue
            yield file
