"""Erasing one customer. This is the one module that may write every table.

Runs and reviews stay as empty shells, so that no id is ever used twice.
"""

import re
import sqlite3
from collections.abc import Callable, Collection, Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine.domain.actor import Actor
from engine.domain.audit import FORGOTTEN
from engine.domain.run import Plan, Progress
from engine.errors import Unavailable
from engine.store import audit, runs
from engine.store.db import BUSY_SECONDS
from engine.store.rows import Db, column, encode, update
from engine.text import dumps

ERASED = "(forgotten)"

_CITES = (
    "EXISTS (SELECT 1 FROM json_each(%s) JOIN documents ON source = value ->> 'source'"
    " AND name = value ->> 'document' AND documents.id IN {documents})"
)
# The sets of ids that belong to the customer. In a statement, `{name}` stands for an earlier set.
_SETS = {
    "theirs": "SELECT id FROM tickets WHERE id = :ticket OR mentions(requester)"
    " OR mentions(sender)"
    " UNION SELECT ticket_id FROM messages WHERE NOT outgoing"
    " AND mentions(sender || ' ' || requester)",
    "tickets": "SELECT id FROM tickets WHERE id IN {theirs} OR forward_of IN {theirs}"
    " OR merged_into IN {theirs}",
    "documents": "SELECT id FROM documents JOIN document_texts USING (id)"
    " WHERE source NOT LIKE '%:%' AND source NOT IN (SELECT value FROM json_each(:spared))"
    " AND (hash IN (SELECT key FROM forgotten)"
    " OR mentions(name || ' ' || title || ' ' || metadata || ' ' || text))",
    "citing": "SELECT id FROM runs WHERE EXISTS {documents} AND ("
    + " OR ".join(_CITES % f"plan, '$.{key}'" for key in ("passages", "suggestions"))
    + ")",
    "runs": "SELECT id FROM runs WHERE ticket_id IN {tickets} OR ticket_id IS NULL"
    " AND (id IN {citing} OR mentions(plan) OR mentions(progress)"
    " OR plan ->> 'forward_of' IN {tickets}"
    " OR EXISTS (SELECT 1 FROM calls WHERE run_id = runs.id AND mentions(input || result)))"
    " UNION SELECT run_id FROM revisions WHERE mentions(calls || edit)"
    " AND run_id IN (SELECT id FROM runs WHERE ticket_id IS NULL)",
    "reviews": "SELECT DISTINCT review_id FROM revisions WHERE run_id IN {runs}",
    "chats": "SELECT DISTINCT conversation_id FROM chat_turns WHERE ticket_id IN {tickets}"
    " OR mentions(question || ' ' || answer || ' ' || actions || note) OR " + _CITES % "citations",
    "traces": "SELECT id FROM traces WHERE ticket_id IN {tickets}"
    " OR ticket_id IS NULL AND mentions(spans)"
    " OR id IN (SELECT trace_id FROM chat_turns WHERE conversation_id IN {chats})"
    " OR id IN (SELECT plan ->> 'trace_id' FROM runs WHERE id IN {runs} OR id IN {citing})",
    "notes": "SELECT seq FROM audit WHERE note != '' AND (ticket_id IN {tickets}"
    " OR review_id IN {reviews} OR data ->> 'run' IN {runs} OR mentions(note))",
    "strays": "SELECT key FROM stray_mails WHERE EXISTS (SELECT 1 FROM json_each(recipients)"
    " WHERE value IN (SELECT value FROM json_each(:hashes))) OR in_reply_to IN"
    " (SELECT message_id FROM messages WHERE ticket_id IN {tickets} AND message_id != '')",
}
_STATEMENTS = (
    "INSERT OR IGNORE INTO forgotten SELECT key FROM messages WHERE ticket_id IN {tickets}",
    "INSERT OR IGNORE INTO forgotten SELECT hash FROM documents WHERE id IN {documents}",
    # Messages and links go with their ticket, and runs, reviews and traces lose its id.
    "DELETE FROM tickets WHERE id IN {tickets}",
    "DELETE FROM stray_mails WHERE key IN {strays}",
    "DELETE FROM notes WHERE mentions(text)",
    "DELETE FROM reminders WHERE mentions(text)",
    "DELETE FROM muted WHERE mentions(sender)",
    "UPDATE runs SET state = 'cancelled', ended_at = unixepoch()"
    " WHERE id IN {runs} AND state IN ('running', 'paused', 'failed')",
    "UPDATE runs SET once = NULL WHERE id IN {runs} AND mentions(once)",
    "UPDATE calls SET input = '{}', result = '{}', error = '' WHERE run_id IN {runs}",
    "UPDATE reviews SET title = :erased, reason = :erased, note = NULL,"
    " flag_count = 0, stale = 0, snoozed_until = NULL,"
    " state = iif(state IN ('pending', 'expired'), 'withdrawn', state) WHERE id IN {reviews}",
    "UPDATE revisions SET draft = '', body = '', edit = '{}', calls = '[]', flags = '[]'"
    " WHERE review_id IN {reviews}",
    # Evidence quotes its sources, and one of those may have been about the customer.
    "UPDATE revisions SET evidence = '[]' WHERE review_id IN {reviews} OR run_id IN {citing}",
    "DELETE FROM attachments WHERE sha256 NOT IN (SELECT atom FROM"
    " (SELECT calls AS held FROM revisions UNION ALL SELECT plan -> 'attachments' FROM runs),"
    " json_tree(held) WHERE instr(held, '\"sha256\"') AND key = 'sha256' AND type = 'text')",
    "DELETE FROM typing WHERE review_id IN {reviews}",
    "DELETE FROM chat_turns WHERE conversation_id IN {chats}",
    "DELETE FROM unsent_questions WHERE ticket_id IN {tickets} OR mentions(text)",
    # An answer about no ticket cannot be traced to a customer, so all of those go.
    "DELETE FROM model_cache WHERE ticket_id = '' OR ticket_id IN {tickets}"
    " OR ticket_id IN (SELECT ticket_id FROM runs WHERE id IN {citing})",
    "UPDATE traces SET spans = '[]', ticket_id = NULL WHERE id IN {traces}",
    "UPDATE audit SET note = NULL WHERE seq IN {notes}",
    "DELETE FROM passage_terms WHERE rowid IN"
    " (SELECT id FROM passages WHERE document IN {documents})",
    "DELETE FROM passages WHERE document IN {documents}",
    "DELETE FROM documents WHERE id IN {documents}",
    "DELETE FROM origins WHERE mentions(origin) OR origin IN {stamps}",
    "DELETE FROM file_tails WHERE mentions(origin)",
    "DELETE FROM unsaved_files WHERE mentions(CAST(after AS TEXT))",
    "DELETE FROM firings WHERE mentions(key)",
    "DELETE FROM source_problems WHERE mentions(text)",
)


class Erasure:
    """All that the store holds of one customer. Use it inside one transaction."""

    def __init__(
        self,
        db: Db,
        address: str,
        ticket_id: str,
        *,
        spared_sources: Collection[str],
        recipient_hashes: Collection[str],
        stamps_in_thread: Callable[[str], Iterable[str]],
    ) -> None:
        """The last two say how stray mails and a mailbox's stamps name the customer by a hash."""
        self._db, self.mentions = db, _finder(address)
        self._sets: dict[str, list[Any]] = {}
        db.create_function("mentions", 1, self.mentions)
        given = {"spared": encode(list(spared_sources)), "hashes": encode(recipient_hashes)}
        for name, query in _SETS.items():
            self._sets[name] = self._run(query, ticket=ticket_id, **given)
        stamped = set(self._run("SELECT origin FROM origins WHERE stamp = 'support'"))
        possible = (stamp for link in stamped for stamp in stamps_in_thread(link))
        self._sets["stamps"] = list(stamped.intersection(possible))
        self.ticket_ids: list[str] = self._sets["tickets"]
        self.review_ids: list[int] = self._sets["reviews"]

    @property
    def is_empty(self) -> bool:
        return not any(self._sets.values())

    def call_keys(self) -> set[str]:
        return set(self._run("SELECT key FROM calls WHERE run_id IN {runs}"))

    def rewrite_files(self, containing: str, rewrite: Callable[[bytes], bytes]) -> None:
        """Change the recorded copies of those workspace files that contain a text."""
        sql = "SELECT id, content FROM blobs WHERE instr(content, ?)"
        for blob_id, content in self._db.execute(sql, (containing.encode(),)).fetchall():
            update(self._db, "blobs", blob_id, content=rewrite(content))

    def erase(self, by: Actor) -> None:
        self._empty_runs()
        for statement in _STATEMENTS:
            self._run(statement, erased=ERASED)
        if self._sets["documents"]:  # The index keeps deleted words until its segments are merged.
            self._run("INSERT INTO passage_terms (passage_terms) VALUES ('optimize')")
        audit.record(self._db, FORGOTTEN, by, tickets=self.ticket_ids, notes=self._sets["notes"])

    def _empty_runs(self) -> None:
        """The customer's own runs lose all their text, and others lose the passages about them."""
        gone = set(self._run("SELECT source || ' ' || name FROM documents WHERE id IN {documents}"))
        own = set(self._sets["runs"])
        for run_id in own.union(self._sets["citing"]):
            run = runs.get(self._db, run_id)
            old = run.plan
            if run_id in own:
                plan = Plan(old.workflow, old.kind, ERASED, old.version, old.steps, {})
                progress = encode(Progress({}, run.progress.at))
                update(self._db, "runs", run_id, progress=progress, error=ERASED)
            else:
                plan = replace(
                    old,
                    passages=[p for p in old.passages if f"{p.source} {p.document}" not in gone],
                    suggestions=[
                        p for p in old.suggestions if f"{p.source} {p.document}" not in gone
                    ],
                )
            update(self._db, "runs", run_id, plan=encode(plan))

    def _run(self, sql: str, **values: object) -> list[Any]:
        used = {name: dumps(ids) for name, ids in self._sets.items() if f"{{{name}}}" in sql}
        for name in used:
            sql = sql.replace(f"{{{name}}}", f"(SELECT value FROM json_each(:{name}))")
        return column(self._db.execute(sql, used | values))


def compact(path: Path) -> None:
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


def _finder(address: str) -> Callable[[str | None], bool]:
    """A test for the whole address in a text, also after an escape in JSON such as \\n."""
    forms = "|".join(map(re.escape, {address, dumps(address)[1:-1]}))
    start = r"(?:(?<![a-z0-9_.+-])|(?<=\\[nrt])|(?<=\\u[0-9a-f]{4}))"
    whole = re.compile(rf"{start}(?:{forms})(?![a-z0-9-]|\.[a-z0-9])", re.IGNORECASE)
    domain = address.rpartition("@")[2].lower() if address.isascii() else ""
    return lambda text: bool(address and text and domain in text.lower() and whole.search(text))
