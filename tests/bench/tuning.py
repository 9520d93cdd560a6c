"""Whether tuning finds a simulated reviewer's habits: python -m tests.bench.tuning [ROW...]

Each run reviews 48 tickets and tunes with the default budget. An edit is then measured again on 24
later tickets, as the held-out ones had a say in whether it was shown. Only the drafter uses the
scripted model. Search goes by meaning if that model is on this machine.
"""

import os
import random
import sys
from statistics import median
from typing import NamedTuple
from unittest.mock import patch

from tests.agents.starter import DRAFTER, edit
from tests.bench.workspaces import scratch
from tests.conftest import Cli
from tests.fake_model import MODEL, FakeModel
from tests.simulated.model import OFFER, SIGN_OFF, ScriptedModel
from tests.simulated.reviewer import (
    HABITS,
    NOISE,
    THANKS,
    Reviewer,
    close_with,
    review,
    sometimes,
    swap,
)

HISTORY, LATER, GOAL = 48, 24, 0.3

# Nothing was developed with the habits or the noise below. Keep it so.
NEW_HABITS = [
    [swap("Hi ", "Ahoy "), swap("Hi ", "Good afternoon "), sometimes(0.8, swap("Hi ", "Heya "))],
    [swap(THANKS, "Thanks for getting back to our team"), swap(THANKS, "Thanks for the mail")],
    [
        swap(OFFER, "Write again whenever you like."),
        swap(OFFER, "If anything is unclear, do ask."),
        sometimes(0.9, swap(OFFER, "")),
    ],
    [
        close_with("We appreciate your trust."),
        close_with("Have a sunny weekend!", "Have a sunny day!"),
        close_with("I hope this helps."),
    ],
    [swap(SIGN_OFF, "Yours truly,"), swap(SIGN_OFF, "Until next time,", "Until then,")],
]


def slip(text, dice):
    """One word of the answer is dropped or doubled."""
    word = dice.choice(max(text.split("\n\n"), key=len).split())
    return text.replace(f" {word} ", dice.choice([" ", f" {word} {word} "]), 1)


NEW_NOISE = [
    [slip, slip],
    [sometimes(0.4, each) for kind in NEW_HABITS for each in kind[:1]],
    [slip, sometimes(0.5, swap(OFFER, "")), sometimes(0.5, close_with("Thank you for waiting."))],
]


def drawn(seed):
    """From two to four habits, each about another part of the reply."""
    dice = random.Random(seed)
    return [dice.choice(kind) for kind in dice.sample(NEW_HABITS, dice.randint(2, 4))]


ROWS = {
    "known-habits": [each for each in HABITS.values() for _ in range(3)],
    "new-habits": [drawn(seed) for seed in range(100, 120)],
    "known-noise": [each for each in NOISE.values() for _ in range(6)],
    "new-noise": [each for each in NEW_NOISE for _ in range(6)],
}


class Outcome(NamedTuple):
    drafts: int
    held_out: float | None = None  # The fall in distance, if an edit was proposed.
    later: float | None = None


def one_run(habits, seed):
    with scratch() as folder, FakeModel() as server, patch.dict(os.environ, server.env):
        vocion, reviewer = Cli(folder / "desk"), Reviewer(habits, seed)
        vocion("init", vocion.root, "--offline")
        edit(vocion, DRAFTER, "gives: reply", f"gives: reply\nmodel: {MODEL}")
        server.script = ScriptedModel()
        review(vocion, reviewer, HISTORY)
        report = vocion.json("tune")
        if not report["proposal"]:
            return Outcome(report["drafts"])
        review(vocion, reviewer, LATER)
        vocion("tune", "--yes")
        later = vocion.json("replay", "--last", LATER, "--no-judge")
        scored = [each for each in later["outcomes"].values() if each["distanceAfter"] is not None]
        return Outcome(report["drafts"], fall([report["proposal"]]), fall(scored))


def fall(tallies):
    before, after = (sum(t[key] for t in tallies) for key in ("distanceBefore", "distanceAfter"))
    return 1 - after / before


def spread(shares):
    return f"{median(shares):.0%} ({min(shares):.0%} to {max(shares):.0%})" if shares else ""


if __name__ == "__main__":
    for name in sys.argv[1:] or ROWS:
        runs = []
        for seed, habits in enumerate(ROWS[name]):
            runs.append(one_run(habits, seed))
            print(name, seed, runs[-1], file=sys.stderr)
        edits = [each for each in runs if each.held_out is not None]
        counts = len(runs), len(edits), sum(each.held_out >= GOAL for each in edits)
        falls = spread([each.held_out for each in edits]), spread([each.later for each in edits])
        cells = name, *counts, *falls, max(each.drafts for each in runs)
        print("|", " | ".join(map(str, cells)), "|", flush=True)
