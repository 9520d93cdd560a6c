import pytest

from engine.language.names import first_name
from engine.models.builtin import extract
from tests.agents.starter import BOTH, DRAFTER, calls, edit, kinds, shown, ticket
from tests.support import mail, take


def with_template(vocion, block):
    head = "---\nslug: draft_reply\nname: Draft\ndescription: Drafts.\n---\n"
    vocion.write(DRAFTER, f"{head}```template\n{block}\n```\n")


def test_a_draft_is_the_template_the_passage_and_the_signature(vocion):
    take(vocion, mail("I was billed twice for order #4821, $64.00 each time.", Subject="Bill"))
    review = shown(vocion)
    assert review["summary"].splitlines()[1:] == ["Order: #4821", "Amount: $64.00"]
    assert review["body"].startswith("Hi Jo,\n\nThanks for getting in touch about order #4821.\n\n")
    assert review["passages"][0]["text"] in review["body"]
    assert "temporary hold" in review["body"]
    assert review["body"].endswith("Best regards,\nAcme Support")
    assert [(span["kind"], span["name"], span["depth"]) for span in review["trace"]] == [
        ("agent", "support", 0),
        ("model", "decide", 1),
        ("model", "summarize_ticket", 1),
        ("search", "search", 1),
        ("model", "draft_reply", 1),
    ]
    assert calls(review) == [(name, False) for name in ["decide", *BOTH]]


@pytest.mark.parametrize(
    ("subject", "body", "state"),
    [
        ("Re: Where is it?", "Thanks so much, that worked!\n\nJo", "skipped"),
        ("Thanks", "Thanks! Could you also cancel my order?", "in_review"),
        ("Thanks", "Thanks. Send the invoice too.", "in_review"),
        ("Thanks", "Thanks for nothing.", "in_review"),
        ("Thanks", "Thank you, but it is still broken", "in_review"),
        ("Thank you", "Your driver carried it upstairs for my mum. No need to reply.", "skipped"),
        ("Thank you", "Please close my account. No need to reply.", "in_review"),
        ("Cancel order 4821", "Thanks", "in_review"),
    ],
)
def test_only_a_plain_thank_you_gets_no_reply(vocion, subject, body, state):
    take(vocion, mail(body, Subject=subject))
    assert ticket(vocion)["state"] == state


def test_a_person_can_ask_for_a_reply_to_a_thank_you(vocion):
    take(vocion, mail("Thank you!", Subject="Thanks"))
    assert "thank-you" in ticket(vocion)["reason"]
    vocion("tickets", "retry", ticket(vocion)["id"])
    vocion("work", "--once")
    assert ticket(vocion)["state"] == "in_review"


def test_thanks_after_an_unanswered_request_does_not_bury_it(vocion):
    take(vocion, mail("Please cancel my order.", Subject="Oops"))
    later = {"Message_ID": "<b@example.com>", "Date": "Tue, 03 Nov 2026 10:00:00 +0000"}
    (review,) = take(
        vocion, mail("Thanks!", Subject="Re: Oops", References="<a@example.com>", **later)
    )
    assert "You can cancel" in shown(vocion, review["id"])["body"]


def test_a_follow_up_does_not_get_the_same_answer_again(vocion):
    take(vocion, mail("Why?", Subject="Charged twice"))
    vocion("reviews", "approve", 1)
    later = {"Message_ID": "<b@example.com>", "Date": "Tue, 03 Nov 2026 10:00:00 +0000"}
    again = mail(
        "It is a week now.", Subject="Re: Charged twice", References="<a@example.com>", **later
    )
    take(vocion, again)
    assert "unanswered" in kinds(shown(vocion, 2))


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ("Hi\n{{nmae}}", "SKILL.md:8: {{nmae}} names no placeholder. Did you mean `name`?"),
        ("{{#orders}}x", "SKILL.md:7: {{#orders}} is not closed. Add {{/orders}}."),
        ("{{#name}}x{{/orders}}", "{{#name}} is not closed"),
        ("x{{/name}}", "closes nothing"),
        ("Hi {{name},", "half a placeholder"),
        ("Hi {name}", "half a placeholder"),
        ("{{amounts}}", "gives no text"),
        ("a\n```\n```template\nb", "this skill has 2"),
    ],
)
def test_a_template_typo_fails_the_ticket_with_its_cure(vocion, block, message):
    with_template(vocion, block)
    take(vocion, code=1)
    assert ticket(vocion)["state"] == "failed"
    assert message in ticket(vocion)["reason"]


def test_a_skill_with_no_block_says_so(vocion):
    edit(vocion, DRAFTER, "```template", "```")
    take(vocion, code=1)
    assert "needs one fenced `template` block" in ticket(vocion)["reason"]


def test_a_customers_braces_are_never_expanded(vocion):
    with_template(vocion, "{{input}}")
    take(vocion, mail("Please explain {{name}} and {{#passage}}."))
    assert "Please explain {{name}} and {{#passage}}." in shown(vocion)["body"]


def test_a_redraft_note_is_said_to_be_unread(vocion):
    take(vocion)
    vocion("reviews", "redraft", 1, "--note", "Shorter")
    (flag,) = [flag for flag in shown(vocion)["flags"] if flag["kind"] == "note-ignored"]
    assert "only a language model" in flag["note"]


@pytest.mark.parametrize(
    ("read", "text", "found"),
    [
        (extract.orders, "Orders #11-22 and AB-9001, then order no. 777.", "#11-22, AB-9001, 777"),
        (extract.orders, "I order 20 mugs. See invoice #4821 and my order 12.50 total", ""),
        (extract.orders, "Can I order 500 mugs?", ""),
        (extract.amounts, "It cost $1,204.50, or 30,00 €, not 12.", "$1,204.50, 30,00 €"),
        (first_name, "Reyes, Dana", "Dana"),
        (first_name, "Dr. MARY-ANN LEE", "Mary-Ann"),
        (first_name, "Billing Team", ""),
        (first_name, "jo@example.com", ""),
        (first_name, "J. Doe", ""),
        (extract.request, "Hi team,\n\nIt broke. Can you help?\n\nJo", "It broke. Can you help?"),
        (extract.request, "Hallo, wo ist es?\n\nViele Grüße\nJana Roth", "wo ist es?"),
        (extract.request, "Hi my order is late, help", "my order is late, help"),
    ],
)
def test_what_the_rules_read(read, text, found):
    assert read(text) == found
