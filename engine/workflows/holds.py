"""Pausing a run for a person: its review, and that review's revisions."""

import time

from engine.context import Engine
from engine.gate import flags, reviews
from engine.gate.rules import Rules
from engine.records import MAIL, Flag, Passage
from engine.store import audit
from engine.store.db import Db, insert, update
from engine.text import Json, digest, dumps
from engine.workflows import runs
from engine.workflows.preview import Preview, preview
from engine.workflows.runs import Run

LAPSED = Flag("approval-expired", "", "This was approved, but could not leave before its deadline.")


def pause(db: Db, engine: Engine, run: Run) -> None:
    """Open the current step's review. A redraft takes over the old one, with its edit."""
    step, plan, now = run.step, run.plan, time.time()
    kind = "action" if step["type"] == "action" else plan.kind
    columns = {
        "run_id": run.id,
        "kind": kind,
        "step": step["name"],
        "step_type": step["type"],
        "title": plan.title,
        "state": "pending",
        "confidence": plan.confidence,
    }
    if review_id := run.progress.replaces:
        update(db, "reviews", review_id, stale=False, reason="", **columns)
        last = reviews.revision(db, review_id)
        number, origin, edit = last.number + 1, "redraft", _edits(db, last.run_id, step, review_id)
    else:
        ttl = min(engine.part(Rules).ttl, plan.ttl or float("inf"))
        columns |= {"revision": 0, "hash": "", "flag_count": 0, "edited": False}
        times = {"created_at": now, "expires_at": now + ttl}
        review_id = insert(db, "reviews", ticket_id=plan.ticket_id, **columns, **times)
        number, origin, edit = 1, "draft", {}
    run.progress.review_id, run.progress.replaces = review_id, None
    shown = revise(db, engine, run, number, origin, edit)
    runs.save(db, run, "paused")
    audit.record(
        db,
        "review.opened" if number == 1 else "review.redrafted",
        review_id=review_id,
        ticket_id=plan.ticket_id,
        note=plan.note,
        hash=shown.hash,
        version=plan.version,
    )


def _edits(db: Db, old_run: int, step: Json, review_id: int) -> Json:
    """What a redraft keeps: the review's edit, over one that was approved earlier at this step."""
    earlier = db.execute(
        "SELECT id FROM reviews WHERE run_id = ? AND step = ? ORDER BY id", (old_run, step["name"])
    )
    kept: Json = {}
    for each in [row["id"] for row in earlier] + [review_id]:
        kept |= reviews.revision(db, each).edit
    return kept


def revise(
    db: Db, engine: Engine, run: Run, number: int, origin: str, edit: Json
) -> reviews.Revision:
    """Render the run with an edit, and make that its review's current revision."""
    review_id, shown, now = run.progress.review_id, preview(engine, run, edit), time.time()
    if edit.get("body") == shown.draft and origin == "edit":
        edit = {key: value for key, value in edit.items() if key != "body"}
    calls = [(call["action"], call["input"]) for call in shown.calls]
    shown_hash = digest(review_id, number, shown.body, calls, run.plan.thread)
    found = find_flags(db, engine, run, shown)
    insert(
        db,
        "revisions",
        review_id=review_id,
        number=number,
        run_id=run.id,
        origin=origin,
        created_at=now,
        hash=shown_hash,
        draft=shown.draft,
        body=shown.body,
        edit=dumps(edit),
        calls=dumps(shown.calls),
        flags=dumps([(flag.kind, flag.text, flag.note) for flag in found]),
    )
    listed = {"hash": shown_hash, "flag_count": len(found), "edited": bool(edit)}
    update(db, "reviews", review_id, revision=number, **listed)
    return reviews.Revision(
        number, run.id, origin, now, shown_hash, shown.draft, shown.body, edit, shown.calls, found
    )


def find_flags(db: Db, engine: Engine, run: Run, shown: Preview) -> list[Flag]:
    plan, sender = run.plan, ""
    mails = [call["input"] for call in shown.calls if call["action"] in MAIL]
    if plan.ticket_id:
        sender, *texts = db.execute(
            "SELECT sender, subject, id, (SELECT group_concat(body || char(10) || quoted, char(10))"
            " FROM messages WHERE ticket_id = tickets.id) FROM tickets WHERE id = ?",
            (plan.ticket_id,),
        ).fetchone()
    else:  # What the caller gave besides the text itself stands in for a ticket.
        texts = [str(value) for value in plan.input.values() if value != shown.draft]
    raised = [Flag(**flag) for flag in plan.flags]
    if shown.body != shown.draft:
        raised = [flag for flag in raised if flag.kind != "unanswered"]
    if run.step["type"] == "action" and run.step["name"] in run.progress.approved:
        raised.append(LAPSED)
    return raised + flags.find(
        "\n".join(str(mail.get("body") or "") for mail in mails) if mails else shown.body,
        ticket="\n".join(texts),
        sender=sender,
        mails=mails,
        passages=[Passage(**passage) for passage in plan.passages],
        known=plan.known,
        demo=engine.demo,
    )
