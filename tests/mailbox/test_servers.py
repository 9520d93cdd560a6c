"""IMAP and SMTP servers that refuse a login, or fall silent."""

import signal
import subprocess
import time
from contextlib import ExitStack

import pytest

from tests import support
from tests.servers.faults import IMAP, ScriptedServer, running

PASSWORD = "open-sesame"
SMTP = {
    "greeting": "220 Ready",
    "EHLO": "250-Hello\r\n250 AUTH PLAIN LOGIN",
    "AUTH": "235 Welcome",
    "MAIL": "250 OK",
    "RCPT": "250 OK",
    "DATA": "354 Go on",
    "QUIT": "221 Bye",
}


@pytest.fixture
def connect(vocion):
    """Connects to two new servers, whose scripts differ from the usual ones as given."""

    def run(imap=None, smtp=None, code=0):
        servers = ScriptedServer(**IMAP | (imap or {})), ScriptedServer(**SMTP | (smtp or {}))
        imap_port, smtp_port = (stack.enter_context(running(server)) for server in servers)
        flags = ["--address", "help@example.com", "--no-source"]
        flags += ["--host", f"127.0.0.1:{imap_port}", "--security", "none"]
        flags += ["--smtp-host", f"127.0.0.1:{smtp_port}", "--smtp-security", "none"]
        return vocion("connect", "imap", *flags, input=f"{PASSWORD}\n", code=code).output, *servers

    with ExitStack() as stack:
        yield run


def advice_in(said):
    return [advice for advice in ("need an app password", "This is temporary") if advice in said]


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("[AUTHENTICATIONFAILED] Ungültige Anmeldung", ["need an app password"]),
        ("[ALERT] Application-specific password required", ["need an app password"]),
        ("[ALERT] Too many simultaneous connections. (Failure)", ["This is temporary"]),
        ("[UNAVAILABLE] Authentication failed at the backend", ["This is temporary"]),
        ("[ALERT] Your account is not enabled for IMAP use", []),
    ],
)
def test_a_refused_imap_login_shows_the_servers_words(connect, words, advice):
    said, *_ = connect(imap={"LOGIN": f"TAG NO {words}"}, code=1)
    assert f": {words}." in said
    assert advice_in(said) == advice


@pytest.mark.parametrize(
    ("stage", "words", "advice"),
    [
        ("AUTH", "535 5.7.8 Not accepted", ["need an app password"]),
        ("AUTH", "535 5.7.139 SMTP sign-in is disabled for this mailbox", []),
        ("AUTH", "454 4.7.0 Cannot check the password now", ["This is temporary"]),
        ("AUTH", "421 4.7.0 Too many connections", ["This is temporary"]),
        ("greeting", "421 4.7.0 Too many connections", ["This is temporary"]),
    ],
)
def test_a_refused_smtp_login_shows_the_servers_words(connect, stage, words, advice):
    said, *_ = connect(smtp={stage: words})
    assert f": {words}" in said
    assert advice_in(said) == advice


@pytest.mark.parametrize("stage", ["greeting", "LOGIN"])
def test_an_imap_server_that_hangs_up_is_quoted_too(connect, stage):
    said, *_ = connect(imap={stage: "* BYE Too many connections"}, code=1)
    assert "Too many connections" in said and "b'" not in said
    assert "app password" not in said and "Check the network" not in said


def test_a_refusal_can_neither_steer_the_terminal_nor_show_the_password(connect):
    said, *_ = connect(imap={"LOGIN": f'TAG NO \x1b[2JCannot parse "{PASSWORD}"'}, code=1)
    assert '<U+001B>[2JCannot parse "***"' in said


def interrupt(vocion, server, *words):
    """Press ctrl+c once the server has fallen silent. Its own timeout would take twice as long."""
    line = [*support.COMMAND, "-w", vocion.root, *map(str, words)]
    with subprocess.Popen(line) as command:
        try:
            assert server.silent.wait(60)
            time.sleep(0.2)  # Python misses a signal that comes just as its loop goes to sleep.
            command.send_signal(signal.SIGINT)
            assert command.wait(15) != 0
        finally:
            command.kill()


@pytest.mark.parametrize("stage", ["greeting", "LOGIN", "the message"])
def test_a_silent_imap_server_does_not_hold_up_the_exit(vocion, connect, stage):
    _, imap, _ = connect()
    imap.answers.pop(stage, None)
    if stage == "greeting":
        imap.greeting = None
    interrupt(vocion, imap, "reviews", "approve", support.start(vocion))

    # The mailbox is read before any write, so only the last stage leaves an outcome in doubt.
    imap.greeting = "* BYE Closed for today"
    assert "Closed for today" in vocion("work", "--once", code=1).output
    assert "call.done" not in (events := [row["event"] for row in support.audit(vocion)])
    assert ("call.started" in events) == (stage == "the message")


@pytest.mark.parametrize("stage", ["greeting", "AUTH", "the message"])
def test_a_silent_smtp_server_does_not_hold_up_the_exit(vocion, connect, stage, monkeypatch):
    monkeypatch.setattr("engine.mail.recovery.SETTLE_SECONDS", 0)
    *_, smtp = connect()
    smtp.answers.pop(stage, None)
    if stage == "greeting":
        smtp.greeting = None
    support.add_workflow(vocion, support.APPROVE, support.send(draft=False))
    interrupt(vocion, smtp, "reviews", "approve", support.start(vocion, "flow", body="Hello"))
    assert "outcome unknown" in vocion("work", "--once", code=1).output
