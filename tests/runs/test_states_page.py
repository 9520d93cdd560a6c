"""docs/states.md draws exactly the moves that the code allows."""

import re
from pathlib import Path

import pytest

from engine.domain import call, review, run, ticket

PAGE = (Path(__file__).parents[2] / "docs/states.md").read_text("utf-8")


def section(title):
    return PAGE.split(f"\n## {title}\n")[1].split("\n## ")[0]


@pytest.mark.parametrize(("title", "thing"), [("Reviews", review), ("Runs", run), ("Calls", call)])
def test_each_arrow_is_an_allowed_move(title, thing):
    drawn = set(re.findall(r"(\w+) --> (\w+)", section(title)))
    assert drawn == {(before, after) for before, moves in thing.MOVES.items() for after in moves}


def test_each_reason_has_its_row():
    rows = re.findall(r"^\| `(\w+)` \| ([^|]+) \| `(\w+)` \|", section("Tickets"), re.MULTILINE)
    listed = {
        reason: (ticket.ANY if before == "any" else set(re.findall(r"`(\w+)`", before)), after)
        for reason, before, after in rows
    }
    assert listed == {reason: move[:2] for reason, move in ticket.MOVES.items()}
