"""`vocion import`: files and folders become tickets for the workspace's lead."""

import asyncio
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from engine.context import Context
from engine.domain.message import Message
from engine.domain.problem import Problem
from engine.errors import BadInput
from engine.mail.addresses import comparable
from engine.mail.mailboxes import Mailboxes
from engine.sources.files.columns import TICKETS, Choice, Columns
from engine.sources.files.formats import SUFFIXES, format_of, is_ticket_name, walk
from engine.sources.files.pile import Pile
from engine.sources.files.reader import Layout, batches, read_messages, reported
from engine.tickets import intake

SOURCE = "import"


class Imported(NamedTuple):
    fates: Counter[intake.Fate]
    problems: list[Problem]
    guessed: list[str]  # The addresses that were taken for ours without being named.


async def import_paths(
    context: Context,
    mailboxes: Mailboxes,
    paths: Sequence[Path],
    *,
    mapping: Choice,
    dates: str | None,
    encoding: str | None = None,
    ours: Collection[str] = (),
) -> Imported:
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
    layout, own = Layout(mapping, dates, encoding), mailboxes.own_addresses() | comparable(ours)
    files, pile = await asyncio.to_thread(_survey, paths, layout, own)
    guessed = pile.guess_own()
    pile.own |= guessed
    if not own and (likeliest := pile.likeliest_own()):
        raise BadInput(
            "This mail holds both questions and replies, and nothing says which side is yours."
            f" Name your address, as in `--ours {likeliest}`, or set `mail.address` in"
            " workspace.yaml. Nothing was imported."
        )
    pending = batches(_read(files, layout, pile))
    while batch := await asyncio.to_thread(next, pending, None):
        problems += [item for item in batch if isinstance(item, Problem)]
        messages = [item for item in batch if isinstance(item, Message)]
        fates += await context.store.write(intake.take, SOURCE, agent, messages)
    return Imported(fates, problems, sorted(guessed))


def _survey(
    paths: Sequence[Path], layout: Layout, own: Collection[str]
) -> tuple[list[Path | Problem], Pile]:
    columns = Columns(TICKETS, layout.mapping)
    files = [file for path in paths for file in reported(path, _ticket_files(path, columns))]
    formats: dict[Path, str] = {}
    for file in files:
        with suppress(BadInput, OSError):  # Reading it will say what is wrong.
            if isinstance(file, Path) and (format := format_of(file, columns)) in ("eml", "mbox"):
                formats[file] = format
    return files, Pile(formats, own)


def _read(files: list[Path | Problem], layout: Layout, pile: Pile) -> Iterator[Message | Problem]:
    for file in files:
        if isinstance(file, Problem):
            yield file
        else:
            yield from read_messages(file, layout, pile.own, pile)
    yield from pile.conversations()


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
