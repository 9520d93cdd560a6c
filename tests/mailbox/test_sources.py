"""Mail in: the same behaviour from Gmail and from IMAP."""

import pytest

from tests import support
from tests.servers import dovecot as imap
from tests.servers.boxes import DOVECOT, EMULATE, FAKE, HOUR, everywhere, on
from tests.servers.emulate import ADDRESS
from tests.servers.faults import Fault


def tickets(vocion):
    vocion("work", "--once")
    return {t["subject"].removeprefix("Re: "): t for t in vocion.json("tickets", "list")}


def states(vocion):
    return {subject: ticket["state"] for subject, ticket in tickets(vocion).items()}


@everywhere
def test_a_message_comes_back_as_one_draft_in_its_thread(vocion, box):
    box.put("a", age=2 * HOUR, Subject="Invoice")
    box.put("b", after=["a"], age=HOUR, Subject="Re: Invoice")
    before = box.state()
    box.connect(vocion)
    assert states(vocion) == {"Invoice": "in_review"}
    assert box.state() == before

    [review] = vocion.json("reviews", "list")
    vocion("reviews", "approve", review["id"], "--edit", '{"body": "Voilà.\\n\\n.\\nBye "}')
    assert "not sent" in tickets(vocion)["Invoice"]["reason"]
    [draft] = box.read("DRAFT")
    assert draft.get_body(["plain"]).get_content().startswith("Voilà.\r\n\r\n.\r\nBye\r\n\r\nOn ")
    assert (draft["To"], draft["Subject"]) == ("jo@example.com", "Re: Invoice")
    assert draft["In-Reply-To"] == "<b@example.com>"
    assert draft["References"].split() == ["<a@example.com>", "<b@example.com>"]
    assert box.kind == "imap" or draft.thread == box.threads["a"]
    assert box.read("SENT") == []

    box.put("reply", after=["a", "b"], place="SENT")
    assert tickets(vocion)["Invoice"]["reason"] == "sent"


@everywhere
def test_the_first_sync_takes_only_recent_unanswered_threads(vocion, box):
    box.put("old", age=20 * 24 * HOUR)
    for name in ("open", "answered", "again", "forwarded", "away", "drafted"):
        box.put(name, age=5 * HOUR)
    box.put("r1", after=["answered"], age=4 * HOUR, place="SENT")
    box.put("r2", after=["again"], age=4 * HOUR, place="SENT")
    box.put("more", after=["again", "r2"], age=3 * HOUR)
    box.put("r3", after=["forwarded"], age=HOUR, place="SENT", To="colleague@example.com")
    box.put("r4", after=["away"], age=HOUR, place="SENT", Auto_Submitted="auto-replied")
    box.put("r5", after=["drafted"], age=HOUR, place="DRAFT")
    assert "5 unanswered threads" in box.connect(vocion).stdout
    assert vocion.json("tickets", "list") == []
    waiting = ("open", "again", "forwarded", "away", "drafted")
    assert states(vocion) == dict.fromkeys(waiting, "in_review")


@everywhere
def test_only_labelled_threads_are_support_and_their_follow_ups_need_no_label(vocion, box):
    box.put("labelled", age=3 * HOUR, place="Support")
    box.put("closed", age=3 * HOUR, place="Support")
    box.put("r", after=["closed"], age=2 * HOUR, place="SENT")
    box.put("private", age=HOUR)
    box.put("filed", age=HOUR)
    box.connect(vocion, "--label", "support")
    assert states(vocion) == {"labelled": "in_review"}

    box.put("more", after=["labelled"], body="Still waiting.")
    box.put("reopened", after=["closed", "r"])
    box.put("gossip", after=["private"])
    box.file_as_support("filed")
    found = tickets(vocion)
    assert set(found) == {"labelled", "closed", "filed"}
    assert found["labelled"]["body"] == "Still waiting."
    assert len(vocion.json("reviews", "list", "--state", "withdrawn")) == 1
    assert len(vocion.json("reviews", "list")) == 3


@everywhere
def test_mail_that_is_filed_after_it_was_answered_gets_no_draft(vocion, box):
    box.connect(vocion, "--label", "Support")
    box.put("a", age=2 * HOUR)
    box.put("r", after=["a"], age=HOUR, place="SENT")
    assert states(vocion) == {}
    box.file_as_support("a")
    assert states(vocion) == {"a": "done"}


@everywhere
def test_an_address_picks_support_mail(vocion, box):
    box.put("support", To="help@example.com")
    box.put("private")
    box.connect(vocion, "--to", "help@example.com")
    box.put("later", To="help@example.com")
    assert set(states(vocion)) == {"support", "later"}


@everywhere
def test_an_answer_from_the_mail_client_withdraws_the_review(vocion, box):
    box.put("a", age=HOUR)
    box.connect(vocion)
    assert states(vocion) == {"a": "in_review"}
    box.put("unsent", after=["a"], place="DRAFT")
    assert states(vocion) == {"a": "in_review"}
    box.put("r", after=["a"], place="SENT")
    box.put("unrelated", place="SENT", To="friend@example.com")
    assert states(vocion) == {"a": "done"}
    assert vocion.json("reviews", "list") == []


@everywhere
def test_a_draft_that_was_sent_and_answered_while_we_were_away_is_not_unsent(vocion, box):
    box.put("a", age=HOUR)
    box.connect(vocion)
    states(vocion)
    vocion("reviews", "approve", 1)
    box.put("r", after=["a"], place="SENT", age=-2)
    box.put("more", after=["a", "r"], age=-4)
    assert states(vocion) == {"a": "in_review"}
    assert "outdated-draft" not in str(vocion.json("reviews", "show", 2)["flags"])


@everywhere
def test_a_form_that_we_send_to_ourselves_is_a_ticket(vocion, box):
    form = {"From": ADDRESS, "To": ADDRESS, "Reply_To": "jo@example.com", "age": HOUR}
    box.put("form", **form)
    box.put("form", place="SENT", **form)
    box.connect(vocion)
    assert tickets(vocion)["form"]["state"] == "in_review"


@everywhere
def test_a_reply_to_an_imported_ticket_is_drafted_and_seen_when_sent(vocion, box):
    box.connect(vocion, "--label", "Support")
    [review] = support.take(vocion, support.mail(To=ADDRESS))
    vocion("reviews", "approve", review["id"])
    assert [draft["In-Reply-To"] for draft in box.read("DRAFT")] == ["<a@example.com>"]
    box.put("r", after=["a"], place="SENT")
    assert tickets(vocion)["Late parcel"]["reason"] == "sent"


@everywhere
@pytest.mark.parametrize("date", ["2026-03-04", "2099-03-04"])
def test_a_reply_to_an_imported_row_is_seen_when_sent_with_new_headers(vocion, box, date):
    box.connect(vocion, "--label", "Support")
    rows = "".join(f"jo@example.com,{name},Where is my order?,{date}\n" for name in ("Café", "Tea"))
    vocion("import", vocion.write("../rows.csv", f"email,subject,body,date\n{rows}"))
    for review in vocion.json("reviews", "list"):
        vocion("reviews", "approve", review["id"])
    box.put("other", place="SENT", Subject="Re: Tea", To="sam@example.com")
    box.put("r", place="SENT", Subject="=?utf-8?q?Re:_Caf=C3=A9?=")
    found = tickets(vocion)
    assert (found["Café"]["reason"], found["Tea"]["reason"]) == ("sent", "drafted, not sent")
    if date < "2099":
        box.put("more", after=["r"], Subject="Re: Café", body="Still waiting.", age=-2)
        assert tickets(vocion)["Café"]["body"] == "Still waiting."


@everywhere
@pytest.mark.parametrize("synced_between", [True, False])
def test_an_answer_typed_into_outlooks_history_is_read(vocion, box, synced_between):
    asked = "Hi Jo,\n\nWhich order is it?{}\nWhich card did you use?"
    head = "________________\nFrom: Shop\nSent: Monday\nTo: Jo\nSubject: Re: a\n\n"
    box.connect(vocion)
    for name, typed in (("a", " 4821"), ("b", "")):
        box.put(name, age=3 * HOUR)
        box.put(f"r{name}", after=[name], age=2 * HOUR, place="SENT", body=asked.format(""))
        if synced_between:
            states(vocion)
        body = f"Thanks, Jo\n\n{head}{asked.format(typed)}\n\n{head}Where is my order?"
        box.put(f"m{name}", after=[name, f"r{name}"], age=HOUR, body=body)
    found = tickets(vocion)
    assert found["a"]["body"] == f"Thanks, Jo\n\n{asked.format(' 4821')}"
    assert found["b"]["body"] == "Thanks, Jo"


@everywhere
def test_a_sync_that_is_cut_short_loses_nothing(vocion, box):
    box.connect(vocion)
    for number in range(9):
        box.put(f"n{number}", age=HOUR)
    path = f"messages/{box.ids['n6']}" if box.kind == "gmail" else "BODY.PEEK[]"
    box.proxy.faults += [Fault(path=path) for _ in range(3 if box.kind == "gmail" else 2)]
    vocion("sync", "support-mail", code=1)
    assert len(states(vocion)) == 9


@everywhere
async def test_an_idle_poll_costs_at_most_two_requests(vocion, box, connected):
    engine = await connected("--label", "Support")
    await engine.syncs.sync(["support-mail"])
    box.put("private")
    for _ in range(2):
        box.proxy.requests.clear()
        assert str((await engine.syncs.sync(["support-mail"]))["support-mail"]) == "nothing new"
    assert 1 <= len(box.proxy.requests) <= 2


@everywhere
def test_a_source_with_no_inbox_yields_documents(vocion, box):
    box.connect(vocion, "--no-source")
    box.put("a", body="The warehouse code is zebra.")
    vocion.write("sources/notes.yaml", f"slug: notes\nname: Notes\nkind: {box.kind}\n")
    assert "1 document" in vocion("sync", "notes").stdout
    assert "nothing new" in vocion("sync", "notes").stdout
    assert [hit["source"] for hit in vocion.json("search", "zebra")] == ["notes"]
    assert vocion.json("tickets", "list") == []


def test_paging_and_a_stale_history_id_cover_the_whole_gap(vocion, box):
    box.fake.page = 2
    for name in "abcde":
        box.put(name, age=HOUR, place="Support")
    box.connect(vocion, "--label", "Support")
    assert len(states(vocion)) == 5
    for name in "fgh":
        box.put(name, place="Support")
    assert len(states(vocion)) == 8

    box.put("r", after=["a"], place="SENT")
    box.put("more", after=["b"], body="Hello?")
    box.put("i", place="Support")
    box.fake.oldest_history = box.fake.history[-1]["id"]
    found = tickets(vocion)
    assert (found["a"]["state"], found["b"]["body"], len(found)) == ("done", "Hello?", 9)


@pytest.mark.parametrize("synced_before", [True, False])
def test_mail_that_the_search_finds_late_still_arrives(vocion, box, synced_before):
    box.connect(vocion)
    if synced_before:
        states(vocion)
    box.put("a")
    box.fake.unsearchable.add(box.ids["a"])
    assert states(vocion) == {}
    box.fake.unsearchable.clear()
    assert states(vocion) == {"a": "in_review"}


@on(FAKE, EMULATE)
def test_reads_outlast_a_passing_fault_and_a_deleted_message(vocion, box):
    box.connect(vocion)
    states(vocion)
    box.put("a")
    box.put("b")
    box.proxy.faults += [Fault(path="history", status=500), Fault(path="history")]
    box.proxy.faults += [Fault(path=f"messages/{box.ids['a']}", status=404)]
    assert set(states(vocion)) == {"b"}


def test_nothing_is_drafted_while_the_mailbox_cannot_be_checked(vocion, box):
    box.connect(vocion)
    vocion.write("inbox/a.eml", support.mail())
    box.fake.tokens.clear()
    assert "VOCION_GMAIL_TOKEN" in vocion("work", "--once", code=1).stderr
    assert vocion.json("reviews", "list") == []


def test_a_follow_up_arrives_once_it_is_taken_out_of_spam(vocion, box):
    box.put("a", age=HOUR)
    box.connect(vocion)
    states(vocion)
    box.put("more", after=["a"], place="SPAM", body="Hello?")
    assert tickets(vocion)["a"]["body"] != "Hello?"
    box.fake.messages[box.ids["more"]]["labelIds"].clear()
    box.file_as_support("more")
    assert tickets(vocion)["a"]["body"] == "Hello?"


def test_a_mistyped_filter_takes_no_mail(vocion, box):
    box.put("private")
    source = "slug: mail\nname: Mail\nkind: gmail\ninbox: support\nconfig: {qeury: label:support}"
    vocion.write("sources/mail.yaml", source)
    assert "qeury" in vocion("sync", "mail", code=1).output
    assert vocion.json("tickets", "list") == []


SOURCE = "slug: mail\nname: M\nkind: gmail\ninbox: support\nconfig: {query: in:inbox, baseUrl: %s}"


@on(FAKE, EMULATE)
@pytest.mark.parametrize("status", [503, None])
def test_a_token_and_a_written_source_need_only_gmails_core(vocion, box, status):
    box.put("a", age=HOUR)
    box.put("ours", age=HOUR, From=ADDRESS)
    if box.fake:
        box.proxy.faults += [Fault(path=path, status=404) for path in ("settings", "labels")] * 9
    vocion.write("sources/mail.yaml", SOURCE % f"{box.url}/gmail/v1")
    vocion("apply")
    assert states(vocion) == {"a": "in_review", "ours": "skipped"}
    box.proxy.faults.append(Fault(stored=True, status=status))
    vocion("reviews", "approve", 1)
    assert tickets(vocion)["a"]["reason"] == "drafted, not sent"
    assert [draft.thread for draft in box.read("DRAFT")] == [box.threads["a"]]
    assert ADDRESS in vocion("doctor").stdout
    assert ADDRESS in box.connect(vocion).stdout


def test_a_source_cannot_send_the_token_elsewhere(vocion, box):
    vocion.write("sources/mail.yaml", SOURCE % box.upstream)
    vocion("apply")
    assert "VOCION_GMAIL_URL" in vocion("sync", "mail", code=1).output
    assert box.proxy.requests == []


@on(DOVECOT)
async def test_without_list_status_the_inbox_and_sent_take_turns(box, connected):
    box.proxy.hidden = b" LIST-STATUS"
    box.put("a", age=HOUR, place="Support")
    engine = await connected("--folder", "Support")
    await engine.syncs.sync(["support-mail"])
    box.proxy.requests.clear()
    for _ in range(2):
        await engine.syncs.sync(["support-mail"])
    asked = [request.split()[2].strip('"') for request in box.proxy.requests]
    assert len(asked) == 4 and asked[::2] == ["Support"] * 2 and asked[1] != asked[3]
    box.put("more", after=["a"])
    assert "1 follow-up" in [
        str((await engine.syncs.sync(["support-mail"]))["support-mail"]) for _ in range(2)
    ]


@on(DOVECOT)
def test_a_renumbered_folder_adds_only_what_is_new(vocion, box):
    for name in "abc":
        box.put(name, age=HOUR, place="Support")
    box.connect(vocion, "--folder", "Support")
    assert len(states(vocion)) == 3
    box.client.delete_folder("Support")
    box.client.create_folder("Support")
    for name in "dab":
        box.put(name, age=HOUR, place="Support")
    assert sorted(states(vocion)) == list("abcd")
    assert len(vocion.json("reviews", "list", "--state", "all")) == 4


@on(DOVECOT)
def test_copies_under_a_gmail_label_are_not_tickets(vocion, box):
    box.put("a", age=HOUR, place="Support")
    box.connect(vocion, "--label", "Support")
    states(vocion)
    vocion("reviews", "approve", 1)
    box.put("r", after=["a"], place="SENT")
    for folder in (imap.DRAFTS, imap.SENT):
        box.client.select_folder(folder)
        box.client.copy(box.client.search(), "Support")
    assert [ticket["reason"] for ticket in tickets(vocion).values()] == ["sent"]


@on(DOVECOT)
async def test_a_plainer_server_and_a_dropped_connection_still_sync(box, connected):
    box.proxy.hidden = b" LIST-STATUS"
    engine = await connected("--all")
    await engine.syncs.sync(["support-mail"])
    box.put("a")
    box.proxy.faults.append(Fault(path="STATUS"))
    assert str((await engine.syncs.sync(["support-mail"]))["support-mail"]) == "1 new"
    await engine.syncs.sync(["support-mail"])
    box.proxy.requests.clear()
    await engine.syncs.sync(["support-mail"])
    assert len(box.proxy.requests) == 2


def test_old_mail_that_is_filed_is_found_behind_many_newer_matches(vocion, box, monkeypatch):
    monkeypatch.setattr("engine.sources.connectors.gmail.PAGE", 2)
    box.put("old", age=100 * HOUR)
    for name in "abc":
        box.put(name, place="Support")
    box.connect(vocion, "--label", "Support")
    assert set(states(vocion)) == {*"abc"}
    box.file_as_support("old")
    assert "old" in states(vocion)


def test_with_the_mailbox_gone_a_reply_waits_and_is_not_written_to_a_file(vocion, box, monkeypatch):
    box.put("a")
    box.connect(vocion)
    states(vocion)
    with monkeypatch.context() as shell:
        shell.delenv("VOCION_GMAIL_TOKEN")
        assert "connect gmail" in vocion("reviews", "approve", 1, code=1).stderr
    assert not (vocion.root / ".vocion/mail").exists()
    vocion("work", "--once")
    assert len(box.read("DRAFT")) == 1


def test_a_query_for_starred_mail_takes_what_is_starred_later(vocion, box):
    box.labels["Support"] = "STARRED"
    box.put("a", age=HOUR)
    source = "slug: mail\nname: M\nkind: gmail\ninbox: support\nconfig: {query: in:starred}"
    vocion.write("sources/mail.yaml", source)
    assert states(vocion) == {}
    box.file_as_support("a")
    assert states(vocion) == {"a": "in_review"}
