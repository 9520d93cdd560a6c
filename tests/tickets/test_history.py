import json
import sqlite3
import time
from contextlib import closing
from email.utils import formatdate

import pytest

from engine.store import exchanges, items, tickets
from engine.tickets import intake
from tests.support import mail, take

US = "help@example.org"
OURS = ("--ours", US)
QUESTION, REPLY = "Do you ship to Norway?", "Yes, parcels to Norway take six days."
QUOTES = {
    "marked": f"\n\nOn 2 Nov 2026 10:00, Jo <jo@example.com> wrote:\n> {QUESTION}\n>\n> > Older.",
    "outlook": f"\n\n________________________________\nFrom: Jo <jo@example.com>\nSent: Monday\n"
    f"To: {US}\nSubject: Late parcel\n\n{QUESTION}",
}


def asked(name="q1", text=QUESTION, who="Jo <jo@example.com>", day=2, after="", **headers):
    headers |= {"In_Reply_To": f"<{after}@x>"} if after else {}
    date = f"{day:02} Nov 2020 10:00:00 +0000"
    return mail(text, **{"From": who, "Message_ID": f"<{name}@x>", "Date": date} | headers)


def replied(name="r1", text=REPLY, to="Jo <jo@example.com>", day=3, after="q1", **headers):
    return asked(name, text, US, day, after, **{"To": to, "Subject": "Re: Late parcel"} | headers)


@pytest.fixture
def mbox(tmp_path):
    def write(*mails):
        file = tmp_path / f"{len(list(tmp_path.glob('*.mbox')))}.mbox"
        file.write_text("".join(f"From x Mon Nov  2 10:00:00 2026\n{each}\n" for each in mails))
        return file

    return write


@pytest.fixture
def read(root):
    def read(query, *args, **options):
        with closing(sqlite3.connect(root / ".vocion/store.db")) as db:
            db.row_factory = sqlite3.Row
            return query(db, *args, **options)

    return read


@pytest.fixture
def said(read):
    return lambda: [(each.question, each.reply) for each in read(exchanges.newest, 99)]


def states(vocion):
    return sorted(each["state"] for each in vocion.json("tickets", "list"))


THREAD = [
    asked(),
    replied(),
    asked("q2", "And to Peru?", day=4, after="r1"),
    replied("r2", "Peru takes twelve days.", day=5, after="q2"),
    asked("q3", "Thank you!", day=6, after="r2"),
]


@pytest.mark.parametrize("files", ["01234", "43210", "13 024", "4 3 2 1 0"])
def test_answered_mail_is_history_in_any_order(vocion, mbox, said, files, monkeypatch):
    monkeypatch.setattr("engine.sources.files.reader.BATCH_RECORDS", 2)
    paths = [mbox(*(THREAD[int(n)] for n in file)) for file in files.split()]
    out = vocion("import", *paths, *OURS).stdout
    assert out.splitlines()[-1].startswith("Read 2 past replies. `L` in the console")
    assert states(vocion) == ["done"]
    assert said() == [("And to Peru?", "Peru takes twelve days."), (QUESTION, REPLY)]
    assert vocion.json("reviews", "list", "--state", "all") == []
    assert vocion("import", *paths, *OURS).stdout == "5 duplicate\n"


@pytest.mark.parametrize("quote", QUOTES)
def test_a_sent_mailbox_alone_gives_the_quoted_questions(vocion, mbox, said, quote):
    vocion("import", mbox(replied(text=REPLY + QUOTES[quote])), *OURS)
    assert said() == [(QUESTION, REPLY)]
    assert vocion("import", mbox(asked()), *OURS).stdout == "1 answered earlier\n"


@pytest.mark.parametrize("after", ["q1", ""])
def test_questions_imported_after_their_replies_are_not_drafted(vocion, mbox, said, after):
    vocion("import", mbox(replied(after=after)), *OURS)
    assert said() == []
    vocion("import", mbox(asked(), asked("other", "Do you sell lids?", day=9)), *OURS)
    assert states(vocion) == ["done", "in_review"]
    assert said() == [(QUESTION, REPLY)]


def test_a_reply_imported_later_withdraws_the_draft(vocion, mbox, said):
    assert take(vocion, asked())
    vocion("import", mbox(replied()), *OURS)
    assert vocion.json("reviews", "list") == []
    assert said() == [(QUESTION, REPLY)]


@pytest.mark.parametrize(
    "headers",
    [
        {"Auto_Submitted": "auto-generated"},
        {"to": "lawyer@example.net"},
        {"to": "lawyer@example.net", "Subject": "Fwd: Late parcel"},
    ],
)
def test_only_a_written_reply_to_the_customer_answers(vocion, mbox, said, headers):
    vocion("import", mbox(asked(), replied(**headers)), *OURS)
    assert (states(vocion), said()) == (["in_review"], [])


def test_private_mail_in_sent_is_not_taken_with_the_support_mail(vocion, mbox, said):
    dinner = replied("r2", "Friday suits me." + QUOTES["marked"], "al@example.com", after="dinner")
    offer = asked("offer", "We would buy your shop.", US, To="bo@example.com", Subject="Offer")
    vocion("import", mbox(asked()), mbox(dinner, offer, replied()), *OURS)
    assert (states(vocion), said()) == (["done"], [(QUESTION, REPLY)])


def test_a_follow_up_with_no_reply_is_still_drafted(vocion, mbox):
    assert "1 follow-up" in vocion("import", mbox(*THREAD[:3]), *OURS).stdout
    assert states(vocion) == ["in_review"]


def test_our_address_is_guessed_only_from_many_replies(vocion, mbox):
    assert f"--ours {US}" in vocion("import", mbox(asked(), replied()), code=2).stderr
    assert states(vocion) == []
    people = {name: f"{name}@example.com" for name in ("al", "bo", "cy")}
    mails = [asked(name, who=who) for name, who in people.items()]
    mails += [replied(f"r-{name}", to=who, after=name) for name, who in people.items()]
    assert f"{US} was read as yours" in vocion("import", mbox(*mails)).stderr
    assert states(vocion) == ["done"] * 3


def test_a_forgotten_customer_does_not_come_back_in_a_quotation(vocion, mbox):
    take(vocion, asked())
    vocion("tickets", "forget", "jo@example.com")
    vocion("import", mbox(asked(), replied(text=REPLY + QUOTES["marked"])), *OURS)
    assert states(vocion) == []


@pytest.mark.parametrize("form", ["both sides", "sent only", "column", "rows"])
def test_a_forgotten_customers_unread_threads_stay_out(vocion, mbox, said, tmp_path, form):
    take(vocion, asked("new", "Please erase my data.", day=20))
    vocion("tickets", "forget", "JO@example.com")
    al = "al@example.com"
    (export := tmp_path / "export.csv").write_text(
        f'email,body,reply\njo@example.com,{QUESTION},"{REPLY}"\n{al},And Peru?,We do ship there.'
        if form == "column"
        else f"id,email,body,direction,date\n1,jo@example.com,{QUESTION},inbound,2020-01-01\n"
        f'1,{US},"{REPLY}",outbound,2020-01-02\n2,{al},And Peru?,inbound,2020-01-01\n'
        f"2,{US},We do ship there.,outbound,2020-01-02"
    )
    questions = [asked(), asked("q2", "And Peru?", al)] if form == "both sides" else []
    replies = (
        replied(text=REPLY + QUOTES["marked"]),
        replied("r2", f"We do ship there.\n\nOn 2 Nov 2020, {al} wrote:\n> And Peru?", al, 3, "q2"),
    )
    vocion("import", export if form in ("column", "rows") else mbox(*questions, *replies), *OURS)
    assert [each["from"] for each in vocion.json("tickets", "list")] == [al]
    assert [reply for _, reply in said()] == ["We do ship there."]


def test_what_a_forgotten_customer_writes_later_is_history(vocion, mbox, said):
    take(vocion, asked("new", "Please erase my data."))
    vocion("tickets", "forget", "jo@example.com")
    later = formatdate(time.time() + 5)
    vocion("import", mbox(asked(Date=later), replied(Date=later)), *OURS)
    assert said() == [(QUESTION, REPLY)]


def test_a_resolution_column_is_our_reply_unless_it_is_a_label(vocion, tmp_path, said):
    (file := tmp_path / "export.csv").write_text(
        "id,email,body,status,Resolution\n"
        f'1,jo@example.com,{QUESTION},solved,"{REPLY}"\n'
        "2,al@example.com,Where is my order?,,Unresolved\n"
        "3,bo@example.com,Where is my order?,closed,Won't fix\n"
    )
    vocion("import", file)
    assert states(vocion) == ["done", "in_review", "skipped"]
    assert said() == [(QUESTION, REPLY)]
    vocion("tickets", "forget", "jo@example.com")
    vocion("import", file)
    assert said() == []


@pytest.mark.parametrize(
    ("column", "cell", "reply"),
    [
        ("Public reply", "Hi Jo,<br><br>It&rsquo;s <b>free</b>.", "Hi Jo,\n\nIt’s free."),
        ("Our answer", "Type <br> to break a line.", "Type <br> to break a line."),
        ("Reply", "Hi Jo,_x000D_\nIt is free.", "Hi Jo,\nIt is free."),
        ("Resolution comment", "はい、送料は無料です", "はい、送料は無料です"),
    ],
)
def test_a_reply_is_read_as_help_desks_export_it(vocion, said, column, cell, reply):
    rows = f'email,body,{column}\njo@example.com,{QUESTION},"{cell}"\n'
    vocion("import", vocion.write("../export.csv", rows))
    assert said() == [(QUESTION, reply)]


def test_any_column_can_be_named_as_the_reply(vocion, tmp_path, said):
    (file := tmp_path / "export.json").write_text(json.dumps([{"text": QUESTION, "fix": REPLY}]))
    vocion("import", file, "--map", "reply=fix")
    assert (states(vocion), said()) == (["done"], [(QUESTION, REPLY)])


def test_an_export_may_have_a_row_for_each_message(vocion, tmp_path, said):
    (file := tmp_path / "export.csv").write_text(
        "id,email,subject,body,direction,date\n"
        f'7,{US},Re: Norway,"{REPLY}",outbound,2026-01-02\n'
        f"7,jo@example.com,Norway,{QUESTION},inbound,2026-01-01\n"
    )
    vocion("import", file)
    assert (states(vocion), said()) == (["done"], [(QUESTION, REPLY)])


def test_rows_of_one_ticket_are_one_conversation(vocion, tmp_path, said):
    (file := tmp_path / "export.csv").write_text(
        "id,email,subject,body,author type,public,status\n"
        f"1,jo@example.com,Norway,{QUESTION},end-user,true,solved\n"
        f"1,{US},Norway,Stall her.,agent,false,solved\n"
        f'1,{US},,"{REPLY}",agent,true,solved\n'
        "2,al@example.com,Lids,Do you sell lids?,end-user,true,open\n"
        "1,,Re: [#1] Norway,And to Peru?,end-user,true,solved\n"
        f"1,{US},Re: Norway,Twelve days.,agent,true,solved\n"
        "2,,Lids,Ask the warehouse.,note,,open\n"
        "3,bo@example.com,Mugs,Do you sell mugs?,end-user,true,open\n"
        f"3,{US},Mugs,We do.,Agent.,true,open\n"
        "3,bo@example.com,Mugs,Thank you!,end-user,true,open\n"
    )
    vocion("import", file)
    assert states(vocion) == ["done", "done", "in_review"]
    expected = {QUESTION: REPLY, "And to Peru?": "Twelve days.", "Do you sell mugs?": "We do."}
    assert sorted(said()) == sorted(expected.items())
    assert vocion("import", file).stdout.startswith("8 duplicate\n")


def test_no_batch_of_a_long_export_leaves_an_answered_question_waiting(
    vocion, tmp_path, monkeypatch
):
    """A console beside the import would draft whatever a batch left waiting."""
    waiting, store = [], intake.take

    def watched(db, *batch):
        fates = store(db, *batch)
        waiting.extend(tickets.next_to_draft(db, None, 9))
        return fates

    monkeypatch.setattr("engine.sources.files.reader.BATCH_RECORDS", 1)
    monkeypatch.setattr(intake, "take", watched)
    rows = [f"{n},c{n}@example.com,{QUESTION},inbound" for n in range(9)]
    rows += [f"{n},{US},We do.,outbound" for n in range(9)]
    (file := tmp_path / "export.csv").write_text("\n".join(["id,email,body,direction", *rows]))
    vocion("import", file)
    assert (waiting, states(vocion)) == ([], ["done"] * 9)


# How each kind of help desk marks a nested message as the customer's, as ours, and as a note.
MARKS = {
    "comments": ({"author_id": 5}, {"author_id": 9}, {"author_id": 9, "public": False}),
    "conversations": (
        {"incoming": True},
        {"incoming": False},
        {"incoming": False, "private": True},
    ),
    "threads": (
        {"type": "customer", "createdBy": {"type": "customer"}},
        {"type": "message", "createdBy": {"type": "user"}},
        {"type": "note", "createdBy": {"type": "user"}},
    ),
}


def nested(tmp_path, key, *messages, order=1, **more):
    listed = [
        {"body": body, "created_at": f"2026-01-0{day}T10:00:00Z", **mark}
        for day, (body, mark) in enumerate(messages, 1)
    ]
    ticket = {"id": 1, "description": QUESTION, "requester": {"id": 5, "email": "jo@example.com"}}
    (file := tmp_path / "export.json").write_text(
        json.dumps(ticket | more | {key: listed[::order]})
    )
    return file


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("key", MARKS)
def test_messages_nested_in_a_ticket_are_its_history(vocion, tmp_path, said, key, order):
    theirs, ours, note = MARKS[key]
    messages = (QUESTION, theirs), (REPLY, ours), ("And to Peru?", theirs), ("Stall her.", note)
    vocion("import", nested(tmp_path, key, *messages, order=order))
    [ticket] = vocion.json("tickets", "list")
    assert (ticket["state"], ticket["body"]) == ("in_review", "And to Peru?")
    assert said() == [(QUESTION, REPLY)]


@pytest.mark.parametrize(
    ("author", "more", "state"),
    [
        ({"author_id": 7}, {"collaborator_ids": [7.0]}, "in_review"),
        ({"author_id": 5}, {"requester": "jo@example.com"}, "in_review"),
        ({"author_id": 5}, {"status": "closed"}, "skipped"),
        ({"author_id": 9}, {"status": "spam"}, "skipped"),
    ],
)
def test_a_nested_message_answers_only_if_it_is_surely_ours(
    vocion, tmp_path, said, author, more, state
):
    messages = (QUESTION, {"author_id": 5}), ("Any news?", author)
    vocion("import", nested(tmp_path, "comments", *messages, **more))
    assert (states(vocion), said()) == ([state], [])


def test_talk_about_a_forwarded_question_is_no_history(vocion, mbox, said):
    lawyer = "lawyer@example.net"
    talk = (
        replied("f1", "Is this legal?", lawyer, 4, Subject="Fwd: Late parcel"),
        asked("f2", "No. Shall I write?", lawyer, 5, "f1"),
        replied("f3", "Please do.", lawyer, 6, "f2"),
    )
    vocion("import", mbox(asked(), replied(), *talk), *OURS)
    assert (states(vocion), said()) == (["done", "skipped"], [(QUESTION, REPLY)])


def test_the_sent_mail_replaces_the_approved_draft(vocion, mbox, said):
    [review] = take(vocion, asked())
    vocion("reviews", "approve", review["id"], "--edit", '{"body": "We do."}')
    assert said() == [(QUESTION, "We do.")]
    vocion("import", mbox(replied()), *OURS)
    assert said() == [(QUESTION, REPLY)]
    vocion("tickets", "mute", review["ticketId"])
    assert said() == []


@pytest.mark.parametrize(
    ("before", "now", "is_theirs"),
    [
        ({}, {"who": "Jo Park <JO@example.com>"}, True),
        ({}, {"who": "no-reply@forms.example", "Reply_To": "jo@example.com"}, True),
        ({}, {"who": "Sam <jo@example.com>"}, False),
        ({}, {"Reply_To": "sam@example.com"}, False),
        ({}, {"Reply_To": "jo@example.com, sam@example.com"}, False),
        ({"who": "forms@site.example"}, {"who": "forms@site.example"}, False),
        (
            {"who": "al@example.com", "Reply_To": "club@example.com"},
            {"who": "bo@example.com", "Reply_To": "club@example.com"},
            False,
        ),
    ],
)
def test_a_ticket_shows_only_its_own_customers_history(vocion, mbox, read, before, now, is_theirs):
    to = before.get("Reply_To") or before.get("who", "jo@example.com")
    vocion("import", mbox(asked(**before), replied(to=to)), *OURS)
    [review] = take(vocion, asked("new", "Where is my order?", day=20, **now))
    item = read(items.of_review, review["id"])
    shown = [each.reply for other in item.earlier for each in other.exchanges]
    given = read(exchanges.of_customer, item.ticket.customers, but_ticket=item.ticket.id, limit=5)
    assert shown == [each.reply for each in given] == [REPLY] * is_theirs


def test_replay_compares_drafts_with_what_was_sent(vocion, mbox):
    vocion("import", mbox(*THREAD), *OURS)
    results = vocion.json("replay")["results"]
    assert {each["approved"] for each in results} == {REPLY, "Peru takes twelve days."}
    assert all(each["verdict"] == "compared" and each["new"]["distance"] for each in results)
    assert f"Sent:\n    {REPLY}" in vocion("replay", results[0]["ticketId"]).stdout
    assert len(vocion.json("replay", "--history", "--last", 1)["results"]) == 1
