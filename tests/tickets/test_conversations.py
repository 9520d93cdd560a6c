from tests.support import APPROVE, add_workflow, drafts, mail, send, take

LATER = {"Date": "Tue, 03 Nov 2026 10:00:00 +0000", "Message_ID": "<b@example.com>"}
FOLLOW_UP = mail("My order has still not arrived.", In_Reply_To="<a@example.com>", **LATER)


def test_importing_twice_adds_nothing(vocion):
    assert take(vocion) == take(vocion, mail().replace("\n", "\r\n"))
    assert len(vocion.json("tickets", "list")) == 1


def test_a_follow_up_joins_its_ticket_and_withdraws_the_review(vocion):
    [first] = take(vocion)
    [second] = take(vocion, FOLLOW_UP)
    assert second["ticketId"] == first["ticketId"]
    assert "wrote again" in vocion("reviews", "approve", first["id"], code=1).stderr
    [ticket] = vocion.json("tickets", "list")
    assert ticket["body"].strip() == "My order has still not arrived."


def test_an_unsent_draft_is_shown_with_its_link(vocion, root):
    [review] = take(vocion)
    vocion("reviews", "approve", review["id"])
    [file] = (root / ".vocion/mail/drafts").iterdir()
    assert f"s old: {file}" in vocion("tickets", "show", review["ticketId"]).stdout


def test_a_follow_up_warns_that_the_unsent_draft_is_out_of_date(vocion, root):
    vocion("reviews", "approve", take(vocion)[0]["id"])
    [second] = take(vocion, FOLLOW_UP)
    flags = vocion.json("reviews", "show", second["id"])["flags"]
    assert "outdated-draft" in [flag["kind"] for flag in flags]
    vocion("reviews", "approve", second["id"])
    assert {d["In-Reply-To"] for d in drafts(root)} == {"<a@example.com>", "<b@example.com>"}


def test_a_stranger_in_the_thread_gets_a_ticket_of_their_own(vocion):
    take(vocion)
    assert len(take(vocion, FOLLOW_UP.replace("jo@example.com", "sam@example.com"))) == 2


def test_an_auto_reply_withdraws_nothing_and_can_be_restored(vocion):
    [review] = take(vocion)
    away = mail("I am away.", In_Reply_To="<a@example.com>", Auto_Submitted="auto-replied", **LATER)
    assert take(vocion, away) == [review]
    [skipped] = vocion.json("tickets", "list", "--state", "skipped")
    vocion("tickets", "retry", skipped["id"])
    assert len(vocion.json("reviews", "list")) == 2


def test_a_muted_sender_is_skipped_until_restored(vocion):
    [review] = take(vocion)
    vocion("tickets", "mute", review["ticketId"])
    assert take(vocion, mail("Dinner on Friday?", **LATER)) == []
    assert {t["reason"] for t in vocion.json("tickets", "list")} == {"sender marked as not support"}
    vocion("tickets", "retry", review["ticketId"])
    assert len(take(vocion, mail("Where is order 77?", Message_ID="<c@example.com>"))) == 2


def test_an_empty_message_with_no_subject_can_be_answered_only_by_hand(vocion, root):
    assert take(vocion, mail("", Subject="")) == []
    [ticket] = vocion.json("tickets", "list")
    assert ticket["state"] == "failed"
    assert "no text" in ticket["reason"]
    vocion("tickets", "answer", ticket["id"])
    vocion("reviews", "approve", 1, code=2)
    vocion("reviews", "approve", 1, "--edit", '{"body": "Your message was empty."}')
    assert [draft["To"] for draft in drafts(root)] == ["jo@example.com"]


def test_two_help_desks_may_both_have_a_ticket_1(vocion):
    for name in ("jo", "sam"):
        rows = f"id,email,subject,body\n1,{name}@example.com,Late,Where is my order?\n"
        vocion("import", vocion.write("../rows.csv", rows))
    first, second = vocion.json("tickets", "list")
    assert (first["id"], second["from"]) == ("1", "sam@example.com")


def test_a_follow_up_leaves_the_steps_after_a_reply_that_was_made(vocion):
    later = {"name": "note", "type": "ask", "prompt": "Anything for the records?"}
    add_workflow(vocion, APPROVE, send(), later, slug="support-reply")
    vocion("reviews", "approve", take(vocion)[0]["id"])
    [asked] = vocion.json("reviews", "list")
    assert asked in take(vocion, FOLLOW_UP)
    vocion("reviews", "answer", asked["id"], "No.")
    assert vocion.json("tickets", "list")[0]["state"] == "in_review"


def test_urgent_tickets_are_drafted_first(vocion):
    rows = [
        f"{kind},jo@example.com,Where is my order?,{kind}" for kind in ("low", "normal", "urgent")
    ]
    vocion("import", vocion.write("../rows.csv", "\n".join(["id,email,body,priority", *rows])))
    assert [r["ticketId"] for r in vocion.json("reviews", "list")] == ["urgent", "normal", "low"]
