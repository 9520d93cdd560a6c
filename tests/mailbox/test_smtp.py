"""Live sends over SMTP, against aiosmtpd."""

import pytest

from engine.config import Config
from tests import support
from tests.servers.boxes import DOVECOT, on, parsed
from tests.servers.dovecot import PASSWORD
from tests.servers.emulate import ADDRESS
from tests.servers.faults import IMAP, ScriptedServer, running
from tests.servers.smtp import QUIET

pytestmark = QUIET
BODY = "Voilà.\n.\nFrom now on"


@pytest.fixture
def send(vocion, monkeypatch):
    """Approves a live send through these SMTP settings. The IMAP server takes no copy of it."""
    monkeypatch.setattr("engine.mail.recovery.SETTLE_SECONDS", 0)

    def approve(server, code=0, password=PASSWORD, **mail):
        account = {"kind": "imap", "address": ADDRESS, "user": ADDRESS, "password": password}
        imap = {"host": "127.0.0.1", "port": port, "security": "none"}
        Config(vocion.root).write("mailbox", account | {"smtp": server, "imap": imap})
        return approve_send(vocion, code, **mail)

    answers = {"AUTHENTICATE": "TAG OK Welcome", "APPEND": "TAG NO Over quota"}
    with running(ScriptedServer(**IMAP | answers)) as port:
        yield approve


def approve_send(vocion, code=0, **mail):
    support.add_workflow(vocion, support.APPROVE, support.send(draft=False, **mail))
    return vocion("reviews", "approve", support.start(vocion, "flow", body=BODY), code=code).output


@pytest.mark.parametrize("security", ["tls", "starttls"])
def test_a_send_reaches_exactly_the_shown_recipients(smtp, send, security):
    postbox, server = smtp(security)
    assert "Sent" in send(server, cc="Sam <sam@example.com>, jo@example.com")
    [envelope] = postbox.taken
    assert envelope.mail_from == ADDRESS
    assert envelope.rcpt_tos == ["jo@example.com", "sam@example.com"]
    assert parsed(envelope.content).get_body(["plain"]).get_content() == BODY.replace("\n", "\r\n")


def test_an_address_beyond_ascii_travels_as_smtputf8(smtp, send):
    postbox, server = smtp()
    send(server, to="josé@example.com")
    assert [(e.rcpt_tos, e.smtp_utf8) for e in postbox.taken] == [(["josé@example.com"], True)]


def test_one_refused_recipient_stops_the_whole_send(smtp, send):
    postbox, server = smtp()
    assert "gone@example.com, so nothing was sent" in send(server, 1, cc="gone@example.com")
    assert postbox.taken == []


@pytest.mark.parametrize(
    ("real", "settings", "cause"),
    [
        ("tls", {"ca": ""}, "not trusted"),
        ("starttls", {"ca": ""}, "not trusted"),
        ("none", {"security": "starttls"}, "STARTTLS"),
    ],
)
def test_no_password_travels_without_verified_tls(smtp, send, real, settings, cause):
    postbox, server = smtp(real)
    assert cause in send(server | settings, 1)
    assert postbox.passwords == []


def test_a_wrong_password_leaves_the_work_waiting(smtp, send):
    said = send(smtp()[1], 1, password="wrong")
    assert "waits" in said and "vocion connect imap" in said


def test_a_send_that_is_put_off_goes_later(vocion, smtp, send):
    postbox, server = smtp()
    postbox.answers.append("451 Try again")
    assert "waits" in send(server, 1)
    vocion("work", "--once")
    assert len(postbox.taken) == 1


def test_a_drop_after_data_is_never_repeated(vocion, smtp, send):
    postbox, server = smtp()
    postbox.answers.append("drop")
    assert "outcome unknown" in send(server, 1)
    vocion("work", "--once")
    assert len(postbox.taken) == 1


@on(DOVECOT)
def test_with_imap_a_send_is_filed_in_sent_and_a_lost_one_asks_a_person(vocion, box, smtp):
    postbox, server = smtp("none")
    where = ["--smtp-host", f"127.0.0.1:{server['port']}", "--smtp-security", "none"]
    box.connect(vocion, "--no-source", *where)
    approve_send(vocion)
    assert [sent.get_body(["plain"]).get_content() for sent in box.read("SENT")] == [
        BODY.replace("\n", "\r\n")
    ]
    postbox.answers.append("drop")
    assert "never repeated" in approve_send(vocion, 1)
    vocion("work", "--once")
    assert len(postbox.taken) == 2
