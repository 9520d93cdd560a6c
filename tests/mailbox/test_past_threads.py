from tests.servers.boxes import HOUR, everywhere

DAY = 24 * HOUR


def tickets(vocion):
    return {each["subject"]: each["state"] for each in vocion.json("tickets", "list")}


def answered(box, name, days, place="Support", **headers):
    box.put(name, age=days * DAY, place=place, **headers)
    box.put(f"{name}-reply", after=[name], age=days * DAY - HOUR, place="SENT")


@everywhere
def test_connecting_reads_only_answered_support_threads(vocion, box):
    box.put("offer", age=70 * DAY, place="SENT", body="SECRET offer")
    box.put("taken", after=["offer"], age=69 * DAY, place="Support", body="SECRET price")
    box.put("deal", after=["offer", "taken"], age=68 * DAY, place="SENT", body="SECRET deal")
    answered(box, "dinner", 60, place="INBOX", body="SECRET plans")
    answered(box, "news", 55, body="SECRET news", List_Unsubscribe="<mailto:off@example.com>")
    answered(box, "old", 50)
    forward = {"To": "lawyer@example.net", "Subject": "Fwd: old", "body": "SECRET advice"}
    box.put("forward", after=["old"], age=49 * DAY, place="SENT", **forward)
    box.put("forgotten", age=40 * DAY, place="Support", body="SECRET, and never answered")
    answered(box, "again", 30)
    box.put("more", after=["again", "again-reply"], age=HOUR, place="Support")
    box.put("fresh", age=HOUR / 2, place="Support")

    assert "Read 2 past replies" in box.connect(vocion, "--label", "Support", history=True).stdout
    assert tickets(vocion) == {"old": "done", "again": "done"}
    vocion("work", "--once")
    assert tickets(vocion) == {"old": "done", "Re: again": "in_review", "fresh": "in_review"}
    stored = b"".join(each.read_bytes() for each in (vocion.root / ".vocion").glob("store.db*"))
    assert b"SECRET" not in stored


@everywhere
def test_history_can_be_declined_and_read_later(vocion, box):
    answered(box, "older", 50)
    answered(box, "newer", 40)
    box.connect(vocion, "--label", "Support", "--no-history")
    vocion("work", "--once")
    assert tickets(vocion) == {}
    vocion("import", "--mailbox", "--threads", 1)
    assert tickets(vocion) == {"newer": "done"}
    assert "Read 1 past reply" in vocion("import", "--mailbox").stdout
    assert "No new past replies" in vocion("import", "--mailbox").stdout


def test_without_a_mailbox_the_cure_is_named(vocion):
    assert "vocion connect" in vocion("import", "--mailbox", code=2).stderr
