from asyncio import to_thread

import pytest

from engine.domain.queue import QueueView
from engine.domain.ticket import Urgency
from engine.store import queue
from engine.tickets import urgency
from tests.support import mail, take

URGENT = {
    Urgency.CHARGEBACK: [
        "Refund me today or I will file a chargeback.",
        "If I don't hear back by Friday I’ll do a charge back.",
        "I have no choice but to dispute the charge.",
        "I've already disputed this payment.",
        "I am going to call my bank to reverse the payment.",
        "I opened a PayPal dispute this morning.",
        "I'll be raising this as a claim with my credit\ncard company.",
        "I don't want to start a chargeback, but you leave me little room.",
        "I will have my bank reverse the charge.",
        "Chargeback incoming unless this is fixed.",
        "Otherwise I'm taking this up with my bank.",
        "I will report this transaction as fraudulent.",
        "I did not get it and will file a chargeback.",
        "I am going to file a dispute.",
        "Refund me or I'll get my bank involved.",
    ],
    Urgency.LEGAL: [
        "You will be hearing from my solicitor.",
        "I will not hesitate to take legal action.",
        "This is a letter before action.",
        "Cease and desist using our photographs.",
        "See you in small claims court.",
        "I'm going to sue you.",
        "I am reporting you to Trading Standards.",
        "Please treat this as a subject access request.",
        "We act on behalf of our client, who was injured by your product.",
        "I have passed this to my lawyer.",
        "This is a GDPR request: erase all that you hold on me.",
        "I will be seeking legal advice.",
        "Please delete all my data under GDPR.",
    ],
    Urgency.BEFORE_SHIPPING: [
        "Can you change it before it ships?",
        "I gave the wrong address! Please fix it before the parcel goes out.",
        "Please cancel order 4821 before it is dispatched.",
        "If it hasn't shipped yet, could you swap the blue for a green?",
        "Please don't ship my order, I am moving.",
        "I just placed an order and used my old address.",
        "Before you ship, please add a second lid.",
        "I ordered ten minutes ago and picked the wrong size.",
        "Is it too late to change the delivery address on my order?",
        "Please change the shipping address on order 77, it has not been sent yet.",
        "Wrong address on order 1234, please don't send it yet.",
    ],
}
ORDINARY = [
    "Where is my order? It is a week late.",
    "URGENT!!! Do you have this in red?",
    "What is your chargeback policy?",
    "Will the battery charge back up overnight?",
    "Will you put the charge back on my card?",
    "I am not going to file a chargeback, I only want the lid.",
    "I have withdrawn the chargeback.",
    "I will check with my bank and get back to you.",
    "I'm a lawyer and need an invoice for my firm.",
    "Please send it to my solicitor's office.",
    "I need to speak to Sue if she is in.",
    "Is it legal to carry this knife?",
    "Do these shoes grip on a tennis court?",
    "How long before it ships?",
    "Do you test each lamp before shipping?",
    "You don't ship it to Norway, do you?",
    "I just ordered a lamp. When will it come?",
    "It came in the wrong size. Can I change it?",
    "How do I change my address in my account?",
    "Can I claim the warranty with my PayPal receipt?",
    "Where is it?\n\nJo\nLEGAL NOTICE: This mail is private. Misuse may result in legal action.",
]
NOTICES = [
    "A customer has disputed a payment of $40.00.",
    "Your buyer opened a dispute for order 77.",
    "A chargeback was filed for order #1001.",
    "New dispute: respond by 3 March",
    "A buyer opened a case",
]
OTHER_MACHINE_MAIL = [
    "Your payout of $40.00 is on its way.",
    "Five ways to prevent chargebacks",
    "Thanks for your payment. If you have a dispute, write to us.",
    "What to do when a chargeback is filed",
    "We updated our terms on dispute resolution.",
]
STRIPE = {"From": "Payments <no-reply@payments.example>", "Subject": "Action needed"}


@pytest.mark.parametrize("kind", URGENT)
def test_what_cannot_wait_is_known_by_its_kind(kind):
    assert [text for text in URGENT[kind] if urgency.of_message("Hello", text) is not kind] == []


def test_ordinary_mail_raises_no_alarm():
    assert [text for text in ORDINARY if urgency.of_message("Hello", text)] == []


def test_a_notice_is_told_from_talk_about_disputes():
    found = [each for each in NOTICES + OTHER_MACHINE_MAIL if urgency.is_dispute_notice("", each)]
    assert found == NOTICES


def test_an_urgent_ticket_is_drafted_first_and_says_why(vocion, tmp_path):
    (file := tmp_path / "t.csv").write_text(
        "id,email,body,priority,date\n"
        "T-1,al@example.com,Where is my order?,urgent,2026-01-01\n"
        "T-2,bo@example.com,Refund me or I will file a chargeback.,low,2026-01-02\n"
    )
    vocion("import", file)
    assert [each["ticketId"] for each in vocion.json("reviews", "list")] == ["T-2", "T-1"]
    assert [t["urgency"] for t in vocion.json("tickets", "list")] == [None, "chargeback threat"]


def test_a_ticket_stays_urgent_until_it_is_answered(vocion):
    def follow_up(name):
        [review] = take(vocion, mail("Any news?", In_Reply_To="<a@example.com>", Message_ID=name))
        return review, vocion.json("tickets", "list")[0]["urgency"]

    take(vocion, mail("Where is my order? I will take legal action."))
    review, why = follow_up("<b@example.com>")
    assert why == "legal matter"
    vocion("reviews", "approve", review["id"])
    assert follow_up("<c@example.com>")[1] is None


async def test_a_dispute_notice_needs_attention_and_is_never_drafted(vocion, engine):
    assert await to_thread(take, vocion, mail(NOTICES[0], **STRIPE)) == []
    assert await engine.triage.retry_failed() == 0
    assert len(await engine.store.read(queue.keys, QueueView.ATTENTION)) == 1
    assert await engine.store.read(queue.keys, QueueView.SKIPPED) == []
