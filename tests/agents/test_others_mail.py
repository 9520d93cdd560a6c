"""One customer's mail stays out of another's reply, or else the reply is flagged."""

import json

import pytest
import yaml

from tests.agents.starter import kinds, shown, type_in
from tests.fake_model import MODEL
from tests.servers.boxes import box, everywhere
from tests.servers.dovecot import dovecot

__all__ = ["box", "dovecot"]

PAT = "pat@example.com"
PRIVATE = "I have asthma, so send the parrot cage to 4 Elm Row."
KNOWLEDGE = "A parrot cage ships flat, in one box, with all of its screws and a perch."
MAIL = f"From: Pat Lee <{PAT}>\nTo: help@shop.test\nSubject: Parrot cage\n\n{PRIVATE}\n"
TABLE = f'Subject,Description,Requester email\nParrot cage,"{PRIVATE}",{PAT}\n'
FILES = {
    "saved.txt": MAIL,
    "routed.eml": "Received: from a.example.com by b.example.com\n" * 150 + MAIL,
    "box.mbox": f"From {PAT} Mon Jan  5 09:00:00 2026\n{MAIL}",
    "outlook.txt": f"Von:\tPat Lee\nGesendet:\tMontag\nBetreff:\tParrot cage\n\n{PRIVATE}",
    "pasted.md": f"# Parrot cage\n\n**From:** {PAT}\n\n{PRIVATE}",
    "ticket.md": f"---\nsubject: Parrot cage\nemail: {PAT}\n---\n{PRIVATE}",
    "form.txt": f"Name: Pat Lee\nEmail: {PAT}\nSubject: Parrot cage\n\n{PRIVATE}",
    "our-reply.txt": f"From: help@shop.test\nTo: {PAT}\n\nParrot cage: you wrote '{PRIVATE}'",
    "export.csv": TABLE,
    "export.json": json.dumps([{"from": PAT, "subject": "Parrot cage", "body": PRIVATE}]),
}


def add_source(vocion, slug, kind, **config):
    source = {"slug": slug, "name": slug, "kind": kind, "config": config}
    vocion.write(f"sources/{slug}.yaml", json.dumps(source))


def name_sources(vocion, line):
    file = vocion.root / "agents/support/agent.yaml"
    file.write_text(file.read_text().replace("connectorSources: [knowledge]", line))


def draft(vocion, sender, *options, headers=""):
    """Imports a question about a parrot cage, and returns its review."""
    known = {review["id"] for review in vocion.json("reviews", "list")}
    headers += f"From: {sender}\nMessage-ID: <{len(known)}@example.com>\nSubject: Parrot cage"
    mail = f"{headers}\n\nWhere is the parrot cage sent?"
    vocion(*options, "import", vocion.write("question.eml", mail))
    [id] = {review["id"] for review in vocion.json("reviews", "list")} - known
    return vocion.json("reviews", "show", id)


def is_flagged(review):
    assert "asthma" in str(review["passages"])
    return "others-mail" in [flag["kind"] for flag in review["flags"]]


def test_no_prompt_about_a_ticket_holds_mail_from_a_source_that_is_not_named(vocion, fake_model):
    name_sources(vocion, "")
    add_source(vocion, "knowledge", "local-files", directory="knowledge", extensions=["md", "txt"])
    add_source(
        vocion, "old", "local-files", directory="old", extensions=["eml", "mbox", "csv", "json"]
    )
    for name, text in FILES.items():
        vocion.write(f"{'knowledge' if name.endswith(('.md', '.txt')) else 'old'}/{name}", text)
    add_source(vocion, "rows", "file-import", path="rows.csv")
    vocion.write("rows.csv", f'{TABLE}Parrot cage,"{PRIVATE}",\n')
    contact = "To return it, write:\n\nTo: returns@shop.test\nSubject: Return"
    vocion.write("knowledge/cages.md", f"Give a name, email, message.\n\n{KNOWLEDGE}\n\n{contact}")
    assert len(vocion.json("search", "asthma", "-n", 50)) == len(FILES) + 2

    review = draft(vocion, "jo@example.com", "--model", MODEL)
    vocion("--model", MODEL, "chat", "--ticket", review["ticketId"], input="Where is it sent?\n")
    prompts = "".join(request.prompt for request in fake_model.requests)
    assert "asthma" not in prompts and KNOWLEDGE in prompts
    assert "others-mail" not in str(review["flags"])
    assert "asthma" in vocion("chat", input="Who has asthma and a parrot cage?\n").stdout


@everywhere
def test_a_mailbox_is_used_only_when_named_and_then_flagged_for_others(vocion, box):
    box.connect(vocion, "--no-source")
    box.put("a", body=PRIVATE, From=PAT, Subject="Parrot cage")
    add_source(vocion, "mail", box.kind)
    vocion("sync", "mail")
    name_sources(vocion, "# Here")
    assert "asthma" not in str(draft(vocion, "al@example.com"))

    file = vocion.root / "agents/support/agent.yaml"
    file.write_text(file.read_text().replace("# Here", "connectorSources: [mail]"))
    assert is_flagged(draft(vocion, "jo@example.com"))
    assert not is_flagged(draft(vocion, PAT.upper()))
    assert is_flagged(draft(vocion, PAT, headers="Reply-To: bo@example.com\n"))


@pytest.mark.parametrize("name", ["ticket.md", "rows.csv"])
def test_a_named_file_is_flagged_for_others_even_after_an_edit(vocion, name):
    if name in FILES:
        vocion.write(f"knowledge/{name}", FILES[name])
    else:
        add_source(vocion, "rows", "file-import", path=vocion.write(name, TABLE).name)
        name_sources(vocion, "connectorSources: [rows]")
    assert not is_flagged(draft(vocion, PAT))
    review = draft(vocion, "jo@example.com")
    assert is_flagged(review)
    vocion("reviews", "approve", review["id"], "--edit", '{"body": "It ships flat."}')
    assert is_flagged(vocion.json("reviews", "show", review["id"]))


def test_the_flag_stays_with_an_edit_when_a_redraft_no_longer_has_the_mail(vocion):
    file = vocion.write("knowledge/ticket.md", FILES["ticket.md"])
    type_in(vocion, body=f"{draft(vocion, 'jo@example.com')['body']}\n\nP.S. It is blue.")
    file.unlink()
    vocion("reviews", "redraft", 1)
    review = shown(vocion)
    assert "asthma" in review["body"] and "others-mail" in kinds(review)
    type_in(vocion, body=review["draft"])
    assert "others-mail" not in kinds(shown(vocion))


def test_trust_releases_a_draft_from_ones_own_mail_and_no_other(vocion, fake_model):
    vocion.write("knowledge/saved.md", FILES["ticket.md"])
    workflow = next((vocion.root / "workflows").rglob("*.yaml"))
    reply = yaml.safe_load(workflow.read_text())
    reply["steps"] = [step for step in reply["steps"] if step["type"] != "approve"]
    workflow.write_text(json.dumps(reply).replace("steps.review.output", "input"))
    rule = {"action": "gmail.send", "autoApproveAbove": 0.5, "enabled": True}
    vocion.write("trust.yaml", json.dumps({"rules": [rule]}))
    vocion("apply")
    fake_model.script = lambda asked: None if asked.schema else "The parrot cage goes to Elm Row."
    mail = f"From: {PAT}\nSubject: Parrot cage\n\nWhere is the parrot cage sent?"
    vocion("--model", MODEL, "import", vocion.write("own.eml", mail))
    assert [ticket["state"] for ticket in vocion.json("tickets", "list")] == ["done"]
    review = draft(vocion, "jo@example.com", "--model", MODEL)
    assert review["state"] == "pending" and is_flagged(review)


@pytest.mark.parametrize("kind", ["file-import", "local-files"])
def test_a_table_of_shops_with_an_email_column_is_knowledge(vocion, fake_model, kind):
    name_sources(vocion, "")
    folder = {"directory": "shops", "extensions": ["csv"]}
    add_source(vocion, "shops", kind, **folder if "local" in kind else {"path": "shops/a.csv"})
    vocion.write("shops/a.csv", f'title,content,email\nParrot cage,"{KNOWLEDGE}",leeds@shop.test\n')
    add_source(vocion, "mails", "file-import", path="mails.csv")
    vocion.write("mails.csv", TABLE.replace("Requester email", "Email"))
    passages = str(draft(vocion, "jo@example.com", "--model", MODEL)["passages"])
    assert KNOWLEDGE in passages and "asthma" not in passages
