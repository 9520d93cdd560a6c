import csv
import io
import json
import zipfile
from datetime import datetime

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.domain.message import Message
from engine.domain.problem import Problem
from engine.mail.parts import MAX_TEXT
from engine.sources.files.reader import Layout, read_messages
from engine.text import iso

HEADER = ["Ticket ID", "Subject", "Description", "Email", "Created at"]
ROWS = [
    ["1", "Café", 'Hello,\n\nthe crème brûlée torch; "Pro"', "zoe@example.com", "2026-03-04 09:30"],
    ["2", "Señor", "It’s broken", "li@example.com", "2026-03-15 10:00"],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
fuzz = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def load(tmp_path):
    def load(name, data, **options):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        items = list(read_messages(tmp_path / name, Layout(**options), ()))
        problems = [item for item in items if isinstance(item, Problem)]
        return [item for item in items if isinstance(item, Message)], problems

    return load


def table(rows=(HEADER, *ROWS), **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def workbook(*worksheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for rows in worksheets:
        worksheet = book.create_sheet()
        for row in rows:
            worksheet.append(row)
    book.save(file)
    return file.getvalue()


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


TYPED = [[int(row[0]), *row[1:4], datetime.fromisoformat(row[4])] for row in ROWS]
SAVED = {
    "plain.csv": table(),
    "bom.CSV": "\ufeff" + table(),
    "semicolon.csv": table(delimiter=";"),
    "declared.csv": "sep=|\n" + table(delimiter="|"),
    "mac.csv": table().replace("\r\n", "\n").replace("\n", "\r"),
    "unicode.txt": table(delimiter="\t").encode("utf-16"),
    "titled.tsv": table(
        [["Tickets, March"], [], HEADER, ROWS[0], [""] * 5, ROWS[1]], delimiter="\t"
    ),
    "shouted.csv": table([[f" {name.upper().replace(' ', '_')} " for name in HEADER], *ROWS]),
    "joined.csv": table([HEADER, ROWS[0], HEADER, ROWS[1]]),
    "book.xlsx": workbook([["Notes"]], [["Report"], [], HEADER, *TYPED]),
    "worksheets.xlsx": workbook([HEADER, TYPED[0]], [HEADER, TYPED[1]]),
    "list.json": json.dumps(RECORDS, indent=2).encode("utf-16"),
    "wrapped.json": json.dumps({"count": 2, "tickets": RECORDS, "next": None}),
    "other.json": json.dumps({"export": RECORDS}),
    "keyed.json": json.dumps({record["Ticket ID"]: record for record in RECORDS}),
    "lines.json": jsonl(*RECORDS),
    "meta.jsonl": "\ufeff" + jsonl({"_meta": {"count": 2}}, *RECORDS).replace("\n", "\r\n\r\n"),
    "list.jsonl": json.dumps(RECORDS),
}


@pytest.mark.parametrize("name", SAVED)
def test_however_it_was_saved(load, name):
    found, problems = load(name, SAVED[name])
    assert problems == []
    assert [[m.external_id, m.subject, m.body, m.sender] for m in found] == [r[:4] for r in ROWS]
    assert iso(found[0].received_at) == "2026-03-04T09:30:00Z"


ZENDESK = "Summation column,Id,Requester,Requester id,Requester email,Subject,Status,Created at"


def test_zendesk_export_is_refused_until_it_has_a_body(load):
    row = "1,77,Jo Doe,9001,jo@example.com,Help,Open,2009-09-01 19:02"
    found, [problem] = load("z.csv", f"{ZENDESK}\n{row}\n")
    assert not found and "no body column" in problem.message and "--map" in problem.message
    [jo], _ = load("z.csv", f"{ZENDESK},Story [txt]\n{row},Hi\n", mapping={"body": "story"})
    assert (jo.external_id, jo.sender_name, jo.sender) == ("77", "Jo Doe", "jo@example.com")


@pytest.mark.parametrize("column", ["Email", "Contact ID", "Contact"])
def test_freshdesk_export(load, column):
    header = f"Ticket ID,Subject,Status,Priority,Source,Created time,Description,{column}"
    rows = "5,Help,Open,Urgent,Email,,<div>It broke</div>,jo@example.com\n6,Old,Closed,,,,Hi,"
    [open, closed], problems = load("f.csv", f"{header}\n{rows}")
    assert (open.sender, open.body, open.priority) == ("jo@example.com", "It broke", "urgent")
    assert (closed.sender, closed.why_skipped, problems) == ("", "already closed in the export", [])


def test_help_scout_conversations(load):
    one = {"id": 3, "subject": "Help", "preview": "It", "primaryCustomer": {"email": "j@x.example"}}
    assert "no body column" in load("h.json", json.dumps([one]))[1][0].message
    one["threads"] = [{"type": "note", "body": "VIP"}, {"type": "customer", "body": "It broke"}]
    [found], _ = load("h.json", json.dumps({"_embedded": {"conversations": [one]}}))
    assert (found.sender, found.body) == ("j@x.example", "It broke")


@pytest.mark.parametrize(
    ("bad", "why"),
    [
        ("2,j@x.example,Hello, world", "4 cells"),
        ('2,j@x.example,"never closed', "quote"),
        ("2,j@x.example,", "no body"),
        ("2,jo doe@x.example,Hi", "not an address"),
        ("2,jo.example.com,Hi", "not an address"),
        ("2,j@x.example," + "x" * MAX_TEXT, "longer"),
    ],
    ids=range(6),
)
def test_a_bad_csv_row_is_named_and_the_rest_load(load, bad, why):
    data = f'id,email,body\n1,j@x.example,"a\nb"\n{bad}\n3,j@x.example,c\n4,j@x.example,"d"\n'
    found, [problem] = load("t.csv", data)
    assert [each.external_id for each in found] == ["1", "3", "4"]
    assert (problem.line, problem.severity) == (4, "error")
    assert problem.message.startswith("row 3") and why in problem.message


@pytest.mark.parametrize(
    "bad", ['{"body": "cut', "[1]", "[" * 100_000, "x" * (MAX_TEXT * 2), "9" * 9000], ids=range(5)
)
def test_a_bad_line_is_named_and_the_rest_load(load, bad):
    found, [problem] = load("t.jsonl", jsonl({"body": "a"}) + f"{bad}\n" + jsonl({"body": "b"}))
    assert ([each.body for each in found], problem.line) == (["a", "b"], 2)


@pytest.mark.parametrize(
    "bad", ['{"body": "cut', "[" * 100_000, '"' + "x" * MAX_TEXT * 2], ids=range(3)
)
def test_broken_json_keeps_what_came_before(load, bad):
    found, [problem] = load("t.json", '[{"body": "a"}, ' + bad)
    assert len(found) == 1 and problem.message.startswith("record 2")


def test_a_bad_escape_or_an_endless_number_is_a_problem(load):
    assert "not valid JSON" in load("t.json", r'{"body": "C:\Users"}')[1][0].message
    assert "not valid JSON" in load("t.json", f'{{"body": {"9" * 9000}}}')[1][0].message


def test_half_an_emoji_in_json_is_replaced(load):
    assert load("t.json", '[{"body": "a\\ud83d b"}]')[0][0].body == "a\ufffd b"


def test_many_problems_are_counted(load):
    _, problems = load("t.jsonl", "nonsense\n" * 500)
    assert len(problems) == 101 and problems[-1].message.startswith("400 more")


def test_a_zip_bomb_and_a_cut_workbook_are_refused(load):
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(25_000_000))
    assert "unpack to 25 MB" in load("b.xlsx", bomb.getvalue())[1][0].message
    assert "no whole xlsx" in load("c.xlsx", SAVED["book.xlsx"][:900])[1][0].message


@pytest.mark.parametrize(
    ("column", "order", "first"),
    [
        (["01/02/2026", "25/02/2026"], None, "2026-02-01T00:00:00Z"),
        (["1/2/26 3:04 PM", "2/25/26"], None, "2026-01-02T15:04:00Z"),
        (["01.02.2026"], "dmy", "2026-02-01T00:00:00Z"),
        (["01-02-2026"], "mdy", "2026-01-02T00:00:00Z"),
        (["02/02/2026"], None, "2026-02-02T00:00:00Z"),
        (["2026/01/02 10:00 GMT+2"], None, "2026-01-02T08:00:00Z"),
        (["Jan 2, 2026 10:00 EST"], None, "2026-01-02T15:00:00Z"),
        (["02-Jan-26"], None, "2026-01-02T00:00:00Z"),
        (["46024.5"], None, "2026-01-02T12:00:00Z"),
        (["1767312000000"], None, "2026-01-02T00:00:00Z"),
    ],
)
def test_dates(load, column, order, first):
    found, problems = load(
        "t.jsonl", jsonl(*({"body": "a", "date": d} for d in column)), dates=order
    )
    assert (iso(found[0].received_at), problems) == (first, [])


@pytest.mark.parametrize("others", [[], ["25/02/2026", "02/25/2026"]])
def test_an_unsettled_date_is_never_guessed(load, others):
    found, [problem] = load(
        "t.csv", table([["body", "date"], *(["a", d] for d in ["01/02/2026", *others])])
    )
    assert len(found) == len(others) and "--dates" in problem.message


@pytest.mark.parametrize("date", ["yesterday", "March 2026", "10:30", "45/45/2026"])
def test_an_unreadable_date_costs_only_the_date(load, date):
    [found], [problem] = load("t.csv", f"body,date\na,{date}")
    assert (found.received_at, problem.severity) == (None, "warning")


@pytest.mark.parametrize(
    "text",
    [
        "---\nfrom: Jo <jo@example.com>\nsubject: Late\n---\nOrder: 12\nWhere is it?",
        "From: Jo <jo@example.com>\r\nSubject: Late\r\n\r\nOrder: 12\r\nWhere is it?",
        "name: Jo\nEMAIL: jo@example.com\nSubject: Late\nOrder: 12\nWhere is it?",
        "**From:** Jo <jo@example.com>\n\n# Late\n\nOrder: 12\nWhere is it?",
    ],
)
def test_typed_tickets(load, text):
    [found], _ = load("t.md", text)
    assert (found.sender_name, found.sender, found.subject) == ("Jo", "jo@example.com", "Late")
    assert found.body == "Order: 12\nWhere is it?"


def letter(n, body="Hi", headers=""):
    top = f"From jo@example.com Mon Jan  5 10:00:00 2026\nFrom: jo@example.com\nSubject: {n}\n"
    return f"{top}{headers}\n{body}\n\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_mbox_splits_only_at_postmarks(load, ending):
    body = "Hi\n\nFrom 9:00 on it fails.\n>From here too."
    found, _ = load("m.mbox", "".join(letter(n, body) for n in range(20)).replace("\n", ending))
    assert [(m.subject, m.body) for m in found] == [
        (str(n), body.replace(">", "")) for n in range(20)
    ]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_mbox_gives_our_answers_last(load, ending):
    text = letter(1, "Ours", "X-Gmail-Labels: Sent\n") + letter(2)
    found, _ = load("m.mbox", "\ufeff" + text.replace("\n", ending))
    assert [(m.body, m.outgoing) for m in found] == [("Hi", False), ("Ours", True)]


def test_mbox_refuses_one_mail_and_takes_the_rest(load):
    deep = letter(2, headers="Content-Type: message/rfc822\n\n" * 50)
    found, [problem] = load("m.mbox", letter(1) + deep + letter(3))
    assert [each.subject for each in found] == ["1", "3"]
    assert problem.line == 7 and problem.message.startswith("mail 2: its parts are nested")


SCRAPS = [
    *'{}[]":,;\t\n\\\x00\xff\xe9 1',
    "body",
    '"body"',
    "email",
    "date",
    "a@b.example",
    "---\n",
]
SCRAPS += ["\\ud800", "1/2/26", "1e999999", "From a 1:00\n", "From:", "PK\3\4", "\xff\xfe", "null"]


@fuzz
@pytest.mark.parametrize("suffix", ["csv", "json", "jsonl", "md", "txt", "mbox", "eml"])
@given(pieces=st.lists(st.sampled_from(SCRAPS), max_size=25))
def test_any_file_gives_tickets_or_problems(load, suffix, pieces):
    found, problems = load(f"t.{suffix}", "".join(pieces).encode("latin-1"))
    for each in found:
        (each.body + each.subject + each.sender_name + each.external_id).encode()
    assert all(str(each).encode() and each.message.endswith(".") for each in problems)


@fuzz
@given(bodies=st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\r")), max_size=4))
def test_any_body_comes_back(load, bodies):
    bodies = [f"a{body}z" for body in bodies]
    records = [{"id": n, "body": body} for n, body in enumerate(bodies)]
    for name, data in [
        ("t.csv", "\ufeff" + table([["id", "body"], *enumerate(bodies)])),
        ("t.json", json.dumps(records)),
        ("t.jsonl", jsonl(*records)),
    ]:
        assert [each.body for each in load(name, data)[0]] == bodies


@pytest.mark.parametrize(
    ("codec", "text"),
    [
        ("windows-1252", "It’s £5 à Café"),
        ("cp1250", "Michał Kovač"),
        ("windows-1251", "Где заказ?"),
        ("macintosh", "Grüße"),
        ("shift_jis", "注文はどこですか"),
        ("gbk", "我的订单在哪里"),
    ],
)
def test_a_named_code_page(load, codec, text):
    data = f"body\r\n{text}\r\nPlain\r\n".encode(codec)
    found, problems = load("t.csv", data, encoding=codec)
    assert ([each.body for each in found], problems) == ([text, "Plain"], [])


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_overrules_the_named_encoding(load, codec):
    [found], _ = load("t.csv", "body\nGrüße".encode(codec), encoding="cp1250")
    assert found.body == "Grüße"


@pytest.mark.parametrize("name", ["ansi", "hex", "", "x-user-defined"])
def test_an_unknown_encoding_is_refused(load, name):
    found, [problem] = load("t.csv", "body\nHi", encoding=name)
    assert not found and "no encoding" in problem.message


@pytest.mark.parametrize("name", ["t.txt", "t.json", "t.jsonl"])
def test_undecodable_text_is_refused_and_not_garbled(load, name):
    found, [problem] = load(name, b'{"body": "\xff"}', encoding="gbk")
    assert not found and "UTF-8" in problem.message


def test_thunderbirds_bare_postmarks(load):
    found, _ = load("Inbox", "From \r\nFrom: jo@example.com\r\n\r\nHi\r\n\r\n" * 2)
    assert [each.body for each in found] == ["Hi", "Hi"]


@pytest.mark.parametrize("name", ["t.eml", "t.mbox"])
def test_a_file_that_is_no_mail_is_a_problem(load, name):
    found, [problem] = load(name, "Just some words")
    assert not found and "no mail headers" in problem.message
