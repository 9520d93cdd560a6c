"""What a run's mails mean for its ticket. Only a mail to the customer is an answer."""

import json
import time

from engine.mail.addresses import comparable
from engine.records import MAIL
from engine.store.db import Db, update
from engine.text import Json
from engine.tickets import intake
from engine.tickets.ticket import DRAFTED
from engine.workflows import runs
from engine.workflows.runs import Run
from engine.workspace.templates import references


def question_key(db: Db, run: Run) -> str:
    """The key of the customer's message that a run answers."""
    sql = "SELECT key FROM messages WHERE ticket_id = ? AND turn = ?"
    row = db.execute(sql, (run.plan.ticket_id, run.plan.turn)).fetchone()
    return str(row["key"]) if row else ""


def note_draft(db: Db, run: Run, result: Json) -> None:
    """The current step has put a draft in the mailbox."""
    mail = _mails(db, run).get(run.step["name"])
    if mail and _reaches_customer(run, mail):
        draft = {"drafted_at": time.time(), "draft_link": result.get("link", "")}
        update(db, "tickets", run.plan.ticket_id, drafted_turn=run.plan.turn, **draft)


def close_ticket(db: Db, run: Run) -> None:
    """The run is complete. Its ticket is done, unless all its mail went to other people."""
    if (ticket_id := run.plan.ticket_id) is None:
        return
    results: list[Json] = [out for out in run.progress.outputs.values() if isinstance(out, dict)]
    for result in results:  # A reply to an imported row starts a thread of its own.
        if result.get("mode") in ("draft", "sent"):
            intake.expect(db, ticket_id, result)
    mails = _mails(db, run).values()
    if mails and not any(_reaches_customer(run, mail) for mail in mails):
        others = ", ".join(dict.fromkeys(mail["to"] for mail in mails))
        reason = f"the mail was for {others}, so the customer still has no answer"
        # A workflow that never writes to the customer, as one that escalates, has not failed.
        meant_to_reply = any("requester_email" in path for path in references(run.plan.steps))
        runs.move_ticket(db, run, "failed" if meant_to_reply else "skipped", reason)
        return
    modes = [result.get("mode") for result in results]
    unsent = "SELECT 1 FROM tickets WHERE id = ? AND drafted_at IS NOT NULL"
    if "draft" in modes and db.execute(unsent, (ticket_id,)).fetchone():
        reason = DRAFTED
    elif "draft" in modes or "sent" in modes:
        reason = "sent"
    else:
        reason = "completed"
    runs.move_ticket(db, run, "done", reason)


def _mails(db: Db, run: Run) -> dict[str, Json]:
    """The mails that were made for this turn of the ticket, by step. A redraft carries some on."""
    made = db.execute(
        "SELECT step, action, input FROM runs JOIN calls ON run_id = runs.id"
        " WHERE ticket_id = ? AND calls.state = 'done' ORDER BY calls.id",
        (run.plan.ticket_id,),
    )
    passed = {step["name"] for step in run.plan.steps[: run.progress.at + 1]}
    return {
        step: json.loads(mail) for step, action, mail in made if action in MAIL and step in passed
    }


def _reaches_customer(run: Run, mail: Json) -> bool:
    customers = comparable(run.plan.input.get("requester_email", "").split(", "))
    return bool(customers & comparable(f"{mail['to']}, {mail.get('cc', '')}".split(", ")))
