"""One IMAP connection, kept open between polls. Reading through it changes no mail."""

import asyncio
import imaplib
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from email.message import Message as Headers
from functools import partial
from typing import Any, Concatenate, ParamSpec, TypeVar

from imapclient import IMAPClient, imap_utf7  # type: ignore[import-untyped]
from imapclient.exceptions import LoginError  # type: ignore[import-untyped]
from imapclient.response_parser import parse_response  # type: ignore[import-untyped]

from engine.errors import Unavailable, Uncertain, VocionError
from engine.mail.exchange import Exchange
from engine.mail.keys import KEY_HEADER
from engine.mail.login import Login
from engine.mail.parts import headers
from engine.mail.servers import words_of
from engine.mail.transport import TIMEOUT
from engine.text import digest, fold, one_line

P = ParamSpec("P")
T = TypeVar("T")
Marks = tuple[int, ...]  # A folder's _MARKS. Version 0.1.0 stored only the first two.

INBOX = "INBOX"
DRAFTS, SENT, ARCHIVE = "\\Drafts", "\\Sent", "\\Archive"
ADDRESSED = ("To", "Cc", "Delivered-To", "X-Original-To")
_FIELDS = f"{' '.join(ADDRESSED)} From Subject Message-ID In-Reply-To References {KEY_HEADER}"
_HEAD = ("INTERNALDATE", "FLAGS", "RFC822.SIZE", f"BODY.PEEK[HEADER.FIELDS ({_FIELDS})]")
_MARKS = ("UIDVALIDITY", "UIDNEXT", "MESSAGES", "HIGHESTMODSEQ")
DAY = 86_400
_UIDS_AT_ONCE = 500  # Servers limit the length of a command.
_SKIP_SECONDS = 90  # An idle folder may miss one poll, but not two.
_ANSWER_SECONDS = 4  # For a command that only tests the connection.
# After so long, a connection is tested before use, as a router or a sleep may have cut it without a
# word. A watcher takes this long to notice such a cut, so the sync that follows always tests.
_QUIET_SECONDS = _ANSWER_SECONDS
_RECHECK_SECONDS = 0.5  # Not zero, in case a server's STATUS and EXAMINE never agree.
BROKEN = (OSError, imaplib.IMAP4.abort)


@dataclass(frozen=True, slots=True, eq=False)
class ImapHead:
    """A message, short of its text."""

    folder: str
    validity: int
    uid: int
    at: float
    size: int
    flags: frozenset[bytes]
    headers: Headers
    place: str  # It stays the same when the message is moved, copied or renumbered.


class ImapSession:
    """Its methods block. Call them through `run`."""

    def __init__(self, login: Login) -> None:
        self._login, self._account, self._server = login, login.account, login.account.imap
        self.client: Any = None  # It is for work that `run` does.
        self._used_at = 0.0  # By the wall clock, which goes on while the machine sleeps.
        self._secret = ""  # What the connection logged in with.
        self._special: dict[str, str | None] = {}
        self._asked: dict[str, float] = {}  # When each folder was last asked for its status.
        self._places: dict[tuple[str, int], dict[int, str]] = {}  # By folder and validity, and UID.
        self._exchange = Exchange()  # That of the latest call.
        self._one_call = asyncio.Lock()
        self._one_thread = threading.Lock()  # A cancelled call's thread may still be ending.

    async def run(
        self, work: Callable[Concatenate["ImapSession", P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Do some work in a thread, logged in. A connection that died idle is opened again."""
        async with self._one_call:
            self._exchange = exchange = Exchange()
            job = partial(work, self, *args, **kwargs)
            return await self._login.run(
                lambda secret: exchange.run(lambda: self._with_plain_errors(exchange, secret, job))
            )

    def close(self) -> None:
        """Never waits for the server. A call that is under way fails, and disconnects itself."""
        self._exchange.abort()
        if self._one_thread.acquire(blocking=False):
            self._disconnect()
            self._one_thread.release()

    def is_gmail(self) -> bool:
        return bool(self.client.has_capability("X-GM-EXT-1"))

    def size_limit(self) -> int:
        """The largest mail that the server takes, or 0 if it does not say (RFC 7889)."""
        sizes = (each.removeprefix(b"APPENDLIMIT=") for each in self.client.capabilities())
        return next((int(each) for each in sizes if each.isdigit()), 0)

    def folders(self) -> list[str]:
        """The folders that may hold incoming mail."""
        other = {b"\\noselect", b"\\drafts", b"\\sent", b"\\trash", b"\\junk", b"\\all"}
        listed = self.client.list_folders()
        return [name for flags, _, name in listed if not other & {flag.lower() for flag in flags}]

    def special(self, flag: str) -> str | None:
        """The folder that the user named, or else that has this flag or the usual name."""
        if flag not in self._special:
            given = self._account.folders
            if named := {DRAFTS: given.drafts, SENT: given.sent, ARCHIVE: given.archive}.get(flag):
                self._special[flag] = self._named(named)
            else:
                self._special[flag] = self.client.find_special_folder(flag.encode())
        return self._special[flag]

    def marks(self, folders: Sequence[str], before: dict[str, Marks]) -> dict[str, Marks]:
        """Each folder's marks, in one request if the server can do that.

        Other servers are asked folder by folder. While nothing has changed since `before`, a poll
        asks only for the first folder and for the one that has waited longest.
        """
        found = self._list_status(folders) if self.client.has_capability("LIST-STATUS") else {}
        now, others = time.time(), sorted(folders[1:], key=lambda name: self._asked.get(name, 0))
        for turn, folder in enumerate([folders[0], *others]):
            may_skip = turn > 1 and 0 <= now - self._asked.get(folder, 0) < _SKIP_SECONDS
            idle = all(marks == before.get(name) for name, marks in found.items())
            if folder not in found and not (may_skip and idle and folder in before):
                found[folder], self._asked[folder] = self._status(folder), now
        return {folder: found.get(folder) or before[folder] for folder in folders}

    def heads(
        self, folder: str, *, since: float | None, from_uid: int | None = None
    ) -> list[ImapHead]:
        """Messages from the day of `since` on, and those from a UID on."""
        with self.examined(folder) as validity:
            uids: set[int] = set()
            if since is not None:  # The server counts days in a time zone of its own.
                uids.update(self.client.search(["SINCE", day(since - DAY)]))
            if from_uid is not None:  # `n:*` always holds the last message.
                uids.update(u for u in self.client.search(f"UID {from_uid}:*") if u >= from_uid)
            return self._heads(folder, validity, uids)

    def heads_naming(self, folder: str, header: str, message_ids: Iterable[str]) -> list[ImapHead]:
        """Messages with one of these ids in that header."""
        with self.examined(folder) as validity:
            found = (self.client.search(["HEADER", header, id]) for id in message_ids)
            return self._heads(folder, validity, {uid for uids in found for uid in uids})

    def texts(self, heads: Sequence[ImapHead]) -> dict[ImapHead, bytes]:
        """The whole of each message that is still there."""
        found = {}
        for folder in {head.folder for head in heads}:
            wanted = {head.uid: head for head in heads if head.folder == folder}
            with self.examined(folder) as validity:
                if any(head.validity != validity for head in wanted.values()):
                    raise Unavailable(f"{folder} was renumbered during the sync.", 1)
                for uid, _, text in self._fetch(list(wanted), ["BODY.PEEK[]"]):
                    found[wanted[uid]] = text
        return found

    def idle(self, folder: str, known: Marks, seconds: float) -> bool:
        """Wait until the folder may have changed since `known`. False if the server lacks IDLE."""
        if not self.client.has_capability("IDLE"):
            return False
        opened = self.client.select_folder(folder, readonly=True)
        try:
            self.client.idle()
            is_known = (opened.get(b"UIDNEXT", known[1]), opened[b"EXISTS"]) == known[1:3]
            self.client.idle_check(seconds if is_known else min(seconds, _RECHECK_SECONDS))
            with self._impatient():
                self.client.idle_done()
                self.client.close_folder()
        except BROKEN as error:  # It is not simply opened again, so that its watcher catches up.
            raise self._server.unreachable(error) from error
        return True

    def places(self, folder: str, validity: int, uids: set[int]) -> dict[int, str]:
        """The place of each UID that has been asked for in the open folder. Each is read once."""
        known = self._places.setdefault((folder, validity), {})
        known |= {
            head.uid: head.place for head in self._heads(folder, validity, uids - known.keys())
        }
        return known

    def exists(self, folder: str) -> bool:
        return folder == INBOX or bool(self.client.folder_exists(folder))

    def archive_folder(self) -> str:
        """It is made if the server has none."""
        if folder := self.special(ARCHIVE) or (self.is_gmail() and self.special("\\All")):
            return folder
        if self.is_gmail():
            raise VocionError("To archive, turn on Settings > Labels > All Mail > Show in IMAP.")
        personal = self.client.has_capability("NAMESPACE") and self.client.namespace().personal
        folder = f"{personal[0][0] if personal else ''}Archive"
        self.client.create_folder(folder)
        self.client.subscribe_folder(folder)
        self._special[ARCHIVE] = folder
        return folder

    def append(self, folder: str, raw: bytes, flags: Sequence[str]) -> None:
        self.client.noop()  # Until the write begins, a dead connection is no doubt.
        try:
            self.client.append(folder, raw, flags)
        except BROKEN as error:
            raise Uncertain("The IMAP server's answer was lost.") from error
        except imaplib.IMAP4.error as error:
            said = one_line(str(error))
            raise VocionError(f"{self._server.host} did not store the message: {said}") from error

    def delete(self, head: ImapHead) -> None:
        """Without UIDPLUS it is only marked, because expunging would also remove other mail."""
        try:
            if self.client.select_folder(head.folder)[b"UIDVALIDITY"] == head.validity:
                self.client.delete_messages([head.uid], silent=True)
                if self.client.has_capability("UIDPLUS"):
                    self.client.uid_expunge([head.uid])
            self.client.select_folder(head.folder, readonly=True)  # Closing then expunges nothing.
            self.client.close_folder()
        except BROKEN:
            raise
        except imaplib.IMAP4.error as error:
            raise VocionError(f"{self._server.host} refused: {one_line(str(error))}") from error

    @contextmanager
    def examined(self, folder: str) -> Iterator[int]:
        yield self.client.select_folder(folder, readonly=True)[b"UIDVALIDITY"]
        self.client.close_folder()  # The status of an open folder may be out of date.

    def _named(self, wanted: str) -> str:
        names = [name for _, _, name in self.client.list_folders()]
        for name in (wanted, *names):
            if name in names and fold(name) == fold(wanted):
                return str(name)
        known = one_line(", ".join(names), 400)
        raise VocionError(f"There is no folder {wanted!r}. Connect again with one of: {known}.")

    def _with_plain_errors(self, exchange: Exchange, secret: str, work: Callable[[], T]) -> T:
        with self._one_thread:
            if secret != self._secret:  # Microsoft ends a session when its token expires.
                self._disconnect()
                self._secret = secret
            try:
                return self._logged_in(exchange, work)
            except VocionError:
                self._disconnect()  # The cure may be a new folder, which a new session will see.
                raise
            except (*BROKEN, UnicodeError) as error:
                self._disconnect()
                raise self._server.unreachable(error) from error
            except imaplib.IMAP4.error as error:
                self._disconnect()
                said = one_line(words_of(error))
                raise Unavailable(f"{self._server.host} refused a request: {said}") from error
            finally:
                self._used_at = time.time()

    def _logged_in(self, exchange: Exchange, work: Callable[[], T]) -> T:
        if self.client:
            try:
                with exchange.over(self.client.socket()):
                    if abs(time.time() - self._used_at) > _QUIET_SECONDS:
                        with self._impatient():
                            self.client.noop()
                    return work()
            except BROKEN:
                if exchange.is_aborted:
                    raise
        self._connect()
        with exchange.over(self.client.socket()):
            self._log_in()
            return work()

    def _connect(self) -> None:
        self._disconnect()
        server, tls = self._server, self._server.security == "tls"
        self._special, self._asked = {}, {}
        self.client = IMAPClient(
            server.host,
            server.port,
            ssl=tls,
            ssl_context=server.context() if tls else None,
            timeout=TIMEOUT,
        )
        self.client.normalise_times = False

    def _log_in(self) -> None:
        client, user, secret = self.client, self._account.imap_user, self._secret
        oauth = bool(self._account.oauth)
        if self._server.security == "starttls":
            client.starttls(self._server.context())
        try:
            if oauth:
                client.oauth2_login(user, secret)
            else:
                (client.login if (user + secret).isascii() else client.plain_login)(user, secret)
        except LoginError as error:
            cause = error.__context__ or error  # IMAPClient's own error garbles the words.
            if isinstance(cause, imaplib.IMAP4.abort):  # The connection dropped.
                raise cause from None
            raise self._server.refused_login(user, secret, words_of(cause), oauth=oauth) from None

    def _disconnect(self) -> None:
        client, self.client = self.client, None
        if client:
            with suppress(OSError):
                client.shutdown()

    @contextmanager
    def _impatient(self) -> Iterator[None]:
        """A connection that fails in this block is not used again."""
        self.client.socket().settimeout(_ANSWER_SECONDS)
        yield
        self.client.socket().settimeout(TIMEOUT)

    def _heads(self, folder: str, validity: int, uids: set[int]) -> list[ImapHead]:
        return [
            ImapHead(
                folder,
                validity,
                uid,
                (data[b"INTERNALDATE"] or datetime.now(UTC)).timestamp(),
                data[b"RFC822.SIZE"],
                frozenset(data[b"FLAGS"]),
                (found := headers(text)),
                _place(data[b"INTERNALDATE"], found),
            )
            for uid, data, text in self._fetch(sorted(uids), _HEAD)
        ]

    def _fetch(self, uids: list[int], items: Sequence[str]) -> Iterator[tuple[int, Any, bytes]]:
        for start in range(0, len(uids), _UIDS_AT_ONCE):
            for uid, data in self.client.fetch(uids[start : start + _UIDS_AT_ONCE], items).items():
                if text := next((data[key] for key in data if key.startswith(b"BODY[")), None):
                    yield uid, data, text

    def _status(self, folder: str) -> Marks:
        try:
            return _marks(self.client.folder_status(folder, self._mark_names()))
        except imaplib.IMAP4.abort:
            raise
        except imaplib.IMAP4.error:
            known = one_line(", ".join(self.folders()))
            raise VocionError(f"There is no folder {folder!r}. Use: {known}.") from None

    def _mark_names(self) -> Sequence[str]:
        return _MARKS if self.client.has_capability("CONDSTORE") else _MARKS[:-1]

    def _list_status(self, folders: Sequence[str]) -> dict[str, Marks]:
        """RFC 5819, for which IMAPClient has no method."""
        imap = self.client._imap
        names = b" ".join(map(self.client._normalise_folder, folders))
        items = " ".join(self._mark_names()).encode()
        with suppress(imaplib.IMAP4.error):  # Then each folder is asked by itself.
            imap.xatom("LIST", b'"" (%b) RETURN (STATUS (%b))' % (names, items))
        imap.response("LIST")
        parts = parse_response([line for line in imap.response("STATUS")[1] if line])
        return {
            str(imap_utf7.decode(name)): _marks(dict(zip(status[::2], status[1::2], strict=True)))
            for name, status in zip(parts[::2], parts[1::2], strict=True)
        }


def tells_all(marks: Marks) -> bool:
    """Whether these marks also change when a message is only flagged as deleted."""
    return marks[-1] > 0


def _marks(status: dict[bytes, int]) -> Marks:
    validity, next_uid, *others = (name.encode() for name in _MARKS)
    return status[validity], status[next_uid], *(status.get(name, 0) for name in others)


def _place(received: datetime | None, found: Headers) -> str:
    """The size is left out, because Exchange only estimates it."""
    said = [str(found.get(name, "")).split() for name in ("Message-ID", "From", "Subject")]
    return digest(received and received.timestamp(), said)[:32]


def day(at: float) -> date:
    return datetime.fromtimestamp(max(0, at), UTC).date()
