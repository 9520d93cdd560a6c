"""`connect gmail`, `connect imap`, the first-run guide and `doctor`."""

import json
from urllib.parse import parse_qsl, urlsplit

import httpx
import pytest
import yaml

from engine.config import Config
from engine.errors import BadInput
from engine.mail.servers import Server
from engine.mail.transport import secure_url
from tests import support
from tests.servers import dovecot as imap
from tests.servers.boxes import DOVECOT, EMULATE, FAKE, HOUR, on
from tests.servers.emulate import ADDRESS
from tests.servers.faults import Fault
from tests.terminal import Terminal


@pytest.fixture
def sign_in(vocion, box, monkeypatch, tmp_path):
    """Runs `connect gmail` with a browser that consents. Returns the result and the request."""
    monkeypatch.delenv("VOCION_GMAIL_TOKEN")
    client = {"client_id": "id", "client_secret": "hush", "token_uri": f"{box.url}/oauth2/token"}
    client["auth_uri"] = f"{box.upstream}/o/oauth2/v2/auth"
    (file := tmp_path / "client.json").write_text(json.dumps({"installed": client}))

    def run(*flags, code=0, answer=None, granted=None):
        asked = {}

        def browse(page):
            asked.update(parse_qsl(urlsplit(page).query))
            back = asked["redirect_uri"]
            assert httpx.get(back, params={"state": "other", "code": "x"}).status_code == 400
            if box.fake:
                box.fake.consent = asked | (granted or {})
                httpx.get(back, params={"state": asked["state"]} | (answer or {"code": "c"}))
            else:
                form = asked | {"email": ADDRESS}
                httpx.post(f"{client['auth_uri']}/callback", data=form, follow_redirects=True)

        monkeypatch.setattr("webbrowser.open", browse)
        return vocion("connect", "gmail", "--client", file, *flags, code=code), asked

    return run


def findings(vocion, code=0):
    checks = vocion.json("doctor", code=code)["checks"]
    return {each["check"]: f"{each['status']}: {each['message']}" for each in checks}


@on(FAKE, EMULATE)
def test_signing_in_previews_and_keeps_secrets_out_of_the_workspace(
    vocion, box, sign_in, monkeypatch
):
    box.put("Parcel \x1b[2J", age=HOUR, place="Support", Message_ID="<a@example.com>")
    result, asked = sign_in("--label", "Support", "--days", 7)
    scopes = [scope.rpartition("/")[2] for scope in asked["scope"].split()]
    assert scopes == ["gmail.readonly", "gmail.compose"]
    assert "jo@example.com" in result.stdout and "\x1b" not in result.stdout
    source = yaml.safe_load((vocion.root / "sources/support-mail.yaml").read_text())
    assert (source["inbox"], source["config"]) == ("support", {"query": "label:Support", "days": 7})
    assert vocion.json("check")["problems"] == []

    monkeypatch.setenv("VOCION_GMAIL_URL", f"{box.url}/elsewhere")
    vocion("work", "--once")
    vocion("reviews", "approve", 1)
    assert [draft["From"] for draft in box.read("DRAFT")] == [f"Acme Support <{ADDRESS}>"]
    assert findings(vocion)["mailbox"] == f"ok: Gmail, signed in as {ADDRESS}"
    config = Config(vocion.root)
    secret = config.read("mailbox")["refreshToken"].encode()
    assert not any(secret in f.read_bytes() for f in vocion.root.rglob("*") if f.is_file())
    assert config.path("mailbox").stat().st_mode & 0o077 == 0


def test_approved_work_waits_out_a_revoked_sign_in(vocion, box, sign_in):
    box.fake.aliases.append("help@example.com")
    sign_in("--to", "help@example.com")
    review = support.start(vocion)
    box.fake.refresh_tokens.clear()
    assert "vocion connect gmail" in vocion("reviews", "approve", review, code=1).stderr
    assert "revoked" in findings(vocion, 1)["mailbox"]
    assert "Keeping sources/support-mail.yaml" in sign_in()[0].stdout
    vocion("work", "--once")
    assert [draft["From"] for draft in box.read("DRAFT")] == ["Acme Support <help@example.com>"]


def test_a_token_that_dies_early_is_renewed(vocion, box, sign_in):
    assert sign_in("--no-source", "--drafts-only")[1]["scope"].endswith("gmail.drafts.create")
    box.proxy.faults.append(Fault(status=401))
    vocion("reviews", "approve", support.start(vocion))
    assert len(box.read("DRAFT")) == 1


@pytest.mark.parametrize(
    ("browser", "cause"),
    [
        ({"answer": {"error": "access_denied"}}, "access_denied"),
        ({"granted": {"scope": "email"}}, "tick every box"),
        ({"granted": {"code_challenge": "other"}}, "invalid_grant"),
    ],
)
def test_a_failed_sign_in_stores_nothing(vocion, sign_in, browser, cause):
    assert cause in sign_in("--all", code=1, **browser)[0].stderr
    assert Config(vocion.root).read("mailbox") == {}


def test_forgetting_the_mailbox_brings_local_drafts_back(vocion, sign_in):
    sign_in("--no-source")
    vocion("connect", "gmail", "--forget")
    vocion("reviews", "approve", support.start(vocion))
    assert len(support.drafts(vocion.root)) == 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("gmail", "which mail is support"),
        ("gmail --all", "--client"),
        ("gmail --all --label x", "or else"),
        ("gmail --to nobody", "not an address"),
        ("gmail --all --client missing.json", "no file"),
        (f"gmail --all --client {__file__}", "desktop OAuth client"),
        ("imap --all", "--address"),
        ("imap --all --address jo@example.com", "--host"),
        ("imap --all --address jo@example.com --host imap://127.0.0.1", "no server's name"),
        ("imap --all --address jo@example.com --host 127.0.0.1", "password"),
        (f"imap --all --address jo@example.com --host 127.0.0.1 --ca-file {__file__}", "PEM"),
    ],
)
def test_a_script_is_told_what_is_missing(vocion, words, cause):
    assert cause in vocion("connect", *words.split(), code=2).stderr


def test_a_credential_needs_tls_beyond_this_machine():
    with pytest.raises(BadInput, match="in the clear"):
        Server.of("imap", "mail.invalid", None, "none")
    for url in ("http://mail.invalid", "http://127.0.0.1@mail.invalid", "https://", "https://a:b"):
        with pytest.raises(BadInput, match="https"):
            secure_url(url)


def test_an_unknown_label_names_the_real_ones(vocion, box):
    assert "There are: Support" in box.connect(vocion, "--label", "Suport", code=2).stderr


@on(DOVECOT)
@pytest.mark.parametrize("security", ["tls", "starttls"])
def test_imap_verifies_tls_and_finds_drafts_by_flag(vocion, box, security):
    port = box.server.tls_port if security == "tls" else box.server.port
    flags = ["--all", "--port", port, "--security", security]
    assert "not trusted" in box.connect(vocion, *flags, code=1).stderr
    flags += ["--ca-file", box.server.ca]
    assert "certificate" in box.connect(vocion, *flags, "--host", "localhost", code=1).stderr
    assert "refused the login" in box.connect(vocion, *flags, password="no", code=1).stderr
    assert Config(vocion.root).read("mailbox") == {}
    assert imap.DRAFTS in box.connect(vocion, *flags).stdout
    assert "Keeping" in vocion("connect", "imap", input=f"\ufeff{imap.PASSWORD}\r\n").stdout
    vocion("reviews", "approve", support.start(vocion))
    assert [set(each[b"FLAGS"]) >= {b"\\Draft"} for each in box.fetch("DRAFT", "FLAGS")] == [True]


def test_the_first_run_leads_from_nothing_to_a_draft(box, tmp_path):
    box.put("Parcel", age=HOUR, place="Support")
    Config().write("settings", {"theme": "nord"})
    with Terminal(support.COMMAND, (120, 60), cwd=tmp_path) as terminal:
        for question, answer in [
            ("Folder", "my shop"),
            ("Business name", "Café Zoë"),
            ("Folder or address", ""),
            ("Built-in rules", ""),
            ("None for now", "1"),
            ("Unset it first", "2"),
            ("Support mail:", "Suport"),
            ("There are: Support", "support"),
            ("1 unanswered thread", ""),
            ("archive it?", ""),
            ("Read them now?", ""),
            ("Allow sending from here?", "y"),
            ("Press any key", ""),
        ]:
            terminal.wait_for(question)
            terminal.idle(0.2 if question == "Press any key" else 0)
            terminal.type(f"{answer}\n")
        terminal.wait_for("Café Zoë", "Queue", "DRAFT", "Y send")
    assert Config().read("settings") == {"theme": "nord", "workspace": str(tmp_path / "my shop")}


@on(DOVECOT)
def test_imap_asks_for_what_it_needs_and_a_wrong_preview_can_be_refused(vocion, box, monkeypatch):
    box.put("Private", age=HOUR)
    box.put("Parcel", age=HOUR, place="Support")
    monkeypatch.setenv("SSL_CERT_FILE", str(box.server.ca))
    with Terminal([*support.COMMAND, "connect", "imap"], (120, 60), cwd=vocion.root) as terminal:
        for question, answer in [
            ("Your email address", box.user),
            ("IMAP server", f"127.0.0.1:{box.server.tls_port}"),
            ("not shown", imap.PASSWORD),
            ("Support mail:", "all"),
            ("Private", "n\nSupport"),
            ("Parcel", "y"),
            ("archive it?", "y"),
            ("Read them now?", "n"),
        ]:
            terminal.wait_for(question)
            terminal.idle(0.2)
            terminal.type(f"{answer}\n")
        terminal.wait_for(
            "Wrote sources/support-mail.yaml", "will be marked as read", "import --mailbox"
        )
        assert imap.PASSWORD not in terminal.text
    vocion("work", "--once")
    assert [ticket["subject"] for ticket in vocion.json("tickets", "list")] == ["Parcel"]


def test_doctor_passes_a_new_workspace_but_for_its_samples_and_the_search_model(vocion):
    statuses = {check: said.split(":")[0] for check, said in findings(vocion).items()}
    fine = dict.fromkeys(("workspace", "store", "model", "mailbox", "log"), "ok")
    assert statuses == fine | {"knowledge": "warning", "search": "warning"}
    assert "drafts go to" in vocion("doctor").stdout


def test_doctor_names_the_cure_for_each_failure(vocion, monkeypatch):
    support.add_workflow(vocion, support.APPROVE, support.send(draft=False))
    vocion.write("policy.yaml", (vocion.root / "policy.yaml").read_text() + "# Changed\n")
    monkeypatch.setenv("VOCION_MODEL", "openai/gpt-4o")
    found = findings(vocion, 1)
    assert "vocion connect model" in found["model"] and "vocion apply" in found["gate"]
    assert "draft: false" in found["mailbox"]

    vocion.write("sources/mail.yaml", "slug: mail\nname: Mail\nkind: imap\ninbox: support\n")
    assert "vocion connect imap" in findings(vocion, 1)["mailbox"]
    vocion.write("sources/mail.yaml", "slug: [")
    assert "sources/mail.yaml:1" in findings(vocion, 1)["workspace"]
    vocion.write(".vocion/store.db", b"not a database" * 100)
    assert "backup" in findings(vocion, 1)["store"]
