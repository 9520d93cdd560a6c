"""The evidence and the flags of a language model's reply, through the CLI."""

import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from engine.domain.ticket import Ticket
from engine.flags import replies
from engine.flags.sources import Role, SourceText
from engine.language.courtesy import is_courtesy
from engine.language.languages import language_of
from tests.agents.starter import BOTH, decision, wire
from tests.bench.claims import Case, review_of
from tests.fake_model import MODEL
from tests.support import mail, take

RETURNS = "You can return an unused item within 30 days. Sale items cannot be returned."
SHIPPING = "We ship to the United States, Canada and Ireland."
QUESTION = "I bought a jacket last week. Can I return it?"
ANSWER = "You can return an unused item within 30 days."
PUT_OFF = "I need to look into this before I can give you a reliable answer."
WORKFLOW = "workflows/support-reply/workflow.yaml"


def letter(*sentences, greeting="Hi Dana,"):
    return f"{greeting}\n\nThanks for getting in touch. {' '.join(sentences)}\n\nBest regards,"


@pytest.fixture
def drafted(vocion, fake_model):
    """The review of a ticket that the model answers with this draft."""

    def review(draft, ticket=QUESTION, passages=(RETURNS, SHIPPING)):
        return review_of(vocion, fake_model, Case(ticket, passages, draft, False, "Dana Reyes"))

    return review


def flags(review):
    return [(flag["kind"], flag["text"]) for flag in review["flags"]]


def kinds(review):
    return [flag["kind"] for flag in review["flags"]]


def bases(review):
    return {each["text"]: each["basis"] for each in review["evidence"]}


def edited(vocion, body):
    vocion("reviews", "approve", 1, "--edit", json.dumps({"body": body}))
    return vocion.json("reviews", "show", 1)


def test_each_sentence_has_its_evidence_and_repeated_flags_share_a_line(vocion, drafted):
    said = "I see that you bought a jacket last week."
    reworded = "Items that haven't been used can be sent back within thirty days."
    invented = "All our products have a lifetime warranty.", "We also offer gift wrapping."
    review = drafted(letter(said, reworded, *invented))
    assert [(each["basis"], each["source"]) for each in review["evidence"][:4]] == [
        ("courtesy", ""),
        ("courtesy", ""),
        ("supported", "The customer"),
        ("supported", review["passages"][0]["title"]),
    ]
    assert review["evidence"][3]["quote"] == ANSWER
    assert all(review["body"][e["start"] : e["end"]] == e["text"] for e in review["evidence"])
    assert flags(review) == [("unsupported", each) for each in invented]
    printed = vocion("reviews", "show", 1).stdout
    assert printed.count("Flag (unsupported)") == 1
    assert f"supported   {reworded}\n" in printed and f"“{ANSWER}”" in printed


@pytest.mark.parametrize(
    ("sentence", "kind"),
    [
        ("You cannot return an unused item.", "unsupported"),
        ("Sale items can be returned.", "unsupported"),
        ("You can return a used item.", "unsupported"),
        ("We do not accept returns.", "unsupported"),
        ("We do not ship to Canada.", "unsupported"),
        ("I'm happy to confirm that shipping is free.", "unsupported"),
        ("Return shipping to Canada is free.", "unsupported"),
        ("We ship by drone.", "unsupported"),
        ("Items can be exchanged for cash.", "unsupported"),
        ("This is a known bug that our engineers are fixing.", "unsupported"),
        ("Your return reached us yesterday.", "date"),
        ("I have posted a label to you.", "not-done"),
        ("I have cancelled your order.", "not-done"),
        ("Your address has been updated.", "not-done"),
        ("Please find the label attached.", "attachment"),
        ("I need to check with our warehouse about the rest.", "unanswered"),
    ],
)
def test_one_wrong_sentence_is_flagged_beside_a_true_one(drafted, sentence, kind):
    review = drafted(letter(ANSWER, sentence))
    assert kind in kinds(review)
    assert all(text in sentence for _, text in flags(review))
    assert bases(review)[sentence] != "supported"


@pytest.mark.parametrize(
    ("passage", "sentence", "is_flagged"),
    [
        ("Guests can view but not edit.", "Guests can edit.", True),
        ("Guests can view but not edit.", "Guests can view, but they cannot edit.", False),
        ("Guests can see every page except billing.", "Guests can see billing.", True),
        ("Guests can see every page except billing.", "Guests see all pages but billing.", False),
        ("Pans must not go in the dishwasher.", "Keep pans out of the dishwasher.", False),
        ("We ship only to Ireland.", "We don't ship to Peru, as we only ship to Ireland.", False),
    ],
)
def test_a_denial_counts_however_it_is_put(drafted, passage, sentence, is_flagged):
    review = drafted(letter(sentence), f"About Peru, and this: {passage}", [passage])
    assert flags(review) == [("unsupported", sentence)] * is_flagged


def test_a_reply_that_opens_with_their_name_may_chat(drafted):
    assert flags(drafted(f"Oh no, Dana!\n\nThat's heartbreaking.\n\n{ANSWER}")) == []


def test_a_reversal_names_its_source(drafted):
    review = drafted("You cannot return an unused item.")
    assert ANSWER in review["flags"][0]["note"]
    assert review["evidence"][0]["basis"] == "reversed"


@pytest.mark.parametrize(
    "sentence",
    [
        "I'm so sorry that the jacket let you down. Have a wonderful weekend!",
        "You cannot return an item after 30 days.",
        "Items on sale are not eligible for return.",
        "Don't forget that you can return an unused item.",
        "Thanks for the photo that you attached.",
        "If that doesn't work for you, let me know and I'll look into it.",
        "Could you send me your order number? I'll look into it right away.",
    ],
)
def test_paraphrase_and_courtesy_raise_nothing(drafted, sentence):
    assert flags(drafted(letter(ANSWER, sentence))) == []


@pytest.mark.parametrize(
    ("opening", "is_flagged"),
    [
        ("Ha, sleeves have a mind of their own!", False),
        ("Nobody enjoys a surprise like that.", False),
        ("Our warehouse was flooded.", True),
        ("You will need the original tags and box.", True),
    ],
)
def test_amid_small_talk_only_a_hard_claim_is_flagged(drafted, opening, is_flagged):
    review = drafted(letter(f"{opening}\n\n{ANSWER}"))
    assert flags(review) == [("unsupported", opening)] * is_flagged


@pytest.mark.parametrize(
    ("ticket", "sentence"),
    [
        ("Your site says that I can return an item within 90 days.", ANSWER.replace("30", "90")),
        ("I was told my jacket has a lifetime warranty.", "Your jacket has a lifetime warranty."),
        ("Do you ship to Australia?", "Yes, we ship to Australia."),
    ],
)
def test_a_customers_claim_does_not_bear_out_our_policy(drafted, ticket, sentence):
    assert flags(drafted(letter(sentence), ticket)) == [("unsupported", sentence)]


def test_knowledge_that_the_model_was_not_given_bears_a_sentence_out(drafted):
    filler = [f"Jacket number {n} that you bought is easy to return." for n in range(3)]
    sentence = "Gift wrapping costs $4 at the checkout."
    review = drafted(letter(sentence), "About the jacket that I bought.", [*filler, sentence])
    assert sentence not in str(review["passages"])
    assert (flags(review), bases(review)[sentence]) == ([], "supported")


def test_a_period_from_another_passage_must_be_about_the_same_thing(drafted):
    damaged = "Report a cracked vase within 14 days."
    review = drafted(letter(ANSWER.replace("30", "14")), passages=[RETURNS, damaged])
    assert "unsupported" in kinds(review)


def test_somebody_elses_mail_bears_nothing_out(drafted):
    sentence = "Our lamps come with free engraving."
    saved = f"From: pat@example.com\nTo: help@example.org\nSubject: Lamps\n\n{sentence}"
    review = drafted(letter(ANSWER, sentence), passages=[RETURNS, saved])
    assert flags(review) == [("unsupported", sentence)]


def test_what_the_author_wrote_bears_a_sentence_out(vocion, drafted):
    skill = vocion.root / "skills/draft-reply/SKILL.md"
    skill.write_text(f"{skill.read_text()}\nTell them that our Leeds showroom opens on weekends.\n")
    review = drafted(letter(ANSWER, "Our Leeds showroom is open on weekends."))
    assert flags(review) == []
    assert review["evidence"][3]["source"] == "skills/draft-reply/SKILL.md"


def test_what_the_reviewer_typed_is_never_unsupported(vocion, drafted):
    invented, typed = "We also offer gift wrapping.", "I have cancelled your lifetime warranty."
    drafted(letter(ANSWER, invented))
    review = edited(vocion, letter(ANSWER, invented, typed))
    assert flags(review) == [("unsupported", invented)]
    assert bases(review)[typed] == "typed"


def test_an_edit_that_a_redraft_keeps_does_not_make_the_old_draft_typed():
    old, typed = "We also offer gift wrapping.", "Our owner knits every scarf."
    versions = [(old, old), (old, f"{old} {typed}"), ("Another draft.", f"{old} {typed}")]
    assert replies.typed_sentences(versions) == {typed}
    assert replies.typed_sentences([*versions, (typed, typed)]) == {typed}


def test_our_earlier_reply_bears_out_only_the_deed_that_it_reported():
    thread = SourceText(Role.OURS, "Us", "I have cancelled order 4821. Refunds go to your card.")
    for sentence, expected in {
        "We have cancelled order 4821.": [],
        "We have cancelled order 5555.": ["not-done"],
        "I have refunded you.": ["not-done"],
    }.items():
        found = replies.check(replies.ReplyToCheck(sentence, Ticket("T", "a", "", ""), [thread]))
        assert [flag.kind for flag in found.flags] == expected


def test_a_call_that_ran_bears_out_the_deed(vocion, fake_model):
    wire(vocion, tools=["gmail.send"])
    plan = decision("summarize_ticket", "gmail.send", "draft_reply")
    claim = "I have emailed the warehouse."
    call = {"to": "warehouse@example.com", "subject": "Parcel", "body": "Where is it?"}
    fake_model.say(plan, "A summary.", call, claim)
    vocion("--model", MODEL, "import", vocion.write("../a.eml", mail("My parcel is late.")))
    assert ("not-done", claim) in flags(vocion.json("reviews", "show", 2))
    vocion("reviews", "approve", 1)
    fake_model.say(plan, "A summary.", claim)
    vocion("--model", MODEL, "reviews", "redraft", 2)
    review = vocion.json("reviews", "show", 2)
    assert (flags(review), review["evidence"][0]["source"]) == ([], "gmail.send")


@pytest.mark.parametrize(
    ("greeting", "name"),
    [("Hi John,", "John"), ("Dear Ms. Reyes,", None), ("Hi Dee,", None), ("Hello there,", None)],
)
def test_a_greeting_must_name_the_customer(drafted, greeting, name):
    review = drafted(letter(ANSWER, greeting=greeting), f"{QUESTION}\n\nThanks,\nDee")
    assert flags(review) == ([("name", name)] if name else [])


GERMAN = "Kann ich die Jacke zurückgeben? Sie ist mir zu klein. Unused item."


def test_a_reply_in_another_language_is_flagged(drafted):
    (flag,) = drafted(letter(ANSWER), GERMAN)["flags"]
    assert flag["note"] == "The customer wrote in German, and this is in English."


def test_a_reply_in_their_language_from_english_knowledge_is_unchecked(drafted):
    sentence = "Sie können einen unbenutzten Artikel innerhalb von 30 Tagen zurückgeben."
    review = drafted(f"Hallo Dana,\n\n{sentence}", GERMAN)
    assert (flags(review), bases(review)[sentence]) == ([], "unchecked")


def test_a_question_that_is_left_out_is_flagged(drafted):
    review = drafted(letter(ANSWER), "Can I return my jacket, and do you sell gift cards?")
    assert flags(review) == [("question", "do you sell gift cards?")]


@pytest.mark.parametrize(
    ("draft", "kind"),
    [
        (letter("I need to look into this before I can answer."), "unanswered"),
        (letter("I don't have any information about returning an unused item."), "unanswered"),
        (letter("We value your custom."), "unanswered"),
        ("The customer wants to return a jacket.", "not-a-reply"),
        ("Category: Returns", "not-a-reply"),
        ("return_request", "not-a-reply"),
    ],
)
def test_what_is_no_answer_is_flagged(drafted, draft, kind):
    assert kind in kinds(drafted(draft))


@pytest.mark.parametrize(
    ("draft", "state"), [(ANSWER, "done"), ("Let me check this.", "in_review")]
)
def test_trust_releases_an_answer_and_no_non_answer(vocion, fake_model, draft, state):
    workflow = yaml.safe_load((vocion.root / WORKFLOW).read_text())
    del workflow["steps"][0]
    vocion.write(WORKFLOW, json.dumps(workflow).replace("steps.review.output", "input"))
    rule = {"action": "gmail.send", "autoApproveAbove": 0.5, "enabled": True}
    vocion.write("trust.yaml", json.dumps({"rules": [rule]}))
    vocion.write("knowledge/returns.md", RETURNS)
    vocion("apply")
    fake_model.say(decision(*BOTH), QUESTION, letter(draft, greeting="Hi Jo,"))
    vocion("--model", MODEL, "import", vocion.write("../a.eml", mail(QUESTION)))
    assert [each["state"] for each in vocion.json("tickets", "list")] == [state]


def test_builtin_says_once_that_it_has_no_answer(vocion):
    take(vocion, mail("Do you sell parrots?", Subject="Parrots"))
    review = vocion.json("reviews", "show", 1)
    assert kinds(review) == ["unanswered"]
    assert bases(review)[PUT_OFF] == "courtesy"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Thanks for", "Thank you for", [("question", PUT_OFF)]),
        ("Thanks for getting in touch.", "", [("question", PUT_OFF)]),
        (PUT_OFF, "We sell no parrots.", []),
        (PUT_OFF, "I will check with the owner.", []),
    ],
)
def test_an_edit_that_leaves_the_put_off_is_still_flagged(vocion, old, new, expected):
    take(vocion, mail("Do you sell parrots?", Subject="Parrots"))
    body = vocion.json("reviews", "show", 1)["body"]
    assert flags(edited(vocion, body.replace(old, new))) == expected


def test_an_inserted_passage_bears_out_its_own_facts(vocion, drafted):
    wrapping = "Wrapping costs $4, and takes two days."
    drafted(letter(ANSWER), passages=[RETURNS, wrapping])
    assert flags(edited(vocion, letter(ANSWER, wrapping))) == []


def test_an_inserted_passage_of_the_starters_is_flagged_as_made_up(vocion):
    take(vocion, mail("Do you sell parrots?", Subject="Parrots"))
    sample = vocion.json("search", "refund")[0]["text"]
    assert kinds(edited(vocion, sample)) == ["sample"]


def test_the_workflows_own_cc_is_not_flagged_but_a_reviewers_is(vocion, drafted):
    text = (vocion.root / WORKFLOW).read_text()
    vocion.write(WORKFLOW, text.replace("      draft:", "      cc: Log@example.org\n      draft:"))
    assert flags(drafted(letter(ANSWER))) == []
    vocion("reviews", "approve", 1, "--edit", '{"cc": "log@example.org, al@example.com"}')
    assert flags(vocion.json("reviews", "show", 1)) == [("recipient", "al@example.com")]


def test_forgetting_a_customer_erases_the_quotes(vocion, drafted):
    review = drafted(letter("I see that you bought a jacket last week.", ANSWER))
    vocion("tickets", "forget", review["ticketId"], input="y\n")
    assert b"bought a jacket" not in (vocion.root / ".vocion/store.db").read_bytes()


def test_a_reply_that_is_too_long_to_check_says_so(drafted):
    assert kinds(drafted(letter(*[ANSWER] * (replies.MAX_SENTENCES + 1)))) == ["unchecked"]


PIECES = [
    *"\n\r .,?:-*İ。",
    "Hi ",
    "Jo",
    "not ",
    "I have sent ",
    "item",
    "30",
    "\nRegards\n",
    "1. ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_evidence_lies_in_order_within_any_text(text):
    reply = replies.ReplyToCheck(
        text, Ticket("T", "a", text, text), [SourceText(Role.KNOWLEDGE, "K", RETURNS)]
    )
    found = replies.check(reply)
    places = [at for each in found.evidence for at in (each.start, each.end)]
    assert places == sorted(places) and all(each.text(text).strip() for each in found.evidence)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Thanks so much for taking the time to write.", True),
        ("Please don't hesitate to get in touch.", True),
        ("Can you help me, please?", True),
        ("Sorry, I did not get your email.", False),
        ("Thanks, but I still need a reply.", False),
        ("Could you let me know the time?", False),
        ("Let me know if it is free.", False),
        ("I hope to get it back soon.", False),
    ],
)
def test_a_problem_in_polite_words_is_not_courtesy(sentence, expected):
    assert is_courtesy(sentence) is expected


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Where is my order?", "English"),
        ("¿Dónde está mi pedido?", "Spanish"),
        ("Où est ma commande ?", "French"),
        ("Waar is mijn bestelling?", "Dutch"),
        ("注文はどこですか", "Japanese"),
        ("Где мой заказ?", "a language in Cyrillic"),
        ("Order 4821", ""),
        ("Missä tilaukseni on? Se on jo viikon myöhässä.", "Finnish"),
    ],
)
def test_a_language_is_named_only_when_it_is_clear(text, language):
    assert language_of(text) == language
