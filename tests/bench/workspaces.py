"""Workspaces of any size, filled with made-up tickets."""

import asyncio
import json
import os
import random
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import patch

from engine.domain.review import Edit
from engine.service.lifecycle import open_engine
from tests.support import COMMAND

TOPICS = (
    ("Late parcel", "My order #{n} was due {d} days ago and tracking has not moved. Where is it?"),
    ("Two charges", "I was charged ${d}9.00 twice for order #{n}. Please return one payment."),
    ("Cannot sign in", "The password reset mail never comes. I have tried {d} times today."),
    ("Broken on arrival", "The lamp from order #{n} arrived cracked. Can you send another?"),
    ("Export to a spreadsheet", "Is there a way to export {d} years of data? Ours is account {n}."),
)
WORDS = [
    "we",
    "usually",
    "order",
    "for",
    "the",
    "office",
    "and",
    "nobody",
    "here",
    "could",
    "find",
    "out",
    "what",
    "had",
    "happened",
]


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as name, patch.dict(os.environ, VOCION_CONFIG_DIR=name):
        yield Path(name)


def run(root, *words):
    """Seconds that one command takes, as a new process."""
    began = time.perf_counter()
    command = [*COMMAND, "-w", root, *map(str, words)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - began


def new_workspace(root):
    run(root, "init", root)
    return root


def tickets(path, count, first=0):
    chance = random.Random(first)
    with path.open("w", encoding="utf-8") as file:
        for number in range(first, first + count):
            subject, text = chance.choice(TOPICS)
            aside = " ".join(chance.choices(WORDS, k=chance.randint(5, 60))).capitalize()
            row = {
                "id": f"B-{number}",
                "name": f"Customer {number}",
                "email": f"customer{number % 9000}@example.com",
                "subject": f"{subject} {number}",
                "body": f"{text.format(n=10_000 + number, d=chance.randint(2, 9))}\n\n{aside}.",
            }
            file.write(json.dumps(row) + "\n")
    return path


def article(number):
    chance = random.Random(number)
    parts = (" ".join(chance.choices(WORDS, k=60)) for _ in range(3))
    return "".join(f"## Topic {number}.{at}\n\n{text}.\n\n" for at, text in enumerate(parts))


def filled(root, waiting, decided=0):
    """A workspace with `decided` tickets of history: 7 in 10 approved, 2 edited and 1 rejected."""
    run(new_workspace(root), "import", tickets(root.with_suffix(".jsonl"), waiting + decided))
    asyncio.run(_decide(root, pending(root)[:decided]))
    return root


async def _decide(root, ids):
    async with open_engine(root) as engine:
        for each in ids:
            if each % 10 == 0:
                await engine.reviews.reject(each, reason="too vague")
                continue
            body = (await engine.reviews.item(each)).mail.body
            edit = Edit({"body": body.replace("Best regards", "Cheers")}) if each % 10 < 3 else None
            await engine.reviews.approve(each, edit=edit)


def _select(root, sql):
    with closing(sqlite3.connect(root / ".vocion/store.db")) as db:
        return [value for (value,) in db.execute(sql)]


def pending(root):
    return _select(root, "SELECT id FROM reviews WHERE state = 'pending' ORDER BY id")


def count(root, table):
    return _select(root, f"SELECT count(*) FROM {table}")[0]
