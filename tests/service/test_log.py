"""The log says what happened, and never what anyone wrote."""

import asyncio
import logging
import subprocess
import sys
from contextlib import suppress

import pytest

from engine import log
from engine.errors import Unavailable
from engine.events import Notice, SettingsChanged
from engine.service import worker
from engine.service.lifecycle import reload
from tests.support import mail

PRIVATE = ("quokka", "hunter2", "jo@example.com")
CRASH = """
import logging
from engine.tickets import intake
from vocion_tui.cli import main

def crash(db, source, agent, message, sent):
    password = "hunter2"
    logging.getLogger("vocion").error(password)
    try:
        {}[message.sender]
    except KeyError as cause:
        error = RuntimeError(f"{message.body} {password}")
        error.add_note(password)
        raise error from cause

logging.basicConfig(handlers=[logging.NullHandler()])
intake._take = crash
main()
"""


def written(root):
    return "".join(file.read_text("utf-8") for file in root.glob(".vocion/vocion.log*"))


def test_a_crash_leaves_its_frames_and_no_mail_or_password(vocion, root):
    file = vocion.write("../jo.eml", mail("My quokka is late."))
    words = [sys.executable, "-c", CRASH, "-w", root, "import", file]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    assert done.returncode == 1 and str(log.path(root)) in done.stderr
    for expected in ("started via=cli", "crashed", "RuntimeError", "KeyError", "in crash"):
        assert expected in written(root)
    assert [word for word in PRIVATE if word in written(root) + done.stderr] == []
    assert str(log.path(root)) in vocion("doctor").stdout


def test_without_a_workspace_the_frames_are_shown_instead(tmp_path):
    for root in (None, tmp_path):
        said = log.crashed(root, ExceptionGroup("quokka", [ValueError("hunter2")]))
        assert "ValueError" in said and not any(word in said for word in PRIVATE)
    assert list(tmp_path.iterdir()) == []


async def test_reloads_syncs_and_failed_jobs_are_recorded(engine, monkeypatch, caplog):
    tries, heard = asyncio.Queue(), []

    async def fail(_):
        tries.put_nowait(None)
        raise Unavailable("jo@example.com wrote of a quokka", retry_after=3600)

    await reload(engine)
    await engine.syncs.sync(["knowledge"])
    logging.getLogger().error("hunter2")
    monkeypatch.setattr(worker.triggers, "fire_due", fail)
    with engine.events.listening(heard.append), suppress(asyncio.CancelledError):
        working = asyncio.create_task(worker.work_forever(engine))
        await tries.get()
        engine.events.emit(SettingsChanged())  # The job is tried again at once.
        await tries.get()
        working.cancel()
        await working
    text = written(engine.root)
    assert "reloaded workspace=" in text and "synced source=knowledge" in text
    assert text.count("failed job=schedule") == sum(isinstance(each, Notice) for each in heard) == 1
    assert not any(word in text for word in PRIVATE) and "failed" not in caplog.text


def test_processes_share_the_log_while_it_rotates(root):
    script = (
        "import pathlib, sys; from engine import log; log.MAX_BYTES, log.OLDER_FILES = 2000, 50;"
        "log.started(pathlib.Path(sys.argv[1]), 'jo@example.com', '');"
        "[log.synced('inbox', 0.5, records=n) for n in range(200)]"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script, root]) for _ in range(3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert written(root).count("synced source=inbox seconds=0.500") == 600
    assert "@" not in written(root) and (root / ".vocion/vocion.log.2").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="links")
def test_a_link_in_place_of_the_log_is_not_followed(vocion, root):
    log.path(root).unlink(missing_ok=True)
    log.path(root).symlink_to(outside := vocion.write("../outside.txt", ""))
    vocion("work", "--once")
    assert outside.read_bytes() == b""
