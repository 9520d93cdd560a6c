"""Past mail of a made-up shop, as the mbox file that a user would import."""

import json
from email.utils import formatdate
from pathlib import Path
from typing import NamedTuple

OURS = "help@pottery.example"
START = 1_750_000_000
SEPARATOR = "From someone Mon Jun 16 10:00:00 2025\n"


class Thread(NamedTuple):
    facts: list[str]
    name: str
    question: str
    reply: str


def threads_in(file):
    rows = file.read_text("utf-8").splitlines()
    cells = (row.split(" | ") for row in rows if not row.startswith("#"))
    return [Thread(labels.strip("-").split(), *rest) for labels, *rest in cells]


def threads(*facts):
    """Those of shop.txt that give one of these facts, or all."""
    found = threads_in(Path(__file__).with_name("shop.txt"))
    return [each for each in found if not facts or set(facts) & set(each.facts)]


def address(name):
    return f"{name.lower().replace(' ', '.')}@example.com"


def mbox(path, found, first=0):
    with path.open("w", encoding="utf-8") as file:
        for number, (_, name, question, reply) in enumerate(found, first):
            them, at = f"{name} <{address(name)}>", START + number * 1_000
            file.write(
                f"{SEPARATOR}From: {them}\nTo: {OURS}\nSubject: Question\nDate: {formatdate(at)}\n"
                f"Message-ID: <q{number}@example.com>\n\n"
                f"Hello,\n\n{question}\n\nThanks,\n{name}\n\n"
                f"{SEPARATOR}From: Ro <{OURS}>\nTo: {them}\nSubject: Re: Question\n"
                f"Date: {formatdate(at + 500)}\nMessage-ID: <r{number}@example.com>\n"
                f"In-Reply-To: <q{number}@example.com>\n\n"
                f"Hi {name.split()[0]},\n\n{reply}\n\nBest,\nRo\n\n"
            )
    return path


def name_our_address(root):
    settings = root / "workspace.yaml"
    text = settings.read_text("utf-8").replace("\nmail:\n", f"\nmail:\n  address: {OURS}\n")
    settings.write_text(text, "utf-8")


class Shop:
    def __init__(self, vocion):
        self.vocion, self.root, self._count = vocion, vocion.root, 0
        name_our_address(self.root)

    def history(self, found):
        """Each call's mail is newer than the last one's."""
        self.vocion("import", mbox(self.root.parent / "history.mbox", found, self._count))
        self._count += len(found)

    def told(self, name, question, reply):
        self.history([Thread([], name, question, reply)])

    def ask(self, name, question):
        """A new ticket. It returns the id of its review."""
        row = {
            "id": name,
            "name": name,
            "email": address(name),
            "subject": "Hello",
            "body": question,
        }
        file = self.root.parent / "ticket.jsonl"
        file.write_text(json.dumps(row), "utf-8")
        self.vocion("import", file)
        return next(r["id"] for r in self.vocion.json("reviews", "list") if r["ticketId"] == name)

    def draft(self, review):
        return self.vocion.json("reviews", "show", review)["calls"][0]["input"]["body"]

    def proposed(self):
        return self.vocion.json("learn", "list", "--kind", "answer")

    def about(self, words):
        (found,) = (each for each in self.proposed() if words in each["text"])
        return found

    def accept_all(self):
        return self.vocion("learn", "accept", "--all", "--kind", "answer", "--yes").stdout

    def files(self):
        paths = sorted(self.root.glob("**/answers/*.md"))
        return {path.relative_to(self.root).as_posix(): path.read_text("utf-8") for path in paths}
