"""Files through real mailboxes, and the sizes that their servers take."""

import json
import os
import random
import time

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Sink

from engine.config import Config
from tests import support
from tests.attachments.files import INVOICE, files_of, part, with_parts
from tests.servers.boxes import EMULATE, FAKE, HOUR, everywhere, on
from tests.servers.faults import IMAP, Fault, ScriptedServer, running
from tests.servers.process import free_port

LARGE = random.Random(1).randbytes(4_200_000)


def approve_with(vocion, review, content, code=0):
    edit = {"attachments": [str(vocion.write("../file.bin", content))]}
    return vocion("reviews", "approve", review, "--edit", json.dumps(edit), code=code)


@everywhere
def test_a_file_comes_in_and_one_goes_out(vocion, box, tmp_path):
    raw = with_parts(part("invoice.pdf", INVOICE), To="support@example.com")
    box.connect(vocion)
    box.store(raw.replace("\n", "\r\n").encode(), "a", (), time.time(), "INBOX")
    vocion("work", "--once")
    [review] = vocion.json("reviews", "list")
    vocion("tickets", "attachments", review["ticketId"], "--save", tmp_path / "new")
    assert (tmp_path / "new/invoice.pdf").read_bytes() == INVOICE
    approve_with(vocion, review["id"], LARGE[:9999])
    assert [files_of(each) for each in box.read("DRAFT")] == [{"file.bin": LARGE[:9999]}]


def test_a_large_reply_is_uploaded_once_into_its_thread(vocion, box):
    box.put("a", age=HOUR)
    box.connect(vocion)
    vocion("work", "--once")
    box.proxy.faults.append(Fault(stored=True))
    approve_with(vocion, 1, LARGE)
    [draft] = box.read("DRAFT")
    assert (draft.thread, files_of(draft)) == (box.threads["a"], {"file.bin": LARGE})
    assert "POST /upload/gmail/v1/users/me/drafts?uploadType=multipart" in box.proxy.requests


@on(FAKE, EMULATE)
def test_a_large_mail_outside_any_thread_is_uploaded_too(vocion, box):
    box.connect(vocion)
    support.add_workflow(vocion, support.APPROVE, support.send(draft=False))
    approve_with(vocion, support.start(vocion, "flow", body="Here it is."), LARGE)
    assert [files_of(each) for each in box.read("SENT")] == [{"file.bin": LARGE}]


@pytest.mark.parametrize(("imap_limit", "smtp_limit"), [(10**6, 10**7), (10**7, 10**6)])
def test_the_lower_limit_that_a_server_states_counts(vocion, imap_limit, smtp_limit):
    review = support.start(vocion)
    os.truncate(file := vocion.write("../earlier.bin", b""), 800_000)
    vocion("reviews", "attach", review, file)
    smtp = Controller(Sink(), "127.0.0.1", free_port(), data_size_limit=smtp_limit)
    capability = f"* CAPABILITY IMAP4rev1 AUTH=PLAIN APPENDLIMIT={imap_limit}\r\nTAG OK Done"
    answers = {"AUTHENTICATE": "TAG OK Welcome", "CAPABILITY": capability}
    smtp.start()
    try:
        with running(ScriptedServer(**IMAP | answers)) as port:
            place = {"host": "127.0.0.1", "security": "none"}
            account = {"kind": "imap", "address": "a@example.com", "user": "a", "password": "p"}
            servers = {"imap": place | {"port": port}, "smtp": place | {"port": smtp.port}}
            Config(vocion.root).write("mailbox", account | servers)
            assert (
                "mailbox takes 1.0 MB" in vocion("reviews", "attach", review, file, code=2).stderr
            )
    finally:
        smtp.stop()
    shown = vocion.json("reviews", "show", review)
    refused = vocion("reviews", "approve", review, "--hash", shown["hash"], code=1)
    assert "mailbox takes 1.0 MB" in refused.stderr
