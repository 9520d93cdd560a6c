"""Card numbers and passwords stay away from a hosted model. All of these are made up."""

import time
from email.utils import formatdate

import pytest

from engine.models import secrets
from tests.agents.starter import BOTH, decision, shown
from tests.answers.mailbox import Shop, threads
from tests.fake_model import MODEL, PAID_MODEL
from tests.support import mail, take

CARD, PASSWORD, TRACKING = "4111 1111 1111 1111", "Tr0ub4dor&3", "9400 1000 0000 0000 0000 00"
TICKET = f"Order #4821, tracking {TRACKING}. Refund {CARD}. My password is {PASSWORD}."


@pytest.mark.parametrize(
    "marked",
    [
        "Charge «4111111111111111».",
        "«5555-5555-5555-4444» 12/27 cvv «123»",
        "exp 12/27 «4242 4242\n4242 4242» 123, security code is «9876»",
        "Amex «3782 822463 10005», PIN: «4455»",
        "My card number is «4111 1111 1111 1112»",
        "For order 4821 «4111111111111111»",
        "カード«４１１１１１１１１１１１１１１１»です",
        '{"note":"paid\\n«4111111111111111»","password":"«open sesame»"}',
        "my password is «sunshine» and it fails",
        "Password: «correct horse battery staple»\nUser: jo",
        "It fails. My password: «tulip tiger»",
        "my password's «Blue$ky9»",
        "A problem with my password: cannot log in",
        "I changed my password to «Summer2024!» yesterday",
        "The password for my account jo@example.com is «hunter2».",
        "login jo, pw «s3cret»",
        "The password I use is '«letmein»'",
        "My password is:\n\n«p@ssword»",
        "Mein Passwort lautet «Geheim123».",
        "Mon mot de passe est «soleil».",
        "ftp://jo:«hunter2»@example.com/",
        "«4111/1111/1111/1111», «4111 / 1111 / 1111 / 1111» or «4242_4242_4242_4242»",
        "It is «4111, 1111, 1111, 1111» or «4111 — 1111 — 1111 — 1111»",
        "«4111\u200b1111\u200b1111\u200b1111» and «４１１１－１１１１－１１１１－１１１１»",
        "> It is «4111-1111-\n> 1111-1111»",
        '{"note":"«4111 1111\\n1111 1111»"}',
        "«4 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1» or «411111 1111111111»",
        "My card's «4111 1111 1111 111»",
        "The card on that order is «4111 1111 1111 1111»",
        "«4111/1111/1111/1111»/12/27/«123»",
        "«4111 1111 1111 1111», exp 12/27, «123»",
        "The 3 digits on the back are «123». CV2 - «456». «789» is the CVC",
        "pass «hunter2!»",
        "user jo, pass «Hunter2»",
        "I tried pass «abc123» with no luck",
        "My pass is «hunter2», or maybe «hunter3»",
        "username jo pass «sunshine»",
        "jo@example.com, password «sunshine»",
        "u: jo p: «Hunter2»",
        "user/pass: jo / «sunshine»",
        "My login is jo@example.com / «Hunter2»",
        "My email and password are jo@example.com and «Hunter2»",
        "p/w «Hunter2», pswd: «sunshine», pasword -> «Hunter3», pass code «4821»",
        "«Hunter2!» is my password, and I tried «Hunter3» as the password",
        "I changed my password from «Hunter2» to «Hunter3»",
        "Password\n«Hunter2»\n**Password:** «Hunter3»\n| Password | «Hunter4» |",
        "My password is «P@ss.word1»",
        "Password: «sunshine» Can you look into why it will not let me in?",
        "My season pass expired. Day pass: Saturday. My pass is gold. My pass is A1234567.",
        "Boarding pass BA2490, ski pass is AB12345, my pass 48213 does not scan",
        "Please pass 48213 to the courier. It did not pass 3DS. User Jo, pass expired.",
        "I forgot my password, A48213 is my order. Login jo@example.com, order A1234",
        "Annual pass 12months. User guide: page12 is missing",
        "My email and password don't work on Windows11",
        "See [passwords](https://example.com/help?topic=a1) and [user IDs](https://example.com/u1)",
        "Orders 4820, 4111, 1111, 1111, 1111 and order 4111/1111/1111/1111",
        "Card charged 12/03/2026 14/03/2026, sizes 41, 11, 11, 11, 11, 11, 11, 11",
        "Order 4111111111111111, order no. 4242 4242 4242 4242, #5555555555554444",
        "Tracking number: 4111111111111111 or 1Z999AA10123456784 or 9400 4111 1111 1111 1111 00",
        "402-1234567-1234567, 1234567890123456, IMEI 356938035643809, +44 20 7946 0958",
        "I forgot my password. Order 48213 is late.",
        "My password is wrong, the password is not working, and the password was reset.",
        "Forgot password: cannot log in to my account.",
        "The password reset link was sent to jo@example.com at 10:30.",
        "I need a password to see order A1234. The password for my order is #4821.",
        "A password is 8-20 characters. Your password is case-sensitive.",
    ],
)
def test_what_is_a_secret(marked):
    text = marked.replace("«", "").replace("»", "")
    for start, end, _ in reversed(secrets.find(text)):
        text = f"{text[:start]}«{text[start:end]}»{text[end:]}"
    assert text == marked


def test_no_call_to_a_hosted_model_holds_them(vocion, fake_model, monkeypatch):
    monkeypatch.setenv("VOCION_MODEL", PAID_MODEL)
    fake_model.say(decision(*BOTH))
    [review] = take(vocion, mail(TICKET, Subject=f"Card {CARD}"))
    vocion("reviews", "rewrite", 1, "--note", "shorter")
    vocion("reviews", "translate", 1)
    fake_model.say(decision(outcome="answer"))
    vocion("chat", "-m", "What now?", "--ticket", review["ticketId"])
    prompts = [each.prompt for each in fake_model.requests]
    assert not any("1111 1111" in each or PASSWORD in each for each in prompts)
    read_it = [each for each in prompts if "#4821" in each]
    assert len(read_it) == 6
    assert all(TRACKING in each and "[masked card ending 1111]" in each for each in read_it)
    trace = str(shown(vocion)["trace"][2])
    assert "[masked password]" in trace and PASSWORD not in trace
    assert CARD in vocion.json("tickets", "list")[0]["body"]


def test_nor_does_the_customers_earlier_mail(vocion, fake_model, monkeypatch):
    old = "Refund 4111/1111/1111/1111.\nuser jo\npass: sunshine\nthe login page hangs"
    export = vocion.write(
        "../old.csv", f'email,body,reply\njo@example.com,"{old}",We refunded {CARD}.'
    )
    vocion("import", export)
    monkeypatch.setenv("VOCION_MODEL", PAID_MODEL)
    fake_model.say(decision(*BOTH))
    take(vocion, mail(Date=formatdate(time.time() + 60)))
    _, summary, draft = (each.prompt for each in fake_model.requests)
    assert "pass: [masked password]" in summary and "We refunded [masked card" in draft
    assert not any("4111" in each or "sunshine" in each for each in (summary, draft))


def test_nor_does_an_answer_that_is_reworded(vocion, fake_model):
    shop = Shop(vocion)
    shop.history(threads("wholesale"))
    id, text = shop.about("35%")["id"], "For trade prices, use the password Trade35."
    fake_model.say("Trade prices\nFor trade prices, use the password [secret 1].")
    vocion("--model", PAID_MODEL, "learn", "accept", id, "--text", text, "--reword", "--yes")
    assert "Trade35" not in fake_model.requests[0].prompt
    assert text in shop.files()["knowledge/answers/trade-prices.md"]


def test_the_drafter_is_told_what_a_mark_in_the_summary_means(vocion, fake_model, monkeypatch):
    monkeypatch.setenv("VOCION_MODEL", PAID_MODEL)
    fake_model.say(decision(*BOTH), "Details: [masked card ending 1111]")
    take(vocion, mail(TICKET))
    assert "never into a reply" in fake_model.requests[2].prompt


def test_the_operators_own_secret_comes_back_into_the_text(vocion, fake_model):
    take(vocion)
    fake_model.say("Use [secret 1].")
    words = "temporary password is Xk29!pq"
    review = vocion.json("--model", PAID_MODEL, "reviews", "rewrite", 1, "--expand", words)
    assert "Xk29" not in fake_model.requests[0].prompt
    assert review["body"].startswith("Use Xk29!pq.")


@pytest.mark.parametrize(
    ("model", "setting", "is_seen"),
    [(MODEL, "", True), (MODEL, "always", False), (PAID_MODEL, "never", True)],
)
def test_who_sees_them(vocion, fake_model, monkeypatch, model, setting, is_seen):
    monkeypatch.setenv("VOCION_MODEL", model)
    monkeypatch.setenv("VOCION_MASK", setting)
    take(vocion, mail(TICKET))
    assert (CARD in fake_model.requests[0].prompt) == is_seen
