import asyncio
import json

import pytest

from engine.reviews import decisions
from engine.runs import delivery
from tests.console.driver import console


class Office:
    """A starter workspace, its command line as another process would use it, and its console."""

    def __init__(self, vocion):
        self.root, self.write, self._cli = vocion.root, vocion.write, vocion

    async def cli(self, *words, **options):
        return await asyncio.to_thread(self._cli, *words, **options)

    async def json(self, *words):
        return await asyncio.to_thread(self._cli.json, *words)

    async def do(self, helper, *words, **options):
        """One of the helpers of tests/support.py."""
        return await asyncio.to_thread(helper, self._cli, *words, **options)

    async def tickets(self, *rows, model="builtin"):
        """A name makes a plain ticket from that person, and a dict changes its fields."""
        lines = []
        for row in rows:
            row = {"name": row} if isinstance(row, str) else row
            name = row.get("name", "Ann")
            plain = {
                "id": f"T-{name}",
                "name": name,
                "email": f"{name.lower()}@example.com",
                "subject": f"Parcel for {name}",
                "body": "Where is my order #4821? It has not arrived.",
            }
            lines.append(json.dumps(plain | row))
        file = self.root.parent / "tickets.jsonl"
        file.write_text("\n".join(lines), encoding="utf-8")
        await self.cli("--model", model, "import", file)

    async def states(self):
        return [each["state"] for each in await self.json("reviews", "list", "--state", "all")]

    def replace(self, path, old, new):
        text = (self.root / path).read_text("utf-8")
        assert old in text
        self.write(path, text.replace(old, new))

    def open(self, **options):
        return console(self.root, **options)


@pytest.fixture
def office(vocion):
    """The knowledge is reworded, because the starter's own is flagged outside the demo."""
    for file in (vocion.root / "knowledge").glob("*.md"):
        file.unlink()
    vocion.write(
        "knowledge/orders.md",
        "# Where is my order? It has not arrived\n\nEvery order has a tracking page.\n",
    )
    return Office(vocion)


@pytest.fixture
def no_undo_time(monkeypatch):
    monkeypatch.setattr(decisions, "UNDO_SECONDS", 0.01)


@pytest.fixture
def long_undo_time(monkeypatch):
    monkeypatch.setattr(decisions, "UNDO_SECONDS", 60)
    monkeypatch.setattr(delivery, "LONGEST_UNDO_WINDOW", 120)
