"""Accepting, merging and rewording answers, and keeping them up to date."""

import asyncio
import re
import sqlite3
from contextlib import closing

import pytest

from engine.service.lifecycle import open_engine
from tests.answers.mailbox import Thread, threads
from tests.fake_model import MODEL

IRELAND = "How much is postage to Ireland?"


def questions(shop):
    with closing(sqlite3.connect(shop.root / ".vocion/store.db")) as db:
        return [question for (question,) in db.execute("SELECT question FROM examples")]


def test_an_answer_is_written_only_on_yes_and_its_questions_stay_in_the_store(shop):
    shop.history(threads("ireland"))
    id = shop.about("£9")["id"]
    declined = shop.vocion("learn", "accept", id, input="n\n", code=1)
    assert "Told to 3 customers" in declined.stdout
    assert shop.files() == {}
    words = "--title", "../Postage: [Ireland]", "--text", "# It is £9.\x1b[2J"
    said = shop.vocion("learn", "accept", id, *words, input="y\n").stdout
    assert shop.files() == {
        "knowledge/answers/postage-ireland.md": (
            f"---\nanswer: {id}\n---\n\n## ../Postage: [Ireland]\n\nIt is £9.[2J\n"
        )
    }
    assert "of the last 3 tickets" in said
    assert "How much is postage to Dublin?" in questions(shop)
    assert shop.proposed() == []


@pytest.mark.parametrize(
    "words",
    [
        ("accept",),
        ("accept", "--all", "--text", "x"),
        ("accept", "ID", "--text", " "),
        ("accept", "ID", "--kind", "rule"),
        ("merge", "ID", "ID"),
    ],
)
def test_bad_input_changes_nothing(shop, words):
    shop.history(threads("ireland"))
    id = shop.about("£9")["id"]
    shop.vocion("learn", *(id if each == "ID" else each for each in words), code=2)
    assert shop.files() == {}
    assert len(shop.proposed()) == 1


def test_only_the_tickets_that_an_answer_fits_are_redrafted_and_an_edit_stays(shop):
    shop.history(threads("ireland", "wholesale"))
    fits, edited = (shop.ask(name, "How much is postage to Dublin?") for name in ("Al", "Bo"))
    other = shop.ask("Cy", "Is the yard suitable for a wheelchair?")

    async def edit():
        async with open_engine(shop.root) as engine:
            await engine.editors.set_text(edited, "My own words.")

    asyncio.run(edit())
    skill = shop.root / "skills/draft-reply/SKILL.md"
    skill.write_text(skill.read_text("utf-8").replace("Best regards", "Cheerio"), "utf-8")
    assert "Redrafted 2 waiting tickets" in shop.accept_all()
    assert "£9" in shop.draft(fits)
    assert "My own words." in shop.draft(edited)
    assert "Cheerio" not in shop.draft(other)


def test_the_estimate_leaves_each_ticket_out(shop):
    told = "Postage to Ireland is £9."
    shop.history([Thread([], name, IRELAND, told) for name in ("Al Reed", "Bo Lowe", "Cy Moss")])
    asked = "Any mugs for Christmas?", "Is the teapot finished?", "When will stock return?"
    restock = "New stock comes out of the kiln every 14 days."
    shop.history([Thread([], f"Di {n * 3}", q, restock) for n, q in zip("abc", asked, strict=True)])
    assert re.search("answered 3 of the last 6 tickets, and 0 ", shop.accept_all())


def test_a_source_is_made_and_wired_when_the_agent_reads_no_folder(shop):
    (shop.root / "sources/knowledge.yaml").unlink()
    agent = shop.root / "agents/support/agent.yaml"
    agent.write_text(agent.read_text("utf-8").replace("[knowledge]", "[] # None yet."), "utf-8")
    shop.history(threads("ireland"))
    shop.accept_all()
    assert "connectorSources: [answers] # None yet." in agent.read_text("utf-8")
    assert "£9" in shop.vocion.json("search", "Ireland")[0]["text"]


def test_a_merged_proposal_gives_its_questions_to_the_other(shop):
    shop.history(threads("ireland", "wholesale", "hours"))
    kept, first, second = (shop.about(each)["id"] for each in ("£9", "35%", "10am"))
    shop.vocion("learn", "merge", kept, first)
    assert shop.about("£9")["customers"] == 6
    shop.vocion("learn", "accept", kept, "--yes")
    shop.vocion("learn", "merge", kept, second)
    assert shop.proposed() == []
    assert {"Could we stock your mugs in our gift shop?", "When is the studio shop open?"} < {
        *questions(shop)
    }


@pytest.fixture(params=["keywords", pytest.param("model", marks=pytest.mark.servers)])
def accepted(request, shop):
    if request.param == "model":
        request.getfixturevalue("search_model")
    shop.history(threads("ireland", "wholesale"))
    text = "We ship to Ireland.\nPostage to Ireland is £9, and\ntakes about a week."
    shop.vocion("learn", "accept", shop.about("£9")["id"], "--text", text, "--yes")
    shop.accept_all()
    return shop


@pytest.mark.parametrize(
    ("reply", "now"),
    [
        (
            "Postage to Ireland is now £11, Al. Hi to Rex!",
            "Ireland is £11, and takes",
        ),
        ("Postage to Ireland takes about two weeks.", "is £9, and takes about two weeks."),
        ("We no longer ship to Ireland.", "We no longer ship to Ireland.\nPostage"),
    ],
)
def test_a_newer_reply_that_says_otherwise_proposes_a_change(accepted, reply, now):
    accepted.told("Al Reed", IRELAND, reply)
    (change,) = accepted.proposed()
    assert now in change["text"]
    assert re.search(
        "^-.*\n(.*\n)*\\+", accepted.vocion("learn", "show", change["id"]).stdout, re.M
    )
    accepted.vocion("learn", "accept", change["id"], "--yes")
    assert sum(now in text for text in accepted.files().values()) == 1
    assert len(accepted.files()) == 2
    accepted.told("Bo Lowe", "Do you sell glaze?", "We sell glaze by the litre.")
    assert accepted.proposed() == []


def test_a_favour_another_case_and_an_overruled_reply_change_nothing(accepted):
    accepted.history(
        [
            Thread([], "Al Reed", IRELAND, "Postage to Ireland is £4."),
            Thread([], "Bo Lowe", "And to Galway?", "Postage to Ireland is £9."),
            Thread([], "Cy Moss", IRELAND, "Just this once, postage to Ireland is £2."),
            Thread([], "Di Nash", "To Norway?", "Postage to Norway is £19, and takes two weeks."),
            Thread([], "Ed Orr", "Express to Ireland?", "Express postage to Ireland is £25."),
            Thread([], "Flo Pym", "Do you ship to Peru?", "We do not ship to Peru."),
        ]
    )
    assert accepted.proposed() == []
    assert "And to Galway?" in questions(accepted)
    assert "To Norway?" not in questions(accepted)


def test_older_replies_do_not_undo_an_edit_of_the_file(accepted):
    accepted.told("Bo Lowe", IRELAND, "Postage to Ireland is £9.")
    for name, text in accepted.files().items():
        accepted.vocion.write(name, text.replace("£9", "£10"))
    assert accepted.proposed() == []


def test_one_reply_becomes_an_answer_without_its_customers_details(shop):
    review = shop.ask("Al Reed", "My wife Greta broke the lid of order 77120. I paid £31. Spares?")
    body = (
        "Hi Al,\\n\\nThanks for getting in touch about order 77120. Greta is not the first! I have"
        " refunded £31. Spare lids cost £6, Al, and come in two sizes:\\n\\n- small jars\\n- large"
        " jars\\n\\nUse the code LID-4410. We will post it to 4 Mill Lane on 3 May.\\n\\nBest,\\nRo"
    )
    shop.vocion("reviews", "approve", review, "--edit", f'{{"body": "{body}"}}')
    declined = shop.vocion("learn", "answer", review, input="n\n", code=1)
    assert "Left out or shortened: I have refunded £31." in declined.stderr
    assert shop.files() == {}
    shop.vocion("learn", "answer", review, "--yes")
    ((name, text),) = shop.files().items()
    kept = "Spare lids cost £6, and come in two sizes:\n\n- small jars\n- large jars\n"
    assert text.endswith(f"\n\n{kept}")
    assert "lid" in name
    assert "already an answer" in shop.vocion("learn", "answer", review, "-y", code=1).stderr
    unanswered = shop.ask("Bo Lowe", "Is the yard suitable for a wheelchair?")
    assert "holds nothing" in shop.vocion("learn", "answer", unanswered, "-y", code=2).stderr


def test_a_model_words_an_answer_but_may_add_nothing(shop, fake_model):
    shop.history(threads("wholesale"))
    reword = "--model", MODEL, "learn", "accept", shop.about("35%")["id"], "--reword", "--yes"
    good = "Trade buyers get 35% off an order of 24 pieces or more."
    for wording in (
        f"Trade prices\n{good.replace('35', '40')}",
        f"Trade prices\n{good} Ask for Gil.",
        f"Trade prices\n{good} As a goodwill gesture, postage is free.",
        good,
    ):
        fake_model.say(wording)
        assert "was not taken" in shop.vocion(*reword, code=1).stderr
    fake_model.say(f"**Title:** Do You Offer Trade Prices?\n\n{good}")
    shop.vocion(*reword)
    assert good in shop.files()["knowledge/answers/do-you-offer-trade-prices.md"]
    assert not re.search("cafe|restaurant|Galloway", str(fake_model.requests))


def test_a_hosted_model_is_not_asked_without_a_yes(shop):
    shop.history(threads("wholesale"))
    reword = "--model", "openai/gpt-4o", "learn", "show", shop.about("35%")["id"], "--reword"
    assert "is hosted" in shop.vocion(*reword, input="n\n", code=1).stderr


@pytest.mark.servers
def test_a_report_of_trouble_does_not_get_the_answer_to_an_enquiry(shop, search_model):
    shop.history(threads())
    shop.accept_all()
    assert "gift cards last" in shop.draft(shop.ask("Al", "How long can I use my gift card for?"))
    trouble = shop.ask("Bo", "My gift card doesn't work, it was refused with an error.")
    assert "need to look into this" in shop.draft(trouble)
    assert "gift cards last" in shop.vocion("reviews", "show", trouble).stdout


def test_accepting_everything_leaves_no_fresh_draft_stale(shop):
    shop.history(threads())
    review = shop.ask("Al", "How much is postage to Dublin?")
    shop.vocion("learn", "accept", "--all", "--yes")
    shop.vocion("work", "--once")
    shown = shop.vocion.json("reviews", "show", review)
    assert ("£9" in shown["body"], "Best," in shown["body"], shown["stale"]) == (True, True, False)


def test_a_draft_that_is_an_answer_is_not_saved_again(shop):
    shop.history(threads("ireland"))
    shop.accept_all()
    review = shop.ask("Al Reed", "How much is postage to Dublin?")
    assert "already an answer" in shop.vocion("learn", "answer", review, "-y", code=1).stderr


def test_a_question_that_runs_on_from_its_hello_is_an_example_without_the_signature(shop):
    shop.history(threads("ireland"))
    shop.accept_all()
    review = shop.ask("Al Reed", "Hi deliver to Ireland\n\nKind regards,\nAl Reed")
    shop.vocion("reviews", "approve", review)
    assert "deliver to Ireland" in questions(shop)
