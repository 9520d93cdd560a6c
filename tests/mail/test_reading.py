import base64
from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.domain.message import Skip
from engine.mail import parts
from engine.mail.addresses import is_address
from engine.mail.reading import read

OWN = {"help@shop.example"}
JO = "From: Jo <jo@example.com>"


def mail(*headers, body="Where is my order?"):
    data = body if isinstance(body, bytes) else body.encode()
    return read("\r\n".join([*headers, "", ""]).encode() + data, own=OWN)


def multipart(kind, *children):
    mark = f"{kind}{len(''.join(children))}"
    inside = "".join(f"--{mark}\n{child}\n" for child in children)
    return f"Content-Type: multipart/{kind}; boundary={mark}\n\n{inside}--{mark}--\n"


def test_threading_headers_match_in_any_case():
    found = mail(JO, "Message-Id: <b@example.com>", "references: <a@example.com>")
    assert (found.message_id, found.references) == ("<b@example.com>", ("<a@example.com>",))


def test_a_long_thread_keeps_its_first_and_latest_references():
    ids = [f"<{n}@example.com>" for n in range(200)]
    found = mail(JO, "References: " + "\r\n ".join(ids[:-1]), f"In-Reply-To: {ids[-1]}")
    assert found.references == (ids[0], *ids[-49:])


def test_a_form_is_answered_at_every_reply_to_address():
    found = mail(
        "From: Shop <noreply@shop.example>", 'Reply-To: "Doe, Jo" <jo@example.com>, sam@example.com'
    )
    assert found.reply_to == ("jo@example.com", "sam@example.com")
    assert (found.sender, found.sender_name, found.skip) == (
        "noreply@shop.example",
        "Doe, Jo",
        None,
    )


@pytest.mark.parametrize(
    ("header", "name", "address"),
    [
        ("boss@bank.example <jo@example.com>", "boss@bank.example", "jo@example.com"),
        ("Jo Doe jo@example.com", "Jo Doe", "jo@example.com"),
        ("jo@example.com (Jo Doe)", "Jo Doe", "jo@example.com"),
        ("=?utf-8?q?Doe=2C_Zo=C3=AB?= <jo@example.com>", "Doe, Zoë", "jo@example.com"),
        ("=?utf-8?q?a=0D=0ABcc:_x?= <jo@example.com>", "", "jo@example.com"),
        ("Zoë <zoë@exämple.com>", "Zoë", "zoë@exämple.com"),
        ('"a@b.example, c"@example.com', "", ""),
        ("(" * 5000, "", ""),
    ],
    ids=range(8),
)
def test_senders(header, name, address):
    found = mail(f"From: {header}")
    assert found.sender == address
    assert not name or found.sender_name == name
    assert "\n" not in found.sender_name


@pytest.mark.parametrize(
    ("headers", "reason"),
    [
        ([JO, "Auto-Submitted: auto-replied"], "auto-reply"),
        ([JO, "Auto-Submitted: auto-replied", "Return-Path: <>"], "auto-reply"),
        ([JO, "Subject: Automatic reply: your order"], "auto-reply"),
        ([JO, "Return-Path: <>"], "bounce"),
        (["From: MAILER-DAEMON@example.com"], "bounce"),
        (["From: Help <HELP@shop.example>"], "our own mail"),
        (["From: help@shop.example", "Reply-To: help@shop.example"], "our own mail"),
        ([JO, "List-Id: <talk.example.com>", "Reply-To: talk@lists.example"], "mailing list"),
        (
            ["From: noreply@mail.b.example", "Reply-To: hi@b.example", "List-Unsubscribe: <x>"],
            "mailing list",
        ),
        (["From: alerts@b.example", "Auto-Submitted: auto-generated"], "automated mail"),
        (["From: no-reply@bank.example"], "no-reply sender"),
        (["Subject: Hi"], "no sender address"),
        ([JO, "Auto-Submitted: no"], ""),
        ([JO, "Subject: Out of office hours, can I still call?"], ""),
        (["From: bruno.reply@example.com"], ""),
        ([JO, "Precedence: list", "List-Post: <mailto:help@shop.example>"], ""),
        (["From: help@shop.example", "Reply-To: jo@example.com"], ""),
        (["From: noreply@shop.example", "Reply-To: jo@example.com", "Precedence: bulk"], ""),
        (
            ["From: wp@shop.example", "Reply-To: jo@example.com", "Auto-Submitted: auto-generated"],
            "",
        ),
    ],
)
def test_skipping(headers, reason):
    assert mail(*headers).why_skipped == reason


def test_html_inside_related_inside_mixed():
    page = "Content-Type: text/html\n\n<style>p{}</style><p>Charged&nbsp;twice</p>"
    note = 'Content-Disposition: attachment; filename="log.txt"\n\nprivate'
    raw = multipart("mixed", multipart("related", page), "\nList footer", note)
    found = read(f"{JO}\n{raw}".encode())
    assert (found.body, found.attachments) == ("Charged twice\n\nList footer", ("log.txt",))


@pytest.mark.parametrize("plain", ["", "Please use an HTML-capable mail client."])
def test_a_useless_plain_part_gives_way_to_html(plain):
    raw = multipart("alternative", f"\n{plain}", "Content-Type: text/html\n\n<p>Refund please")
    assert read(f"{JO}\n{raw}".encode()).body == "Refund please"


def test_an_attached_mail_is_read_as_a_forward():
    inner = "Content-Type: message/rfc822\n\nFrom: bank@example.com\nSubject: Fee\n\nYou paid $9."
    body = read(f"{JO}\n{multipart('mixed', chr(10) + 'Why this?', inner)}".encode()).body
    assert body.startswith("Why this?") and body.endswith("Subject: Fee\n\nYou paid $9.")


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("iso-8859-1", "cp1252", "It’s 5 €"),
        ("us-ascii", "utf-8", "Grüße"),
        ("gb2312", "gbk", "退款請求"),
        ("koi8-r", "koi8-r", "Привет"),
        ("rot13", "utf-8", "Grüße"),
    ],
)
def test_charsets(label, codec, text):
    assert (
        mail(JO, f"Content-Type: text/plain; charset={label}", body=text.encode(codec)).body == text
    )


def test_a_character_split_over_two_encoded_words():
    assert (
        mail(JO, "Subject: =?utf-8?q?caf=C3?=\r\n =?utf-8?q?=A9?= au lait").subject
        == "café au lait"
    )


def test_flowed_lines_are_joined():
    kind = "Content-Type: text/plain; format=flowed"
    assert mail(JO, kind, body="One \r\nline.\r\n-- \r\nJo").body == "One line.\n-- \nJo"


def test_the_body_and_the_original_stay_unchanged():
    text = "a\x1b[2J\tb  \n\n\n  [/b] {{x}}\x00z"
    found = mail(JO, body=text)
    assert found.body == text and found.raw.endswith(text.encode())


def test_a_megabyte_of_text_loads():
    assert len(mail(JO, body="word " * 200_000 + "end").body) == 1_000_003


@pytest.mark.parametrize(
    ("raw", "why"),
    [
        (
            "".join(f"Content-Type: multipart/mixed; boundary={n}\n\n--{n}\n" for n in range(5000)),
            "nested",
        ),
        ("Content-Type: message/rfc822\n\n" * 5000, "nested"),
        (multipart("mixed", *["\nx"] * 5000), "parts"),
        ("\n" + "x" * (parts.MAX_TEXT + 1), "longer"),
        ("\n" * (parts.MAX_LINES + 1), "lines"),
    ],
    ids=range(5),
)
def test_a_mail_past_a_limit_is_skipped_with_its_sender(raw, why):
    found = read(f"{JO}\n{raw}".encode())
    assert found.sender == "jo@example.com"
    assert found.skip is Skip.UNREADABLE and why in found.why_skipped


SCRAPS = [
    *"<>@,;:\"()\\=?*' \t\r\n\x00\xff",
    *("jo@example.com", "=?utf-8?b?", "=?utf-16?q?=00=D8", "=?é?q?", "?=", "\n ", "%ff", "utf-7"),
    *("text/html", "multipart/mixed", "message/rfc822", "message/delivery-status", "base64"),
    *("; boundary=b", "; boundary*=x'y'", "; charset=", "; charset*=", "; name*0*=", "; name*="),
    *("\n--b\n", "\n\n", "x-uuencode", "quoted-printable", "1 Jan 2026 10:00 +9999", "idna''"),
]
NAMES = "From Reply-To To Subject Date Message-ID References Content-Type Content-Disposition"
scraps = st.lists(st.sampled_from(SCRAPS), max_size=10).map("".join)
header_names = st.sampled_from([*NAMES.split(), "Content-Transfer-Encoding"])


@settings(max_examples=300)
@given(st.dictionaries(header_names, scraps), scraps, st.binary(max_size=20))
def test_any_bytes_give_safe_fields(headers, body, tail):
    head = "".join(f"{name}: {value}\n" for name, value in headers.items())
    found = read(f"{head}\n{body}".encode("latin-1") + tail)
    lines = [found.subject, found.sender_name, found.message_id, *found.references]
    "".join([*lines, *found.attachments, found.body, found.quoted]).encode()
    assert not any("\r" in line or "\n" in line for line in lines)
    assert all(map(is_address, filter(None, [found.sender, *found.reply_to, *found.recipients])))


@given(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1))
def test_what_a_mailer_writes_comes_back(text):
    written = EmailMessage()
    written["Subject"] = f"=?utf-8?b?{base64.b64encode(text.replace('=?', '').encode()).decode()}?="
    written.set_content(text)
    assert read(bytes(written)).body == text


def test_every_client_reply_is_hello(shared):
    found = [read(file.read_bytes()) for file in (shared / "mail/clients").glob("*.eml")]
    assert [(each.body, each.skip) for each in found] == [("Hello", None)] * 12
    assert all("Hi" in each.quoted for each in found)


def test_every_outside_mail_is_a_ticket_or_a_skip(shared):
    found = {file.stem: read(file.read_bytes()) for file in (shared / "mail").rglob("*.eml")}
    bounces = {file.stem: "bounce" for file in (shared / "mail/bounces").iterdir()}
    skips = {name: each.skip for name, each in found.items() if each.skip}
    assert skips == bounces | {"raw_email_trailing_dot": "no-reply sender"}
    assert all(each.sender for each in found.values())
    assert [name for name in found if not found[name].body] == ["japanese_attachment_long_name"]
    assert not any("\ufffd" in each.body + each.subject for each in found.values())
    assert found["japanese_iso_2022"].body == "すみません。"
    assert found["japanese_attachment"].attachments == ("てすと.txt",)
    assert found["ks_c_5601-1987"].body == "스티해"
    assert found["example13"].body == found["example01"].body
    assert found["example06"].reply_to == ("smith@home.example",)
    assert found["raw_email_with_partially_quoted_subject"].subject.endswith('mid "漢字" tail')


@pytest.mark.parametrize(("address", "kept"), [("jo@bücher.example", True), ("jo@ü-.de", False)])
def test_a_sender_is_kept_only_if_a_reply_can_go_there(address, kept):
    assert bool(read(f"From: {address}\n\nHi".encode()).sender) == kept == is_address(address)
