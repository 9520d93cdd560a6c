"""Which answers a shop's past replies lead to, and what never enters one."""

import sqlite3
from contextlib import closing

import pytest

from tests.answers.mailbox import Thread, address, threads

# What an answer on each fact of shop.txt must say.
FACTS = {
    "returns": ("30 days", "thirty days"),
    "wrap": ("£3",),
    "dishwasher": ("dishwasher",),
    "microwave": ("gold rim",),
    "ireland": ("£9",),
    "broken": ("photo",),
    "classes": ("£45",),
    "hours": ("10am",),
    "collect": ("Click and Collect",),
    "delivery": ("working days",),
    "wholesale": ("35%",),
    "voucher": ("two years", "2 years"),
    "custom": ("12 letters",),
}
PRIVATE = """Miriam Derek Bartholomew Ludlow Sligo Harbour Leeds Alder Swindon 55102 GC-88213
£40 4471 KIND20 20% £62.50 07700 hip checked weekend patience wedding"""


def facts_in(proposed):
    said = [each["text"] for each in proposed]
    return [[f for f, keys in FACTS.items() if any(k in text for k in keys)] for text in said]


def check_privacy(shop):
    shop.accept_all()
    written = " ".join(f"{name} {text}" for name, text in shop.files().items()).lower()
    words = set(written.replace(".", " ").replace(",", " ").split())
    names = [word for each in threads() for word in each.name.split() if word != "Will"]
    assert [each for each in PRIVATE.split() if f" {each.lower()}" in written] == []
    assert [each for each in names if each.lower() in words] == []
    assert "look into" not in written


@pytest.mark.servers
def test_with_the_model_every_fact_told_three_times_is_learned_once(search_model, shop):
    shop.history(threads())
    assert sorted(facts_in(shop.proposed())) == sorted([fact] for fact in FACTS)
    check_privacy(shop)


def test_on_keywords_most_facts_are_learned_and_nothing_else(shop):
    shop.history(threads())
    proposed = shop.proposed()
    found = facts_in(proposed)
    assert all(len(each) == 1 for each in found)
    assert len(found) == len({each[0] for each in found}) >= 10
    counts = [len(each["evidence"]) for each in proposed]
    assert counts == sorted(counts, reverse=True)
    check_privacy(shop)


@pytest.mark.servers
def test_three_examples_are_enough_to_answer_most_new_tickets(search_model, shop):
    shop.history(threads())
    shop.accept_all()
    asked = {
        "I've changed my mind about the bowl. Can I get a refund if I post it back?": ["returns"],
        "It's for my niece's birthday. Would you wrap it up nicely?": ["wrap"],
        "Will the glaze survive a dishwasher?": ["dishwasher"],
        "Can I warm my coffee in the microwave in one of your mugs?": ["microwave"],
        "My parcel came today and the vase is in two pieces.": ["broken"],
        "I've never touched clay. Do you teach beginners?": ["classes"],
        "What are your opening times?": ["hours"],
        "How many days will shipping take?": ["delivery"],
        "We'd like forty plates for our bistro. Is there a trade price?": ["wholesale"],
        "When does a gift card run out?": ["voucher"],
        "I can't log in to my account.": [],
        "Do you take PayPal?": [],
        "Is there parking near you?": [],
    }
    drafts = [shop.draft(shop.ask(f"Asker {'abcdefghijklm'[n]}", q)) for n, q in enumerate(asked)]
    pairs = list(zip(facts_in({"text": each} for each in drafts), asked.values(), strict=True))
    assert [given for given, right in pairs if given and given != right] == []
    assert sum(bool(given) for given, _ in pairs) >= 8


@pytest.mark.servers
def test_a_fact_is_learned_whole_however_it_is_cut_into_sentences(search_model, shop):
    told = {
        "My kiln shelf has cracked. Could you fire my pots for me?": (
            "We can fire your own work for £18 a shelf. It takes about ten days."
        ),
        "Do you rent out kiln space?": "A shelf in the kiln is £18, and you should allow 10 days.",
        "I make things at home but have no way to bake them": (
            "Bring them in! Firing costs £18 per shelf. They will be ready in ten days."
        ),
    }
    more = [Thread([], f"Maker {'abc'[n] * 3}", *each) for n, each in enumerate(told.items())]
    shop.history([*threads(), *more])
    learned = shop.about("£18")
    assert learned["customers"] == 3
    assert "ten days" in learned["text"] or "10 days" in learned["text"]


def test_a_wording_that_points_back_is_passed_over(shop):
    told = (
        "After that, wipe the teapot with baking soda to lift tea stains.",
        "Baking soda lifts tea stains from a teapot.",
        "Wipe them with baking soda, which lifts tea stains from a teapot.",
    )
    asked = "How do I get tea stains off my teapot?"
    shop.history([Thread([], f"Buyer {'abc'[n] * 3}", asked, each) for n, each in enumerate(told)])
    assert [each["text"] for each in shop.proposed()] == [told[1]]


def test_one_customer_told_thrice_is_not_three_customers(shop):
    told = "The side gate opens with the brass lever."
    names = "Al Reed", "Al Reed", "Al Reed+shop", "Bo Reed"
    shop.history([Thread([], name, "How does the side gate open?", told) for name in names])
    assert shop.proposed() == []
    shop.told("Cy Lowe", "How does the side gate open?", told)
    assert [each["text"] for each in shop.proposed()] == [told]


def test_a_shared_sentence_loses_what_only_one_was_told(shop):
    shop.history(
        [
            Thread([], name, "Is the kiln room open to visitors?", f"The kiln room is open{rest}.")
            for name, rest in (
                ("Al Reed", " to visitors, and the divorce papers are safe in our office"),
                ("Bo Lowe", " to visitors like Hector, Bo"),
                ("Cy Moss", " to visitors with door code 7731"),
            )
        ]
    )
    assert [each["text"] for each in shop.proposed()] == ["The kiln room is open to visitors."]


def test_two_prices_for_two_places_stay_two_answers(shop):
    rows = [("France", "£12"), ("Norway", "£19")] * 3
    shop.history(
        [
            Thread(
                [], f"Buyer {'abcdef'[n] * 3}", f"Postage to {to}?", f"Postage to {to} is {sum}."
            )
            for n, (to, sum) in enumerate(rows)
        ]
    )
    texts = {each["text"] for each in shop.proposed()}
    assert texts == {"Postage to France is £12.", "Postage to Norway is £19."}


def test_each_product_keeps_its_own_figure_and_an_old_figure_goes(shop):
    told = [("teapot", 2), ("vase", 4), ("platter", 6), ("jug", 8), ("planter", 9), ("teapot", 3)]
    for thing, weeks in told:
        asked, reply = f"How long to make a {thing}?", f"A {thing} takes {weeks} weeks to make."
        shop.history([Thread([], f"Buyer {each * weeks}", asked, reply) for each in "abc"])
    texts = {each["text"] for each in shop.proposed()}
    assert texts == {f"A {thing} takes {weeks} weeks to make." for thing, weeks in told[1:]}


def test_what_a_passage_or_the_template_says_is_not_proposed(shop):
    ours = "If anything is unclear, just reply to this message."
    shop.history([e._replace(reply=f"{e.reply} {ours}") for e in threads("ireland", "wholesale")])
    assert sorted(facts_in(shop.proposed())) == [["ireland"], ["wholesale"]]
    assert "unclear" not in str(shop.proposed())
    page = "# Abroad\n\nPostage and delivery to Ireland cost £9. Allow about a week.\n"
    shop.vocion.write("knowledge/abroad.md", page)
    assert facts_in(shop.proposed()) == [["wholesale"]]


def test_a_footer_is_no_answer_and_joins_none(shop):
    footer = "Subscribers to our newsletter save 10% every spring."
    shop.history([each._replace(reply=f"{each.reply} {footer}") for each in threads()])
    proposed = shop.proposed()
    assert len(proposed) >= 9
    assert "newsletter" not in str(proposed)


def test_an_id_and_a_dismissal_outlast_new_replies_and_a_forgotten_customer(shop):
    shop.history(threads("ireland", "wholesale"))
    kept, dismissed = shop.about("£9")["id"], shop.about("35%")["id"]
    shop.vocion("learn", "dismiss", dismissed)
    shop.told("Al Reed", "Trade discount?", "We give 35% off orders of 24 pieces or more.")
    shop.told("Bo Lowe", "Postage to Ireland?", "Postage to Ireland is £9 and takes a week.")
    shop.proposed()
    for name in ("Lea Dunne", "Ed Galloway"):
        shop.vocion("tickets", "forget", address(name))
    assert [(each["id"], each["customers"]) for each in shop.proposed()] == [(kept, 3)]


@pytest.mark.parametrize("search", ["keywords", pytest.param("model", marks=pytest.mark.servers)])
def test_forgetting_erases_a_customers_words_and_vectors(request, shop, search):
    if search == "model":
        request.getfixturevalue("search_model")
    shop.history(threads("ireland", "wholesale"))
    shop.vocion("learn", "accept", shop.about("£9")["id"], "--yes")

    def stored():
        with closing(sqlite3.connect(shop.root / ".vocion/store.db")) as db:
            return db.execute("SELECT count(*) FROM reply_vectors").fetchone()[0], str(
                [*db.iterdump()]
            )

    assert "postage to Dublin" in stored()[1]
    for name in ("Max Tierney", "Gil Ibarra"):
        shop.vocion("tickets", "forget", address(name))
    vectors, everything = stored()
    assert vectors == (4 if search == "model" else 0)
    assert "Dublin" not in everything
    assert "at least 24 pieces" not in everything
    assert shop.proposed() == []


def test_a_long_history_is_grouped_in_cells(shop, monkeypatch):
    shop.history(threads("ireland", "wholesale", "hours", "classes"))
    monkeypatch.setattr("engine.authoring.answers.linkage.CELL", 12)
    assert {"ireland", "wholesale", "hours"} <= {each[0] for each in facts_in(shop.proposed())}


@pytest.mark.servers
@pytest.mark.parametrize(
    ("questions", "customers"),
    [
        (
            "I need a VAT invoice, please.|Could you send the invoice for the mugs?"
            "|How do I get a receipt for my order?",
            [6],
        ),
        (
            "What customs code do mugs have?|Customs in Canada want a declaration from me."
            "|Which papers does my parcel need at customs?",
            [3, 3],
        ),
    ],
)
def test_replies_that_share_only_a_phrase_are_one_answer_to_one_kind_of_question(
    search_model, shop, questions, customers
):
    invoice = "Can I have an invoice for my order?|Where do I get a VAT receipt for what I bought?"
    invoice += "|My office wants an invoice with VAT on it."
    told = {
        invoice: "Log in, open the purchase and press Print Paperwork at the bottom of the page.",
        questions: "Many people ask for that. Print Paperwork gives a PDF with the tax split out.",
    }
    pairs = [(each, reply) for asked, reply in told.items() for each in asked.split("|")]
    new = [
        Thread([], f"Asker {letter * 3}", *pair)
        for letter, pair in zip("abcdef", pairs, strict=True)
    ]
    shop.history([*threads(), *new])
    found = [each["customers"] for each in shop.proposed() if "Paperwork" in each["text"]]
    assert found == customers
