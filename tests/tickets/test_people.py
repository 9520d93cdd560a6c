"""Who may join a ticket, what they are told of it, and merging two tickets."""

import pytest

from tests.attachments.files import part, with_parts
from tests.support import audit, drafts, mail, take

ASHA, BERT = "Asha Noor <asha@loom.example>", "Bert Kahn <bert@loom.example>"
FIRST = mail("Please cancel order 5521.", From=ASHA, Cc=BERT)


@pytest.fixture(autouse=True)
def _our_address(vocion):
    file = vocion.root / "workspace.yaml"
    settings = file.read_text("utf-8").partition("\nmail:")[0]
    file.write_text(f"{settings}\nmail:\n  address: help@example.org\n", "utf-8")


def later(body, id, sender=ASHA, to="a", **headers):
    thread = {"In_Reply_To": f"<{to}@example.com>"} if to else {}
    return mail(body, From=sender, Message_ID=f"<{id}@example.com>", **thread, **headers)


def shown(vocion, review):
    return vocion.json("reviews", "show", review["id"])


def flags(vocion, review):
    return {(flag["kind"], flag["text"]) for flag in shown(vocion, review)["flags"]}


@pytest.mark.parametrize(
    ("sender", "headers"),
    [
        (BERT, {}),
        ("Asha Noor <an@home.example>", {}),
        ("Asha <sunflower@home.example>", {}),
        ("anoor77@home.example", {}),
        ("Cy <cy@loom.example>", {"Cc": ASHA}),
    ],
)
def test_the_customers_people_join_the_ticket(vocion, sender, headers):
    [first] = take(vocion, FIRST)
    [second] = take(vocion, later("Do not cancel it.", "b", sender, **headers))
    address = sender.rpartition("<")[2].rstrip(">")
    assert second["ticketId"] == first["ticketId"]
    assert shown(vocion, second)["calls"][0]["input"]["to"] == address
    assert ("recipient", address) in flags(vocion, second)
    assert "asha@loom.example" in vocion("tickets", "show", first["ticketId"]).stdout.split("\n")[2]
    vocion("reviews", "approve", first["id"], code=1)


def test_two_readers_of_one_newsletter_stay_apart(vocion):
    take(vocion, later("Where is my order?", "b", "Jo Park <jo@example.com>", to="news"))
    assert len(take(vocion, later("And mine?", "c", "Jo Park <jp@example.net>", to="news"))) == 2


def test_someone_who_joins_learns_nothing_that_they_missed(vocion):
    [own] = take(vocion, later("I was charged twice.", "own", BERT, to=""))
    vocion("reviews", "approve", own["id"], "--edit", '{"body": "We will refund the vase."}')
    take(vocion, FIRST)
    take(vocion, later("Between us, where is order 9911?", "b"))
    [review] = take(vocion, later("Where is my invoice?", "c", BERT, Cc=ASHA))
    said = shown(vocion, review)
    written = said["summary"] + said["calls"][0]["input"]["body"]
    assert "5521" in written and "9911" not in written and "vase" not in written
    assert ("question", "Between us, where is order 9911?") in flags(vocion, review)
    vocion("reviews", "approve", review["id"], "--edit", '{"body": "We will call Asha."}')
    [again] = take(vocion, later("Where is my order?", "d", BERT, to=""))
    assert "vase" in (summary := shown(vocion, again)["summary"]) and "Asha" not in summary


@pytest.mark.parametrize("was_copied", [False, True])
def test_someone_who_joins_learns_only_of_the_files_that_they_were_sent(vocion, was_copied):
    take(vocion, mail("The parcel is late.", From=ASHA, Cc=BERT))
    headers = {"From": ASHA, "Message_ID": "<b@example.com>", "In_Reply_To": "<a@example.com>"}
    headers |= {"Cc": BERT} if was_copied else {}
    take(vocion, with_parts(part("receipt.txt", b"Order 9911"), body="Here it is.", **headers))
    [review] = take(vocion, later("Where is my invoice?", "c", BERT, Cc=ASHA))
    said = shown(vocion, review)
    assert ("9911" in said["summary"] + said["calls"][0]["input"]["body"]) == was_copied


def test_a_colleagues_answer_closes_the_ticket_but_their_remark_does_not(vocion):
    sam = "Sam <sam@example.org>"
    [review] = take(vocion, mail(From=ASHA, Cc=sam))
    assert review in take(vocion, later("I know her. Where is the order?", "b", sam))
    waiting = take(vocion, later("It is here.", "c", sam, To=ASHA, Cc="help@example.org"))
    assert review["ticketId"] not in [each["ticketId"] for each in waiting]


def test_a_help_desks_correction_replaces_the_draft(vocion):
    take(vocion, mail("Could I have an invoice for order 4004?", From=ASHA))
    [review] = take(vocion, later("Correction: order 4005.", "b", Auto_Submitted="auto-generated"))
    body = shown(vocion, review)["calls"][0]["input"]["body"]
    assert "4005" in body and "4004" not in body


def test_a_gateways_copy_is_dropped_but_another_mail_with_that_id_is_not(vocion):
    reviews = take(vocion, mail("Where is my order?"))
    copy = mail(
        "Caution: from outside.\n\nWhere is my order?\n--\nScanned.", Subject="[EXT] Late parcel"
    )
    assert take(vocion, copy) == reviews
    other = mail("Where is my order?\n\nChecked for viruses.", Subject="EXTERNAL: Late parcel")
    assert take(vocion, other) == reviews
    assert len(take(vocion, mail("I was charged twice."))) == 2


def test_a_form_that_reuses_its_id_loses_no_visitor(vocion):
    for visitor, text in ((ASHA, "Where is my order?"), (BERT, "Where is my order? It is late.")):
        reviews = take(vocion, mail(text, From="wordpress@example.org", Reply_To=visitor))
    assert len(reviews) == 2


def test_a_colleague_may_copy_the_customer_when_handing_their_mail_over(vocion):
    text = f"Yours.\n\n--- Forwarded message ---\nFrom: {ASHA}\nDate: May\nTo: Sam\n\nWhere is it?"
    [review] = take(vocion, later(text, "b", "sam@example.org", Subject="Fwd: Late", Cc=ASHA))
    assert ("recipient", "asha@loom.example") in flags(vocion, review)


def test_a_language_that_has_no_name_here_is_flagged_too(vocion):
    texts = ["Kur mano užsakymas? Jis dar neatvyko.", "Order 12 from Zoë broken. Refund."]
    for n, text in enumerate(texts):
        reviews = take(vocion, later(text, n, f"c{n}@example.com", to=""))
    assert [("language", "") in flags(vocion, each) for each in reviews] == [True, False]


def test_a_merged_question_is_flagged_while_someone_who_never_saw_it_is_copied(vocion):
    take(vocion, later("Between us, where is order 9911?", "b", to="", Subject="Private"))
    both = take(vocion, FIRST.replace("10:00:00", "11:00:00"))
    vocion("tickets", "merge", *(each["ticketId"] for each in both))
    [review] = vocion.json("reviews", "list")
    unseen = ("question", "Between us, where is order 9911?")
    assert unseen in flags(vocion, review)
    vocion("reviews", "reply-to", review["id"], "sender")
    assert unseen not in flags(vocion, review)


def test_a_subject_or_a_photo_alone_gets_one_flagged_review(vocion):
    [review] = take(vocion, mail("", From=ASHA, Subject="Where is my order 4102?"))
    assert "4102" in shown(vocion, review)["calls"][0]["input"]["body"]
    assert ("no-text", "") in flags(vocion, review)
    take(vocion, later("Order 7002 arrived damaged.", "b"))
    [review] = take(vocion, later("x", "c", to="b", Content_Type="image/png; name=crack.png"))
    assert "7002" in shown(vocion, review)["calls"][0]["input"]["body"]
    assert ("no-text", "crack.png") in flags(vocion, review)


@pytest.mark.parametrize("into_newer", [False, True])
def test_merged_tickets_get_one_reply_to_both_questions(vocion, root, into_newer):
    take(vocion, mail("Where is order 1111?", From=ASHA))
    date = "Tue, 03 Nov 2026 10:00:00 +0000"
    old = take(vocion, later("Can I return order 2222?", "b", to="", Subject="Return", Date=date))
    kept, gone = (each["ticketId"] for each in old[:: -1 if into_newer else 1])
    vocion("tickets", "merge", kept, gone)
    [review] = vocion.json("reviews", "list")
    assert review["ticketId"] == kept and review["id"] not in [each["id"] for each in old]
    assert "ticket.merged" in [each["event"] for each in audit(vocion)]
    assert f"merged into {kept}" in vocion("tickets", "retry", gone, code=1).stderr
    vocion("reviews", "approve", review["id"])
    [draft] = drafts(root)
    assert draft["In-Reply-To"] == "<b@example.com>"
    assert all(
        order in draft.get_body(("plain",)).get_content().split(">")[0]
        for order in ("1111", "2222")
    )
    for id, parent in (("c", "a"), ("d", "b")):
        assert [r["ticketId"] for r in take(vocion, later("And now?", id, to=parent))] == [kept]
    vocion("tickets", "forget", "asha@loom.example")
    assert vocion.json("tickets", "list") == []


def test_two_customers_tickets_are_not_merged(vocion):
    take(vocion, FIRST)
    reviews = take(vocion, later("Where is my order?", "b", BERT, to=""))
    ids = [each["ticketId"] for each in reviews]
    assert "one customer" in vocion("tickets", "merge", *ids, code=1).stderr
    assert "itself" in vocion("tickets", "merge", ids[0], ids[0], code=2).stderr
    assert vocion.json("reviews", "list") == reviews
