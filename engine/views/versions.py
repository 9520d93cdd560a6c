"""The history of the workspace's versions, and what differs between two of them."""

from engine.domain.version import FileDifference
from engine.extraction import as_shown
from engine.store import unsaved_files as unsaved
from engine.store import versions
from engine.store.rows import Db
from engine.views.reader import view

LIMIT = 200
PROMPT_FOLDERS = {"agents", "skills", "playbooks", "learnings"}

listing = view(versions.history)
resolve = view(versions.resolve)
unsaved_files = view(unsaved.names)


def _texts(db: Db, version: str) -> dict[str, str]:
    return {
        path: as_shown(path, data) for path, data in sorted(versions.files(db, version).items())
    }


texts = view(_texts)


@view
def prompt_files(db: Db, version: str) -> dict[str, str]:
    """The texts that prompts are made from. The base pack's lie one folder deeper."""
    found = _texts(db, version).items()
    return {path: text for path, text in found if PROMPT_FOLDERS & {*path.split("/")[:2]}}


@view
def differences(db: Db, old: str, new: str) -> list[FileDifference]:
    before, after = _texts(db, old), _texts(db, new)
    paths = sorted({path for path, _ in before.items() ^ after.items()})
    return [FileDifference(path, before.get(path), after.get(path)) for path in paths]
