"""Outlook, Proton Bridge and servers that flag no folders. Dovecot stands in for each."""

import asyncio
import datetime
import ipaddress
import json
import ssl
import subprocess
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import httpx
import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from engine.config import Config
from engine.service.lifecycle import reload
from tests import support
from tests.mailbox.test_connect import findings
from tests.mailbox.test_smtp import approve_send
from tests.mailbox.test_watching import count, working
from tests.servers import dovecot
from tests.servers.boxes import HOUR, ImapBox
from tests.servers.emulate import ADDRESS, TOKEN, emulator
from tests.servers.faults import IMAP, ScriptedServer, running
from tests.servers.process import free_port
from tests.servers.smtp import Postbox
from tests.terminal import Terminal

pytestmark = pytest.mark.filterwarnings("ignore:.*(login_data|Requiring AUTH)")
SHARED = "help@example.com"


class Exchange(Postbox):
    """An SMTP server that asks the sign-in service about each token."""

    def __init__(self, entra):
        super().__init__()
        self.entra, self.users = entra, []

    async def auth_XOAUTH2(self, server, args):
        user, auth = (await server.challenge_auth("")).decode().split("\1")[:2]
        self.users.append(user.removeprefix("user="))
        headers = {"Authorization": auth.removeprefix("auth=")}
        async with httpx.AsyncClient() as http:
            found = await http.get(f"{self.entra}/oidc/userinfo", headers=headers)
        return AuthResult(success=found.json().get("email") == ADDRESS, handled=False)


@pytest.fixture
def outlook(vocion, tmp_path, monkeypatch):
    """Entra's sign-in with a browser that consents, and servers that take only its tokens."""
    asked = {}

    def browse(page):
        asked.update(parse_qsl(urlsplit(page).query))
        form = asked | {"email": ADDRESS}
        httpx.post(f"{entra}/oauth2/v2.0/authorize/callback", data=form, follow_redirects=True)

    def connect(*flags, code=0):
        where = ["--host", f"127.0.0.1:{server.tls_port}", "--ca-file", server.ca]
        where += ["--smtp-host", f"127.0.0.1:{smtp.port}", "--smtp-security", "none"]
        app = ["--client-id", "app", "--authority", entra]
        return vocion("connect", "outlook", *app, *where, *flags, code=code)

    def revoke(token):
        httpx.post(f"{entra}/oauth2/v2.0/revoke", data={"token": token}).raise_for_status()

    monkeypatch.setattr("webbrowser.open", browse)
    users = [{"email": "stranger@example.com"}, {"email": ADDRESS}]  # Bad tokens are the first's.
    with (
        emulator("microsoft", tmp_path, {"users": users}) as entra,
        dovecot.started(
            tokens=dovecot.TOKENS.format(url=f"{entra}/oidc/userinfo", user=ADDRESS)
        ) as server,
    ):
        smtp = Controller(Exchange(entra), "127.0.0.1", free_port(), auth_require_tls=False)
        smtp.start()
        yield SimpleNamespace(
            connect=connect,
            revoke=revoke,
            asked=asked,
            smtp=smtp.handler,
            box=lambda user: ImapBox(server, None, server.port, user=user, token=TOKEN),
        )
        smtp.stop()


def tokens(vocion, **changes):
    """The one sign-in's stored tokens, as they were before these changes."""
    config = Config(vocion.root)
    [(key, stored)] = config.read("mailbox-tokens").items()
    config.write("mailbox-tokens", {key: stored | changes})
    return stored


@pytest.mark.servers
@pytest.mark.parametrize(("address", "copies"), [(ADDRESS, 0), (SHARED, 1)])
def test_outlook_learns_drafts_and_sends_as_the_mailbox(vocion, outlook, address, copies):
    box = outlook.box(address)
    box.put("old", age=40 * 24 * HOUR, To=address)
    box.put("reply", after=["old"], age=39 * 24 * HOUR, place="SENT", From=address)
    box.put("Parcel", age=HOUR, To=address)
    said = outlook.connect("--address", address, "--user", ADDRESS, "--all", "--tidy").stdout
    assert "Read 1 past reply" in said and ("shared mailbox" in said) == (address == SHARED)
    assert outlook.asked["redirect_uri"].startswith("http://localhost:")
    scopes = [scope.rpartition("/")[2] for scope in outlook.asked["scope"].split()]
    assert scopes == ["offline_access", "IMAP.AccessAsUser.All", "SMTP.Send"]

    vocion("work", "--once")
    vocion("reviews", "approve", 1)
    assert [draft["From"] for draft in box.read("DRAFT")] == [f"Acme Support <{address}>"]
    approve_send(vocion)
    assert [mail.mail_from for mail in outlook.smtp.taken] == [address]
    assert set(outlook.smtp.users) == {ADDRESS}
    assert len(box.read("SENT")) == 1 + copies  # Microsoft files a person's own copy.
    box.put("answer", after=["Parcel"], place="SENT", From=address)
    vocion("tickets", "tidy")
    assert box.names("Archive") == ["Parcel"]
    assert findings(vocion)["mailbox"].startswith(f"ok: Outlook, signed in as {ADDRESS}")
    stored = b"".join(file.read_bytes() for file in vocion.root.rglob("*") if file.is_file())
    assert b"microsoft_" not in stored
    assert Config(vocion.root).path("mailbox-tokens").stat().st_mode & 0o077 == 0


@pytest.mark.servers
def test_outlook_keeps_each_new_refresh_token_although_processes_race(vocion, outlook):
    """`emulate` voids a refresh token as soon as it is used, which is stricter than Entra."""
    outlook.connect("--address", ADDRESS, "--all", "--drafts-only")
    assert "SMTP" not in outlook.asked["scope"]
    seen = {tokens(vocion, expiresAt=0)["refresh"]}
    doctor = [*support.COMMAND, "-w", vocion.root, "doctor", "--json"]
    for rival in [subprocess.Popen(doctor, stdout=subprocess.PIPE) for _ in range(3)]:
        assert json.loads(rival.communicate()[0])["ok"]
    seen.add(tokens(vocion)["refresh"])

    outlook.revoke(tokens(vocion)["access"])  # It dies before its time.
    vocion("sync")
    seen.add(tokens(vocion)["refresh"])
    assert len(seen) == 3

    outlook.revoke(tokens(vocion, expiresAt=0)["refresh"])
    review = support.start(vocion)
    assert "vocion connect outlook" in vocion("reviews", "approve", review, code=1).stderr
    assert "Keeping sources/support-mail.yaml" in vocion("connect", "outlook").stdout
    vocion("work", "--once")
    assert len(outlook.box(ADDRESS).read("DRAFT")) == 1

    kept = tokens(vocion)
    failed = outlook.connect("--address", SHARED, "--drafts-folder", "Nowhere", code=1)
    assert "no folder 'Nowhere'" in failed.stderr and tokens(vocion) == kept
    vocion("connect", "outlook", "--forget")
    assert not list(Config(vocion.root).folder.glob("mailbox*"))


@pytest.mark.servers
async def test_outlook_is_still_watched_after_its_token_expires(vocion, outlook, engine):
    await asyncio.to_thread(outlook.connect, "--address", SHARED, "--user", ADDRESS, "--all")
    await reload(engine)
    box, seen = outlook.box(SHARED), set()
    async with working(engine):
        for number, name in enumerate("abc", 1):
            box.put(name, From=f"{name}@example.com", To=SHARED)
            await count(engine, number)
            seen.add((stored := tokens(vocion, expiresAt=0))["refresh"])
            outlook.revoke(stored["access"])
    assert len(seen) == 3


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("imap --address Jo@Hotmail.com", "vocion connect outlook"),
        (
            "imap --address jo@example.com --host Outlook.Office365.com:993",
            "vocion connect outlook",
        ),
        ("outlook", "--address"),
        ("outlook --address jo@example.com", "--client-id"),
        ("outlook --address jo@example.com --client-id app --tenant a/b", "--tenant"),
        ("outlook --address jo@example.com --client-id app --authority ftp://127.0.0.1", "https"),
    ],
)
def test_the_way_to_outlook_is_named_before_anything_is_contacted(vocion, words, cause):
    assert cause in vocion("connect", *words.split(), "--all", code=2).stderr


def test_a_server_that_answers_as_microsoft_does_points_to_outlook(vocion):
    script = IMAP | {"LOGIN": "TAG NO Basic authentication is disabled."}
    with running(ScriptedServer(**script)) as port:
        flags = ["--address", ADDRESS, "--host", f"127.0.0.1:{port}", "--security", "none", "--all"]
        said = vocion("connect", "imap", *flags, input="secret\n", code=1).stderr
    assert "vocion connect outlook" in said and "app password" not in said


@pytest.mark.servers
def test_folders_without_flags_are_named_by_flag_or_when_asked(vocion):
    with dovecot.started(flagged=False) as server:
        box = ImapBox(server, None, server.port)
        assert "--drafts-folder" in box.connect(vocion, code=1).stderr
        drafts = ["--all", "--drafts-folder", dovecot.DRAFTS.upper()]
        assert dovecot.SENT in box.connect(vocion, *drafts, "--sent-folder", "x", code=1).stderr
        assert "--sent-folder" in box.connect(vocion, *drafts).stdout
        with Terminal([*support.COMMAND, "connect", "imap"], cwd=vocion.root) as terminal:
            terminal.wait_for("not shown")
            terminal.idle(0.2)
            terminal.type(f"{dovecot.PASSWORD}\n")
            terminal.wait_for("which folder is Sent")
            terminal.type(f"Nowhere\n{dovecot.SENT}\n")
            terminal.wait_for("Keeping", "archive it?")
        box.put("a", age=HOUR)
        vocion("work", "--once")
        vocion("reviews", "approve", 1)
        assert len(box.read("DRAFT")) == 1
        box.put("reply", after=["a"], place="SENT")
        vocion("sync")
        assert [ticket["reason"] for ticket in vocion.json("tickets", "list")] == ["sent"]


def bridge_certificate():
    """A key and a certificate like Bridge's: its own authority, and valid for 127.0.0.1 alone."""
    key, now = rsa.generate_private_key(65537, 2048), datetime.datetime.now(datetime.UTC)
    name, pem = x509.Name.from_rfc4514_string("CN=127.0.0.1"), serialization.Encoding.PEM
    builder = x509.CertificateBuilder(
        name, name, key.public_key(), 1, now, now + datetime.timedelta(1)
    )
    uses = [True, False, True, False, False, True, False, False, False]
    for extension, critical in (
        (x509.BasicConstraints(True, None), True),
        (x509.KeyUsage(*uses), True),
        (x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False),
        (x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]), False),
    ):
        builder = builder.add_extension(extension, critical)
    private = key.private_bytes(
        pem, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
    )
    return private, builder.sign(key, hashes.SHA256()).public_bytes(pem)


@pytest.mark.servers
def test_the_recipe_for_proton_bridge(vocion, tmp_path):
    key, certificate = bridge_certificate()
    (exported := tmp_path / "cert.pem").write_bytes(certificate)
    (tmp_path / "key.pem").write_bytes(key)
    context, postbox = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), Postbox()
    context.load_cert_chain(exported, tmp_path / "key.pem")
    smtp = Controller(
        postbox, "127.0.0.1", free_port(), tls_context=context, authenticator=postbox.log_in
    )
    smtp.start()
    with dovecot.started(certificate=key + certificate) as server:
        recipe = (
            f"connect imap --address {ADDRESS} --host 127.0.0.1:{server.port} --security starttls"
            f" --smtp-host 127.0.0.1:{smtp.port} --smtp-security starttls --all"
        ).split()
        assert "--ca-file" in vocion(*recipe, input=f"{dovecot.PASSWORD}\n", code=1).stderr
        vocion(*recipe, "--ca-file", exported, input=f"{dovecot.PASSWORD}\n")
        approve_send(vocion)
    smtp.stop()
    assert len(postbox.taken) == 1
