"""Forgetting one customer: in the store, in the files beside it, and after a restored backup."""

import asyncio
import re
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

from engine.context import Context
from engine.errors import BadInput, NotFound
from engine.events import Notice
from engine.service.engine import Engine
from engine.store import erasure, exclusions, messages, tickets
from engine.store.erasure import ERASED, Erasure
from engine.store.rows import Db
from engine.text import dumps, plural, valid
from engine.tickets.triage import MUTED_FILE
from engine.workspace import documents
from engine.workspace.models import EvalSuite

WAIT_SECONDS = 30  # For another process to finish drafting or syncing.
FILE = "forgotten"  # The config folder's copy of that table, which holds only hashes.
CASE_TITLE = "From ticket "  # An eval case that was made from a ticket is named so, with its id.


class Erased(NamedTuple):
    tickets: int
    still_in: list[str]  # The workspace's files that name the customer. Those are their author's.


async def forget_customer(engine: Engine, who: str) -> int:
    """Erase a customer, named by address or by one of their tickets. Returns how many tickets."""
    who = valid(who.strip())
    async with engine.locks.work(WAIT_SECONDS), engine.locks.delivery():
        erased = await engine.store.write(_erase, engine, who)
        await engine.store.read(_keep_copy, engine)
        # This also runs when nothing was found, to finish a forget that was interrupted here.
        await asyncio.to_thread(erasure.compact, engine.store.path)
    if erased is None:
        raise NotFound(f"Nothing is stored for {who}. Give an address or a ticket's id.")
    if files := erased.still_in:
        where = f"{plural(len(files), 'workspace file')} ({', '.join(files[:5])})"
        engine.events.emit(Notice(f"The customer is still in {where}. Edit or delete them."))
    engine.events.emit(Notice("The mailbox and the files that you imported keep their own copies."))
    return erased.tickets


async def forget_again(context: Context) -> None:
    """Erase whoever a restored backup has brought back, and keep a new store from taking them."""
    store, kept = context.store, set(context.config.read(FILE).get("keys", ()))
    stored = await store.read(exclusions.forgotten)
    if missing := sorted(kept - stored):
        ticket_ids = await store.read(messages.tickets_holding, missing)
        for ticket_id in ticket_ids:
            await store.write(_erase, context, ticket_id, again=True)
        if await store.write(_erase_documents, context, missing) or ticket_ids:
            await asyncio.to_thread(erasure.compact, store.path)
    if stored - kept:
        await store.read(_keep_copy, context)


def _keep_copy(db: Db, context: Context) -> None:
    if not context.config.displaced:  # Otherwise the copy is made once the workspace is back.
        keys = exclusions.forgotten(db).union(context.config.read(FILE).get("keys", ()))
        context.config.write(FILE, {"keys": sorted(keys)})


def _erase_documents(db: Db, context: Context, keys: list[str]) -> Erased | None:
    exclusions.forget(db, keys)
    return _erase(db, context, "")


def _erase(db: Db, context: Context, who: str, *, again: bool = False) -> Erased | None:
    # Every command opens this module, and few of them need these.
    from engine.extraction import any_text
    from engine.mail.addresses import comparable
    from engine.mail.participants import stamps_of
    from engine.tickets.strays import recipient_hashes

    address, config, workspace = _address(db, who), context.config, context.workspace
    if "," in address and not again:
        raise BadInput(f"Ticket {who} has several customers ({address}). Name one address.")
    addresses = [address] if address and "," not in address else []
    found = Erasure(
        db,
        "".join(addresses),
        who,
        spared_sources=workspace.knowledge,  # The workspace's own files are its author's to change.
        recipient_hashes=recipient_hashes(addresses),
        stamps_in_thread=partial(stamps_of, addresses),
    )
    if found.is_empty:
        return None
    cases = {CASE_TITLE + ticket_id for ticket_id in found.ticket_ids}  # These mask the address.
    _delete_files(found, context.store.folder)
    found.rewrite_files(CASE_TITLE.strip(), partial(_without_case, cases))
    found.erase(context.actor)
    if not again:
        for each in comparable(addresses):
            exclusions.forget_customer(db, each, time.time())
    if not config.displaced and (muted := config.read(MUTED_FILE)):
        config.write(MUTED_FILE, {who: on for who, on in muted.items() if not found.mentions(who)})
    named = {name for name, data in workspace.files.items() if found.mentions(any_text(name, data))}
    named |= {suite.file for suite in workspace.evals.values() if suite.name in cases}
    return Erased(len(found.ticket_ids), sorted(named))


def _address(db: Db, who: str) -> str:
    """A ticket's customer is whoever gets the reply, because a web form's address is everyone's."""
    if ticket := tickets.find(db, who):
        return ticket.requester
    return who if re.fullmatch(r"[^\s@,]+@[^\s@,]+", who) else ""


def _delete_files(found: Erasure, folder: Path) -> None:
    """This comes before the commit, so that a failure leaves a forget that can be run again."""
    from engine.reviews import editing
    from engine.tickets.attachments import OPENED

    keys = found.call_keys()
    for path in folder.glob("mail/drafts/*"):
        if _is_half_written(path) or path.stem.rpartition("-")[2] in keys:
            path.unlink(missing_ok=True)
    for path in folder.glob(f"{editing.FOLDER}/*"):
        review = re.match(r"\W?(\d+)\.", path.name)  # It matches an editor's backup and swap files.
        if int(review[1]) in found.review_ids if review else _is_half_written(path):
            path.unlink(missing_ok=True)
    for path in folder.glob(f"{OPENED}/*/*"):
        path.unlink(missing_ok=True)
    for backup in folder.glob("store.format-*.db*"):
        backup.unlink()


def _is_half_written(path: Path) -> bool:
    return path.name.startswith(".") and path.is_file()


def _without_case(names: set[str], content: bytes) -> bytes:
    """An eval case with one of these names is emptied. It stays valid, so its version loads."""
    suite, _ = documents.parse(EvalSuite, content, "")
    if not (suite and suite.name in names):
        return content
    kept = {"slug": suite.slug, "agentSlug": suite.agent_slug}
    return dumps(kept | {"name": ERASED, "items": [{"input": ERASED}]}).encode()
