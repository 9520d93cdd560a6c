"""Rewriting and translating the text on screen."""

import asyncio
import threading

import pytest

from engine.domain.review import Edit
from engine.errors import Conflict
from engine.service.lifecycle import open_engine
from tests.agents.starter import BOTH, DRAFTER, calls, decision, edit, kinds, shown, type_in
from tests.fake_model import MODEL, PAID_MODEL, Reply
from tests.support import APPROVE, add_workflow, bodies, mail, send, start, take

SIGNED = "\n\nAcme Support"
TYPED = "Hi Jo,\n\nI have put a spare lid in the post for you." + SIGNED
SHORT = "Hi Jo, a spare lid is in the post."
GERMAN = "Wo bleibt meine Bestellung? Sie ist seit einer Woche überfällig."
INVENTED = "All our products have a lifetime warranty."
IN_GERMAN = "Hallo Jo,\n\nAlle unsere Produkte haben eine lebenslange Garantie, und das ist gut."


@pytest.fixture
def desk(vocion, fake_model):
    """One reply that `builtin` has drafted."""
    take(vocion)
    return vocion


def rewrite(desk, *options, model=MODEL, command="rewrite"):
    return desk.json("--model", model, "reviews", command, 1, *options)


def evidence(desk):
    async def work():
        async with open_engine(desk.root) as engine:
            return [each.text for each in (await engine.reviews.item(1)).run.plan.reviewers_words]

    return asyncio.run(work())


def text_of(review):
    return {key: review[key] for key in ("draft", "body", "edit", "flags", "calls")}


def test_one_call_sees_the_edit_and_its_answer_is_what_goes_out(desk, fake_model):
    type_in(desk, body=TYPED, cc="sam@example.com")
    fake_model.say(SHORT)
    review = rewrite(desk, "--note", "shorter", model=PAID_MODEL)
    [asked] = fake_model.requests
    assert "a spare lid in the post" in asked.prompt and "Make it shorter" in asked.prompt
    assert "Acme Support" not in asked.prompt and "{{" not in asked.prompt
    assert review["draft"] == review["body"] == SHORT + SIGNED
    assert review["calls"][0]["input"]["cc"] == "sam@example.com"
    assert evidence(desk) == ["I have put a spare lid in the post for you."]
    assert [name for name, _ in calls(review)][-2:] == ["draft_reply", "rewrite"]
    assert review["trace"][-1]["cost"] > 0
    assert desk.json("stats")["cost"]["totalUsd"] == pytest.approx(review["trace"][-1]["cost"])
    desk("reviews", "approve", 1, code=1)  # Nobody has read this text yet.
    desk("reviews", "approve", 1, "--hash", review["hash"])
    assert bodies(desk.root) == [SHORT + SIGNED]


def test_a_translation_keeps_the_flags_that_only_english_can_raise(desk, fake_model):
    fake_model.say(f"Hi Jo,\n\n{INVENTED}", IN_GERMAN, f"{IN_GERMAN} Danke!", IN_GERMAN)
    rewrite(desk, "--note", "shorter")
    translated = rewrite(desk, "--for-customer", command="translate")
    for review in (translated, rewrite(desk, "--note", "warmer")):
        [flag] = [each for each in review["flags"] if each["kind"] == "unsupported"]
        assert flag["text"] == INVENTED and flag["note"].count("Before the translation") == 1
    assert "unsupported" not in kinds(rewrite(desk, "--note", "leave out the warranty"))
    assert "unsupported" in kinds(rewrite(desk, "--undo"))
    type_in(desk, body="Hallo Jo, es gibt keine Garantie.")
    assert "unsupported" not in kinds(shown(desk))


@pytest.fixture
def translated(desk, fake_model):
    """An invented sentence, in a language in which the checks cannot see that."""
    fake_model.say(f"Hi Jo,\n\n{INVENTED}", IN_GERMAN)
    rewrite(desk, "--note", "shorter")
    rewrite(desk, "--for-customer", command="translate")
    return desk


def carried(desk):
    return [(f["kind"], f["text"]) for f in shown(desk)["flags"] if f["note"].startswith("Before")]


def test_a_redraft_that_keeps_a_translation_keeps_its_flags(translated):
    flags = carried(translated)
    assert ("unsupported", INVENTED) in flags
    for _ in range(2):
        translated("reviews", "redraft", 1)
        assert shown(translated)["body"] == IN_GERMAN + SIGNED and carried(translated) == flags
    type_in(translated, cc="jo@example.com")
    assert carried(translated) == flags
    type_in(translated, body=shown(translated)["draft"])
    assert carried(translated) == []


def test_a_change_to_something_else_keeps_them(translated, fake_model):
    type_in(translated, body=IN_GERMAN.replace("Hallo", "Guten Tag") + SIGNED)
    assert ("unsupported", INVENTED) in carried(translated)
    fake_model.say(f"{IN_GERMAN} Schönes Wochenende!")
    rewrite(translated, "--note", "wish her a good weekend")
    assert ("unsupported", INVENTED) in carried(translated)


@pytest.mark.parametrize("how", ["translate --for-customer", "rewrite --note Deutsch"])
@pytest.mark.parametrize(
    ("english", "kind"),
    [
        (INVENTED, "unsupported"),
        ("I need to look into this, and will get back to you.", "unanswered"),
        ("We will waive the fee for you.", "promise"),
        ("I have attached the label for you.", "attachment"),
        ("You will have it by Friday.", "date"),
    ],
)
def test_no_kind_of_flag_is_lost_in_another_language(vocion, fake_model, how, english, kind):
    fake_model.say(decision(*BOTH), "A late order.", f"Hi Jo,\n\n{english}", IN_GERMAN)
    vocion("--model", MODEL, "import", vocion.write("../late.eml", mail()))
    assert kind in kinds(shown(vocion))
    command, *options = how.split()
    assert kind in kinds(rewrite(vocion, *options, command=command))
    vocion("reviews", "redraft", 1)
    assert kind in kinds(shown(vocion))


def test_undo_goes_back_exactly_one_rewrite_at_a_time(desk, fake_model):
    first = shown(desk)
    fake_model.say("It costs $77.", "Second.", "Third.")
    assert "amount" in kinds(rewrite(desk, "--note", "warmer"))
    assert text_of(rewrite(desk, "--undo")) == text_of(first)
    type_in(desk, body=TYPED)
    typed, second = shown(desk), rewrite(desk, "--note", "more formal")
    rewrite(desk, "--note", "fix the grammar")
    assert text_of(rewrite(desk, "--undo")) == text_of(second)
    assert text_of(rewrite(desk, "--undo")) == text_of(typed)
    assert evidence(desk) == []
    assert "no rewrite" in desk("reviews", "rewrite", 1, "--undo", code=1).stderr


def test_undo_loses_no_later_typing(desk):
    rewrite(desk, "--note", "shorter")
    type_in(desk, body=TYPED)
    assert "edited after" in desk("reviews", "rewrite", 1, "--undo", code=1).stderr
    assert shown(desk)["body"] == TYPED


@pytest.mark.parametrize("option", ["--note", "--expand"])
def test_the_reviewers_words_reach_the_model_and_bear_the_text_out(desk, fake_model, option):
    fake_model.say("Hi Jo,\n\nYou will have your refund in 5 days.\n\nBest regards,")
    review = rewrite(desk, option, "yes, refund, 5 days")
    assert "yes, refund, 5 days" in fake_model.requests[0].prompt
    assert "Where is my order #4821?" in fake_model.requests[0].prompt
    assert review["body"].endswith("5 days.\n\nBest regards,\nAcme Support")
    assert evidence(desk) == ["yes, refund, 5 days"]


def test_a_small_models_copy_of_the_tags_is_taken_off(desk, fake_model):
    fake_model.say(f'<data name="name">\nJo\n</data>\n\n<data name="our text">\n{SHORT}\n</data>')
    assert rewrite(desk, "--note", "shorter")["body"] == SHORT + SIGNED


def test_only_what_the_model_adds_is_unsupported(desk, fake_model):
    type_in(desk, body=TYPED)
    added = "All our teapots carry a lifetime warranty."
    fake_model.say(f"{SHORT} {added}")
    flags = rewrite(desk, "--note", "warmer")["flags"]
    assert [each["text"] for each in flags if each["kind"] == "unsupported"] == [added]
    desk("reviews", "redraft", 1)
    assert "unsupported" in kinds(shown(desk))


@pytest.mark.parametrize("header", [{}, {"cc": "sam@example.com"}])
def test_a_redraft_keeps_a_rewrite(desk, fake_model, header):
    type_in(desk, body=TYPED)
    fake_model.say(SHORT)
    rewrite(desk, "--note", "shorter")
    type_in(desk, **header)
    edit(desk, DRAFTER, "Best regards,", "Cheers,")
    desk("reviews", "redraft", 1)
    review = shown(desk)
    assert review["body"] == SHORT + SIGNED and "Cheers," in review["draft"]
    assert evidence(desk)
    assert rewrite(desk, "--undo")["body"] == TYPED


def test_the_signature_keeps_its_words_and_its_place(desk, fake_model):
    edit(desk, "workspace.yaml", 'signature: "Acme Support"', 'signature: "New name"')
    type_in(desk, body=f"{TYPED}\n\nP.S. its blue")
    fake_model.say("Hello.\n\n[signature]\n\nP.S. It is blue.")
    body = rewrite(desk, "--note", "fix the grammar")["body"]
    assert body == f"Hello.{SIGNED}\n\nP.S. It is blue."


@pytest.mark.parametrize(
    "answer",
    [
        Reply("Hi Jo, we", finish="length"),
        Reply("Hi", finish=None),
        Reply(status=401),
        "",
        '<data name="passage [1]">\nHi\n</data>',
        "Where is my order #4821? It is a week late.",
    ],
)
def test_a_failed_rewrite_changes_nothing_but_the_trace(desk, fake_model, monkeypatch, answer):
    monkeypatch.setattr("engine.models.llm.backend.PAUSE", 0)
    before, fake_model.script = shown(desk), lambda _: answer
    desk("--model", MODEL, "reviews", "rewrite", 1, "--note", "shorter", code=1)
    after = shown(desk)
    assert after["hash"] == before["hash"] and after["trace"][-1]["error"]


def test_a_text_that_the_model_cannot_see_whole_is_not_rewritten(desk):
    type_in(desk, body="漢字" * 9000)
    said = desk("--model", MODEL, "reviews", "rewrite", 1, "--note", "shorter", code=1)
    assert "too long" in said.stderr and shown(desk)["body"] == "漢字" * 9000


@pytest.mark.parametrize("meanwhile", ["edit", "typing", "approve", "reject", "cancel"])
async def test_a_rewrite_that_ends_too_late_changes_nothing(desk, fake_model, meanwhile):
    hold = threading.Event()
    fake_model.say(Reply("Too late now.", hold=hold))
    async with open_engine(desk.root, model=MODEL) as engine:
        task = asyncio.create_task(engine.drafter.rewriter.rewrite(1, "shorter"))
        while not fake_model.requests:
            await asyncio.sleep(0.01)
        match meanwhile:
            case "edit":
                await engine.editors.set_text(1, TYPED)
            case "typing":
                editor = await engine.editors.open(1)
                editor.type({"body": TYPED})
                await editor.save()
            case "approve":
                await engine.reviews.approve(1, edit=Edit({"body": TYPED}))
            case "reject":
                await engine.reviews.reject(1)
            case "cancel":
                task.cancel()
        hold.set()
        with pytest.raises((Conflict, asyncio.CancelledError)):
            await task
        item = await engine.reviews.item(1)
    assert not any("Too late" in each.body for each in item.revisions)
    assert item.spans[-1].name == "rewrite"


@pytest.mark.parametrize(
    "words", ["rewrite --note shorter", "rewrite --expand yes", "translate", "translate --reply ja"]
)
def test_builtin_says_that_it_needs_a_language_model(desk, words):
    before = shown(desk)
    assert "need a language model" in desk("reviews", *words.split(), 1, code=1).stderr
    assert shown(desk) == before


@pytest.mark.parametrize("options", [[], ["--note", " "], ["--expand", ""], ["--undo", "--note=x"]])
def test_bad_input_is_refused(desk, fake_model, options):
    desk("--model", MODEL, "reviews", "rewrite", 1, *options, code=2)
    assert not fake_model.requests


def test_only_a_reply_to_a_ticket_is_rewritten(vocion, fake_model):
    said = vocion("--model", MODEL, "reviews", "rewrite", start(vocion), "--note", "x", code=1)
    assert "not a reply" in said.stderr


def test_a_second_approval_is_rewritten_without_asking_for_the_first_again(vocion, fake_model):
    second = APPROVE | {"name": "second", "reviews": "review"}
    mailed = send(body="{{steps.second.output.body}}")
    add_workflow(vocion, APPROVE, second, mailed, slug="support-reply")
    take(vocion)
    vocion("reviews", "approve", 1)
    fake_model.say(SHORT)
    review = vocion.json("--model", MODEL, "reviews", "rewrite", 2, "--note", "shorter")
    assert review["draft"] == SHORT + SIGNED
    vocion("reviews", "approve", 2, "--hash", review["hash"])
    assert bodies(vocion.root) == [SHORT + SIGNED]


def test_translating_both_ways(vocion, fake_model, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "fr_FR:en")
    take(vocion, mail(GERMAN, Content_Type="text/plain; charset=utf-8"))
    before = shown(vocion)
    fake_model.say("Où est ma commande ?", "Nous cherchons.")
    for _ in range(2):
        read = rewrite(vocion, command="translate")
    assert (read["message"], read["reply"]) == ("Où est ma commande ?", "Nous cherchons.")
    first, _ = fake_model.requests  # The second reading came from the cache.
    assert "into French" in first.prompt and GERMAN in first.prompt
    assert shown(vocion)["hash"] == before["hash"]

    fake_model.say("Wir suchen. Sie kommt morgen.")
    review = rewrite(vocion, "--reply", "Nous cherchons. Elle arrive demain.", command="translate")
    assert GERMAN in fake_model.requests[-1].prompt
    assert "Elle arrive demain." in fake_model.requests[-1].prompt
    assert evidence(vocion) == ["Elle arrive demain."]
    vocion("reviews", "approve", 1, "--hash", review["hash"])
    assert bodies(vocion.root) == ["Wir suchen. Sie kommt morgen." + SIGNED]


def test_the_operators_language_is_a_setting(desk, fake_model, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "C")
    assert "English" in desk("reviews", "language").stdout
    assert "German" in desk("reviews", "language", "de").stdout
    assert "In German" in desk("--model", MODEL, "reviews", "translate", 1).stdout
    assert rewrite(desk, "--into", "日本語", command="translate")["language"] == "日本語"
    desk("reviews", "language", "<b>", code=2)
    assert "English" in desk("reviews", "language", "system").stdout
