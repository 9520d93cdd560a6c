"""Finding where customers' mail lies on an IMAP server, and archiving it.

These functions block. Call them through `ImapSession.run`.
"""

import imaplib
import re
from collections.abc import Iterable, Sequence

from engine.domain.place import Place
from engine.mail.imap_session import ARCHIVE, BROKEN, DAY, INBOX, ImapSession, day

_PUT_AWAY_FLAGS = {b"\\archive", b"\\trash", b"\\junk"}
_PUT_AWAY_NAMES = re.compile(r"(^|[./])(archiv|trash|deleted|junk|spam)", re.IGNORECASE)
MAX_FOLDERS = 100  # So many are searched for a mail that has left the inbox.


def present(session: ImapSession, folder: str, wanted: Sequence[Place]) -> tuple[int, set[str]]:
    """The folder's validity, and the ids of those places that it holds undeleted."""
    with session.examined(folder) as validity:
        return validity, set(_find(session, folder, validity, wanted, "UNDELETED").values())


def filtered(session: ImapSession, left: Sequence[Place]) -> set[str]:
    """The ids of those places that a mail program's filter has moved, as far as can be told.

    Such mail lies unread in an ordinary folder. Gmail's filters act before a mail arrives.
    """
    if session.is_gmail():
        return set()
    put_away = [
        name
        for flags, _, name in session.client.list_folders()
        if _PUT_AWAY_FLAGS & {flag.lower() for flag in flags}
        or _PUT_AWAY_NAMES.search(name)
        or name == session.special(ARCHIVE)
    ]
    ordinary = [name for name in session.folders() if name not in put_away]
    sought, found = {each.id: each for each in left}, set[str]()
    for folder in [*put_away, *ordinary][:MAX_FOLDERS]:
        if not sought:
            break
        state = ["UNDELETED", "UNSEEN"] if folder in ordinary else ["UNDELETED"]
        try:
            with session.examined(folder) as validity:
                there = set(_find(session, folder, validity, [*sought.values()], *state).values())
        except BROKEN:
            raise
        except imaplib.IMAP4.error:  # A folder may be listed, and yet closed to this user.
            continue
        found |= there if folder in ordinary else set()
        sought = {id: place for id, place in sought.items() if id not in there}
    return found


def archive(session: ImapSession, wanted: list[Place], flags: list[str]) -> int:
    """In Gmail, the support folder is a label, which stays on."""
    target, done = session.archive_folder(), set[str]()
    folders = dict.fromkeys((INBOX, *(each.folder for each in wanted if each.folder)))
    for folder in filter(session.exists, folders):  # The support folder may have been renamed.
        stays = folder == target or (folder != INBOX and session.is_gmail())
        done |= _archive_from(session, folder, wanted, flags, None if stays else target)
    return len(done)


def _archive_from(
    session: ImapSession, folder: str, wanted: Sequence[Place], flags: list[str], to: str | None
) -> set[str]:
    """Mark these messages and, with `to`, move them. A repeat does only what is left to do.

    Neither CLOSE nor a plain EXPUNGE is ever sent to the writable folder, because those would
    also remove whatever the operator has flagged as deleted.
    """
    client = session.client
    can_move = client.has_capability("MOVE")
    copied = set() if can_move or not to else present(session, to, wanted)[1]
    validity = client.select_folder(folder)[b"UIDVALIDITY"]
    found = _find(session, folder, validity, wanted, "UNDELETED")
    if found:
        client.add_flags(list(found), flags, silent=True)
    if to and can_move and found:
        client.move(list(found), to)
    elif to and not can_move:
        if uncopied := [uid for uid, id in found.items() if id not in copied]:
            client.copy(uncopied, to)
        half_moved = _find(session, folder, validity, wanted, "DELETED")
        if ours := [*found, *(uid for uid, id in half_moved.items() if id in copied)]:
            client.add_flags(ours, ["\\Deleted"], silent=True)
            if client.has_capability("UIDPLUS"):
                client.uid_expunge(ours)
    with session.examined(folder):
        return set(found.values())


def _find(
    session: ImapSession, folder: str, validity: int, wanted: Sequence[Place], *state: str
) -> dict[int, str]:
    """The UIDs of these places in the open folder. Only the days around them are listed."""
    uids: set[int] = set()
    for first, last in _spans(each.at for each in wanted):
        uids.update(session.client.search([*state, "SINCE", day(first), "BEFORE", day(last)]))
    known = session.places(folder, validity, uids)
    ids = {each.id for each in wanted}
    return {uid: known[uid] for uid in sorted(uids) if known.get(uid) in ids}


def _spans(times: Iterable[float]) -> list[list[float]]:
    """Periods that hold these times in any time zone, as few as will do."""
    spans: list[list[float]] = []
    for at in sorted(times):
        if not spans or at - DAY > spans[-1][1]:
            spans.append([at - DAY, 0])
        spans[-1][1] = at + 2 * DAY
    return spans
