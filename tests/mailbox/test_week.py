"""A made-up shop's week on Dovecot, worked from the console alone."""

import time
from contextlib import asynccontextmanager
from datetime import datetime, timedelta
from email.utils import formatdate

import pytest
import time_machine

from tests.attachments.files import INVOICE, files_of, part, picture, with_parts
from tests.console.conftest import no_undo_time, office
from tests.console.driver import UNHURRIED
from tests.mailbox.sender import Sender
from tests.servers.boxes import ADDRESS, DOVECOT, on, parsed
from tests.servers.smtp import QUIET
from tests.support import text_of

__all__ = ["no_undo_time", "office"]
pytestmark = QUIET

ANN, BOB, CAROL = "ann@example.net", "bob@example.net", "carol@example.net"
GUS = "gus@example.net"
DEE, ELI, FAY = "dee@example.net", "eli@example.net", "fay@example.net"
DEPOT = "depot@carrier.example"
PHOTO = picture()
PROMISE = "We will refund you by Friday."


@pytest.fixture
def day(office):
    """Opens the console on a day of a past week, as Dovecot takes no future date. Monday is 0."""
    now = datetime.now().astimezone().replace(hour=9, minute=30)
    monday = now - timedelta(days=21 + now.weekday())

    @asynccontextmanager
    async def at_work(number, size=(120, 36)):
        clock.move_to((monday + timedelta(days=number, minutes=10 * number)).timestamp())
        async with office.open(size=size) as ui:
            yield ui
        # Dovecot dates the copies in Sent by its own clock, so they must be read on their day.
        await office.cli("sync")

    with time_machine.travel(monday.timestamp()) as clock:
        yield at_work


def arrives(box, name, sender, subject, body, files=None, **headers):
    headers |= {"From": sender, "To": ADDRESS, "Subject": subject, "Date": formatdate()}
    parts = (part(*each) for each in (files or {}).items())
    raw = with_parts(*parts, body=body, Message_ID=f"<{name}@example.com>", **headers)
    box.store(raw.replace("\n", "\r\n").encode(), name, (), time.time(), "INBOX")


def answers(box, name, sender, body, **headers):
    """They reply to the last mail that they were sent."""
    ours = [each for each in box.read("SENT") if each["To"] == sender][-1]
    thread = f"{ours['References'] or ''} {ours['Message-ID']}".strip()
    headers |= {"In_Reply_To": ours["Message-ID"], "References": thread}
    arrives(box, name, sender, f"Re: {ours['Subject'].removeprefix('Re: ')}", body, **headers)


def marks(box, folder):
    """Each mail of a folder by its name, with whether it is read and whether it is answered."""
    found = zip(box.read(folder), box.fetch(folder, "FLAGS"), strict=True)
    return {
        mail["Message-ID"].strip("<").partition("@")[0]: [
            flag for flag in ("Seen", "Answered") if f"\\{flag}".encode() in data[b"FLAGS"]
        ]
        for mail, data in found
    }


def holds(box, folder):
    """How many mails it has. Nothing is fetched, because the console may be moving them."""
    return box.client.folder_status(box.FOLDERS.get(folder, folder), ["MESSAGES"])[b"MESSAGES"]


async def select(ui, sender):
    """Go down the view until that sender's ticket is open."""
    await ui.press("g")
    for _ in range(10):
        if sender in ui.pane("ticket"):
            return
        await ui.press("j")
    raise AssertionError(ui.text)


async def send(ui):
    """Press `Y` and then `y`, each again for as long as it only scrolls on."""
    await ui.type("Y", UNHURRIED)
    while "more to read" in ui.text:
        await ui.type("Y", UNHURRIED)
    await ui.see(" now? ━")
    while " now? ━" in ui.text:
        await ui.type("y", UNHURRIED)
    await ui.see("Sending")


async def write(ui, text):
    """Replace the reply's text."""
    await ui.press("e", "f7", *text, "escape")
    await ui.see("Edit kept")


@on(DOVECOT)
async def test_a_week_leaves_the_mailbox_as_a_careful_person_would(
    office, vocion, box, smtp, day, no_undo_time
):
    desk = Sender(vocion, box, smtp)
    await office.do(box.connect, "--all", "--tidy", *desk._flags)
    invoice = office.write("../invoice.pdf", INVOICE)

    # On Monday four customers write. Bob's reply is left as a draft, and the others are sent.
    async with day(0) as ui:
        arrives(box, "ann", ANN, "Broken mug", "My mug came broken.", {"mug.png": PHOTO})
        arrives(box, "bob", BOB, "Invoice", "Can I have a copy of my invoice?", Cc=CAROL)
        arrives(box, "dee", DEE, "Late parcel", "Where is my order? It has not arrived.")
        arrives(box, "eli", ELI, "Charged twice", "Why was I charged twice?", {"bill.pdf": INVOICE})
        await ui.see("Waiting 4")
        await ui.until(lambda: "drafting" not in ui.pane("queue"))

        await select(ui, ANN)
        await ui.press("I")
        await ui.see("mug.png", "▀" * 20)
        await ui.press("escape", "#", *"Her second breakage", "enter")
        await ui.press(">", *DEPOT, "tab", "tab", "tab", *"Was it dropped?", "escape")
        await ui.see("Attached mug.png", pane="reply")
        await send(ui)

        await select(ui, ANN)
        await ui.see(f"forwarded to {DEPOT}", pane="ticket")

        await select(ui, BOB)
        await write(ui, "Here is your invoice.")
        await ui.press("&", *str(invoice), "enter")
        await ui.see("Attached invoice.pdf", f"Cc {CAROL}", pane="reply")
        await ui.approve()

        await select(ui, DEE)
        await ui.press("H", *"thursday", "enter")
        await ui.see("unless they reply")
        await send(ui)

        await select(ui, ELI)
        await ui.see("$48.20", pane="ticket")
        await write(ui, PROMISE)
        await send(ui)
        await ui.until(lambda: (holds(box, "INBOX"), holds(box, "DRAFT")) == (2, 1))
        await ui.press("[", "[")
        await ui.see("eli@example.net sent", "bob@e… drafted, not sent", pane="queue")

    # On Tuesday the depot answers, so Ann can be told. Dee's mail program answers for her.
    async with day(1) as ui:
        answers(box, "depot", DEPOT, "Yes, we dropped it.")
        answers(box, "away", DEE, "I am away.", Auto_Submitted="auto-replied")
        await ui.see("Yes, we dropped it.", "Her second breakage", pane="ticket")
        await write(ui, "A new mug is on its way.")
        await send(ui)
        await ui.press("]")
        await select(ui, DEPOT)
        await ui.press("r", "enter")
        await ui.until(lambda: holds(box, "Archive") == 3)

    # On Wednesday Bob's forgotten draft has come back, and Ann says thanks.
    async with day(2, size=(80, 24)) as ui:
        answers(box, "thanks", ANN, "Thanks, that is great!")
        await ui.see("Attention 1", "Skipped 3")
        await ui.press("]")
        await ui.see("lain in the mailbox", pane="reply")
        await send(ui)
        await ui.until(lambda: holds(box, "Archive") == 4)

    # By Thursday Dee has said nothing herself, so she is nudged.
    async with day(3) as ui:
        await ui.see("Nudge: Late parcel", "I am following up")
        await send(ui)
        await ui.until(lambda: holds(box, "SENT") == 6)

        # Gus writes again while his reply is still a draft, so another is sent in its place.
        arrives(box, "gus", GUS, "My order", "Where is my order? It has not arrived.")
        await ui.see(f"DRAFT to {GUS}")
        await ui.approve()
        await ui.until(lambda: holds(box, "DRAFT"))
        again = {"In_Reply_To": "<gus@example.com>"}
        arrives(box, "gus2", GUS, "Re: My order", "It came. Can I return it?", **again)
        await ui.see("An earlier draft lies unsent", pane="reply")
        await write(ui, "Yes, you can.")
        await send(ui)
        await ui.until(lambda: holds(box, "Archive") == 6)

    # On Friday the refund is due, and so is that draft. Fay's question is left for next week.
    async with day(4) as ui:
        await ui.press("]")
        await ui.see("Promised, and due", PROMISE, pane="reply")
        await ui.press("m", "enter")
        await ui.see("old draft", "never sent", "tracking page")
        await ui.press("m", "down", "enter")
        await ui.see("The draft is deleted", "Nothing is due")
        arrives(box, "fay", FAY, "Wholesale", "Do you sell to shops?")
        await ui.press("[")
        await ui.see(f"DRAFT to {FAY}")
        await ui.press("p", *"monday", "enter")
        await ui.see("Waiting   Attention   Snoozed 1")

        # What needed no reply is still in the inbox, and is put away last.
        assert box.names() == ["away", "depot", "fay", "thanks"]
        await ui.press("[")
        await ui.see("still in the inbox", pane="reply")
        await ui.press("m", "down", "enter")
        await ui.see("Archiving the mail of 3 tickets")
        await ui.until(lambda: holds(box, "INBOX") == 1)

    assert marks(box, "INBOX") == {"fay": []}
    assert marks(box, "Archive") == {
        name: ["Seen", "Answered"] for name in ("ann", "bob", "dee", "eli", "gus", "gus2")
    } | {name: ["Seen"] for name in ("away", "depot", "thanks")}
    assert box.read("DRAFT") == []

    sent = box.read("SENT")
    to_dee = next(each["Message-ID"] for each in sent if each["To"] == DEE)
    assert [(m["To"], m["Cc"], m["Subject"], m["In-Reply-To"], files_of(m)) for m in sent] == [
        (DEPOT, None, "Fwd: Broken mug", None, {"mug.png": PHOTO}),
        (DEE, None, "Re: Late parcel", "<dee@example.com>", {}),
        (ELI, None, "Re: Charged twice", "<eli@example.com>", {}),
        (ANN, None, "Re: Broken mug", "<ann@example.com>", {}),
        (BOB, CAROL, "Re: Invoice", "<bob@example.com>", {"invoice.pdf": INVOICE}),
        (DEE, None, "Re: Late parcel", to_dee, {}),
        (GUS, None, "Re: My order", "<gus2@example.com>", {}),
    ]
    left = [(parsed(each.content)["Message-ID"], each.rcpt_tos) for each in desk.postbox.taken]
    assert left == [(m["Message-ID"], [m[key] for key in ("To", "Cc") if m[key]]) for m in sent]
    assert text_of(sent[3]) == "A new mug is on its way."
    assert not any("breakage" in each.as_string() for each in sent)

    assert [each["title"] for each in await office.json("reviews", "list")] == ["Wholesale"]
    assert await office.json("reminders") == []
    assert sorted((t["from"], t["state"]) for t in await office.json("tickets", "list")) == [
        (ANN, "skipped"),
        (BOB, "done"),
        (DEE, "done"),
        (DEE, "skipped"),
        (DEPOT, "skipped"),
        (ELI, "done"),
        (FAY, "in_review"),
        (GUS, "done"),
    ]
