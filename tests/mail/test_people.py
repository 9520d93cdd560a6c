"""Who a mail is from, whom its reply goes to, and whether a person wrote it."""

import pytest

from engine.language.names import Person, first_name, is_firm, is_one_person
from engine.mail.reading import read
from tests.mail.test_reading import multipart

OWN = {"help@shop.example", "billing@shop.example"}
JO, TO_US = "From: Jo Park <jo@example.com>", "To: help@shop.example"
SAM, WORDPRESS = "From: Sam <sam@shop.example>", "From: Site <wordpress@shop.example>"
REPLY, GENERATED = "In-Reply-To: <1@shop.example>", "Auto-Submitted: auto-generated"
GROUP = "List-Id: <orders.shop.example>\nList-Post: <mailto:orders@shop.example>\nPrecedence: list"
ASKED = "My lamp is broken."
FILLED_IN = f"Name: Jo Park\nEmail: jo@example.com\nMessage: {ASKED}"
HTML, NO_PATH = "Content-Type: text/html", "Return-Path: <>"
LIKE = '<img alt="like" src="https://cdn.example/assets/reaction/like.png">'
OURS = "From: Shop <help@shop.example>\nSent: Monday\nTo: Jo\nSubject: Lamp\n\nIt has left."


def mail(*headers, body=ASKED, own=OWN):
    return read("\n".join([*headers, "", body]).encode(), own=own)


def test_the_others_are_kept_without_ourselves_and_machines():
    to = "To: Pat <pat@example.com>, Billing+2026@shop.example"
    found = mail(JO, to, "Cc: JO@example.com, noreply@example.com, sam@shop.example")
    assert found.copied == ("pat@example.com", "sam@shop.example")
    assert found.sent_to == "billing@shop.example"
    assert mail(JO, TO_US, "Cc: billing@shop.example").written_to == tuple(sorted(OWN))[::-1]


@pytest.mark.parametrize("own", [set(), {"sales@shop.example"}])
def test_an_address_that_is_not_known_to_be_ours_is_not_copied(own):
    assert mail(JO, TO_US, "Cc: pat@example.com", own=own).copied == ("pat@example.com",)


@pytest.mark.parametrize(
    "headers",
    [
        [JO, GROUP, "Reply-To: orders@shop.example"],
        ["From: 'Jo Park' via Orders <orders@shop.example>", GROUP, "X-MailFrom: jo@example.com"],
        ["From: Jo Park via Orders <orders@shop.example>", GROUP, "Reply-To: jo@example.com"],
        [JO, "List-Id: <orders.shop.example>", "Precedence: list"],
        ["From: Jo Park via Orders <orders@shop.example>", GROUP, "Cc: Jo Park <jo@example.com>"],
        ["From: orders@shop.example", "X-Original-From: Jo Park <jo@example.com>"],
        [JO, "List-ID: Orders <orders.shop.example>", "X-Original-Sender: jo@example.com"],
    ],
)
def test_mail_through_our_group_is_its_writers(headers):
    found = mail(*headers, "To: orders@shop.example")
    assert (found.requester, found.sender_name) == ("jo@example.com", "Jo Park")
    assert (found.skip, found.copied) == (None, ())


def test_an_outsider_cannot_name_another_original_sender():
    assert mail(JO, TO_US, "X-Original-Sender: boss@bank.example").requester == "jo@example.com"


@pytest.mark.parametrize(
    ("headers", "body", "reason"),
    [
        ([JO, GENERATED, REPLY], "Order 12, not 21.", ""),
        ([JO, GENERATED], "Ich brauche eine Rechnung.", ""),
        ([JO, GENERATED, "X-Mailer: Zendesk Mailer"], "Invoice for order 12, please.", ""),
        (["From: x7@marketplace.mall.example", "List-Unsubscribe: <x>"], "Late!\nUnsubscribe", ""),
        (["From: Jo <u-81f@mall.example>", "List-Unsubscribe: <x>"], ASKED, ""),
        ([JO, GENERATED], "Please send the invoice for order 12.", ""),
        ([JO, GENERATED], "Our order 12 has not arrived.", ""),
        ([JO, GENERATED, REPLY, "Precedence: bulk"], "I meant order 12.", ""),
        ([JO, GENERATED, REPLY], "Pat is out of the office, so could you send it to me?", ""),
        ([JO, "List-Unsubscribe: <x>"], "I want to unsubscribe from my plan.", ""),
        (
            ["From: r-8@mall.example", "List-Unsubscribe: <x>", "Subject: Jo sent you a message"],
            f"{ASKED}\nUnsubscribe",
            "",
        ),
        ([JO, GENERATED, REPLY], "Thanks! We will get back to you within a day.", "automated"),
        ([JO, GENERATED, REPLY], "Je suis absente jusqu’au 4 janvier.", "automated mail"),
        ([JO, GENERATED], "Your statement is ready under My Account.", "automated mail"),
        (["From: deals@mall.example", GROUP], "Sale!\nUnsubscribe", "mailing list"),
        (["From: ne-pas-repondre@bank.example"], "Votre relevé est prêt.", "no-reply sender"),
        ([JO, REPLY], "👍\n\nJo hat reagiert\n<https://x.example/?c=emojireactionemail>", "emoji"),
        ([JO, GENERATED], "Build 81 has failed.", "automated mail"),
        ([JO, GENERATED, REPLY], "Your request (81) has been received.", "automated mail"),
        ([JO, GENERATED, REPLY], "I am out of the office until May.", "automated mail"),
        ([JO, "List-Unsubscribe: <x>"], "My ten tips.\nUnsubscribe here.", "mailing list"),
        (["From: news@shop.example", GROUP], "Our spring sale.", "mailing list"),
        (["From: help+orders@shop.example"], ASKED, "our own mail"),
        ([SAM, "To: jo@example.com", "Cc: help@shop.example"], "It has left.", "our own mail"),
        ([SAM, TO_US], "Where are the labels?", ""),
        ([JO, REPLY], "[like]   Jo Park reacted to your message:\n________\nFrom: Shop", "emoji"),
        ([JO, REPLY], "[heart] Jo hat auf Ihre Nachricht reagiert:\n________\nVon: Shop", "emoji"),
        ([JO, REPLY, HTML], f"<table><tr><td>{LIKE}<td>Jo reagoi viestiisi:</table>", "emoji"),
        ([JO, REPLY, HTML], f"<p>{ASKED}<p>{LIKE} Jo reagoi viestiisi:", ""),
        (["From: no-reply@mx.example", NO_PATH], "Your message to jo@x.example failed.", "bounce"),
        (["From: postmaster@shop.example"], FILLED_IN, "bounce"),
        ([WORDPRESS, NO_PATH, REPLY], FILLED_IN, "bounce"),
        (
            ["From: no-reply@x.example", "Reply-To: x@desk.example", "Subject: Auto-reply: Lamp"],
            "We have received your message.",
            "auto-reply",
        ),
        ([JO, REPLY, "Content-Disposition: reaction"], "👍", "emoji"),
        ([JO, REPLY], "My boss reacted to your message: he wants a refund.", ""),
    ],
)
def test_people_are_told_from_machines_and_from_ourselves(headers, body, reason):
    why = mail(*headers, body=body).why_skipped
    assert why.startswith(reason) and bool(why) == bool(reason)


def test_sharing_a_public_provider_makes_nobody_a_colleague():
    headers = "From: jo@gmail.com", "To: pat@example.com", "Cc: shop@gmail.com"
    assert mail(*headers, own={"shop@gmail.com"}).skip is None


@pytest.mark.parametrize(
    "sender",
    [
        WORDPRESS,
        "From: no-reply@forms.example",
        "From: help@shop.example",
        "From: Contact form <hi@tool.example>",
    ],
)
@pytest.mark.parametrize(
    "body",
    [
        "Name: Jo Park\nE-mail: jo@example.com\nMessage: Write to pat@example.com too.",
        "From: Jo Park <jo@example.com>\nSubject: Lamp\n\nMessage Body:\nIt is broken.",
        "*Ihr Name*\n\nJo Park\n\n*E-Mail-Adresse*\n\njo@example.com\n\n*Nachricht*\n\nKaputt.",
        "name = Jo Park\nemail = jo@example.com\nmessage = It is broken.",
        "Name: Jo Park Email: jo@example.com Message: It is broken.",
        "Name: Jo Park\nEmail: jo@example.com\n\nMy lamp is broken.",
        "Nom : Park\nPrénom : Jo Park\nAdresse électronique : jo@example.com\nDemande : Cassée.",
        "Jo Park (jo@example.com) sent a message using the contact form.\n\nIt is broken.",
        "Name Jo Park\nEmail jo@example.com\nMessage It is broken.",
        "【お名前】Jo Park\n【メールアドレス】jo@example.com\n【お問い合わせ内容】壊れました",
    ],
)
def test_a_forms_visitor_is_read_from_its_text(sender, body):
    found = mail(sender, TO_US, "Cc: sam@shop.example", body=body)
    assert (found.requester, found.sender_name) == ("jo@example.com", "Jo Park")
    assert (found.skip, found.copied) == (None, ())


@pytest.mark.parametrize(
    ("headers", "body"),
    [
        ([WORDPRESS, NO_PATH], FILLED_IN),
        ([WORDPRESS, NO_PATH, "Reply-To: jo@example.com"], ASKED),
        ([WORDPRESS, "Subject: Out of office: hold my parcel"], FILLED_IN),
        ([WORDPRESS, "Subject: Fwd: Lamp"], FILLED_IN),
        ([WORDPRESS, "Subject: Re: Lamp"], f"New\n\n{JO}\nDate: May\nSubject: Lamp\nBody: {ASKED}"),
        ([WORDPRESS, "Cc: owner@home.example"], FILLED_IN),
        ([WORDPRESS], f"Friend's email: pat@example.com\n{FILLED_IN}"),
        (["From: postmaster@mg.shop.example", "Reply-To: jo@example.com"], ASKED),
        (["From: notifications@tool.example", "Reply-To: support@tool.example"], FILLED_IN),
        (["From: no-reply@tool.example", "Reply-To: submissions@toolmail.example"], FILLED_IN),
        (["From: hello@tool.example", "Subject: New submission"], FILLED_IN),
        (["From: c-9@crm.example", "Reply-To: jo@example.com", "Precedence: bulk"], FILLED_IN),
    ],
)
def test_a_form_is_the_visitors_however_it_is_sent(headers, body):
    found = mail(TO_US, *headers, body=body)
    assert (found.requester, found.skip) == ("jo@example.com", None)
    assert found.body.endswith(ASKED)


def test_a_relays_address_is_preferred_to_the_one_in_its_text():
    headers = "From: no-reply@mall.example", "Reply-To: reply+7f@mall.example", TO_US
    assert mail(*headers, body=FILLED_IN).requester == "reply+7f@mall.example"


@pytest.mark.parametrize(
    ("sender", "body"),
    [
        ("no-reply@pay.example", "You were paid $20.\nBuyer email: jo@example.com"),
        ("no-reply@bank.example", "Questions?\nEmail: care@bank.example"),
        ("wordpress@shop.example", "Order details\nOne lamp\nEmail: jo@example.com"),
        ("pat.guest@example.net", "Email: jo@example.com\nMessage: Send it to her."),
        ("pat@example.com", "Name: Jo\nEmail: jo@example.com\nMessage: Send it to her."),
    ],
)
def test_no_other_mail_is_redirected_by_its_text(sender, body):
    assert mail(f"From: {sender}", TO_US, body=body).requester == sender


@pytest.mark.parametrize("sender", [SAM, "From: help@shop.example"])
@pytest.mark.parametrize(
    ("prefix", "forward"),
    [
        ("Fwd", f"--- Forwarded message ---\n{JO}\nDate: 5 Jan 2026\nSubject: Lamp\n\n{ASKED}"),
        ("Fwd", f"> Begin forwarded message:\n>\n> {JO}\n> Subject: Lamp\n> To: Sam\n>\n> {ASKED}"),
        ("WG", f"Von: Jo Park [mailto:jo@example.com]\nGesendet: Montag\nAn: Sam\n\n{ASKED}"),
        ("Továbbítás", f"Feladó: Jo Park <jo@example.com>\nCímzett: Sam\nTárgy: Lamp\n\n{ASKED}"),
        ("Fwd", f"{JO}\nDatum: Montag\nAn: Sam\nKopie (CC): kim@shop.example\n\n{ASKED}"),
        ("FW", f'On 05/01/2026 10:00, "Jo Park" <jo@example.com> wrote:\n\n    {ASKED}'),
        (
            "FW",
            f"From: kim@shop.example\nSent: May\nTo: Sam\n\n{JO}\nSent: May\nTo: Kim\n\n{ASKED}",
        ),
    ],
)
def test_a_colleagues_forward_is_the_customers_without_the_note(sender, prefix, forward):
    found = mail(sender, TO_US, f"Subject: {prefix}: Lamp", body=f"What a bore.\n\n{forward}")
    assert (found.requester, found.sender_name, found.skip) == ("jo@example.com", "Jo Park", None)
    assert found.body == ASKED and "What a bore." in found.quoted


def test_a_colleague_may_forward_a_mail_as_an_attachment():
    inner = f"Content-Type: message/rfc822\n\n{JO}\nSubject: Lamp\n\n{ASKED}"
    raw = f"{SAM}\n{TO_US}\n{multipart('mixed', chr(10) + 'Yours.', inner)}"
    found = read(raw.encode(), own=OWN)
    assert (found.requester, found.body) == ("jo@example.com", ASKED)


@pytest.mark.parametrize(
    "prefix", ["I", "VB", "VS", "PD", "Redir.", "EXTERNAL: İLT", "Chuyển tiếp"]
)
def test_a_customers_forward_is_kept_under_any_prefix(prefix):
    block = "________\nFrom: Pat <pat@example.com>\nSent: Monday\nTo: Jo\nSubject: Lamp"
    found = mail(
        JO, TO_US, REPLY, f"Subject: {prefix}: Lamp", body=f"See this.\n{block}\n\n{ASKED}"
    )
    assert found.requester == "jo@example.com" and found.body.endswith(ASKED)


@pytest.mark.parametrize(
    ("headers", "above"),
    [
        ([], "I got this."),
        ([REPLY], "I got this:"),
        ([REPLY, "Subject: Re: Lamp"], "I got this."),
        ([REPLY, "Subject: Re: Lamp"], "I got this:\n\n-----Original Message-----"),
    ],
)
def test_text_under_a_pasted_header_block_is_kept(headers, above):
    block = "From: Shop\nSent: Monday\nTo: Jo\nSubject: It has shipped\n\nIt is on its way."
    assert mail(JO, *headers, body=f"{above}\n\n{block}\n\n{ASKED}").body.endswith(ASKED)


@pytest.mark.parametrize(
    "body",
    [
        f"The confirmation says\n\n{OURS}\n\nbut nothing came.",
        f"This is what you sent last week.\n\n{OURS}\n\nWhen?",
        f"Das habe ich gestern bekommen.\n\n{OURS}\n\nStimmt nicht.",
        f"Not so.\n\n{OURS}\n\nSend another.\n\nThanks, Jo",
        f"Not so.\n\n________\n{OURS}\n\nI never got my parcel.",
        f"Cancel it.\nJo\n\n{OURS}\n\nP.S. The shade too.",
        "It fails.\nJo\nThe error is\n> E500",
        "Here you go.\nJo\n\nShop wrote:\n> Size?\nLarge.\n> Colour?\nBlue.",
    ],
)
def test_a_reply_that_goes_on_under_our_mail_is_kept_whole(body):
    assert mail(JO, TO_US, REPLY, "Subject: Re: Lamp", body=body).body == body


@pytest.mark.parametrize(
    ("new", "history"),
    [
        ("I received the parcel.", f"{OURS}\nTrack my order"),
        ("Cancel it.", f"{OURS}\n\n{JO}\nSent: Sunday\nTo: Shop\n\nWhere is my order?\nJo"),
        ("Cancel it.\n\nJo", OURS.replace("Lamp", "Your parcel")),
        ("Cancel it.\nBest, Jo", "Shop Care wrote:\n\nIt has left."),
        ("Cancel it.\nJo Park\nAcme Ltd", "> It has left."),
    ],
)
def test_history_under_a_finished_letter_is_folded(new, history):
    assert mail(JO, TO_US, REPLY, "Subject: Re: Lamp", body=f"{new}\n\n{history}").body == new


def test_a_tagline_alone_leaves_the_subject_to_be_answered():
    assert mail(JO, body="Get Outlook for iOS<https://example.com/app>").body == ""


@pytest.mark.parametrize(
    "plain",
    ["This is a MIME message.", "Diese Nachricht lässt sich nicht anzeigen.", "Acme Ltd, Leeds"],
)
def test_html_is_read_when_the_plain_part_lacks_the_question(plain):
    page = f"Content-Type: text/html\n\n<p>{ASKED}<p>Acme Ltd, Leeds"
    assert read(
        f"{JO}\n{multipart('alternative', chr(10) + plain, page)}".encode()
    ).body.startswith(ASKED)


@pytest.mark.parametrize("text", ["", "[image: lamp.jpg]", "Sent from my iPhone"])
def test_a_photo_above_our_quoted_mail_has_no_text(text):
    quoted = "On 5 Jan 2026, at 10:00, Shop <help@shop.example> wrote:\n> Send a photo."
    photo = "Content-Type: image/png; name=lamp.png\n\nx"
    raw = multipart("mixed", f"\n{text}\n\n{quoted}", photo)
    assert read(f"{JO}\n{REPLY}\n{raw}".encode()).body == ""


@pytest.mark.parametrize(
    ("subject", "codec", "label"),
    [
        ("Größe für 49 €", "cp1252", ""),
        ("Größe für 49 €", "iso-8859-15", ""),
        ("Kdy přijde zboží?", "iso-8859-2", ""),
        ("Błąd płatności", "iso-8859-2", ""),
        ("Błąd płatności", "cp1250", ""),
        ("Très déçu, Renée", "cp1252", ""),
        ("Где мой заказ?", "koi8-r", "; charset=koi8-r"),
    ],
)
def test_raw_headers_are_read_as_the_body_is(subject, codec, label):
    raw = f"{JO}\nSubject: {subject}\nContent-Type: text/plain{label}\n\n{subject}".encode(codec)
    assert (read(raw).subject, read(raw).body) == (subject, subject)


def test_japanese_extensions_survive_in_a_header():
    assert mail(JO, "Subject: =?ISO-2022-JP?B?GyRCLSEtIhsoQg==?=").subject == "①②"


@pytest.mark.parametrize(
    ("name", "address", "called"),
    [
        ("Jo Park, MBA, CPA", "jo@example.com", "Jo"),
        ("Park, Dr. Jo", "jp@example.com", "Jo"),
        ("PARK Joanne", "jp@example.com", "Joanne"),
        ("Dipl.-Ing. Jo Park (Acme GmbH)", "jp@acme.example", "Jo"),
        ("Jo Park | Sales", "jp@acme.example", "Jo"),
        ("Jo Park", "jo@jopark.example", "Jo"),
        ("Mrs Park", "jp@example.com", ""),
        ("Jo Park, Acme", "jp@example.com", ""),
        ("Nordic Timber AB", "nt@example.com", ""),
        ("Park & Sons", "jp@example.com", ""),
        ("Tierarztpraxis Berger", "tb@example.com", ""),
        ("Joanne's Pies", "jp@example.com", ""),
        ("Golden Oak", "go@example.com", ""),
        ("Northgate Plumbing", "ng@example.com", ""),
        ("Blue Heron", "hello@blue-heron.example", ""),
    ],
)
def test_only_a_persons_first_name_is_used(name, address, called):
    assert ("" if is_firm(Person(name, address)) else first_name(name)) == called


@pytest.mark.parametrize(
    ("name", "address", "same"),
    [
        ("Park, Joanne", "cats@home.example", True),
        ("Joanne", "joanne.p@home.example", True),
        ("", "joanne+shop@example.com", True),
        ("Joanne", "cats@home.example", False),
        ("Sam Park", "joanne@home.example", False),
    ],
)
def test_another_address_needs_more_than_a_first_name(name, address, same):
    assert is_one_person(Person("Joanne Park", "joanne@example.com"), Person(name, address)) == same
