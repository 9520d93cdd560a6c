import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.mail.quotes import fold, typed_into

WROTE = "On Mon, 5 Jan 2026 at 10:00, Shop <help@shop.example> wrote:"
SHOP = "Shop <help@shop.example>"
OUTLOOK = "From: Shop\nSent: Monday, January 5, 2026\nTo: Jo\nSubject: Order\n\nWhich order?"


@pytest.mark.parametrize(
    ("text", "new"),
    [
        (f"4821\n\n{WROTE}\n> Which order?", "4821"),
        (f"{WROTE}\n> Which order?\n\n4821", "4821"),
        (f"Hi,\n{WROTE}\n> Which order?\n4821", "Hi,\n4821"),
        (
            "4821\nOn Mon, 5 Jan 2026 at 10:00, Shop <\nhelp@shop.example> wrote:\n\n> Which?",
            "4821",
        ),
        ("4821\n\nOn Monday Shop <help@shop.example> wrote:\n> Which order?", "4821"),
        ("4821\nAm 05.01.2026 um 10:00 schrieb Shop:\n> Welche?", "4821"),
        ("4821\nLe 5 janv. 2026 à 10:00, Shop a écrit :\n> Laquelle ?", "4821"),
        ("4821\n2026年1月5日(月) 10:00 Shop <help@shop.example>:\n> どれ", "4821"),
        (f"On 3 May 2026 I ordered.\n{WROTE}\n> When?", "On 3 May 2026 I ordered."),
        (
            "4821\n\nOn Jan 5, 2026, at 10:00, Shop Care\n<help@shop.example>\nwrote:\n\n> Which?",
            "4821",
        ),
        ("4821\nOp 5 jan 2026 om 10:00 heeft Shop\nhet volgende geschreven:\n> Welke?", "4821"),
        ("4821\nma 5. jan. 2026 kl. 10:00 skrev Shop <help@shop.example\n>:\n\n> Hvilken?", "4821"),
        (f"4821\n\n{WROTE}\nWhich order?", "4821"),
        ("4821\n---- On Mon, 05 Jan 2026 10:00:00 help@shop.example wrote ----\nWhich?", "4821"),
        ('4821\n在 2026-01-05 10:00:00，"Shop" <help@shop.example> 写道：\n哪个?', "4821"),
        ("4821\n-------- Oprindelig besked --------Fra: Shop Dato: 05.01.2026\nHvilken?", "4821"),
        ("4821\n\nLähettäjä: Shop\nLähetetty: 5.1.2026\nAihe: Tilaus\n\nMikä?", "4821"),
        (f"4821\n\n________________\n{OUTLOOK}", "4821"),
        (f"4821\n\n{SHOP} schrieb am Mo., 5. Jan. 2026,\n10:00:\n> Welche?", "4821"),
        (f"4821\n\n{SHOP}, 5 Oca 2026 Pzt, 10:00 tarihinde şunu\nyazdı:\n\nHangi?", "4821"),
        (f"4821\n\nMissatge de {SHOP} del dia dl., 5 de gen.\n2026 a les 10:00:\n> Quina?", "4821"),
        (f"4821\n\n\u202bבתאריך 5 בינו׳ 2026 ב-10:00 מאת {SHOP}:\u202c\n> איזו", "4821"),
        ("4821\n\nJan 5, 2026, 10:00 by help@shop.example:\n> Which?", "4821"),
        (f"4821\n\nQuoting {SHOP}:\n> Which?", "4821"),
        ("4821\n\nShop Care wrote:\n> Which?", "4821"),
        ("4821\n\n---- Shop wrote ----\n\nWhich?", "4821"),
        (f"4821\n\nSent from Yahoo Mail on Android\n\n  {WROTE}   Which?", "4821"),
        (f"4821\n\nΑπό: {SHOP}\nΣτάλθηκε: 5/1/2026\nΘέμα: Order\n\nΠοια;", "4821"),
        (f"4821\n\nVon meinem iPad gesendet\n\n{WROTE}\n> Which?", "4821"),
        ("4821\n\n-- \nUm dich abzumelden, schreibe an\norders+unsubscribe@shop.example.", "4821"),
        (f"4821\n\nSent from my iPhone\n\n{WROTE}\n> Which?", "4821"),
        (f"{WROTE}\n> Which?\n4821\n> Thanks, Shop", f"{WROTE}\n> Which?\n4821"),
    ],
)
def test_history_is_folded(text, new):
    assert fold(text, reply=True)[0] == new


@pytest.mark.parametrize(
    "text",
    [
        f"{WROTE}\n> Which order?\n4821\n> Which card?\nVisa",
        f"My answers are below in red.\n\n{OUTLOOK} 4821",
        f"{OUTLOOK}\n\n4821",
        f"Hi Sam,\n\n{OUTLOOK}\n\n4821",
        "Hi!\n-----Original Message-----\nFrom: Shop\n\n> Which order?\n4821",
        f"Why?\n\n---------- Forwarded message ---------\n{OUTLOOK}\n{WROTE}\n> Pay now",
        "Why?\n\n> Begin forwarded message:\n>\n> From: Bank\n> Date: today\n> Subject: Fee",
        "I get this:\n> Error 500",
        "It fails\n> npm install\n> ENOENT",
        "On Monday at 10:30 your colleague wrote:\n> We will refund you.\nWhere is it?",
        "Hello again.\nOn 5 May 2026 you wrote:\nWe will refund you.\nWhere is it?",
        "Hello.\nOn 5/1/2026 at 10:30 the courier wrote:\nDelivered.\n\nIt was not.",
        f"You said:\n\n{WROTE}\nIt has left.\n\nWhere is it?",
        "My trip is this one.\nFrom: Leeds\nTo: York\nDate: 5 May\n\nCan I move it?",
        "Thanks\n-- \nJo\nP.S. Cancel order 12 too.",
        "Sent from my iPhone the photo will not upload",
        f"{WROTE}\n> Only a quotation",
    ],
)
def test_what_may_be_new_stays(text):
    assert fold(text, reply=True) == (text, "")


@pytest.mark.parametrize(
    ("history", "typed"),
    [
        (f"{OUTLOOK} 4821", "Which order? 4821"),
        (f"________\n\n{OUTLOOK}\n\nThe blue one.", "Which order?\n\nThe blue one."),
        (OUTLOOK.replace("Which order?", "Which\norder?<https://example.com/x>"), ""),
        (OUTLOOK.replace("Which order?", "A mail that we never saw."), ""),
        (f"{WROTE}\n\n> Which order? 4821", ""),
    ],
)
def test_only_words_added_to_our_own_mail_count_as_typed(history, typed):
    assert typed_into(history, ["Which order?", ""]) == typed


def test_a_forward_is_not_folded():
    assert fold(f"Why?\n\n{OUTLOOK}", reply=True, forward=True)[1] == ""


def test_a_contact_form_is_not_history():
    assert fold("New enquiry\nFrom: Jo\nDate: today\nSubject: Help\n\nIt broke.")[1] == ""


PIECES = ["", "> old", ">> older", WROTE, "new", "--", "Sent from my iPhone", "Note:", "________"]


@given(st.lists(st.sampled_from([*PIECES, OUTLOOK, "-----Original Message-----"])), st.booleans())
def test_no_line_is_lost(pieces, reply):
    text = "\n".join(pieces)
    body, quoted = fold(text, reply=reply)
    assert sorted(f"{body} {quoted}".split()) == sorted(text.split())
    assert body or not text.strip()


@given(st.lists(st.sampled_from(["", "> old", ">> older", f"{WROTE}\n> old", "new", "Note:"])))
def test_unmarked_text_is_never_folded_with_marked_history(pieces):
    assert fold("\n".join(pieces), reply=True)[0].count("new") == pieces.count("new")
