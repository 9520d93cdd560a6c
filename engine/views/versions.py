"""The history of the workspace's versions, what differs between two, and a reply's prompts."""

import json
from itertools import zip_longest

from engine import trace as traces
from engine.decoding import decode
from engine.errors import BadInput, NotFound
from engine.gate import reviews
from engine.store import versions
from engine.store.db import Db
from engine.text import Json, iso
from engine.views.stats import DECIDED, OUTCOME
from engine.workflows import runs

LIMIT = 200


def listing(db: Db, limit: int = LIMIT) -> list[Json]:
    """The last to be live first. `changed` lists the files that differ from the next one's."""
    sql = "SELECT * FROM versions ORDER BY live_at DESC LIMIT ?"
    rows = db.execute(sql, (limit + 1,)).fetchall()
    files = [json.loads(row["files"]).items() for row in rows]
    counts = {
        version: (decided, unedited)
        for version, decided, unedited in db.execute(
            f"SELECT version, count(*), sum({OUTCOME} = 'unedited') FROM reviews"
            f" JOIN runs ON runs.id = run_id WHERE {DECIDED} AND reviews.kind = 'workflow'"
            " AND plan ->> 'agent' != '' GROUP BY version"
        )
    }
    found = []
    for row, own, earlier, before in list(zip_longest(rows, files, rows[1:], files[1:]))[:limit]:
        decided, unedited = counts.get(row["id"], (0, 0))
        found.append(
            {
                "id": row["id"],
                "createdAt": iso(row["created_at"]),
                "liveAt": iso(row["live_at"]),
                "gitCommit": row["git_commit"] or None,
                "previous": earlier and earlier["id"],
                "changed": sorted({path for path, _ in own ^ before}) if earlier else [],
                "decided": decided,
                "unedited": unedited,
                "uneditedShare": unedited / decided if decided else None,
            }
        )
    return found


def resolve(db: Db, name: str) -> str:
    """A version by the start of its id or of its git commit, or `live` or `previous`."""
    name, rows = name.strip().lower(), db.execute("SELECT * FROM versions ORDER BY live_at DESC")
    known = {row["id"]: row["git_commit"] for row in rows}
    if name in ("live", "previous"):
        found = list(known)[name == "previous" :][:1]
    else:
        found = [id for id in known if id.startswith(name)]
        # Later versions on one commit are edits that it does not hold.
        found = found or [id for id in known if name[3:] and known[id].startswith(name)][-1:]
    if not found:
        raise NotFound(f"There is no version {name!r}. See `vocion versions`.")
    if len(found) > 1:
        raise BadInput(f"Several versions start with {name!r}. Give more of the id.")
    return str(found[0])


def texts(db: Db, version: str) -> dict[str, str]:
    files = sorted(versions.files(db, version).items())
    return {path: decode(data) for path, data in files}


def differences(db: Db, old: str, new: str) -> list[Json]:
    """Each file that differs, with its text `before` and `after`: None where it did not exist."""
    before, after = texts(db, old), texts(db, new)
    paths = sorted({path for path, _ in before.items() ^ after.items()})
    return [{"file": each, "before": before.get(each), "after": after.get(each)} for each in paths]


def prompts(db: Db, review_id: int) -> Json:
    """The version behind a review's draft, and exactly what each model call was given."""
    plan = runs.get(db, reviews.get(db, review_id)["run_id"]).plan
    calls = [
        {"name": span.name, "model": span.model, "file": span.detail.get("file")}
        | {"prompt": span.prompt}
        for span in traces.load(db, plan.trace_id)
        if span.kind == "model"
    ]
    return {"version": plan.version, "calls": calls}
