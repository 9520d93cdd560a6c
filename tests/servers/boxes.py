"""One way to fill and to look into each test mailbox, with a fault proxy in front of it."""

import email.policy
import secrets
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import formatdate

import httpx
import pytest
from imapclient import IMAPClient

from engine.mail.transport import tls
from tests import support
from tests.servers import dovecot as imap
from tests.servers.emulate import ADDRESS, TOKEN
from tests.servers.fake_gmail import FakeGmail
from tests.servers.faults import HttpProxy, ImapProxy, http_server, running

HOUR = 3600
FAKE = pytest.param("fake")
EMULATE = pytest.param("emulate", marks=pytest.mark.servers)
DOVECOT = pytest.param("dovecot", marks=pytest.mark.servers)


def parsed(raw):
    return email.message_from_bytes(raw, policy=email.policy.default)


def _flags(given, history):
    return [*(given or ["--all"]), *([] if history else ["--no-history"])]


class Box:
    """A message is known by its name: `a` has the Message-ID <a@example.com>."""

    def put(self, name, *, after=(), age=0, place="INBOX", body=None, **headers):
        """`after` names the earlier messages of its thread. `place` may be SENT or DRAFT."""
        at = time.time() - age
        given = {"To": ADDRESS, "Subject": f"Re: {after[0]}" if after else name}
        if place in ("SENT", "DRAFT"):
            given |= {"From": ADDRESS, "To": "jo@example.com"}
        if after:
            given["References"] = " ".join(f"<{each}@example.com>" for each in after)
        given |= {"Message_ID": f"<{name}@example.com>", "Date": formatdate(at)} | headers
        raw = support.mail(body or f"Where is my order? ({name})", **given).replace("\n", "\r\n")
        return self.store(raw.encode(), name, after, at, place)

    def names(self, place="INBOX"):
        return sorted(mail["Message-ID"].strip("<").partition("@")[0] for mail in self.read(place))


class GmailBox(Box):
    kind = "gmail"

    def __init__(self, url, proxy, proxy_url, fake):
        self.proxy, self.url, self.fake, self.upstream = proxy, proxy_url, fake, url
        headers = {"Authorization": f"Bearer {TOKEN}"}
        base = f"{url}/gmail/v1/users/me/"
        self.http = httpx.Client(base_url=base, headers=headers, verify=tls())
        self.ids, self.threads = {}, {}
        self.labels = {"Support": self._post("labels", {"name": "Support"})["id"]}

    def connect(self, vocion, *flags, history=False, **options):
        return vocion("connect", "gmail", *_flags(flags, history), **options)

    def store(self, raw, name, after, at, place):
        body = {"raw": urlsafe_b64encode(raw).decode(), "internalDate": str(int(at * 1000))}
        if after and after[0] in self.threads:
            body["threadId"] = self.threads[after[0]]
        stored = self._post("messages", body | {"labelIds": [self.labels.get(place, place)]})
        self.ids[name], self.threads[name] = stored["id"], stored["threadId"]

    def file_as_support(self, name):
        self._post(f"messages/{self.ids[name]}/modify", {"addLabelIds": [self.labels["Support"]]})

    def archive(self, name):
        self._post(f"messages/{self.ids[name]}/modify", {"removeLabelIds": ["INBOX"]})

    def unarchive(self, name):
        self._post(f"messages/{self.ids[name]}/modify", {"addLabelIds": ["INBOX"]})

    def delete(self, name):
        self._post(f"messages/{self.ids[name]}/modify", {"addLabelIds": ["TRASH"]})

    def undelete(self, name):
        self._post(f"messages/{self.ids[name]}/modify", {"removeLabelIds": ["TRASH"]})

    def read(self, place):
        found = []
        for message in self._all(labelIds=place):
            found.append(mail := parsed(urlsafe_b64decode(message["raw"] + "==")))
            mail.thread = message["threadId"]
        return found

    def replace_draft(self, raw):
        """The one draft is saved again, as by another mail program, or with None deleted."""
        [draft] = self.http.get("drafts").json()["drafts"]
        if self.fake:
            del self.fake.messages[draft["message"]["id"]]
        else:
            self.http.delete(f"drafts/{draft['id']}").raise_for_status()
        if raw:
            text, thread = urlsafe_b64encode(raw).decode(), draft["message"]["threadId"]
            self._post("drafts", {"message": {"raw": text, "threadId": thread}})

    def state(self):
        return {message["id"]: message["labelIds"] for message in self._all()}

    def _all(self, **params):
        listed = self.http.get("messages", params={"maxResults": 500, **params}).json()
        ids = (message["id"] for message in listed.get("messages", ()))
        return [self.http.get(f"messages/{id}?format=raw").json() for id in ids]

    def _post(self, path, body):
        return self.http.post(path, json=body).raise_for_status().json()


class ImapBox(Box):
    kind = "imap"
    FOLDERS = {"SENT": imap.SENT, "DRAFT": imap.DRAFTS}

    def __init__(self, server, proxy, port, *, user=None, token=None):
        self.server, self.proxy, self.port = server, proxy, port
        self.user = user or f"{secrets.token_hex(6)}@example.com"
        self.client = IMAPClient("127.0.0.1", server.port, ssl=False)
        log_in = self.client.oauth2_login if token else self.client.plain_login
        log_in(self.user, token or imap.PASSWORD)
        self.client.create_folder("Support")

    def connect(self, vocion, *flags, password=imap.PASSWORD, history=False, **options):
        who = ["--address", ADDRESS, "--user", self.user]
        where = ["--host", "127.0.0.1", "--port", self.port, "--security", "none"]
        flags = _flags(flags, history)
        return vocion("connect", "imap", *who, *where, *flags, input=f"{password}\n", **options)

    def store(self, raw, name, after, at, place):
        flags = ["\\Draft"] if place == "DRAFT" else []
        self.client.append(
            self.FOLDERS.get(place, place), raw, flags, datetime.fromtimestamp(at, UTC)
        )

    def file_as_support(self, name):
        self.client.move(self._select("INBOX", name), "Support")

    def archive(self, name):
        if not self.client.folder_exists("Archive"):
            self.client.create_folder("Archive")
        self.client.move(self._select("INBOX", name), "Archive")

    def unarchive(self, name):
        self.client.move(self._select("Archive", name), "INBOX")

    def delete(self, name):
        """As some mail programs do, it only sets the flag."""
        self.client.delete_messages(self._select("INBOX", name))

    def undelete(self, name):
        self.client.remove_flags(self._select("INBOX", name), ["\\Deleted"])

    def _select(self, folder, name):
        self.client.select_folder(folder)
        return self.client.search(["HEADER", "Message-ID", f"<{name}@"])

    def read(self, place):
        return [parsed(data[b"BODY[]"]) for data in self.fetch(place, "BODY.PEEK[]")]

    def replace_draft(self, raw):
        self.client.select_folder(imap.DRAFTS)
        self.client.delete_messages(self.client.search())
        self.client.close_folder()
        if raw:
            self.client.append(imap.DRAFTS, raw, ["\\Draft"])

    def state(self):
        return {place: self.fetch(place, "FLAGS") for place in ("INBOX", "Support", "SENT")}

    def fetch(self, place, item):
        self.client.select_folder(self.FOLDERS.get(place, place), readonly=True)
        found = self.client.fetch(self.client.search(), [item])
        self.client.close_folder()
        return list(found.values())


@contextmanager
def _gmail(url, monkeypatch, fake=None):
    proxy = HttpProxy(fake or url)
    with http_server(proxy, keep_alive=True) as proxy_url:
        monkeypatch.setenv("VOCION_GMAIL_TOKEN", TOKEN)
        monkeypatch.setenv("VOCION_GMAIL_URL", proxy_url)
        box = GmailBox(url, proxy, proxy_url, fake)
        yield box
        box.http.close()


@pytest.fixture
def box(request, monkeypatch):
    """By default the fake Gmail. Parametrize it, indirectly, with FAKE, EMULATE and DOVECOT."""
    monkeypatch.setattr("engine.mail.recovery.SETTLE_SECONDS", 0.01)
    monkeypatch.setattr("engine.mail.gmail_api.READ_PAUSES", (0.01, 0.01))
    match getattr(request, "param", "fake"):
        case "fake":
            with (
                http_server(fake := FakeGmail(), keep_alive=True) as url,
                _gmail(url, monkeypatch, fake) as made,
            ):
                yield made
        case "emulate":
            with _gmail(request.getfixturevalue("emulate"), monkeypatch) as made:
                yield made
        case "dovecot":
            server = request.getfixturevalue("dovecot")
            with running(proxy := ImapProxy(server.port)) as port:
                yield (made := ImapBox(server, proxy, port))
                made.client.logout()


def on(*servers):
    return pytest.mark.parametrize("box", servers, indirect=True)


everywhere = on(FAKE, EMULATE, DOVECOT)
