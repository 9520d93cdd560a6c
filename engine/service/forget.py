"""Erasing one customer. Runs and reviews stay as empty shells, so no id is ever used twice."""

import asyncio
import re
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from engine.context import Engine, Notice
from engine.decoding import decode
from engine.errors import BadInput, NotFound, Unavailable
from engine.locks import Locks
from engine.store import audit
from engine.store.db import BUSY_SECONDS, Db, update
from engine.text import dumps, plural, valid
from engine.tickets import muting
from engine.views.audit import FORGOTTEN
from engine.workflows import runs
from engine.workflows.runs import Plan, Progress
from engine.workspace import documents
from engine.workspace.models import EvalSuite

WAIT_SECONDS = 30  # For another process to finish drafting or syncing.
ERASED = "(forgotten)"
FILE = "forgotten"  # The config folder's copy of the table, which holds only hashes.


async def forget_customer(engine: Engine, who: str) -> int:
    """Erase a customer, named by address or by one of their tickets. Returns how many tickets."""
    who, locks = valid(who.strip()), engine.part(Locks)
    async with locks.work(WAIT_SECONDS), locks.delivery():
        erased = await engine.store.write(_erase, engine, who)
        await engine.store.read(_keep_copy, engine)
        # Also when nothing was found, which finishes a forget that was interrupted here.
        await asyncio.to_thread(_compact, engine.store.path)
    if erased is None:
        raise NotFound(f"Nothing is stored for {who}. Give an address or a ticket's id.")
    count, files = erased
    if files:
        where = f"{plural(len(files), 'workspace file')} ({', '.join(files[:5])})"
        engine.emit(Notice(f"The customer is still in {where}. Edit or delete them."))
    engine.emit(Notice("The mailbox and the files that you imported keep their own copies."))
    return count


async def forget_again(engine: Engine) -> None:
    """Erase whoever a restored backup has brought back, and keep a new store from taking them."""
    kept, stored = set(engine.config.read(FILE).get("keys", ())), await engine.store.read(_keys)
    if missing := sorted(kept - stored):
        tickets = await engine.store.read(_tickets_holding, missing)
        for ticket_id in tickets:
            await engine.store.write(_erase, engine, ticket_id, again=True)
        if await engine.store.write(_erase_documents, engine, missing) is not None or tickets:
            await asyncio.to_thread(_compact, engine.store.path)
    if stored - kept:
        await engine.store.read(_keep_copy, engine)


def _keys(db: Db) -> set[str]:
    return {key for (key,) in db.execute("SELECT key FROM forgotten")}


def _keep_copy(db: Db, engine: Engine) -> None:
    if not engine.config.displaced:  # Otherwise the copy is made once the workspace is back.
        keys = _keys(db).union(engine.config.read(FILE).get("keys", ()))
        engine.config.write(FILE, {"keys": sorted(keys)})


def _tickets_holding(db: Db, keys: list[str]) -> list[str]:
    sql = "SELECT DISTINCT ticket_id FROM messages WHERE key IN (SELECT value FROM json_each(?))"
    return [ticket_id for (ticket_id,) in db.execute(sql, (dumps(keys),))]


def _erase_documents(db: Db, engine: Engine, keys: list[str]) -> tuple[int, list[str]] | None:
    db.executemany("INSERT OR IGNORE INTO forgotten VALUES (?)", ((key,) for key in keys))
    return _erase(db, engine, "")


class _Erasure:
    """Statements over what belongs to the customer. `{tickets}` in one is a set of ids."""

    def __init__(self, db: Db, address: str) -> None:
        self.db, self.address = db, address
        self.sets: dict[str, list[object]] = {}
        spellings = "|".join(map(re.escape, {address, dumps(address)[1:-1]}))
        # The whole address only, also after an escape in JSON such as \n.
        start = r"(?:(?<![a-z0-9_.+-])|(?<=\\[nrt])|(?<=\\u[0-9a-f]{4}))"
        whole = re.compile(rf"{start}(?:{spellings})(?![a-z0-9-]|\.[a-z0-9])", re.IGNORECASE)
        domain = address.rpartition("@")[2].lower() if address.isascii() else ""

        def mentions(text: str | None) -> bool:
            return bool(address and text and domain in text.lower() and whole.search(text))

        self.mentions = mentions
        db.create_function("mentions", 1, mentions)

    def run(self, sql: str, **values: object) -> list[object]:
        used = {name: dumps(ids) for name, ids in self.sets.items() if f"{{{name}}}" in sql}
        for name in used:
            sql = sql.replace(f"{{{name}}}", f"(SELECT value FROM json_each(:{name}))")
        return [row[0] for row in self.db.execute(sql, used | values)]

    def find(self, name: str, sql: str, **values: object) -> None:
        self.sets[name] = self.run(sql, **values)


def _erase(
    db: Db, engine: Engine, who: str, *, again: bool = False
) -> tuple[int, list[str]] | None:
    address = _address(db, who)
    if "," in address and not again:
        raise BadInput(f"Ticket {who} has several customers ({address}). Name one address.")
    erasure = _Erasure(db, "" if "," in address else address)
    _find(erasure, engine, who)
    if not any(erasure.sets.values()):
        return None
    _delete_files(erasure, engine.store.folder)
    _empty_runs(erasure)
    _empty_cases(erasure)
    for statement in _STATEMENTS:
        erasure.run(statement, erased=ERASED)
    if not engine.config.displaced and (muted := engine.config.read(muting.FILE)):
        engine.config.write(
            muting.FILE, {k: v for k, v in muted.items() if not erasure.mentions(k)}
        )
    if erasure.sets["documents"]:  # The index keeps deleted words until its segments are merged.
        db.execute("INSERT INTO passage_terms (passage_terms) VALUES ('optimize')")
    tickets, notes = erasure.sets["tickets"], erasure.sets["notes"]
    audit.record(db, FORGOTTEN, engine.actor, tickets=tickets, notes=notes)
    files = engine.workspace.files.items()
    named = {name for name, data in files if erasure.mentions(decode(data))}
    cases = {f"From ticket {ticket_id}" for ticket_id in tickets}  # Their address is masked.
    named |= {suite.file for suite in engine.workspace.evals.values() if suite.name in cases}
    return len(tickets), sorted(named)


def _address(db: Db, who: str) -> str:
    """A ticket's customer is whoever gets the reply: a web form's own address is everyone's."""
    row = db.execute("SELECT requester FROM tickets WHERE id = ?", (who,)).fetchone()
    if row:
        return str(row[0])
    return who if re.fullmatch(r"[^\s@,]+@[^\s@,]+", who) else ""


def _find(erasure: _Erasure, engine: Engine, who: str) -> None:
    find = erasure.find
    find(
        "tickets",
        "SELECT id FROM tickets WHERE id = :who OR mentions(requester) OR mentions(sender)"
        " UNION SELECT ticket_id FROM messages WHERE NOT outgoing AND mentions(sender)",
        who=who,
    )
    find(
        "documents",  # Those made from the workspace's own files are its author's to change.
        "SELECT id FROM documents JOIN document_texts USING (id) WHERE source NOT LIKE 'object:%'"
        " AND source NOT IN (SELECT value FROM json_each(:own))"
        " AND (hash IN (SELECT key FROM forgotten)"
        " OR mentions(name || ' ' || title || ' ' || metadata || ' ' || text))",
        own=dumps(list(engine.workspace.knowledge)),
    )
    cited = (
        "EXISTS (SELECT 1 FROM json_each({}) JOIN documents ON source = value ->> 'source'"
        " AND name = value ->> 'document' AND documents.id IN {{documents}})"
    )
    citing = cited.format("plan, '$.passages'") if erasure.sets["documents"] else "0"
    find("citing", f"SELECT id FROM runs WHERE {citing}")
    find(
        "runs",
        "SELECT id FROM runs WHERE ticket_id IN {tickets} OR ticket_id IS NULL"
        " AND (id IN {citing} OR mentions(plan) OR mentions(progress)"
        " OR EXISTS (SELECT 1 FROM calls WHERE run_id = runs.id AND mentions(input || result)))"
        " UNION SELECT run_id FROM revisions WHERE mentions(calls || edit)"
        " AND run_id IN (SELECT id FROM runs WHERE ticket_id IS NULL)",
    )
    find("reviews", "SELECT DISTINCT review_id FROM revisions WHERE run_id IN {runs}")
    find(
        "chats",
        "SELECT DISTINCT conversation_id FROM chat_turns WHERE ticket_id IN {tickets}"
        " OR mentions(question || ' ' || answer || ' ' || actions || note)"
        f" OR {cited.format('citations')}",
    )
    find(
        "traces",
        "SELECT id FROM traces WHERE ticket_id IN {tickets}"
        " OR ticket_id IS NULL AND mentions(spans)"
        " OR id IN (SELECT trace_id FROM chat_turns WHERE conversation_id IN {chats})"
        " OR id IN (SELECT plan ->> 'trace_id' FROM runs WHERE id IN {runs} OR id IN {citing})",
    )
    find(
        "notes",
        "SELECT seq FROM audit WHERE note != '' AND (ticket_id IN {tickets}"
        " OR review_id IN {reviews} OR data ->> 'run' IN {runs} OR mentions(note))",
    )


def _delete_files(erasure: _Erasure, folder: Path) -> None:
    """Before the commit, so that a failure here leaves a forget that can be run again."""
    keys = set(erasure.run("SELECT key FROM calls WHERE run_id IN {runs}"))
    for path in folder.glob("mail/drafts/*"):
        half_written = path.name.startswith(".") and path.is_file()
        if half_written or path.stem.rpartition("-")[2] in keys:
            path.unlink(missing_ok=True)
    for backup in folder.glob("store.format-*.db*"):
        backup.unlink()


def _empty_runs(erasure: _Erasure) -> None:
    db = erasure.db
    gone = set(erasure.run("SELECT source || ' ' || name FROM documents WHERE id IN {documents}"))
    own = set(erasure.sets["runs"])
    for run_id in own.union(erasure.sets["citing"]):
        run = runs.get(db, int(str(run_id)))
        old = run.plan
        if run_id in own:
            plan = Plan(old.workflow, old.kind, ERASED, old.version, old.steps, {})
            progress = dumps(vars(Progress({}, run.progress.at)))
            update(db, "runs", run_id, progress=progress, ticket_id=None, error=ERASED)
        else:
            kept = [p for p in old.passages if f"{p['source']} {p['document']}" not in gone]
            plan = replace(old, passages=kept)
        update(db, "runs", run_id, plan=dumps(vars(plan)))


def _empty_cases(erasure: _Erasure) -> None:
    """Recorded eval cases made from the tickets. Each stays valid, so that its version loads."""
    names = {f"From ticket {ticket_id}" for ticket_id in erasure.sets["tickets"]}
    copies = erasure.db.execute(
        "SELECT * FROM blobs WHERE instr(content, CAST('From ticket' AS BLOB))"
    )
    for blob_id, content in copies.fetchall():
        suite, _ = documents.parse(EvalSuite, content, "")
        if suite and suite.name in names:
            kept = {"slug": suite.slug, "agentSlug": suite.agent_slug}
            empty = kept | {"name": ERASED, "items": [{"input": ERASED}]}
            update(erasure.db, "blobs", blob_id, content=dumps(empty).encode())


_STATEMENTS = (
    "INSERT OR IGNORE INTO forgotten SELECT key FROM messages WHERE ticket_id IN {tickets}",
    "INSERT OR IGNORE INTO forgotten SELECT hash FROM documents WHERE id IN {documents}",
    "DELETE FROM messages WHERE ticket_id IN {tickets}",
    "DELETE FROM ticket_links WHERE ticket_id IN {tickets}",
    "DELETE FROM tickets WHERE id IN {tickets}",
    "DELETE FROM muted WHERE mentions(sender)",
    "UPDATE runs SET state = 'cancelled', ended_at = unixepoch()"
    " WHERE id IN {runs} AND state IN ('running', 'paused', 'failed')",
    "UPDATE runs SET once = NULL WHERE id IN {runs} AND mentions(once)",
    "UPDATE calls SET input = '{}', result = '{}', error = '' WHERE run_id IN {runs}",
    "UPDATE reviews SET ticket_id = NULL, title = :erased, reason = :erased, note = NULL,"
    " flag_count = 0, stale = 0, snoozed_until = NULL,"
    " state = iif(state IN ('pending', 'expired'), 'withdrawn', state) WHERE id IN {reviews}",
    "UPDATE revisions SET draft = '', body = '', edit = '{}', calls = '[]', flags = '[]'"
    " WHERE review_id IN {reviews}",
    "DELETE FROM typing WHERE review_id IN {reviews}",
    "DELETE FROM chat_turns WHERE conversation_id IN {chats}",
    # An answer about no ticket cannot be traced to a customer, so all of those go.
    "DELETE FROM model_cache WHERE ticket_id = '' OR ticket_id IN {tickets}"
    " OR ticket_id IN (SELECT ticket_id FROM runs WHERE id IN {citing})",
    "UPDATE traces SET spans = '[]', ticket_id = NULL WHERE id IN {traces}",
    "UPDATE audit SET note = NULL WHERE seq IN {notes}",
    "DELETE FROM passage_terms WHERE rowid IN"
    " (SELECT id FROM passages WHERE document IN {documents})",
    "DELETE FROM passages WHERE document IN {documents}",
    "DELETE FROM document_texts WHERE id IN {documents}",
    "DELETE FROM documents WHERE id IN {documents}",
    "DELETE FROM origins WHERE mentions(origin)",
    "DELETE FROM file_tails WHERE mentions(origin)",
    "DELETE FROM unsaved_files WHERE mentions(CAST(after AS TEXT))",
    "DELETE FROM firings WHERE mentions(key)",
    "DELETE FROM source_problems WHERE mentions(text)",
)


def _compact(path: Path) -> None:
    """Rewrite the file and empty its log, so that no free page holds erased text."""
    cure = "Erased text may still be in the store's free space. Run the same forget again."
    try:
        with closing(sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)) as db:
            db.execute("VACUUM")
            busy, *_ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    except sqlite3.Error as error:
        raise Unavailable(f"Cannot rewrite {path}: {error}. {cure}") from error
    if busy:
        raise Unavailable(f"Another program is reading {path}. {cure}")
