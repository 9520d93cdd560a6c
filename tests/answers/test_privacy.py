"""Replies as people type them leave nothing personal in an answer. All people are made up."""

import csv
import json

import pytest

from tests.answers.mailbox import Thread, address, threads
from tests.fake_model import MODEL

ASKED = "Do you mend chipped mugs?"
FACT = "We mend chipped mugs for £8."
BARE = FACT.rstrip(".")
PEOPLE = ("Priya Nair", "Tomas Beck", "Uma Sethi")
SIGNATURE = "Ro Okafor\nStudio manager, The Pottery\nRing me on 07700 900123."


def export(shop, rows):
    """Each row is a name, an address, a question and our reply."""
    path = shop.root.parent / "export.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        numbered = ((f"T{number}", *row) for number, row in enumerate(rows))
        csv.writer(file).writerows([("id", "name", "email", "body", "reply"), *numbered])
    shop.vocion("import", path)


def saved_from(shop, name, question, reply):
    """The text that `learn answer` makes of this reply."""
    review = shop.ask(name, question)
    shop.vocion("reviews", "approve", review, "--edit", json.dumps({"body": reply}))
    shop.vocion("learn", "answer", review, "--yes")
    (text,) = shop.files().values()
    return text.split("\n\n", 2)[2].strip()


TYPED = [
    f"Hi NAME,\n\n{FACT}\n\nWarmly,\nRo\n\nOn Monday NAME <jo@example.com> wrote:\n> {ASKED}",
    f"{FACT}\n\nWarmly, Ro\n\nOn Tue, NAME wrote:\n> {ASKED}\n> I am in hospital.",
    f"{FACT}\n\nRo\n\nOn 3 May 2025, at 10:00, NAME <\njo@example.com> wrote:\n\nMine is blue.",
    f"{FACT}\n\nFrom: NAME\nSent: Monday\nTo: Ro\nSubject: Mug\n\nMine is blue.",
    f"Hi NAME,\n\n> {ASKED}\n{FACT}\n\n> My mug is blue\n\nBest,\nRo",
    f"{ASKED}\n\n{FACT}",
    f"hi name\n{BARE} name\ncheers ro",
    f"hey name {FACT}\nro x",
    f"name - {FACT} ta, ro",
    f"Morning NAME\n{FACT}\nSpeak soon\nRo",
    f"Hello NAME\n\n{FACT}\n\nHappy potting!\n\n{SIGNATURE}",
    f"{FACT}\n{SIGNATURE}",
    f"{FACT} Thanks, Ro",
    f"{FACT} Best wishes, Ro Okafor.",
    f"{FACT} Ro",
    f"{BARE} - Ro",
    f"{FACT}\n\nYours in clay,\nro and the team",
    f"{BARE} and ill throw in a coaster.",
    f"{FACT} ive refunded the postage. As you're a regular there's no deposit.",
]


@pytest.mark.parametrize("reply", TYPED)
def test_only_the_fact_is_proposed(shop, reply):
    def to(name):
        return reply.replace("NAME", name).replace("name", name.lower())

    export(shop, [(n, f"{n[:2]}@example.com", ASKED, to(n.split()[0])) for n in PEOPLE])
    assert [each["text"].rstrip(".") for each in shop.proposed()] == [BARE]


@pytest.mark.parametrize("reply", TYPED)
def test_only_the_fact_is_saved_from_one_reply(shop, reply):
    reply = reply.replace("NAME", "Priya").replace("name", "priya")
    text = saved_from(shop, "Priya Nair", ASKED, reply)
    assert text.rstrip(".") == BARE


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        (f"{ASKED}\n\nThanks, Peggy", f"Peggy {FACT}"),
        (f"{ASKED}\n\n- peggy", f"{BARE} peggy."),
        (f"its me again, call me peggy. {ASKED}", f"{FACT} the shelf marked peggy holds yours."),
        (ASKED, f"{BARE}, Marge."),
        (ASKED, f"hi peggy {FACT} the box is under oakes at the desk."),
        (f"{ASKED} my wife sandra dropped it", f"{FACT} sandra can drop it round any day."),
        (ASKED, f"{FACT} our van calls at 22 acacia avenue weekly. use code pegfree at the till."),
    ],
)
def test_nicknames_and_details_with_no_capital_are_left_out(shop, question, reply):
    assert saved_from(shop, "Margaret Oakes", question, reply) == FACT


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        ("Will Day", "We will mend a chipped mug for £8, and it takes a day."),
        ("Mark Long", "We mend chipped mugs, and the mark never shows for long."),
        ("Clay Mug Club", "We mend any chipped mug for £8."),
        ("Al Reed", "We mend chipped mugs in these glazes:\n\nCeladon\nTenmoku\nShino"),
        ("Al Reed", "Book a repair under Account - Repairs"),
        ("Al Reed", "Repairs cost £8. glaze included"),
        ("Al Reed", "Repairs cost £8.\nWe take Visa,\nMastercard and Amex"),
        ("Al Reed", "修理は八百円です。\n返送料は無料です"),
        ("Al Reed", "We mend these.\n\n- chipped mugs\n- cracked plates"),
        ("Al Reed", "We mend mugs.\n\nPrices\nA chip costs £8 to fill and glaze."),
        ("Al Reed", "We mend chipped mugs for £8, and we post them back anywhere in\nIreland"),
    ],
)
def test_what_only_looks_like_a_name_or_a_signature_stays(shop, name, reply):
    assert saved_from(shop, name, ASKED, reply).split() == reply.split()


def test_an_aside_that_only_one_was_told_goes(shop):
    asides = " like yours in nunney", " (ask for dave)", " so you and sandra are set"
    told = zip(PEOPLE, asides, strict=True)
    shop.history([Thread([], name, ASKED, f"{BARE}{aside}.") for name, aside in told])
    assert [each["text"] for each in shop.proposed()] == [FACT]


@pytest.mark.parametrize(
    ("who", "reply"),
    [
        ([("Hana Voss", f"{a}@example.com") for a in "abc"], "The kiln key is under the red pot."),
        (
            [
                ("", "hana.voss@example.com"),
                ("Voss, Hana", "hv@example.org"),
                ("Hana Voss", "x@a.example"),
            ],
            "The kiln key is under the red pot.",
        ),
        (
            [("", "hanav@gmail.com"), ("", "h.anav@googlemail.com"), ("", "hanav+a@gmail.com")],
            "The kiln key is under the red pot.",
        ),
        (
            [("H Voss", "a@example.com"), ("Hana", "b@example.com"), ("", "c@example.com")],
            "Hi Hana,\n\nThe kiln key is in locker 14, which opens with 4471.",
        ),
    ],
)
def test_one_customer_under_several_addresses_is_not_three(shop, who, reply):
    export(shop, [(*each, "Where is the kiln key?", reply) for each in who])
    assert shop.proposed() == []


def test_a_label_in_the_place_of_a_name_makes_nobody_one_person(shop):
    export(shop, [("Web Form", f"{each}@example.com", ASKED, FACT) for each in "abcdef"])
    assert [each["customers"] for each in shop.proposed()] == [6]


def test_one_reply_brings_no_code_name_or_favour_into_a_change(shop):
    shop.history(threads("ireland"))
    text = "We ship to Ireland. Postage to Ireland is £9. Ring 555010 about customs forms."
    shop.vocion("learn", "accept", shop.about("£9")["id"], "--text", text, "--yes")
    asked = "Do you ship to Ireland?"
    shop.told("Al Reed", asked, "Ring 900123 about customs forms.")
    shop.told("Bo Lowe", asked, "For you postage to Ireland is £4.")
    assert shop.proposed() == []
    shop.told("Cy Moss", asked, "We no longer ship to Ireland (dave).")
    assert shop.proposed()[0]["text"].startswith("We no longer ship to Ireland. Postage")


def test_forgetting_erases_the_reply_that_cast_doubt_on_a_proposal(shop):
    shop.history(threads("ireland"))
    shop.told("Al Reed", "Postage to Ireland?", "Postage to Ireland is currently £11.")
    assert "currently" in shop.about("£9")["doubt"]
    shop.vocion("tickets", "forget", address("Al Reed"))
    stored = (shop.root / ".vocion").glob("store.db*")
    assert not any(b"is currently" in each.read_bytes() for each in stored)


def test_a_model_gets_an_answer_without_its_example_questions(shop, fake_model):
    asked = f"{ASKED} It was my late uncle's."
    shop.history([Thread([], name, asked, FACT) for name in PEOPLE])
    shop.accept_all()
    ticket = shop.root.parent / "ticket.md"
    ticket.write_text(f"From: Al Reed <al@example.com>\nSubject: Mug\n\n{ASKED}", "utf-8")
    shop.vocion("--model", MODEL, "import", ticket)
    prompts = " ".join(each.prompt for each in fake_model.requests)
    assert FACT in prompts
    assert [each for each in ("uncle", *PEOPLE) if each in prompts] == []
