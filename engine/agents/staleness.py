"""Which waiting drafts would come out differently now, and what redrafting them would take."""

import json
from collections.abc import Sequence

from engine import trace as traces
from engine.agents import basis, retrieval
from engine.agents.builtin import template
from engine.agents.builtin.backend import BUILTIN
from engine.agents.knowledge import stamp
from engine.agents.models import Models
from engine.context import Engine
from engine.store.db import Db, Row
from engine.text import dumps
from engine.workspace.version import Workspace

PAGE = 200  # Reviews to a transaction, so that the screen's own queries get their turn.

_WAITING = """
    SELECT reviews.id, reviews.run_id, stale, json_extract(plan, '$.basis.parts') AS parts,
        json_extract(plan, '$.basis.knowledge') AS drafted_on,
        json_extract(plan, '$.basis.searches') AS searches,
        rechecks.knowledge AS checked_on, differs
    FROM reviews JOIN runs ON runs.id = reviews.run_id LEFT JOIN rechecks USING (run_id)
    WHERE reviews.id > ? AND +reviews.state IN ('pending', 'expired') AND parts IS NOT NULL
    ORDER BY reviews.id LIMIT ?
"""


async def mark_stale(engine: Engine) -> None:
    """Set or clear `reviews.stale`. A draft's searches are repeated once per state of the files."""
    workspace, after = engine.workspace, 0
    knowledge, changed = stamp(workspace), dict[str, bool]()
    while engine.workspace is workspace and (rows := await engine.store.read(_page, after)):
        marks, checks, after = [], [], rows[-1]["id"]
        for row in rows:
            if row["parts"] not in changed:
                changed[row["parts"]] = bool(_changed(engine, workspace, row["parts"]))
            stale = changed[row["parts"]]
            if not stale and row["drafted_on"] != knowledge:
                stale = bool(row["differs"])
                if row["checked_on"] != knowledge:
                    stale = await _finds_other(engine, workspace, row["searches"])
                    checks.append((row["run_id"], knowledge, stale))
            if stale != row["stale"]:
                marks.append((stale, row["id"], row["run_id"]))
        if (marks or checks) and engine.workspace is workspace:
            await engine.store.write(_mark, marks, checks)


async def estimate(engine: Engine, review_ids: Sequence[int]) -> tuple[int, float | None]:
    """About how many model calls redrafting these takes, and their cost if it can be told."""
    workspace, calls, costs = engine.workspace, 0, list[float | None]()
    live = engine.part(Models).names()
    for at in range(0, len(review_ids), PAGE):
        for parts, spans in await engine.store.read(_last_calls, review_ids[at : at + PAGE]):
            changed = _changed(engine, workspace, parts)
            skills = {name.split()[2] for name in changed if name.startswith("skill ")}
            if any(name.startswith("agent ") for name in changed):
                first = 0
            elif changed and not skills:
                continue  # Only the workflow or the signature: every call is cached.
            else:  # With nothing else changed it is the passages, which the last skill reads.
                hit = [at for at, span in enumerate(spans) if span.name in skills]
                first = min(hit, default=len(spans) - 1)
            calls += len(spans[first:])
            costs += [_cost(span, live) for span in spans[first:]]
    return calls, None if None in costs else sum(cost or 0 for cost in costs)


def prose_only(before: Workspace, after: Workspace) -> bool:
    """Whether a save changed nothing but instructions, which `builtin` does not read."""
    paths = {*before.files, *after.files}
    edited = {path for path in paths if before.files.get(path) != after.files.get(path)}
    prose = set()
    for workspace in (before, after):
        prose |= {each.file for each in workspace.learnings.values()}
        prose |= {each.file for each in workspace.agents.values()}
    is_prose = all(p in prose or p.startswith(("agents/", "skills/", "playbooks/")) for p in edited)
    return bool(edited) and is_prose and _rules(before) == _rules(after)


def _rules(workspace: Workspace) -> object:
    words = {"name", "description", "system_prompt", "body", "resource_texts", "playbooks"}
    return (
        [agent.model_dump(exclude=words) for agent in workspace.agents.values()],
        [(s.model_dump(exclude=words), template.blocks(s.body)) for s in workspace.skills.values()],
        workspace.evals,
    )


def _changed(engine: Engine, workspace: Workspace, parts: str) -> list[str]:
    then = json.loads(parts).items()
    return [name for name, was in then if basis.fingerprint(workspace, engine.model, name) != was]


async def _finds_other(engine: Engine, workspace: Workspace, searches: str) -> bool:
    for slug, model, query, found in json.loads(searches):
        agent, verbatim = workspace.agents[slug], model == BUILTIN
        now = await retrieval.find(
            engine, workspace, agent, query, verbatim=verbatim, for_ticket=True
        )
        if retrieval.content(now) != found:
            return True
    return False


def _cost(span: traces.Span, live: list[str]) -> float | None:
    """What a call cost last time is a guide only if it was really made, on a model still in use."""
    if live == [BUILTIN] or (span.model == BUILTIN and BUILTIN in live):
        return 0
    return span.cost if span.model in live and not span.cached else None


def _page(db: Db, after: int) -> list[Row]:
    return db.execute(_WAITING, (after, PAGE)).fetchall()


def _mark(db: Db, marks: list[tuple[bool, int, int]], checks: list[tuple[int, str, bool]]) -> None:
    db.executemany("UPDATE reviews SET stale = ? WHERE id = ? AND run_id = ?", marks)
    db.executemany("INSERT OR REPLACE INTO rechecks VALUES (?, ?, ?)", checks)


def _last_calls(db: Db, review_ids: Sequence[int]) -> list[tuple[str, list[traces.Span]]]:
    rows = db.execute(
        "SELECT json_extract(plan, '$.basis.parts') AS parts, json_extract(plan, '$.trace_id')"
        " FROM reviews JOIN runs ON runs.id = run_id"
        " WHERE reviews.id IN (SELECT value FROM json_each(?)) AND parts IS NOT NULL",
        (dumps(list(review_ids)),),
    ).fetchall()
    return [(p, [s for s in traces.load(db, each) if s.kind == "model"]) for p, each in rows]
