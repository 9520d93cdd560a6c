"""Text that is not UTF-8, in every place where it comes in."""

import base64
import json

import pytest

from tests.sources.vendor import Raw, Vendor, add_source, connect, find, sync

WESTERN = "I haven’t had my £20 back from the café."
POLISH = "Gdzie jest moje zamówienie? Proszę o zwrot pieniędzy."
RUSSIAN = "Здравствуйте, где мой заказ?"
JAPANESE = "注文した商品①がまだ届きません。"
# ①と髙, in ISO-2022-JP. Neither the circled digit nor this kanji is in the standard.
JIS = b"\x1b$B-!$H|b\x1b(B"


def bodies(vocion):
    return sorted(ticket["body"] for ticket in vocion.json("tickets", "list"))


def export(text):
    return f'Email,Description\r\njo@example.com,"{text}"\r\n'


def test_knowledge_in_a_code_page_reaches_the_draft_and_is_named(vocion):
    answer = "Parrot cages don’t ship abroad. The smallest costs £10."
    vocion.write("knowledge/cages.md", f"## Parrot cages\r\n\r\n{answer}\r\n".encode("cp1252"))
    [problem] = vocion.json("check")["problems"]
    assert (problem["severity"], problem["file"]) == ("warning", "knowledge/cages.md")
    assert "windows-1252" in problem["message"] and "don’t" in problem["message"]
    assert "windows-1252" in vocion("sync", "knowledge").stderr
    vocion("import", vocion.write("t.txt", "From: jo@example.com\n\nDo you ship parrot cages?"))
    [review] = vocion.json("reviews", "list")
    assert answer in vocion.json("reviews", "show", review["id"])["calls"][0]["input"]["body"]


def test_a_pasted_byte_does_not_garble_utf8_knowledge(vocion):
    vocion.write("knowledge/cages.md", "Parrot café, Größe 2, ".encode() + b"\xa310.")
    assert vocion.json("search", "parrot")[0]["text"] == "Parrot café, Größe 2, \ufffd10."
    assert "some bytes are not UTF-8" in vocion("check").output


@pytest.mark.parametrize("codec", ["cp1252", "utf-16"])
def test_workspace_files_as_windows_saves_them(vocion, codec):
    skill = vocion.root / "skills/draft-reply/SKILL.md"
    skill.write_bytes(skill.read_text("utf-8").replace("Hi ", "Grüß dich, ").encode(codec))
    manifest = "version: 1\norgId: cafe\nname: Café\nmail:\n  signature: Schöne Grüße vom Café\n"
    vocion.write("workspace.yaml", manifest.encode(codec))
    warned = [p["file"] for p in vocion.json("check")["problems"] if "1252" in p["message"]]
    assert warned == (["skills/draft-reply/SKILL.md", "workspace.yaml"] if "cp" in codec else [])
    vocion("import", vocion.write("t.txt", "From: jo@example.com\n\nWhere is my order?"))
    [review] = vocion.json("reviews", "list")
    body = vocion.json("reviews", "show", review["id"])["calls"][0]["input"]["body"]
    assert body.startswith("Grüß dich, ") and body.endswith("Schöne Grüße vom Café")


@pytest.mark.parametrize("name", ["Paweł Kęsy", "Łukasz Wójcik", "Petr Černý"])
def test_a_name_is_read_rightly_or_shown_as_it_was_read(vocion, name):
    rows = (
        f"email,body,name\njo@example.com,I haven’t had it,Jo\npk@example.com,Where is it?,{name}\n"
    )
    file = vocion.root.parent / "rows.csv"
    file.write_bytes(rows.encode("cp1250"))
    said = vocion("import", file)
    greeting = vocion.json("reviews", "show", 2)["calls"][0]["input"]["body"]
    called = greeting.removeprefix("Hi ").partition(",")[0]
    assert called.startswith((name[:4], name.split()[0])) and called in said.stderr


def test_each_import_names_the_encoding_that_it_assumed(vocion):
    record = json.dumps([{"email": "jo@example.com", "body": POLISH}], ensure_ascii=False)
    line = json.dumps({"email": "jo@example.com", "body": RUSSIAN}, ensure_ascii=False)
    files = {
        "a.csv": (export(WESTERN), "windows-1252"),
        "b.json": (record, "windows-1250"),
        "c.jsonl": (line, "windows-1251"),
        "d.txt": (f"From: jo@example.com\n\n{JAPANESE}", "shift_jis"),
    }
    for name, (text, encoding) in files.items():
        vocion.write(f"old/{name}", text.encode(encoding.replace("shift_jis", "cp932")))
    said = vocion("import", vocion.root / "old").stderr.splitlines()
    assert bodies(vocion) == sorted([WESTERN, POLISH, RUSSIAN, JAPANESE])
    for name, (_, encoding) in files.items():
        assert any(name in line and f"{encoding} was assumed" in line for line in said)


@pytest.mark.parametrize("codec", ["cp1251", "utf-8"])
def test_the_first_other_byte_may_come_after_megabytes(vocion, codec):
    filler = f"al@example.com,{'Thank you. ' * 50_000},solved\n" * 4
    table = f'Email,Description,Status\n{filler}jo@example.com,"{RUSSIAN}",open\n'
    said = vocion("import", vocion.write("t.csv", table.encode(codec))).stderr
    assert RUSSIAN in bodies(vocion) and ("assumed" in said) == (codec != "utf-8")


def test_a_named_encoding_replaces_the_guess_and_spares_utf8_json(vocion):
    vocion.write("old/a.csv", export("Grüße").encode("mac-roman"))
    vocion.write("old/b.txt", "From: jo@example.com\n\nGröße".encode("mac-roman"))
    vocion.write("old/c.json", '{"email": "jo@example.com", "body": "Café"}')
    said = vocion("import", vocion.root / "old", "--encoding", "macintosh").stderr
    assert bodies(vocion) == ["Café", "Größe", "Grüße"] and "assumed" not in said


def test_an_inbox_file_in_a_code_page(vocion):
    vocion.write("inbox/t.csv", export(WESTERN).encode("cp1252"))
    assert "windows-1252 was assumed" in vocion("sync", "inbox").stderr
    assert bodies(vocion) == [WESTERN]


def test_mail_with_a_missing_or_narrow_charset(vocion):
    word = b"=?ISO-2022-JP?B?" + base64.b64encode(JIS) + b"?="
    western, russian = WESTERN.encode("cp1252"), RUSSIAN.encode("koi8-r")
    mails = [  # The declared charset, the subject and the body, and then how both should read.
        ("", b"Gr\xf6\xdfe", western, "Größe", WESTERN),
        ("utf-8", b"Ma\xf1ana", western, "Mañana", WESTERN),
        ("us-ascii", "Да".encode("koi8-r"), russian, "Да", RUSSIAN),
        ("iso-8859-2", "Michał".encode("iso-8859-2"), b"Hello?", "Michał", "Hello?"),
        ("iso-8859-1", "Größe".encode(), b"Caf\xe9?", "Größe", "Café?"),
        ("ISO-2022-JP", word, JIS, "①と髙", "①と髙"),
        ("", JIS, JIS, "①と髙", "①と髙"),
        ("EUC-JP", b"Order", b"\xad\xa1\xa4\xc8\xfc\xe2", "Order", "①と髙"),
    ]
    for n, (charset, subject, body, *_) in enumerate(mails):
        head = f"From: c{n}@example.com\nContent-Type: text/plain; charset={charset}\nSubject: "
        vocion.write(f"old/{n}.eml", head.encode() + subject + b"\n\n" + body)
    vocion("import", vocion.root / "old")
    tickets = sorted(vocion.json("tickets", "list"), key=lambda ticket: ticket["from"])
    assert [(t["subject"], t["body"]) for t in tickets] == [mail[3:] for mail in mails]


def test_web_pages_with_no_charset_in_their_headers(vocion):
    pages = {
        "/guessed": f"<p>Parrot: {WESTERN}</p>".encode("cp1252"),
        "/declared": '<meta charset="iso-8859-2"><p>Parrot: Michał</p>'.encode("iso-8859-2"),
        "/robots.txt": b"",
    }
    with Vendor(lambda _, r: Raw(200, pages[r.path], {"Content-Type": "text/html"}), None) as site:
        add_source(vocion, "web", {"urls": [f"{site.url}/guessed", f"{site.url}/declared"]})
        vocion("apply")
        [problem] = sync(vocion)["problems"]
    assert "/guessed" in problem and "windows-1252 was assumed" in problem
    texts = {hit["text"] for hit in find(vocion, "parrot")}
    assert texts == {f"Parrot: {WESTERN}", "Parrot: Michał"}


def test_a_file_in_a_bucket(vocion):
    listing = (
        "<ListBucketResult><IsTruncated>false</IsTruncated><Contents><Key>a.md</Key><ETag>1</ETag>"
        "<Size>9</Size><LastModified>2026-01-01T00:00:00Z</LastModified></Contents>"
        "</ListBucketResult>"
    )
    file = Raw(200, f"Parrot: {WESTERN}".encode("cp1252"), {"Content-Type": "text/plain"})
    with Vendor(lambda _, request: file if ".md" in request.path else listing, None) as bucket:
        add_source(vocion, "s3", {"bucket": "docs"})
        connect(vocion, "s3", bucket.url, "key-id", "secret-key")
        [problem] = sync(vocion)["problems"]
    assert "a.md" in problem and "windows-1252 was assumed" in problem
    assert find(vocion, "parrot")[0]["text"] == f"Parrot: {WESTERN}"


def test_one_currency_sign_is_not_taken_for_a_letter(vocion):
    texts = dict.fromkeys(["I paid £20", "I paid ¥500", "It was “20£”.", "Café, £5"], "cp1252")
    texts |= {
        "Proszę o zwrot pieniędzy dla Łucji": "cp1250",
        "Siparişim nerede? £20 ödedim, değil mi": "cp1254",
    }
    for n, (text, codec) in enumerate(texts.items()):
        table = f'from,subject,body\r\njo{n}@example.com,Refund,"{text}"\r\n'
        vocion.write(f"old/{n}.csv", table.encode(codec))
    vocion("import", vocion.root / "old")
    assert bodies(vocion) == sorted(texts)
