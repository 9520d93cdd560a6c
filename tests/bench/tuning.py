"""Whether tuning finds a simulated reviewer's habits: python -m tests.bench.tuning [SEEDS]

Each run reviews 48 tickets and tunes with the default budget. An edit is then measured again on 24
later tickets, as the held-out ones had a say in whether it was shown. Search goes by meaning if the
model is on this machine.
"""

import os
import sys
from statistics import median
from unittest.mock import patch

from tests.bench.workspaces import scratch
from tests.conftest import Cli
from tests.fake_model import MODEL, FakeModel
from tests.simulated.model import ScriptedModel
from tests.simulated.reviewer import HABITS, NOISE, Reviewer, review

HISTORY, LATER = 48, 24


def one_run(habits, seed):
    """The drafts that it took and, if it proposed an edit, the two falls in distance."""
    with scratch() as folder, FakeModel() as server, patch.dict(os.environ, server.env):
        vocion, reviewer = Cli(folder / "desk"), Reviewer(habits, seed)
        vocion("init", vocion.root, "--offline")
        vocion("connect", "model", MODEL)
        server.script = ScriptedModel()
        review(vocion, reviewer, HISTORY)
        report = vocion.json("tune")
        if not report["proposal"]:
            return report["drafts"], None, None
        review(vocion, reviewer, LATER)
        vocion("tune", "--yes")
        later = vocion.json("replay", "--last", LATER, "--from", "previous", "--no-judge")
        scored = [each for each in later["outcomes"].values() if each["distanceAfter"] is not None]
        return report["drafts"], fall([report["proposal"]]), fall(scored)


def fall(tallies):
    before, after = (sum(t[key] for t in tallies) for key in ("distanceBefore", "distanceAfter"))
    return 1 - after / before


def spread(shares):
    known = [each for each in shares if each is not None]
    return f"{median(known):.0%} ({min(known):.0%} to {max(known):.0%})" if known else ""


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]) if sys.argv[1:] else 5)
    for name, habits in (HABITS | NOISE).items():
        drafts, held_out, later = zip(*(one_run(habits, seed) for seed in seeds), strict=True)
        proposed = f"{sum(each is not None for each in later)} of {len(seeds)}"
        cells = name, proposed, spread(held_out), spread(later), max(drafts)
        print("|", " | ".join(map(str, cells)), "|", flush=True)
