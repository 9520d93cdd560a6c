"""Shorthand for setting a workspace up and looking at what left it."""

import email.policy
import json
import re
import sys

import yaml

COMMAND = [sys.executable, "-m", "vocion_tui"]
REPLY = {
    "ticket_id": "T-1",
    "ticket_subject": "Late parcel",
    "ticket_body": "Where is my parcel?",
    "requester_email": "jo@example.com",
    "requester_name": "Jo",
    "summary": "A late parcel.",
    "body": "It is on its way.",
}
APPROVE = {"name": "review", "type": "approve", "prompt": "Check it."}


def send(name="send", **input):
    mail = {"to": "jo@example.com", "subject": "Hello", "body": "{{input.body}}"}
    return {"name": name, "type": "action", "action": "gmail.send", "input": mail | input}


def add_workflow(vocion, *steps, slug="flow", **keys):
    flow = {"slug": slug, "name": slug, "trigger": {"type": "manual"}, "steps": list(steps)}
    vocion.write(f"workflows/{slug}/workflow.yaml", yaml.safe_dump(flow | keys))


def start(vocion, workflow="support-reply", code=0, **input):
    """Start a run, and return the id of the review at which it pauses."""
    given = REPLY | input if workflow == "support-reply" else input
    return vocion.json("run", workflow, "--input", json.dumps(given), code=code)["reviewId"]


def mail(body="Where is my order #4821? It is a week late.", **headers):
    given = {"From": "Jo <jo@example.com>", "To": "help@example.org", "Subject": "Late parcel"}
    given |= {"Message-ID": "<a@example.com>", "Date": "Mon, 02 Nov 2026 10:00:00 +0000"}
    given |= {name.replace("_", "-"): value for name, value in headers.items()}
    return "".join(f"{name}: {value}\n" for name, value in given.items()) + f"\n{body}\n"


def take(vocion, text=None, code=0):
    """Import one message, and return the pending reviews."""
    file = vocion.root.parent / "message.eml"
    file.write_text(text or mail(), encoding="utf-8")
    vocion("import", file, code=code)
    return vocion.json("reviews", "list")


def drafts(root):
    files = sorted((root / ".vocion/mail/drafts").glob("*.eml"))
    return [email.message_from_bytes(f.read_bytes(), policy=email.policy.default) for f in files]


def text_of(message):
    """A mail's plain text, without the customer's message that it quotes."""
    text = message.get_body(["plain"]).get_content().replace("\r\n", "\n")
    return re.sub(r"\n\nOn .* wrote:(\n>.*)+$", "", text).rstrip("\n")


def bodies(root):
    return sorted(map(text_of, drafts(root)))


def audit(vocion):
    return [json.loads(line) for line in vocion("audit", "--format", "jsonl").stdout.splitlines()]
