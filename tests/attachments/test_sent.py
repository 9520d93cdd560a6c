"""Files on our own mail: what was shown is what is sent, and nobody else can name one."""

import json
import os

import pytest

from tests.agents.starter import BOTH, decision, kinds, shown, type_in
from tests.api.test_api import MAIL, in_process
from tests.attachments.files import ANSWER, INVOICE, WHOLESALE, carried, files_of
from tests.fake_model import MODEL
from tests.support import APPROVE, add_workflow, drafts, mail, send, start, take, text_of

FILE = "knowledge/answers/prices.md"


def approve(vocion, code=0, **edit):
    given = ["--hash", shown(vocion)["hash"], "--edit", json.dumps(edit)]
    return vocion("reviews", "approve", 1, *given, code=code)


@pytest.fixture
def prices(vocion):
    vocion.write(FILE, ANSWER.format("[files/prices.csv]"))
    return vocion.write("files/prices.csv", "mug,4\n")


def test_the_bytes_that_were_shown_are_sent_and_then_forgotten(vocion):
    [review] = take(vocion)
    type_in(vocion, body="The label is attached.")
    assert "attachment" in kinds(shown(vocion))
    label, other = vocion.write("../label.pdf", INVOICE), vocion.write("../other.txt", "other")
    old_hash = shown(vocion)["hash"]
    assert "label.pdf (" in vocion("reviews", "attach", 1, label, other).stdout
    assert "attachment" not in kinds(shown(vocion))
    vocion("reviews", "approve", 1, "--hash", old_hash, code=1)
    vocion("reviews", "detach", 1, "other.txt")
    assert "has: label.pdf" in vocion("reviews", "detach", 1, "other.txt", code=2).stderr
    label.unlink()
    type_in(vocion, body="Here is the label.")
    vocion("reviews", "redraft", 1)
    assert "label.pdf (" in vocion("reviews", "show", 1).stdout
    odd = vocion.write("../Größe 表.txt", b"zeppelin\r\n\xff\n")
    approve(vocion, attachments=[str(odd)])
    [draft] = drafts(vocion.root)
    assert files_of(draft) == {"label.pdf": INVOICE, odd.name: odd.read_bytes()}
    assert text_of(draft) == "Here is the label."
    assert next(vocion.root.glob(".vocion/mail/drafts/*")).read_bytes().isascii()
    named = {"files": shown(vocion)["calls"][0]["input"]["attachments"]}
    add_workflow(vocion, APPROVE)
    vocion("run", "flow", "--input", json.dumps(named))  # Naming their hashes keeps nothing.
    vocion("tickets", "forget", review["ticketId"])
    assert not any(b"zeppelin" in file.read_bytes() for file in vocion.root.glob(".vocion/store*"))


def test_a_bad_or_large_file_is_refused_before_approval(vocion, tmp_path):
    take(vocion)
    for name, size in (("huge.mov", 10**10), ("a.zip", 14 * 10**6), ("b.zip", 14 * 10**6)):
        os.truncate(vocion.write(f"../{name}", b""), size)
    os.mkfifo(tmp_path / "pipe")
    for names, why in {
        ("huge.mov",): "the mailbox takes 35.9 MB",
        ("a.zip", "b.zip"): "would be 38.3 MB once encoded",
        ("missing.pdf",): "No such file",
        ("desk",): "is a folder",
        ("pipe",): "is not a file",
        ("a\0b",): "not a path",
    }.items():
        assert why in approve(vocion, 2, attachments=[f"{tmp_path}/{x}" for x in names]).stderr
    assert "a list of paths" in approve(vocion, 2, attachments="a.zip").stderr
    assert (shown(vocion)["state"], shown(vocion)["revision"]) == ("pending", 1)


def test_no_api_caller_or_template_can_name_a_file(vocion):
    secret = vocion.write("../secret.txt", "secret")
    vocion("reviews", "attach", start(vocion), secret)
    [stored] = shown(vocion)["calls"][0]["input"]["attachments"]
    other = {"kind": "workflow", "id": start(vocion), "action": "approve"}
    with in_process(vocion.root) as api:
        for named in ([str(secret)], [stored], str(secret)):
            edit = {"editedInput": {"attachments": named}}
            refused = api.post("/reviews/decide", json=other | edit)
            assert refused.status_code == 400 and "only a reviewer" in refused.text
            call = {"actionId": "gmail.send", "input": MAIL | {"attachments": named}}
            assert "only a reviewer" in api.post("/reviews/propose", json=call).text
        assert not drafts(vocion.root)
        echoed = {"id": 1, "hash": shown(vocion)["hash"], "editedInput": {"attachments": [stored]}}
        api.post("/reviews/decide", json=other | echoed).raise_for_status()
    assert [files_of(each) for each in drafts(vocion.root)] == [{"secret.txt": b"secret"}]
    add_workflow(vocion, APPROVE, send(attachments="{{input.files}}"))
    assert "a mail has no `attachments`" in vocion("check", code=2).output


def test_an_answer_carries_its_file_as_it_was_drafted(vocion, prices):
    take(vocion, mail(WHOLESALE, Subject="Wholesale"))
    take(vocion, mail(Message_ID="<b@example.com>", From="sam@example.com"))
    assert (carried(vocion), carried(vocion, 2)) == (["prices.csv"], [])
    assert "attachment" not in kinds(shown(vocion))
    vocion("reviews", "attach", 1, vocion.write("../own.txt", "own"))
    prices.write_text("mug,5\n")
    vocion("work", "--once")
    assert shown(vocion)["stale"] and not shown(vocion, 2)["stale"]
    vocion("reviews", "redraft", 1)
    prices.unlink()
    approve(vocion)
    assert files_of(drafts(vocion.root)[0]) == {"prices.csv": b"mug,5\n", "own.txt": b"own"}


def test_an_answers_file_stays_off_once_removed(vocion, prices):
    take(vocion, mail(WHOLESALE, Subject="Wholesale"))
    vocion("reviews", "detach", 1, "prices.csv")
    vocion("reviews", "redraft", 1)
    assert carried(vocion) == [] and "attachment" in kinds(shown(vocion))


@pytest.mark.parametrize(
    ("reply", "files"),
    [
        ("Shops get wholesale prices from twelve mugs.", ["prices.csv"]),
        ("Anbei unsere Preisliste.", ["prices.csv"]),
        ("I need to look into this.", []),
    ],
)
def test_a_models_reply_carries_it_if_it_uses_the_answer(
    vocion, prices, fake_model, monkeypatch, reply, files
):
    monkeypatch.setenv("VOCION_MODEL", MODEL)
    fake_model.say(decision(*BOTH), "Request: wholesale prices.", reply)
    take(vocion, mail(WHOLESALE, Subject="Wholesale"))
    assert carried(vocion) == files


def test_an_answer_can_name_only_a_visible_file_of_the_workspace(vocion, tmp_path):
    outside = vocion.write("../outside.txt", "x")
    for name in (".private/a.txt", "inbox/a.txt", "knowledge/answers/beside.csv"):
        vocion.write(name, "x")
    (vocion.root / "link.txt").symlink_to(outside)
    (vocion.root / "state").symlink_to(vocion.root / ".private")
    names = [str(outside), "../../../outside.txt", "link.txt", "state/a.txt", ".private/a.txt"]
    names += [".vocion/store.db", "~/a.txt", "inbox/a.txt", "missing.pdf", "beside.csv"]
    vocion.write(FILE, ANSWER.format(json.dumps(names)))
    problems = [x for x in vocion.json("check", code=2)["problems"] if x["severity"] == "error"]
    assert {(each["file"], each["line"]) for each in problems} == {(FILE, 3)}
    said = [each["message"] for each in problems]
    causes = ("leaves the workspace", "among the tickets", "is not a file")
    assert [sum(cause in each for each in said) for cause in causes] == [7, 1, 1], said
