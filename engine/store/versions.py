"""The tables `versions` and `blobs`, from which the files behind any draft can be read back."""

import hashlib
import json
import re
import time
from collections.abc import Mapping
from itertools import zip_longest

from engine.domain.actor import Actor
from engine.domain.version import Version
from engine.errors import BadInput, NotFound
from engine.store import audit
from engine.store.outcomes import IS_DECIDED, OUTCOME
from engine.store.rows import Db, insert, update
from engine.text import dumps, visible

MAX_NAME = 40


def live(db: Db) -> str | None:
    """The last good version that any process loaded."""
    row = db.execute("SELECT id FROM versions ORDER BY live_at DESC LIMIT 1").fetchone()
    return row[0] if row else None


def record(db: Db, version: str, files: Mapping[str, bytes], commit: str, by: Actor) -> None:
    if live(db) == version:
        return
    newest = db.execute("SELECT coalesce(max(live_at), 0) FROM versions").fetchone()[0]
    now = max(time.time(), newest + 0.001)  # In order even if the clock went back.
    if db.execute("SELECT 1 FROM versions WHERE id = ?", (version,)).fetchone():
        update(db, "versions", version, live_at=now)
    else:
        ids = {path: hashlib.sha256(content).hexdigest()[:24] for path, content in files.items()}
        blobs = [(ids[path], content) for path, content in files.items()]
        db.executemany("INSERT OR IGNORE INTO blobs VALUES (?, ?)", blobs)
        columns = {"created_at": now, "live_at": now, "git_commit": commit, "files": dumps(ids)}
        insert(db, "versions", id=version, **columns)
    audit.record(db, "workspace.version", by, version=version, commit=commit)


def files(db: Db, version: str) -> dict[str, bytes]:
    rows = db.execute(
        "SELECT file.key, content FROM versions, json_each(files) AS file"
        " JOIN blobs ON blobs.id = file.value WHERE versions.id = ?",
        (version,),
    )
    return dict(rows.fetchall())


def history(db: Db, limit: int) -> list[Version]:
    """The last to be live comes first."""
    sql = "SELECT * FROM versions ORDER BY live_at DESC LIMIT ?"
    rows = db.execute(sql, (limit + 1,)).fetchall()
    blobs = {row["id"]: json.loads(row["files"]).items() for row in rows}
    counts = {
        version: (decided, unedited)
        for version, decided, unedited in db.execute(
            f"SELECT version, count(*), sum({OUTCOME} = 'unedited') FROM reviews"
            f" JOIN runs ON runs.id = run_id WHERE {IS_DECIDED} AND reviews.kind = 'workflow'"
            " AND plan ->> 'agent' != '' GROUP BY version"
        )
    }
    found = []
    for row, previous in zip_longest(rows[:limit], list(blobs)[1:]):
        id, times = row["id"], (row["created_at"], row["live_at"])
        changed = sorted({path for path, _ in blobs[id] ^ blobs[previous]}) if previous else []
        decisions = counts.get(id, (0, 0))
        found.append(
            Version(id, row["name"], *times, row["git_commit"], previous, changed, *decisions)
        )
    return found


def resolve(db: Db, name: str) -> str:
    """A version by its name, the start of its id or of its git commit, `live` or `previous`."""
    name = " ".join(name.split()).casefold()
    if not name:
        raise BadInput("Say which version. See `vocion versions`.")
    if named := _names(db).get(name):
        return named
    rows = db.execute("SELECT id, git_commit FROM versions ORDER BY live_at DESC")
    commits: dict[str, str] = dict(rows.fetchall())
    if name in ("live", "previous"):
        found = list(commits)[name == "previous" :][:1]
    else:
        found = [id for id in commits if id.startswith(name)]
        # Later versions on one commit are edits that it does not hold.
        found = found or [id for id in commits if name[3:] and commits[id].startswith(name)][-1:]
    if not found:
        raise NotFound(f"There is no version {name!r}. See `vocion versions`.")
    if len(found) > 1:
        raise BadInput(f"Several versions start with {name!r}. Give more of the id.")
    return found[0]


def give_name(db: Db, version: str, name: str) -> None:
    """A version has one name at most, and an empty one takes it away."""
    name = " ".join(name.split())
    if len(name) > MAX_NAME or visible(name) != name:
        raise BadInput(f"A version's name is at most {MAX_NAME} plain characters.")
    if re.fullmatch("live|previous|[0-9a-f]+", name.casefold()):
        raise BadInput(f"{name!r} could mean another version. Try 'v-{name}'.")
    if (holder := _names(db).get(name.casefold(), version)) != version:
        raise BadInput(f"Version {holder[:7]} has that name. Choose another, or rename that one.")
    update(db, "versions", version, name=name)


def _names(db: Db) -> dict[str, str]:
    rows = db.execute("SELECT name, id FROM versions WHERE name != ''")
    return {name.casefold(): id for name, id in rows}
