"""Changes to the gate itself, which wait for a person."""

import asyncio
import hashlib
import json
from dataclasses import dataclass, field

from engine.context import Engine
from engine.decoding import decode
from engine.errors import BadInput, Stale
from engine.gate import files, grants
from engine.gate.rules import Rules
from engine.gate.verdicts import judge
from engine.store import audit
from engine.store.db import Db
from engine.text import Json, one_line
from engine.workspace.models import Source, ToolServer
from engine.workspace.policy import PolicyFile, TrustFile, names
from engine.workspace.policy_names import POLICY_FILES, TRUST

RECENT = 200  # How many calls, and how many waiting reviews, a change is tried on.


@dataclass(frozen=True, slots=True)
class Change:
    title: str  # A file such as policy.yaml, "source SLUG" or "tool server SLUG"
    before: str
    after: str
    affected: list[str] = field(default_factory=list, compare=False)
    stored: str = ""  # What accepting keeps: a file's exact bytes, a character each.


async def pending(engine: Engine) -> list[Change]:
    """An invalid file is not offered: it is a problem to mend, and calls wait meanwhile."""
    if engine.config.displaced:  # There is nothing to compare the files with yet.
        return []
    changes = await asyncio.to_thread(_changes, engine)
    for change in changes:
        if change.title in (*POLICY_FILES, TRUST):
            calls = await engine.store.read(_recent_calls)
            change.affected.extend(await asyncio.to_thread(_affected, engine, change.title, calls))
    return changes


async def accept(engine: Engine, changes: list[Change] | None = None) -> list[Change]:
    """Accept the changes that were shown, or with None all that there are."""
    return await engine.store.write(_accept, engine, changes)


def _accept(db: Db, engine: Engine, shown: list[Change] | None) -> list[Change]:
    """The transaction also keeps two processes from writing the accepted file at once."""
    rules = engine.part(Rules)
    if shown is None and (error := rules.fault_on_disk):
        raise BadInput(error)
    current, kept = _changes(engine), engine.config.read(files.ACCEPTED)
    changes = [
        change
        for change in (current if shown is None else shown)
        if kept.get(change.title, "") != change.stored  # Else someone has just accepted it.
    ]
    for change in changes:
        if change not in current:
            raise Stale(f"{change.title} changed again after it was shown. Read it again.")
        replaced = POLICY_FILES if change.title in POLICY_FILES else (change.title,)
        before = "".join(kept.pop(title, "") for title in replaced)
        kept[change.title] = change.stored
        hashes = {"before": _sha256(before), "after": _sha256(change.stored)}
        facts = {"what": change.title, "version": engine.workspace.version}
        audit.record(db, "gate.accepted", engine.actor, **facts, **hashes)  # type: ignore[arg-type]
    if changes:
        engine.config.write(files.ACCEPTED, kept)
    return changes


def _sha256(stored: str) -> str:
    return hashlib.sha256(stored.encode("latin-1", "backslashreplace")).hexdigest()


def _changes(engine: Engine) -> list[Change]:
    rules, changes = engine.part(Rules), []
    for file in (rules.policy, rules.trust):
        new, old = file.on_disk(), file.accepted()
        if not new.error and new.data != old.data:
            before, after = decode(old.data), decode(new.data)
            title = new.name if new.data else old.name
            changes.append(Change(title, before, after, stored=new.data.decode("latin-1")))
    workspace = engine.workspace
    items: list[Source | ToolServer] = [each for each in workspace.sources.values() if each.enabled]
    for item in (*items, *workspace.tools.values()):
        if not grants.granted(engine, item):
            before, after = grants.accepted(engine, item), grants.reach(engine.root, item)
            changes.append(Change(grants.key(item), before, after, stored=after))
    return changes


def _recent_calls(db: Db) -> list[Json]:
    """The calls of waiting reviews, then those already made, newest first."""
    confidence = "plan ->> 'confidence' AS confidence"
    waiting = db.execute(
        f"SELECT reviews.id, calls, {confidence} FROM reviews JOIN runs ON runs.id = reviews.run_id"
        " JOIN revisions ON review_id = reviews.id AND number = revision"
        " WHERE reviews.state = 'pending' ORDER BY expires_at DESC LIMIT ?",
        (RECENT,),
    )
    calls = [
        {"risk": "write", "where": f"review {review_id}", "confidence": score} | call
        for review_id, shown, score in waiting
        for call in json.loads(shown)
    ]
    made = db.execute(
        f"SELECT action, input, risk, 'run ' || run_id AS 'where', {confidence} FROM calls"
        " JOIN runs ON runs.id = run_id ORDER BY calls.id DESC LIMIT ?",
        (RECENT,),
    )
    return calls + [dict(row) | {"input": json.loads(row["input"])} for row in made]


def _affected(engine: Engine, title: str, calls: list[Json]) -> list[str]:
    rules = engine.part(Rules)
    policy, trust = rules.policy.accepted().rules, rules.trust.accepted().rules
    new_policy = rules.policy.on_disk().rules if title in POLICY_FILES else policy
    new_trust = rules.trust.on_disk().rules if title == TRUST else trust
    lines = []
    for call in calls:
        before, after = _fate(policy, trust, call), _fate(new_policy, new_trust, call)
        if before != after:
            to = f" to {call['input']['to']}" if call["input"].get("to") else ""
            lines.append(
                f"{call['where']}, {one_line(call['action'] + to, 80)}: {before} → {after}"
            )
    return lines


def _fate(policy: PolicyFile, trust: TrustFile, call: Json) -> str:
    verdict, score = judge(policy, call["action"], call["input"], call["risk"]), call["confidence"]
    if verdict.by_risk and score is not None:
        for rule in trust.rules:
            if rule.enabled and names(rule.action) == names(call["action"]):
                return "trusted" if score >= rule.threshold else "hold"
    return verdict.verdict
