"""Signals, a closed terminal, a silent server and a suspended process, with real processes."""

import os
import signal
import sqlite3
import threading
import time
from contextlib import closing

import pytest

from tests.fake_model import MODEL, Reply
from tests.servers.boxes import box
from tests.servers.faults import Fault, HttpProxy, ScriptedServer, http_server, running
from tests.support import COMMAND, bodies, mail, start, take

__all__ = ["box"]

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs a pty and signals")
HELD_UP = "Waiting for another process"


def run(vocion, *words, **options):
    from tests.terminal import Terminal

    return Terminal([*COMMAND, "-w", vocion.root, *words], **options)


def approve(terminal):
    terminal.wait_for("Creates a DRAFT", "version")
    terminal.idle(0.5)
    terminal.type("a")
    terminal.wait_for("Approved the draft")


@pytest.mark.parametrize("ending", ["SIGTERM", "SIGHUP", "closed", "closed in silence"])
def test_a_stopped_console_delivers_and_keeps_typing(vocion, ending):
    take(vocion)
    take(vocion, mail(From="Al <al@example.com>", Message_ID="<b@example.com>"))
    with run(vocion) as terminal:
        approve(terminal)
        terminal.type("\x1b[Ae")  # The arrow sets the typing apart from the approval.
        terminal.type("Half a thought")
        terminal.wait_for("{+Half a thought")
        if ending.startswith("closed"):
            terminal.hang_up(with_signal=ending == "closed")
            assert terminal.process.wait(30) == 0
        else:
            terminal.process.send_signal(getattr(signal, ending))
            assert (terminal.wait_for_exit(), terminal.restored) == (0, True)
    assert len(bodies(vocion.root)) == 1
    [waiting] = vocion.json("reviews", "list")
    [call] = vocion.json("reviews", "show", waiting["id"])["calls"]
    assert call["input"]["body"].startswith("Half a thought")


@pytest.mark.parametrize(
    ("command", "ending"),
    [("work", "SIGTERM"), ("serve --port 0", "SIGTERM"), ("serve --port 0", "SIGHUP")],
)
def test_a_stopped_worker_finishes_the_delivery_under_way(vocion, box, command, ending):
    def stop_then_answer(method, *request):
        if method == "POST":
            worker.process.send_signal(getattr(signal, ending))
            time.sleep(0.3)  # A slow server.
        return gmail(method, *request)

    box.connect(vocion, "--no-source")
    box.proxy.faults.append(Fault(status=429))
    vocion("reviews", "approve", start(vocion), code=1)
    gmail = HttpProxy(box.upstream)
    with http_server(stop_then_answer) as url:
        box.proxy.upstream = url.removeprefix("http://")
        with run(vocion, *command.split()) as worker:
            assert worker.wait_for_exit() == 0, worker.text
    assert [call["outcome"] for call in vocion.json("reviews", "show", 1)["calls"]] == ["done"]
    assert len(box.read("DRAFT")) == 1


def test_quitting_does_not_wait_for_a_silent_imap_server(vocion):
    server = ScriptedServer(
        "* OK Ready",
        CAPABILITY="* CAPABILITY IMAP4rev1\r\nTAG OK Done",
        LOGIN="TAG OK Welcome",
        LIST='* LIST (\\Drafts) "/" Drafts\r\n* LIST (\\Sent) "/" Sent\r\nTAG OK Done',
        NOOP="TAG OK Done",
    )
    take(vocion)
    with running(server) as port:
        flags = ["--address", "help@example.com", "--no-source", "--host", f"127.0.0.1:{port}"]
        vocion("connect", "imap", *flags, "--security", "none", input="open-sesame\n")
        server.greeting = None
        with run(vocion) as terminal:
            approve(terminal)
            terminal.type("\x03")
            assert terminal.wait_for_exit(20) == 1  # The connection's own timeout is longer.
            assert server.silent.is_set()
            assert "Approved, but not delivered yet" in terminal.text


def test_a_suspended_import_is_pointed_out_until_it_ends(vocion, fake_model, tmp_path):
    asked = threading.Event()
    fake_model.script = lambda _: asked.set() or Reply("One moment", hold=threading.Event())
    (file := tmp_path / "message.eml").write_text(mail())
    with run(vocion, "--model", MODEL, "import", file) as importing:
        assert asked.wait(60)
        importing.process.send_signal(signal.SIGSTOP)
        with run(vocion, "--model", "builtin") as terminal:
            terminal.wait_for(HELD_UP, timeout=20)
            importing.process.kill()
            terminal.wait_for("Creates a DRAFT")
            while HELD_UP in terminal.text:
                assert terminal.read(20)


async def test_a_locked_store_is_pointed_out_until_it_is_free(office):
    await office.tickets("Ann")
    async with office.open() as ui:
        with closing(sqlite3.connect(office.root / ".vocion/store.db")) as suspended:
            suspended.execute("BEGIN IMMEDIATE")
            await ui.press("e", *"Mine. ")
            await ui.see(HELD_UP)
        await ui.press("escape")
        await ui.see("Edit kept", "{+Mine. +}")
        await ui.until(lambda: HELD_UP not in ui.text)


@pytest.mark.parametrize("ending", ["q", "SIGTERM"])
def test_quitting_says_that_a_locked_store_kept_an_approval_out(vocion, ending):
    take(vocion)
    with run(vocion) as terminal:
        terminal.wait_for("Creates a DRAFT", "version")
        terminal.idle(0.5)
        with closing(sqlite3.connect(vocion.root / ".vocion/store.db")) as suspended:
            suspended.execute("BEGIN IMMEDIATE")
            terminal.type("aa")
            terminal.wait_for(HELD_UP)
            if ending == "q":
                terminal.type("q")
            else:
                terminal.process.terminate()
            assert terminal.wait_for_exit(10) == 1
        assert "was not recorded" in " ".join(terminal.text.split())
    assert len(vocion.json("reviews", "list")) == 1
